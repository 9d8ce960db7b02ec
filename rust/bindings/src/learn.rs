//! The rerankers' learners, on arrays that Python owns.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::Isa;
use wce_core::quality::bleu;
use wce_core::rerank::learn::{self, Loss, Objective, Online, Rows, Split};

use crate::calls::{Vector, convert, interruptible, raise, require};
use crate::gil::without_gil;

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
    Ok(without_gil(py, || rows.factors(lists, min_lists)).into_pyarray(py))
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
    Ok(without_gil(py, || rows.choose(lists, weights, barred)).into_pyarray(py))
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
fn loss<'a>(
    problem: &learn::Problem,
    expected: bool,
    statistics: &'a Option<PyReadonlyArray2<u32>>,
) -> PyResult<Loss<'a>> {
    let Some(statistics) = statistics.as_ref().filter(|_| expected) else {
        return Ok(if expected { Loss::ExpectedQuality } else { Loss::PairwiseHinge });
    };
    require(statistics.shape() == [problem.quality.len(), bleu::WIDTH], "wrong sizes")?;
    Ok(Loss::ExpectedBleu(statistics.as_slice()?))
}

/// The `weights` and the gradient are for the columns that have a factor.
#[pyfunction]
pub fn loss_and_gradient<'py>(
    py: Python<'py>,
    problem: Problem,
    expected: bool,
    statistics: Option<PyReadonlyArray2<u32>>,
    weights: Array<f64>,
) -> PyResult<(f64, Vector<'py, f64>)> {
    let (problem, weights) = (problem.core()?, weights.as_slice()?);
    let isa = Isa::from_environment().map_err(raise)?;
    let mut objective = Objective::new(&problem, loss(&problem, expected, &statistics)?, isa);
    require(weights.len() == objective.columns().len(), "wrong sizes")?;
    let mut gradient = vec![0.0; weights.len()];
    Ok((objective.evaluate(weights, &mut gradient), gradient.into_pyarray(py)))
}

#[pyfunction]
pub fn fit_penalized<'py>(
    py: Python<'py>,
    problem: Problem,
    expected: bool,
    statistics: Option<PyReadonlyArray2<u32>>,
    centre: Array<f64>,
    penalties: Vec<f64>,
) -> PyResult<Vec<Vector<'py, f64>>> {
    let (problem, centre) = (problem.core()?, centre.as_slice()?);
    require(centre.len() == problem.factors.len(), "wrong sizes")?;
    let loss = loss(&problem, expected, &statistics)?;
    let path =
        interruptible(py, |it| learn::fit_penalized(&problem, loss, centre, &penalties, it))?;
    Ok(path.into_iter().map(|weights| weights.into_pyarray(py)).collect())
}
