//! What the source's spelling says, with no lexicon.

use crate::columns::column::{Need, Set, Table};
use crate::columns::spelling::Spelling;

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Source]);
    table.add_with_context("Copied", "Whether the source has the same word", |it| {
        it.each(|at| it.source.contains(&it.words[at]).into())
    });
    table.add("NearSource", "Its likeness to the source word that is spelt most like it", |it| {
        let spellings: Vec<_> = it.source.iter().map(|word| Spelling::of(word)).collect();
        it.each(|at| Spelling::of(it.words[at]).nearest(&spellings))
    });
    table.add("LengthRatio", "The log of the sentence's length over the source's", |it| {
        it.constant(((it.words.len() + 1) as f64 / (it.source.len() + 1) as f64).ln())
    });
}
