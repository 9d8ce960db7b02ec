//! Boosted trees on NumPy arrays.

use numpy::{IntoPyArray, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::trees::{self, Node};

use crate::calls::{Vector, raise, require};

#[pyclass(frozen, module = "wce._core")]
pub struct Forest(trees::Forest);

#[pymethods]
impl Forest {
    /// A row of `nodes` is a feature, a threshold or value, and two children.
    #[new]
    fn new(nodes: PyReadonlyArray2<f64>, roots: Vec<u32>, width: usize) -> PyResult<Self> {
        let nodes = nodes.as_slice()?.as_chunks().0.iter().map(|&[feature, number, low, high]| {
            Node { feature: feature as u32, number, children: [low as u32, high as u32] }
        });
        trees::Forest::new(nodes.collect(), roots, width).map(Self).map_err(raise)
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f32>,
    ) -> PyResult<Vector<'py, f64>> {
        require(rows.is_c_contiguous() && rows.shape()[1] == self.0.width.max(1), "wrong columns")?;
        let values = rows.as_slice()?;
        Ok(py.detach(|| self.0.predict(values)).into_pyarray(py))
    }
}
