//! How far a memory of past translations bears each word out. All are 0 without one.

use crate::columns::column::{Set, Table};
use crate::columns::judged::Judged;
use crate::lists::{MemoryScore, MemoryScores};

/// The mean of some values, if there are any.
fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn support(parts: &[MemoryScore]) -> Option<f32> {
    mean(parts.iter().filter_map(|part| part.support))
}

/// The memory has its own way to split a text, so a judged word is any number of its `parts`.
fn of(value: fn(&[MemoryScore]) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| {
        let Some(memory_scores) = judged.batch.memory_scores(judged.place) else {
            return judged.constant(0.0);
        };
        let spans = judged.batch.spans(judged.passage());
        judged.each(|at| value(MemoryScores::within(&memory_scores.target, &spans[at])).into())
    }
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add(
        "Rarity",
        "The negative log of its share of the memory",
        of(|parts| mean(parts.iter().map(|it| -it.share.ln())).unwrap_or(0.0)),
    );
    table.add("HasMemory", "Whether there is a memory", of(|_| 1.0));
    table.add_with_context(
        "Unrecalled",
        "The log of how much less likely the source makes it, by the memory",
        of(|parts| -support(parts).unwrap_or(0.0)),
    );
    table.add(
        "Unexplained",
        "The same, where that is above 0",
        of(|parts| -support(parts).unwrap_or(0.0).min(0.0)),
    );
    table.add(
        "UnknownToMemory",
        "Whether the memory lacks it",
        of(|parts| support(parts).is_none().into()),
    );
    table.add("SourceUnrecalled", "The mean of Unexplained over the source", |judged| {
        let memory_scores = judged.batch.memory_scores(judged.place);
        judged.constant(memory_scores.map_or(0.0, |it| MemoryScores::mean_lack(&it.source)).into())
    });
}
