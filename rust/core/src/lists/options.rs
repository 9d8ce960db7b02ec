//! What the user says about the input, and what follows from it for scores.

use crate::error::Result;
use crate::language::Language;
use crate::limits::Limits;
use crate::simd::Isa;
use crate::text::Tokenizer;

#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// Whether lower scores are better. Unset, the writer's habit decides.
    pub costs: Option<bool>,
    pub samples: bool,
    pub log_base: Option<f64>,
    pub length_penalty: Option<f64>,
    pub first_id: u64,
    pub source_language: Option<Language>,
    pub target_language: Option<Language>,
    /// The lines of each list, in a file that has only the hypotheses' texts.
    pub list_size: Option<usize>,
    /// Whether a file in no format of lists is plain translations.
    pub or_plain: bool,
    /// Whether the fields that are not read are kept, for a job that writes the lists again.
    pub keeps_fields: bool,
    /// Whether each line of JSON is kept as it is.
    pub keeps_lines: bool,
    /// Whether a row that cannot be read is only rejected, where its format has rows of their own.
    pub rejects: bool,
    /// Whether the job compares words only between outputs, so that a lone pair need not be split.
    pub needs_no_words: bool,
    /// Whether the job is a metric that splits raw text in its own way.
    pub is_raw: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub reading: Reading,
    pub tokenizer: Tokenizer,
    pub limits: Limits,
    pub isa: Isa,
}

impl Settings {
    pub fn new(reading: Reading, tokenizer: Tokenizer) -> Result<Self> {
        Ok(Self {
            reading,
            tokenizer,
            limits: Limits::from_environment()?,
            isa: Isa::from_environment()?,
        })
    }
}

/// How a writer's scores relate to natural log-probabilities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Convention {
    pub costs: bool,
    pub log_base: f64,
    pub length_penalty: f64,
}

impl Default for Convention {
    fn default() -> Self {
        Self { costs: false, log_base: std::f64::consts::E, length_penalty: 0.0 }
    }
}

impl Convention {
    /// What a score is multiplied by to become a natural logarithm.
    #[inline]
    pub fn natural_log_unit(&self) -> f64 {
        // A logarithm for each sentence would be a large part of reading a short list.
        if self.log_base == std::f64::consts::E { 1.0 } else { self.log_base.ln() }
    }

    pub fn overridden_by(self, reading: &Reading) -> Self {
        Self {
            costs: reading.costs.unwrap_or(self.costs),
            log_base: reading.log_base.unwrap_or(self.log_base),
            length_penalty: reading.length_penalty.unwrap_or(self.length_penalty),
        }
    }
}
