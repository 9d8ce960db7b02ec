//! Tells from a source, and from its file's flags, how it and its translations are to be read.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::patterns::{NAMED, PRINTF, pattern};
use crate::format_strings::{Format, Formats, is_icu};
use crate::lists::{Flag, Metadata};

static FIRST_OF_QT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"%L?(?:1(?:[^\d$.sdf]|\.\D|\.?$)|n\b)"));
/// What only `strftime` has. A date's parts may be changed at will.
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%[-_]?[YyHMBbITZk]\b|%m[-/.]"));
static COLON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[\s(\["'>]):[a-z_]{2,}(?:[^:\w]|$)"#));

/// Which of the ambiguous syntaxes a message and its translations are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Syntax {
    pub(super) is_printf: bool,
    /// A `%` is only ever text.
    pub(super) is_plain: bool,
    pub(super) is_qt: bool,
    pub(super) has_colons: bool,
    /// A `%` before braces is part of the variable, as in Ruby. In Turkish it is a percentage's sign.
    pub(super) has_percent_braces: bool,
    /// Those that the source is valid in: the file's, or ICU's if the source shows that.
    pub formats: Formats,
    /// The mark that a label has before the letter of its keyboard shortcut.
    pub accelerator: Option<char>,
}

/// A label of a menu or a button is no longer than this, in bytes.
const LONGEST_LABEL: usize = 100;

/// A label has one such mark, as in `_Open`, `Sa&ve` or `~Print`. `R&D` and `&amp;` have none.
fn accelerator(source: &str) -> Option<char> {
    let mut marks =
        source.match_indices(['_', '&', '~']).take_while(|_| source.len() <= LONGEST_LABEL);
    let (at, mark) = marks.next().filter(|_| marks.next().is_none())?;
    let (before, after) = (&source[..at], &source[at + 1..]);
    let is_in_capitals =
        before.ends_with(char::is_uppercase) && after.starts_with(char::is_uppercase);
    let is_entity = after.trim_start_matches(char::is_alphanumeric).starts_with(';');
    mark.chars()
        .next()
        .filter(|_| after.starts_with(char::is_alphabetic) && !is_in_capitals && !is_entity)
}

impl Syntax {
    /// By the file's flags, or else by what the source shows.
    pub fn of(source: &str, metadata: &Metadata) -> Self {
        let mut formats: Formats =
            metadata.formats.iter().filter(|it| it.parse(source).is_ok()).collect();
        if metadata.formats.is_empty() && metadata.flag.is_none() && is_icu(source) {
            formats = Formats::from_iter([Format::Icu]);
        }
        Self {
            formats,
            accelerator: accelerator(source),
            ..Self::of_variables(source, metadata.flag)
        }
    }

    /// Whether a format says what its variables are, so that nothing else is taken for one.
    /// ICU's choices are read like any others, since each of their forms is checked by itself.
    pub fn has_own_variables(self) -> bool {
        !self.formats.is_empty() && !self.formats.has(Format::Icu)
    }

    fn of_variables(source: &str, flag: Option<Flag>) -> Self {
        let bytes = source.as_bytes();
        let has_colons = source.contains(':') && COLON.is_match(bytes);
        let has_percent_braces = source.contains("%{");
        if flag.is_some() || !source.contains('%') {
            let [is_printf, is_plain, is_qt] =
                [Flag::Printf, Flag::NoPrintf, Flag::Qt].map(|it| flag == Some(it));
            return Self {
                is_printf,
                is_plain,
                is_qt,
                has_colons,
                has_percent_braces,
                ..Self::default()
            };
        }
        // In `20%off`, it is a percentage.
        let starts_argument = |at: usize| {
            PRINTF.is_match(&bytes[at..])
                && !NAMED.is_match(&bytes[at..])
                && !bytes[..at].last().is_some_and(u8::is_ascii_digit)
        };
        let mut unescaped =
            source.match_indices('%').map(|(at, _)| at).filter(|&at| !source[..at].ends_with('%'));
        let in_address =
            |at: usize| source[..at].rsplit(' ').next().is_some_and(|word| word.contains("://"));
        let is_printf = unescaped.any(|at| starts_argument(at) && !in_address(at));
        let is_plain = DATE.is_match(bytes);
        Self {
            is_printf,
            is_plain,
            is_qt: !is_printf && FIRST_OF_QT.is_match(bytes),
            has_colons,
            has_percent_braces,
            ..Self::default()
        }
    }
}
