//! Named checks for errors that are not one doubtful word. A check is a file, and a row here.

mod addition;
mod glossary;
mod issue;
mod languages;
mod negation;
mod negators;
mod number;
mod number_words;
mod numerals;
mod omission;
mod placeholder;
mod prose;
mod reading;
mod repetition;
mod segment;
mod signs;
#[cfg(test)]
mod tests;
mod untranslated;
mod word_lists;

pub use glossary::Glossary;
use issue::Found;
pub use issue::Issue;
pub use reading::Readings;
use segment::Segment;

use crate::lists::{Batch, Sentence};
use crate::meaning::Coverage;
use crate::pool::Pool;

type Check = fn(&Segment, &Glossary) -> Vec<Found>;

/// What a check compares the translation with. Without that, it can find nothing.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    Nothing,
    SourceOrOthers,
    Source,
}

const CHECKS: [(&str, Needs, Check); 8] = [
    ("omission", Needs::SourceOrOthers, |it, _| omission::check(it).into_iter().collect()),
    ("addition", Needs::SourceOrOthers, |it, _| addition::check(it).into_iter().collect()),
    ("untranslated", Needs::SourceOrOthers, |it, _| untranslated::check(it).into_iter().collect()),
    ("repetition", Needs::Nothing, |it, _| repetition::check(it).into_iter().collect()),
    ("number", Needs::SourceOrOthers, |it, _| number::check(it)),
    ("negation", Needs::SourceOrOthers, |it, _| negation::check(it).into_iter().collect()),
    ("placeholder", Needs::SourceOrOthers, |it, _| placeholder::check(it)),
    ("glossary", Needs::Source, |it, glossary| glossary.check(it)),
];

pub fn needs() -> [(&'static str, Needs); CHECKS.len()] {
    CHECKS.map(|(kind, needs, _)| (kind, needs))
}

pub fn kinds() -> [&'static str; CHECKS.len()] {
    CHECKS.map(|it| it.0)
}

#[derive(Clone, Debug, Default)]
pub struct Checks {
    pub off: Vec<String>,
    pub glossary: Glossary,
}

impl Checks {
    pub fn run<'a>(
        &self,
        batch: &'a Batch,
        sentence: &'a Sentence,
        pool: &Pool<'a>,
        coverage: Option<&Coverage<'a>>,
        readings: &mut Readings<'a>,
    ) -> Vec<Issue> {
        let segment = Segment::of(batch, sentence, pool, coverage, readings);
        let on = CHECKS.iter().filter(|(kind, ..)| !self.off.iter().any(|it| it == kind));
        let found = on.flat_map(|&(kind, _, check)| {
            check(&segment, &self.glossary).into_iter().map(move |it| (kind, it))
        });
        let issues = found.map(|(kind, it)| match it.issue(kind, segment.text) {
            issue if kind == "omission" => omission::with_source(issue, &segment),
            issue => issue,
        });
        issues.collect()
    }
}
