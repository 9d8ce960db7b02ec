//! What users get for a sentence: its words, where they lie, and how far to trust them.

use std::ops::Range;

use serde::Serialize;

use crate::error::{Result, refuse};
use crate::lists::{Batch, Id, Sentence};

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
pub struct Report<'a> {
    pub id: &'a Id,
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    /// The expected share of wrong words. An empty translation counts as wholly wrong.
    pub expected_error: f64,
    pub spans: Vec<Doubt>,
    pub low_evidence: bool,
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

fn expected_error(confidences: &[f64]) -> f64 {
    let mean = confidences.iter().sum::<f64>() / confidences.len().max(1) as f64;
    rounded(1.0 - mean)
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

/// A model's output for all the words of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Verdicts<'a> {
    pub confidences: &'a [f64],
    pub threshold: f64,
}

impl Verdicts<'_> {
    pub fn reports<'a>(&self, batch: &'a Batch) -> Result<Vec<Report<'a>>> {
        let mut row = 0;
        let reports = batch.sentences.iter().map(|sentence| {
            let spans = batch.spans(sentence.judged());
            let Some(confidences) = self.confidences.get(row..row + spans.len()) else {
                refuse!("there are fewer confidences than words");
            };
            row += spans.len();
            Ok(self.report(batch, sentence, spans, confidences))
        });
        reports.collect()
    }

    fn report<'a>(
        &self,
        batch: &'a Batch,
        sentence: &'a Sentence,
        spans: Vec<Range<usize>>,
        confidences: &[f64],
    ) -> Report<'a> {
        let text = batch.get(sentence.judged().text);
        let (mut byte, mut character) = (0, 0);
        let mut offset = |next: usize| {
            character += text[std::mem::replace(&mut byte, next)..next].chars().count();
            character
        };
        let mut logprobs = batch.word_logprobs(sentence).into_iter().flatten();
        let words = spans.into_iter().zip(confidences).map(|(span, &confidence)| Word {
            start: offset(span.start),
            end: offset(span.end),
            word: &text[span],
            confidence,
            ok: confidence >= self.threshold,
            logprob: logprobs.next().map(rounded),
        });
        let words: Vec<_> = words.collect();
        Report {
            id: &sentence.id,
            text,
            expected_error: expected_error(confidences),
            spans: doubts(&words),
            words,
            low_evidence: batch.lacks_evidence(sentence),
        }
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
        super::tags::line(&words, None) + "\n"
    });
    lines.collect::<String>().into_bytes()
}
