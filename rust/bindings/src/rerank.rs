//! Parses, features of hypotheses, their quality, and their new order.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::quality::{self, Metric};
use wce_core::rerank::{self, Extractor, Group, ranking};
use wce_core::syntax::{self, Brackets, ConllU};
use wce_core::write::{lines, lists};

use crate::batch::Batch;
use crate::calls::{self, Vector, convert, raise, require};
use crate::files::PlainLines;
use crate::gil::without_gil;
use crate::lexicon::Tables;
use crate::model::Judge;

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Parses {
    trees: syntax::Parses,
    conllu: ConllU,
    brackets: Brackets,
    lines: usize,
}

#[pymethods]
impl Parses {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Gives whether a bracket is still open.
    fn add_lines(&mut self, py: Python, lines: Vec<String>, bracketed: bool) -> PyResult<bool> {
        let add = |line: &String| {
            self.lines += 1;
            match bracketed {
                true => self.brackets.add(line, &mut self.trees),
                false => self.conllu.add(line, &mut self.trees),
            }
            .map_err(|error| error.at(self.lines))
        };
        without_gil(py, || lines.iter().try_for_each(add)).map_err(raise)?;
        Ok(self.brackets.is_open())
    }

    fn add(&mut self, tokens: Vec<(String, String, String, usize)>) -> PyResult<()> {
        let token = |(word, tag, universal, head)| syntax::Token { word, tag, universal, head };
        let tokens: Vec<_> = tokens.into_iter().map(token).collect();
        self.trees.insert_dependencies(&tokens).map_err(raise)
    }
}

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Matrix(rerank::Matrix);

type Arrays<'py> = (Vector<'py, u64>, Vector<'py, u64>, Vector<'py, u32>, Vector<'py, f32>);

#[pymethods]
impl Matrix {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[staticmethod]
    fn extract(
        batch: &Batch,
        groups: &Bound<PyAny>,
        lexicon: Option<&Tables>,
        parses: [Option<PyRef<Parses>>; 2],
        columns: Option<Vec<String>>,
        reviewer: Option<&Judge>,
    ) -> PyResult<Self> {
        let (py, groups) = (groups.py(), convert::<Vec<Group>>(groups).map_err(raise)?);
        let [parses, source_parses] = parses.each_ref().map(|it| it.as_ref().map(|it| &it.trees));
        let reviewer = reviewer.map(|it| &it.0);
        let lexicon = lexicon.map(|it| &*it.0);
        let extractor = Extractor { groups: &groups, lexicon, parses, source_parses, reviewer };
        without_gil(py, || extractor.extract(&batch.0, columns.as_deref())).map(Self).map_err(raise)
    }

    fn append(&mut self, py: Python, other: &Self) {
        without_gil(py, || self.0.append(&other.0));
    }

    fn has_prefix(&self, prefix: &str) -> bool {
        self.0.names.words().any(|name| name.starts_with(prefix))
    }

    /// The names and the arrays, which it gives up so that they need no copy.
    fn take<'py>(&mut self, py: Python<'py>) -> (Vec<String>, Arrays<'py>) {
        let rerank::Matrix { names, list_starts, row_starts, columns, values } =
            std::mem::take(&mut self.0);
        let starts = (list_starts.into_pyarray(py), row_starts.into_pyarray(py));
        let arrays = (starts.0, starts.1, columns.into_pyarray(py), values.into_pyarray(py));
        (names.words().map(String::from).collect(), arrays)
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Weights(rerank::Weights);

#[pymethods]
impl Weights {
    #[new]
    fn new(weights: Vec<(String, f64)>) -> Self {
        Self(rerank::Weights(weights.into_iter().collect()))
    }

    fn scores<'py>(&self, py: Python<'py>, matrix: &Matrix) -> Vector<'py, f64> {
        without_gil(py, || self.0.scores(&matrix.0)).into_pyarray(py)
    }
}

#[pyfunction]
pub fn statistics<'py>(
    batch: &Batch,
    metric: &Bound<'py, PyAny>,
) -> PyResult<calls::Matrix<'py, u32>> {
    let (py, metric) = (metric.py(), convert::<Metric>(metric).map_err(raise)?);
    calls::matrix(
        py,
        without_gil(py, || metric.statistics(&batch.0)).map_err(raise)?,
        metric.width(),
    )
}

#[pyfunction]
pub fn metric_scores<'py>(
    rows: PyReadonlyArray2<f64>,
    metric: &Bound<'py, PyAny>,
    single: bool,
) -> PyResult<Vector<'py, f64>> {
    let (py, metric) = (metric.py(), convert::<Metric>(metric).map_err(raise)?);
    require(rows.is_c_contiguous() && rows.shape()[1] == metric.width(), "not that metric's rows")?;
    let scores = rows.as_slice()?.chunks(metric.width()).map(|row| metric.score(row, single));
    Ok(PyArray1::from_iter(py, scores))
}

#[pyfunction]
pub fn delta_bleu<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<u32>,
    starts: PyReadonlyArray1<u64>,
    lists: PyReadonlyArray1<u32>,
) -> PyResult<Vector<'py, f64>> {
    let (rows, starts, lists) = (rows.as_slice()?, starts.as_slice()?, lists.as_slice()?);
    Ok(without_gil(py, || quality::bleu::deltas(rows, starts, lists)).into_pyarray(py))
}

/// The `most` best of each list.
fn ranked<'a>(
    batch: &'a Batch,
    scores: Option<PyReadonlyArray1<f64>>,
    most: usize,
) -> PyResult<Vec<ranking::Ranking<'a>>> {
    let scores = scores.as_ref().map(|it| it.as_slice()).transpose()?;
    let mut rankings = ranking::rank(&batch.0, scores).map_err(raise)?;
    rankings.iter_mut().for_each(|list| list.hypotheses.truncate(most));
    Ok(rankings)
}

/// For each list, its id and the text, score and first place of its `most` best.
#[pyfunction]
pub fn rankings<'py>(
    py: Python<'py>,
    batch: &Batch,
    scores: Option<PyReadonlyArray1<f64>>,
    most: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let tuples = ranked(batch, scores, most)?.into_iter().map(|list| {
        let best = list.hypotheses.iter();
        let best = best.map(|&(it, score)| (batch.0.text(it.passage), (score, it.place)));
        let (texts, (scores, places)): (Vec<_>, (Vec<_>, Vec<_>)) = best.collect();
        (&list.sentence.id, texts, scores, places)
    });
    Ok(pythonize::pythonize(py, &tuples.collect::<Vec<_>>())?)
}

/// The `top` of each list, with their file's own tags. A shorter list is filled up with empty lines.
#[pyfunction]
pub fn best_lines(
    batch: &Batch,
    scores: Option<PyReadonlyArray1<f64>>,
    top: usize,
) -> PyResult<PlainLines> {
    let rankings = ranked(batch, scores, top)?;
    let best = rankings.iter().flat_map(|list| (0..top).map(|at| list.hypotheses.get(at)));
    let texts = best.map(|chosen| match chosen {
        Some((it, _)) => batch.0.native_text(it).unwrap_or(batch.0.text(it.passage)),
        None => "",
    });
    Ok(lines::PlainLines::of(texts).into())
}

#[pyfunction]
pub fn ranking_lines(
    py: Python,
    batch: &Batch,
    scores: Option<PyReadonlyArray1<f64>>,
    most: usize,
) -> PyResult<Vec<u8>> {
    let all = ranked(batch, scores, most)?;
    Ok(without_gil(py, || {
        lines::json(&all.iter().map(|it| lists::record(&batch.0, it)).collect::<Vec<_>>())
    }))
}
