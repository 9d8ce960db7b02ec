//! The fields of Python's `str.format` and of .NET's `String.Format`. A brace that is doubled is text.

use std::sync::LazyLock;

use regex::Regex;

use super::arguments::{Directive, Slot};
use super::patterns::{anchored, number};

fn doubled(text: &str) -> Option<Directive<'_>> {
    (text.starts_with("{{") || text.starts_with("}}")).then(|| Directive::text(&text[..2]))
}

/// What a field looks up is a part of its name, as in `{user.name}`.
pub(super) fn python(text: &str) -> Option<Directive<'_>> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        anchored(r"\{(?<name>[^{}!:]*)(?:![rsa])?(?::(?<style>(?:[^{}]|\{[^{}]*\})*))?\}")
    });
    fn slot(name: &str) -> Slot<'_> {
        match name {
            "" => Slot::Next,
            _ if name.bytes().all(|it| it.is_ascii_digit()) => Slot::Number(number(name)),
            _ => Slot::Name(name),
        }
    }
    doubled(text).or_else(|| {
        let found = FIELD.captures(text)?;
        // The style may take arguments too, as in `{name:{width}}`.
        let inner = found.name("style").map_or("", |it| it.as_str()).split('{').skip(1);
        let inner = inner.filter_map(|field| field.split(['}', '!', ':']).next());
        let names = [found.name("name")?.as_str()].into_iter().chain(inner);
        let takes = names.map(|name| (slot(name), String::new())).collect();
        Some(Directive { written: found.get(0)?.as_str(), takes })
    })
}

pub(super) fn csharp(text: &str) -> Option<Directive<'_>> {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| anchored(r"\{([0-9]+)(?:,-?[0-9]+)?(?::[^}]*)?\}"));
    doubled(text).or_else(|| {
        let (written, [index]) = ITEM.captures(text)?.extract();
        Some(Directive::of(written, Slot::Number(number(index)), ""))
    })
}
