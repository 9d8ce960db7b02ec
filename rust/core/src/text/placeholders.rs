//! What must pass through translation whole: markup, placeholders and addresses.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memchr3;
use regex::bytes::{Regex, RegexBuilder};

use super::script::{is_hangul, is_invisible, is_unspaced};

/// Every branch starts and ends with an ASCII byte, so a match never cuts a character.
const MARKUP: &[&str] = &[
    r"</?[A-Za-z0-9][\w:.-]*(\s[^<>]*)?/?>",
    r"&#?\w+;",
    r"\{\{[^{}]*\}\}",
    r"[$%]?\{[^{}\s]*\}",
    r"%(\d+\$|\(\w+\))?[-+0#]?\d*(\.\d+)?l{0,2}([sdifuxXeEgc]\b|@)",
];
/// Phrase's paired tags, variables, escapes, and Markdown's link targets and code.
const CODES: &[&str] = &[
    r"\{\w{1,3}>|<\w{1,3}\}",
    r"%[A-Za-z_]\w{2,}%|%#@\w+@",
    r"\$\(\w+\)|\B\$([a-z_]\w+|[A-Z_]{4,})\$?",
    r"\\[nrt]",
    r"\]\(([/.#]|https?:)[^()\s]*\)",
    r"\B`[^`\s][^`]{0,80}`\B",
];
/// These match only the start of a URL and of an ICU argument.
const MORE: &[&str] = &[
    r"<<unk>>",
    r"\b((https?|ftp)://|www\.)\w",
    r"\b[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+",
    r"\{\s*\w+\s*(\}|,\s*(plural|select|selectordinal|choice|number|date|time|duration|ordinal|spellout)\b)",
];

fn any_of(branches: &[&str]) -> Regex {
    RegexBuilder::new(&branches.join("|")).unicode(false).build().expect("a valid pattern")
}

static ALL: LazyLock<Regex> = LazyLock::new(|| any_of(&[CODES, MARKUP, MORE].concat()));
static UNKNOWN_WORD: LazyLock<Regex> = LazyLock::new(|| any_of(&["<<unk>>", "<unk>"]));

/// fairseq writes the two, so that an unknown word never matches the reference's.
pub(super) fn unknown_words(text: &str) -> Vec<Range<usize>> {
    UNKNOWN_WORD.find_iter(text.as_bytes()).map(|it| it.range()).collect()
}

pub fn is_url(text: &str) -> bool {
    ["http://", "https://", "ftp://", "www."].iter().any(|it| text.starts_with(it))
}

/// Without the sentence's own punctuation.
fn url_length(text: &str) -> usize {
    let ends = |c: char| {
        c.is_whitespace()
            || "<>\"'".contains(c)
            || is_unspaced(c)
            || is_hangul(c)
            || is_invisible(c)
            || !c.is_ascii() && !c.is_alphanumeric()
    };
    let mut url = &text[..text.find(ends).unwrap_or(text.len())];
    while let Some(rest) =
        url.strip_suffix(|c| ".,;:!?]".contains(c) || c == ')' && !url.contains('('))
    {
        url = rest;
    }
    url.len()
}

/// Up to the brace that closes the first.
pub fn braces_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().take(1 << 12).position(closes).map(|at| at + 1)
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut done, bytes) = (Vec::new(), 0, text.as_bytes());
    // Most texts have none of the marks that each pattern needs.
    let marks = [b"<{%", b"&@/", b"$\\`"];
    let has_mark = marks.iter().any(|it| memchr3(it[0], it[1], it[2], bytes).is_some());
    if !has_mark && !text.contains("www.") && !text.contains("](") {
        return found;
    }
    while let Some(start) = ALL.find_at(text.as_bytes(), done) {
        let rest = &text[start.start()..];
        let length = match start.as_bytes() {
            _ if is_url(rest) => Some(url_length(rest)),
            [b'{', .., last] if !b"}>".contains(last) => braces_length(rest),
            whole => Some(whole.len()),
        };
        done = start.start() + length.unwrap_or(1);
        found.extend(length.map(|_| start.start()..done));
    }
    found
}

/// The placeholders as the text has them.
pub fn written(text: &str) -> impl Iterator<Item = &str> {
    find(text).into_iter().map(|range| &text[range])
}

/// The selector and the text of each form of an ICU message. Any other placeholder has none.
pub fn forms(message: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_message = message.starts_with('{') && !message.starts_with("{{");
    let (mut depth, mut start) = (0, 0);
    message.match_indices(['{', '}']).filter(move |_| is_message).filter_map(move |(at, brace)| {
        depth += if brace == "{" { 1 } else { -1 };
        start = if (depth, brace) == (2, "{") { at } else { start };
        ((depth, brace) == (1, "}")).then(|| {
            let selector = message[..start].trim_end().rsplit([' ', '\n', '\t', ',', '}']).next();
            (selector.unwrap_or_default(), &message[start + 1..at])
        })
    })
}
