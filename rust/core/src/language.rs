//! Languages, by their BCP 47 tags.

use icu_locale::subtags::language;
use icu_locale::{Locale, LocaleCanonicalizer, LocaleExpander};

/// The language and its script, with old codes replaced and the likely script filled in.
fn written_form(tag: &str) -> Option<Locale> {
    let mut locale: Locale = tag.trim().replace('_', "-").parse().ok()?;
    LocaleCanonicalizer::new_common().canonicalize(&mut locale);
    // Tools write either tag for Norwegian Bokmål.
    if locale.id.language == language!("no") {
        locale.id.language = language!("nb");
    }
    LocaleExpander::new_common().maximize(&mut locale.id);
    Some(locale)
}

/// Whether texts under these two tags can be compared: `de-AT` with `de`, not `zh-TW` with `zh-CN`.
pub fn is_same_language(first: &str, second: &str) -> bool {
    match (written_form(first), written_form(second)) {
        (Some(Locale { id: first, .. }), Some(Locale { id: second, .. })) => {
            (first.language, first.script) == (second.language, second.script)
        }
        _ => first.eq_ignore_ascii_case(second),
    }
}

#[test]
fn regions_do_not_count_unless_they_change_the_script() {
    for (first, second) in [("de", "DE_at"), ("iw", "he-IL"), ("zh-TW", "zh-Hant"), ("no", "nb")] {
        assert!(is_same_language(first, second), "{first} {second}");
    }
    for (first, second) in [("de", "fr"), ("zh-CN", "zh-TW"), ("sr-Latn", "sr"), ("fi", "fil")] {
        assert!(!is_same_language(first, second), "{first} {second}");
    }
}
