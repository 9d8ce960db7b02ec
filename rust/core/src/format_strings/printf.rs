//! The directives of `printf`, in the dialect of each language.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::arguments::{Directive, Slot};
use super::patterns::{anchored, number};

/// Which argument a directive takes, as in `%2$s`.
const POSITION: &str = r"(?:0*(?<position>[1-9][0-9]*)\$)?";

fn group<'a>(found: &Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |it| it.as_str())
}

fn whole<'a>(found: &Captures<'a>) -> &'a str {
    found.get(0).map_or("", |it| it.as_str())
}

fn slot(position: &str) -> Slot<'static> {
    if position.is_empty() { Slot::Next } else { Slot::Number(number(position)) }
}

/// A directive whose `*` for a width or a precision each take a whole number, before its value.
fn with_stars<'a>(found: &Captures<'a>, value: Option<(Slot<'a>, String)>) -> Directive<'a> {
    let stars = ["width", "precision"].map(|name| group(found, name).strip_prefix('*'));
    let stars =
        stars.into_iter().flatten().map(|it| (slot(it.trim_end_matches('$')), "integer".into()));
    Directive { written: whole(found), takes: stars.chain(value).collect() }
}

/// The size that some letters such as `ll` give a value. A later letter overrules an earlier one.
fn c_size(letters: &str) -> &'static str {
    letters.chars().fold("", |size, letter| match (letter, size) {
        ('h', "short " | "char ") => "char ",
        ('h', _) => "short ",
        ('l', "long " | "long long ") | ('L' | 'q', _) => "long long ",
        ('l', _) => "long ",
        ('j', _) => "MAX ",
        ('t', _) => "ptrdiff_t ",
        _ => "size_t ",
    })
}

/// The flag `I` asks glibc for the locale's digits, and `%m` for the text of the last error.
pub(super) fn c(text: &str, has_objects: bool) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        let amount = r"\*(?:0*[1-9][0-9]*\$)?|[0-9]*";
        anchored(&format!(
            "%{POSITION}[-+ #0'I]*(?<width>{amount})(?:[.](?<precision>{amount}))?\
             (?:<PRI(?<macro>[diouxX])(?<bits>MAX|PTR|(?:LEAST|FAST)?(?:8|16|32|64))>\
             |(?<size>[hlLqjzZt]*)(?<conversion>[%mcCsS@diouxXeEfFgGaApn]))"
        ))
    });
    let found = DIRECTIVE.captures(text)?;
    let size = match group(&found, "bits") {
        "" => c_size(group(&found, "size")).to_owned(),
        bits => format!("{bits} "),
    };
    let wide = if size.starts_with("long") { "wide " } else { "" };
    let value_type = match group(&found, "conversion").max(group(&found, "macro")) {
        "%" | "m" => return Some(with_stars(&found, None)),
        "@" => has_objects.then(|| "object".into())?,
        "c" => format!("{wide}character"),
        "s" => format!("{wide}string"),
        "C" => "wide character".into(),
        "S" => "wide string".into(),
        "d" | "i" => format!("{size}integer"),
        "o" | "u" | "x" | "X" => format!("unsigned {size}integer"),
        "p" => "pointer".into(),
        "n" => format!("pointer to {size}count"),
        _ if size == "long long " => "long float".into(),
        _ => "float".into(),
    };
    Some(with_stars(&found, Some((slot(group(&found, "position")), value_type))))
}

/// gettext does not know Python's `%a` and `%F`, and refuses them.
pub(super) fn python(text: &str) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        anchored(concat!(
            r"%(?:\((?<name>(?:[^()]|\([^()]*\))*)\))?[-+ #0]*(?<width>\*|[0-9]*)",
            r"(?:[.](?<precision>\*|[0-9]*))?[hlL]?(?<conversion>[csrdiouxXeEfgG])"
        ))
    });
    if text.starts_with("%%") {
        return Some(Directive::text(&text[..2]));
    }
    let found = DIRECTIVE.captures(text)?;
    let precision = group(&found, "precision");
    let value_type = match group(&found, "conversion") {
        // It shows nothing, so that a plural form can pass over its count.
        "s" | "r" if !precision.is_empty() && precision.bytes().all(|it| it == b'0') => "",
        "s" | "r" => "string",
        "c" => "character",
        "d" | "i" | "o" | "u" | "x" | "X" => "integer",
        _ => "float",
    };
    let slot = found.name("name").map_or(Slot::Next, |name| Slot::Name(name.as_str()));
    Some(with_stars(&found, Some((slot, value_type.into()))))
}

/// Java throws on a flag, a width or a precision that the conversion has no use for.
pub(super) fn java(text: &str) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        anchored(&format!(
            "%(?:(?<same><)|{POSITION})(?<flags>[-#+ 0,(]*)(?<width>[0-9]*)(?<precision>[.][0-9]+)?\
             (?<conversion>[bBhHsScCdoxXeEfgGaA%n]|[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc])"
        ))
    });
    let found = DIRECTIVE.captures(text)?;
    let (value_type, flags, has_precision) = match &group(&found, "conversion")[..1] {
        "b" | "B" | "h" | "H" | "s" | "S" => ("object", "-#", true),
        "c" | "C" => ("character", "-", false),
        "d" => ("integer", "-+ 0,(", false),
        "o" | "x" | "X" => ("integer", "-#+ 0(", false),
        "t" | "T" => ("time", "-", false),
        "%" | "n" if found.name("same").is_some() => return None,
        "%" => ("", "-", false),
        "n" if group(&found, "width").is_empty() => ("", "", false),
        "n" => return None,
        "a" | "A" => ("float", "-#+ 0", true),
        _ => ("float", "-#+ 0,(", true),
    };
    let fits = group(&found, "flags").chars().all(|flag| flags.contains(flag))
        && (has_precision || found.name("precision").is_none());
    let slot =
        if found.name("same").is_some() { Slot::Same } else { slot(group(&found, "position")) };
    fits.then(|| match value_type {
        "" => Directive::text(whole(&found)),
        _ => Directive::of(whole(&found), slot, value_type),
    })
}

/// The type of a conversion's value, in the languages that have only one size of number.
fn plain_type(conversion: &str) -> &'static str {
    match conversion {
        "c" => "character",
        "s" => "string",
        "p" => "object",
        "j" => "",
        "b" | "B" | "d" | "i" | "o" | "u" | "x" | "X" => "integer",
        _ => "float",
    }
}

/// For a pattern with a `position` and a `conversion`, which a `%` does not match.
fn plain<'a>(pattern: &Regex, text: &'a str) -> Option<Directive<'a>> {
    let found = pattern.captures(text)?;
    Some(match group(&found, "conversion") {
        "" => Directive::text(whole(&found)),
        conversion => {
            Directive::of(whole(&found), slot(group(&found, "position")), plain_type(conversion))
        }
    })
}

pub(super) fn javascript(text: &str) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        anchored(&format!(
            "%{POSITION}[-+ 0I]*[0-9]*(?:[.][0-9]*)?(?:%|(?<conversion>[csbdoxXfj]))"
        ))
    });
    plain(&DIRECTIVE, text)
}

/// After an apostrophe comes the character to pad with.
pub(super) fn php(text: &str) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        anchored(&format!(
            r"%%|%{POSITION}(?:[-0 ]|'[\x01-\x7f])*[0-9]*(?:[.][0-9]+)?l?(?<conversion>[bduoxXefcs])"
        ))
    });
    plain(&DIRECTIVE, text)
}

pub(super) fn ruby(text: &str) -> Option<Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        anchored(&format!(
            "%{POSITION}[-+ #0]*(?:<(?<name>[^>]*)>)?[-+ #0]*(?<width>[*]|[0-9]*)\
             (?:[.](?<precision>[*]|[0-9]*))?(?:<(?<late_name>[^>]*)>)?\
             (?:[{{](?<string>[^}}]*)[}}]|(?<conversion>[bBdiouxXeEfgGaAcsp]))"
        ))
    });
    if text.starts_with("%%") {
        return Some(Directive::text(&text[..2]));
    }
    let found = DIRECTIVE.captures(text)?;
    let name = ["name", "late_name", "string"].into_iter().find_map(|it| found.name(it));
    let slot = name.map_or(slot(group(&found, "position")), |name| Slot::Name(name.as_str()));
    let conversion = found.name("conversion").map_or("s", |it| it.as_str());
    Some(with_stars(&found, Some((slot, plain_type(conversion).into()))))
}
