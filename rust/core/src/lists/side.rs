//! Joins lists with the lines of the files that go beside them.

use std::ops::Range;

use super::batch::Batch;
use super::json;
use super::sentence::{Hypothesis, Id, Sentence};
use crate::error::{Error, Input, Result};
use crate::text::{trim, words};

/// How the lines of the translations are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Written {
    #[default]
    Text,
    Json,
    /// Text that the tokenizer has cleaned before. Cleaning twice would undo `&amp;lt;` twice.
    Clean,
}

/// A line for each index of a chunk, from each file that is given. They replace a list's own.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Side {
    pub source: Option<Vec<String>>,
    pub translations: Option<Vec<String>>,
    pub written: Written,
    pub references: Vec<Vec<String>>,
    pub tags: Option<Vec<String>>,
    pub word_features: Vec<Vec<String>>,
}

impl Batch {
    pub fn join(&mut self, side: Side, indices: Range<usize>) -> Result<()> {
        let mut files = [&side.source, &side.translations, &side.tags]
            .into_iter()
            .flatten()
            .chain(&side.references)
            .chain(&side.word_features)
            .peekable();
        if files.peek().is_none() {
            return Ok(());
        }
        if files.any(|lines| lines.len() != indices.len()) {
            return Err(Error::new("the side lines do not match the lists"));
        }
        let mut listed = std::mem::take(&mut self.sentences).into_iter().peekable();
        let reading = self.settings.reading;
        for (at, index) in indices.enumerate() {
            let next_line = listed.peek().map_or(0, |sentence| sentence.line);
            let mut sentence =
                listed.next_if(|sentence| sentence.index == index).unwrap_or_else(|| {
                    let id = Id::Number((index as u64).saturating_add(reading.first_id) as i64);
                    Sentence::new(id, index, next_line, reading.samples)
                });
            self.attach(&mut sentence, &side, at).map_err(|error| error.at(index + 1))?;
            self.sentences.push(sentence);
        }
        Ok(())
    }

    fn attach(&mut self, sentence: &mut Sentence, side: &Side, at: usize) -> Result<()> {
        if let Some(lines) = &side.source {
            self.set_source(sentence, &lines[at]).map_err(|e| e.within(Input::Source))?;
        }
        if let Some(lines) = &side.translations {
            let line = &lines[at];
            let given = match side.written {
                Written::Text => self.given(trim(line).to_owned().into()),
                Written::Json => json::parse(line, &self.settings).and_then(|it| self.given(it)),
                Written::Clean => {
                    let text = self.append(line);
                    self.keyed(text).map(|passage| Hypothesis { passage, ..Hypothesis::default() })
                }
            };
            sentence.given = Some(given.map_err(|e| e.within(Input::Translations))?);
        }
        if !side.references.is_empty() {
            sentence.references.clear();
        }
        for (file, lines) in side.references.iter().enumerate() {
            let passage = self.append_passage(trim(&lines[at]));
            sentence.references.push(passage.map_err(|e| e.within(Input::Reference(file)))?);
        }
        if side.translations.is_some() || !side.word_features.is_empty() {
            sentence.word_features.clear();
        }
        for (file, lines) in side.word_features.iter().enumerate() {
            let values = words(&lines[at]).map(|it| it.parse().unwrap_or(f64::NAN)).collect();
            self.add_word_feature(sentence, values)
                .map_err(|e| e.within(Input::WordFeatures(file)))?;
        }
        if let Some(lines) = &side.tags {
            sentence.tags = Some((lines[at].clone(), Input::Tags, sentence.index + 1));
        }
        Ok(())
    }
}
