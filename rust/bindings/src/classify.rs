//! Classifiers on NumPy arrays, and as a model file keeps them.

use numpy::PyArrayMethods;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict};
use wce_core::classify::{
    self, Bayes, Bins, Criterion, Forest, Linear, Node, Numbering, WordRates,
};
use wce_core::pls::Design;

use crate::calls::{Matrix, Plain, Vector, matrix, raise, require};
use crate::pls::{Values, with_design};

type Floats<'py> = PyReadonlyArray1<'py, f64>;
type Bools<'py> = PyReadonlyArray1<'py, bool>;
pub type Words<'py> = PyReadonlyArray1<'py, Py<PyAny>>;

pub fn with_words<T>(words: &Words, work: impl FnOnce(&[&str]) -> PyResult<T>) -> PyResult<T> {
    let held = words.as_slice()?.iter().map(|word| word.extract::<PyBackedStr>(words.py()));
    let held: Vec<_> = held.collect::<PyResult<_>>()?;
    work(&held.iter().map(|word| &**word).collect::<Vec<_>>())
}

fn packed<'py>(py: Python<'py>, words: &Numbering) -> Bound<'py, PyAny> {
    words.to_lines().into_bytes().into_pyarray(py).into_any()
}

fn unpacked(content: &Bound<PyAny>) -> PyResult<Numbering> {
    let bytes: PyReadonlyArray1<u8> = content.get_item("vocabulary")?.extract()?;
    Ok(Numbering::from_lines(&String::from_utf8_lossy(bytes.as_slice()?)))
}

pub fn scorer_of(content: &Bound<PyAny>) -> PyResult<classify::Scorer> {
    let field = |name| content.get_item(name);
    let linear = || -> PyResult<_> {
        Ok(Linear {
            weights: field("weights")?.extract()?,
            intercept: field("intercept")?.extract()?,
            interactions: field("interactions")?.extract()?,
        })
    };
    Ok(match &*field("kind")?.extract::<PyBackedStr>()? {
        "linear" => classify::Scorer::Linear(linear()?),
        "bayes" => {
            let edge = |at: usize| field("edges")?.get_item(at);
            let (lows, highs): (Floats, Floats) = (edge(1)?.extract()?, edge(2)?.extract()?);
            classify::Scorer::Bayes(Bayes {
                words: unpacked(content)?,
                counts: field("counts")?.extract::<PyReadonlyArray1<u32>>()?.to_vec()?,
                bins: Bins {
                    count: edge(0)?.extract()?,
                    lows: lows.to_vec()?,
                    highs: highs.to_vec()?,
                },
                discount: field("discount")?.extract()?,
            })
        }
        "boosted" => {
            let table =
                |name| PyResult::Ok(field(name)?.extract::<PyReadonlyArray2<f64>>()?.to_vec()?);
            let node = |&[feature, number, low, high]: &[f64; 4]| Node {
                feature: feature as u32,
                number,
                children: [low as u32, high as u32],
            };
            let nodes = table("nodes")?.as_chunks().0.iter().map(node).collect();
            let forest = Forest::new(nodes, field("roots")?.extract()?, field("width")?.extract()?);
            let rates = WordRates {
                words: unpacked(content)?,
                counts: table("counts")?.as_chunks().0.to_vec(),
                base_rate: field("base_rate")?.extract()?,
            };
            classify::Scorer::Boosted(forest.map_err(raise)?, rates, linear()?)
        }
        other => return Err(PyKeyError::new_err(other.to_owned())),
    })
}

#[pyclass(frozen, module = "wce._core")]
pub struct Scorer {
    core: classify::Scorer,
    /// What a model file keeps.
    #[pyo3(get)]
    content: Py<PyAny>,
}

#[pymethods]
impl Scorer {
    #[new]
    fn new(content: Bound<PyAny>) -> PyResult<Self> {
        Ok(Self { core: scorer_of(&content)?, content: content.unbind() })
    }

    fn __getnewargs__(&self) -> (&Py<PyAny>,) {
        (&self.content,)
    }

    #[pyo3(signature = (values, words = None))]
    fn __call__<'py>(
        &self,
        py: Python<'py>,
        values: Values,
        words: Option<Words>,
    ) -> PyResult<Vector<'py, f64>> {
        let outputs = |words: &[&str]| {
            with_design!(&values, false, |design| {
                let has_words = words.len() == design.rows() || !self.core.reads_words();
                require(has_words && self.core.fits(design.columns), "the rows do not fit")?;
                Ok(py.detach(|| self.core.outputs(design, words)).into_pyarray(py))
            })
        };
        words
            .filter(|_| self.core.reads_words())
            .map_or_else(|| outputs(&[]), |it| with_words(&it, outputs))
    }
}

#[pyfunction]
pub fn fit_bayes(
    py: Python,
    values: Values,
    words: Words,
    correct: Bools,
    bins: usize,
    discount: f64,
    min_count: usize,
) -> PyResult<Scorer> {
    let correct = correct.as_slice()?;
    let bayes = with_words(&words, |words| {
        with_design!(&values, false, |design| {
            require([words.len(), correct.len()] == [design.rows(); 2] && bins > 0, "wrong sizes")?;
            Ok(py.detach(|| Bayes::fit(design, words, correct, (bins, discount, min_count))))
        })
    })?;
    let [lows, highs] =
        [&bayes.bins.lows, &bayes.bins.highs].map(|it| PyArray1::from_slice(py, it));
    let content = [
        ("kind", "bayes".into_bound_py_any(py)?),
        ("vocabulary", packed(py, &bayes.words)),
        ("counts", PyArray1::from_slice(py, &bayes.counts).into_any()),
        ("edges", (bins, lows, highs).into_bound_py_any(py)?),
        ("discount", discount.into_bound_py_any(py)?),
    ];
    Ok(Scorer {
        core: classify::Scorer::Bayes(bayes),
        content: content.into_py_dict(py)?.into_any().unbind(),
    })
}

/// The rates' part of a boosted scorer's content, and the columns of the `words` and the `others`.
#[pyfunction]
pub fn fit_word_rates<'py>(
    py: Python<'py>,
    words: Words,
    correct: Bools,
    others: Words,
) -> PyResult<(Bound<'py, PyDict>, Matrix<'py, f32>, Matrix<'py, f32>)> {
    require(words.len() == correct.len(), "each word needs a label")?;
    let correct = correct.as_slice()?;
    let (rates, own) =
        with_words(&words, |words| Ok(py.detach(|| WordRates::fit(words, correct))))?;
    let others =
        with_words(&others, |words| Ok(words.iter().flat_map(|it| rates.of(it)).collect()))?;
    let content = [
        ("vocabulary", packed(py, &rates.words)),
        ("counts", matrix(py, rates.counts.into_flattened(), 2)?.into_any()),
        ("base_rate", rates.base_rate.into_bound_py_any(py)?),
    ];
    Ok((content.into_py_dict(py)?, matrix(py, own.into_flattened(), 2)?, matrix(py, others, 2)?))
}

fn labelled(outputs: &Floats, correct: &Bools) -> PyResult<(Vec<f64>, Vec<bool>)> {
    require(outputs.len() == correct.len(), "each output needs a label")?;
    Ok((outputs.as_array().to_vec(), correct.as_array().to_vec()))
}

#[pyclass(frozen, module = "wce._core")]
pub struct Calibration(classify::Calibration);

#[pymethods]
impl Calibration {
    #[new]
    fn new(slope: f64, intercept: f64) -> Self {
        Self(classify::Calibration { slope, intercept })
    }

    #[getter]
    fn content<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.0)?)
    }

    fn __call__<'py>(&self, outputs: Floats<'py>) -> Vector<'py, f64> {
        PyArray1::from_iter(outputs.py(), outputs.as_array().iter().map(|&it| self.0.of(it)))
    }
}

#[pyfunction]
pub fn best_threshold(
    py: Python,
    confidences: Floats,
    correct: Bools,
    criterion: Plain<Criterion>,
) -> PyResult<f64> {
    let (confidences, correct) = labelled(&confidences, &correct)?;
    Ok(py.detach(|| classify::best_threshold(&confidences, &correct, criterion.0)))
}
