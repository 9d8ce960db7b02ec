//! Lists in their new order.

use crate::error::{Result, refuse};
use crate::lists::{Batch, Hypothesis, Sentence};

#[derive(Debug)]
pub struct Ranking<'a> {
    pub sentence: &'a Sentence,
    /// Best first, each with the score that it is ranked by.
    pub hypotheses: Vec<(&'a Hypothesis, f64)>,
}

/// `scores` has a value for each row; without them, the decoder's stand.
///
/// Ties keep the decoder's order, and an empty hypothesis is last whatever its score.
pub fn rank<'a>(batch: &'a Batch, mut scores: Option<&[f64]>) -> Result<Vec<Ranking<'a>>> {
    let rankings = batch.sentences.iter().map(|sentence| {
        let rows = batch.list(sentence).len().max(1);
        let own = scores.as_mut().map(|scores| scores.split_off(..rows));
        if let Some(None) = own {
            refuse!("there are fewer scores than hypotheses");
        }
        let hypotheses = batch.list(sentence).iter().enumerate();
        let mut hypotheses: Vec<_> = hypotheses
            .map(|(row, it)| (it, own.flatten().map_or(it.score, |own| own[row])))
            .collect();
        if own.is_some() {
            hypotheses.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        hypotheses.sort_by_key(|it| crate::text::trim(batch.text(it.0.passage)).is_empty());
        Ok(Ranking { sentence, hypotheses })
    });
    rankings.collect()
}
