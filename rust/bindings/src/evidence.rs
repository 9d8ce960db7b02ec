//! Which inputs a corpus has, as its opening shows them and as a model remembers them.

use pyo3::prelude::*;
use wce_core::columns;

use crate::batch::Batch;

#[pyclass(frozen, get_all, eq, module = "wce._core")]
#[derive(PartialEq)]
pub struct Evidence {
    lists: bool,
    source: bool,
    logprobs: bool,
    word_features: usize,
    meaning: bool,
    judges: bool,
}

impl Evidence {
    /// The core is not told of judges, since their columns are named by the corpus.
    pub fn core(&self) -> columns::Evidence {
        let Self { lists, source, logprobs, word_features, meaning, judges: _ } = *self;
        columns::Evidence { lists, source, logprobs, word_features, meaning }
    }
}

#[pymethods]
impl Evidence {
    #[new]
    #[pyo3(signature = (lists = false, source = false, logprobs = false, word_features = 0, meaning = false, judges = false))]
    fn new(
        lists: bool,
        source: bool,
        logprobs: bool,
        word_features: usize,
        meaning: bool,
        judges: bool,
    ) -> Self {
        Self { lists, source, logprobs, word_features, meaning, judges }
    }

    fn __getnewargs__(&self) -> (bool, bool, bool, usize, bool, bool) {
        (self.lists, self.source, self.logprobs, self.word_features, self.meaning, self.judges)
    }

    fn with_meaning(&self) -> Self {
        Self { meaning: true, ..*self }
    }

    fn with_judges(&self) -> Self {
        Self { judges: true, ..*self }
    }
}

#[pyclass(module = "wce._core")]
pub struct Opening(columns::Opening);

#[pymethods]
impl Opening {
    #[new]
    fn new(brief: bool) -> Self {
        Self(columns::Opening::new(brief))
    }

    /// Gives whether the opening is whole.
    fn add(&mut self, batch: &Batch) -> bool {
        self.0.add(&batch.0);
        self.0.is_whole()
    }

    fn evidence(&self) -> Evidence {
        let columns::Evidence { lists, source, logprobs, word_features, meaning } =
            self.0.evidence();
        Evidence { lists, source, logprobs, word_features, meaning, judges: false }
    }

    fn judge_columns(&self) -> Vec<&String> {
        self.0.judge_columns.iter().collect()
    }

    fn has_source(&self) -> bool {
        self.0.has_source
    }

    fn has_labels(&self) -> bool {
        self.0.has_labels()
    }

    fn has_others(&self) -> bool {
        self.0.has_others
    }

    fn has_systems(&self) -> bool {
        self.0.has_systems
    }

    fn has_named_ids(&self) -> bool {
        self.0.has_named_ids
    }
}
