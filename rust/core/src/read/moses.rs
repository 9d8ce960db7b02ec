//! Lines of fields between `|||`, as Moses and its many heirs write them.

use std::mem::take;
use std::sync::LazyLock;

use regex::Regex;

use super::block::{Block, count_lines, line_start};
use super::chunk::Chunk;
use super::lines::Lines;
use super::moses_fast::{MosesLines, Sink};
use super::moses_line::{Line, id_of, index_of};
use super::reader::{Named, Reader};
use super::trend::{Outlook, Trend};
use crate::error::{Error, Result, refuse};
use crate::lists::annotations::{WORD_SCORES, marian_sum};
use crate::lists::{self, Batch, Convention, Hypothesis, Id, Sentence, Settings, check_logprobs};
use crate::text::marks::before_end;
use crate::text::{range_in, words};

const USUAL_LINE_BYTES: usize = 200;

pub(super) struct Moses {
    scanner: Scanner,
    /// Until it is known that the scores are not costs in disguise.
    trend: Option<Trend>,
}

impl Named for Moses {
    fn names() -> &'static [&'static str] {
        &["moses", "cdec", "joshua", "phrasal", "marian", "nematus"]
    }

    fn recognizes(opening: &[u8]) -> bool {
        id_of(opening).is_some()
    }

    fn open(name: Option<&str>, settings: Settings) -> Self {
        let sign_tells = name == Some("nematus");
        let may_be_marian =
            name.is_none_or(|it| it == "marian") && settings.reading.length_penalty != Some(0.0);
        let told = sign_tells || settings.reading.costs.is_some() || settings.reading.samples;
        Self {
            scanner: Scanner { settings, sign_tells, may_be_marian },
            trend: (!told).then(Trend::default),
        }
    }
}

impl Reader for Moses {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (whole, scanner, first_line) = (lines.whole(), self.scanner, lines.line());
        let end = if lines.has_ended() { whole.len() } else { start_of_last_list(whole) };
        if whole.trim_ascii().is_empty() {
            lines.take(whole.len());
            return Ok(None);
        }
        let outlook = self.trend.map(|trend| trend.after(&whole[..end], lines.has_ended()));
        if whole[..end].trim_ascii().is_empty() || outlook == Some(Outlook::Rising) {
            let hypotheses = scanner
                .settings
                .limits
                .hypotheses
                .check(lines.count() - count_lines(&whole[..end]));
            return hypotheses
                .map(|()| None)
                .map_err(|it| it.at(first_line + count_lines(&whole[..end])));
        }
        self.trend = match outlook {
            Some(Outlook::Level(trend)) => Some(trend),
            Some(Outlook::Costs { watched }) => {
                scanner.scan(lines.peek(watched), first)?;
                let cause = "scores rise through each of the first lists; give --costs if lower \
                             is better, or --no-costs if higher is";
                return Err(Error::new(cause).at(1));
            }
            _ => None,
        };
        let first_id = id_of(whole).map(|(id, _)| id);
        let index =
            |id: u64| usize::try_from(id.checked_sub(scanner.settings.reading.first_id)?).ok();
        let indices =
            first..last_id(&whole[..end]).and_then(index).map_or(0, |it| it.saturating_add(1));
        let block = lines.take(end);
        // The caller reads side lines for these indices, so odd ones are checked here and now.
        if indices.is_empty() || indices.len() > lines.line() - first_line + 1 {
            scanner.scan(block.clone(), first)?;
        }
        let mut chunk = Chunk::new(indices, move || scanner.scan(block, first));
        chunk.first_id = first_id;
        Ok(Some(chunk))
    }
}

fn last_id(lines: &[u8]) -> Option<u64> {
    let lines = lines.trim_ascii_end();
    id_of(&lines[line_start(lines, lines.len())..]).map(|(id, _)| id)
}

/// Bisects, since ids rise. Where they do not, the scan of one chunk or the next will say so.
fn start_of_last_list(lines: &[u8]) -> usize {
    let Some(last) = last_id(lines) else {
        return lines.len();
    };
    let (mut low, mut high) = (0, lines.trim_ascii_end().len() - 1);
    while low < high {
        let middle = low + (high - low) / 2;
        // From a blank line, this reads the id of the next one.
        match id_of(&lines[line_start(lines, middle)..]) {
            Some((id, _)) if id == last => high = middle,
            _ => low = middle + 1,
        }
    }
    line_start(lines, low)
}

/// Groups lines into the lists of a batch, which does not have the `text` yet.
struct Grouping<'a> {
    text: &'a str,
    batch: Batch,
    /// The least index that the next list may have.
    least: usize,
    /// The id of the last list, and whether it has totals.
    current: Option<(u64, bool)>,
    /// Where the last list starts among the batch's hypotheses.
    start: usize,
    /// Whether any text ends as a decoder's mark does.
    may_have_marks: bool,
}

impl Grouping<'_> {
    fn end_list(&mut self) {
        let end = self.batch.hypotheses.len();
        if let Some(sentence) = self.batch.sentences.last_mut() {
            (sentence.list, sentence.offered) = (self.start..end, end - self.start);
        }
        self.start = end;
    }

    #[inline(never)]
    fn begin_list(&mut self, number: usize, id: u64, is_scored: bool) -> Result<()> {
        if self.current.is_some_and(|(last, _)| last == id) {
            refuse!("only some lines of this list have a total; is the file cut off?");
        }
        self.end_list();
        let settings = &self.batch.settings;
        let index = index_of(id, self.least, settings)?;
        let mut sentence =
            Sentence::new(Id::Number(id as i64), index, number, settings.reading.samples);
        (sentence.is_scored, sentence.is_decoded) = (is_scored, true);
        self.batch.sentences.push(sentence);
        (self.current, self.least) = (Some((id, is_scored)), index + 1);
        Ok(())
    }
}

impl<'a> Sink<'a> for Grouping<'a> {
    #[inline(always)]
    fn add(&mut self, number: usize, line: Line<'a>) -> Result<()> {
        let is_scored = line.total.is_some();
        if self.current != Some((line.id, is_scored)) {
            self.begin_list(number, line.id, is_scored).map_err(|error| error.at(number))?;
        }
        if let [.., b'|' | b'>'] = line.text.as_bytes() {
            self.may_have_marks = true;
        }
        let passage = self.batch.passages.add(range_in(self.text, line.text).into());
        self.batch.hypotheses.push(Hypothesis {
            place: (self.batch.hypotheses.len() - self.start) as u32,
            score: line.total.unwrap_or(0.0),
            fields: range_in(self.text, line.fields).into(),
            ..Hypothesis::of(passage)
        });
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Scanner {
    settings: Settings,
    /// Old versions of Nematus write costs, and new ones log-probabilities.
    sign_tells: bool,
    may_be_marian: bool,
}

impl Scanner {
    fn scan(self, block: Block, least: usize) -> Result<Batch> {
        block.parse(|text, first_line| self.batch(text, first_line, least))
    }

    fn batch(self, text: String, first_line: usize, least: usize) -> Result<Batch> {
        let settings = self.settings;
        let mut batch = Batch::new(settings);
        let likely_lines = text.len() / USUAL_LINE_BYTES;
        batch.passages.reserve(likely_lines);
        batch.hypotheses.reserve(likely_lines);
        let mut grouping =
            Grouping { text: &text, batch, least, current: None, start: 0, may_have_marks: false };
        settings.isa.run(MosesLines::new(&text, first_line, &mut grouping))?;
        grouping.end_list();
        let Grouping { mut batch, may_have_marks, .. } = grouping;
        batch.passages.buffer = text;
        let (sentences, mut hypotheses) = (take(&mut batch.sentences), take(&mut batch.hypotheses));
        for sentence in &sentences {
            let list = &mut hypotheses[sentence.list.clone()];
            if may_have_marks {
                list.iter_mut().for_each(|hypothesis| drop_marks(&mut batch, hypothesis));
            }
            self.finish(&mut batch, list, sentence.line)?;
        }
        (batch.sentences, batch.hypotheses) = (sentences, hypotheses);
        Ok(batch)
    }

    fn finish(self, batch: &mut Batch, list: &mut [Hypothesis], line: usize) -> Result<()> {
        let costs = self.sign_tells && list.iter().any(|hypothesis| hypothesis.score > 0.0);
        let mut convention =
            Convention { costs, ..Convention::default() }.overridden_by(&self.settings.reading);
        if batch.get(list[0].fields).contains(WORD_SCORES) {
            for (line, hypothesis) in (line..).zip(list.iter_mut()) {
                check_logprobs(&*batch.token_logprobs(hypothesis)).map_err(|it| it.at(line))?;
                batch.keep_tokens(hypothesis);
            }
        }
        let sum = |it: &Hypothesis| {
            Some(batch.get(it.fields)).filter(|it| it.contains("F0=")).and_then(marian_sum)
        };
        let is_divided = self.may_be_marian && !convention.costs && list[0].score.is_finite();
        let sums: Option<Vec<_>> = is_divided.then(|| list.iter().map(sum).collect()).flatten();
        // Sums that are all the same are not what the totals came from.
        let sums = sums.filter(|it| it.len() == 1 || it.iter().any(|sum| *sum != it[0]));
        convention.length_penalty *= f64::from(sums.is_none());
        batch
            .finish(list, convention, true, lists::Marks::UnlessIn(""), line)
            .map_err(|error| error.at(line))?;
        // The order stays that of the totals.
        if let Some(sums) = sums {
            let scored = list.iter_mut().filter(|it| it.score.is_finite());
            scored.for_each(|it| it.score = sums[it.place as usize] * convention.log_base.ln());
        }
        Ok(())
    }
}

fn drop_marks(batch: &mut Batch, hypothesis: &mut Hypothesis) {
    match batch.text(hypothesis.passage).as_bytes().last() {
        // Moses ends every phrase with a mark when it reports segmentation.
        Some(b'|') => drop_phrase_marks(batch, hypothesis),
        Some(b'>') => {
            let text = before_end(batch.text(hypothesis.passage));
            let span = range_in(&batch.passages.buffer, text).into();
            batch.passages.replace(hypothesis.passage, span);
        }
        _ => {}
    }
}

/// The source words that a mark such as `|0-1|` names.
fn phrase_mark(word: &str) -> Option<(usize, usize)> {
    let (first, last) = word.strip_prefix('|')?.strip_suffix('|')?.split_once('-')?;
    Some((first.parse().ok()?, last.parse().ok()?))
}

/// With `-tt`, Moses goes on inside a mark with the phrase's links and scores.
static LONG_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\|[0-9]+-[0-9]+),wa=[^|]*").expect("a valid pattern"));

fn drop_phrase_marks(batch: &mut Batch, hypothesis: &mut Hypothesis) {
    let text = &*LONG_MARK.replace_all(batch.text(hypothesis.passage), "$1");
    if words(text).next_back().and_then(phrase_mark).is_some() {
        let (mut kept, mut start) = (Vec::new(), 0);
        // The marks become a field, as newer versions of Moses write it.
        let mut fields = format!("{} |||", batch.get(hypothesis.fields));
        for word in words(text) {
            match phrase_mark(word) {
                Some((first, last)) if kept.len() > start => {
                    fields += &format!(" {first}-{last}={start}-{}", kept.len() - 1);
                    start = kept.len();
                }
                Some(_) => {}
                None => kept.push(word),
            }
        }
        let text = batch.append(&kept.join(" "));
        batch.passages.replace(hypothesis.passage, text);
        hypothesis.fields = batch.append(&fields);
    }
}
