//! The patterns that both tell a message's syntax and read its variables.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

pub(super) fn pattern(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern")
}

pub(super) static PRINTF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^%(?:(?<position>[1-9]\d*)\$|\((?<name>[^()\s]+)\))?[-+0#',]*",
        r"(?:\d+|(?<width>\*(?:\d+\$)?))?(?:\.(?:(?<precision>\*(?:\d+\$)?)|\d*))?",
        r"(?:(?<size>hh|h|ll|l|q|L|z|j|t)?(?<conversion>[diouxXeEfFgGaAcspr@])|<(?<macro>PRI\w+)>)",
    ))
});
pub(super) static NAMED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:%[A-Za-z_]\w{2,}%|%(?:\d+\$)?#@\w+@)"));
