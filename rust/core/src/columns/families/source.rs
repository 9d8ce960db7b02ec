//! What the source's spelling says, with no lexicon.

use crate::columns::column::{Need, Set, Table};
use crate::columns::spelling::Spelling;

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Source]);
    table.add_with_context("Copied", "Whether the source has the same word", |judged| {
        let source = judged.sentence.source.unwrap_or_default();
        judged.batch.shared_words(judged.passage(), source).into_iter().map(f64::from).collect()
    });
    table.add(
        "NearSource",
        "Its likeness to the source word that is spelt most like it",
        |judged| {
            let spellings: Vec<_> = judged.source.iter().map(|word| Spelling::of(word)).collect();
            judged.each(|at| Spelling::of(judged.words[at]).nearest(&spellings))
        },
    );
    table.add("LengthRatio", "The log of the sentence's length over the source's", |judged| {
        judged.constant(((judged.words.len() + 1) as f64 / (judged.source.len() + 1) as f64).ln())
    });
}
