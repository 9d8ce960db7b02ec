//! From bytes or objects to batches.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use wce_core::lists::{self, Record};
use wce_core::read::{self, FORMATS, FormatGuard, Lines, Splitter};

use crate::batch::Batch;
use crate::calls::{InputError, convert, raise, warn};
use crate::filter::Dialect;
use crate::gil::{give_way, without_gil};
use crate::given_lists::GivenLists;
use crate::settings::Settings;
use crate::sides::SideLines;
use crate::tables::TableLayout;
use crate::texts::Texts;
use crate::tokens::TokenArrays;

#[pyfunction]
pub fn input_formats() -> Vec<&'static str> {
    FORMATS.iter().rev().flat_map(|format| (format.names)()).copied().collect()
}

/// Whether this is the header of a table of MQM ratings, which the core reads.
#[pyfunction]
pub fn is_mqm(header: &str) -> bool {
    FORMATS.iter().any(|it| (it.names)() == ["mqm"] && (it.recognizes)(header.as_bytes()))
}

/// A text file on its way in, to be taken as lines or as chunks of lists.
#[pyclass(module = "wce._core")]
pub struct Stream {
    lines: Lines,
    splitter: Splitter,
    format_guard: FormatGuard,
    file: Option<File>,
}

#[pymethods]
impl Stream {
    /// A plain file is read from its `path`, which saves copying it. Any other is fed.
    #[new]
    fn new(settings: &Settings, path: Option<PathBuf>) -> PyResult<Self> {
        let (format, settings) = (settings.format.as_deref(), settings.current()?);
        let splitter = Splitter::new(FORMATS, format, settings).map_err(raise)?;
        let mut file = path.map(File::open).transpose()?;
        // A name such as /dev/fd/3 may share its position with a reader that has looked ahead.
        file.as_mut().map(File::rewind).transpose()?;
        Ok(Self {
            lines: Lines::new(&settings),
            splitter,
            format_guard: FormatGuard::default(),
            file,
        })
    }

    #[getter]
    fn ended(&self) -> bool {
        self.lines.has_ended()
    }

    /// Gives the position in the file.
    fn read(&mut self, py: Python, most: usize) -> PyResult<u64> {
        let Some(file) = &mut self.file else { return Ok(0) };
        Ok(without_gil(py, || self.lines.fill(&*file, most).and_then(|()| file.stream_position()))?)
    }

    /// No bytes at all end the stream.
    fn feed(&mut self, bytes: &[u8]) {
        self.lines.feed(bytes);
    }

    /// Lines that are to be `sentences` must not be in any other format.
    fn lines(&mut self, sentences: bool) -> PyResult<Texts> {
        if sentences {
            self.format_guard.check(&self.lines).map_err(raise)?;
        }
        let split = |text: String, first_line| {
            Ok(Texts(read::numbered(&text, first_line).map(|(_, line)| line).collect()))
        };
        self.lines.take(self.lines.whole().len()).parse(split).map_err(raise)
    }

    /// The whole lines as bytes, with their ends. They are taken, unless the caller only `peeks`.
    fn raw_lines<'py>(
        &mut self,
        py: Python<'py>,
        sentences: bool,
        peeks: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        if sentences {
            self.format_guard.check(&self.lines).map_err(raise)?;
        }
        let end = self.lines.whole().len();
        let block = if peeks { self.lines.peek(end) } else { self.lines.take(end) };
        PyList::new(py, block.raw_lines().map_err(raise)?)
    }

    fn read_as_table(&mut self, dialect: &Dialect) {
        self.splitter.read_as_table(dialect.0.clone());
    }

    fn read_as_json(&mut self, layout: &TableLayout) {
        self.splitter.read_as_json(layout.0.clone());
    }

    fn chunk(&mut self) -> PyResult<Option<Chunk>> {
        Ok(self.splitter.cut(&mut self.lines).map_err(raise)?.map(Chunk::from))
    }
}

fn replace<T: serde::de::DeserializeOwned>(
    field: &mut Option<T>,
    name: &str,
    value: Option<&Bound<PyAny>>,
) -> PyResult<()> {
    let Some(value) = value else { return Ok(()) };
    let named = |error| raise(wce_core::Error::new(format!("{name}: {error}")));
    *field = Some(convert(value).map_err(named)?);
    Ok(())
}

/// The arrays of a `TokenLists`, which must hold one sentence.
fn token_arrays<'py>(item: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, TokenArrays>>> {
    if item.is_instance_of::<PyList>() || !item.get_type().hasattr("_arrays")? {
        return Ok(None);
    }
    if let count @ (0 | 2..) = item.len()? {
        let cause = format!("the TokenLists has {count} sentences; use the call for a corpus");
        return Err(raise(wce_core::Error::new(cause)));
    }
    Ok(Some(item.getattr("_arrays")?.cast_into()?))
}

/// One sentence as a batch of one. It has no line for errors to name.
#[pyfunction]
#[pyo3(signature = (settings, item, scores, source = None, translation = None, word_features = None, pseudo_references = None))]
pub fn single(
    settings: &Settings,
    item: &Bound<PyAny>,
    scores: Option<&Bound<PyAny>>,
    source: Option<&Bound<PyAny>>,
    translation: Option<&Bound<PyAny>>,
    word_features: Option<&Bound<PyAny>>,
    pseudo_references: Option<&Bound<PyAny>>,
) -> PyResult<Batch> {
    let arrays = token_arrays(item)?;
    let (mut lists, mut of_arrays) = (GivenLists::default(), Record::default());
    if arrays.is_none() {
        lists.add(item, 0, settings.reading.keeps_fields)?;
    }
    let record = lists.last_record().unwrap_or(&mut of_arrays);
    let settings = settings.current()?;
    replace(&mut record.scores, "scores", scores)?;
    replace(&mut record.source, "source", source)?;
    replace(&mut record.translation, "translation", translation)?;
    replace(&mut record.word_features, "word_features", word_features)?;
    replace(&mut record.pseudo_references, "pseudo_references", pseudo_references)?;
    let batch = match arrays {
        Some(arrays) => arrays.get().single(item.py(), record, settings),
        None => without_gil(item.py(), || lists.fill_batch(0, settings)),
    };
    let mut batch = batch.map_err(raise)?;
    batch.settle().map_err(raise)?;
    batch.warnings.0.iter().try_for_each(|warning| warn(item.py(), &warning.message))?;
    Ok(Batch(batch))
}

/// Copies each list as it comes, since a generator may reuse its objects.
#[pyclass(module = "wce._core")]
pub struct Collector {
    settings: lists::Settings,
    lists: GivenLists,
    /// Those that workers have made batches of. They come back here to be freed and used again,
    /// since two threads in one of the allocator's arenas can be slower than one alone.
    spent: Arc<Mutex<Vec<GivenLists>>>,
    first_index: usize,
}

#[pymethods]
impl Collector {
    #[new]
    fn new(settings: &Settings) -> PyResult<Self> {
        Ok(Self {
            settings: settings.current()?,
            lists: GivenLists::default(),
            spent: Arc::default(),
            first_index: 0,
        })
    }

    /// Copies lists until it has `enough`, and gives their size, in hypotheses of a usual length.
    ///
    /// Each of the `items` is a line and a list. `placed` makes the error for a fault in one.
    fn fill(
        &mut self,
        mut items: Bound<PyIterator>,
        enough: usize,
        placed: &Bound<PyAny>,
    ) -> PyResult<usize> {
        let (py, mut held) = (items.py(), 0);
        while held < enough
            && let Some(numbered) = items.next()
        {
            give_way(py);
            let (line, item): (usize, Bound<PyAny>) = numbered?.extract()?;
            match self.lists.add(&item, line, self.settings.reading.keeps_fields) {
                Ok(size) => held += 1 + size,
                Err(error) if error.is_instance_of::<InputError>(py) => {
                    return Err(PyErr::from_value(placed.call1((error, line, item))?));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(held)
    }

    /// With `more` sentences after the lists, which take all that they hold from side lines.
    #[pyo3(signature = (more = 0))]
    fn cut(&mut self, more: usize) -> Chunk {
        let mut next = self.spent.lock().unwrap().pop().unwrap_or_default();
        next.clear();
        let mut lists = std::mem::replace(&mut self.lists, next);
        let (first, settings, spent) = (self.first_index, self.settings, self.spent.clone());
        self.first_index += lists.len() + more;
        let parse = move || {
            let batch = lists.fill_batch(first, settings);
            spent.lock().unwrap().push(lists);
            batch
        };
        read::Chunk::new(first..self.first_index, parse).into()
    }
}

#[pyclass(module = "wce._core")]
pub struct Chunk {
    unscanned: Option<read::Chunk>,
    /// The number of lines that it needs from each side file.
    #[pyo3(get)]
    size: usize,
    #[pyo3(get)]
    first_id: Option<u64>,
    #[pyo3(get)]
    is_blank: bool,
}

impl From<read::Chunk> for Chunk {
    fn from(chunk: read::Chunk) -> Self {
        Self {
            size: chunk.indices.len(),
            first_id: chunk.first_id,
            is_blank: chunk.is_blank,
            unscanned: Some(chunk),
        }
    }
}

#[pymethods]
impl Chunk {
    fn shorten(&mut self, size: usize) {
        self.size = self.size.min(size);
        self.unscanned.iter_mut().for_each(|it| it.indices.end = it.indices.start + self.size);
    }

    /// For each sentence, before the side lines join it: its id, line, source and translation,
    /// and whether it is a line of Batch output.
    fn heads<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let Some(chunk) = &mut self.unscanned else { return Ok(PyList::empty(py).into_any()) };
        let indices = chunk.indices.clone();
        let heads = |batch: &lists::Batch| {
            let mut listed = batch.sentences.iter().peekable();
            let heads = indices.map(|index| match listed.next_if(|it| it.index == index) {
                Some(it) => {
                    let source = it.raw_source.map(|source| batch.get(source));
                    (it.id.clone(), it.line, source, batch.text(batch.judged(it)), it.is_request)
                }
                None => (lists::Id::Number(index as i64), index + 1, None, "", false),
            });
            pythonize::pythonize(py, &heads.collect::<Vec<_>>())
        };
        Ok(chunk.look(heads).map_err(raise)??)
    }

    /// What its reader passed over, as a batch's warnings are.
    fn warnings(&mut self) -> PyResult<Vec<(String, usize, usize)>> {
        let warnings = self.unscanned.as_mut().map(|it| it.look(|batch| batch.warnings.0.clone()));
        let warnings = warnings.transpose().map_err(raise)?.into_iter().flatten();
        Ok(warnings.map(|it| (it.message, it.first_line, it.sentences)).collect())
    }

    /// It empties the `side` lines, so that they need no copy.
    fn scan(&mut self, py: Python, side: Option<PyRefMut<SideLines>>) -> PyResult<Batch> {
        let side = side.map(|mut it| std::mem::take(&mut it.0)).unwrap_or_default();
        let chunk = self.unscanned.take().ok_or(wce_core::Error::new("a chunk is scanned once"));
        without_gil(py, || chunk?.scan(side)).map(Batch).map_err(raise)
    }
}
