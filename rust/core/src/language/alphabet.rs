//! The letters that a language writes, as CLDR lists them.

use encoding_rs::{
    Encoding, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255,
    WINDOWS_1256, WINDOWS_1257,
};

use super::tag::Language;
use crate::text::script::beyond_ascii;

/// Text in these is often read as if it were in Windows-1252.
static CODE_PAGES: [&Encoding; 7] = [
    WINDOWS_1250,
    WINDOWS_1251,
    WINDOWS_1253,
    WINDOWS_1254,
    WINDOWS_1255,
    WINDOWS_1256,
    WINDOWS_1257,
];

/// The letters of a text that the language does not write. There are none if its alphabet is unknown.
pub fn foreign_letters(text: &str, language: Language) -> impl Iterator<Item = char> {
    let alphabet = (!text.is_ascii()).then(|| language.alphabet()).flatten();
    beyond_ascii(text).filter(move |letter| {
        // The Turkish `İ` becomes an `i` and a dot.
        let lowercase = letter.to_lowercase().next().unwrap_or(*letter);
        letter.is_alphabetic()
            && alphabet.is_some_and(|it| !lowercase.is_ascii() && !it.contains(lowercase))
    })
}

/// Whether some words have only the language's letters once they are read in another code page.
pub fn is_in_wrong_code_page(words: &str, language: Language) -> bool {
    let (bytes, _, has_others) = WINDOWS_1252.encode(words);
    let is_right = |page: &&'static Encoding| {
        let (meant, _) = page.decode_without_bom_handling(&bytes);
        beyond_ascii(&meant).all(char::is_alphabetic)
            && foreign_letters(&meant, language).next().is_none()
    };
    !has_others && CODE_PAGES.iter().any(is_right)
}
