//! The choice of a metric, and its statistics for a batch.

use super::bags::Bags;
use super::{bleu, chrf};
use crate::error::{Error, Result};
use crate::lists::{Batch, Passage, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    Bleu,
    Chrf,
}

impl Metric {
    pub(super) fn bags(
        self,
        batch: &Batch,
        passages: impl Iterator<Item = Passage>,
        keep: usize,
    ) -> Bags {
        let texts = passages.map(|passage| batch.keys(passage));
        match self {
            Self::Bleu => Bags::of_words(texts, bleu::ORDER, keep),
            Self::Chrf => Bags::of_characters(texts, chrf::ORDER, keep),
        }
    }

    /// The number of statistics for one hypothesis.
    pub fn width(self) -> usize {
        match self {
            Self::Bleu => bleu::WIDTH,
            Self::Chrf => chrf::WIDTH,
        }
    }

    /// Each hypothesis's statistics against its references, row by row.
    ///
    /// A sentence with no list gets one row, for the empty text, so its reference still counts.
    pub fn statistics(self, batch: &Batch) -> Result<Vec<u32>> {
        let mut rows = Vec::new();
        for sentence in &batch.sentences {
            let references = sentence.references.len();
            if references == 0 {
                let cause = "the sentence has no reference; give --references";
                return Err(Error::new(cause).at(sentence.line));
            }
            let bags = self.bags(
                batch,
                sentence.references.iter().copied().chain(rows_of(batch, sentence)),
                references,
            );
            match self {
                Self::Bleu => bleu::push_statistics(&bags, references, &mut rows),
                Self::Chrf => chrf::push_statistics(&bags, references, &mut rows),
            }
        }
        Ok(rows)
    }

    /// From 0 to 100. `single` leaves out the orders that a short sentence has no n-grams of.
    pub fn score(self, statistics: &[f64], single: bool) -> f64 {
        match self {
            Self::Bleu => bleu::score(statistics, single),
            Self::Chrf => chrf::score(statistics),
        }
    }
}

/// The hypotheses, or one empty text where there are none.
pub(crate) fn rows_of(batch: &Batch, sentence: &Sentence) -> impl Iterator<Item = Passage> {
    let filler = batch.list(sentence).is_empty().then(Passage::default);
    batch.list(sentence).iter().map(|hypothesis| hypothesis.passage).chain(filler)
}
