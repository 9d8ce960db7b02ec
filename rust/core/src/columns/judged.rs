//! What a column's code sees of one sentence.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::posteriors;
use crate::align::Alignments;
use crate::align::rivals::Tally;
use crate::lexicon::Lexicon;
use crate::lists::{Batch, Hypothesis, Passage, Sentence, Weighting};
use crate::pool::{Pool, Pools};

/// The translation that is being judged, with all that is known of it. It has at least one word,
/// and every input that the columns need.
pub(super) struct Judged<'a, 'b> {
    pub batch: &'a Batch,
    pub sentence: &'a Sentence,
    /// The sentence's place in the batch.
    pub place: usize,
    pub pools: &'a Pools<'b>,
    /// The translation's words, split as `--tokenize` says, and in small letters with `--lowercase`.
    pub words: &'a [&'a str],
    /// The source's words, in the same form.
    pub source: Vec<&'a str>,
    /// The decoder's log-probability of each word.
    pub logprobs: Vec<f64>,
    pub lexicon: Option<&'a Lexicon>,
    pub weightings: &'a [Weighting],
    /// A row for each word, with all its posteriors.
    pub posteriors: &'a [f32],
    pub alignments: &'a Alignments,
    /// The results of the [`Work`] that has been done for this sentence so far.
    pub cached: RefCell<Vec<Rc<dyn Any>>>,
}

/// What several columns share. It is done once for a sentence, if any of them is wanted.
pub(super) trait Work: Any {
    fn of(judged: &Judged) -> Self;
}

impl<'a, 'b> Judged<'a, 'b> {
    pub fn list(&self) -> &'a [Hypothesis] {
        self.batch.list(self.sentence)
    }

    /// The translation's row in the batch. With it, `batch.text` gives the translation as one
    /// string, and `batch.spans` gives the bytes of each word in that.
    pub fn passage(&self) -> Passage {
        self.batch.judged(self.sentence)
    }

    /// A token for each word. Equal words have equal tokens.
    pub fn tokens(&self) -> &'a [u32] {
        self.batch.tokens().of(self.passage())
    }

    pub fn pool(&self) -> &'a Pool<'b> {
        self.pools.get(self.place)
    }

    pub fn work<W: Work>(&self) -> Rc<W> {
        let earlier = self.cached.borrow().iter().find(|it| it.is::<W>()).cloned();
        let earlier = earlier.and_then(|it| it.downcast().ok());
        earlier.unwrap_or_else(|| {
            let work = Rc::new(W::of(self));
            self.cached.borrow_mut().push(work.clone());
            work
        })
    }

    /// A value for each position.
    pub fn each(&self, value: impl FnMut(usize) -> f64) -> Vec<f64> {
        (0..self.words.len()).map(value).collect()
    }

    pub fn constant(&self, value: f64) -> Vec<f64> {
        vec![value; self.words.len()]
    }

    pub fn posteriors(&self, weighting: Weighting, method: usize, history: usize) -> Vec<f64> {
        let place = self.weightings.iter().position(|it| *it == weighting);
        let place = place.expect("the column declares its weights");
        let rows = self.posteriors.chunks_exact(posteriors::width(self.weightings.len()));
        rows.map(|row| row[posteriors::place(place, method, history)].into()).collect()
    }

    /// What this many of the first hypotheses have in each word's place, weighed by their rank.
    pub fn tally_by_rank(&self, depth: usize) -> Tally {
        let weights = Weighting::Rank.weights(self.batch, self.sentence);
        let top = &weights[..weights.len().min(depth)];
        Tally::of_top(self.batch, self.alignments, self.place, top)
    }
}

#[inline]
pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub(super) fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}
