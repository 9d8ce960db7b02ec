//! Joins lists with the lines of the files that go beside them.

use std::ops::Range;

use super::batch::Batch;
use super::entry::Entry;
use super::finish::Marks;
use super::ids::in_digits;
use super::json;
use super::passages::Passage;
use super::sentence::{Hypothesis, Id, Sentence};
use crate::error::{Error, Input, Result};
use crate::text::script::{UNSPLIT, looks_unsplit};
use crate::text::{Boundaries, Texts, trim, words};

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
#[derive(Clone, Debug, Default)]
pub struct Side {
    pub source: Option<Texts>,
    pub translations: Option<Texts>,
    pub written: Written,
    pub references: Vec<Texts>,
    pub tags: Option<Texts>,
    pub word_features: Vec<Texts>,
    /// Other engines' translations, which join the list.
    pub others: Vec<Vec<Entry>>,
    /// The name of the list's own engine, and then of each other.
    pub systems: Vec<String>,
    /// Whether each hypothesis is judged in turn, as a sentence of its own.
    pub all: bool,
    /// The bytes of the source's and the translations' lines, if the job rejects bad ones by themselves.
    pub raw_source: Vec<Vec<u8>>,
    pub raw_translations: Vec<Vec<u8>>,
    /// The place among the lines of each that could not be read, with the cause.
    pub faults: Vec<(usize, Error)>,
}

impl Batch {
    pub fn join(&mut self, side: Side, indices: Range<usize>) -> Result<()> {
        let mut files = [&side.source, &side.translations, &side.tags]
            .into_iter()
            .flatten()
            .chain(&side.references)
            .chain(&side.word_features)
            .map(Texts::len)
            .chain(side.others.iter().map(Vec::len))
            .peekable();
        if files.peek().is_none() {
            return Ok(());
        }
        if files.any(|count| count != indices.len()) {
            return Err(Error::new("the side lines do not match the lists"));
        }
        let faults = side.faults.iter().map(|(at, error)| (indices.start + at, error.clone()));
        self.rows.faults.extend(faults.map(|(index, error)| (index, error.at(index + 1))));
        let mut listed = std::mem::take(&mut self.sentences).into_iter().peekable();
        let reading = self.settings.reading;
        for (at, index) in indices.enumerate() {
            let next_line = listed.peek().map_or(index + 1, |sentence| sentence.line);
            let mut sentence =
                listed.next_if(|sentence| sentence.index == index).unwrap_or_else(|| {
                    let id = Id::Number((index as u64).saturating_add(reading.first_id) as i64);
                    Sentence::new(id, index, next_line, reading.samples)
                });
            let attached =
                self.attach(&mut sentence, &side, at).map(|()| self.sentences.push(sentence));
            self.or_reject(attached, index, index + 1)?;
        }
        self.rows.source = side.raw_source;
        if side.translations.is_some() {
            self.rows.translations = side.raw_translations;
        }
        Ok(())
    }

    /// Looks at the whole sentences, once all their parts have come.
    pub fn settle(&mut self) -> Result<()> {
        self.make_comparable()?;
        let mut sentences = std::mem::take(&mut self.sentences);
        let splits_at_spaces = self.settings.tokenizer.tokenize == Boundaries::Whitespace
            && !self.settings.reading.is_raw;
        for sentence in &mut sentences {
            if !sentence.references.is_empty() {
                self.drop_blank_references(sentence);
            }
            if splits_at_spaces
                && let judged @ Passage::Text(_) = self.judged(sentence)
                && looks_unsplit(self.text(judged))
            {
                self.warnings.add(UNSPLIT, sentence.line);
            }
        }
        self.sentences = sentences;
        Ok(())
    }

    /// A blank among several references is a missing one. If all are blank, they stay, with a warning.
    fn drop_blank_references(&mut self, sentence: &mut Sentence) {
        let Range { start, end } = sentence.references;
        let mut kept = start;
        for at in start..end {
            if self.has_words(self.references[at as usize]) {
                self.references.swap(kept as usize, at as usize);
                kept += 1;
            }
        }
        if kept > start {
            sentence.references.end = kept;
        } else if self.has_words(self.judged(sentence)) {
            let message = "the reference is blank, so every word counts as wrong";
            self.warnings.add(message, sentence.line);
        }
    }

    /// Writes the hypotheses' ids as text, if a translation or another engine's output is text.
    /// Only then can their words be compared.
    fn make_comparable(&mut self) -> Result<()> {
        let is_text = |it: &Hypothesis| matches!(it.passage, Passage::Text(1..));
        if self.passages.ids.is_none() || !self.passages.has_texts() {
            return Ok(());
        }
        let given = self.sentences.iter().flat_map(|sentence| &sentence.given);
        if !self.hypotheses.iter().chain(given).any(is_text) {
            return Ok(());
        }
        let Some(ids) = self.passages.ids.take() else { return Ok(()) };
        for hypothesis in &mut self.hypotheses {
            if let Passage::Ids(row) = hypothesis.passage {
                let text = self.passages.append(&in_digits(ids.row(row as usize)));
                hypothesis.passage = self.passages.add(text);
                self.passages.find_words(hypothesis.passage, &self.settings)?;
            }
        }
        Ok(())
    }

    fn name_if_unnamed(&mut self, hypothesis: &mut Hypothesis, name: Option<&String>) {
        if let Some(name) = name.filter(|_| self.system(hypothesis).is_none()) {
            self.set_system(hypothesis, name);
        }
    }

    fn add_others(&mut self, sentence: &mut Sentence, side: &Side, at: usize) -> Result<()> {
        let mut list = self.list(sentence).to_vec();
        // An engine that gave nothing is still the one that is judged.
        if self.translation(sentence).is_none() {
            list.push(Hypothesis::default());
        }
        if let Some(own) = sentence.given.as_mut().or(list.first_mut()) {
            self.name_if_unnamed(own, side.systems.first());
        }
        for (file, entries) in side.others.iter().enumerate() {
            let entry = Entry { text: trim(&entries[at].text).to_owned(), ..entries[at].clone() };
            let other = self.given(entry, Marks::AreText, "");
            let mut other = other.map_err(|e| e.within(Input::Other(file)))?;
            self.name_if_unnamed(&mut other, side.systems.get(file + 1));
            let place = sentence.offered.max(list.len());
            sentence.offered = place + 1;
            list.push(Hypothesis { place: place as u32, ..other });
        }
        self.set_list(sentence, &list);
        sentence.is_scored = false;
        Ok(())
    }

    /// Gives each hypothesis a sentence in which it is the one to judge.
    pub fn judge_all(&mut self) {
        for mut sentence in std::mem::take(&mut self.sentences) {
            if let Some(given) = sentence.given.take() {
                let is_twin = |it: &Hypothesis| {
                    self.text(it.passage) == self.text(given.passage)
                        && self.system(it) == self.system(&given)
                };
                if !self.list(&sentence).iter().any(is_twin) {
                    let list = [&[given], self.list(&sentence)].concat();
                    self.set_list(&mut sentence, &list);
                }
            }
            let members = (0..sentence.list.len().max(1)).map(Some);
            self.sentences.extend(members.map(|member| Sentence { member, ..sentence.clone() }));
        }
    }

    /// A sentence for each hypothesis of each list, and one for an empty list, as rerankers count.
    pub fn members(&self) -> Self {
        let mut members = self.without_sentences();
        let listed = |it: &Sentence| Sentence { given: None, ..it.clone() };
        members.sentences = self.sentences.iter().map(listed).collect();
        members.judge_all();
        members
    }

    fn attach(&mut self, sentence: &mut Sentence, side: &Side, at: usize) -> Result<()> {
        if let Some(lines) = &side.source {
            self.set_source(sentence, &lines[at]).map_err(|e| e.within(Input::Source))?;
            if let Some(extras) = &mut sentence.extras {
                extras.native_source = None;
            }
        }
        if let Some(lines) = &side.translations {
            let line = &lines[at];
            let source = sentence.raw_source.map_or("", |it| self.get(it)).to_owned();
            let from_decoder = Marks::UnlessIn(&source);
            let marks = if sentence.is_decoded { from_decoder } else { Marks::AreText };
            let given = match side.written {
                Written::Text => self.given(trim(line).to_owned().into(), marks, &source),
                Written::Json => json::parse(line, &self.settings)
                    .and_then(|entry| self.given(entry, from_decoder, &source)),
                Written::Clean => {
                    let given = self.append_hypothesis(line);
                    self.passages.find_words(given.passage, &self.settings).map(|()| given)
                }
            };
            sentence.given = Some(given.map_err(|e| e.within(Input::Translations))?);
        }
        if !side.others.is_empty() {
            self.add_others(sentence, side, at)?;
        }
        if !side.references.is_empty() {
            sentence.references = 0..0;
        }
        for (file, lines) in side.references.iter().enumerate() {
            self.add_reference(sentence, trim(&lines[at]))
                .map_err(|e| e.within(Input::Reference(file)))?;
        }
        if let Some(extras) = &mut sentence.extras
            && (side.translations.is_some() || !side.word_features.is_empty())
        {
            extras.word_features.clear();
        }
        for (file, lines) in side.word_features.iter().enumerate() {
            let values = words(&lines[at]).map(|it| it.parse().unwrap_or(f64::NAN)).collect();
            self.add_word_feature(sentence, values)
                .map_err(|e| e.within(Input::WordFeatures(file)))?;
        }
        if let Some(lines) = &side.tags {
            sentence.extras_mut().tags =
                Some((lines[at].to_owned(), Input::Tags, sentence.index + 1));
        }
        Ok(())
    }
}
