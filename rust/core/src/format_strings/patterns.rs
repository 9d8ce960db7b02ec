//! What the readers of all formats share.

/// A pattern that matches only at the start of a text.
pub(super) fn anchored(pattern: &str) -> regex::Regex {
    regex::Regex::new(&format!("^(?s:{pattern})")).expect("a valid pattern")
}

/// A number in ASCII digits. One that is too large for any program stays too large.
pub(super) fn number(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}
