//! The rerankers' learners, on arrays that Python owns.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array, PyReadonlyArray2};
use pyo3::prelude::*;
use wce_core::rerank::learn::{self, Online, Rows, Split};

use crate::calls::{Vector, convert, interruptible, interruptible_if, raise, require};

#[derive(FromPyObject)]
pub struct Sparse<'py> {
    list_starts: Array<'py, u64>,
    row_starts: Array<'py, u64>,
    columns: Array<'py, u32>,
    values: Array<'py, f32>,
    width: usize,
}

impl Sparse<'_> {
    fn core(&self) -> PyResult<Rows<'_>> {
        let starts = (self.list_starts.as_slice()?, self.row_starts.as_slice()?);
        let (columns, values) = (self.columns.as_slice()?, self.values.as_slice()?);
        Rows::new(starts.0, starts.1, columns, values, self.width).map_err(raise)
    }
}

#[derive(FromPyObject)]
pub struct Problem<'py> {
    rows: Sparse<'py>,
    lists: Array<'py, u32>,
    factors: Array<'py, f64>,
    quality: Array<'py, f64>,
    good: f64,
    bad: f64,
}

impl Problem<'_> {
    fn core(&self) -> PyResult<learn::Problem<'_>> {
        let (factors, quality) = (self.factors.as_slice()?, self.quality.as_slice()?);
        let rows = self.rows.row_starts.as_slice()?.len();
        require(factors.len() == self.rows.width && quality.len() + 1 == rows, "wrong sizes")?;
        let split = Split { good: self.good, bad: self.bad };
        Ok(learn::Problem {
            rows: self.rows.core()?,
            lists: self.lists.as_slice()?,
            factors,
            quality,
            split,
        })
    }
}

#[pyfunction]
pub fn column_factors<'py>(
    py: Python<'py>,
    rows: Sparse,
    lists: Array<u32>,
    min_lists: usize,
) -> PyResult<Vector<'py, f64>> {
    let (rows, lists) = (rows.core()?, lists.as_slice()?);
    Ok(py.detach(|| rows.factors(lists, min_lists)).into_pyarray(py))
}

#[pyfunction]
pub fn choose<'py>(
    py: Python<'py>,
    rows: Sparse,
    lists: Array<u32>,
    weights: Array<f64>,
    barred: Array<bool>,
) -> PyResult<Vector<'py, u64>> {
    let (rows, lists) = (rows.core()?, lists.as_slice()?);
    let (weights, barred) = (weights.as_slice()?, barred.as_slice()?);
    Ok(py.detach(|| rows.choose(lists, weights, barred)).into_pyarray(py))
}

#[pyfunction]
pub fn relative_rows<'py>(
    py: Python<'py>,
    problem: Problem,
) -> PyResult<(Vector<'py, u64>, Vector<'py, u32>, Vector<'py, f32>)> {
    let problem = problem.core()?;
    let (starts, columns, values) = py.detach(|| learn::relative_rows(&problem));
    Ok((starts.into_pyarray(py), columns.into_pyarray(py), values.into_pyarray(py)))
}

#[pyfunction]
pub fn good_and_bad(problem: Problem) -> PyResult<Vec<(Vec<usize>, Vec<usize>)>> {
    let problem = problem.core()?;
    Ok(problem.lists.iter().map(|&list| problem.good_and_bad(list)).collect())
}

#[pyfunction]
pub fn train_online<'py>(
    problem: Problem,
    rule: &Bound<'py, PyAny>,
    orders: Array<u32>,
) -> PyResult<(Vector<'py, f64>, usize)> {
    let (py, rule) = (rule.py(), convert(rule).map_err(raise)?);
    let (problem, orders) = (problem.core()?, orders.as_slice()?);
    let (weights, mistakes) = interruptible(py, |it| Online::train(problem, rule, orders, it))?;
    Ok((weights.into_pyarray(py), mistakes))
}

#[pyfunction]
pub fn boost<'py>(
    py: Python<'py>,
    problem: Problem,
    base: Option<usize>,
    rounds: usize,
) -> PyResult<Vector<'py, f64>> {
    let problem = problem.core()?;
    Ok(interruptible(py, |it| learn::boost(problem, base, rounds, it))?.into_pyarray(py))
}

/// The pairwise hinge, or what is `expected`: BLEU if there are statistics, and else quality.
#[pyfunction]
pub fn loss_and_gradient<'py>(
    py: Python<'py>,
    problem: Problem,
    expected: bool,
    statistics: Option<PyReadonlyArray2<u32>>,
    weights: Array<f64>,
) -> PyResult<(f64, Vector<'py, f64>)> {
    let (problem, weights) = (problem.core()?, weights.as_slice()?);
    let statistics = statistics.as_ref().map(|it| it.as_slice()).transpose()?;
    let is_long = problem.quality.len() > 1 << 18;
    let (loss, gradient) = interruptible_if(py, is_long, |control| match statistics {
        _ if !expected => learn::pairwise_hinge(&problem, weights, control),
        Some(statistics) => learn::expected_bleu(&problem, statistics, weights, control),
        None => learn::expected_quality(&problem, weights, control),
    })?;
    Ok((loss, gradient.into_pyarray(py)))
}
