//! Partial least squares on NumPy arrays.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::Isa;
use wce_core::pls::{self, Design};

use crate::calls::{Matrix, Vector, interruptible_if, matrix, raise, require};

type Fold<'py> = (usize, Vector<'py, f64>, Matrix<'py, f64>);

#[derive(FromPyObject)]
pub enum Values<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

/// Runs the body with a `Design` of whichever precision the values have.
macro_rules! with_design {
    ($values:expr, $interactions:expr, |$design:ident| $body:block) => {
        match $values {
            Values::Single(array) => with_design!(@ array, $interactions, $design, $body),
            Values::Double(array) => with_design!(@ array, $interactions, $design, $body),
        }
    };
    (@ $array:ident, $interactions:expr, $design:ident, $body:block) => {{
        let columns = $array.shape()[1];
        require($array.is_c_contiguous() && columns > 0, "expected contiguous rows of values")?;
        let $design = Design { values: $array.as_slice()?, columns, interactions: $interactions };
        $body
    }};
}
pub(crate) use with_design;

#[pyfunction]
pub fn moments<'py>(
    py: Python<'py>,
    values: Values,
    response: PyReadonlyArray1<bool>,
    folds: Option<PyReadonlyArray1<u8>>,
    interactions: bool,
) -> PyResult<Vec<Fold<'py>>> {
    let isa = Isa::from_environment().map_err(raise)?;
    let response = response.as_slice()?;
    let folds = folds.as_ref().map(|folds| folds.as_slice()).transpose()?;
    let count = folds.and_then(|folds| folds.iter().max()).map_or(1, |&last| usize::from(last) + 1);
    let sums = with_design!(values, interactions, |design| {
        let lengths = [response.len(), folds.map_or(response.len(), <[u8]>::len)];
        require(lengths == [design.rows(); 2], "each row needs a response and a fold")?;
        let is_long = design.rows().saturating_mul(design.width().pow(2)) > 1 << 30;
        interruptible_if(py, is_long, |it| pls::moments(design, response, folds, count, isa, it))?
    });
    let arrays = sums.into_iter().map(|fold| {
        let scatter = matrix(py, fold.scatter, fold.mean.len())?;
        Ok((fold.count, fold.mean.into_pyarray(py), scatter))
    });
    arrays.collect()
}

/// The weights and the coefficients, a row for each component, and what each explains.
#[pyfunction]
pub fn nipals<'py>(
    py: Python<'py>,
    scatter: PyReadonlyArray2<f64>,
    most: usize,
) -> PyResult<(Matrix<'py, f64>, Matrix<'py, f64>, Vector<'py, f64>)> {
    let (size, values) = (scatter.shape()[0], scatter.as_slice()?);
    require(size > 1 && values.len() == size * size, "expected a square matrix")?;
    let found = py.detach(|| pls::nipals(values, most));
    Ok((
        matrix(py, found.iter().flat_map(|it| it.weights.clone()).collect(), size - 1)?,
        matrix(py, found.iter().flat_map(|it| it.coefficients.clone()).collect(), size - 1)?,
        PyArray1::from_iter(py, found.iter().map(|it| it.explained)),
    ))
}

#[pyfunction]
pub fn times<'py>(
    py: Python<'py>,
    values: Values,
    weights: PyReadonlyArray1<f64>,
    interactions: bool,
) -> PyResult<Vector<'py, f64>> {
    let weights = weights.as_slice()?;
    let products = with_design!(values, interactions, |design| {
        require(weights.len() == design.width(), "each column needs a weight")?;
        py.detach(|| design.times(weights))
    });
    Ok(products.into_pyarray(py))
}
