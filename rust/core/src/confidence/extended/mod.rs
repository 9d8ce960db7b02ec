//! The features that go past the paper's. Each is named where it is computed.

mod lexical;
mod list;
mod spelling;

pub(super) use lexical::{from_lexicon, from_source};
pub(super) use list::{SCALES, from_list};
pub(super) use spelling::from_words;

use super::features::Rows;

/// A column, with the neighbours' values and the sentence's mean.
fn with_context(rows: &mut Rows, name: &str, values: &[f64]) {
    rows.push(format_args!("{name}"), values.iter().copied());
    context(rows, name, values);
}

/// Past the ends of the sentence, the nearest word stands in.
fn context(rows: &mut Rows, name: &str, values: &[f64]) {
    let last = values.len().saturating_sub(1);
    let near = |at: usize, reach: usize| &values[at.saturating_sub(reach)..=(at + reach).min(last)];
    let all = 0..values.len();
    rows.push(format_args!("Previous:{name}"), all.clone().map(|at| values[at.saturating_sub(1)]));
    rows.push(format_args!("Next:{name}"), all.clone().map(|at| values[(at + 1).min(last)]));
    rows.push(format_args!("Window:{name}"), all.map(|at| mean(near(at, 3))));
    rows.constant(format_args!("Mean:{name}"), mean(values));
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub(super) fn from_logprobs(rows: &mut Rows, logprobs: &[f64]) {
    with_context(rows, "LogProb", &logprobs.iter().map(|it| it.max(-20.0)).collect::<Vec<_>>());
    with_context(rows, "Prob", &logprobs.iter().map(|it| it.exp()).collect::<Vec<_>>());
}
