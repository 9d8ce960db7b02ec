//! How far a memory of past translations bears each word out. All are 0 without one.

use crate::columns::column::{Set, Table};
use crate::columns::judged::Judged;
use crate::lists::Recalled;

fn of(value: fn(&Recalled, usize) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| {
        let recalled = judged.batch.recalled(judged.place);
        judged.each(|at| recalled.map_or(0.0, |it| value(it, at).into()))
    }
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add(
        "Rarity",
        "The negative log of its share of the memory",
        of(|it, at| it.rarities[at].unwrap_or(0.0)),
    );
    table.add("HasMemory", "Whether there is a memory", of(|_, _| 1.0));
    table.add_with_context(
        "Unrecalled",
        "The log of how much less likely the source makes it, by the memory",
        of(|it, at| -it.target[at].unwrap_or(0.0)),
    );
    table.add(
        "Unexplained",
        "The same, where that is above 0",
        of(|it, at| -it.target[at].unwrap_or(0.0).min(0.0)),
    );
    table.add(
        "UnknownToMemory",
        "Whether the memory lacks it",
        of(|it, at| it.target[at].is_none().into()),
    );
    table.add(
        "SourceUnrecalled",
        "The mean of Unexplained over the source",
        of(|it, _| Recalled::mean_lack(&it.source)),
    );
}
