//! Errors that say which input, which line and why.

/// For a message about a file that is in none of them.
pub const FORMATS_READ: &str =
    "wce reads plain lines, XLIFF, PO, TMX, CSV, TSV, XLSX, JSON Lines and decoders' n-best lists";

/// The input that holds a fault. The caller knows the name of its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Input {
    /// Whatever the call chiefly reads: lists, a lexicon, or its arguments.
    #[default]
    Main,
    Source,
    Translations,
    /// The reference file with this index.
    Reference(usize),
    Tags,
    /// The file of another engine's translations with this index.
    Other(usize),
    /// The file of word features with this index.
    WordFeatures(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub input: Input,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
    /// Whether the input is only too large, and not malformed.
    pub is_limit: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { input: Input::Main, line: None, cause: cause.into(), is_limit: false }
    }

    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn within(self, input: Input) -> Self {
        Self { input, ..self }
    }
}

/// Returns an [`Error`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => { return Err($crate::error::Error::new(format!($($cause)*))) };
}
pub(crate) use refuse;

/// The start of a user's text, quoted and escaped so that a message stays on one short line.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
