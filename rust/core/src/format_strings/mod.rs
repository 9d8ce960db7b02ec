//! Format strings, read by the rules of the format that a catalog names.
//!
//! The rules are those of gettext's `msgfmt --check`, and of the language itself where that is
//! stricter. Each format has a function that reads one directive. The rest is shared.

mod arguments;
mod braces;
mod format;
mod icu;
mod java;
mod patterns;
mod printf;
mod qt;

use arguments::Directive;
pub use arguments::{Argument, Fault, Key, Parsed};
use format::FORMATS;
pub use format::Format;
pub use icu::is_icu;

impl Format {
    /// The characters that may start a directive.
    fn marks(self) -> &'static [char] {
        match self {
            Self::PythonBrace | Self::Java | Self::CSharp | Self::Icu => &['{', '}'],
            _ => &['%'],
        }
    }

    /// Reads the directive at the start of the `text`, which starts with one of the marks.
    fn directive(self, text: &str) -> Option<Directive<'_>> {
        match self {
            Self::C | Self::ObjectiveC => printf::c(text, self == Self::ObjectiveC),
            Self::Python => printf::python(text),
            Self::JavaPrintf => printf::java(text),
            Self::JavaScript => printf::javascript(text),
            Self::Php => printf::php(text),
            Self::Ruby => printf::ruby(text),
            Self::PythonBrace => braces::python(text),
            Self::CSharp => braces::csharp(text),
            Self::Java => java::element(text),
            Self::Qt => Some(qt::numbered(text)),
            Self::QtPlural => Some(qt::count(text)),
            Self::Kde => Some(qt::kde(text)),
            Self::Icu => icu::argument(text),
        }
    }

    /// The length of the quoted stretch that the `text` starts with. Nothing in one is a directive.
    pub fn quoted(self, text: &str) -> Option<usize> {
        match self {
            Self::Java => java::quoted(text),
            Self::Icu => icu::quoted(text, false),
            _ => None,
        }
    }

    /// Finds a text's arguments, or the first thing that the program would fail on.
    pub fn parse(self, text: &str) -> Result<Parsed<'_>, Fault<'_>> {
        let (mut directives, mut quotations, mut rest) = (Vec::new(), Vec::new(), text);
        while let Some(at) = rest.find(|c| c == '\'' || self.marks().contains(&c)) {
            rest = &rest[at..];
            let length = if rest.starts_with('\'') {
                let length = self.quoted(rest);
                quotations.extend(length.map(|length| &rest[..length]));
                length.unwrap_or(1)
            } else {
                let directive =
                    self.directive(rest).ok_or_else(|| Fault::unreadable(self, rest))?;
                let length = directive.written.len();
                directives.push(directive);
                length
            };
            rest = &rest[length..];
        }
        Ok(Parsed { arguments: arguments::resolved(self, directives)?, quotations })
    }
}

/// The formats that one message is in. Most have one or none, and Qt's may have two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Formats(u16);

impl Formats {
    pub fn iter(self) -> impl Iterator<Item = Format> {
        FORMATS.iter().map(|(format, _)| *format).filter(move |&it| self.has(it))
    }

    pub fn has(self, format: Format) -> bool {
        self.0 >> format as u16 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The length of the directive that the `text` starts with, in any of them.
    pub fn directive_length(self, text: &str) -> Option<usize> {
        let fitting = self.iter().filter(|format| text.starts_with(format.marks()));
        fitting.filter_map(|format| Some(format.directive(text)?.written.len())).max()
    }
}

impl FromIterator<Format> for Formats {
    fn from_iter<I: IntoIterator<Item = Format>>(formats: I) -> Self {
        Self(formats.into_iter().fold(0, |bits, format| bits | 1 << format as u16))
    }
}
