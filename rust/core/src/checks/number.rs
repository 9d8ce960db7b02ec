//! A number is changed, dropped or added.

use super::issue::Found;
use super::languages::Language;
use super::number_words::spelt_out;
use super::numerals::{Numeral, overlap, same};
use super::reading::Text;
use super::segment::Segment;
use super::signs::{negative, positive};

/// What a text may have of another's number, other than the same numeral.
struct Forms {
    digits: Vec<f64>,
    spelt: Vec<f64>,
    is_afternoon: bool,
    has_hours: bool,
    is_thai: bool,
}

impl Forms {
    fn of(it: &Text) -> Self {
        let lower = it.text.to_lowercase();
        let has = |signs: &[&str]| signs.iter().any(|it| lower.contains(it));
        let digits = it.numerals().iter().flat_map(|it| it.values.iter().chain(&it.scaled));
        Self {
            digits: digits.copied().collect(),
            spelt: spelt_out(it.text, &it.words),
            is_afternoon: it.words.iter().any(|it| it.eq_ignore_ascii_case("pm"))
                || has(&["p.m", "下午", "晚", "午後", "오후", "tarde", "noche", "вечер"])
                || has(&["evening", "afternoon"]),
            has_hours: has(&[":", "uhr", " h", "hod", "点", "時", "час"]),
            is_thai: it.text.contains(|c| ('ก'..='ฮ').contains(&c)),
        }
    }

    /// How else one of its values may be told, by another clock or calendar.
    fn retold(&self, value: f64) -> impl Iterator<Item = f64> {
        let is_year = (1000.0..2100.0).contains(&value);
        let forms = [
            (self.is_afternoon && value < 12.0, value + 12.0),
            (self.has_hours && (13.0..=24.0).contains(&value), value - 12.0),
            // The 1980s are the 80s of the 20th century.
            (is_year && (value >= 1900.0 || value % 10.0 == 0.0), value % 100.0),
            (is_year && value % 10.0 == 0.0, (value / 100.0).floor() + 1.0),
            (self.is_thai && value > 2300.0, value - 543.0),
        ];
        forms.into_iter().filter(|it| it.0).map(|it| it.1)
    }

    /// Whether it has a value of the `other` text: in words, retold, or as one of these `parts`.
    fn has(&self, value: f64, other: &Self, parts: &[f64]) -> bool {
        let retells = |&own: &f64| {
            self.retold(own).any(|it| same(it, value))
                || other.retold(value).any(|it| same(it, own))
        };
        overlap(&[value], &self.spelt)
            || overlap(&[value], parts)
            || self.digits.iter().chain(parts).any(retells)
    }

    /// Whether it has each part of the other's numeral, as `18:30` has those of `18.30`.
    fn has_each(&self, numeral: &Numeral, other: &Self, parts: &[f64]) -> bool {
        let has = |&it: &f64| overlap(&[it], &self.digits) || self.has(it, other, parts);
        !numeral.parts.is_empty() && numeral.parts.iter().all(has)
    }
}

/// The numerals that the other text has in no form.
fn unmatched<'a, 'b>(ours: &'a Text<'b>, other: &Text<'b>) -> Vec<&'a Numeral<'b>> {
    // The minutes of `18:00` may be left out.
    let is_missing =
        |own: &&Numeral<'b>| own.text != "00" && !other.numerals().iter().any(|it| own.equals(it));
    let mut missing: Vec<_> = ours.numerals().iter().filter(is_missing).collect();
    if missing.is_empty() {
        return missing;
    }
    let (own, theirs) = (Forms::of(ours), Forms::of(other));
    // `0.5` is not 0 and 5, unless the one text has both where the other has that.
    let is_several = |it: &&Numeral| it.values.is_empty() || own.has_each(it, &theirs, &[]);
    let parts = |of: &dyn Fn(&&Numeral) -> bool| -> Vec<f64> {
        other.numerals().iter().filter(of).flat_map(|it| it.parts.clone()).collect()
    };
    let (some, all) = (parts(&is_several), parts(&|_| true));
    missing.retain(|numeral| {
        let mut values = numeral.values.iter().chain(&numeral.scaled);
        let parts = if numeral.values.is_empty() { &all } else { &some };
        !values.any(|&it| theirs.has(it, &own, parts)) && !theirs.has_each(numeral, &own, parts)
    });
    missing
}

/// The other text may have it as a word that is not known here, or as a name in full.
fn may_be_spelt(numeral: &Numeral, other: &Text, language: Option<Language>) -> bool {
    let is_unknown = other.words.len() > 1 && !language.is_some_and(Language::has_number_words);
    let is_small = numeral.parts.is_empty() && numeral.values.iter().all(|it| *it <= 12.0);
    is_small && (is_unknown || numeral.is_glued && numeral.text.len() == 1)
}

pub(super) fn check(it: &Segment) -> Vec<Found> {
    let Some(model) = it.model() else { return Vec::new() };
    let (mut added, mut lost) = (unmatched(&it.own, model), unmatched(model, &it.own));
    let share =
        |numeral: &Numeral| it.share(|other| other.numerals().iter().any(|it| it.equals(numeral)));
    // One output that keeps the source's number shows that a change was not called for.
    let is_changed = it.source.is_some()
        && added.len() == 1
        && matches!(lost[..], [only] if share(only).is_some_and(|it| it >= 0.5));
    if !is_changed {
        added.retain(|numeral| share(numeral).is_none_or(|it| it < 0.25));
        lost.retain(|numeral| share(numeral).is_none_or(|it| it > 0.6));
    }
    if added.is_empty() {
        lost.retain(|numeral| !may_be_spelt(numeral, &it.own, it.language()));
    } else if lost.is_empty() {
        added.retain(|numeral| !may_be_spelt(numeral, model, Language::of(model.votes())));
    }
    let has = if it.source.is_some() { "The source has" } else { "The others have" };
    let changed = |theirs: &str, ours: &str| {
        Found(format!("{has} {theirs}; the translation has {ours}"), Some(it.place(ours, ours)))
    };
    let found =
        (0..added.len().max(lost.len()).min(5)).map(|at| match (lost.get(at), added.get(at)) {
            (Some(theirs), Some(ours)) => {
                let is_plain = theirs.scaled.is_empty() && !overlap(&theirs.values, &ours.values);
                let [theirs, ours] =
                    [theirs, ours].map(|it| if is_plain { it.text } else { it.phrase });
                changed(theirs, ours)
            }
            (None, Some(ours)) => Found(
                format!("The translation has {}; {} no such number", ours.text, has.to_lowercase()),
                Some(it.place(ours.text, ours.text)),
            ),
            _ => Found(format!("{has} {}; the translation lacks it", lost[at].text), None),
        });
    let lost_signs = model.numerals().iter().filter_map(|theirs| {
        let signed = negative(theirs, model.text)?;
        Some((signed, positive(theirs, &it.own)?.text))
    });
    let added_signs = it.own.numerals().iter().filter_map(|ours| {
        let signed = negative(ours, it.text)?;
        Some((positive(ours, model)?.text, signed))
    });
    // With no source, one other output does not say whose sign is right.
    let signs = lost_signs.chain(added_signs).filter(|_| it.source.is_some());
    found.chain(signs.map(|(theirs, ours)| changed(theirs, ours))).collect()
}
