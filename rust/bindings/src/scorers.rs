//! The kinds of trained classifier, and the parts that they are made of.
//!
//! Each can be pickled, since Dask and scikit-learn send them between processes.

use numpy::{
    IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use wce_core::classify::{self, Bins, Node, Numbering};
use wce_core::pls::Design;

use crate::calls::{Matrix, Vector, matrix, raise, require};
use crate::gil::without_gil;
use crate::pls::{Values, with_design};
use crate::words::{Words, with_words};

/// What all kinds have in common: they give an output for each row.
#[pyclass(frozen, subclass, module = "wce._core")]
pub struct Scorer(pub classify::Scorer);

#[pymethods]
impl Scorer {
    #[pyo3(signature = (values, words = None))]
    fn __call__<'py>(
        &self,
        py: Python<'py>,
        values: Values,
        words: Option<Words>,
    ) -> PyResult<Vector<'py, f64>> {
        let outputs = |words: &[&str]| {
            with_design!(&values, false, |design| {
                let has_words = words.len() == design.rows() || !self.0.reads_words();
                require(has_words && self.0.fits(design.columns), "the rows do not fit")?;
                Ok(without_gil(py, || self.0.outputs(design, words)).into_pyarray(py))
            })
        };
        words
            .filter(|_| self.0.reads_words())
            .map_or_else(|| outputs(&[]), |it| with_words(&it, outputs))
    }
}

#[pyclass(frozen, extends = Scorer, module = "wce._core")]
pub struct Linear(classify::Linear);

#[pymethods]
impl Linear {
    #[new]
    fn new(weights: Vec<f64>, intercept: f64, interactions: bool) -> PyClassInitializer<Self> {
        let linear = classify::Linear { weights, intercept, interactions };
        let scorer = Scorer(classify::Scorer::Linear(linear.clone()));
        PyClassInitializer::from(scorer).add_subclass(Self(linear))
    }

    fn __getnewargs__(&self) -> (&[f64], f64, bool) {
        (self.weights(), self.intercept(), self.interactions())
    }

    #[getter]
    fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    #[getter]
    fn intercept(&self) -> f64 {
        self.0.intercept
    }

    #[getter]
    fn interactions(&self) -> bool {
        self.0.interactions
    }
}

#[pyclass(frozen, extends = Scorer, module = "wce._core")]
pub struct Bayes(classify::Bayes);

impl Bayes {
    pub fn of(bayes: classify::Bayes) -> PyClassInitializer<Self> {
        let scorer = Scorer(classify::Scorer::Bayes(bayes.clone()));
        PyClassInitializer::from(scorer).add_subclass(Self(bayes))
    }
}

#[pymethods]
impl Bayes {
    #[new]
    fn new(
        vocabulary: &str,
        counts: PyReadonlyArray1<u32>,
        bins: usize,
        lows: PyReadonlyArray1<f64>,
        highs: PyReadonlyArray1<f64>,
        discount: f64,
    ) -> PyResult<PyClassInitializer<Self>> {
        Ok(Self::of(classify::Bayes {
            words: Numbering::from_lines(vocabulary),
            counts: counts.to_vec()?,
            bins: Bins { count: bins, lows: lows.to_vec()?, highs: highs.to_vec()? },
            discount,
        }))
    }

    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> (String, Vector<'py, u32>, usize, Vector<'py, f64>, Vector<'py, f64>, f64) {
        let (lows, highs) = (self.lows(py), self.highs(py));
        (self.vocabulary(), self.counts(py), self.bins(), lows, highs, self.discount())
    }

    #[getter]
    fn vocabulary(&self) -> String {
        self.0.words.to_lines()
    }

    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> Vector<'py, u32> {
        PyArray1::from_slice(py, &self.0.counts)
    }

    #[getter]
    fn bins(&self) -> usize {
        self.0.bins.count
    }

    #[getter]
    fn lows<'py>(&self, py: Python<'py>) -> Vector<'py, f64> {
        PyArray1::from_slice(py, &self.0.bins.lows)
    }

    #[getter]
    fn highs<'py>(&self, py: Python<'py>) -> Vector<'py, f64> {
        PyArray1::from_slice(py, &self.0.bins.highs)
    }

    #[getter]
    fn discount(&self) -> f64 {
        self.0.discount
    }
}

#[pyclass(frozen, get_all, extends = Scorer, module = "wce._core")]
pub struct Boosted {
    linear: Py<Linear>,
    forest: Py<Forest>,
    rates: Py<WordRates>,
}

#[pymethods]
impl Boosted {
    #[new]
    fn new(
        linear: Py<Linear>,
        forest: Py<Forest>,
        rates: Py<WordRates>,
    ) -> PyClassInitializer<Self> {
        let scorer = classify::Scorer::Boosted(
            forest.get().0.clone(),
            rates.get().0.clone(),
            linear.get().0.clone(),
        );
        PyClassInitializer::from(Scorer(scorer)).add_subclass(Self { linear, forest, rates })
    }

    fn __getnewargs__(&self) -> (&Py<Linear>, &Py<Forest>, &Py<WordRates>) {
        (&self.linear, &self.forest, &self.rates)
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Forest(classify::Forest);

#[pymethods]
impl Forest {
    #[new]
    fn new(nodes: PyReadonlyArray2<f64>, roots: Vec<u32>, width: usize) -> PyResult<Self> {
        let node = |&[feature, number, low, high]: &[f64; 4]| Node {
            feature: feature as u32,
            number,
            children: [low as u32, high as u32],
        };
        let nodes = nodes.as_slice()?.as_chunks().0.iter().map(node).collect();
        classify::Forest::new(nodes, roots, width).map(Self).map_err(raise)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Matrix<'py, f64>, &[u32], usize)> {
        Ok((self.nodes(py)?, self.roots(), self.width()))
    }

    #[getter]
    fn nodes<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, f64>> {
        let row = |&Node { feature, number, children: [low, high] }: &Node| {
            [feature.into(), number, low.into(), high.into()]
        };
        matrix(py, self.0.nodes().iter().flat_map(row).collect(), 4)
    }

    #[getter]
    fn roots(&self) -> &[u32] {
        self.0.roots()
    }

    #[getter]
    fn width(&self) -> usize {
        self.0.width
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct WordRates(pub classify::WordRates);

#[pymethods]
impl WordRates {
    #[new]
    fn new(vocabulary: &str, counts: PyReadonlyArray2<f64>, base_rate: f64) -> PyResult<Self> {
        let counts = counts.as_slice()?.as_chunks().0.to_vec();
        Ok(Self(classify::WordRates {
            words: Numbering::from_lines(vocabulary),
            counts,
            base_rate,
        }))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(String, Matrix<'py, f64>, f64)> {
        Ok((self.vocabulary(), self.counts(py)?, self.base_rate()))
    }

    #[getter]
    fn vocabulary(&self) -> String {
        self.0.words.to_lines()
    }

    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, f64>> {
        matrix(py, self.0.counts.as_flattened().to_vec(), 2)
    }

    #[getter]
    fn base_rate(&self) -> f64 {
        self.0.base_rate
    }
}
