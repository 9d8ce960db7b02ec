//! A confidence model at work: it judges batches, and filters them.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::checks::pools_of;
use wce_core::confidence::{Model, Wanted, filter};

use crate::batch::Batch;
use crate::calls::{Vector, interruptible_if, raise};
use crate::checks::Checks;
use crate::columns::Columns;
use crate::heads::{Head, Raters};
use crate::report::Reports;
use crate::settings::Tokenizer;

#[pyclass(frozen, module = "wce._core")]
pub struct Filter(filter::Filter);

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (*, without, min_confidence = None, min_word_confidence = None, max_risk = None, keep_low_evidence = false))]
    fn new(
        without: Vec<String>,
        min_confidence: Option<f64>,
        min_word_confidence: Option<f64>,
        max_risk: Option<f64>,
        keep_low_evidence: bool,
    ) -> Self {
        Self(filter::Filter {
            min_confidence,
            min_word_confidence,
            keep_low_evidence,
            max_risk,
            without,
        })
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Judge(pub Model);

#[pymethods]
impl Judge {
    #[new]
    fn new(
        py: Python,
        tokenizer: Option<&Tokenizer>,
        columns: &Columns,
        words: &Head,
        gaps: Option<&Head>,
        raters: Option<&Raters>,
    ) -> PyResult<Self> {
        let (tokenizer, gaps) = (tokenizer.map(|it| it.0), gaps.map(Head::core));
        let raters = raters.map(|it| it.core(py));
        Model::new(tokenizer, columns.0.clone(), words.core(), gaps, raters)
            .map(Self)
            .map_err(raise)
    }

    /// A review makes `suggestions` for that many of the gravest segments, or else for all.
    #[expect(clippy::too_many_arguments)]
    fn reports(
        &self,
        batch: &Bound<Batch>,
        threshold: Option<f64>,
        alternatives: bool,
        gaps: bool,
        context: bool,
        suggestions: Option<usize>,
        checks: Option<&Checks>,
    ) -> PyResult<Reports> {
        let (py, batch) = (batch.py(), batch.get());
        let checks = checks.map(|it| &it.0);
        let suggestions = suggestions.unwrap_or(usize::MAX);
        let wanted = Wanted { threshold, alternatives, gaps, context, checks, suggestions };
        let judge = |control: &_| self.0.judge(&pools_of(&batch.0), wanted, control);
        interruptible_if(py, batch.is_long(), judge).map(Reports)
    }

    /// Whether each sentence passes, and how many had too few alternatives to.
    fn passes<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        filter: &Filter,
        checks: Option<&Checks>,
    ) -> PyResult<(Vector<'py, bool>, usize)> {
        let checks = checks.map(|it| &it.0);
        let apply = |control: &_| filter.0.apply(&self.0, &pools_of(&batch.0), checks, control);
        let sifted = interruptible_if(py, batch.is_long(), apply)?;
        Ok((sifted.passes.into_pyarray(py), sifted.unjudged))
    }
}
