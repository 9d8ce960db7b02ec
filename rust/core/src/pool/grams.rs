//! Which members of a pool have each character n-gram.

use std::ops::Range;

use crate::text::ngrams::{Sequence, Slots};
use crate::text::script::{is_ideographic, is_unspaced, letters_in};
use crate::text::words;

/// A bit for each member.
pub(super) type Members = u32;
pub const ORDERS: usize = 4;
/// The order that likeness is measured in.
pub(super) const MIDDLE: usize = 1;
const STEM: usize = 5;

/// A text in small letters, with a space around each word of a script that has spaces.
pub(super) struct Normalized {
    pub letters: Vec<char>,
    pub words: Vec<Range<usize>>,
    /// About how many Latin letters it takes to say as much as each word.
    pub word_lengths: Vec<f32>,
    sequence: Sequence,
}

impl Normalized {
    pub fn of(keys: &str) -> Self {
        let (mut letters, mut ranges) =
            (Vec::with_capacity(keys.len() + 2), Vec::with_capacity(keys.len() / 3));
        let mut word_lengths = Vec::with_capacity(ranges.capacity());
        for word in words(keys) {
            let is_spaced = word.starts_with(|c: char| !is_unspaced(c) && c.is_alphanumeric());
            if is_spaced && letters.last() != Some(&' ') {
                letters.push(' ');
            }
            let start = letters.len();
            if word.is_ascii() {
                letters.extend(word.bytes().map(|it| char::from(it.to_ascii_lowercase())));
                word_lengths.push(word.len() as f32);
            } else {
                letters.extend(word.chars().map(plain));
                word_lengths.push(letters[start..].iter().map(|&c| letters_in(c)).sum());
            }
            ranges.push(start..letters.len());
            letters.extend(is_spaced.then_some(' '));
        }
        let sequence = Sequence::of(letters.iter().map(|&letter| letter as u64));
        Self { letters, words: ranges, word_lengths, sequence }
    }

    pub fn length(&self) -> f32 {
        self.word_lengths.iter().sum()
    }

    /// A text that is shorter than the order is one n-gram.
    fn grams(&self, order: usize) -> impl ExactSizeIterator<Item = u64> {
        self.sequence.ngrams(order.min(self.letters.len()))
    }

    fn prefixes(&self, most: usize) -> impl ExactSizeIterator<Item = u64> {
        self.words.iter().map(move |it| self.sequence.hash(it.start..it.start + it.len().min(most)))
    }
}

fn plain(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        '’' => '\'',
        _ if is_ideographic(c) => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// For each text's each item, the texts that have it. There are at most `room` items.
fn holders<I: ExactSizeIterator<Item = u64>>(
    items: impl Iterator<Item = I>,
    room: usize,
) -> Vec<Vec<Members>> {
    let (mut holders, mut all) = (Slots::<Members>::with_room(room), Vec::new());
    for (member, items) in items.enumerate() {
        let mut slots = vec![0; items.len()];
        for (slot, item) in slots.iter_mut().zip(items) {
            let found = holders.find(item);
            holders.values[found] |= 1 << member;
            *slot = found as u32;
        }
        all.push(slots);
    }
    for slots in &mut all {
        slots.iter_mut().for_each(|it| *it = holders.values[*it as usize]);
    }
    all
}

/// How many of the `sets` each of the first `members` is in.
fn counts_by_member(sets: &[Members], members: usize) -> [u32; Members::BITS as usize] {
    /// Each bit of a byte, in a byte of its own. So one addition counts for eight members.
    static SPREAD: [u64; 256] = {
        let (mut all, mut byte) = ([0; 256], 1);
        while byte < all.len() {
            all[byte] = all[byte >> 1] << 8 | byte as u64 & 1;
            byte += 1;
        }
        all
    };
    let mut counts = [0; Members::BITS as usize];
    for (byte, eight) in counts[..members].chunks_mut(8).enumerate() {
        for few in sets.chunks(u8::MAX.into()) {
            let sums: u64 = few.iter().map(|set| SPREAD[(set >> (8 * byte)) as usize & 0xff]).sum();
            for (at, count) in eight.iter_mut().enumerate() {
                *count += (sums >> (8 * at)) as u32 & 0xff;
            }
        }
    }
    counts
}

pub(super) struct Grams {
    pub texts: Vec<Normalized>,
    pub orders: [usize; ORDERS],
    /// By order, member and first letter.
    pub grams: [Vec<Vec<Members>>; ORDERS],
    /// By member and word.
    pub words: Vec<Vec<Members>>,
    pub stems: Vec<Vec<Members>>,
}

impl Grams {
    pub fn of(texts: Vec<Normalized>) -> Self {
        let count: usize = texts.iter().flat_map(|it| &it.words).map(Range::len).sum();
        let orders = match texts.iter().map(Normalized::length).sum::<f32>() / count.max(1) as f32 {
            2.1.. => [1, 2, 3, 5],
            1.5.. => [2, 3, 4, 7],
            _ => [3, 5, 8, 14],
        };
        let room = |size: fn(&Normalized) -> usize| texts.iter().map(size).sum();
        let grams = orders.map(|order| {
            holders(texts.iter().map(|it| it.grams(order)), room(|it| it.letters.len()))
        });
        let [words, stems] = [usize::MAX, STEM].map(|most| {
            holders(texts.iter().map(|it| it.prefixes(most)), room(|it| it.words.len()))
        });
        Self { texts, orders, grams, words, stems }
    }

    /// For each pair of members, the share of their n-grams that both have.
    pub fn likeness(&self) -> Vec<Vec<f32>> {
        let grams = &self.grams[MIDDLE];
        let shared: Vec<_> = grams.iter().map(|own| counts_by_member(own, grams.len())).collect();
        let of = |a: usize, b: usize| {
            (shared[a][b] + shared[b][a]) as f32 / (grams[a].len() + grams[b].len()).max(1) as f32
        };
        (0..grams.len()).map(|a| (0..grams.len()).map(|b| of(a, b)).collect()).collect()
    }
}

#[test]
fn members_are_counted_as_a_plain_loop_counts_them() {
    // The last two members are in every set, so a count passes what a byte holds.
    let sets: Vec<Members> = (0..700u32).map(|at| at.wrapping_mul(0x9e37_79b9) | 3 << 30).collect();
    for size in [0, 1, 255, 256, 700] {
        let naive = |member| sets[..size].iter().map(|set| set >> member & 1).sum::<u32>();
        assert_eq!(counts_by_member(&sets[..size], 32), std::array::from_fn(naive));
    }
}
