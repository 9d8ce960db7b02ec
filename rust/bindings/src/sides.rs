//! The lines of the files beside the lists, on their way to a chunk.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use wce_core::lists::{Entry, Side};
use wce_core::read::row_text;
use wce_core::text::Texts;
use wce_core::{Error, Input, Limits};

use crate::calls::{convert_named, raise_for_environment};
use crate::texts;

/// Another engine's translation, with the form that it has in its own file if that differs.
#[pyclass(frozen, module = "wce._core")]
pub struct EngineText(Entry);

#[pymethods]
impl EngineText {
    #[new]
    fn new(text: String, native: Option<String>) -> Self {
        Self(Entry { text, native, ..Entry::default() })
    }
}

/// The translations of the engine at this place, which are all plain lines or all `EngineText`s.
fn engine_entries((place, lines): (usize, &Bound<PyAny>)) -> PyResult<Vec<Entry>> {
    if lines.get_item(0).is_ok_and(|first| first.is_instance_of::<EngineText>()) {
        let texts: Vec<PyRef<EngineText>> = lines.extract()?;
        return Ok(texts.iter().map(|it| it.0.clone()).collect());
    }
    convert_named(&format!("others[{place}]"), Some(lines))
}

/// A file's lines come packed, and an iterable's as a list.
fn packed(lines: &Bound<PyAny>) -> PyResult<Texts> {
    match lines.cast::<texts::Texts>() {
        Ok(texts) => Ok(texts.borrow().0.clone()),
        Err(_) => lines.try_iter()?.map(|line| line?.extract::<PyBackedStr>()).collect(),
    }
}

/// A file's texts, and the bytes that they were read from, if its `lines` are still bytes.
///
/// Such a line that cannot be read has no text, and adds to the `faults`.
fn texts_of(
    lines: Option<&Bound<PyAny>>,
    input: Input,
    faults: &mut Vec<(usize, Error)>,
) -> PyResult<(Option<Texts>, Vec<Vec<u8>>)> {
    let is_raw =
        |lines: &&Bound<PyAny>| lines.get_item(0).is_ok_and(|it| it.is_instance_of::<PyBytes>());
    let Some(raw) = lines.filter(is_raw) else {
        return Ok((lines.map(packed).transpose()?, Vec::new()));
    };
    let raw: Vec<Vec<u8>> = raw.extract()?;
    let limit = Limits::from_environment().map_err(raise_for_environment)?.line_bytes;
    let texts = raw.iter().enumerate().map(|(at, line)| match row_text(line, &limit) {
        Ok(text) => text.trim_end_matches(['\r', '\n']),
        Err(error) => {
            faults.push((at, error.within(input)));
            ""
        }
    });
    Ok((Some(texts.collect()), raw))
}

/// The lines that go with one chunk, from each of the files beside the lists.
#[pyclass(module = "wce._core")]
pub struct SideLines(pub Side);

#[pymethods]
impl SideLines {
    #[new]
    #[pyo3(signature = (*, source, translations, written, references, tags, word_features, others, systems, all))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        source: Option<&Bound<PyAny>>,
        translations: Option<&Bound<PyAny>>,
        written: &Bound<PyAny>,
        references: Vec<Bound<PyAny>>,
        tags: Option<&Bound<PyAny>>,
        word_features: Vec<Bound<PyAny>>,
        others: Vec<Bound<PyAny>>,
        systems: &Bound<PyAny>,
        all: bool,
    ) -> PyResult<Self> {
        let mut faults = Vec::new();
        let (source, raw_source) = texts_of(source, Input::Source, &mut faults)?;
        let (translations, raw_translations) =
            texts_of(translations, Input::Translations, &mut faults)?;
        Ok(Self(Side {
            source,
            translations,
            raw_source,
            raw_translations,
            faults,
            written: convert_named("written", Some(written))?,
            references: references.iter().map(packed).collect::<PyResult<_>>()?,
            tags: tags.map(packed).transpose()?,
            word_features: word_features.iter().map(packed).collect::<PyResult<_>>()?,
            others: others.iter().enumerate().map(engine_entries).collect::<PyResult<_>>()?,
            systems: convert_named("systems", Some(systems))?,
            all,
        }))
    }
}
