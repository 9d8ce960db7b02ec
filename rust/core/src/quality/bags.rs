//! The n-grams of some texts, as sets of small numbers.
//!
//! The second occurrence of an n-gram in a text has a number of its own, and so has the third.
//! A clipped count of matches is then the size of an intersection.

use std::hash::Hash;

use foldhash::HashMap;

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

    /// Counts an n-gram in the current text, and gives the number of its first occurrence.
    #[inline(always)]
    fn add<Key: Hash + Eq>(&mut self, known: &mut HashMap<Key, u32>, key: Key, kept: bool) -> u32 {
        let first = match known.get(&key) {
            Some(&first) => first,
            None if kept => *known.entry(key).or_insert(self.fresh()),
            None => return NONE,
        };
        self.occur(first);
        first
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
        Self::new(texts.map(words), order, keep)
    }

    /// Drops what Python's `str.split` takes for white space, as sacrebleu does.
    pub fn of_characters<'a>(
        texts: impl Iterator<Item = &'a str>,
        order: usize,
        keep: usize,
    ) -> Self {
        let kept = |c: &char| !c.is_whitespace() && !('\x1c'..='\x1f').contains(c);
        Self::new(texts.map(|text| text.chars().filter(kept)), order, keep)
    }

    fn new<Symbol: Hash + Eq>(
        texts: impl Iterator<Item = impl Iterator<Item = Symbol>>,
        order: usize,
        keep: usize,
    ) -> Self {
        let mut orders: Vec<_> = (0..order).map(|_| Order::default()).collect();
        let mut symbols = HashMap::default();
        // A longer n-gram is known by the numbers of its start and of its last symbol.
        let mut longer = vec![HashMap::<u64, u32>::default(); order - 1];
        let (mut unigrams, mut grams, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            let kept = lengths.len() < keep;
            unigrams.clear();
            unigrams.extend(text.map(|symbol| orders[0].add(&mut symbols, symbol, kept)));
            grams.clone_from(&unigrams);
            for (n, known) in (1..).zip(&mut longer) {
                let order = &mut orders[n];
                for (gram, &last) in grams.iter_mut().zip(unigrams.iter().skip(n)) {
                    *gram = match (*gram == NONE) | (last == NONE) {
                        true => NONE,
                        false => order.add(known, u64::from(*gram) << 32 | u64::from(last), kept),
                    };
                }
            }
            orders.iter_mut().for_each(|order| order.ends.push(order.members.len()));
            lengths.push(unigrams.len());
        }
        Self { orders, lengths }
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
