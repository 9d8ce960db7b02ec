//! Naive Bayes on NumPy arrays.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::bayes::{self, Bins};
use wce_core::pls::Design;

use crate::calls::require;
use crate::pls::{Values, with_design};

type Edges<'py> = (usize, PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, f64>);

/// Checks that the bins, the rows and the words fit one another.
fn bins<'a, T: Copy + Into<f64>>(
    (count, lows, highs): &'a Edges,
    design: Design<T>,
    words: &[u32],
    vocabulary: usize,
) -> PyResult<Bins<'a>> {
    require(*count > 0 && [lows.len(), highs.len()] == [design.columns; 2], "wrong bins")?;
    let known = vocabulary > 0 && words.iter().all(|&word| (word as usize) < vocabulary);
    require(known && words.len() == design.rows(), "each row needs a known word")?;
    Ok(Bins { count: *count, lows: lows.as_slice()?, highs: highs.as_slice()? })
}

#[pyfunction]
pub fn bayes_counts<'py>(
    py: Python<'py>,
    values: Values,
    words: PyReadonlyArray1<u32>,
    correct: PyReadonlyArray1<bool>,
    vocabulary: usize,
    edges: Edges,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let (words, correct) = (words.as_slice()?, correct.as_slice()?);
    let counts = with_design!(values, false, |design| {
        let bins = bins(&edges, design, words, vocabulary)?;
        py.detach(|| bayes::count(design, words, correct, vocabulary, bins))
    });
    Ok(counts.into_pyarray(py))
}

#[pyfunction]
pub fn bayes_log_odds<'py>(
    py: Python<'py>,
    values: Values,
    words: PyReadonlyArray1<u32>,
    counts: PyReadonlyArray1<u32>,
    discount: f64,
    edges: Edges,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (words, counts) = (words.as_slice()?, counts.as_slice()?);
    let odds = with_design!(values, false, |design| {
        let vocabulary = counts.len() / (2 * design.columns * edges.0.max(1));
        let bins = bins(&edges, design, words, vocabulary)?;
        py.detach(|| bayes::log_odds(design, words, counts, bins, discount))
    });
    Ok(odds.into_pyarray(py))
}
