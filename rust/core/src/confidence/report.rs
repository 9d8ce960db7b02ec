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
}

#[derive(Clone, Debug, Serialize)]
pub struct Report<'a> {
    pub id: &'a Id,
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    pub low_evidence: bool,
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
            let spans = batch.settings.tokenizer.spans(batch.get(sentence.judged().text));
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
        let words = spans.into_iter().zip(confidences).map(|(span, &confidence)| Word {
            start: offset(span.start),
            end: offset(span.end),
            word: &text[span],
            confidence,
            ok: confidence >= self.threshold,
        });
        Report {
            id: &sentence.id,
            text,
            words: words.collect(),
            low_evidence: batch.lacks_evidence(sentence),
        }
    }
}

pub fn json_lines(reports: &[Report]) -> Vec<u8> {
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
