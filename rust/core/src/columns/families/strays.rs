//! Words that look out of place by themselves, or beside the source if there is one.

use foldhash::HashSet;

use crate::columns::column::{Set, Table};
use crate::text::script::{heft_of, is_unspaced};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add("Heft", "The log of its length, with a Chinese character as three letters", |it| {
        it.each(|at| f64::from(heft_of(it.words[at])).max(1.0).ln())
    });
    table.add_with_context("Carried", "Whether it has letters, and the source has it too", |it| {
        let source: HashSet<_> =
            it.sentence.source.iter().flat_map(|&source| it.batch.words(source)).collect();
        it.each(|at| {
            (source.contains(it.words[at]) && it.words[at].contains(char::is_alphabetic)).into()
        })
    });
    table.add(
        "OtherScript",
        "Whether it has spaces around it in a script that has none, or the reverse",
        |it| {
            let kinds: Vec<_> = it
                .words
                .iter()
                .map(|word| word.chars().find(|c| c.is_alphabetic()).map(is_unspaced))
                .collect();
            let usual = 2 * kinds.iter().flatten().filter(|it| **it).count()
                > kinds.iter().flatten().count();
            it.each(|at| (kinds[at] == Some(!usual)).into())
        },
    );
    table.add("Stretch", "How far the sentence's length is from the source's, as a log", |it| {
        let heft =
            |passage: crate::lists::Passage| f64::from(heft_of(it.batch.get(passage.text)) + 10.0);
        it.constant(
            it.sentence.source.map_or(0.0, |source| {
                (heft(it.sentence.judged()) / heft(source)).ln().abs().min(1.5)
            }),
        )
    });
}
