//! What the user says about the input, and what follows from it for scores.

use serde::Deserialize;

use crate::text::Tokenizer;
use crate::{Isa, Limits, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Format {
    /// Fields between `|||`.
    #[serde(rename = "moses", alias = "cdec", alias = "joshua", alias = "phrasal")]
    #[serde(alias = "marian")]
    Bars,
    /// The same fields. Old versions write costs and new ones log-probabilities, so the sign tells.
    #[serde(rename = "nematus")]
    Nematus,
    #[serde(rename = "jsonl", alias = "sockeye")]
    Json,
    #[serde(rename = "fairseq")]
    Fairseq,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reading {
    #[serde(rename = "input_format")]
    pub format: Option<Format>,
    /// Whether lower scores are better. Unset, the writer's habit decides.
    pub costs: Option<bool>,
    pub samples: bool,
    pub log_base: Option<f64>,
    pub length_penalty: Option<f64>,
    pub first_id: u64,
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
pub(super) struct Convention {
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
    pub fn overridden_by(self, reading: &Reading) -> Self {
        Self {
            costs: reading.costs.unwrap_or(self.costs),
            log_base: reading.log_base.unwrap_or(self.log_base),
            length_penalty: reading.length_penalty.unwrap_or(self.length_penalty),
        }
    }
}
