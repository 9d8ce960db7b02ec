//! Numbers that are written without digits.

use text2num::LangInterpreter;
use text2num::digit_string::DigitString;

use super::amount::Amount;
use super::numerals::in_digits;
use super::text::Text;
use crate::language::Language;

/// As in `三万五千` or `二〇二一`.
fn compound(values: &[u64]) -> Option<u64> {
    let (mut total, mut section, mut last) = (0u64, 0u64, 0u64);
    for &value in values {
        let so_far = section.checked_add(last)?;
        (total, section, last) = match value {
            ..10 => (total, section, last.checked_mul(10)?.checked_add(value)?),
            10..10_000 => (total, section.checked_add(last.max(1).checked_mul(value)?)?, 0),
            _ if total > 0 && total < value => {
                (total.checked_add(so_far)?.checked_mul(value)?, 0, 0)
            }
            _ => (total.checked_add(so_far.max(1).checked_mul(value)?)?, 0, 0),
        };
    }
    total.checked_add(section)?.checked_add(last)
}

/// Those of a language whose words are not set apart: each by itself, and each run as one.
fn inside(text: &Text) -> Vec<u64> {
    let data = text.data();
    let each = data.numbers.iter().filter(|(word, _)| text.text.contains(word));
    let mut values: Vec<_> = each.map(|(_, value)| *value).collect();
    let value_of =
        |word: &&str| data.numbers.iter().find(|(own, _)| own == word).map(|(_, value)| *value);
    let in_order: Vec<_> = text.words.iter().map(value_of).collect();
    // As in `八成` for 80%.
    let has_tenths = !text.listed(&data.tenths).is_empty();
    let has_discount = !text.listed(&data.tenths_to_pay).is_empty();
    for run in in_order.split(Option::is_none) {
        let run: Vec<_> = run.iter().flatten().copied().take(24).collect();
        // A word such as `百分之` or `第一` may stand against the number.
        for start in 0..run.len().min(2) {
            let whole = compound(&run[start..]);
            values.extend(
                whole
                    .into_iter()
                    .chain(whole.and_then(|it| it.checked_mul(10)).filter(|_| has_tenths)),
            );
            // `八折` is 20% off, and `八五折` is 15% off.
            let to_pay =
                whole.filter(|_| has_discount).map(|it| if it < 10 { 10 * it } else { it });
            values.extend(to_pay.and_then(|it| 100u64.checked_sub(it)));
        }
    }
    values
}

/// As in `XIX` or `XIXe`.
fn roman(word: &str) -> Option<u64> {
    if !word.starts_with(['I', 'V', 'X']) {
        return None;
    }
    let letters = word.trim_end_matches(['e', 'r', 'è', 'm']).chars();
    let each: Vec<u64> =
        letters.map(|c| Some([1, 5, 10]["IVX".find(c)?])).collect::<Option<_>>()?;
    let taken: u64 = each.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| pair[0]).sum();
    each.iter().sum::<u64>().checked_sub(2 * taken).filter(|value| *value > 0)
}

/// Whether any word could start a number. That is far quicker to ask than to read the whole text.
fn has_number_word(text: &Text, interpreter: &text2num::Language) -> bool {
    let mut digits = DigitString::new();
    text.lowercase_words().iter().any(|word| {
        digits.reset();
        interpreter.apply(word, &mut digits).is_ok()
    })
}

/// Every value that a text's words may stand for.
pub fn spelt_out<'a>(text: &'a Text) -> &'a [Amount] {
    text.spelt_out.get_or_init(|| read_words(text))
}

fn read_words(text: &Text) -> Vec<Amount> {
    let words = text.words.iter().zip(text.lowercase_words());
    let each: Vec<Vec<_>> = words
        .map(|(word, lowercase)| text.data().values_of(lowercase).chain(roman(word)).collect())
        .collect();
    let mut values = each.concat();
    if text.language.is_some_and(Language::joins_words) {
        values.extend(inside(text));
    }
    let interpreter = text.data().interpreter.as_ref();
    for (at, firsts) in each.iter().enumerate() {
        // A word may stand between two, as in `two and a half`.
        for &second in each[at + 1..].iter().take(2).flatten() {
            for &first in firsts {
                values.extend(
                    (first >= 10 && first > second && interpreter.is_none())
                        .then_some(first + second),
                );
                values.extend(first.checked_mul(second).filter(|_| second >= 12));
            }
        }
    }
    let mut amounts: Vec<Amount> = values.into_iter().map(Amount::from).collect();
    if let Some(interpreter) = interpreter.filter(|it| has_number_word(text, it)) {
        let in_figures =
            text2num::replace_numbers_in_text(&text.lowercase_words().join(" "), interpreter, 0.0);
        let numerals = in_digits(&[&in_figures.replace(' ', " ; ")], text.language)
            .into_iter()
            .flat_map(|it| it.values)
            .collect::<Vec<_>>();
        amounts.extend(numerals);
    }
    amounts
}
