//! Lines of fields between `|||`, as Moses and its many heirs write them.

use std::sync::LazyLock;

use regex::Regex;

use super::bar_line::{id_of, index_of, parse};
use super::block::{Block, count_lines, line_start};
use super::chunk::Chunk;
use super::lines::Lines;
use super::reader::{Named, Reader};
use super::trend::{Outlook, Trend};
use super::usual::{self, line_end};
use crate::error::{Error, Result};
use crate::lists::annotations::{WORD_SCORES, marian_sum};
use crate::lists::{
    self, Batch, Convention, Hypothesis, Id, Passages, Sentence, Settings, check_logprobs,
};
use crate::simd::{Kernel, Vector};
use crate::text::marks::before_end;
use crate::text::{range_in, words};

const USUAL_LINE_BYTES: usize = 200;

pub(super) struct Bars {
    scanner: Scanner,
    /// Until it is known that the scores are not costs in disguise.
    trend: Option<Trend>,
}

impl Named for Bars {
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

impl Reader for Bars {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (whole, scanner, first_line) = (lines.whole(), self.scanner, lines.line());
        let end = if lines.has_ended() { whole.len() } else { start_of_last_list(whole) };
        if whole.trim_ascii().is_empty() {
            lines.take(whole.len());
            return Ok(None);
        }
        let outlook = self.trend.map(|trend| trend.after(&whole[..end], lines.has_ended()));
        if whole[..end].trim_ascii().is_empty() || outlook == Some(Outlook::Rising) {
            let hypotheses = scanner.settings.limits.hypotheses.check(count_lines(&whole[end..]));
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

/// Groups lines into lists, of which the first has at least the index `least`.
struct Grouping<'a> {
    text: &'a str,
    first_line: usize,
    least: usize,
    settings: &'a Settings,
    /// It gets the texts, whose buffer it takes over afterwards.
    passages: &'a mut Passages,
}

impl Kernel for Grouping<'_> {
    type Output = Result<(Vec<Sentence>, Vec<Hypothesis>)>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { text, first_line, mut least, settings, passages } = self;
        let mut sentences: Vec<Sentence> = Vec::new();
        let mut hypotheses = Vec::with_capacity(text.len() / USUAL_LINE_BYTES);
        passages.reserve(hypotheses.capacity());
        let (mut current, mut start) = (None, 0);
        for number in first_line.. {
            if start >= text.len() {
                break;
            }
            let line = if let Some((line, end)) = usual::read::<V>(text, start) {
                start = end + 1;
                line
            } else {
                let line = &text[start..line_end(text, start)];
                start += line.len() + 1;
                if line.trim_ascii().is_empty() {
                    continue;
                }
                parse(line).map_err(|error| error.at(number))?
            };
            let (id, scored) = (line.id, line.total.is_some());
            match current {
                Some(list) if list == (id, scored) => {}
                Some((same, _)) if same == id => {
                    let cause = "only some lines of this list have a total; is the file cut off?";
                    return Err(Error::new(cause).at(number));
                }
                _ => {
                    let index = index_of(id, least, settings).map_err(|error| error.at(number))?;
                    let mut sentence = Sentence::new(
                        Id::Number(id as i64),
                        index,
                        number,
                        settings.reading.samples,
                    );
                    sentence.list = hypotheses.len()..hypotheses.len();
                    (sentence.is_scored, sentence.is_decoded) = (scored, true);
                    sentences.push(sentence);
                    (current, least) = (Some((id, scored)), index + 1);
                }
            }
            let list = &mut sentences.last_mut().expect("a list was begun").list;
            hypotheses.push(Hypothesis {
                place: list.len() as u32,
                score: line.total.unwrap_or(0.0),
                fields: range_in(text, line.fields).into(),
                ..Hypothesis::of(passages.add(range_in(text, line.text).into()))
            });
            list.end += 1;
        }
        Ok((sentences, hypotheses))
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
        let passages = &mut batch.passages;
        let grouping = Grouping { text: &text, first_line, least, settings: &settings, passages };
        let (mut sentences, mut hypotheses) = settings.isa.run(grouping)?;
        batch.passages.buffer = text;
        for sentence in &mut sentences {
            sentence.offered = sentence.list.len();
            self.finish(&mut batch, &mut hypotheses[sentence.list.clone()], sentence.line)?;
        }
        (batch.sentences, batch.hypotheses) = (sentences, hypotheses);
        Ok(batch)
    }

    fn finish(self, batch: &mut Batch, list: &mut [Hypothesis], line: usize) -> Result<()> {
        let costs = self.sign_tells && list.iter().any(|hypothesis| hypothesis.score > 0.0);
        let mut convention =
            Convention { costs, ..Convention::default() }.overridden_by(&self.settings.reading);
        let has_word_scores = batch.get(list[0].fields).contains(WORD_SCORES);
        for (line, hypothesis) in (line..).zip(list.iter_mut()) {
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
            if has_word_scores {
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
