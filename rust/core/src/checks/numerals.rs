//! The numbers that a text has in digits, each with every value that it may stand for.

use super::number_words::{chinese, values_of};
use super::prose::prose;
use super::word_lists::lower;
use crate::text::range_in;

pub(super) struct Numeral<'a> {
    pub text: &'a str,
    /// With its unit, or its word such as `million`.
    pub phrase: &'a str,
    pub values: Vec<f64>,
    /// The values times what that word may stand for.
    pub scaled: Vec<f64>,
    /// The values of its parts, if it may be several numbers, as in a date or a list.
    pub parts: Vec<f64>,
    /// It ends a name, as in `CO2`.
    pub is_glued: bool,
    /// The word cannot be anything else, as `m` can.
    has_scale: bool,
    unit: Option<usize>,
}

pub(super) fn same(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-9 * left.abs()
}

pub(super) fn overlap(left: &[f64], right: &[f64]) -> bool {
    left.iter().any(|&own| right.iter().any(|&it| same(own, it)))
}

impl Numeral<'_> {
    /// A unit or a scale counts only where both have one, since a language's own may not be known.
    pub fn equals(&self, other: &Self) -> bool {
        self.unit.zip(other.unit).is_none_or(|(own, theirs)| own == theirs)
            && (overlap(&self.values, &other.values) && !(self.has_scale && other.has_scale)
                || self.values.is_empty() && self.parts == other.parts
                || overlap(&self.scaled, &other.scaled)
                || overlap(&self.scaled, &other.values)
                || overlap(&self.values, &other.scaled))
    }
}

/// Symbols that translation does not change, each with its other spellings.
const UNITS: &[&str] = &[
    "µg μg ug mcg мкг",
    "mg мг",
    "g",
    "kg кг",
    "ml мл",
    "cl",
    "dl",
    "l",
    "mm мм",
    "cm см",
    "km км",
    "°c ºc ℃",
    "°f ºf ℉",
    "kb ko",
    "mb mo",
    "gb go",
    "$",
    "€",
    "£",
];

fn unit(symbol: &str) -> Option<usize> {
    let symbol = lower(symbol);
    UNITS.iter().position(|it| it.split(' ').any(|it| it == symbol))
}

fn digit(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    let zeros = ['0', '٠', '۰', '०', '০', '๐', '０'];
    zeros.iter().find_map(|&zero| (c as u32).checked_sub(zero as u32).filter(|it| *it < 10))
}

/// The digits and marks at the start of a text that belong together.
fn extent(text: &str) -> usize {
    let chars: Vec<_> = text.char_indices().take(64).collect();
    let is_digit = |at: usize| chars.get(at).is_some_and(|it| digit(it.1).is_some());
    let joins = |at: usize| match chars[at].1 {
        '.' | ',' | '，' | '．' | '٫' | '٬' => is_digit(at + 1),
        ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => {
            (1..4).all(|it| is_digit(at + it)) && !is_digit(at + 4)
        }
        _ => is_digit(at),
    };
    (0..chars.len())
        .take_while(|&at| joins(at))
        .last()
        .map_or(0, |at| chars[at].0 + chars[at].1.len_utf8())
}

fn readings(text: &str) -> (Vec<f64>, Vec<f64>) {
    let groups = text.split(|c| digit(c).is_none());
    let groups: Vec<String> = groups
        .map(|it| it.chars().filter_map(digit).map(|it| char::from(b'0' + it as u8)).collect())
        .collect();
    let (last, before) = groups.split_last().expect("a digit");
    let are_thousands = |groups: &[String]| {
        groups[1..].iter().all(|it| it.len() == 3) || groups[1..].len() > 1 && last.len() == 3
    };
    let is_fraction = groups.len() > 1 && groups[0] == "0";
    let whole = (are_thousands(&groups) && !is_fraction).then(|| groups.concat());
    let decimal = (!before.is_empty()
        && are_thousands(before)
        && (last != "000" || whole.is_none())
        && text.contains(['.', ',', '，', '．', '٫']))
    .then(|| format!("{}.{last}", before.concat()));
    let parts =
        groups.iter().filter(|_| groups.len() > 1).filter_map(|it| it.parse().ok()).collect();
    (whole.into_iter().chain(decimal).filter_map(|it| it.parse().ok()).collect(), parts)
}

const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];

fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches(|c| SPACES.contains(&c) || "-多余".contains(c));
    let length = match text.chars().next() {
        Some(sign @ ('$' | '€' | '£' | '℃' | '℉')) => Some(sign.len_utf8()),
        _ => text.find(|c: char| !c.is_alphabetic() && c != '°'),
    };
    &text[..length.unwrap_or(text.len())]
}

/// What the words at the start of a text may multiply a number by, and those words.
fn scales(text: &str) -> (Vec<f64>, &str) {
    let word = first_word(text);
    let characters = word.chars().take_while(|&it| chinese(it).is_some_and(|it| it >= 10.0));
    if let length @ 1.. = characters.map(char::len_utf8).sum() {
        return (vec![word[..length].chars().filter_map(chinese).product()], &word[..length]);
    }
    let large = |word| values_of(word).filter(|it| *it >= 100.0);
    // German's is a thousand times English's.
    let own: Vec<_> = large(word).chain((word == "Billion").then_some(1e12)).collect();
    if own.is_empty() {
        return (own, word);
    }
    // As in `mil millones`.
    let next = first_word(&text[range_in(text, word).end..]);
    match large(next).flat_map(|last| own.iter().map(move |it| it * last)).collect::<Vec<_>>() {
        both if both.is_empty() => (own, word),
        both => (both, &text[range_in(text, word).start..range_in(text, next).end]),
    }
}

fn times(values: &[f64], scales: &[f64]) -> Vec<f64> {
    values.iter().flat_map(|value| scales.iter().map(move |it| value * it)).collect()
}

pub(super) fn in_digits(text: &str) -> Vec<Numeral<'_>> {
    let mut found: Vec<Numeral> = Vec::new();
    for mut rest in if text.contains(|c| digit(c).is_some()) { prose(text) } else { Vec::new() } {
        let (mut carried, first) = (None, found.len());
        while let Some(start) = rest.find(|c| digit(c).is_some()) {
            let (before, from) = rest.split_at(start);
            let (own, after) = from.split_at(extent(from));
            let ((values, parts), (scales, word)) = (readings(own), scales(after));
            let mut scaled = times(&values, &scales);
            let is_character = word.starts_with(|c| chinese(c).is_some());
            let mut has_scale = word.len() > 1 && scales.iter().any(|it| *it >= 1000.0);
            match (found[first..].last_mut(), carried.zip(scaled.last().or(values.last()))) {
                // In `1億2000万`, each part also stands for the whole.
                (Some(earlier), Some((carried, last))) if start <= 4 => {
                    let sum: f64 = carried + last;
                    earlier.scaled.push(sum);
                    scaled.push(sum);
                    has_scale = false;
                }
                // As in `2 to 3 million`.
                (Some(earlier), _) if start <= 5 && earlier.scaled.is_empty() => {
                    earlier.scaled = times(&earlier.values, &scales);
                }
                _ => {}
            }
            carried = scaled.last().copied().filter(|_| is_character);
            let sign = before.strip_suffix(['$', '€', '£']).map(|it| &before[it.len()..]);
            let unit = unit(sign.unwrap_or(word));
            let says_more = !scales.is_empty() || unit.is_some() && sign.is_none();
            let end = if says_more { range_in(rest, word).end } else { start + own.len() };
            found.push(Numeral {
                text: own,
                phrase: &rest[start - sign.map_or(0, str::len)..end],
                is_glued: before.ends_with(|c: char| c.is_ascii_alphabetic()),
                values,
                scaled,
                parts,
                has_scale,
                unit,
            });
            rest = after;
        }
    }
    found
}
