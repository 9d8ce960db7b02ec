//! What a file says of a segment, and what the opening of a corpus shows of them all.

use serde::{Deserialize, Deserializer};

use crate::language::Language;

/// A catalog's flag for the syntax of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Printf,
    NoPrintf,
    Qt,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Declared {
    #[serde(deserialize_with = "if_known")]
    pub source_language: Option<Language>,
    #[serde(deserialize_with = "if_known")]
    pub target_language: Option<Language>,
    /// Its state says that it has not been translated.
    pub is_new: bool,
    pub flag: Option<Flag>,
    /// For a plural form: whether it stands for so few counts that it may say the count in words.
    pub spells_count: Option<bool>,
}

/// Files have tags of their own, such as `x-pseudo`, which say nothing.
fn if_known<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Language>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.and_then(|tag| Language::of(&tag)))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usual {
    pub source_language: Option<Language>,
    pub target_language: Option<Language>,
    /// A translation's length over its source's, where there were enough of them.
    pub length_ratio: Option<f32>,
    /// How unlike each other the outputs of one source are, where there were enough pools.
    pub distance: Option<f32>,
}
