//! How well a translation covers each piece of its source.

use std::ops::Range;

use super::matches::Matches;
use crate::lists::vectors::{Best, Encoded};
use crate::lists::{Batch, Sentence};
use crate::pool::Pool;
use crate::text::script::letter_count;

/// Of a longer list, the top stands for the rest.
pub const DEPTH: usize = 16;

pub struct Coverage<'a> {
    pub source: &'a Encoded,
    pub text: &'a str,
    /// Its own side is the translation.
    pub matches: Matches,
    /// The same for the pool's others, each with its share of their weight.
    pub others: Vec<(Matches, f32)>,
}

/// The others of a pool that have vectors, with shares that sum to 1.
pub fn encoded_others<'a>(batch: &'a Batch, pool: &Pool) -> Vec<(&'a Encoded, f32)> {
    let top = pool.others().filter(|(member, _)| member.rank.is_none_or(|rank| rank < DEPTH));
    let encoded =
        top.filter_map(|(member, share)| Some((batch.encoded(member.output.passage)?, share)));
    let all: Vec<_> = encoded.collect();
    let total: f32 = all.iter().map(|it| it.1).sum();
    all.into_iter().map(|(it, share)| (it, share / total)).collect()
}

impl<'a> Coverage<'a> {
    pub fn of(batch: &'a Batch, sentence: &Sentence, pool: &Pool) -> Option<Self> {
        let passage = sentence.source?;
        let (source, own) = (batch.encoded(passage)?, batch.encoded(batch.judged(sentence))?);
        let against = |(it, share)| (Matches::kept(batch, it, source), share);
        Some(Self {
            source,
            text: batch.text(passage),
            matches: Matches::kept(batch, own, source),
            others: encoded_others(batch, pool).into_iter().map(against).collect(),
        })
    }

    /// How much more the others have of something than the translation has.
    pub fn shortfall(&self, value: impl Fn(&Matches) -> f32) -> f32 {
        let own = value(&self.matches);
        self.others.iter().map(|(it, share)| share * (value(it) - own)).sum()
    }

    /// The bytes of the source's longest stretch that nothing translates, and its weight in letters.
    pub fn gap(&self) -> (Range<usize>, f32) {
        let pieces = &self.source.pieces;
        let (mut longest, mut run, mut start) = ((0..0, 0.0), 0.0, 0);
        for (at, (bytes, best)) in pieces.iter().zip(self.matches.other()).enumerate() {
            run += missing(best) * letter_count(&self.text[bytes.clone()]).max(2.0);
            if run <= 0.0 {
                (run, start) = (0.0, at + 1);
            } else if run > longest.1 {
                longest = (pieces[start].start..bytes.end, run);
            }
        }
        longest
    }
}

/// Above 0 for a piece that looks untranslated, and below for one that does not.
fn missing(best: &Best) -> f32 {
    ((0.45 - best.contrast) * 5.0).clamp(-1.0, 1.0) - 0.5 * f32::from(best.is_mutual)
}
