//! What every call into the core needs: its arguments, its errors, and a way to stop it.

use std::fmt::Display;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use wce_core::{Control, Error, Input};

use crate::gil::without_gil;
use crate::objects::{Object, Objects};

pyo3::import_exception!(wce.errors, InputError);

pyo3::import_exception!(wce.errors, OptionError);

/// For a fault in an environment variable, which no file is to be blamed for.
pub fn raise_for_environment(error: Error) -> PyErr {
    OptionError::new_err(error.cause)
}

pub fn warn(py: Python, message: &str) -> PyResult<()> {
    py.import("wce.errors")?.call_method1("warn", (message,)).map(drop)
}

/// The Python side swaps the role for the name of a file, where there is one.
pub fn raise(error: Error) -> PyErr {
    let role = match error.input {
        Input::Main => None,
        Input::Source => Some("source".to_owned()),
        Input::Translations => Some("translations".to_owned()),
        Input::Reference(index) => Some(format!("references {}", index + 1)),
        Input::WordFeatures(index) => Some(format!("word_features {}", index + 1)),
        Input::Other(index) => Some(format!("others {}", index + 1)),
        Input::Tags => Some("tags".to_owned()),
    };
    InputError::new_err((error.cause, role, error.line.filter(|&line| line > 0)))
}

type FaultAtPath<E> = serde_path_to_error::Error<E>;

fn converted<T: DeserializeOwned>(object: Object) -> Result<T, FaultAtPath<impl Display + use<T>>> {
    // Tracking the field's name is slow, so it waits for a failure.
    T::deserialize(object.clone()).or_else(|_| serde_path_to_error::deserialize(object))
}

fn described(error: &FaultAtPath<impl Display>) -> String {
    // A field of our own readers' has a name that would tell a user nothing.
    match error.path().iter().next() {
        Some(Segment::Map { key }) if key.starts_with("wce:") => error.inner().to_string(),
        _ => error.to_string(),
    }
}

pub fn convert_object<T: DeserializeOwned>(object: Object) -> wce_core::Result<T> {
    converted(object).map_err(|error| Error::new(described(&error)))
}

pub fn convert<T: DeserializeOwned>(object: &Bound<PyAny>) -> wce_core::Result<T> {
    convert_object(Objects::default().read(object))
}

/// Converts what the user gave as `name`, so that an error says where the fault is.
pub fn convert_named<T>(name: &str, given: Option<&Bound<PyAny>>) -> PyResult<T>
where
    T: DeserializeOwned + Default,
{
    let Some(given) = given else { return Ok(T::default()) };
    converted(Objects::default().read(given)).map_err(|error| {
        // The path of a fault inside a list starts with its index, as in `scores[2]`.
        let is_in_list = matches!(error.path().iter().next(), Some(Segment::Seq { .. }));
        let separator = if is_in_list { "" } else { ": " };
        raise(Error::new(format!("{name}{separator}{}", described(&error))))
    })
}

/// An argument that Python gives as plain values.
pub struct Plain<T>(pub T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Plain<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        convert(&object).map(Self).map_err(raise)
    }
}

/// The state of an object that is pickled.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("its keys are strings or numbers")
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn require(condition: bool, message: &'static str) -> PyResult<()> {
    if condition { Ok(()) } else { Err(PyValueError::new_err(message)) }
}

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

pub fn matrix<T: Element>(py: Python, values: Vec<T>, width: usize) -> PyResult<Matrix<T>> {
    let rows = values.len() / width.max(1);
    values.into_pyarray(py).reshape([rows, width])
}

/// Spares short work the cost of a thread.
pub fn interruptible_if<T: Send>(
    py: Python,
    is_long: bool,
    work: impl FnOnce(&Control) -> wce_core::Result<T> + Send,
) -> PyResult<T> {
    if is_long {
        return interruptible(py, work);
    }
    without_gil(py, || work(&Control::default())).map_err(raise)
}

/// Runs long work on another thread, while this one watches for Ctrl-C.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Control) -> wce_core::Result<T> + Send,
) -> PyResult<T> {
    let control = &Control::default();
    without_gil(py, || {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = scope.spawn(move || {
                let _running = running;
                work(control)
            });
            while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| {
                    py.check_signals()?;
                    py.import("wce.base.parallel")?.call_method0("stop_if_abandoned").map(drop)
                })
                .inspect_err(|_| control.stop())?;
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(raise)
        })
    })
}
