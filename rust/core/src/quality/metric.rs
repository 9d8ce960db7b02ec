//! The choice of a metric, and its statistics for a batch.

use super::bags::Bags;
use super::symbols::{Symbols, are_chinese};
use super::{bleu, chrf};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::lists::{Batch, Passage, Sentence};
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    Bleu,
    Chrf,
    #[serde(rename = "chrf++")]
    ChrfPlusPlus,
}

/// Where BLEU's words come from.
#[derive(Clone, Copy)]
pub(super) enum Splitting {
    /// They are those of the text options.
    Given,
    /// The text is raw, and is split as sacrebleu would. Its language may be known.
    Raw(Option<Language>),
}

impl Splitting {
    pub fn of(batch: &Batch, sentence: &Sentence) -> Self {
        let reading = batch.settings.reading;
        match reading.is_raw {
            true => Self::Raw(reading.target_language.or(sentence.metadata.target_language)),
            false => Self::Given,
        }
    }
}

impl Metric {
    pub(super) fn bags<'a>(
        self,
        texts: impl Iterator<Item = &'a str> + Clone,
        splitting: Splitting,
    ) -> Bags {
        let bags = |add: fn(&mut Symbols, &str), longest| {
            let mut symbols = Symbols::default();
            texts.clone().for_each(|text| add(&mut symbols, text));
            Bags::of(&symbols, longest)
        };
        let is_chinese = |language: Option<Language>| {
            language.map_or_else(|| are_chinese(texts.clone()), |it| it.code() == "zh")
        };
        match (self, splitting) {
            (Self::Bleu, Splitting::Given) => {
                bags(|all, text| all.add_words(words(text)), bleu::ORDER)
            }
            (Self::Bleu, Splitting::Raw(it)) if is_chinese(it) => {
                bags(Symbols::add_zh_words, bleu::ORDER)
            }
            (Self::Bleu, Splitting::Raw(_)) => bags(Symbols::add_13a_words, bleu::ORDER),
            (Self::Chrf, _) => bags(Symbols::add_characters, chrf::ORDER),
            (Self::ChrfPlusPlus, _) => {
                let mut all = bags(Symbols::add_characters, chrf::ORDER);
                all.orders.extend(bags(Symbols::add_chrf_words, chrf::WORD_ORDER).orders);
                all
            }
        }
    }

    /// The first texts of the `bags` are the `references`. Adds a row for each of the others.
    pub(super) fn push_statistics(self, bags: &Bags, references: usize, rows: &mut Vec<u32>) {
        match self {
            Self::Bleu => bleu::push_statistics(bags, references, rows),
            Self::Chrf | Self::ChrfPlusPlus => chrf::push_statistics(bags, references, rows),
        }
    }

    /// The number of statistics for one hypothesis.
    pub fn width(self) -> usize {
        match self {
            Self::Bleu => bleu::WIDTH,
            Self::Chrf => chrf::CELLS * chrf::ORDER,
            Self::ChrfPlusPlus => chrf::CELLS * chrf::MOST_ORDERS,
        }
    }

    /// Each hypothesis's statistics against its references, row by row.
    ///
    /// A sentence with no list gets one row, for the empty text, so its reference still counts.
    pub fn statistics(self, batch: &Batch) -> Result<Vec<u32>> {
        let mut rows = Vec::new();
        for sentence in &batch.sentences {
            let references = batch.references(sentence).len();
            if references == 0 {
                let cause = "the sentence has no reference; give --references";
                return Err(Error::new(cause).at(sentence.line));
            }
            let passages =
                batch.references(sentence).iter().copied().chain(rows_of(batch, sentence));
            let bags = self.bags(passages.map(|it| batch.keys(it)), Splitting::of(batch, sentence));
            self.push_statistics(&bags, references, &mut rows);
        }
        Ok(rows)
    }

    /// From 0 to 100. `single` leaves out the orders that a short sentence has no n-grams of.
    pub fn score(self, statistics: &[f64], single: bool) -> f64 {
        match self {
            Self::Bleu => bleu::score(statistics, single),
            Self::Chrf | Self::ChrfPlusPlus => chrf::score(statistics),
        }
    }
}

/// The hypotheses, or one empty text where there are none.
pub(crate) fn rows_of(batch: &Batch, sentence: &Sentence) -> impl Iterator<Item = Passage> + Clone {
    let filler = batch.list(sentence).is_empty().then(Passage::default);
    batch.list(sentence).iter().map(|hypothesis| hypothesis.passage).chain(filler)
}
