//! Partial least squares on NumPy arrays.

use numpy::PyArrayMethods;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyType;
use wce_core::Isa;
use wce_core::pls::{self, Design, Path, Sums};

use crate::calls::{Matrix, Vector, interruptible_if, matrix, raise, require};
use crate::gil::without_gil;

type Labelled<'py> = (Values<'py>, PyReadonlyArray1<'py, bool>, Option<PyReadonlyArray1<'py, u8>>);
type Fitted<'py> = (Vec<f64>, f64, Matrix<'py, f64>, Vec<f64>);
type Fold<Array> = (usize, Array, Array);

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

/// The sums of each fold, which are all that PLS needs of the rows.
#[pyclass(frozen, module = "wce._core")]
pub struct Moments(Vec<pls::Moments>);

#[pymethods]
impl Moments {
    /// `pieces` gives values, the response and the rows' folds, at least once.
    #[staticmethod]
    fn of(pieces: &Bound<PyAny>, fold_count: usize, interactions: bool) -> PyResult<Self> {
        let (py, isa) = (pieces.py(), Isa::from_environment().map_err(raise)?);
        let mut sums = None;
        for piece in pieces.try_iter()? {
            let (values, response, folds): Labelled = piece?.extract()?;
            let response = response.as_slice()?;
            let folds = folds.as_ref().map(|folds| folds.as_slice()).transpose()?;
            with_design!(values, interactions, |design| {
                let lengths = [response.len(), folds.map_or(response.len(), <[u8]>::len)];
                require(lengths == [design.rows(); 2], "each row needs a response and a fold")?;
                let sums = sums.get_or_insert_with(|| Sums::new(design.width(), fold_count));
                let is_long = design.rows().saturating_mul(design.width().pow(2)) > 1 << 30;
                interruptible_if(py, is_long, |it| sums.add(design, response, folds, isa, it))?
            });
        }
        require(sums.is_some(), "there are no rows")?;
        Ok(Self(sums.into_iter().flat_map(Sums::moments).collect()))
    }

    #[new]
    fn new(folds: Vec<Fold<PyReadonlyArray1<f64>>>) -> PyResult<Self> {
        let folds = folds.into_iter().map(|(count, mean, scatter)| {
            Ok(pls::Moments { count, mean: mean.to_vec()?, scatter: scatter.to_vec()? })
        });
        folds.collect::<PyResult<_>>().map(Self)
    }

    #[allow(clippy::type_complexity)]
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, (Vec<Fold<Vector<'py, f64>>>,)) {
        let folds = self.0.iter().cloned();
        let folds =
            folds.map(|it| (it.count, it.mean.into_pyarray(py), it.scatter.into_pyarray(py)));
        (py.get_type::<Self>(), (folds.collect(),))
    }

    fn __add__(&self, other: &Self) -> Self {
        let mut sums = self.0.clone();
        sums.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours.add(theirs));
        Self(sums)
    }

    fn select(&self, columns: Vec<usize>) -> Self {
        Self(self.0.iter().map(|fold| fold.select(&columns)).collect())
    }

    fn is_finite(&self) -> bool {
        self.0.iter().flat_map(|fold| &fold.scatter).all(|value| value.is_finite())
    }

    /// The held-out mean squared error with 0, 1 and more components.
    fn errors<'py>(&self, py: Python<'py>, most: usize, standardize: bool) -> Vector<'py, f64> {
        let most = most.min(self.0[0].mean.len() - 1);
        without_gil(py, || pls::cross_validate(&self.0, most, standardize)).into_pyarray(py)
    }

    /// A linear scorer's weights and intercept, each component's direction, and the importances.
    #[pyo3(signature = (components, standardize, without = None))]
    fn fit<'py>(
        &self,
        py: Python<'py>,
        components: usize,
        standardize: bool,
        without: Option<usize>,
    ) -> PyResult<Fitted<'py>> {
        let path = without_gil(py, || Path::fit(&self.0, without, components, standardize));
        let (weights, intercept) = path.line(components);
        let directions = path.components.iter().flat_map(|it| it.weights.clone()).collect();
        let directions = matrix(py, directions, weights.len())?;
        Ok((weights, intercept, directions, path.importance()))
    }
}
