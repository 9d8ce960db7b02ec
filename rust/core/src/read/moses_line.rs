//! One line of fields between `|||`.

use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::Settings;
use crate::lists::annotations::{SEPARATOR, fields_of, first_field};
use crate::text::trim;

#[derive(Debug, PartialEq)]
pub(super) struct Line<'a> {
    pub id: u64,
    pub text: &'a str,
    pub fields: &'a str,
    pub total: Option<f64>,
}

/// The id that starts a line, and the length of the line up to the end of the first separator.
#[inline]
pub(super) fn id_of(line: &[u8]) -> Option<(u64, usize)> {
    let rest = line.trim_ascii_start();
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let after = rest[digits..].trim_ascii_start().strip_prefix(SEPARATOR.as_bytes())?;
    // An absurd id saturates, and is then refused as a jump.
    let grow = |id: u64, digit: &u8| id.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
    (digits > 0).then(|| (rest[..digits].iter().fold(0, grow), line.len() - after.len()))
}

/// Whether the field after the text is more of it. Features have numbers, and what comes
/// `before_features` is only Marian's alignment or its scores of words.
#[inline]
pub(super) fn is_like_text(field: &str, before_features: bool) -> bool {
    if before_features {
        let has_letters = field.contains(|c: char| c.is_alphabetic() && c != 'e');
        has_letters && !field.contains('=') && field.parse::<f64>().is_err()
    } else {
        !field.bytes().any(|byte| byte.is_ascii_digit()) && field.contains(char::is_alphabetic)
    }
}

/// The total is the fourth field, unless Marian's optional fields push it on or there are only three.
#[inline]
fn total_of(fields: &str) -> Result<Option<f64>> {
    let mut fields = fields_of(fields);
    let third = fields.next().unwrap_or_default();
    let Some(fourth) = fields.next() else {
        return Ok(third.parse().ok());
    };
    let (mut previous, mut fields) = (fourth, fields.peekable());
    if fields.peek().is_some() && is_like_text(third, fourth.contains('=')) {
        refuse!(
            "the text seems to hold the separator |||, before {}; write such lists as JSON Lines",
            excerpt(third)
        );
    }
    if let Ok(total) = fourth.parse() {
        return Ok(Some(total));
    }
    for field in fields {
        match field.parse() {
            Ok(total) if previous.contains('=') => return Ok(Some(total)),
            _ => previous = field,
        }
    }
    // Travatar writes the total before the features.
    if let Some(total) = third.parse().ok().filter(|_| fourth.contains('=')) {
        return Ok(Some(total));
    }
    refuse!("the total {} is not a number", excerpt(fourth))
}

pub(super) fn parse(line: &str) -> Result<Line<'_>> {
    let Some((id, start)) = id_of(line.as_bytes()) else {
        refuse!(
            "expected `id ||| text ||| features ||| total` with a whole number as id, found {}; for plain lines, give --list-size, or use `wce review`",
            excerpt(line)
        );
    };
    let (text, fields) = first_field(&line[start..]);
    let fields = fields.unwrap_or(&line[line.len()..]);
    let total = total_of(fields)?;
    if total.is_some_and(f64::is_nan) {
        refuse!("the score is NaN");
    }
    Ok(Line { id, text: trim(text), fields, total })
}

/// The line of the other files that goes with a list, given the least that it may be.
pub(super) fn index_of(id: u64, least: usize, settings: &Settings) -> Result<usize> {
    let first = settings.reading.first_id;
    let Some(index) = id.checked_sub(first) else {
        refuse!("id {id} is below --first-id {first}");
    };
    let index = usize::try_from(index).unwrap_or(usize::MAX).min(isize::MAX as usize);
    if index < least {
        refuse!(
            "id {id} comes after id {}; ids must rise, with each list in one piece",
            least as u64 - 1 + first
        );
    }
    let jump = settings.limits.id_jump.check(index - least);
    jump.map_err(|error| Error::new(format!("the id is too large: {error}")))?;
    Ok(index)
}
