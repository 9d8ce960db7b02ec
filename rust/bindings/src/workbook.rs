//! The sheets and cells of an XLSX file.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use wce_core::Limits;
use wce_core::read::workbook::{self, Cell};

use crate::calls::raise;
use crate::gil::without_gil;

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct ValueCell {
    shown: String,
    /// A number or a truth value.
    value: Py<PyAny>,
    number_format: Option<String>,
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct FormulaCell {
    formula: String,
}

/// Most cells are text, so those are plain strings.
fn cell(py: Python, cell: Cell) -> PyResult<Py<PyAny>> {
    match cell {
        Cell::Text(text) => text.into_py_any(py),
        Cell::Number(shown, value, format) => {
            ValueCell { shown, value: value.into_py_any(py)?, number_format: Some(format) }
                .into_py_any(py)
        }
        Cell::Truth(shown, value) => {
            ValueCell { shown, value: value.into_py_any(py)?, number_format: None }.into_py_any(py)
        }
        Cell::Formula(formula) => FormulaCell { formula }.into_py_any(py),
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Worksheet {
    name: String,
    is_hidden: bool,
    rows: Vec<(u32, Vec<Py<PyAny>>)>,
    columns: Vec<u32>,
}

fn worksheet(py: Python, sheet: workbook::Sheet) -> PyResult<Py<Worksheet>> {
    let workbook::Sheet { name, is_hidden, rows, columns } = sheet;
    let rows = rows.into_iter().map(|(number, cells)| {
        Ok((number, cells.into_iter().map(|it| cell(py, it)).collect::<PyResult<_>>()?))
    });
    Py::new(py, Worksheet { name, is_hidden, rows: rows.collect::<PyResult<_>>()?, columns })
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Workbook {
    sheets: Vec<Py<Worksheet>>,
    extras: Vec<&'static str>,
}

#[pyfunction]
pub fn read_workbook(py: Python, content: &[u8]) -> PyResult<Workbook> {
    let book =
        without_gil(py, || workbook::read(content, Limits::from_environment()?)).map_err(raise)?;
    Ok(Workbook {
        sheets: book.sheets.into_iter().map(|it| worksheet(py, it)).collect::<PyResult<_>>()?,
        extras: book.extras.into_iter().collect(),
    })
}
