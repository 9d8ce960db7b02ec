//! Lines of fields between `|||`, as Moses and its many heirs write them.

use std::sync::LazyLock;

use memchr::{memchr, memchr_iter};
use regex::Regex;

use super::batch::{Batch, Details, Hypothesis, Id, Passage, Sentence};
use super::options::{Convention, Format, Settings};
use super::usual::Marks;
use crate::error::{Error, Result, excerpt, refuse};
use crate::simd::{Kernel, Vector};
use crate::text::{range_in, trim, words};

const SEPARATOR: &str = "|||";
pub(super) const WORD_SCORES: &str = "WordScores=";

#[derive(Debug, PartialEq)]
pub(super) struct Line<'a> {
    pub id: u64,
    pub text: &'a str,
    pub fields: &'a str,
    pub total: Option<f64>,
}

/// The id that starts a line, and the length of the line up to the end of the first separator.
#[inline]
pub(super) fn id_of(line: &[u8]) -> Option<(u64, usize)> {
    let rest = line.trim_ascii_start();
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let after = rest[digits..].trim_ascii_start().strip_prefix(SEPARATOR.as_bytes())?;
    // An absurd id saturates, and is then refused as a jump.
    let grow = |id: u64, digit: &u8| id.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
    (digits > 0).then(|| (rest[..digits].iter().fold(0, grow), line.len() - after.len()))
}

/// Cuts off the first field. Bars inside a word, as in `a|||b`, are text.
#[inline]
fn first_field(fields: &str) -> (&str, Option<&str>) {
    let bytes = fields.as_bytes();
    let apart = |at: Option<&u8>| at.is_none_or(u8::is_ascii_whitespace);
    for at in memchr_iter(b'|', bytes) {
        let beside_space = || apart(bytes[..at].last()) || apart(bytes.get(at + 3));
        if bytes[at..].starts_with(SEPARATOR.as_bytes())
            && bytes.get(at + 3) != Some(&b'|')
            && beside_space()
        {
            return (&fields[..at], Some(&fields[at + 3..]));
        }
    }
    (fields, None)
}

pub(super) fn fields_of(fields: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(fields);
    std::iter::from_fn(move || {
        let field;
        (field, rest) = first_field(rest?);
        Some(trim(field))
    })
}

/// The total is the fourth field, unless Marian's optional fields push it on or there are only three.
#[inline]
fn total_of(fields: &str) -> Result<Option<f64>> {
    let mut fields = fields_of(fields);
    let third = fields.next().unwrap_or_default();
    let Some(fourth) = fields.next() else {
        return Ok(third.parse().ok());
    };
    let mut previous = fourth;
    if let Ok(total) = fourth.parse() {
        return Ok(Some(total));
    }
    for field in fields {
        match field.parse() {
            Ok(total) if previous.contains('=') => return Ok(Some(total)),
            _ => previous = field,
        }
    }
    refuse!("the total {} is not a number", excerpt(fourth))
}

pub(super) fn parse(line: &str) -> Result<Line<'_>> {
    let Some((id, start)) = id_of(line.as_bytes()) else {
        refuse!(
            "expected `id ||| text ||| features ||| total` with a whole number as id, found {}",
            excerpt(line)
        );
    };
    let (text, fields) = first_field(&line[start..]);
    let fields = fields.unwrap_or(&line[line.len()..]);
    let total = total_of(fields)?;
    if total.is_some_and(f64::is_nan) {
        refuse!("the score is NaN");
    }
    Ok(Line { id, text: trim(text), fields, total })
}

/// The line of the other files that goes with a list, given the least that it may be.
pub(super) fn index_of(id: u64, least: usize, settings: &Settings) -> Result<usize> {
    let first = settings.reading.first_id;
    let Some(index) = id.checked_sub(first) else {
        refuse!("id {id} is below --first-id {first}");
    };
    let index = usize::try_from(index).unwrap_or(usize::MAX).min(isize::MAX as usize);
    if index < least {
        refuse!(
            "id {id} comes after id {}; ids must rise, with each list in one piece",
            least as u64 - 1 + first
        );
    }
    let jump = settings.limits.id_jump.check(index - least);
    jump.map_err(|error| Error::new(format!("the id is too large: {error}")))?;
    Ok(index)
}

/// Groups lines into lists, of which the first has at least the index `least`.
struct Grouping<'a> {
    text: &'a str,
    first_line: usize,
    least: usize,
    settings: &'a Settings,
}

impl Kernel for Grouping<'_> {
    type Output = Result<Vec<Sentence>>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { text, first_line, mut least, settings } = self;
        let mut sentences: Vec<Sentence> = Vec::new();
        let (mut current, mut start) = (None, 0);
        for number in first_line.. {
            if start >= text.len() {
                break;
            }
            let marks = Marks::find::<V>(text.as_bytes(), start);
            let line = &text[start..start + marks.end];
            start += marks.end + 1;
            settings.limits.line_bytes.check(line.len()).map_err(|error| error.at(number))?;
            let line = match marks.read(line) {
                Some(line) => line,
                None if line.trim_ascii().is_empty() => continue,
                None => parse(line).map_err(|error| error.at(number))?,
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
                    sentence
                        .hypotheses
                        .reserve(sentences.last().map_or(0, |last| last.hypotheses.len()));
                    sentences.push(sentence);
                    (current, least) = (Some((id, scored)), index + 1);
                }
            }
            let span = range_in(text, line.text).into();
            sentences.last_mut().expect("a list was begun").hypotheses.push(Hypothesis {
                passage: Passage { text: span, keys: span },
                score: line.total.unwrap_or(0.0),
                fields: range_in(text, line.fields).into(),
                ..Hypothesis::default()
            });
        }
        Ok(sentences)
    }
}

pub(super) fn scan(
    text: String,
    first_line: usize,
    least: usize,
    settings: Settings,
) -> Result<Batch> {
    let mut sentences =
        settings.isa.run(Grouping { text: &text, first_line, least, settings: &settings })?;
    let mut batch = Batch { buffer: text, sentences: Vec::new(), settings };
    for sentence in &mut sentences {
        let costs = settings.reading.format == Some(Format::Nematus)
            && sentence.hypotheses.iter().any(|hypothesis| hypothesis.score > 0.0);
        let convention =
            Convention { costs, ..Convention::default() }.overridden_by(&settings.reading);
        for hypothesis in &mut sentence.hypotheses {
            // Moses ends every phrase with a mark when it reports segmentation.
            if batch.buffer.as_bytes()[..hypothesis.passage.text.end].ends_with(b"|") {
                drop_phrase_marks(&mut batch, hypothesis);
            }
        }
        batch
            .finish(&mut sentence.hypotheses, convention, true)
            .map_err(|error| error.at(sentence.line))?;
    }
    batch.sentences = sentences;
    Ok(batch)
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
    let text = &*LONG_MARK.replace_all(batch.get(hypothesis.passage.text), "$1");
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
        hypothesis.passage.text = batch.append(&kept.join(" "));
        hypothesis.fields = batch.append(&fields);
    }
}

/// Reads the fields after the text. What is not understood is passed over.
pub(super) fn details(fields: &str) -> Details {
    let mut details = Details::default();
    if memchr(b'=', fields.as_bytes()).is_some() {
        for scores in fields_of(fields).filter_map(|field| field.strip_prefix(WORD_SCORES)) {
            details.token_logprobs = words(scores).map_while(|score| score.parse().ok()).collect();
        }
    }
    details
}
