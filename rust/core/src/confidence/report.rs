//! What users get for a sentence: its words, where they lie, and how far to trust them.

use serde::Serialize;

use super::rivals::{Place, tally};
use crate::error::{Result, refuse};
use crate::lists::Weighting;
use crate::lists::{Batch, Id, Sentence};

const MOST_ALTERNATIVES: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Alternative<'a> {
    /// Empty where hypotheses have no word in the place.
    pub word: &'a str,
    pub posterior: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Word<'a> {
    pub word: &'a str,
    /// In code points, as Python indexes a string.
    pub start: usize,
    pub end: usize,
    pub confidence: f64,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logprob: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative<'a>>>,
}

/// A run of doubtful words.
#[derive(Clone, Debug, Serialize)]
pub struct Doubt {
    pub start: usize,
    pub end: usize,
    /// That of its most doubtful word.
    pub confidence: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub confidence: f64,
    pub ok: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report<'a> {
    pub id: &'a Id,
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    /// The expected share of wrong words. An empty translation counts as wholly wrong.
    pub expected_error: f64,
    pub spans: Vec<Doubt>,
    pub low_evidence: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gaps: Option<Vec<Verdict>>,
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

fn doubts(words: &[Word]) -> Vec<Doubt> {
    let runs = words.chunk_by(|left, right| left.ok == right.ok).filter(|run| !run[0].ok);
    let doubts = runs.map(|run| Doubt {
        start: run[0].start,
        end: run[run.len() - 1].end,
        confidence: run.iter().map(|word| word.confidence).fold(1.0, f64::min),
    });
    doubts.collect()
}

fn alternatives<'a>(
    batch: &'a Batch,
    sentence: &Sentence,
    mut place: Place,
) -> Vec<Alternative<'a>> {
    place.rivals.sort_by(|a, b| b.posterior.total_cmp(&a.posterior));
    let best = place.rivals.iter().take(MOST_ALTERNATIVES).map(|rival| {
        let (rank, position) = rival.found_at;
        let written = batch.written_words(sentence.hypotheses[rank].passage).nth(position);
        let word = written.filter(|_| !rival.word.is_empty()).unwrap_or_default();
        Alternative { word, posterior: rounded(rival.posterior) }
    });
    best.collect()
}

/// Confidences for a whole batch, and the least that counts as OK.
#[derive(Clone, Copy, Debug)]
pub struct Judged<'a> {
    pub confidences: &'a [f64],
    pub threshold: f64,
}

impl Judged<'_> {
    fn take(&mut self, count: usize) -> Result<Vec<Verdict>> {
        let Some(own) = self.confidences.split_off(..count) else {
            refuse!("there are fewer confidences than words");
        };
        Ok(own
            .iter()
            .map(|&confidence| Verdict { confidence, ok: confidence >= self.threshold })
            .collect())
    }
}

/// A model's output for a batch.
#[derive(Clone, Copy, Debug)]
pub struct Verdicts<'a> {
    pub words: Judged<'a>,
    pub gaps: Option<Judged<'a>>,
    /// The score scale of the alternatives' posteriors, if they are wanted.
    pub alternatives: Option<f64>,
    /// A model that reads no list is never short of one.
    pub uses_lists: bool,
}

impl Verdicts<'_> {
    pub fn reports(mut self, batch: &Batch) -> Result<Vec<Report<'_>>> {
        batch.sentences.iter().map(|sentence| self.report(batch, sentence)).collect()
    }

    fn report<'a>(&mut self, batch: &'a Batch, sentence: &'a Sentence) -> Result<Report<'a>> {
        let (text, spans) = (batch.get(sentence.judged().text), batch.spans(sentence.judged()));
        let verdicts = self.words.take(spans.len())?;
        let (mut byte, mut character) = (0, 0);
        let mut offset = |next: usize| {
            character += text[std::mem::replace(&mut byte, next)..next].chars().count();
            character
        };
        let mut logprobs = batch.word_logprobs(sentence).into_iter().flatten();
        let weights = self.alternatives.map(|scale| Weighting::Prob(scale).weights(sentence));
        let mut places = weights.into_iter().flat_map(|it| tally(batch, sentence, &it).places);
        let words =
            spans.into_iter().zip(verdicts).map(|(span, Verdict { confidence, ok })| Word {
                start: offset(span.start),
                end: offset(span.end),
                word: &text[span],
                confidence,
                ok,
                logprob: logprobs.next().map(rounded),
                alternatives: places
                    .next()
                    .filter(|_| !ok)
                    .map(|it| alternatives(batch, sentence, it)),
            });
        let words: Vec<_> = words.collect();
        let mean = words.iter().map(|it| it.confidence).sum::<f64>() / words.len().max(1) as f64;
        Ok(Report {
            id: &sentence.id,
            text,
            expected_error: rounded(1.0 - mean),
            spans: doubts(&words),
            low_evidence: self.uses_lists && batch.lacks_evidence(sentence),
            gaps: self.gaps.as_mut().map(|gaps| gaps.take(words.len() + 1)).transpose()?,
            words,
        })
    }
}

pub fn json_lines(reports: &[impl Serialize]) -> Vec<u8> {
    let mut lines = Vec::new();
    for report in reports {
        serde_json::to_writer(&mut lines, report)
            .expect("a report has no map keys and memory takes all bytes");
        lines.push(b'\n');
    }
    lines
}

pub fn tag_lines(reports: &[Report]) -> Vec<u8> {
    let lines = reports.iter().map(|report| {
        let words: Vec<_> = report.words.iter().map(|word| word.ok).collect();
        let gaps: Option<Vec<_>> =
            report.gaps.as_ref().map(|it| it.iter().map(|gap| gap.ok).collect());
        super::tags::line(&words, gaps.as_deref()) + "\n"
    });
    lines.collect::<String>().into_bytes()
}
