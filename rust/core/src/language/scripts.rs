//! The scripts of letters, and of Chinese characters.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU8, Ordering};

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS};
pub use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyNamesLong};

/// That of a letter. Kana count as Hiragana, and what all scripts share has none.
#[inline]
pub fn script(letter: char) -> Option<Script> {
    if letter.is_ascii() {
        return letter.is_ascii_alphabetic().then_some(Script::Latin);
    }
    if letter < '\u{250}' {
        return (letter.is_alphabetic() && !"µºª".contains(letter)).then_some(Script::Latin);
    }
    match CodePointMapData::<Script>::new().get(letter) {
        Script::Common | Script::Inherited | Script::Unknown => None,
        Script::Katakana => Some(Script::Hiragana),
        own => Some(own),
    }
}

pub fn script_name(script: Script) -> &'static str {
    match script {
        Script::Han => "Chinese",
        Script::Hiragana => "Japanese",
        _ => PropertyNamesLong::<Script>::new().get(script).unwrap_or("another"),
    }
}

/// Whether a Chinese character is in the national character set of `Hans`, `Hant` or `Jpan`.
pub(super) fn is_in_use(character: char, written_form: &str) -> bool {
    const COMMON: RangeInclusive<usize> = 0x4e00..=0x9fff;
    const FORMS: [&str; 3] = ["Hans", "Hant", "Jpan"];
    /// Encoding a character is a slow search, so each common one keeps a bit for each form here.
    static KNOWN: [AtomicU8; *COMMON.end() + 1 - *COMMON.start()] = [const { AtomicU8::new(0) }; _];
    const IS_KNOWN: u8 = 1 << FORMS.len();
    let Some(form) = FORMS.iter().position(|it| *it == written_form) else { return true };
    if !COMMON.contains(&(character as usize)) {
        return is_encoded(character, written_form);
    }
    let known = &KNOWN[character as usize - COMMON.start()];
    if known.load(Ordering::Relaxed) == 0 {
        let bits = (0..).zip(FORMS).map(|(at, form)| u8::from(is_encoded(character, form)) << at);
        known.store(bits.fold(IS_KNOWN, |all, bit| all | bit), Ordering::Relaxed);
    }
    known.load(Ordering::Relaxed) >> form & 1 == 1
}

fn is_encoded(character: char, written_form: &str) -> bool {
    let bytes = |encoding: &'static Encoding| {
        let text = character.to_string();
        let (bytes, _, is_missing) = encoding.encode(&text);
        (!is_missing).then(|| bytes.into_owned())
    };
    match written_form {
        // GBK holds both forms. These bytes are its core, GB 2312, which has only simplified ones.
        "Hans" => bytes(GBK).is_some_and(|it| matches!(it[..], [0xb0..=0xf7, 0xa1..=0xff])),
        "Hant" => bytes(BIG5).is_some(),
        _ => bytes(SHIFT_JIS).is_some(),
    }
}
