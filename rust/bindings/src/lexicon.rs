//! Lexicons, their training, and their parts as arrays.

use std::sync::Arc;

use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use wce_core::lexicon::{self, Table, Vocabulary, import};

use wce_core::text::script::UNSPLIT;

use crate::calls::{convert, interruptible, raise, require, warn};
use crate::gil::without_gil;
use crate::settings::{Settings, Tokenizer};

type TableIn<'py, P = f32> =
    (PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, P>);
type TableOut<'py, P = f32> =
    (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<P>>);

type Sent<'py> = (TableOut<'py, f64>, usize);

fn table_in<P: Element + Copy>((offsets, givens, probabilities): TableIn<P>) -> PyResult<Table<P>> {
    Ok(Table {
        offsets: offsets.as_slice()?.to_vec(),
        givens: givens.as_slice()?.to_vec(),
        probabilities: probabilities.as_slice()?.to_vec(),
    })
}

fn table_out<'py, P: Element>(py: Python<'py>, table: &Table<P>) -> TableOut<'py, P> {
    (
        PyArray1::from_slice(py, &table.offsets),
        PyArray1::from_slice(py, &table.givens),
        PyArray1::from_slice(py, &table.probabilities),
    )
}

#[pyclass(frozen, module = "wce._core")]
pub struct Tables(pub Arc<lexicon::Lexicon>);

#[pymethods]
impl Tables {
    #[new]
    fn new(source: &str, target: &str, forward: TableIn, reverse: TableIn) -> PyResult<Self> {
        let (source, target) = (Vocabulary::from_lines(source), Vocabulary::from_lines(target));
        let lexicon = lexicon::Lexicon::new(source, target, table_in(forward)?, table_in(reverse)?);
        Ok(Self(lexicon.map_err(raise)?.into()))
    }

    /// What the constructor takes.
    fn parts<'py>(&self, py: Python<'py>) -> (String, String, TableOut<'py>, TableOut<'py>) {
        let lexicon::Lexicon { source, target, forward, reverse, .. } = &*self.0;
        (source.to_lines(), target.to_lines(), table_out(py, forward), table_out(py, reverse))
    }

    /// The numbers of source words, target words, forward pairs and reverse pairs.
    fn sizes(&self) -> (usize, usize, usize, usize) {
        let lexicon::Lexicon { source, target, forward, reverse, .. } = &*self.0;
        (source.size() - 1, target.size() - 1, forward.givens.len(), reverse.givens.len())
    }

    fn respelt(&self, py: Python, tokenizer: &Tokenizer) -> PyResult<Self> {
        Ok(Self(without_gil(py, || import::respelt(&self.0, tokenizer.0)).map_err(raise)?.into()))
    }

    fn probability(&self, target: &str, source: &str) -> f64 {
        self.0.probability(target, source)
    }

    fn reverse_probability(&self, source: &str, target: &str) -> f64 {
        self.0.reverse_probability(source, target)
    }
}

#[pyclass(module = "wce._core")]
pub struct Bitext(lexicon::Bitext);

#[pymethods]
impl Bitext {
    #[new]
    #[pyo3(signature = (settings, threads, source_words = "", target_words = ""))]
    fn new(
        settings: &Settings,
        threads: usize,
        source_words: &str,
        target_words: &str,
    ) -> PyResult<Self> {
        let known = [source_words, target_words].map(Vocabulary::from_lines);
        let settings = settings.current()?;
        let bitext =
            lexicon::Bitext::new(settings.tokenizer, settings.limits.words, threads, known);
        bitext.map(Self).map_err(raise)
    }

    fn add(
        &mut self,
        py: Python,
        sources: Vec<PyBackedStr>,
        targets: Vec<PyBackedStr>,
    ) -> PyResult<()> {
        require(sources.len() == targets.len(), "each source needs a target")?;
        let [sources, targets] =
            [&sources, &targets].map(|lines| lines.iter().map(|line| &**line).collect::<Vec<_>>());
        without_gil(py, || self.0.add(&sources, &targets)).map_err(raise)
    }

    fn __len__(&self) -> usize {
        self.0.pairs()
    }

    fn vocabularies(&self, py: Python) -> PyResult<(String, String)> {
        if self.0.looks_unsplit() {
            warn(py, UNSPLIT)?;
        }
        Ok(self.0.vocabularies().map(Vocabulary::to_lines).into())
    }

    /// With `reuse`, it takes the earlier counts' memory, and leaves them empty.
    fn expected_counts(
        &self,
        py: Python,
        earlier: Option<Bound<Counts>>,
        reuse: bool,
    ) -> PyResult<Counts> {
        let earlier = earlier.map(|it| {
            if reuse { std::mem::take(&mut it.borrow_mut().0) } else { it.borrow().0.clone() }
        });
        interruptible(py, |control| self.0.expected_counts(earlier, control)).map(Counts)
    }
}

/// One iteration's expected counts, forward and reverse.
#[pyclass(module = "wce._core")]
pub struct Counts([lexicon::Counts; 2]);

#[pymethods]
impl Counts {
    #[new]
    fn new(forward: (TableIn<f64>, usize), reverse: (TableIn<f64>, usize)) -> PyResult<Self> {
        let of =
            |(table, givens)| PyResult::Ok(lexicon::Counts::from_table(&table_in(table)?, givens));
        Ok(Self([of(forward)?, of(reverse)?]))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Sent<'py>, Sent<'py>) {
        self.0.each_ref().map(|it| (table_out(py, &it.to_table()), it.givens)).into()
    }

    fn __iadd__(&mut self, py: Python, other: &Self) {
        without_gil(py, || {
            self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours.add(theirs))
        });
    }

    fn tables(&self, py: Python, source: &str, target: &str) -> Tables {
        let words = [source, target].map(Vocabulary::from_lines);
        Tables(without_gil(py, || lexicon::Lexicon::of_counts(words, &self.0)).into())
    }
}

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct WordTable(import::Columns);

#[pymethods]
impl WordTable {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(&mut self, py: Python, lines: Vec<String>) -> PyResult<()> {
        without_gil(py, || lines.iter().try_for_each(|line| self.0.add(line))).map_err(raise)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn holds_ids(&self) -> bool {
        self.0.holds_ids()
    }

    fn name_ids(&mut self, column: usize, lines: Vec<String>) -> PyResult<()> {
        require(column < 2, "there are two columns of words")?;
        self.0.name_ids(column, &lines).map_err(raise)
    }

    fn writer<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.0.writer().map_err(raise)?)?)
    }

    fn lexicon(&self, reverse: Option<PyRef<Self>>, writer: &Bound<PyAny>) -> PyResult<Tables> {
        let (py, writer) = (writer.py(), convert(writer).map_err(raise)?);
        let reverse = reverse.as_ref().map(|columns| &columns.0);
        without_gil(py, || import::import(&self.0, reverse, writer))
            .map(|it| Tables(it.into()))
            .map_err(raise)
    }
}
