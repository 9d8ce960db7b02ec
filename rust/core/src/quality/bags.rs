//! The n-grams of some texts, as sets of small numbers.
//!
//! The second occurrence of an n-gram in a text has a number of its own, and so has the third.
//! A clipped count of matches is then the size of an intersection.

use crate::text::ngrams::{Sequence, Slots, word_symbol};
use crate::text::words;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Gram {
    last_text: u32,
    /// The number of its latest occurrence in that text.
    latest: u32,
    /// The number of the occurrence after this one.
    next: u32,
}

#[derive(Default)]
pub(crate) struct Order {
    grams: Vec<Gram>,
    members: Vec<u32>,
    ends: Vec<usize>,
}

impl Order {
    pub fn size(&self) -> usize {
        self.grams.len()
    }

    #[inline]
    pub fn of(&self, text: usize) -> &[u32] {
        &self.members[text.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[text]]
    }

    /// Which n-grams any of these texts has.
    pub fn union(&self, texts: std::ops::Range<usize>) -> Vec<bool> {
        let mut present = vec![false; self.size()];
        texts.flat_map(|text| self.of(text)).for_each(|&gram| present[gram as usize] = true);
        present
    }

    #[inline]
    pub fn matches(&self, text: usize, present: &[bool]) -> u32 {
        self.of(text).iter().map(|&gram| u32::from(present[gram as usize])).sum()
    }

    fn fresh(&mut self) -> u32 {
        self.grams.push(Gram { last_text: NONE, latest: NONE, next: NONE });
        self.grams.len() as u32 - 1
    }

    /// Counts an n-gram in the current text. `known` has one more than its first occurrence's number.
    #[inline(always)]
    fn add(&mut self, known: &mut Slots<u32>, ngram: u64, is_kept: bool) {
        let slot = known.find(ngram);
        if known.values[slot] == 0 && is_kept {
            known.values[slot] = self.fresh() + 1;
        }
        if let Some(first) = known.values[slot].checked_sub(1) {
            self.occur(first);
        }
    }

    #[inline(always)]
    fn occur(&mut self, first: u32) {
        let (gram, text) = (self.grams[first as usize], self.ends.len() as u32);
        let mut number = first;
        if gram.last_text == text {
            if self.grams[gram.latest as usize].next == NONE {
                self.grams[gram.latest as usize].next = self.fresh();
            }
            number = self.grams[gram.latest as usize].next;
        }
        let gram = &mut self.grams[first as usize];
        (gram.last_text, gram.latest) = (text, number);
        self.members.push(number);
    }
}

/// Only the first `keep` texts add n-grams. In the rest, those that are new are left out.
pub(crate) struct Bags {
    pub orders: Vec<Order>,
    lengths: Vec<usize>,
}

impl Bags {
    pub fn of_words<'a>(texts: impl Iterator<Item = &'a str>, order: usize, keep: usize) -> Self {
        Self::new(texts.map(|text| words(text).map(word_symbol)), order, keep)
    }

    pub fn of_tokens<'a>(
        texts: impl Iterator<Item = &'a [u32]>,
        order: usize,
        keep: usize,
    ) -> Self {
        Self::new(texts.map(|tokens| tokens.iter().map(|&token| token.into())), order, keep)
    }

    /// Drops what Python's `str.split` takes for white space, as sacrebleu does.
    pub fn of_characters<'a>(
        texts: impl Iterator<Item = &'a str>,
        order: usize,
        keep: usize,
    ) -> Self {
        let kept = |c: &char| !c.is_whitespace() && !('\x1c'..='\x1f').contains(c);
        Self::new(texts.map(|text| text.chars().filter(kept).map(u64::from)), order, keep)
    }

    fn new(
        texts: impl Iterator<Item = impl Iterator<Item = u64>>,
        order: usize,
        keep: usize,
    ) -> Self {
        let sequences: Vec<_> = texts.map(Sequence::of).collect();
        let lengths: Vec<_> = sequences.iter().map(Sequence::symbols).collect();
        let orders = (1..=order).map(|size| {
            let mut order = Order::default();
            let mut known = Slots::with_room(lengths.iter().take(keep).sum());
            for (text, sequence) in sequences.iter().enumerate() {
                sequence.ngrams(size).for_each(|ngram| order.add(&mut known, ngram, text < keep));
                order.ends.push(order.members.len());
            }
            order
        });
        Self { orders: orders.collect(), lengths }
    }

    pub fn texts(&self) -> usize {
        self.lengths.len()
    }

    pub fn length(&self, text: usize) -> usize {
        self.lengths[text]
    }

    /// How many n-grams of n + 1 symbols a text has.
    pub fn total(&self, text: usize, n: usize) -> u32 {
        self.lengths[text].saturating_sub(n) as u32
    }
}
