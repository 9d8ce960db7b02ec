//! How far the other members of a pool agree with one of them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::grams::{Grams, MIDDLE, Members, ORDERS};
use crate::text::script::letters_in;

/// Two texts are partly copies from this likeness on, and wholly at 1.
const NEAR_COPY: f32 = 0.8;

/// Each is a share of the others' weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WordSupport {
    /// For each order, the mean over the n-grams that touch the word.
    pub mean: [f32; ORDERS],
    /// For each order, the most of any n-gram that covers the word's middle.
    pub best: [f32; ORDERS],
    pub word: f32,
    pub stem: f32,
}

/// Some words of another member.
#[derive(Clone, Debug, Default)]
pub struct Stretch {
    pub member: usize,
    pub words: Range<usize>,
    /// Their length in letters, as far as the others agree on them.
    pub letters: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Agreement {
    /// Empty if there is no other member.
    pub words: Vec<WordSupport>,
    /// Each member's share of the others' weight. Its own is 0.
    pub shares: Vec<f32>,
    /// How many others there are, with near copies as one.
    pub others: f32,
    /// Its likeness to each member.
    pub likeness: Vec<f32>,
    /// Its mean likeness to the others.
    pub mean_likeness: f32,
    /// The others' likeness among themselves.
    pub mutual_likeness: f32,
    /// The others' mean distance from their own nearest.
    pub isolation: f32,
    /// The others' mean share of words, and of longest n-grams, that no other member has.
    pub novelty: [f32; 2],
    /// The share of the others' text that they agree on and it lacks.
    pub lacking: f32,
    /// The longest stretch of that.
    pub missing: Stretch,
    /// Its script and the others', if most of them have another.
    pub odd_script: Option<[&'static str; 2]>,
    /// In letters.
    pub length: f32,
    /// The others' median.
    pub usual_length: f32,
}

/// What holds for a pool whichever member is judged.
pub(super) struct Analysis {
    grams: Grams,
    likeness: Vec<Vec<f32>>,
    weights: Vec<f32>,
    lengths: Vec<f32>,
    scripts: Vec<Option<&'static str>>,
    isolation: Vec<f32>,
    novelty: [Vec<f32>; 2],
    /// The weight of each set of members, a byte at a time.
    tables: [[f32; 256]; 4],
    /// By member: each word's length, and the weight of each middle n-gram's holders.
    word_lengths: Vec<Vec<f32>>,
    gram_weights: Vec<Vec<f32>>,
}

#[inline]
fn weight(tables: &[[f32; 256]; 4], members: Members) -> f32 {
    let [a, b, c, d] = members.to_le_bytes().map(usize::from);
    let low = tables[0][a] + tables[1][b];
    if members >> 16 == 0 { low } else { low + tables[2][c] + tables[3][d] }
}

/// Values are summed this many at a time, which covers the n-grams of most words.
const STRIDE: usize = 8;

/// The sum of `some` of the values, in order. None may be negative, and `STRIDE` more must follow.
///
/// Words differ in length, so the end of a loop over just their own values would be mispredicted.
#[inline(always)]
fn sum_of(values: &[f32], some: Range<usize>) -> f32 {
    let mut sum = 0.0;
    for first in some.clone().step_by(STRIDE) {
        for (at, &value) in values[first..first + STRIDE].iter().enumerate() {
            let is_own = u32::from(first + at < some.end).wrapping_neg();
            sum += f32::from_bits(value.to_bits() & is_own);
        }
    }
    sum
}

impl Analysis {
    /// Copies of one text share the weight of one, so that they cannot outvote the rest.
    pub fn of(grams: Grams, scripts: Vec<Option<&'static str>>) -> Self {
        let likeness = grams.likeness();
        let copies = |row: &Vec<f32>| {
            row.iter()
                .map(|it| ((it - NEAR_COPY) / (1.0 - NEAR_COPY) * 2.0).clamp(0.0, 1.0))
                .sum::<f32>()
        };
        let weights: Vec<_> =
            likeness.iter().map(copies).map(|it| if it > 0.0 { 1.0 / it } else { 0.0 }).collect();
        let mut tables = [[0.0; 256]; 4];
        for (table, eight) in tables.iter_mut().zip(weights.chunks(8)) {
            for set in 1..1usize << eight.len() {
                table[set] = table[set & (set - 1)] + eight[set.trailing_zeros() as usize];
            }
        }
        let gram_weights = grams.grams[MIDDLE]
            .iter()
            .map(|own| own.iter().map(|&it| weight(&tables, it)).collect())
            .collect();
        let word_lengths = grams.texts.iter().map(|text| {
            text.words
                .iter()
                .map(|it| text.letters[it.clone()].iter().map(|&c| letters_in(c)).sum())
                .collect()
        });
        let word_lengths = word_lengths.collect();
        let lengths =
            grams.texts.iter().map(|it| it.letters.iter().map(|&c| letters_in(c)).sum()).collect();
        let nearest = |(own, row): (usize, &Vec<f32>)| {
            row.iter().enumerate().filter(|it| it.0 != own).fold(0.0, |a, b| b.1.max(a))
        };
        let isolation = likeness.iter().enumerate().map(nearest).map(|it| 1.0 - it).collect();
        let unique = |own: &Vec<Members>| {
            own.iter().filter(|it| it.is_power_of_two()).count() as f32 / own.len().max(1) as f32
        };
        let novelty =
            [&grams.words, &grams.grams[ORDERS - 1]].map(|all| all.iter().map(unique).collect());
        Self {
            tables,
            word_lengths,
            gram_weights,
            grams,
            likeness,
            weights,
            lengths,
            scripts,
            isolation,
            novelty,
        }
    }

    pub fn agreement(&self, own: usize) -> Agreement {
        let others = || (0..self.weights.len()).filter(|&it| it != own && self.weights[it] > 0.0);
        let total: f32 = others().map(|it| self.weights[it]).sum();
        let length = self.lengths[own];
        if others().next().is_none() {
            return Agreement { length, usual_length: length, ..Agreement::default() };
        }
        let mut shares: Vec<_> = self.weights.iter().map(|it| it / total).collect();
        shares[own] = 0.0;
        let mean = |row: &[f32]| others().map(|it| shares[it] * row[it]).sum::<f32>();
        let pairs = 1.0 - shares.iter().map(|it| it * it).sum::<f32>();
        let mean_likeness = mean(&self.likeness[own]);
        let mutual_likeness =
            others().map(|it| shares[it] * (mean(&self.likeness[it]) - shares[it])).sum::<f32>();
        let mut lengths: Vec<_> = others().map(|it| self.lengths[it]).collect();
        lengths.sort_by(f32::total_cmp);
        let is_usual = |script: &&str| {
            others()
                .filter(|&it| self.scripts[it] == Some(script))
                .map(|it| shares[it])
                .sum::<f32>()
                > 0.6
        };
        let usual_script = others().filter_map(|it| self.scripts[it]).find(is_usual);
        let (lacking, missing) = self.lacking(own, &shares, total);
        Agreement {
            words: self.supports(own, total),
            others: total,
            likeness: self.likeness[own].clone(),
            mean_likeness,
            mutual_likeness: if pairs > 1e-3 { mutual_likeness / pairs } else { mean_likeness },
            isolation: mean(&self.isolation),
            novelty: [mean(&self.novelty[0]), mean(&self.novelty[1])],
            odd_script: self.scripts[own]
                .zip(usual_script)
                .filter(|it| it.0 != it.1)
                .map(Into::into),
            lacking,
            missing,
            length,
            usual_length: (lengths[(lengths.len() - 1) / 2] + lengths[lengths.len() / 2]) / 2.0,
            shares,
        }
    }

    fn supports(&self, own: usize, total: f32) -> Vec<WordSupport> {
        let (share, grams) =
            (|it: &Members| weight(&self.tables, it & !(1 << own)) / total, &self.grams);
        let whole = grams.words[own].iter().zip(&grams.stems[own]);
        let whole = whole.map(|(word, stem)| WordSupport {
            word: share(word),
            stem: share(stem),
            ..Default::default()
        });
        let (mut supports, mut shares): (Vec<_>, _) = (whole.collect(), Vec::new());
        for (at, &order) in grams.orders.iter().enumerate() {
            shares.clear();
            shares.extend(grams.grams[at][own].iter().map(share));
            let touching = |letters: Range<usize>| {
                let end = letters.end.min(shares.len());
                &shares[(letters.start + 1).saturating_sub(order).min(end - 1)..end]
            };
            for (support, word) in supports.iter_mut().zip(&grams.texts[own].words) {
                let (all, middle) = (touching(word.clone()), (word.start + word.end) / 2);
                support.mean[at] = all.iter().sum::<f32>() / all.len() as f32;
                support.best[at] = touching(middle..middle + 1)
                    .iter()
                    .fold(0.0, |a, &b| if b > a { b } else { a });
            }
        }
        supports
    }

    fn lacking(&self, own: usize, shares: &[f32], total: f32) -> (f32, Stretch) {
        let (mut lacking, mut longest, mut absent) = (0.0, Stretch::default(), Vec::new());
        for (other, text) in self.grams.texts.iter().enumerate().filter(|it| shares[it.0] > 0.0) {
            let grams = &self.grams.grams[MIDDLE][other];
            let each = grams.iter().zip(&self.gram_weights[other]);
            absent.clear();
            absent.extend(
                each.map(|(it, weight)| (weight / total).powi(2) * (!it >> own & 1) as f32),
            );
            absent.extend([0.0; STRIDE]);
            let (mut sum, mut run, mut start) = (0.0, 0.0, 0);
            for (at, (word, length)) in text.words.iter().zip(&self.word_lengths[other]).enumerate()
            {
                let some = word.start.min(grams.len() - 1)..word.end.min(grams.len());
                let agreed = sum_of(&absent, some.clone());
                sum += agreed;
                // The best run, where a word that it has, or that few have, counts against.
                run += (2.0 * agreed / some.len() as f32 - 0.6) * length;
                (run, start) = select_unpredictable(run <= 0.0, (0.0, at + 1), (run, start));
                if run > longest.letters {
                    longest = Stretch { member: other, words: start..at + 1, letters: run };
                }
            }
            lacking += shares[other] * sum / grams.len() as f32;
        }
        (lacking, longest)
    }
}
