//! From a batch to features.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use numpy::{PyArrayMethods, PyReadwriteArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;
use wce_core::align::Alignments;
use wce_core::checks::pools_of;
use wce_core::columns::{self, Features, Recipe, Set};
use wce_core::confidence::{gaps, risk};
use wce_core::meaning::Coverage;
use wce_core::pair;

use crate::batch::Batch;
use crate::calls::{Matrix, Plain, Vector, interruptible_if, matrix, raise, require};
use crate::checks::Checks;
use crate::evidence::Evidence;
use crate::gil::without_gil;
use crate::heads::PairModel;
use crate::lexicon::Tables;

#[pyclass(frozen, module = "wce._core")]
pub struct Columns(pub columns::Columns);

#[pymethods]
impl Columns {
    #[new]
    #[pyo3(signature = (names, scales, word_features, lexicon, is_mixed = false))]
    fn new(
        names: Vec<String>,
        scales: Vec<f64>,
        word_features: usize,
        lexicon: Option<&Tables>,
        is_mixed: bool,
    ) -> PyResult<Self> {
        let lexicon = lexicon.map(|it| it.0.clone());
        let recipe = Recipe { names, scales, word_features, lexicon, is_mixed };
        columns::Columns::new(recipe).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn allowed(set: Plain<Set>, evidence: &Evidence, has_lexicon: bool) -> Vec<String> {
        evidence.core().names(set.0, has_lexicon)
    }

    fn declarations(&self) -> Vec<ColumnDeclaration> {
        self.0.columns.iter().cloned().map(ColumnDeclaration).collect()
    }

    fn places(&self) -> Vec<Vec<usize>> {
        self.0.places.clone()
    }

    /// The rows and the offsets. Rows that fit in `room` are written there, and none are given.
    #[pyo3(signature = (batch, room = None))]
    fn compute<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        mut room: Option<PyReadwriteArray2<f32>>,
    ) -> PyResult<(Matrix<'py, f32>, Vector<'py, i64>)> {
        let room = room.as_mut().map(|it| it.as_slice_mut()).transpose()?.unwrap_or_default();
        let compute = |control: &_| {
            // The next batch starts in the page where this one ends. If two threads come to a fresh
            // huge page at once, the system clears one for each, so this thread asks for it early.
            if let Some(last) = room.last_mut() {
                *std::hint::black_box(last) = 0.0;
            }
            self.0.compute_into(&pools_of(&batch.0), &mut Alignments::default(), room, control)
        };
        let features = interruptible_if(py, batch.0.is_long(), compute)?;
        let offsets = PyArray1::from_iter(py, features.offsets.iter().map(|&row| row as i64));
        Ok((matrix(py, features.values, features.width)?, offsets))
    }

    /// The words' features, those of each segment's risk, and each pair's columns, from one analysis
    /// of each pool. A segment with no source has NaN for the last.
    fn compute_with_segments<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        checks: &Checks,
        pairs: Option<&PairModel>,
    ) -> PyResult<(Matrix<'py, f32>, Matrix<'py, f64>, Matrix<'py, f32>)> {
        let (pairs, width) = (pairs.map(PairModel::core).transpose()?, pair::column_names().len());
        let (words, segments, columns) = interruptible_if(py, batch.0.is_long(), |control| {
            let pools = pools_of(&batch.0);
            let columns = batch.0.sentences.iter().enumerate().flat_map(|(place, sentence)| {
                let coverage = Coverage::of(&batch.0, sentence, pools.get(place));
                pair::columns(&batch.0, place, coverage.as_ref()).unwrap_or(vec![f32::NAN; width])
            });
            let segments = risk::examine(&pools, &checks.0, pairs.as_ref());
            Ok((self.0.compute(&pools, control)?, segments, columns.collect()))
        })?;
        let segments = segments.into_iter().flat_map(|(_, features)| features).collect();
        Ok((
            matrix(py, words.values, words.width)?,
            matrix(py, segments, risk::feature_names().len())?,
            matrix(py, columns, width)?,
        ))
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct ColumnDeclaration(columns::Column);

#[pymethods]
impl ColumnDeclaration {
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    #[getter]
    fn meaning(&self) -> &str {
        &self.0.meaning
    }

    #[getter]
    fn set<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.0.set)?)
    }

    #[getter]
    fn needs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.0.needs)?)
    }
}

#[pyfunction]
pub fn declared_columns(word_features: usize) -> Vec<ColumnDeclaration> {
    columns::all_columns(word_features).iter().cloned().map(ColumnDeclaration).collect()
}

/// Puts batches' offsets, each of which starts at 0, end to end.
#[pyfunction]
pub fn joined_offsets<'py>(
    py: Python<'py>,
    parts: Vec<PyReadonlyArray1<i64>>,
) -> PyResult<Vector<'py, i64>> {
    let mut joined = Vec::with_capacity(1 + parts.iter().map(|it| it.len()).sum::<usize>());
    joined.push(0);
    for part in &parts {
        let rows = joined[joined.len() - 1];
        joined.extend(part.as_slice()?.iter().skip(1).map(|end| rows + end));
    }
    Ok(joined.into_pyarray(py))
}

/// The gaps' rows and words, from the words' rows and each sentence's number of them.
#[pyfunction]
pub fn gap_rows<'py>(
    py: Python<'py>,
    values: PyReadonlyArray2<f32>,
    words: PyReadonlyArray1<Py<PyAny>>,
    lengths: Vec<usize>,
) -> PyResult<(Matrix<'py, f32>, Vector<'py, Py<PyAny>>)> {
    let mut offsets = vec![0];
    lengths.iter().for_each(|length| offsets.push(offsets[offsets.len() - 1] + length));
    let fits = [values.shape()[0], words.len()] == [offsets[lengths.len()]; 2];
    require(fits && values.is_c_contiguous(), "each word needs a row")?;
    let words: Vec<_> = words.as_slice()?.iter().map(|word| word.bind(py)).collect();
    let nothing = PyString::new(py, "").into_any();
    let words = gaps::words(&words, &offsets, &&nothing).into_iter().map(|it| it.clone().unbind());
    let rows = Features { values: values.to_vec()?, width: values.shape()[1], offsets };
    let found = without_gil(py, || gaps::features(&rows));
    Ok((matrix(py, found.values, found.width)?, words.collect::<Vec<_>>().into_pyarray(py)))
}
