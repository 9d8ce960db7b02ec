//! One hypothesis as JSON or a caller's objects give it.

use std::collections::BTreeMap;
use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::ratings::{Judgment, Rating};

/// A hypothesis: a string, or an object with `text`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(remote = "Self")]
pub struct Entry {
    #[serde(deserialize_with = "text_or_null")]
    pub text: String,
    /// The inner `None` is a `null`, which JSON writers put for minus infinity.
    #[serde(default, deserialize_with = "present")]
    pub score: Option<Option<f64>>,
    pub tokens: Option<Vec<CompactString>>,
    pub token_logprobs: Option<Vec<Option<f64>>>,
    pub features: Option<BTreeMap<String, f64>>,
    pub finish_reason: Option<CompactString>,
    pub system: Option<serde_json::Value>,
    pub ratings: Option<Vec<Rating>>,
    pub judges: Option<BTreeMap<String, Judgment>>,
    /// The rest of a `|||` line.
    pub decoder_fields: Option<String>,
    /// The text with its file's own tags, where `text` has placeholders for them.
    #[serde(rename = "wce:native")]
    pub native: Option<String>,
}

impl Entry {
    pub fn missing() -> Self {
        Self { finish_reason: Some("empty".into()), ..Self::default() }
    }
}

fn text_or_null<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<String, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_else(|| NULL.into()))
}

/// Stands for a `null` text, until the rest of its object has been read.
const NULL: &str = "\0";

fn present<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(from).map(Some)
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

// An untagged enum would do, but its errors hide which field is wrong.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        struct Shapes;
        impl<'de> Visitor<'de> for Shapes {
            type Value = Entry;

            fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
                to.write_str("a hypothesis: a string, or an object with \"text\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Entry, E> {
                Ok(text.to_owned().into())
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> std::result::Result<Entry, M::Error> {
                let entry = Entry::deserialize(de::value::MapAccessDeserializer::new(map))?;
                Ok(if entry.text == NULL { Entry::missing() } else { entry })
            }

            fn visit_none<E: de::Error>(self) -> std::result::Result<Entry, E> {
                self.visit_unit()
            }

            fn visit_unit<E: de::Error>(self) -> std::result::Result<Entry, E> {
                Ok(Entry::missing())
            }
        }
        from.deserialize_any(Shapes)
    }
}

/// One string or several.
#[derive(Clone, Debug)]
pub struct Strings(pub Vec<String>);

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        struct Shapes;
        impl<'de> Visitor<'de> for Shapes {
            type Value = Vec<String>;

            fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
                to.write_str("a string or a list of strings")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Self::Value, E> {
                Ok(vec![text.to_owned()])
            }

            fn visit_seq<S: SeqAccess<'de>>(
                self,
                items: S,
            ) -> std::result::Result<Self::Value, S::Error> {
                let all = Vec::<Option<String>>::deserialize(
                    de::value::SeqAccessDeserializer::new(items),
                )?;
                Ok(all.into_iter().map(Option::unwrap_or_default).collect())
            }
        }
        from.deserialize_any(Shapes).map(Self)
    }
}
