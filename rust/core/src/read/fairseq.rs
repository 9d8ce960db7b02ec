//! fairseq's log: `S-`, `T-`, `H-`, `D-` and `P-` lines among others, with sentences in any order.

use std::collections::BTreeMap;

use super::chunk::Chunk;
use super::lines::{Lines, try_each};
use super::moses_line::index_of;
use super::reader::{Named, Reader};
use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::{Convention, Entry, Id, Record, Settings, Strings};
use crate::text::{trim, words};

const SENTENCES_OF_A_CHUNK: usize = 256;
const CONVENTION: Convention = Convention { costs: false, log_base: 2.0, length_penalty: 1.0 };

/// The letter, the id and the rest.
fn parse(line: &str) -> Option<(u8, u64, &str)> {
    let (head, rest) = line.split_once('\t').unwrap_or((trim(line), ""));
    let (letter @ ("S" | "T" | "H" | "D" | "P"), id) = head.split_once('-')? else {
        return None;
    };
    Some((letter.as_bytes()[0], id.parse().ok()?, rest))
}

fn number(text: &str) -> Result<f64> {
    trim(text).parse().or_else(|_| refuse!("the score {} is not a number", excerpt(text)))
}

fn add(record: &mut Record, letter: u8, rest: &str) -> Result<()> {
    let entries = record.hypotheses.get_or_insert_default();
    let (score, text) = rest.split_once('\t').unwrap_or((rest, ""));
    match (letter, entries.last_mut()) {
        (b'S', None) => record.source = Some(trim(rest).to_owned()),
        (b'S', Some(_)) => refuse!("this sentence's id has come before"),
        (b'T', _) => record.reference = Some(Strings(vec![trim(rest).to_owned()])),
        (b'H', _) => entries
            .push(Entry { score: Some(Some(number(score)?)), ..trim(text).to_owned().into() }),
        (_, None) => refuse!("a {}- line comes before its H- line", char::from(letter)),
        (b'D', Some(entry)) => {
            let pieces = std::mem::replace(&mut entry.text, trim(text).to_owned());
            entry.tokens = Some(words(&pieces).map(Into::into).collect());
        }
        (_, Some(entry)) => {
            let logprobs: Vec<_> =
                words(rest).map(|it| number(it).map(Some)).collect::<Result<_>>()?;
            // With --remove-bpe, the H- line has words where the P- line still has pieces.
            entry.tokens.take_if(|tokens| tokens.len() + 1 != logprobs.len());
            entry.token_logprobs = Some(logprobs);
        }
    }
    Ok(())
}

/// The sentences that wait for an earlier one, each with its first line.
pub(super) struct Log {
    waiting: BTreeMap<u64, (Record, usize)>,
    current: Option<u64>,
    next_index: usize,
    settings: Settings,
}

impl Named for Log {
    fn names() -> &'static [&'static str] {
        &["fairseq"]
    }

    fn recognizes(opening: &[u8]) -> bool {
        String::from_utf8_lossy(opening).lines().any(|line| parse(line).is_some())
    }

    fn open(_: Option<&str>, settings: Settings) -> Self {
        Self { waiting: BTreeMap::new(), current: None, next_index: 0, settings }
    }
}

impl Reader for Log {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        lines.take(lines.whole().len()).parse(|text, first_line| {
            try_each(&text, first_line, |line, number| self.read_line(line, number))
        })?;
        let due = std::iter::from_fn(|| self.next(lines.has_ended()).transpose());
        let records = due.take(SENTENCES_OF_A_CHUNK).collect::<Result<Vec<_>>>()?;
        let indices = first..self.next_index;
        Ok((!records.is_empty()).then(|| Chunk::of_records(indices, records, self.settings)))
    }
}

impl Log {
    fn read_line(&mut self, line: &str, number: usize) -> Result<()> {
        let settings = &self.settings;
        let Some((letter, id, rest)) = parse(line) else {
            return Ok(());
        };
        let index = id.checked_sub(settings.reading.first_id);
        let given_out = index.is_some_and(|index| index < self.next_index as u64);
        if self.current.replace(id) != Some(id) && (given_out || self.waiting.contains_key(&id)) {
            refuse!("id {id} has come before; each sentence must be in one piece");
        }
        let record =
            Record { id: Some(Id::Number(id as i64)), convention: CONVENTION, ..Record::default() };
        let (record, _) = self.waiting.entry(id).or_insert((record, number));
        add(record, letter, rest)?;
        settings.limits.hypotheses.check(record.hypotheses.as_ref().map_or(0, Vec::len))
    }

    /// The next sentence in order of id, with its index and line, if no earlier one can still come.
    fn next(&mut self, ended: bool) -> Result<Option<(Record, usize, usize)>> {
        let settings = &self.settings;
        let Some(first) = self.waiting.first_entry() else {
            return match self.current {
                None if ended => Err(Error::new("there are no H- lines, as fairseq writes them")),
                _ => Ok(None),
            };
        };
        let (id, line) = (*first.key(), first.get().1);
        let due = id.saturating_sub(settings.reading.first_id) == self.next_index as u64;
        if !(ended || due && self.current != Some(id)) {
            return Ok(None);
        }
        let index = index_of(id, self.next_index, settings).map_err(|error| error.at(line))?;
        self.next_index = index + 1;
        Ok(Some((first.remove().0, index, line)))
    }
}
