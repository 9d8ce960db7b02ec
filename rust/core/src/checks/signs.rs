//! A number loses or gains its minus sign.

use std::sync::LazyLock;

use super::numerals::Numeral;
use super::reading::Text;
use super::word_lists::{WordLists, lower};
use crate::text::range_in;

const DASHES: [char; 6] = ['-', '−', '–', '‐', '‑', '－'];

/// Words that say it in place of a sign, as in `minus`, `below zero` or `a loss of`.
const WORDS: &str = "minus* mínus* miinus* moins menos meno min eksi минус* мінус* negat* négat* \
    отриц* zero zéro cero null нул* мороз* mraz* frost loss verlust* perte pérdida âm ناقص الصفر \
    מינוס माइनस";
/// The same, in scripts whose words are not set apart.
const PARTS: [&str; 8] = ["零下", "负", "負", "氷点下", "マイナス", "영하", "마이너스", "ลบ"];

/// The numeral with its sign, if the dash can be nothing else, such as a range, a bullet or a discount.
pub(super) fn negative<'a>(numeral: &Numeral, text: &'a str) -> Option<&'a str> {
    let place = range_in(text, numeral.text);
    let before = text[..place.start].strip_suffix(DASHES)?;
    let is_apart = before.ends_with(|c: char| c.is_whitespace() || "([=<>≤≥:，（".contains(c));
    let is_range =
        before.split_whitespace().next_back()?.contains(|c: char| c.is_numeric() || c == '°')
            && !before.trim_end().ends_with([',', ';', '(', '[']);
    let is_discount = text[place.end..].trim_start().starts_with('%');
    (is_apart && !is_range && !is_discount).then(|| &text[before.len()..place.end])
}

/// The text has the same number, and nothing that could make it negative.
pub(super) fn positive<'a, 'b>(numeral: &Numeral, it: &'a Text<'b>) -> Option<&'a Numeral<'b>> {
    let is_bare = |own: &&Numeral| {
        let place = range_in(it.text, own.text);
        let (before, after) = (it.text[..place.start].trim_end(), &it.text[place.end..]);
        // Accounts put a loss in brackets, and right-to-left text may have the sign last.
        !before.trim_end_matches(['$', '€', '£']).ends_with(DASHES)
            && !before.ends_with('(')
            && !after.starts_with(DASHES)
    };
    let is_said = || {
        static LIST: LazyLock<WordLists> = LazyLock::new(|| WordLists::new([WORDS]));
        it.words.iter().any(|word| LIST.having(&lower(word)) != 0)
            || PARTS.iter().any(|part| it.text.contains(part))
    };
    let mut equal = it.numerals().iter().filter(|own| own.equals(numeral));
    (equal.clone().all(|own| is_bare(&own)) && !is_said()).then(|| equal.next())?
}
