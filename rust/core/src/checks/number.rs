//! A number is changed, dropped or added.

use super::issue::Found;
use super::numerals::{Numeral, in_characters, values_of};
use super::reading::Text;
use super::segment::Segment;

fn same(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-9 * left.abs()
}

fn all_values(numerals: &[Numeral]) -> Vec<f64> {
    numerals.iter().flat_map(|it| it.values.iter().chain(&it.parts)).copied().collect()
}

fn is_among(numeral: &Numeral, values: &[f64]) -> bool {
    let has = |own: &f64| values.iter().any(|it| same(*own, *it));
    numeral.values.iter().any(has)
        || !numeral.parts.is_empty() && numeral.parts.iter().all(|it| has(it) || *it == 0.0)
}

/// The values that a text has in words, or in another form than digits would give.
fn spelt_out(of: &Text) -> Vec<f64> {
    let (text, numerals) = (of.text, of.numerals());
    let words: Vec<Vec<_>> = of
        .words
        .iter()
        .map(|it| values_of(it).collect())
        .filter(|it: &Vec<_>| !it.is_empty())
        .collect();
    let mut values = [words.concat(), in_characters(text)].concat();
    for pair in words.windows(2) {
        values
            .extend(pair[0].iter().flat_map(|a| pair[1].iter().flat_map(move |b| [a + b, a * b])));
    }
    let lower = text.to_lowercase();
    let is_afternoon =
        ["pm", "p.m", "下午", "晚", "午後", "tarde", "noche", "вечер", "evening", "afternoon"]
            .iter()
            .any(|it| lower.contains(it));
    for value in all_values(numerals) {
        values.extend((is_afternoon && value < 12.0).then_some(value + 12.0));
        let is_hour = (13.0..=24.0).contains(&value)
            && [":", "uhr", " h", "hod", "点", "時", "час"].iter().any(|it| lower.contains(it));
        values.extend(is_hour.then_some(value - 12.0));
        // The 1980s are the 80s of the 20th century.
        let is_decade = (1000.0..2100.0).contains(&value) && value % 10.0 == 0.0;
        values.extend(
            [value % 100.0, (value / 100.0).floor() + 1.0].into_iter().filter(|_| is_decade),
        );
    }
    values
}

/// The numerals that the other text has in no form.
fn unmatched<'a, 'b>(ours: &'a [Numeral<'b>], other: &Text) -> Vec<&'a Numeral<'b>> {
    let digits = all_values(other.numerals());
    let mut missing: Vec<_> = ours
        .iter()
        .filter(|it| {
            !is_among(it, &digits) && !it.values.iter().all(|it| *it == 0.0)
                || it.text == "0" && !digits.contains(&0.0)
        })
        .collect();
    if !missing.is_empty() {
        let values = [digits, spelt_out(other)].concat();
        missing.retain(|it| !is_among(it, &values));
    }
    missing
}

pub(super) fn check(it: &Segment) -> Vec<Found> {
    let Some(model) = it.model() else { return Vec::new() };
    let (mut added, mut lost) =
        (unmatched(it.own.numerals(), model), unmatched(model.numerals(), &it.own));
    let share =
        |numeral: &Numeral| it.share(|other| is_among(numeral, &all_values(other.numerals())));
    added.retain(|numeral| share(numeral).is_none_or(|it| it < 0.25));
    lost.retain(|numeral| share(numeral).is_none_or(|it| it > 0.6));
    let has = if it.source.is_some() { "The source has" } else { "The others have" };
    let found =
        (0..added.len().max(lost.len()).min(5)).map(|at| match (lost.get(at), added.get(at)) {
            (Some(theirs), Some(ours)) => Found(
                format!("{has} {}; the translation has {}", theirs.text, ours.text),
                Some(it.place(ours.text, ours.text)),
            ),
            (None, Some(ours)) => Found(
                format!("The translation has {}; {} no such number", ours.text, has.to_lowercase()),
                Some(it.place(ours.text, ours.text)),
            ),
            _ => Found(format!("{has} {}; the translation lacks it", lost[at].text), None),
        });
    found.collect()
}
