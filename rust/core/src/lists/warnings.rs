//! Warnings about input that was skipped or looks wrong. They are counted, so that a run gives each once.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    pub first_line: usize,
    pub sentences: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Warnings(pub Vec<Warning>);

const KNOWN_FIELDS: &[&str] = &[
    "source",
    "translation",
    "hypotheses",
    "scores",
    "ranked",
    "samples",
    "reference",
    "references",
    "word_features",
    "group",
];
const KNOWN_DETAILS: &[&str] =
    &["score", "tokens", "token_logprobs", "features", "finish_reason", "system", "ratings"];
/// Words in their own right, which users give to fields of their own.
const LOOK_ALIKES: &[&str] = &[
    "score",
    "sample",
    "ranker",
    "groups",
    "rating",
    "stores",
    "scorer",
    "scope",
    "resource",
    "translator",
    "translated",
    "preference",
    "course",
];

impl Warnings {
    pub fn add(&mut self, message: &str, line: usize) {
        match self.0.iter_mut().find(|it| it.message == message) {
            Some(warning) => warning.sentences += 1,
            None => {
                self.0.push(Warning { message: message.to_owned(), first_line: line, sentences: 1 })
            }
        }
    }

    /// Warns of an unknown field of a sentence or a hypothesis, if its name is nearly one of ours.
    pub(super) fn unknown_field(&mut self, name: &str, of_hypothesis: bool, line: usize) {
        if let Some(meant) = field_meant_by(name, of_hypothesis) {
            self.add(&misspelt_field(name, meant), line);
        }
    }
}

pub(super) fn misspelt_field(name: &str, meant: &str) -> String {
    format!("the field {name:?} is not read; is it meant to be {meant:?}?")
}

/// The field of ours that an unknown `name` seems to be a typing error for.
pub(super) fn field_meant_by(name: &str, of_hypothesis: bool) -> Option<&'static str> {
    /// No name of ours is near this long, and the distance takes time by the square of the length.
    const TOO_LONG: usize = 20;
    /// One slip is allowed, and one more for each so many letters.
    const LETTERS_FOR_A_SLIP: usize = 9;

    let plain = name.trim().to_lowercase();
    let known = if of_hypothesis { KNOWN_DETAILS } else { KNOWN_FIELDS };
    let is_near = |known: &&str| {
        let is_variant = plain
            .strip_prefix(*known)
            .is_some_and(|it| it.starts_with(|c: char| !c.is_alphabetic()));
        !is_variant
            && plain.len() < TOO_LONG
            && strsim::damerau_levenshtein(&plain, known) <= 1 + known.len() / LETTERS_FOR_A_SLIP
    };
    let is_meant_as_it_is = LOOK_ALIKES.contains(&name) || known.contains(&name);
    known.iter().copied().find(is_near).filter(|_| !is_meant_as_it_is)
}
