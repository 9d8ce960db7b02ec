//! A lexicon: two vocabularies, and a table for each direction.

use super::table::{Support, Table};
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
        Ok(Self { source, target, forward, reverse })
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
        let given: Vec<_> = source.iter().map(|word| self.source.id(word)).collect();
        target.iter().map(|word| self.forward.support(self.target.id(word), &given)).collect()
    }
}
