//! The n-grams of some texts, as sets of small numbers.
//!
//! The second occurrence of an n-gram in a text has a number of its own, and so has the third.
//! A clipped count of matches is then the size of an intersection.

use std::ops::Range;

use super::symbols::Symbols;
use crate::text::ngrams::{Sequence, Slots};
use crate::text::range_of;

/// The n-grams of one length.
pub(crate) struct Order {
    size: usize,
    members: Vec<u32>,
    ends: Vec<usize>,
}

impl Order {
    /// All its numbers are below this.
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn of(&self, text: usize) -> &[u32] {
        &self.members[range_of(text, &self.ends)]
    }

    /// Which n-grams any of these texts has.
    pub fn union(&self, texts: Range<usize>) -> Vec<bool> {
        let mut present = vec![false; self.size()];
        texts.flat_map(|text| self.of(text)).for_each(|&gram| present[gram as usize] = true);
        present
    }

    #[inline]
    pub fn matches(&self, text: usize, present: &[bool]) -> u32 {
        self.of(text).iter().map(|&gram| u32::from(present[gram as usize])).sum()
    }
}

/// The longest n-gram that starts at each symbol. It holds all the shorter ones, and translations of
/// one source have few distinct ones. So only these are looked up for every symbol.
struct Windows<'a> {
    symbols: &'a Symbols,
    sequence: Sequence,
    /// For each symbol, the number of its window.
    numbers: Vec<u32>,
    /// By number, where a window first starts, and its length. It stops at the end of its text.
    distinct: Vec<(u32, u32)>,
}

impl<'a> Windows<'a> {
    fn of(symbols: &'a Symbols, longest: usize) -> Self {
        let (sequence, size) = (Sequence::of(symbols.values.iter().copied()), symbols.values.len());
        let (mut known, mut count) = (Slots::with_room(size), 0);
        let (mut numbers, mut distinct) = (vec![0; size], vec![(0, 0); size]);
        for text in symbols.texts() {
            for start in text.clone() {
                let window = start..text.end.min(start + longest);
                distinct[count as usize] = (start as u32, window.len() as u32);
                numbers[start] = known.number(sequence.hash(window), &mut count);
            }
        }
        distinct.truncate(count as usize);
        Self { symbols, sequence, numbers, distinct }
    }

    /// For each window, the number of its first `length` symbols. Also gives how many those are.
    fn starts(&self, length: usize) -> (Vec<u32>, usize) {
        let (mut known, mut count) = (Slots::with_room(self.distinct.len()), 0);
        let each = self.distinct.iter().map(|&(start, size)| {
            let start = start as usize;
            known.number(self.sequence.hash(start..start + length.min(size as usize)), &mut count)
        });
        (each.collect(), count as usize)
    }

    fn order(&self, length: usize) -> Order {
        let (gram_of, distinct) = self.starts(length);
        let (mut grams, mut ends) = (Vec::with_capacity(self.numbers.len()), Vec::new());
        for text in self.symbols.texts() {
            let windows = &self.numbers[text.start..][..(text.len() + 1).saturating_sub(length)];
            grams.extend(windows.iter().map(|&window| gram_of[window as usize]));
            ends.push(grams.len());
        }
        // For each n-gram, a count that starts anew from each text's offset, and its most in a text.
        let (mut counts, mut members) = (vec![[0u32; 2]; distinct], vec![0; grams.len()]);
        let mut start = 0;
        for &end in &ends {
            for (earlier, &gram) in members[start..end].iter_mut().zip(&grams[start..end]) {
                let [count, most] = &mut counts[gram as usize];
                *earlier = count.saturating_sub(start as u32);
                (*count, *most) = (start as u32 + *earlier + 1, (*earlier + 1).max(*most));
            }
            start = end;
        }
        // Each n-gram gets as many numbers as it has occurrences in any one text.
        let mut size = 0;
        for [first, most] in &mut counts {
            (*first, size) = (size, size + *most);
        }
        members.iter_mut().zip(&grams).for_each(|(it, &gram)| *it += counts[gram as usize][0]);
        Order { size: size as usize, members, ends }
    }
}

pub(crate) struct Bags {
    pub orders: Vec<Order>,
}

impl Bags {
    /// The n-grams of each length up to the `longest`.
    pub(super) fn of(symbols: &Symbols, longest: usize) -> Self {
        let windows = Windows::of(symbols, longest);
        Self { orders: (1..=longest).map(|length| windows.order(length)).collect() }
    }

    pub fn of_tokens<'a>(texts: impl Iterator<Item = &'a [u32]>, longest: usize) -> Self {
        let mut symbols = Symbols::default();
        texts.for_each(|tokens| symbols.add(tokens.iter().map(|&token| token.into())));
        Self::of(&symbols, longest)
    }

    pub fn texts(&self) -> usize {
        self.orders[0].ends.len()
    }

    pub fn length(&self, text: usize) -> usize {
        self.orders[0].of(text).len()
    }

    /// How many n-grams a text has in the nth of the orders.
    #[inline]
    pub fn total(&self, text: usize, n: usize) -> u32 {
        self.orders[n].of(text).len() as u32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn matches_are_clipped_counts(texts in prop::collection::vec(prop::collection::vec(0..3u32, 0..20), 1..5)) {
            let bags = Bags::of_tokens(texts.iter().map(Vec::as_slice), 4);
            for (length, order) in (1..).zip(&bags.orders) {
                for (one, ours) in texts.iter().enumerate() {
                    let mut unused: Vec<_> = texts[0].windows(length).collect();
                    let mut take = |gram| unused.iter().position(|it| *it == gram).map(|at| unused.remove(at));
                    let expected = ours.windows(length).filter_map(&mut take).count();
                    prop_assert_eq!(order.matches(one, &order.union(0..1)) as usize, expected);
                }
            }
        }
    }
}
