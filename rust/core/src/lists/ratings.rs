//! The errors that people marked. They are parsed only where a job needs them.

use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::json;
use super::sentence::{Hypothesis, Sentence};
use crate::error::{Error, Result, refuse};

pub const MOST_PENALTY: f64 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[serde(alias = "Minor", alias = "MINOR")]
    Minor,
    #[serde(alias = "Major", alias = "MAJOR", alias = "critical", alias = "Critical")]
    Major,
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

#[derive(Default, Deserialize)]
struct Rated {
    ratings: Option<Vec<Rating>>,
}

/// A plain string has no ratings.
fn ratings_in(entry: &serde_json::Value) -> Result<Vec<Rating>> {
    let rated = if entry.is_object() { Rated::deserialize(entry) } else { Ok(Rated::default()) };
    rated
        .map(|it| it.ratings.unwrap_or_default())
        .map_err(|it| Error::new(format!("ratings: {it}")))
}

impl Batch {
    /// For each sentence, the ratings of the hypothesis that it judges.
    pub fn ratings(&self) -> Result<Vec<Vec<Rating>>> {
        let mut parsed = (None, serde_json::Value::Null);
        let of = |sentence: &Sentence, parsed: &mut (_, serde_json::Value)| {
            let Some((whole, judged)) = sentence.whole.zip(sentence.translation()) else {
                return Ok(Vec::new());
            };
            if parsed.0 != Some(whole) {
                *parsed = (
                    Some(whole),
                    json::parse(&json::without_nan(self.get(whole)), &self.settings)?,
                );
            }
            let ratings = ratings_in(match judged.place {
                Hypothesis::GIVEN => &parsed.1["translation"],
                place => &parsed.1["hypotheses"][place as usize],
            })?;
            let length = self.get(judged.passage.text).chars().count();
            let mut errors = ratings.iter().flat_map(|it| &it.errors);
            if let Some(Marked { start, end, .. }) =
                errors.find(|it| it.start > it.end || it.end > length)
            {
                refuse!(
                    "an error runs from {start} to {end}, in a text of {length} characters; offsets count characters, and not bytes"
                );
            }
            Ok(ratings)
        };
        self.sentences
            .iter()
            .map(|it| of(it, &mut parsed).map_err(|error: Error| error.at(it.line)))
            .collect()
    }

    /// For each judged word, summed over its ratings: its characters, the marked, and the major.
    pub fn marks(&self, ratings: &[Vec<Rating>]) -> Vec<[f32; 3]> {
        let mut counts = Vec::new();
        for (sentence, ratings) in self.sentences.iter().zip(ratings) {
            let text = self.get(sentence.judged().text);
            let places: Vec<_> = text.char_indices().collect();
            let marks: Vec<_> = ratings.iter().map(|it| it.by_character(places.len())).collect();
            for span in self.spans(sentence.judged()) {
                let own = places.partition_point(|it| it.0 < span.start)
                    ..places.partition_point(|it| it.0 < span.end);
                let own = own.filter(|&at| !places[at].1.is_whitespace());
                let all = own.flat_map(|at| marks.iter().map(move |marks| marks[at]));
                let count = |least| all.clone().filter(|it| *it >= least).count() as f32;
                counts.push([None, Some(Severity::Minor), Some(Severity::Major)].map(count));
            }
        }
        counts
    }
}
