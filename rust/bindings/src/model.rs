//! A confidence model at work: it judges batches, and filters them.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::checks::pools_of;
use wce_core::confidence::{Model, Request};

use crate::batch::Batch;
use crate::calls::{Vector, interruptible_if, raise};
use crate::checks::Checks;
use crate::columns::Columns;
use crate::filter::Filter;
use crate::heads::{Head, Raters};
use crate::report::Reports;
use crate::settings::Tokenizer;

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
        let raters = raters.map(|it| it.core(py)).transpose()?;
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
        let wanted = Request { threshold, alternatives, gaps, context, checks, suggestions };
        let judge = |control: &_| self.0.judge(&pools_of(&batch.0), wanted, control);
        interruptible_if(py, batch.0.is_long(), judge).map(Reports)
    }

    /// For each sentence, a bit for each reason not to keep it.
    fn reasons<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        filter: &Filter,
        checks: Option<&Checks>,
    ) -> PyResult<Vector<'py, u32>> {
        let checks = checks.map(|it| &it.0);
        let apply = |control: &_| filter.0.apply(&self.0, &pools_of(&batch.0), checks, control);
        Ok(interruptible_if(py, batch.0.is_long(), apply)?.into_pyarray(py))
    }
}
