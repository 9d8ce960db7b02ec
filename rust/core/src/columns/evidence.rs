//! Which inputs a corpus has, and so which columns it allows.

use std::collections::BTreeSet;

use super::column::{Column, Need, Set, Weights};
use super::families::{all_columns, judges};
use crate::lists::{Batch, Id, Passage, Weighting};

const OPENING_SENTENCES: usize = 50;
const OPENING_BYTES: usize = 1 << 20;
/// An id counts as much as a usual word does, with the space after it.
const ID_BYTES: usize = 6;

fn size(batch: &Batch, passage: Passage) -> usize {
    match passage {
        Passage::Text(_) => batch.text(passage).len(),
        Passage::Ids(_) => ID_BYTES * batch.tokens().range(passage).len(),
    }
}

/// Whether a column means the same behind any decoder and in any language.
///
/// A list's scores have no known scale. Log-probabilities are read as a review reads them.
fn is_mixed(column: &Column) -> bool {
    /// These would tell corpora apart, and mislead on text of another kind.
    const CORPUS_SPECIFIC: [&str; 4] = ["Capital", "Words", "LengthRatio", "Hypotheses"];
    let reads_scores =
        matches!(column.weights, Some(Weights::Scaled | Weights::Fixed(Weighting::Prob(_))));
    match column.set {
        Set::Review => column.name == "HasLogprobs" || column.name.ends_with("Hesitation"),
        _ => {
            !reads_scores
                && !column.needs.contains(&Need::Logprobs)
                && !CORPUS_SPECIFIC.contains(&&*column.name)
        }
    }
}

/// The inputs that a corpus has, besides its translations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub lists: bool,
    pub source: bool,
    pub logprobs: bool,
    /// How many columns of the user's own.
    pub word_features: usize,
    /// Whether there is an encoder, which the options say and not the sentences.
    pub meaning: bool,
}

impl Evidence {
    /// The names of a set's columns that these inputs allow. A lexicon insists on the source.
    pub fn names(self, set: Set, has_lexicon: bool) -> Vec<String> {
        let has = |need: &Need| match need {
            Need::Lists | Need::Source if set == Set::Mixed => true,
            Need::Lists => self.lists,
            Need::Source => self.source || has_lexicon,
            Need::Lexicon => has_lexicon,
            Need::Logprobs => self.logprobs,
            Need::WordFeatures | Need::Judges => true,
            Need::Meaning => self.meaning,
        };
        let fits = |it: &Column| match set {
            _ if it.set == Set::Meaning => true,
            Set::Review => it.set == set || it.needs.is_empty() && !it.name.contains(':'),
            Set::Mixed => is_mixed(it),
            _ => [set, Set::Paper, Set::Own].contains(&it.set),
        };
        let columns = all_columns(self.word_features);
        let allowed = columns.iter().filter(|it| fits(it) && it.needs.iter().all(has));
        allowed.map(|it| it.name.clone()).collect()
    }
}

/// The first sentences of a corpus. Where it ends depends on them alone, and not on their batches.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// Whether it ends at the first sentence that has words.
    brief: bool,
    sentences: usize,
    bytes: usize,
    with_words: usize,
    with_source: usize,
    with_logprobs: usize,
    with_lists: usize,
    with_labels: usize,
    word_features: usize,
    pub has_named_ids: bool,
    pub has_systems: bool,
    /// Whether any sentence has a source, and any has a second output.
    pub has_source: bool,
    pub has_others: bool,
    /// The columns that any sentence's judges give.
    pub judge_columns: BTreeSet<String>,
}

impl Opening {
    pub fn new(brief: bool) -> Self {
        Self { brief, ..Self::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.brief && self.with_words > 0
            || self.sentences >= OPENING_SENTENCES && self.bytes >= OPENING_BYTES
    }

    pub fn add(&mut self, batch: &Batch) {
        for sentence in &batch.sentences {
            if self.is_whole() {
                return;
            }
            let texts = batch.list(sentence).iter().chain(&sentence.given);
            let has_words = |it: Passage| batch.has_words(it);
            self.has_source |= sentence.source.is_some_and(has_words);
            self.has_others |= texts.clone().filter(|it| has_words(it.passage)).count() > 1;
            self.bytes += 1 + texts.map(|it| size(batch, it.passage)).sum::<usize>();
            self.sentences += 1;
            self.with_lists += usize::from(!batch.list(sentence).is_empty());
            self.word_features = self.word_features.max(sentence.extras().word_features.len());
            self.has_systems |= batch.list(sentence).iter().any(|it| batch.system(it).is_some());
            self.has_named_ids |= matches!(sentence.id, Id::Name(_));
            if batch.has_words(batch.judged(sentence)) {
                self.with_words += 1;
                self.judge_columns.extend(judges::names(batch, sentence));
                self.with_labels += usize::from(
                    sentence.extras().tags.is_some() || !batch.references(sentence).is_empty(),
                );
                self.with_source += usize::from(sentence.source.is_some());
                self.with_logprobs += usize::from(batch.word_logprobs(sentence).is_some());
            }
        }
    }

    /// Whether each sentence with words has a reference or tags.
    pub fn has_labels(&self) -> bool {
        self.with_labels > 0 && self.with_labels == self.with_words
    }

    /// What all of the sentences have. A decoder may skip one, so some lists are enough.
    pub fn evidence(&self) -> Evidence {
        let all = |count| count > 0 && count == self.with_words;
        Evidence {
            lists: self.with_lists > 0 || self.with_words == 0,
            source: all(self.with_source),
            logprobs: all(self.with_logprobs),
            word_features: self.word_features,
            meaning: false,
        }
    }
}
