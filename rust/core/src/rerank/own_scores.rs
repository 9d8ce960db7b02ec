//! Ranks by a weighted sum of the scores that came with the hypotheses, such as a quality estimator's.

use serde_json::Value;

use crate::error::{Result, excerpt, refuse};
use crate::lists::{Batch, Hypothesis, Sentence};

/// Reads a cell that should hold a number. It is NaN if the cell is empty.
pub fn number_in(cell: &Value, name: &str) -> Result<f64> {
    let number = match cell {
        Value::Null => Some(f64::NAN),
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::Number(number) => number.as_f64(),
        Value::String(text) if text.trim().is_empty() => Some(f64::NAN),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    };
    match number {
        Some(number) => Ok(number),
        None => refuse!("the column {name:?} has {:.60}, which is not a number", cell.to_string()),
    }
}

/// Finds a hypothesis's score among its features, its own fields, or its list's `fields`.
fn own_score(
    batch: &Batch,
    sentence: &Sentence,
    it: &Hypothesis,
    fields: &Value,
    name: &str,
) -> Result<f64> {
    let (features, place) = (batch.details.features.get(it.row), it.place as usize);
    if let Some((_, value)) = features.iter().find(|(own, _)| own == name) {
        return Ok(*value);
    }
    let listed = fields[name].as_array().filter(|all| all.len() == sentence.offered);
    match fields["hypotheses"][place].get(name).or(listed.and_then(|all| all.get(place))) {
        Some(cell) => number_in(cell, name),
        None if name == "score" && sentence.is_scored => Ok(it.score),
        None => {
            refuse!("--weight names {}, and not every hypothesis has such a score", excerpt(name))
        }
    }
}

/// Gives the sum for each row of the batch. It is minus infinity where a score is null or not finite.
pub fn weighted_sums(batch: &Batch, weights: &[(String, f64)]) -> Result<Vec<f64>> {
    let mut sums = Vec::new();
    for sentence in &batch.sentences {
        let fields = batch.given_fields(sentence).into();
        for hypothesis in batch.list(sentence) {
            let parts = weights.iter().map(|(name, weight)| {
                own_score(batch, sentence, hypothesis, &fields, name).map(|score| weight * score)
            });
            let sum = parts.sum::<Result<f64>>().map_err(|error| error.at(sentence.line))?;
            sums.push(if sum.is_finite() { sum } else { f64::NEG_INFINITY });
        }
        sums.extend(batch.list(sentence).is_empty().then_some(0.0));
    }
    Ok(sums)
}
