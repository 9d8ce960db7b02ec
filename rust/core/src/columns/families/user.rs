//! The user's own columns.

use crate::columns::column::{Need, Set, Table};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Own, &[Need::WordFeatures]);
    for number in 1..=table.word_features {
        let meaning = format!("Your column {number} of --word-features");
        table.add(&format!("Own{number}"), &meaning, move |judged| {
            judged.sentence.extras().word_features[number - 1].clone()
        });
    }
}
