//! ICU's `MessageFormat`, in which an apostrophe quotes only if a mark of the syntax follows it.

use std::sync::LazyLock;

use regex::Regex;

use super::arguments::{Directive, Slot};
use super::format::Format;
use super::patterns::anchored;

/// Real messages have two or three levels of choices.
const DEEPEST: usize = 32;
const SPACE: &str = "[[:space:]]*";
const NAME: &str = "(?:[^[:space:][:punct:]]|_)+";
const SIMPLE_TYPES: &str = "number|date|time|spellout|ordinal|duration";

type Takes<'a> = Vec<(Slot<'a>, String)>;

/// Whether a source shows itself to be ICU's. A plain `{name}` may as well be Python's.
pub fn is_icu(source: &str) -> bool {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        let types = format!("plural|selectordinal|select|{SIMPLE_TYPES}");
        let pattern = format!(r"\{{{SPACE}{NAME}{SPACE},{SPACE}(?:{types}){SPACE}[,}}]");
        Regex::new(&pattern).expect("a valid pattern")
    });
    source.contains('{') && TYPED.is_match(source) && Format::Icu.parse(source).is_ok()
}

/// The length of the quotation that the `text` starts with, if its apostrophe starts one.
pub(super) fn quoted(text: &str, is_in_plural: bool) -> Option<usize> {
    match text.as_bytes().get(1)? {
        b'\'' => return Some(2),
        b'{' | b'}' => {}
        b'#' if is_in_plural => {}
        _ => return None,
    }
    let mut end = 1;
    while let Some(at) = text[end..].find('\'') {
        end += at + 1;
        if !text[end..].starts_with('\'') {
            return Some(end);
        }
        end += 1;
    }
    Some(text.len())
}

/// Reads a form up to its closing brace, and gives what follows.
fn form<'a>(
    mut rest: &'a str,
    is_plural: bool,
    depth: usize,
    takes: &mut Takes<'a>,
) -> Option<&'a str> {
    loop {
        rest = &rest[rest.find(['\'', '{', '}'])?..];
        rest = match rest.as_bytes()[0] {
            b'\'' => &rest[quoted(rest, is_plural).unwrap_or(1)..],
            b'{' => after_argument(rest, depth + 1, takes)?,
            _ => return Some(&rest[1..]),
        };
    }
}

/// Reads the argument that the `text` starts with, and gives what follows it.
///
/// A plural's type is its offset, if it has one. Other types are left to the general comparison.
fn after_argument<'a>(text: &'a str, depth: usize, takes: &mut Takes<'a>) -> Option<&'a str> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        let simple = format!(r"(?i-u:{SIMPLE_TYPES}|choice){SPACE}(?:\}}|(?<style>,))");
        let offset = format!("(?:offset:{SPACE}(?<offset>[0-9.]+))?");
        let choice =
            format!("(?<choice>(?i-u:plural|selectordinal|select)){SPACE},{SPACE}{offset}");
        anchored(&format!(r"\{{{SPACE}(?<name>{NAME}){SPACE}(?:\}}|,{SPACE}(?:{simple}|{choice}))"))
    });
    static SELECTOR: LazyLock<Regex> =
        LazyLock::new(|| anchored(&format!(r"{SPACE}(=-?[0-9.]+|{NAME}){SPACE}\{{")));
    let head = HEAD.captures(text).filter(|_| depth < DEEPEST)?;
    let (name, mut rest) = (head.name("name")?.as_str(), &text[head.get(0)?.end()..]);
    let offset = head.name("offset").map(|it| it.as_str()).filter(|it| *it != "0");
    takes.push((Slot::Name(name), offset.map(|it| format!("offset:{it}")).unwrap_or_default()));
    if head.name("style").is_some() {
        return form(rest, false, depth, takes);
    }
    let Some(choice) = head.name("choice") else { return Some(rest) };
    let is_plural = !choice.as_str().eq_ignore_ascii_case("select");
    let mut has_default = false;
    while let Some(found) = SELECTOR.captures(rest) {
        has_default |= &found[1] == "other";
        rest = form(&rest[found[0].len()..], is_plural, depth, takes)?;
    }
    rest.trim_start().strip_prefix('}').filter(|_| has_default)
}

/// Outside any argument, ICU takes a closing brace for text.
pub(super) fn argument(text: &str) -> Option<Directive<'_>> {
    let mut takes = Vec::new();
    let rest = text.strip_prefix('}').or_else(|| after_argument(text, 0, &mut takes))?;
    Some(Directive { written: &text[..text.len() - rest.len()], takes })
}
