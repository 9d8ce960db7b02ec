//! The numbers that a text has in digits, each with every value that it may stand for.

use std::iter::repeat;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::amount::Amount;
use crate::language::{Language, lower};
use crate::text::range_in;
use crate::text::script::digit;

pub struct Numeral<'a> {
    pub text: &'a str,
    /// With its unit, or its word such as `million`.
    pub phrase: &'a str,
    pub values: Vec<Amount>,
    /// The values times what that word may stand for.
    pub scaled: Vec<Amount>,
    /// The values of its parts, if it may be several numbers, as in a date or a list.
    pub parts: Vec<Amount>,
    /// It ends a name, as in `CO2`.
    pub is_glued: bool,
    /// The word cannot be anything else, as `m` can.
    has_scale: bool,
    unit: Option<usize>,
}

pub fn overlap(left: &[Amount], right: &[Amount]) -> bool {
    left.iter().any(|own| right.contains(own))
}

impl Numeral<'_> {
    /// Two numerals that are equal have one of these in common.
    fn keys(&self) -> impl Iterator<Item = Amount> {
        // Any number will do that is the same for the same parts, and seldom for others.
        let of_parts =
            self.parts.iter().copied().reduce(|sum, part| sum.times(1009.into()).plus(part));
        let of_nothing = self.values.is_empty().then(Amount::default);
        self.values.iter().chain(&self.scaled).copied().chain(of_parts.or(of_nothing))
    }

    /// A unit or a scale counts only where both have one, since a language's own may not be known.
    pub fn equals(&self, other: &Self) -> bool {
        let is_same = self.text == other.text || overlap(&self.values, &other.values);
        self.unit.zip(other.unit).is_none_or(|(own, theirs)| own == theirs)
            && (is_same && !(self.has_scale && other.has_scale)
                || self.values.is_empty() && self.parts == other.parts
                || overlap(&self.scaled, &other.scaled)
                || overlap(&self.scaled, &other.values)
                || overlap(&self.values, &other.scaled))
    }
}

/// A text's numerals in their order, with an index, so that comparing two texts takes linear time.
pub struct Numerals<'a> {
    all: Vec<Numeral<'a>>,
    /// The keys of each, with its place. They are sorted.
    index: Vec<(Amount, usize)>,
}

impl<'a> Numerals<'a> {
    pub(super) fn of(all: Vec<Numeral<'a>>) -> Self {
        let keys = all.iter().enumerate().flat_map(|(at, it)| it.keys().map(move |key| (key, at)));
        let mut index: Vec<_> = keys.collect();
        index.sort_unstable();
        Self { all, index }
    }

    /// Those that are equal to another text's `numeral`. One may come more than once.
    pub fn equal_to(&self, numeral: &Numeral) -> impl Iterator<Item = &Numeral<'a>> {
        let alike = numeral.keys().flat_map(|key| {
            let from = &self.index[self.index.partition_point(|it| it.0 < key)..];
            from.iter().take_while(move |it| it.0 == key)
        });
        alike.map(|&(_, at)| &self.all[at]).filter(|own| numeral.equals(own))
    }

    pub fn has(&self, numeral: &Numeral) -> bool {
        self.equal_to(numeral).next().is_some()
    }
}

impl<'a> std::ops::Deref for Numerals<'a> {
    type Target = [Numeral<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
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

/// A number for each of those symbols, and for each of the language's units of time.
fn unit(word: &str, language: Option<Language>) -> Option<usize> {
    static SYMBOLS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        let spellings = |(unit, all): (usize, &&'static str)| all.split(' ').zip(repeat(unit));
        UNITS.iter().enumerate().flat_map(spellings).collect()
    });
    let word = lower(word);
    let of_time = || Language::data(language).time_units.iter().position(|it| it.has(&word));
    SYMBOLS.get(&*word).copied().or_else(|| Some(UNITS.len() + of_time()?))
}

fn first_digit(text: &str) -> Option<usize> {
    // Any other digit is at least U+0660, whose first byte this is.
    let from = text.bytes().position(|byte| byte.is_ascii_digit() || byte >= 0xd9)?;
    Some(from + text[from..].find(|c| digit(c).is_some())?)
}

const POINTS: [char; 3] = ['.', '．', '٫'];

/// The digits and marks at the start of a text that belong together.
fn extent(text: &str) -> usize {
    let chars: Vec<_> =
        text.char_indices().take_while(|(_, c)| !c.is_alphabetic()).take(128).collect();
    let is_digit = |at: usize| chars.get(at).is_some_and(|(_, c)| digit(*c).is_some());
    let joins = |at: usize| match chars[at].1 {
        '.' | ',' | '，' | '．' | '٫' | '٬' => is_digit(at + 1),
        ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => {
            (1..4).all(|it| is_digit(at + it)) && !is_digit(at + 4)
        }
        _ => is_digit(at),
    };
    let last = (0..chars.len()).take_while(|&at| joins(at)).last();
    last.map_or(0, |at| chars[at].0 + chars[at].1.len_utf8())
}

/// Its values as one number, and the values of its groups. The language settles `1,500`.
fn readings(text: &str, language: Option<Language>) -> (Vec<Amount>, Vec<Amount>) {
    let groups: Vec<Vec<u8>> = text
        .split(|c| digit(c).is_none())
        .map(|it| it.chars().filter_map(digit).collect())
        .collect();
    let (all, last) = (groups.concat(), &groups[groups.len() - 1]);
    if groups.len() == 1 {
        return (vec![Amount::of_digits(&all, 0)], Vec::new());
    }
    let marks: Vec<_> = text.chars().filter(|&c| digit(c).is_none()).collect();
    let (&mark, earlier) = marks.split_last().expect("a mark between groups");
    // India has groups of two before the last.
    let are_thousands = |groups: &[Vec<u8>]| {
        groups[1..].iter().all(|it| (2..=3).contains(&it.len()))
            && groups[1..].last().is_none_or(|it| it.len() == 3)
    };
    let is_point = POINTS.contains(&mark);
    let may_be_whole = are_thousands(&groups)
        && earlier.iter().all(|&it| it == mark)
        && groups[0].iter().any(|&it| it > 0);
    let may_be_decimal = (is_point || [',', '，'].contains(&mark))
        && !earlier.contains(&mark)
        && are_thousands(&groups[..groups.len() - 1]);
    let is_own_decimal = language.map(|it| it.has_decimal_comma != is_point);
    let is_whole =
        may_be_whole && !(may_be_decimal && is_own_decimal == Some(true) && last != &[0, 0, 0]);
    let is_decimal =
        may_be_decimal && !(may_be_whole && (is_own_decimal == Some(false) || last == &[0, 0, 0]));
    let values = [
        is_whole.then(|| Amount::of_digits(&all, 0)),
        is_decimal.then(|| Amount::of_digits(&all, last.len())),
    ];
    let parts =
        groups.iter().filter(|_| !groups[0].is_empty()).map(|group| Amount::of_digits(group, 0));
    (values.into_iter().flatten().collect(), parts.collect())
}

const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];

fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches(|c| SPACES.contains(&c) || "-多余".contains(c));
    let length = match text.chars().next() {
        Some(sign @ ('$' | '€' | '£' | '℃' | '℉')) => Some(sign.len_utf8()),
        _ => text.find(|c: char| !c.is_alphabetic() && !"°़्".contains(c)),
    };
    &text[..length.unwrap_or(text.len())]
}

/// What the words at the start of a text may multiply a number by, and those words.
fn scales(text: &str, language: Option<Language>) -> (Vec<Amount>, &str) {
    let (word, data) = (first_word(text), Language::data(language));
    if language.is_some_and(Language::joins_words) {
        let (mut rest, mut product) = (word, Amount::from(1));
        while let Some((own, value)) = data.numbers.iter().find(|(own, value)| {
            *value >= 10 && Amount::from(*value).digits == 1 && rest.starts_with(own)
        }) {
            (rest, product) = (&rest[own.len()..], product.times((*value).into()));
        }
        let used = &word[..word.len() - rest.len()];
        return if used.is_empty() { (Vec::new(), word) } else { (vec![product], used) };
    }
    let large = |word: &str| {
        data.values_of(&lower(word))
            .filter(|value| *value >= 100)
            .map(Amount::from)
            .collect::<Vec<_>>()
    };
    let own = large(word);
    if own.is_empty() {
        return (own, word);
    }
    // As in `mil millones`.
    let next = first_word(&text[range_in(text, word).end..]);
    match times(&own, &large(next)) {
        both if both.is_empty() => (own, word),
        both => (both, &text[range_in(text, word).start..range_in(text, next).end]),
    }
}

/// The percentages that some values stand for, if the `word` after them counts tenths.
fn percentages(values: &[Amount], word: &str, language: Option<Language>) -> Vec<Amount> {
    let (data, mut found) = (Language::data(language), Vec::new());
    let first_letter = &word[..word.chars().next().map_or(0, char::len_utf8)];
    if !data.tenths.has(first_letter) {
        return found;
    }
    for &value in values {
        // `85折` is the same as `8.5折`.
        let percent = if value.whole() > Some(10) { value } else { value.times(10.into()) };
        found.push(percent);
        let discount = percent.whole().and_then(|it| 100u64.checked_sub(it));
        found.extend(discount.filter(|_| data.tenths_to_pay.has(first_letter)).map(Amount::from));
    }
    found
}

fn times(values: &[Amount], scales: &[Amount]) -> Vec<Amount> {
    values.iter().flat_map(|value| scales.iter().map(|&scale| value.times(scale))).collect()
}

/// Whether a number that comes next is part of a name, as in `CO2` or `COVID-19`.
fn is_name(before: &str) -> bool {
    let is_capital = |c: char| c.is_ascii_uppercase();
    before.ends_with(|c: char| c.is_ascii_alphabetic())
        || before.strip_suffix('-').is_some_and(|it| it.ends_with(is_capital))
}

pub(super) fn in_digits<'a>(prose: &[&'a str], language: Option<Language>) -> Vec<Numeral<'a>> {
    let mut found: Vec<Numeral> = Vec::new();
    for mut rest in prose.iter().copied() {
        let (mut carried, first) = (None::<Amount>, found.len());
        while let Some(mut start) = first_digit(rest) {
            // As in `.5`.
            if rest[..start].strip_suffix('.').is_some_and(|it| {
                it.ends_with([' ', '(', '-', '$']) || it.is_empty() && found.len() == first
            }) {
                start -= 1;
            }
            let (before, from) = rest.split_at(start);
            let (own, after) = from.split_at(extent(from));
            let ((values, parts), (scales, word)) =
                (readings(own, language), scales(after, language));
            let mut scaled = times(&values, &scales);
            scaled.extend(percentages(&values, word, language));
            let mut has_scale = word.len() > 1 && scales.iter().any(|it| it.whole() >= Some(1000));
            match (found[first..].last_mut(), carried.zip(scaled.last().or(values.last()))) {
                // In `1億2000万`, each part also stands for the whole.
                (Some(earlier), Some((carried, &last))) if start <= 4 => {
                    earlier.scaled.push(carried.plus(last));
                    scaled.push(carried.plus(last));
                    has_scale = false;
                }
                // As in `2 to 3 million`.
                (Some(earlier), _) if start <= 7 && earlier.scaled.is_empty() => {
                    earlier.scaled = times(&earlier.values, &scales)
                }
                _ => {}
            }
            carried =
                scaled.last().copied().filter(|_| language.is_some_and(Language::joins_words));
            let sign = before.strip_suffix(['$', '€', '£']).map(|it| &before[it.len()..]);
            let unit = unit(sign.unwrap_or(word), language);
            let says_more = !scales.is_empty() || unit.is_some() && sign.is_none();
            let end = if says_more { range_in(rest, word).end } else { start + own.len() };
            let (phrase, is_glued) =
                (&rest[start - sign.map_or(0, str::len)..end], is_name(before));
            found.push(Numeral {
                text: own,
                phrase,
                is_glued,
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
