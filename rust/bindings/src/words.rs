//! Reads the words that Python keeps in a NumPy array of objects.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

pub type Words<'py> = PyReadonlyArray1<'py, Py<PyAny>>;

pub fn with_words<T>(words: &Words, work: impl FnOnce(&[&str]) -> PyResult<T>) -> PyResult<T> {
    let held = words.as_slice()?.iter().map(|word| word.extract::<PyBackedStr>(words.py()));
    let held: Vec<_> = held.collect::<PyResult<_>>()?;
    work(&held.iter().map(|word| &**word).collect::<Vec<_>>())
}
