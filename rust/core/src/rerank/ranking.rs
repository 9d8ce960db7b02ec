//! Lists in their new order.

use serde::Serialize;

use crate::error::{Result, refuse};
use crate::lists::{Batch, Id};

#[derive(Debug, Serialize)]
pub struct Ranked<'a> {
    pub text: &'a str,
    pub score: f64,
    /// Its place in the list as that was given, from 0.
    pub index: u32,
}

/// As JSON, this is a list that can be read again.
#[derive(Debug, Serialize)]
pub struct Ranking<'a> {
    pub id: &'a Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<&'a str>,
    pub hypotheses: Vec<Ranked<'a>>,
    ranked: bool,
}

/// `scores` has a value for each row; without them, the decoder's stand.
///
/// Ties keep the decoder's order, and an empty hypothesis is last whatever its score.
pub fn rank<'a>(batch: &'a Batch, mut scores: Option<&[f64]>) -> Result<Vec<Ranking<'a>>> {
    let rankings = batch.sentences.iter().map(|sentence| {
        let rows = sentence.hypotheses.len().max(1);
        let own = scores.as_mut().map(|scores| scores.split_off(..rows));
        if let Some(None) = own {
            refuse!("there are fewer scores than hypotheses");
        }
        let hypotheses = sentence.hypotheses.iter().enumerate().map(|(row, it)| Ranked {
            text: batch.get(it.passage.text),
            score: own.flatten().map_or(it.score, |own| own[row]),
            index: it.place,
        });
        let mut hypotheses: Vec<_> = hypotheses.collect();
        if own.is_some() {
            hypotheses.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        hypotheses.sort_by_key(|it| crate::text::trim(it.text).is_empty());
        let source = sentence.source.map(|source| batch.get(source.text));
        Ok(Ranking { id: &sentence.id, source, hypotheses, ranked: true })
    });
    rankings.collect()
}
