//! The errors that people marked, and what other models say.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};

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
    /// In place of the sum of the errors' usual weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<f64>,
    /// For the whole translation, on any scale where higher is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

/// Another model's view of one translation.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Judgment {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<Marked>>,
}

impl Judgment {
    pub fn as_rating(&self) -> Rating {
        Rating { errors: self.errors.clone().unwrap_or_default(), ..Rating::default() }
    }
}

/// Refuses an error that does not lie within the text.
pub(super) fn check_places(errors: &[Marked], text: &str) -> Result<()> {
    let length = text.chars().count();
    match errors.iter().find(|it| it.start > it.end || it.end > length) {
        Some(Marked { start, end, .. }) => refuse!(
            "an error runs from {start} to {end}, in a text of {length} characters; \
             offsets count characters, and not bytes"
        ),
        None => Ok(()),
    }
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
        self.penalty.unwrap_or((minors + 5 * self.majors()) as f64).clamp(0.0, MOST_PENALTY)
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
