//! Watches whether the texts that were paired by line belong together.

use pyo3::prelude::*;
use wce_core::pairing::{self, Role};

use crate::batch::Batch;
use crate::gil::without_gil;

/// A batch's texts as the watch needs them. Any thread may make them.
#[pyclass(frozen, module = "wce._core")]
pub struct Sketches(pairing::Sketches);

#[pymethods]
impl Sketches {
    #[new]
    fn new(py: Python, batch: &Batch) -> Self {
        Self(without_gil(py, || pairing::Sketches::of(&batch.0)))
    }
}

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct PairingMonitor(pairing::PairingMonitor);

#[pymethods]
impl PairingMonitor {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(&mut self, py: Python, sketches: &Sketches) {
        without_gil(py, || self.0.add(&sketches.0));
    }

    /// Gives at most one finding for each partner, and the number of partners.
    fn findings(&mut self) -> (Vec<Finding>, usize) {
        let (findings, partners) = self.0.findings();
        (findings.into_iter().map(Finding::from).collect(), partners)
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
#[derive(Clone)]
pub struct Partner {
    role: &'static str,
    engine: Option<String>,
}

impl From<Role> for Partner {
    fn from(role: Role) -> Self {
        match role {
            Role::Source => Self { role: "source", engine: None },
            Role::Reference => Self { role: "reference", engine: None },
            Role::Lists => Self { role: "lists", engine: None },
            Role::Engine(name) => Self { role: "engine", engine: Some(name.into()) },
        }
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Shifted {
    partner: Partner,
    from_index: usize,
    from_line: usize,
    lines: isize,
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct CopiesSource {
    partner: Partner,
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct OtherLanguage {
    partner: Partner,
    language: &'static str,
    expected: &'static str,
}

#[derive(IntoPyObject)]
enum Finding {
    Shifted(Shifted),
    CopiesSource(CopiesSource),
    OtherLanguage(OtherLanguage),
}

impl From<pairing::Finding> for Finding {
    fn from(finding: pairing::Finding) -> Self {
        match finding {
            pairing::Finding::Shifted { partner, shift } => Self::Shifted(Shifted {
                partner: partner.into(),
                from_index: shift.from.index,
                from_line: shift.from.line,
                lines: shift.lines,
            }),
            pairing::Finding::CopiesSource { partner } => {
                Self::CopiesSource(CopiesSource { partner: partner.into() })
            }
            pairing::Finding::OtherLanguage { partner, language, expected } => {
                Self::OtherLanguage(OtherLanguage { partner: partner.into(), language, expected })
            }
        }
    }
}
