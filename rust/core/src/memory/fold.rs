//! Model 1 on all pairs but one fold's, and how far it bears each word out.

use super::sample::Pair;
use crate::control::Control;
use crate::error::Result;
use crate::lexicon::{Bitext, Lexicon, Table, Vocabulary};
use crate::limits::Limits;
use crate::lists::Supports;
use crate::text::Tokenizer;

const ITERATIONS: usize = 5;
/// Even a word that is well known is now and then translated by none that the memory has for it.
const MOST_TRUST: f64 = 0.9;
/// One rare word must not outweigh a sentence.
const MOST_SUPPORT: f32 = 3.0;

/// One language's side of the model.
struct Side {
    vocabulary: Vocabulary,
    /// p(its word | the other side's).
    table: Table,
    counts: Vec<f64>,
    total: f64,
}

impl Side {
    fn new(vocabulary: Vocabulary, table: Table, lines: &[&str]) -> Self {
        let mut counts = vec![0.0; vocabulary.size()];
        let ids =
            lines.iter().flat_map(|line| line.split(' ')).filter_map(|stem| vocabulary.id(stem));
        ids.for_each(|id| counts[id as usize] += 1.0);
        Self { total: counts.iter().sum(), vocabulary, table, counts }
    }

    /// The support for each of its `stems` from the `given` ones of the `other` side.
    fn supports(&self, stems: &[&str], other: &Self, given: &[&str]) -> Supports {
        let known: Vec<_> = given.iter().filter_map(|stem| other.vocabulary.id(stem)).collect();
        // A word may well translate one of those that the memory does not know.
        let seen_share = known.len() as f64 / given.len().max(1) as f64;
        let each = stems.iter().map(|stem| {
            // Names and numbers are copied.
            if stem.len() > 3 && given.contains(stem) {
                return Some(MOST_SUPPORT);
            }
            let id = self.vocabulary.id(stem)?;
            let sum: f64 = known
                .iter()
                .chain([&Vocabulary::EMPTY])
                .map(|&other| self.table.get(id, other))
                .sum();
            let count = self.counts[id as usize];
            let ratio = sum / (known.len() + 1) as f64 / (count / self.total);
            let trust = MOST_TRUST * seen_share * count / (count + 1.0);
            Some(((trust * ratio + 1.0 - trust).ln() as f32).min(MOST_SUPPORT))
        });
        each.collect()
    }
}

pub(super) struct Fold {
    source: Side,
    target: Side,
}

impl Fold {
    pub fn train<'a>(
        pairs: impl Iterator<Item = &'a Pair>,
        threads: usize,
        control: &Control,
    ) -> Result<Self> {
        let (sources, targets): (Vec<_>, Vec<_>) =
            pairs.map(|pair| (&*pair.source, &*pair.target)).unzip();
        let mut bitext = Bitext::new(
            Tokenizer::default(),
            Limits::from_environment()?.words,
            threads,
            Default::default(),
        )?;
        bitext.add(&sources, &targets)?;
        let mut counts = bitext.expected_counts(None, control)?;
        for _ in 1..ITERATIONS {
            counts = bitext.expected_counts(Some(counts), control)?;
        }
        let Lexicon { source, target, forward, reverse, .. } =
            Lexicon::of_counts(bitext.vocabularies().map(Clone::clone), &counts);
        Ok(Self {
            source: Side::new(source, reverse, &sources),
            target: Side::new(target, forward, &targets),
        })
    }

    pub fn rarity(&self, stem: &str) -> f32 {
        let count =
            self.target.vocabulary.id(stem).map_or(0.0, |id| self.target.counts[id as usize]);
        ((self.target.total + 1.0) / (count + 0.5)).ln() as f32
    }

    /// For each stem of the source, and of the target.
    pub fn supports(&self, source: &[&str], target: &[&str]) -> [Supports; 2] {
        [
            self.source.supports(source, &self.target, target),
            self.target.supports(target, &self.source, source),
        ]
    }
}
