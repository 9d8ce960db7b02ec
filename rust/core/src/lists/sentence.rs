//! One sentence of a batch: its list, and what lies beside it.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::metadata::Metadata;
use super::passages::{Passage, Span};
use crate::error::Input;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "an id or group must be a whole number or a string")]
pub enum Id {
    Number(i64),
    Name(String),
}

impl std::fmt::Display for Id {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(to),
            Self::Name(name) => name.fmt(to),
        }
    }
}

/// A hypothesis's place in the columns of details. Those that have no details share the default, which is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row(pub(super) u32);

/// One output for a source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hypothesis {
    pub passage: Passage,
    /// A natural log-probability up to a constant, or minus infinity.
    pub score: f64,
    /// The rest of a `|||` line, left unparsed until a job needs it.
    pub(crate) fields: Span,
    /// Its place in the batch's `details`.
    pub row: Row,
    /// Where it stood in the list before sorting.
    pub place: u32,
    /// How many ids the decoder gave, or 0 if it gave text.
    pub(crate) ids: u32,
    /// It came with WMT's `<EOS>`, which has a tag of its own.
    pub had_end: bool,
}

impl Hypothesis {
    /// The place of a `translation`, which has none in the list.
    pub const GIVEN: u32 = u32::MAX;
    /// Stands in where a sentence has no output.
    pub const NONE: Self = Self::of(Passage::EMPTY);

    /// One that has only these words.
    #[inline(always)]
    pub(crate) const fn of(passage: Passage) -> Self {
        let fields = Span { start: 0, end: 0 };
        Self { passage, score: 0.0, fields, row: Row(0), place: 0, ids: 0, had_end: false }
    }
}

#[derive(Clone, Debug)]
pub struct Sentence {
    pub id: Id,
    /// The line of the source and reference files that goes with it, from 0.
    pub index: usize,
    /// Where its list starts in the input, from 1.
    pub line: usize,
    /// Where its list lies among the batch's hypotheses.
    pub(crate) list: Range<usize>,
    /// How many the input had, with those that are left out.
    pub offered: usize,
    pub is_scored: bool,
    /// Whether a decoder made the list, and may have left its marks in the texts.
    pub is_decoded: bool,
    /// Whether it is a line of Batch output, whose lines come in any order.
    pub is_request: bool,
    pub samples: bool,
    pub metadata: Metadata,
    pub source: Option<Passage>,
    /// The source as it came, before the tokenizer cleaned it.
    pub raw_source: Option<Span>,
    /// Where its references lie among the batch's.
    pub(super) references: Range<u32>,
    pub given: Option<Hypothesis>,
    /// Which hypothesis to judge, where each is judged in turn.
    pub member: Option<usize>,
    pub(super) extras: Option<Box<Extras>>,
}

/// What only some inputs give. Inside each sentence it would double the size, and with short lists
/// the time goes into moving memory.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The input's JSON, if the job writes it again.
    pub whole: Option<Span>,
    /// The source with its file's own tags.
    pub native_source: Option<Span>,
    /// For a plural form of gettext's, whichever of `msgid` and `msgid_plural` is not its source.
    pub other_source: Option<Span>,
    /// What MBR scores the hypotheses against, in place of each other.
    pub pseudo_references: Box<[Passage]>,
    /// The tags as written, with their input and line.
    pub tags: Option<(String, Input, usize)>,
    pub group: Option<Id>,
    /// The user's own columns, each with a value for each judged word.
    pub word_features: Vec<Vec<f64>>,
}

impl Sentence {
    #[inline(always)]
    pub(crate) fn new(id: Id, index: usize, line: usize, samples: bool) -> Self {
        Self {
            id,
            index,
            line,
            samples,
            metadata: Metadata::default(),
            list: 0..0,
            offered: 0,
            is_scored: false,
            is_decoded: false,
            is_request: false,
            source: None,
            raw_source: None,
            references: 0..0,
            given: None,
            member: None,
            extras: None,
        }
    }

    #[inline(always)]
    pub fn extras(&self) -> &Extras {
        static NONE: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or_else(|| &NONE)
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}
