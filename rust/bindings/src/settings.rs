//! What the user has said about how to read the input and split its text.

use pyo3::prelude::*;
use wce_core::lists::{self, Reading};
use wce_core::text;

use crate::calls::{convert_named, raise_for_environment};

#[pyclass(frozen, module = "wce._core")]
pub struct Tokenizer(pub text::Tokenizer);

#[pymethods]
impl Tokenizer {
    #[new]
    #[pyo3(signature = (*, tokenize, lowercase, subwords, unescape, factors, protect))]
    fn new(
        tokenize: &Bound<PyAny>,
        lowercase: bool,
        subwords: bool,
        unescape: bool,
        factors: bool,
        protect: bool,
    ) -> PyResult<Self> {
        let tokenize = convert_named("tokenize", Some(tokenize))?;
        Ok(Self(text::Tokenizer { tokenize, lowercase, subwords, unescape, factors, protect }))
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Settings {
    pub reading: Reading,
    tokenizer: text::Tokenizer,
    pub format: Option<String>,
}

impl Settings {
    /// With the limits that the environment sets now.
    pub fn current(&self) -> PyResult<lists::Settings> {
        lists::Settings::new(self.reading, self.tokenizer).map_err(raise_for_environment)
    }
}

/// Refuses any of our environment variables that has a bad value.
#[pyfunction]
pub fn check_environment() -> PyResult<()> {
    lists::Settings::new(Default::default(), Default::default())
        .map(drop)
        .map_err(raise_for_environment)
}

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (
        tokenizer = None, *, input_format = None, costs = None, samples = false, log_base = None,
        length_penalty = None, first_id = 0, source_language = None, target_language = None,
        list_size = None, or_plain = false, keeps_fields = false, keeps_lines = false,
        rejects = false, needs_no_words = false, is_raw = false
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        tokenizer: Option<&Tokenizer>,
        input_format: Option<String>,
        costs: Option<bool>,
        samples: bool,
        log_base: Option<f64>,
        length_penalty: Option<f64>,
        first_id: u64,
        source_language: Option<&Bound<PyAny>>,
        target_language: Option<&Bound<PyAny>>,
        list_size: Option<usize>,
        or_plain: bool,
        keeps_fields: bool,
        keeps_lines: bool,
        rejects: bool,
        needs_no_words: bool,
        is_raw: bool,
    ) -> PyResult<Self> {
        let reading = Reading {
            costs,
            samples,
            log_base,
            length_penalty,
            first_id,
            source_language: convert_named("source_language", source_language)?,
            target_language: convert_named("target_language", target_language)?,
            list_size,
            or_plain,
            keeps_fields,
            keeps_lines,
            rejects,
            needs_no_words,
            is_raw,
        };
        let tokenizer = tokenizer.map(|it| it.0).unwrap_or_default();
        Ok(Self { reading, tokenizer, format: input_format })
    }
}
