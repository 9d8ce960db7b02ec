//! The errors that people marked.

use serde::{Deserialize, Serialize};

pub const MOST_PENALTY: f64 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[serde(alias = "Minor", alias = "MINOR")]
    Minor,
    #[serde(alias = "Major", alias = "MAJOR", alias = "critical", alias = "Critical")]
    Major,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Minor => "minor",
            Self::Major => "major",
        }
    }
}

/// In characters.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Marked {
    pub start: usize,
    pub end: usize,
    pub severity: Severity,
}

/// One person's view of one translation.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Rating {
    pub errors: Vec<Marked>,
    #[serde(default)]
    pub omissions: usize,
}

impl Rating {
    fn majors(&self) -> usize {
        self.omissions.min(25)
            + self.errors.iter().filter(|it| it.severity == Severity::Major).count()
    }

    pub fn has_major(&self) -> bool {
        self.majors() > 0
    }

    pub fn penalty(&self) -> f64 {
        let minors = self.errors.iter().filter(|it| it.severity == Severity::Minor).count();
        ((minors + 5 * self.majors()) as f64).min(MOST_PENALTY)
    }

    /// The worst mark on each of a text's characters.
    pub fn by_character(&self, length: usize) -> Vec<Option<Severity>> {
        let mut marks = vec![None; length];
        for error in &self.errors {
            let own = marks.iter_mut().take(error.end).skip(error.start);
            own.for_each(|it| *it = Some(error.severity).max(*it));
        }
        marks
    }
}
