//! The lines of the files beside the lists, on their way to a chunk.

use pyo3::prelude::*;
use wce_core::lists::{Entry, Side};

use crate::calls::convert_named;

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
        references: &Bound<PyAny>,
        tags: Option<&Bound<PyAny>>,
        word_features: &Bound<PyAny>,
        others: Vec<Bound<PyAny>>,
        systems: &Bound<PyAny>,
        all: bool,
    ) -> PyResult<Self> {
        Ok(Self(Side {
            source: convert_named("source", source)?,
            translations: convert_named("translations", translations)?,
            written: convert_named("written", Some(written))?,
            references: convert_named("references", Some(references))?,
            tags: convert_named("tags", tags)?,
            word_features: convert_named("word_features", Some(word_features))?,
            others: others.iter().enumerate().map(engine_entries).collect::<PyResult<_>>()?,
            systems: convert_named("systems", Some(systems))?,
            all,
        }))
    }
}
