//! The translation's own words: their shape, their repeats and their place.

use foldhash::{HashMap, HashMapExt};

use crate::columns::column::{Set, Table};
use crate::columns::judged::{Judged, Work};
use crate::columns::logs::log_of;
use crate::text::script::is_letter;

struct Shape {
    letters: f64,
    punctuation: bool,
    digit: bool,
    capital: bool,
}

struct Shapes(Vec<Shape>);

impl Work for Shapes {
    fn of(judged: &Judged) -> Self {
        let shapes = judged.batch.written_words(judged.passage()).map(|word| {
            let (mut letters, mut has_letter, mut digit) = (0u32, false, false);
            for c in word.chars() {
                (letters, has_letter, digit) =
                    (letters + 1, has_letter | is_letter(c), digit | c.is_numeric());
            }
            let capital = word.starts_with(char::is_uppercase);
            Shape { letters: letters.into(), punctuation: !(has_letter || digit), digit, capital }
        });
        Self(shapes.collect())
    }
}

fn shape(value: fn(&Shape) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| judged.work::<Shapes>().0.iter().map(value).collect()
}

struct Copies {
    earlier: Vec<f64>,
    all: Vec<f64>,
}

impl Work for Copies {
    fn of(judged: &Judged) -> Self {
        let (tokens, mut counts) = (judged.tokens(), HashMap::with_capacity(judged.words.len()));
        let earlier = judged.each(|at| {
            let count = counts.entry(tokens[at]).or_insert(0u32);
            *count += 1;
            // Most words come once, and a logarithm is slow.
            if *count == 1 { 0.0 } else { f64::from(*count - 1).ln_1p() }
        });
        let all = judged.each(|at| match counts.get(&tokens[at]) {
            Some(&copies @ 2..) => log_of(copies.into()),
            _ => 0.0,
        });
        Self { earlier, all }
    }
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[]);
    table.add_with_context("Letters", "The log of its length", shape(|it| log_of(it.letters)));
    table.add_with_context(
        "Punctuation",
        "Whether it has no letter or digit",
        shape(|it| it.punctuation.into()),
    );
    table.add("Digit", "Whether it has a digit", shape(|it| it.digit.into()));
    table.add("Capital", "Whether it starts with a capital", shape(|it| it.capital.into()));
    table.add("EarlierCopies", "The log of its count in the sentence so far", |judged| {
        judged.work::<Copies>().earlier.clone()
    });
    table.add("Copies", "The log of its count in the sentence", |judged| {
        judged.work::<Copies>().all.clone()
    });
    table.add("Position", "How far through the sentence it is", |judged| {
        judged.each(|at| (at as f64 + 0.5) / judged.words.len() as f64)
    });
    table.add("NearStart", "One over its place", |judged| judged.each(|at| 1.0 / (at + 1) as f64));
    table.add("NearEnd", "One over its place from the end", |judged| {
        judged.each(|at| 1.0 / (judged.words.len() - at) as f64)
    });
    table.add("Words", "The log of the sentence's length", |judged| {
        judged.constant((judged.words.len() as f64).ln())
    });
}
