//! The directives of Qt and KDE. Any `%` that starts none is text.

use super::arguments::{Directive, Slot};
use super::patterns::number;

/// Reads `%` and a number of up to `most_digits`, which comes after `skipped` bytes.
fn with_number(text: &str, skipped: usize, most_digits: usize) -> Directive<'_> {
    let digits = text[skipped..].bytes().take(most_digits).take_while(u8::is_ascii_digit).count();
    match &text[skipped..skipped + digits] {
        "" => Directive::text(&text[..1]),
        own => Directive::of(&text[..skipped + digits], Slot::Number(number(own)), ""),
    }
}

/// `%1` to `%99`, and `%L1` for a number in the locale's manner.
pub(super) fn numbered(text: &str) -> Directive<'_> {
    with_number(text, if text.starts_with("%L") { 2 } else { 1 }, 2)
}

/// The count of a plural form.
pub(super) fn count(text: &str) -> Directive<'_> {
    match ["%n", "%Ln"].into_iter().find(|it| text.starts_with(it)) {
        Some(found) => Directive::of(&text[..found.len()], Slot::Name("n"), ""),
        None => Directive::text(&text[..1]),
    }
}

pub(super) fn kde(text: &str) -> Directive<'_> {
    with_number(text, 1, if text.starts_with("%0") { 0 } else { usize::MAX })
}
