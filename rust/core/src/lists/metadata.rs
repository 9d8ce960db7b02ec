//! What a file says of a segment besides its texts, such as its languages and its format.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::excerpt;
use crate::format_strings::{Format, Formats};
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
pub struct Metadata {
    #[serde(deserialize_with = "if_known")]
    pub source_language: Option<Language>,
    #[serde(deserialize_with = "if_known")]
    pub target_language: Option<Language>,
    /// Its state says that it has not been translated.
    pub is_new: bool,
    /// It is a copy of its source, in a file that translates the same words elsewhere.
    pub has_translatable_words: bool,
    /// It is an entry of a gettext catalog.
    pub is_gettext: bool,
    pub flag: Option<Flag>,
    #[serde(deserialize_with = "known_formats")]
    pub formats: Formats,
    /// For a plural form: whether it stands for so few counts that it may say the count in words.
    pub spells_count: Option<bool>,
    /// For a plural form of gettext's: whether its source is `msgid`, and not `msgid_plural`.
    pub is_singular: bool,
    /// A person's verdict on the pair, to train on.
    #[serde(deserialize_with = "verdict")]
    pub is_bad: Option<bool>,
}

/// Files have tags of their own, such as `x-pseudo`, which say nothing.
fn if_known<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Language>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.and_then(|tag| Language::of(&tag)))
}

/// A table has truth values in many spellings, and an empty cell where nobody has judged.
fn verdict<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    let value = Value::deserialize(from)?;
    let spelt = value.as_str().map_or_else(|| value.to_string(), |it| it.trim().to_lowercase());
    match &*spelt {
        "true" | "yes" | "1" | "1.0" => Ok(Some(true)),
        "false" | "no" | "0" | "0.0" => Ok(Some(false)),
        "null" | "" => Ok(None),
        _ => Err(serde::de::Error::custom(format!(
            "the verdict is {}; give true for a bad pair, false for a good one, or nothing",
            excerpt(&spelt)
        ))),
    }
}

/// Any other format is left to the general rules for variables.
fn known_formats<'de, D: Deserializer<'de>>(from: D) -> Result<Formats, D::Error> {
    Ok(Vec::<String>::deserialize(from)?.iter().filter_map(|name| Format::named(name)).collect())
}
