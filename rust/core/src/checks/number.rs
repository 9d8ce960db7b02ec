//! A number is changed, dropped or added, or has lost or gained its sign.

use super::check::{Check, Needs};
use super::issue::Found;
use super::segment::Segment;
use crate::reading::{Amount, Numeral, Text, overlap, spelt_out};
use crate::text::range_in;

pub(super) const CHECK: Check = Check {
    kind: "number",
    finds: "A number, its sign or its unit is changed, lost or added. Other digits, separators, clocks and words for it are no change",
    example: ["Take 4 tablets.", "Nehmen Sie 40 Tabletten."],
    needs: Needs::SourceOrOthers,
    breakage: |_| None,
    find,
};

const MOST_SHOWN: usize = 5;
/// Style guides have numbers up to this in words.
const SMALL: u64 = 12;

/// What a text may have of another's number, other than the same numeral.
struct Forms<'a, 'b> {
    text: &'a Text<'b>,
    digits: Vec<Amount>,
    /// Whether it may tell the time by a clock of twelve hours.
    is_afternoon: bool,
    years_ahead: Option<u64>,
}

impl<'a, 'b> Forms<'a, 'b> {
    fn of(text: &'a Text<'b>) -> Self {
        let digits = text.numerals().iter().flat_map(|it| it.values.iter().chain(&it.scaled));
        let data = text.data();
        Self {
            text,
            digits: digits.copied().collect(),
            is_afternoon: !text.listed(&data.afternoon).is_empty()
                || text.small_words().iter().any(|word| word == "pm"),
            years_ahead: data.years_ahead,
        }
    }

    /// How else one of its values may be told, by another clock or calendar.
    fn retold(&self, value: Amount) -> Vec<Amount> {
        let Some(value) = value.whole() else { return Vec::new() };
        let is_year = (1000..2100).contains(&value);
        let forms = [
            (self.is_afternoon && value <= 12).then_some(value + 12),
            // The 1980s are the 80s of the 20th century.
            (is_year && (value >= 1900 || value % 10 == 0)).then_some(value % 100),
            (is_year && value % 10 == 0).then_some(value / 100 + 1),
            self.years_ahead.and_then(|ahead| value.checked_sub(ahead)).filter(|year| *year > 1700),
        ];
        forms.into_iter().flatten().map(Amount::from).collect()
    }

    /// Whether it has a value of the `other` text: in words, retold, or as one of these `parts`.
    fn has(&self, value: Amount, other: &Self, parts: &[Amount]) -> bool {
        let retells =
            |&own: &Amount| self.retold(own).contains(&value) || other.retold(value).contains(&own);
        // Reading numbers from words is slow, so it comes last.
        parts.contains(&value)
            || self.digits.iter().chain(parts).any(retells)
            || spelt_out(self.text).contains(&value)
            || self.is_afternoon
                && spelt_out(self.text).iter().any(|&own| self.retold(own).contains(&value))
    }

    /// Whether it has each part of the other's numeral, as `18:30` has those of `18.30`.
    fn has_each(&self, numeral: &Numeral, other: &Self, parts: &[Amount]) -> bool {
        let has = |&part: &Amount| {
            self.digits.contains(&part)
                || self.has(part, other, parts)
                || part.digits == 0 && numeral.text.ends_with(".00")
        };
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
    let parts = |of: &dyn Fn(&&Numeral) -> bool| -> Vec<Amount> {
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
fn may_be_spelt(numeral: &Numeral, other: &Text) -> bool {
    let is_at_most = |most| {
        numeral.parts.is_empty()
            && numeral.values.iter().all(|it| it.whole().is_some_and(|it| it <= most))
    };
    let is_unknown = !other.words.is_empty() && !other.data().knows_small_numbers();
    // Many languages need no word for one.
    is_at_most(1) && !other.words.is_empty()
        || is_at_most(SMALL) && is_unknown
        || numeral.is_glued && numeral.text.len() <= 2
}

const DASHES: [char; 6] = ['-', '−', '–', '‐', '‑', '－'];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// The numeral with its sign, if the dash can be nothing else, such as a range, a bullet or a discount.
fn negative<'a>(numeral: &Numeral, text: &'a str) -> Option<&'a str> {
    let place = range_in(text, numeral.text);
    let before = text[..place.start].trim_end_matches(CURRENCIES).strip_suffix(DASHES)?;
    let is_apart = before.ends_with(|c: char| c.is_whitespace() || "([=<>≤≥:，（".contains(c));
    let is_range =
        before.split_whitespace().next_back()?.contains(|c: char| c.is_numeric() || c == '°')
            && !before.trim_end().ends_with([',', ';', '(', '[']);
    let is_discount = text[place.end..].trim_start().starts_with('%');
    (is_apart && !is_range && !is_discount).then(|| &text[before.len()..place.end])
}

/// The text has the same number, and nothing that could make it negative.
fn positive<'a>(numeral: &Numeral, text: &Text<'a>) -> Option<&'a str> {
    let is_bare = |own: &Numeral| {
        let place = range_in(text.text, own.text);
        let (before, after) = (text.text[..place.start].trim_end(), &text.text[place.end..]);
        // Accounts put a loss in brackets, and right-to-left text may have the sign last.
        let before = before.trim_end_matches(|c: char| CURRENCIES.contains(&c) || c == '\u{200e}');
        !before.ends_with(DASHES) && !before.ends_with('(') && !after.starts_with(DASHES)
    };
    let may_be_said = || {
        !text.listed(&text.data().minus).is_empty()
            || text.small_words().iter().any(|word| word == "minus")
    };
    let mut equal = text.numerals().iter().filter(|own| own.equals(numeral));
    (equal.clone().all(is_bare) && !may_be_said()).then(|| Some(equal.next()?.text))?
}

fn find(segment: &Segment) -> Vec<Found> {
    let (Some(model), own) = (segment.model(), segment.own) else { return Vec::new() };
    let (mut added, mut lost) = (unmatched(own, model), unmatched(model, own));
    let share = |numeral: &Numeral| {
        segment.share(|other| other.numerals().iter().any(|it| it.equals(numeral)))
    };
    if segment.source.is_none() {
        lost.retain(|numeral| share(numeral).is_none_or(|it| it > 0.6));
    }
    // Witnesses that all turn 10 miles into 16 km show a conversion. A moved decimal point is none.
    let is_moved = |ours: &Numeral| {
        lost.iter().any(|it| {
            it.values.iter().any(|old| ours.values.iter().any(|new| new.digits == old.digits))
        })
    };
    let is_converted =
        !added.is_empty() && added.iter().all(|ours| share(ours) == Some(1.0) && !is_moved(ours));
    if is_converted {
        lost.retain(|numeral| share(numeral) != Some(0.0));
    }
    // The source may say in words of its own what the witnesses have in digits too.
    if lost.is_empty() {
        added.retain(|numeral| {
            share(numeral).is_none_or(|it| it < 0.25) && !may_be_spelt(numeral, model)
        });
    } else if added.is_empty() {
        let is_kept_by_all = |numeral: &Numeral| {
            segment.others.len() > 1
                && share(numeral) == Some(1.0)
                && own.data().knows_small_numbers()
        };
        lost.retain(|numeral| !may_be_spelt(numeral, own) || is_kept_by_all(numeral));
    }
    if segment.pool.context.declared.spells_count.is_some() {
        lost.retain(|numeral| numeral.text != "1");
        added.retain(|numeral| !["0", "1", "2"].contains(&numeral.text));
    }
    let has = segment.model_has();
    let changed = |theirs: &str, ours: &str| {
        Found::new(format!("{has} {theirs}; the translation has {ours}")).at(own.text, ours)
    };
    let found = (0..added.len().max(lost.len()).min(MOST_SHOWN)).map(|at| {
        match (lost.get(at), added.get(at)) {
            (Some(theirs), Some(ours))
                if theirs.scaled.is_empty() && !overlap(&theirs.values, &ours.values) =>
            {
                changed(theirs.text, ours.text)
            }
            (Some(theirs), Some(ours)) => changed(theirs.phrase, ours.phrase),
            (None, Some(ours)) => Found::new(format!(
                "The translation has {}; {} no such number",
                ours.text,
                has.to_lowercase()
            ))
            .at(own.text, ours.text),
            _ => Found::new(format!("{has} {}; the translation lacks it", lost[at].text)),
        }
    });
    let lost_signs = model
        .numerals()
        .iter()
        .filter_map(|theirs| Some((negative(theirs, model.text)?, positive(theirs, own)?)));
    let added_signs = own.numerals().iter().filter_map(|ours| {
        negative(ours, own.text).and_then(|signed| Some((positive(ours, model)?, signed)))
    });
    // With no source, one other output does not say whose sign is right.
    let signs = lost_signs.chain(added_signs).filter(|_| segment.source.is_some());
    found.chain(signs.map(|(theirs, ours)| changed(theirs, ours))).collect()
}
