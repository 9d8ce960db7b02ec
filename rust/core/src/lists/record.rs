//! One sentence as JSON or a caller's objects give it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::batch::Batch;
use super::options::{Convention, Settings};
use super::sentence::{Details, Hypothesis, Id, Passage, Sentence};
use crate::error::{Input, Result, refuse};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "an object with \"hypotheses\"")]
pub struct Record {
    pub id: Option<Id>,
    pub source: Option<String>,
    pub translation: Option<Entry>,
    pub hypotheses: Option<Vec<Entry>>,
    /// A score for each hypothesis, in place of their own.
    pub scores: Option<Vec<Option<f64>>>,
    /// The hypotheses are already best first, whatever their scores say.
    pub ranked: bool,
    pub samples: bool,
    #[serde(alias = "references")]
    pub reference: Option<Strings>,
    pub tags: Option<Strings>,
    pub group: Option<Id>,
    pub word_features: Option<Vec<Vec<f64>>>,
    #[serde(skip)]
    pub(crate) convention: Convention,
}

impl Record {
    pub fn of(hypotheses: Vec<Entry>) -> Self {
        Self { hypotheses: Some(hypotheses), ..Self::default() }
    }
}

/// A hypothesis: a string, or an object with `text`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(remote = "Self")]
pub struct Entry {
    pub text: String,
    /// The inner `None` is a `null`, which JSON writers put for minus infinity.
    #[serde(default, deserialize_with = "present")]
    pub score: Option<Option<f64>>,
    pub tokens: Option<Vec<String>>,
    pub token_logprobs: Option<Vec<Option<f64>>>,
    pub features: Option<BTreeMap<String, f64>>,
}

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
                Entry::deserialize(de::value::MapAccessDeserializer::new(map))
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
                Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
            }
        }
        from.deserialize_any(Shapes).map(Self)
    }
}

impl Batch {
    /// Each record comes with its index and its line.
    pub fn of_records(
        records: impl IntoIterator<Item = (Record, usize, usize)>,
        settings: Settings,
    ) -> Result<Self> {
        let mut batch = Self::new(settings);
        for (record, index, line) in records {
            batch.push(record, index, line).map_err(|error| error.at(line))?;
        }
        Ok(batch)
    }

    #[cfg(test)]
    pub(crate) fn of_json(lines: &[&str]) -> Self {
        let records = lines.iter().map(|line| serde_json::from_str(line).unwrap());
        let settings = Settings::new(Default::default(), Default::default()).unwrap();
        Self::of_records((0..).zip(records).map(|(at, it)| (it, at, at + 1)), settings).unwrap()
    }

    /// Adds a record as the sentence with this index, read from this line.
    pub(crate) fn push(&mut self, record: Record, index: usize, line: usize) -> Result<()> {
        let Some(entries) = record.hypotheses.or(record.translation.as_ref().map(|_| Vec::new()))
        else {
            refuse!("the object has no \"hypotheses\"");
        };
        let reading = self.settings.reading;
        let convention = record.convention.overridden_by(&reading);
        let scores = match record.scores {
            Some(scores) if scores.len() != entries.len() => {
                refuse!("{} scores for {} hypotheses", scores.len(), entries.len())
            }
            Some(scores) => scores,
            // Scores of only some hypotheses cannot be compared with the rest.
            None => {
                entries.iter().map(|entry| entry.score).collect::<Option<_>>().unwrap_or_default()
            }
        };
        let id =
            record.id.unwrap_or(Id::Number((index as u64).saturating_add(reading.first_id) as i64));
        let mut sentence = Sentence::new(id, index, line, record.samples || reading.samples);
        sentence.hypotheses =
            entries.into_iter().map(|entry| self.hypothesis(entry)).collect::<Result<_>>()?;
        if scores.iter().any(Option::is_some) {
            let worst = if convention.costs { f64::INFINITY } else { f64::NEG_INFINITY };
            for (hypothesis, score) in sentence.hypotheses.iter_mut().zip(scores) {
                hypothesis.score = score.unwrap_or(worst);
            }
        }
        self.finish(&mut sentence.hypotheses, convention, !record.ranked)?;
        sentence.given = record.translation.map(|entry| self.given(entry)).transpose()?;
        if let Some(source) = record.source {
            self.set_source(&mut sentence, &source)?;
        }
        for reference in record.reference.into_iter().flat_map(|strings| strings.0) {
            sentence.references.push(self.append_passage(&reference)?);
        }
        sentence.tags = record.tags.map(|tags| (tags.0.join(" "), Input::Main, line));
        sentence.group = record.group;
        for values in record.word_features.into_iter().flatten() {
            self.add_word_feature(&mut sentence, values)?;
        }
        self.sentences.push(sentence);
        Ok(())
    }

    /// A translation that the user gives to be judged.
    pub(super) fn given(&mut self, mut entry: Entry) -> Result<Hypothesis> {
        // WMT's files since 2022 end each translation with a mark that is not a word.
        if let Some(text) = entry.text.trim_end().strip_suffix("<EOS>") {
            entry.text = text.trim_end().to_owned();
        }
        let mut given = [self.hypothesis(entry)?];
        self.finish(
            &mut given,
            Convention::default().overridden_by(&self.settings.reading),
            false,
        )?;
        let [given] = given;
        Ok(given)
    }

    fn hypothesis(&mut self, entry: Entry) -> Result<Hypothesis> {
        let span = self.append(&entry.text);
        let logprobs = entry.token_logprobs.unwrap_or_default();
        let details = Details {
            tokens: entry.tokens.unwrap_or_default(),
            features: entry.features.into_iter().flatten().collect(),
            token_logprobs: logprobs
                .into_iter()
                .map(|value| value.unwrap_or(f64::NEG_INFINITY))
                .collect(),
        };
        let (tokens, values) = (details.tokens.len(), details.token_logprobs.len());
        if tokens > 0 && values > 0 && !details.fits(tokens) {
            refuse!("{values} token_logprobs for {tokens} tokens");
        }
        if details.token_logprobs.iter().any(|value| value.is_nan()) {
            refuse!("a token's log-probability is NaN");
        }
        if details.features.iter().any(|(_, value)| value.is_nan()) {
            refuse!("a feature is NaN");
        }
        Ok(Hypothesis {
            passage: Passage { text: span, keys: span },
            details: (tokens + values + details.features.len() > 0).then(|| Box::new(details)),
            ..Hypothesis::default()
        })
    }
}
