//! Words that look out of place by themselves, or beside the source if there is one.

use crate::columns::column::{Set, Table};
use crate::columns::logs::log_of;
use crate::text::script::{is_unspaced, letter_count};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add(
        "Heft",
        "The log of its length, with a Chinese character as three letters",
        |judged| judged.each(|at| log_of(f64::from(letter_count(judged.words[at])).max(1.0))),
    );
    table.add_with_context(
        "Carried",
        "Whether it has letters, and the source has it too",
        |judged| {
            let in_source = judged
                .batch
                .shared_words(judged.passage(), judged.sentence.source.unwrap_or_default());
            judged
                .each(|at| (in_source[at] && judged.words[at].contains(char::is_alphabetic)).into())
        },
    );
    table.add(
        "OtherScript",
        "Whether it has spaces around it in a script that has none, or the reverse",
        |judged| {
            let kinds: Vec<_> = judged
                .words
                .iter()
                .map(|word| word.chars().find(|c| c.is_alphabetic()).map(is_unspaced))
                .collect();
            let usual = 2 * kinds.iter().flatten().filter(|it| **it).count()
                > kinds.iter().flatten().count();
            judged.each(|at| (kinds[at] == Some(!usual)).into())
        },
    );
    table.add(
        "Stretch",
        "How far the sentence's length is from the source's, as a log",
        |judged| {
            let length = |passage: crate::lists::Passage| {
                f64::from(letter_count(judged.batch.text(passage)) + 10.0)
            };
            judged.constant(judged.sentence.source.map_or(0.0, |source| {
                (length(judged.passage()) / length(source)).ln().abs().min(1.5)
            }))
        },
    );
}
