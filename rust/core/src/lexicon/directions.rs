//! A lexicon: two vocabularies, and a table for each direction.

use std::sync::OnceLock;

use super::counts::Counts;
use super::support::{Index, Support};
use super::table::Table;
use super::vocabulary::Vocabulary;
use crate::error::{Result, refuse};

#[derive(Clone, Debug)]
pub struct Lexicon {
    pub source: Vocabulary,
    pub target: Vocabulary,
    /// p(target | source).
    pub forward: Table,
    /// p(source | target). It has no pairs in a lexicon that was imported in one direction.
    pub reverse: Table,
    pub(super) index: OnceLock<Index>,
}

impl Lexicon {
    /// Checks parts that come from a file, so that look-ups need not.
    pub fn new(
        source: Vocabulary,
        target: Vocabulary,
        forward: Table,
        reverse: Table,
    ) -> Result<Self> {
        if !forward.fits(target.size(), source.size())
            || !reverse.fits(source.size(), target.size())
        {
            refuse!("the lexicon's tables do not fit its words");
        }
        Ok(Self { source, target, forward, reverse, index: OnceLock::new() })
    }

    pub fn of_counts([source, target]: [Vocabulary; 2], counts: &[Counts; 2]) -> Self {
        let (forward, reverse) = std::thread::scope(|scope| {
            let reverse = scope.spawn(|| counts[1].probabilities());
            (counts[0].probabilities(), reverse.join().expect("it does not panic"))
        });
        Self { source, target, forward, reverse, index: OnceLock::new() }
    }

    /// p(target | source), where the empty string is the empty word.
    pub fn probability(&self, target: &str, source: &str) -> f64 {
        let ids = self.target.id(target).zip(self.source.id(source));
        ids.map_or(0.0, |(target, source)| self.forward.get(target, source))
    }

    /// p(source | target), where the empty string is the empty word.
    pub fn reverse_probability(&self, source: &str, target: &str) -> f64 {
        let ids = self.source.id(source).zip(self.target.id(target));
        ids.map_or(0.0, |(source, target)| self.reverse.get(source, target))
    }

    /// For each target word, its support from the source.
    pub fn forward_support(&self, source: &[&str], target: &[&str]) -> Vec<Support> {
        let given = source.iter().map(|word| self.source.id(word));
        let words: Vec<_> = target.iter().map(|word| self.target.id(word)).collect();
        let index = self.index.get_or_init(|| Index::of(&self.forward, self.source.size()));
        index.supports(&self.forward, &words, given)
    }
}
