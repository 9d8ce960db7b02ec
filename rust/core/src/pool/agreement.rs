//! How far the other members of a pool agree with one of them.

use std::array::from_fn;
use std::cell::OnceCell;
use std::ops::Range;

use super::grams::{Grams, MIDDLE, Members, Normalized, ORDERS};
use super::support::{WordSupport, supports};
use crate::simd::one_turn_at_a_time;

/// Two texts are partly copies from this likeness on, and wholly at 1.
const NEAR_COPY: f32 = 0.8;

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
    pub median_length: f32,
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
    /// By member: the weight of each middle n-gram's holders.
    gram_weights: Vec<Vec<f32>>,
    lacks: [OnceCell<[Lack; TOGETHER]>; Members::BITS as usize / TOGETHER],
}

#[inline(always)]
fn weight(tables: &[[f32; 256]; 4], members: Members) -> f32 {
    let [a, b, c, d] = members.to_le_bytes().map(usize::from);
    let low = tables[0][a] + tables[1][b];
    if members >> 16 == 0 { low } else { low + tables[2][c] + tables[3][d] }
}

/// What members lack is found for this many of them at once, each in a lane of a vector.
const TOGETHER: usize = 8;

/// The share of the others' text that they agree on and a member lacks, and its longest stretch.
type Lack = (f32, Stretch);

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
        let lengths = grams.texts.iter().map(Normalized::length).collect();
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
            lacks: Default::default(),
            tables,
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

    /// The members that have any weight, but for this one.
    fn others(&self, own: usize) -> Vec<usize> {
        let mut others = Vec::with_capacity(self.weights.len());
        others.extend((0..self.weights.len()).filter(|&it| it != own && self.weights[it] > 0.0));
        others
    }

    fn weight_of_others(&self, own: usize) -> f32 {
        self.others(own).into_iter().map(|it| self.weights[it]).sum()
    }

    pub fn agreement(&self, own: usize) -> Agreement {
        let (others, total) = (self.others(own), self.weight_of_others(own));
        let others = || others.iter().copied();
        let length = self.lengths[own];
        if others().next().is_none() {
            return Agreement { length, median_length: length, ..Agreement::default() };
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
        let lacks =
            self.lacks[own / TOGETHER].get_or_init(|| self.lacks_from(own - own % TOGETHER));
        let (lacking, missing) = lacks[own % TOGETHER].clone();
        Agreement {
            words: supports(&self.grams, own, |members| weight(&self.tables, members), total),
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
            median_length: (lengths[(lengths.len() - 1) / 2] + lengths[lengths.len() / 2]) / 2.0,
            shares,
        }
    }

    /// What each member from the `first` on lacks. A member lacks nothing of its own text.
    fn lacks_from(&self, first: usize) -> [Lack; TOGETHER] {
        type Lanes = [f32; TOGETHER];
        let totals: Lanes = from_fn(|lane| self.weight_of_others(first + lane));
        let bits: [Members; TOGETHER] = from_fn(|lane| 1 << (first + lane));
        let (mut lacks, mut longest) = (<[Lack; TOGETHER]>::default(), Lanes::default());
        for (other, text) in
            self.grams.texts.iter().enumerate().filter(|it| self.weights[it.0] > 0.0)
        {
            let (grams, weights) = (&self.grams.grams[MIDDLE][other], &self.gram_weights[other]);
            let (mut sums, mut runs, mut starts) =
                (Lanes::default(), Lanes::default(), [0; TOGETHER]);
            for (at, (word, length)) in (0u32..).zip(text.words.iter().zip(&text.word_lengths)) {
                let some = word.start.min(grams.len() - 1)..word.end.min(grams.len());
                let mut agreed = Lanes::default();
                for (holders, weight) in grams[some.clone()].iter().zip(&weights[some.clone()]) {
                    one_turn_at_a_time();
                    for lane in 0..TOGETHER {
                        let (share, is_absent) = (weight / totals[lane], holders & bits[lane] == 0);
                        agreed[lane] += kept(share * share, is_absent);
                    }
                }
                let mut is_longer = false;
                for lane in 0..TOGETHER {
                    sums[lane] += agreed[lane];
                    // The best run, where a word that it has, or that few have, counts against.
                    let run = runs[lane] + (2.0 * agreed[lane] / some.len() as f32 - 0.6) * length;
                    runs[lane] = kept(run, run > 0.0);
                    starts[lane] = starts[lane].max((at + 1) * u32::from(run <= 0.0));
                    is_longer |= run > longest[lane];
                }
                if !is_longer {
                    continue;
                }
                for lane in 0..TOGETHER {
                    if runs[lane] > longest[lane] {
                        longest[lane] = runs[lane];
                        let words = starts[lane] as usize..at as usize + 1;
                        lacks[lane].1 = Stretch { member: other, words, letters: runs[lane] };
                    }
                }
            }
            for lane in 0..TOGETHER {
                lacks[lane].0 +=
                    self.weights[other] / totals[lane] * sums[lane] / grams.len() as f32;
            }
        }
        lacks
    }
}

/// The `value` or else 0, with no branch.
#[inline(always)]
fn kept(value: f32, is_kept: bool) -> f32 {
    f32::from_bits(value.to_bits() & u32::from(is_kept).wrapping_neg())
}
