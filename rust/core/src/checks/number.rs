//! A number is changed, dropped or added, or has lost or gained its sign.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashSet;

use super::check::{Check, Needs};
use super::issue::Found;
use super::segment::Segment;
use crate::analysis::{Amount, Numeral, Text, overlap, spelt_out};
use crate::language::Language;
use crate::text::range_in;

pub(super) const CHECK: Check = Check {
    kind: "number",
    finds: "A number, its sign or its unit is changed, lost or added. Other digits, separators, clocks and words for it are no change",
    example: ["Take 4 tablets.", "Nehmen Sie 40 Tabletten."],
    needs: Needs::SourceOrOthers,
    find_broken: |_| None,
    find,
};

/// More issues than this in one segment tell a reader nothing new.
const MOST_SHOWN: usize = 5;
/// Style guides have numbers up to this in words.
const SMALL: u64 = 12;
/// A number in this range may be a year, which has other ways to be written.
const YEARS: Range<u64> = 1000..2100;
/// From this year on, any year may be written by its last two digits.
const FIRST_SHORTENED_YEAR: u64 = 1900;
/// Only a recent year is converted between calendars, such as the Thai one and the Gregorian.
const FIRST_CONVERTED_YEAR: u64 = 1701;
/// A name such as `3D` or `G20` has this many digits at most, and may be written in full.
const MOST_DIGITS_IN_A_NAME: usize = 2;
/// With no source, a number is lost only if a clear majority of the other outputs has it.
const SHARE_THAT_SHOWS_A_LOSS: f32 = 0.6;
/// Engines seldom invent the same number, so this share of the others shows that it belongs.
const SHARE_THAT_EXCUSES_A_GAIN: f32 = 0.25;

/// Some values that a text has, and the others that they may be told as.
struct Values {
    plain: HashSet<Amount>,
    retold: HashSet<Amount>,
}

/// What a text may have of another's number, other than the same numeral.
struct Forms<'a, 'b> {
    text: &'a Text<'b>,
    digits: OnceCell<Values>,
    /// Reading numbers from words is slow, so it waits until nothing else has served.
    spelt: OnceCell<Values>,
    /// Whether it may tell the time by a clock of twelve hours.
    is_afternoon: bool,
}

impl<'a, 'b> Forms<'a, 'b> {
    fn of(text: &'a Text<'b>) -> Self {
        let is_afternoon = !text.listed(&text.data().afternoon).is_empty()
            || text.lowercase_words().iter().any(|word| word == "pm");
        Self { text, digits: OnceCell::new(), spelt: OnceCell::new(), is_afternoon }
    }

    fn values<'c>(&self, amounts: impl IntoIterator<Item = &'c Amount>) -> Values {
        let plain: HashSet<_> = amounts.into_iter().copied().collect();
        Values { retold: plain.iter().flat_map(|&it| self.retold(it)).collect(), plain }
    }

    fn digits(&self) -> &Values {
        let all = self.text.numerals().iter().flat_map(|it| it.values.iter().chain(&it.scaled));
        self.digits.get_or_init(|| self.values(all))
    }

    fn spelt(&self) -> &Values {
        self.spelt.get_or_init(|| self.values(spelt_out(self.text)))
    }

    /// How else one of its values may be told, by another clock or calendar.
    fn retold(&self, value: Amount) -> Vec<Amount> {
        let Some(value) = value.whole() else { return Vec::new() };
        let is_year = YEARS.contains(&value);
        let forms = [
            // 6 pm is 18:00.
            (self.is_afternoon && value <= 12).then_some(value + 12),
            // The 1980s are the 80s of the 20th century.
            (is_year && (value >= FIRST_SHORTENED_YEAR || value % 10 == 0)).then_some(value % 100),
            (is_year && value % 10 == 0).then_some(value / 100 + 1),
            self.text
                .data()
                .years_ahead
                .and_then(|ahead| value.checked_sub(ahead))
                .filter(|year| *year >= FIRST_CONVERTED_YEAR),
        ];
        forms.into_iter().flatten().map(Amount::from).collect()
    }

    /// Whether it has a value of the `other` text: in words, retold, or as one of these `parts`.
    fn has(&self, value: Amount, other: &Self, parts: &Values) -> bool {
        let retells = |own: &Values| {
            own.retold.contains(&value)
                || other.retold(value).iter().any(|it| own.plain.contains(it))
        };
        parts.plain.contains(&value)
            || retells(self.digits())
            || retells(parts)
            || self.spelt().plain.contains(&value)
            || self.is_afternoon && self.spelt().retold.contains(&value)
    }

    /// Whether it has each part of the other's numeral, as `18:30` has those of `18.30`.
    fn has_each(&self, numeral: &Numeral, other: &Self, parts: &Values) -> bool {
        let has = |&part: &Amount| {
            self.digits().plain.contains(&part)
                || self.has(part, other, parts)
                || part.digits == 0 && numeral.text.ends_with(".00")
        };
        !numeral.parts.is_empty() && numeral.parts.iter().all(has)
    }
}

/// The numerals that the other text has in no form.
fn unmatched<'a, 'b>(ours: &'a Text<'b>, other: &Text<'b>) -> Vec<&'a Numeral<'b>> {
    // The minutes of `18:00` may be left out.
    let is_missing = |own: &&Numeral<'b>| own.text != "00" && !other.numerals().has(own);
    let mut missing: Vec<_> = ours.numerals().iter().filter(is_missing).collect();
    if missing.is_empty() {
        return missing;
    }
    let (own, theirs) = (Forms::of(ours), Forms::of(other));
    // `0.5` is not 0 and 5, unless the one text has both where the other has that.
    let is_several =
        |it: &&Numeral| it.values.is_empty() || own.has_each(it, &theirs, &own.values([]));
    let parts = |of: &dyn Fn(&&Numeral) -> bool| {
        theirs.values(other.numerals().iter().filter(of).flat_map(|it| &it.parts))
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
        || numeral.is_glued && numeral.text.len() <= MOST_DIGITS_IN_A_NAME
}

const DASHES: [char; 6] = ['-', '−', '–', '‐', '‑', '－'];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// The numeral with its sign, if the dash can be nothing else, such as a range or a bullet.
fn negative<'a>(numeral: &Numeral, text: &'a str) -> Option<&'a str> {
    let place = range_in(text, numeral.text);
    let before = text[..place.start].trim_end_matches(CURRENCIES).strip_suffix(DASHES)?;
    let is_apart = before.ends_with(|c: char| c.is_whitespace() || "([=<>≤≥:，（".contains(c));
    let is_range =
        before.split_whitespace().next_back()?.contains(|c: char| c.is_numeric() || c == '°')
            && !before.trim_end().ends_with([',', ';', '(', '[']);
    (is_apart && !is_range).then(|| &text[before.len()..place.end])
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
            || text.lowercase_words().iter().any(|word| word == "minus")
    };
    let first = text.numerals().equal_to(numeral).next()?.text;
    (text.numerals().equal_to(numeral).all(is_bare) && !may_be_said()).then_some(first)
}

/// A numeral of one text with its minus sign, and the same number of the `other` without one.
fn unsigned<'a>(
    numeral: &Numeral,
    text: &Text<'a>,
    other: &Text<'a>,
) -> Option<(&'a str, &'a str)> {
    let (signed, bare) = (negative(numeral, text.text)?, positive(numeral, other)?);
    let place = range_in(other.text, bare);
    if other.text[..place.start].ends_with('+') {
        return Some((signed, &other.text[place.start - 1..place.end]));
    }
    // A discount of `-20%` may be put as `20% off`.
    let is_percentage = text.text[range_in(text.text, signed).end..].trim_start().starts_with('%');
    (!is_percentage).then_some((signed, bare))
}

/// The first plain word for a small number that the `other` text has in no form.
fn unmatched_word<'a>(text: &Text<'a>, other: &Text) -> Option<&'a str> {
    let is_unmatched = |value: u64| {
        other.lowercase_words().iter().all(|word| other.data().cardinal(word) != Some(value))
            && other
                .numerals()
                .iter()
                .all(|it| !it.values.contains(&value.into()) && !it.parts.contains(&value.into()))
            && !spelt_out(other).contains(&value.into())
    };
    let mut seen = [false; SMALL as usize + 1];
    let mut is_new = |value: &u64| !std::mem::replace(&mut seen[*value as usize], true);
    let mut words = text.words.iter().zip(text.lowercase_words());
    words
        .find(|(_, lowercase)| {
            text.data().cardinal(lowercase).filter(&mut is_new).is_some_and(is_unmatched)
        })
        .map(|it| *it.0)
}

/// Each text has a number in a word, and the other lacks it. One alone may only be an idiom.
fn changed_word<'a>(source: &Text<'a>, own: &Text<'a>) -> Option<(&'a str, &'a str)> {
    let has_any = |text: &Text| {
        !text.language.is_some_and(Language::joins_words)
            && text.lowercase_words().iter().any(|word| text.data().cardinal(word).is_some())
    };
    (has_any(source) && has_any(own)).then_some(())?;
    Some((unmatched_word(source, own)?, unmatched_word(own, source)?))
}

fn find(segment: &Segment) -> Vec<Found> {
    let (Some(counterpart), own) = (segment.counterpart(), segment.own) else { return Vec::new() };
    let (mut added, mut lost) = (unmatched(own, counterpart), unmatched(counterpart, own));
    let share = |numeral: &Numeral| segment.share(|other| other.numerals().has(numeral));
    if segment.source.is_none() {
        lost.retain(|numeral| share(numeral).is_none_or(|it| it > SHARE_THAT_SHOWS_A_LOSS));
    }
    // Other outputs that all turn 10 miles into 16 km show a conversion. A moved decimal point is none.
    let lost_digits: HashSet<_> =
        lost.iter().flat_map(|it| &it.values).map(|it| it.digits).collect();
    let is_moved = |ours: &Numeral| ours.values.iter().any(|it| lost_digits.contains(&it.digits));
    let is_converted =
        !added.is_empty() && added.iter().all(|ours| share(ours) == Some(1.0) && !is_moved(ours));
    if is_converted {
        lost.retain(|numeral| share(numeral) != Some(0.0));
    }
    // The source may say in words of its own what the other outputs have in digits too.
    if lost.is_empty() {
        added.retain(|numeral| {
            share(numeral).is_none_or(|it| it < SHARE_THAT_EXCUSES_A_GAIN)
                && !may_be_spelt(numeral, counterpart)
        });
    } else if added.is_empty() {
        let is_kept_by_all = |numeral: &Numeral| {
            segment.others.len() > 1
                && share(numeral) == Some(1.0)
                && own.data().knows_small_numbers()
        };
        lost.retain(|numeral| !may_be_spelt(numeral, own) || is_kept_by_all(numeral));
    }
    if segment.pool.context.metadata.spells_count.is_some() {
        lost.retain(|numeral| numeral.text != "1");
        added.retain(|numeral| !["0", "1", "2"].contains(&numeral.text));
    }
    let has = segment.counterpart_has();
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
    let mut found: Vec<_> = found.collect();
    // With no source, one other output does not say whose sign or word is right.
    if segment.source.is_some() {
        let lost_signs =
            counterpart.numerals().iter().filter_map(|it| unsigned(it, counterpart, own));
        let added_signs = own.numerals().iter().filter_map(|it| unsigned(it, own, counterpart));
        let signs = lost_signs.chain(added_signs.map(|(ours, theirs)| (theirs, ours)));
        let changes = signs.take(MOST_SHOWN).chain(changed_word(counterpart, own));
        found.extend(changes.map(|(theirs, ours)| changed(theirs, ours)));
    }
    found
}
