//! One sentence as JSON or a caller's objects give it.

use serde::{Deserialize, Deserializer};

use super::entry::{Entry, Strings};
use super::metadata::Metadata;
use super::options::Convention;
use super::sentence::Id;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "an object with \"hypotheses\"")]
pub struct Record {
    pub id: Option<Id>,
    pub source: Option<String>,
    pub translation: Option<Entry>,
    pub hypotheses: Option<Vec<Entry>>,
    /// In place of `hypotheses`, where each id is a word.
    pub token_ids: Option<Vec<Vec<i64>>>,
    /// A score for each hypothesis, in place of their own.
    pub scores: Option<Vec<Option<f64>>>,
    /// The hypotheses are already best first, whatever their scores say.
    pub ranked: bool,
    pub samples: bool,
    /// The texts are as a person wrote or saved them, so nothing in them is a decoder's mark.
    #[serde(rename = "wce:verbatim")]
    pub verbatim: bool,
    /// The source with its file's own tags.
    #[serde(rename = "wce:native_source")]
    pub native_source: Option<String>,
    /// For a plural form of gettext's, whichever of `msgid` and `msgid_plural` is not its source.
    #[serde(rename = "wce:other_source")]
    pub other_source: Option<String>,
    #[serde(rename = "wce:metadata")]
    pub metadata: Metadata,
    /// It is a line of Batch output, whose lines come in any order.
    #[serde(skip)]
    pub is_request: bool,
    #[serde(alias = "references")]
    pub reference: Option<Strings>,
    pub pseudo_references: Option<Strings>,
    pub tags: Option<Strings>,
    pub group: Option<Id>,
    pub word_features: Option<Vec<Vec<f64>>>,
    #[serde(skip)]
    pub(crate) convention: Convention,
    /// The name of each field that is not ours, and whether it is a hypothesis's.
    #[serde(skip)]
    pub unknown: Vec<(String, bool)>,
    /// The record as JSON, if it has such fields and they are to be written again.
    #[serde(skip)]
    pub whole: Option<String>,
    #[serde(skip)]
    pub warnings: Vec<&'static str>,
    /// The memory of the source that it had last, if it is used for one sentence after another.
    #[serde(skip)]
    pub spare_source: String,
}

impl Record {
    pub fn of(hypotheses: Vec<Entry>) -> Self {
        Self { hypotheses: Some(hypotheses), ..Self::default() }
    }

    /// As `deserialize`, with a look at the fields that it passes over.
    pub fn read<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let mut unknown = Vec::new();
        let record: Self = serde_ignored::deserialize(from, |path| {
            if let serde_ignored::Path::Map { parent, key } = path {
                let field = (key, !matches!(parent, serde_ignored::Path::Root));
                unknown
                    .extend(Some(field).filter(|it| unknown.len() < 64 && !unknown.contains(it)));
            }
        })?;
        Ok(Self { unknown, ..record })
    }

    /// Whether it has any of a sentence's `Extras`.
    #[inline(always)]
    pub(super) fn has_extras(&self) -> bool {
        let texts = [&self.whole, &self.native_source, &self.other_source];
        let lists = [&self.pseudo_references, &self.tags];
        texts.iter().any(|it| it.is_some())
            || lists.iter().any(|it| it.is_some())
            || self.group.is_some()
            || self.word_features.is_some()
    }

    /// Copies this `source` in. It allocates nothing if the record has had one as long before.
    pub fn set_source(&mut self, source: Option<&str>) {
        self.source = source.map(|text| {
            text.clone_into(&mut self.spare_source);
            std::mem::take(&mut self.spare_source)
        });
    }

    /// Copies these `scores` in, unless it has its own.
    pub fn fall_back_on(&mut self, scores: Option<&[f64]>) {
        if self.scores.is_none() {
            self.scores = scores.map(|it| it.iter().copied().map(Some).collect());
        }
    }
}
