//! What there is to say of one feature: its name, its needs, its meaning and its code.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::judged::{Judged, mean};
use crate::lists::Weighting;

/// An input that a column reads, besides the translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Lists,
    Source,
    Lexicon,
    Logprobs,
    WordFeatures,
    Meaning,
    Judges,
}

/// A set of features. A column is declared for one, and `Evidence::names` says which others it joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    Paper,
    /// It has the paper's columns too.
    Extended,
    /// For a corpus in which only some sentences have a list, a source or log-probabilities. It has
    /// the extended columns that mean the same behind any decoder, and says which inputs are there.
    Mixed,
    /// For models of the errors that reviewers mark. Its columns are 0 where an input is missing.
    Review,
    /// From an encoder's vectors. They join every set, and are 0 where a source or pool is missing.
    Meaning,
    /// The columns of `--word-features`, which join every set.
    Own,
}

/// The weights of the posteriors that a column reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Weights {
    /// Probabilities, at the scale that training picks.
    Scaled,
    Fixed(Weighting),
}

/// Gives a value for each word.
pub(super) type Values = Arc<dyn Fn(&Judged) -> Vec<f64> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Code {
    Posterior { method: usize, history: usize },
    Words(Values, View),
}

/// Whose value a word takes. Past the ends of the sentence, the nearest word stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    Itself,
    Previous,
    Next,
    Window,
    Mean,
}

impl View {
    /// Writes each word's view of the `values`, `width` cells apart. They must not be empty.
    pub fn write(self, values: &[f64], cells: &mut [f32], width: usize) {
        /// A window has this many words on each side.
        const REACH: usize = 3;
        let last = values.len() - 1;
        let mut set = |at: usize, value: f64| cells[at * width] = value as f32;
        match self {
            Self::Itself => (0..values.len()).for_each(|at| set(at, values[at])),
            Self::Previous => {
                (0..values.len()).for_each(|at| set(at, values[at.saturating_sub(1)]))
            }
            Self::Next => (0..values.len()).for_each(|at| set(at, values[last.min(at + 1)])),
            Self::Window => {
                // Whole windows have a fixed size, so their sums are unrolled.
                for (first, window) in values.windows(2 * REACH + 1).enumerate() {
                    set(first + REACH, mean(&window[..2 * REACH + 1]));
                }
                let near_ends = (0..values.len().min(REACH))
                    .chain(values.len().saturating_sub(REACH)..values.len());
                for at in near_ends {
                    set(at, mean(&values[at.saturating_sub(REACH)..=last.min(at + REACH)]));
                }
            }
            Self::Mean => {
                let overall = mean(values);
                (0..values.len()).for_each(|at| set(at, overall));
            }
        }
    }
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub meaning: String,
    pub set: Set,
    pub needs: &'static [Need],
    pub(super) weights: Option<Weights>,
    /// How many of the first hypotheses it needs word links for. A link says which word of the
    /// translation a word of a hypothesis is aligned with.
    pub(super) linked: usize,
    pub(super) code: Code,
}

/// Collects declarations. Each takes the set, needs, weights and links that were last named.
pub(super) struct Table {
    pub columns: Vec<Column>,
    /// How many columns of their own the user gives.
    pub word_features: usize,
    pub weights: Option<Weights>,
    /// How many of the first hypotheses' links the columns read.
    pub linked: usize,
    set: Set,
    needs: &'static [Need],
}

impl Table {
    pub fn new(word_features: usize) -> Self {
        Self {
            columns: Vec::new(),
            word_features,
            weights: None,
            linked: 0,
            set: Set::Paper,
            needs: &[],
        }
    }

    pub fn begin(&mut self, set: Set, needs: &'static [Need]) {
        (self.set, self.needs, self.weights, self.linked) = (set, needs, None, 0);
    }

    pub fn declare(&mut self, name: &str, meaning: &str, code: Code) {
        let Self { set, needs, weights, linked, .. } = *self;
        let (name, meaning) = (name.to_owned(), meaning.to_owned());
        self.columns.push(Column { name, meaning, set, needs, weights, linked, code });
    }

    pub fn add(
        &mut self,
        name: &str,
        meaning: &str,
        values: impl Fn(&Judged) -> Vec<f64> + Send + Sync + 'static,
    ) -> Values {
        let values: Values = Arc::new(values);
        self.declare(name, meaning, Code::Words(values.clone(), View::Itself));
        values
    }

    /// A column, and its `context`.
    pub fn add_with_context(
        &mut self,
        name: &str,
        meaning: &str,
        values: impl Fn(&Judged) -> Vec<f64> + Send + Sync + 'static,
    ) {
        let values = self.add(name, meaning, values);
        self.context(name, values);
    }

    /// Four columns, with what the words around each word have in the column of this name.
    pub fn context(&mut self, name: &str, values: Values) {
        for (view, meaning) in [
            (View::Previous, "of the word before"),
            (View::Next, "of the word after"),
            (View::Window, "averaged over the word and three on each side"),
            (View::Mean, "averaged over the sentence"),
        ] {
            let code = Code::Words(values.clone(), view);
            self.declare(&format!("{view:?}:{name}"), &format!("{name} {meaning}"), code);
        }
    }
}
