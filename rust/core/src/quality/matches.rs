//! Counts the n-grams that one text shares with each of many references at once.
//!
//! Each n-gram has a vector with a bit for each reference that has it. A text's vectors are added up
//! bit by bit, with carry-save adders (Harley and Seal). So the work goes by the text's length, however
//! many n-grams all the texts have together.

use std::ops::Range;

use super::bags::Order;
use crate::simd::Vector;

/// The bits of a count. Longer texts are counted in parts.
const BITS: usize = 8;
const TOGETHER: usize = 8;
const MOST_IN_PART: usize = (1 << BITS) - TOGETHER;

/// For each byte, its bits in a byte each.
static SPREAD: [u64; 256] = {
    let (mut spread, mut byte) = ([0; 256], 1);
    while byte < spread.len() {
        spread[byte] = spread[byte / 2] << 8 | (byte % 2) as u64;
        byte += 1;
    }
    spread
};

/// Adds two bits to the `sum` in each place, and gives the carry.
#[inline(always)]
fn add_two<V: Vector>(sum: &mut V, one: V, other: V) -> V {
    let odd = one ^ other;
    let carry = one & other | odd & *sum;
    *sum = *sum ^ odd;
    carry
}

/// Which of some references have each n-gram of one order.
pub(super) struct Holders<'a, V> {
    order: &'a Order,
    /// By n-gram. One more follows, which no reference has.
    bits: Vec<V>,
}

impl<'a, V: Vector> Holders<'a, V> {
    /// The most references that it takes.
    pub const MOST: usize = 8 * size_of::<V>();

    #[inline(always)]
    pub fn of(order: &'a Order, references: Range<usize>) -> Self {
        let mut bits = vec![V::zeroed(); order.size() + 1];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut bits);
        for (place, reference) in references.enumerate() {
            for &gram in order.of(reference) {
                bytes[gram as usize * size_of::<V>() + place / 8] |= 1 << (place % 8);
            }
        }
        Self { order, bits }
    }

    /// Writes how many n-grams of this `text` each of the first references has, in eights.
    #[inline(always)]
    pub fn count(&self, text: usize, matches: &mut [[i32; 8]]) {
        matches.fill([0; 8]);
        for part in self.order.of(text).chunks(MOST_IN_PART) {
            // The nth has the nth bit of every reference's count.
            let mut counts = [V::zeroed(); BITS];
            let (eights, rest) = part.as_chunks::<TOGETHER>();
            for eight in eights {
                self.add(eight, &mut counts);
            }
            let nothing = self.order.size() as u32;
            self.add(
                &std::array::from_fn(|at| rest.get(at).copied().unwrap_or(nothing)),
                &mut counts,
            );
            for (place, matches) in matches.iter_mut().enumerate() {
                let mut eight_counts = 0;
                for (bit, count) in counts.iter().enumerate() {
                    eight_counts |= SPREAD[usize::from(bytemuck::bytes_of(count)[place])] << bit;
                }
                for (total, count) in matches.iter_mut().zip(eight_counts.to_le_bytes()) {
                    *total += i32::from(count);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&self, grams: &[u32; TOGETHER], counts: &mut [V; BITS]) {
        let [ones, twos, fours, higher @ ..] = counts;
        let mut carries = [V::zeroed(); TOGETHER / 2];
        for (carry, &[one, other]) in carries.iter_mut().zip(grams.as_chunks().0) {
            *carry = add_two(ones, self.bits[one as usize], self.bits[other as usize]);
        }
        let low = add_two(twos, carries[0], carries[1]);
        let high = add_two(twos, carries[2], carries[3]);
        let mut carry = add_two(fours, low, high);
        for count in higher {
            (*count, carry) = (*count ^ carry, *count & carry);
        }
    }
}
