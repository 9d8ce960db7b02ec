//! One line of JSON, within the limits and with errors that a person can act on.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};
use serde::de::DeserializeOwned;
use serde_json::de::{Deserializer, SliceRead};

use super::options::Settings;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// A string, which must be stepped over whole, or what Python writes for an infinity or NaN.
static STRING_OR_INFINITY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#""(?:[^"\\]|\\.)*"|(-?Infinity)|(NaN)"#;
    RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern")
});

/// Turns `-Infinity`, which Python's `json` writes though JSON has no such value, into `null`.
///
/// `Infinity` becomes the largest number, which [`restore_infinity`] undoes.
fn without_infinities(line: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memmem::find(line, b"Infinity").is_none() {
        return line.into();
    }
    STRING_OR_INFINITY.replace_all(line, |found: &Captures| match found.get(1) {
        Some(it) if it.as_bytes()[0] == b'-' => b"null".to_vec(),
        Some(_) => format!("{:e}", f64::MAX).into_bytes(),
        None => found[0].to_vec(),
    })
}

/// For fields that are only passed on, as from a data frame's empty cells.
pub(crate) fn without_nan(line: &str) -> String {
    if !line.contains("NaN") {
        return line.to_owned();
    }
    let replace = |found: &Captures| found.get(2).map_or(&found[0], |_| b"null").to_vec();
    String::from_utf8_lossy(&STRING_OR_INFINITY.replace_all(line.as_bytes(), replace)).into_owned()
}

/// Reads a line whose fields are not known, and in which NaN is a null.
pub fn object(
    line: &str,
    settings: &Settings,
) -> Result<serde_json::Map<String, serde_json::Value>> {
    parse(&without_nan(line), settings)
}

#[inline]
pub(super) fn restore_infinity(value: f64) -> f64 {
    if value == f64::MAX { f64::INFINITY } else { value }
}

/// Refuses deep nesting and huge lists before they are built.
fn check_size(line: &[u8], limits: &Limits) -> Result<()> {
    // A field's items are hypotheses, or else tags of words and gaps.
    let most_items = limits.hypotheses.most.max(limits.words.most.saturating_mul(3));
    let shallow = memchr::memchr2_iter(b'[', b'{', line).count() <= limits.json_depth.most;
    if shallow && line.len() / 2 <= most_items {
        return Ok(());
    }
    let (mut depth, mut items, mut quoted, mut escaped) = (0usize, 0, false, false);
    for &byte in line {
        match (byte, quoted) {
            _ if escaped => escaped = false,
            (b'\\', true) => escaped = true,
            (b'"', _) => quoted = !quoted,
            (b'[' | b'{', false) => {
                depth += 1;
                limits.json_depth.check(depth)?;
            }
            (b',', false) if depth == 1 => items = 0,
            (b',', false) if depth == 2 => {
                items += 1;
                if items > most_items {
                    limits.hypotheses.check(items)?;
                }
            }
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn parse<T: DeserializeOwned>(line: &str, settings: &Settings) -> Result<T> {
    parse_with(line, settings, |from| T::deserialize(from))
}

pub(crate) fn parse_with<T>(
    line: &str,
    settings: &Settings,
    read: impl FnOnce(&mut Deserializer<SliceRead>) -> serde_json::Result<T>,
) -> Result<T> {
    check_size(line.as_bytes(), &settings.limits)?;
    let json = without_infinities(line.as_bytes());
    let mut from = Deserializer::from_slice(&json);
    read(&mut from).and_then(|value| from.end().map(|()| value)).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        let own = json.split(|&byte| byte == b'\n').nth(line.saturating_sub(1)).unwrap_or_default();
        let rest = own.get(column.saturating_sub(1)..);
        let column =
            if line > 1 { format!("{column} of its line {line}") } else { column.to_string() };
        Error::new(match rest {
            Some(rest) if rest.starts_with(b"NaN") => {
                format!("the value at column {column} is NaN")
            }
            _ if error.is_data() => {
                format!("JSON of the wrong shape at column {column}: {cause:.200}")
            }
            _ => format!("not one JSON object on one line: {cause} at column {column}"),
        })
    })
}
