//! Facts about characters and scripts.

use icu_properties::CodePointMapData;
use icu_properties::props::{BidiClass, GeneralCategory};

use super::words::{is_space, words};

/// It changes how text is drawn or broken, and not what it says.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// Unicode has each script's digits in a run from 0 to 9.
#[inline]
pub fn digit(c: char) -> Option<u8> {
    if c < '\u{660}' {
        return c.to_digit(10).map(|value| value as u8);
    }
    let is_digit = |code: &u32| {
        CodePointMapData::<GeneralCategory>::new().get32(*code) == GeneralCategory::DecimalNumber
    };
    let run = (0..=c as u32).rev().take_while(is_digit).count();
    run.checked_sub(1).map(|value| (value % 10) as u8)
}

/// Chinese characters, or Japanese kana.
pub fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// As `char::is_alphabetic`, without its slow search for the commonest letters and marks.
#[inline]
pub fn is_letter(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphabetic(),
        'Ø'..='ö' | 'ø'..='ɏ' | '\u{400}'..'\u{482}' | '\u{4e00}'..='\u{9fff}' => true,
        '\u{2000}'..'\u{2070}' => false,
        _ => c.is_alphabetic(),
    }
}

/// Korean, which joins its particles to any word.
pub fn is_hangul(c: char) -> bool {
    ('\u{ac00}'..='\u{d7af}').contains(&c)
}

/// Of a script that has no spaces between words: those, or Thai, Lao, Myanmar or Khmer.
pub fn is_unspaced(c: char) -> bool {
    is_ideographic(c)
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Decides by a share of its letters, since the first may be those of a name or a placeholder.
pub fn is_right_to_left(text: &str) -> bool {
    let classes = CodePointMapData::<BidiClass>::new();
    let is_backward =
        |c: &char| [BidiClass::RightToLeft, BidiClass::ArabicLetter].contains(&classes.get(*c));
    let letters = text.chars().filter(|c| c.is_alphabetic());
    !text.is_ascii() && 3 * letters.clone().filter(is_backward).count() > letters.count()
}

/// The language whose shapes a browser should give to Chinese characters in this text.
pub fn typeface_language(text: &str) -> Option<&'static str> {
    if text.contains(|c| ('\u{3041}'..='\u{30ff}').contains(&c)) {
        Some("ja")
    } else if text.contains(is_hangul) {
        Some("ko")
    } else {
        text.contains(is_ideographic).then_some("zh")
    }
}

pub const UNSPLIT: &str = "the text has no spaces between its words, as Chinese, Japanese and Thai \
    have none, so a whole clause counts as one word; give --tokenize unicode";

/// Whether its runs of such scripts are too long to be words that a segmenter has split.
pub fn looks_unsplit(text: &str) -> bool {
    if text.is_ascii() || !text.bytes().any(|byte| byte >= 0xe0) {
        return false;
    }
    let (mut runs, mut size) = (0, 0);
    for word in words(text).filter(|word| word.contains(is_unspaced)) {
        runs += 1;
        size += word
            .chars()
            .map(|c| match c {
                '。' | '，' | '、' | '？' | '！' => 15,
                _ if is_ideographic(c) => 5,
                _ => 2 * usize::from(is_unspaced(c)),
            })
            .sum::<usize>();
    }
    // A translation into another script may copy a name.
    runs > 0 && size >= 25 * runs && 2 * runs >= words(text).count()
}

/// About how many Latin letters it takes to say as much.
#[inline]
pub fn letters_in(c: char) -> f32 {
    match c {
        '\0'..='\x7f' => f32::from(!is_space(c)),
        '\u{4e00}'..='\u{9fff}' => 3.0,
        // An accent counts with its letter, whether they are composed or not.
        '\u{300}'..'\u{370}' => 0.0,
        '\u{3041}'..='\u{30ff}' => 1.5,
        '\u{ac00}'..='\u{d7af}' => 2.0,
        // Each of Ethiopic's letters is a syllable.
        '\u{1200}'..='\u{135a}' => 2.0,
        _ if c < '\u{3041}' => f32::from(!c.is_whitespace()),
        _ if is_ideographic(c) => 3.0,
        _ => 1.0,
    }
}

/// A length that is about the same for a text and its translation.
pub fn letter_count(text: &str) -> f32 {
    // Eight bytes are taken as one integer, in which the top bit of each says something of it.
    const ONES: u64 = u64::MAX / 0xff;
    let (eights, rest) = text.as_bytes().as_chunks::<8>();
    let (mut plain, mut all_bits) = (0, 0);
    let mut count = |bytes: u64| {
        let low = bytes & (ONES * 0x7f);
        let from = |least: u8| low + ONES * u64::from(0x80 - least);
        let spaces = from(b' ') & !from(b' ' + 1) | from(b'\t') & !from(b'\r' + 1);
        plain += ((!(spaces | bytes) >> 7 & ONES).wrapping_mul(ONES)) >> 56;
        all_bits |= bytes;
    };
    eights.iter().for_each(|eight| count(u64::from_le_bytes(*eight)));
    count(rest.iter().fold(ONES * u64::from(b' '), |bytes, &byte| bytes << 8 | u64::from(byte)));
    if all_bits & (ONES * 0x80) == 0 {
        return plain as f32;
    }
    plain as f32 + beyond_ascii(text).map(letters_in).sum::<f32>()
}

/// The characters that are not ASCII. Most text in Latin letters has few, and this skips the rest.
pub fn beyond_ascii(mut text: &str) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        if text.as_bytes().first()?.is_ascii() {
            let (eights, _) = text.as_bytes().as_chunks::<8>();
            let skipped = 8 * eights.iter().take_while(|eight| eight.is_ascii()).count();
            let near = text.as_bytes()[skipped..].iter().position(|it| !it.is_ascii())?;
            text = &text[skipped + near..];
        }
        let mut rest = text.chars();
        let found = rest.next();
        text = rest.as_str();
        found
    })
}

/// The script that most of a text's letters are in. Chinese and Japanese count as one.
pub fn script_of(text: &str) -> Option<&'static str> {
    const SCRIPTS: [(char, &str); 10] = [
        ('\u{370}', "Latin"),
        ('\u{400}', "Greek"),
        ('\u{530}', "Cyrillic"),
        ('\u{590}', "Armenian"),
        ('\u{600}', "Hebrew"),
        ('\u{900}', "Arabic"),
        ('\u{e00}', "an Indic"),
        ('\u{3000}', "another"),
        ('\u{ac00}', "Chinese or Japanese"),
        ('\u{d7b0}', "Korean"),
    ];
    if beyond_ascii(text).all(|c| c < SCRIPTS[0].0 || !is_letter(c)) {
        return text.contains(char::is_alphabetic).then_some(SCRIPTS[0].1);
    }
    let mut lengths = [0.0; SCRIPTS.len()];
    for c in text.chars().filter(|&c| is_letter(c)) {
        let is_latin = c < SCRIPTS[0].0 || ('\u{1e00}'..'\u{1f00}').contains(&c);
        let script = if is_latin { Some(0) } else { SCRIPTS.iter().position(|it| c < it.0) };
        script.iter().for_each(|&it| lengths[it] += letters_in(c));
    }
    let all: f32 = lengths.iter().sum();
    lengths.iter().position(|it| *it > 0.7 * all).map(|it| SCRIPTS[it].1)
}

/// Whether it ends as a sentence does.
pub fn is_closed(text: &str) -> bool {
    let bare = text.trim_end_matches(|c: char| c.is_whitespace() || "\"'”“’»«)）」』".contains(c));
    bare.ends_with(['.', '!', '?', '…', '。', '！', '？', '؟', '।', ':', '：', ';', '>', '}'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    #[test]
    fn letters_are_those_of_the_library() {
        assert!(('\0'..=char::MAX).all(|c| is_letter(c) == c.is_alphabetic()));
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn the_count_equals_a_sum_over_the_characters(text in "([\0-\x7f]{0,20}[é\u{301}\u{a0}あ中한😀]{0,2}){0,30}") {
            prop_assert_eq!(letter_count(&text), text.chars().map(letters_in).sum::<f32>());
        }
    }
}
