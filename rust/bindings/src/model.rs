//! A confidence model, from the parts that its file keeps.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::checks::pools_of;
use wce_core::confidence::filter::Filter;
use wce_core::confidence::{Head, Model, Raters, Wanted};
use wce_core::text::Tokenizer;

use crate::batch::Batch;
use crate::calls::{Plain, Vector, convert, interruptible_if, raise};
use crate::checks::Checks;
use crate::classify::scorer_of;
use crate::columns::Columns;
use crate::report::Reports;

fn head(content: &Bound<PyAny>) -> PyResult<Head> {
    Ok(Head {
        scorer: scorer_of(&content.get_item("scorer")?)?,
        calibration: convert(&content.get_item("calibration")?).map_err(raise)?,
        threshold: content.get_item("threshold")?.extract()?,
    })
}

#[pyclass(frozen, module = "wce._core")]
pub struct Judge(pub Model);

#[pymethods]
impl Judge {
    #[new]
    fn new(
        text: Plain<Option<Tokenizer>>,
        columns: &Columns,
        words: &Bound<PyAny>,
        gaps: Option<&Bound<PyAny>>,
        raters: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let gaps = gaps.map(head).transpose()?;
        let model = Model::new(text.0, columns.0.clone(), head(words)?, gaps).map_err(raise)?;
        let Some(raters) = raters else { return Ok(Self(model)) };
        let (severity, engines) =
            (scorer_of(&raters.get_item("severity")?)?, raters.get_item("engines")?.extract()?);
        let segments = convert(&raters.get_item("segments")?).map_err(raise)?;
        let needs_evidence = raters.call_method1("get", ("needs_evidence",))?.is_truthy()?;
        model
            .with_raters(Raters { severity, engines, segments, needs_evidence })
            .map(Self)
            .map_err(raise)
    }

    #[pyo3(signature = (batch, threshold, alternatives, gaps, context = false, checks = None))]
    fn reports(
        &self,
        batch: &Bound<Batch>,
        threshold: Option<f64>,
        alternatives: bool,
        gaps: bool,
        context: bool,
        checks: Option<&Checks>,
    ) -> PyResult<Reports> {
        let (py, batch) = (batch.py(), batch.get());
        let checks = checks.map(|it| &it.0);
        let wanted =
            Wanted { threshold, alternatives, gaps, context, checks, suggestions: usize::MAX };
        let judge = |control: &_| self.0.judge(&pools_of(&batch.0), wanted, control);
        interruptible_if(py, batch.is_long(), judge).map(Reports)
    }

    /// Whether each sentence passes, and how many had too few alternatives to.
    fn passes<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        filter: Plain<Filter>,
        checks: Option<&Checks>,
    ) -> PyResult<(Vector<'py, bool>, usize)> {
        let checks = checks.map(|it| &it.0);
        let apply = |control: &_| filter.0.apply(&self.0, &pools_of(&batch.0), checks, control);
        let sifted = interruptible_if(py, batch.is_long(), apply)?;
        Ok((sifted.passes.into_pyarray(py), sifted.unjudged))
    }
}
