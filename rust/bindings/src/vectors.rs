//! An encoder's vectors, on their way into a batch.

use std::sync::Arc;

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::lists::vectors;

use crate::calls::{raise, require};

#[pyclass(frozen, module = "wce._core")]
pub struct Encoded(pub Arc<vectors::Encoded>);

#[pymethods]
impl Encoded {
    #[new]
    fn new(text: &str, pieces: Vec<[usize; 2]>, values: PyReadonlyArray2<f32>) -> PyResult<Self> {
        require(values.is_c_contiguous(), "each piece needs a row")?;
        let encoded = vectors::Encoded::new(text, &pieces, values.as_slice()?, values.shape()[1]);
        Ok(Self(Arc::new(encoded.map_err(raise)?)))
    }

    #[getter]
    fn bytes(&self) -> usize {
        2 * (self.0.values.len() + self.0.width)
    }
}
