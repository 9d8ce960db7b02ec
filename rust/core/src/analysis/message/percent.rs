//! Variables after a `%` or a `:`: those of printf in C, Python, Java and Apple's, Qt, Symfony and Laravel.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::parts::{Kind, Variable};
use super::patterns::{NAMED, PRINTF, pattern};
use super::syntax::Syntax;

static NO_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^%(?:\d+\$)?[nm]"));
static QT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^%L?([1-9]\d?|n)"));

/// How many arguments without a number have come.
#[derive(Default)]
pub(super) struct Counts {
    printf: usize,
    pub braces: usize,
}

fn group<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    found.name(name).and_then(|it| str::from_utf8(it.as_bytes()).ok())
}

/// The arguments that one conversion takes: a `*` takes a number of its own, before the value.
fn arguments<'a>(found: &Captures<'a>, written: &'a str, counts: &mut Counts) -> Vec<Variable<'a>> {
    let mut argument = |position: Option<&str>, value_type: &str| {
        counts.printf += usize::from(position.is_none());
        let position = position.map_or_else(|| counts.printf.to_string(), String::from);
        Variable::argument(&format!("%{position}$"), value_type, written)
    };
    let stars = ["width", "precision"].into_iter().filter_map(|name| group(found, name));
    let mut all: Vec<_> = stars.map(|star| argument(star[1..].strip_suffix('$'), "d")).collect();
    let size = group(found, "size").unwrap_or_default();
    let value_type = match group(found, "conversion") {
        Some("d" | "i") => format!("{size}d"),
        Some("o" | "u" | "x" | "X") => format!("{size}u"),
        Some("e" | "E" | "f" | "F" | "g" | "G" | "a" | "A") => {
            format!("{}f", size.trim_matches('l'))
        }
        Some("r") => "s".into(),
        other => format!("{size}{}", other.or(group(found, "macro")).unwrap_or_default()),
    };
    all.push(argument(group(found, "position").or(group(found, "name")), &value_type));
    all
}

/// Reads what starts with the `%` at this byte. Gives its length and its variables.
pub(super) fn read<'a>(
    text: &'a str,
    at: usize,
    syntax: Syntax,
    counts: &mut Counts,
) -> Option<(usize, Vec<Variable<'a>>)> {
    let (rest, bytes) = (&text[at..], &text.as_bytes()[at..]);
    let one = |name: &str, length: usize| {
        Some((length, vec![Variable::argument(name, "", &rest[..length])]))
    };
    if let Some(found) =
        NAMED.find(bytes).filter(|it| !syntax.is_printf || it.as_bytes().ends_with(b"@"))
    {
        return one(rest[..found.end()].rsplit('#').next()?, found.end());
    }
    if syntax.is_plain {
        return None;
    }
    if syntax.is_qt {
        let length = QT.find(bytes)?.end();
        return one(&rest[..length].replace('L', ""), length);
    }
    if rest.starts_with("%%") {
        return Some((2, Vec::new()));
    }
    let Some(found) = PRINTF.captures(bytes) else {
        // Java's line break, and glibc's text of the last error.
        let stray = Variable { kind: Kind::StrayPercent, ..Variable::literal(&rest[..1]) };
        let found = NO_ARGUMENT.find(bytes).map_or((1, vec![stray]), |it| (it.end(), Vec::new()));
        return syntax.is_printf.then_some(found);
    };
    let written = &rest[..found.get(0)?.end()];
    // Where the source has no conversion, only an unmistakable one is taken for one.
    let is_clear = written.ends_with(['s', 'd', '@'])
        && !written[1..].starts_with(|c: char| c.is_ascii_digit() && !written.contains('$'))
        && !rest[written.len()..].starts_with(char::is_alphabetic)
        && !text[..at].ends_with(|c: char| c.is_numeric());
    (syntax.is_printf || is_clear).then(|| (written.len(), arguments(&found, written, counts)))
}

/// Laravel's `:name`, which `:Name` and `:NAME` give in another case.
pub(super) fn after_colon(rest: &str) -> Option<Variable<'_>> {
    let length =
        1 + rest[1..].bytes().take_while(|it| it.is_ascii_alphabetic() || *it == b'_').count();
    (length > 2).then(|| Variable::argument(&rest[..length].to_lowercase(), "", &rest[..length]))
}
