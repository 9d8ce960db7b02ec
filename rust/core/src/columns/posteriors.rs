//! The weighted share of a list that confirms each word: the paper's equation 4.

use super::bit_sums::BitSums;
use super::short_lists::{FEW, Subsets};
use super::units::{Masses, PAPER, RUN, TOGETHER, TileWeights, Units, WEIGHTINGS};
use crate::align::{
    Alignments, BLOCK, Confirmed, HISTORIES, KINDS, METHODS, Tile, Window, align_lists,
};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Sentence, Weighting};
use crate::simd::{Kernel, Vector, one_turn_at_a_time, transposed};

/// The number of posteriors that each word has, for this many weightings.
pub(super) fn width(weightings: usize) -> usize {
    weightings.div_ceil(WEIGHTINGS) * PAPER
}

/// Where one posterior lies among a word's. Those of the first three weightings are in the
/// order of the paper's columns.
pub(super) fn place(weighting: usize, method: usize, history: usize) -> usize {
    weighting / WEIGHTINGS * PAPER + history * RUN + weighting % WEIGHTINGS * METHODS + method
}

/// A matrix with a row for each judged word of a batch.
pub(super) struct Rows<'a> {
    pub values: &'a mut [f32],
    pub width: usize,
    /// The first row of each sentence, and then the number of rows.
    pub offsets: &'a [usize],
}

/// Starts each of the `rows` with its word's posteriors, and makes the `alignments` on the way.
pub(super) fn write(
    batch: &Batch,
    weightings: &[Weighting],
    rows: Rows,
    alignments: &mut Alignments,
    control: &Control,
) -> Result<()> {
    let groups = weightings.chunks(WEIGHTINGS).map(|some| Group {
        weightings: std::array::from_fn(|at| some.get(at).copied().unwrap_or(Weighting::Freq)),
        sums: Vec::new(),
        mass: [0.0; _],
    });
    let mut summer = Summer {
        batch,
        rows,
        groups: groups.collect(),
        best_score: 0.0,
        weights: TileWeights::default(),
        subsets: Subsets::new(),
        bit_sums: BitSums::default(),
    };
    let mut visit = |tiles: &[Tile], window: &Window| {
        batch.settings.isa.run(Job { summer: &mut summer, tiles, window });
    };
    align_lists(batch, alignments, Some(&mut visit), control)
}

/// Three weightings, with their sums over the tiles so far of the current list.
struct Group {
    weightings: [Weighting; WEIGHTINGS],
    /// By word and kind.
    sums: Vec<[Masses; KINDS]>,
    mass: Masses,
}

struct Summer<'a, 'b> {
    batch: &'a Batch,
    rows: Rows<'b>,
    groups: Vec<Group>,
    /// Of the current list.
    best_score: f64,
    weights: TileWeights,
    subsets: Subsets,
    bit_sums: BitSums,
}

/// A word's posteriors, by kind and weighting.
type Shares = [[f32; TOGETHER]; KINDS];

struct Job<'a, 'b, 'c> {
    summer: &'a mut Summer<'b, 'c>,
    tiles: &'a [Tile],
    window: &'a Window,
}

impl Kernel for Job<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for (at, tile) in self.tiles.iter().enumerate() {
            self.summer.add::<V>(tile, self.window.confirmed(at));
        }
    }
}

impl Summer<'_, '_> {
    /// Adds a tile to its list's sums. After the list's last tile, it writes the rows.
    #[inline(always)]
    fn add<V: Vector>(&mut self, tile: &Tile, confirmed: Confirmed) {
        let sentence = &self.batch.sentences[tile.place];
        let (list, Rows { values, width, offsets }) = (self.batch.list(sentence), &mut self.rows);
        let (first_row, end_row) = (offsets[tile.place], offsets[tile.place + 1]);
        let (is_first, is_last) = (tile.ranks.start == 0, tile.ranks.end == list.len());
        if is_first {
            self.best_score = Weighting::best_score(list);
        }
        for (number, group) in self.groups.iter_mut().enumerate() {
            let rows = &mut values[first_row * *width + number * PAPER..end_row * *width];
            let best = self.best_score;
            let weightings = group.weightings.map(|it| it.effective(sentence, best));
            self.weights.set(weightings, &list[tile.ranks.clone()], tile.ranks.start, best);
            let TileWeights { units, mass, unit, .. } = &mut self.weights;
            let (always, others) = match tile.own {
                Some(own) => {
                    units.swap(0, own);
                    (units[0], &units[1..])
                }
                None => ([0; _], &units[..]),
            };
            if is_first && is_last {
                // A list of one tile needs no running sums. Both ways give the same bits.
                let inverse = inverse(*mass);
                let worth = std::array::from_fn(|k| unit[k] * inverse[k]);
                if others.len() <= FEW.min(V::LANES) {
                    self.subsets.weigh(always, others, worth);
                    self.subsets.write::<V>(confirmed, rows, *width);
                } else {
                    self.bit_sums.weigh(others);
                    write_tile::<V>(&mut self.bit_sums, confirmed, (always, worth), rows, *width);
                }
                continue;
            }
            if is_first {
                group.sums.clear();
                group.sums.resize(end_row - first_row, [[0.0; _]; _]);
                group.mass = [0.0; _];
            }
            group.mass = std::array::from_fn(|k| group.mass[k] + mass[k]);
            self.bit_sums.weigh(others);
            add_sums::<V>(&mut self.bit_sums, confirmed, (always, *unit), &mut group.sums);
            if is_last {
                write_sums(&group.sums, inverse(group.mass), rows, *width);
            }
        }
    }
}

/// An empty list has no mass, and confirms nothing.
#[inline(always)]
fn inverse(mass: Masses) -> Masses {
    std::array::from_fn(|k| if mass[k] > 0.0 { 1.0 / mass[k] } else { 0.0 })
}

/// Every word gets the units that it `always` has. One unit of each weighting is `worth` so much.
#[inline(always)]
fn add_sums<V: Vector>(
    bit_sums: &mut BitSums,
    confirmed: Confirmed,
    (always, worth): (Units, Masses),
    sums: &mut [[Masses; KINDS]],
) {
    for (block, words) in sums.chunks_mut(BLOCK).enumerate() {
        bit_sums.take_block::<V>(confirmed, block);
        for (word, sums) in words.iter_mut().enumerate() {
            one_turn_at_a_time();
            let units = bit_sums.sums(word, always);
            for kind in 0..KINDS {
                sums[kind] = V::add_scaled(sums[kind], units[kind], worth);
            }
        }
    }
}

#[inline(always)]
fn write_sums(sums: &[[Masses; KINDS]], scale: Masses, rows: &mut [f32], width: usize) {
    for (sums, row) in sums.iter().zip(rows.chunks_mut(width)) {
        let mut shares: Shares = [[0.0; _]; _];
        for (shares, sum) in shares.iter_mut().zip(sums) {
            one_turn_at_a_time();
            *shares = std::array::from_fn(|k| (sum[k] * scale[k]) as f32);
        }
        write_row(&shares, row);
    }
}

/// Writes the rows of a list that is one tile.
#[inline(always)]
fn write_tile<V: Vector>(
    bit_sums: &mut BitSums,
    confirmed: Confirmed,
    (always, worth): (Units, Masses),
    rows: &mut [f32],
    width: usize,
) {
    for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
        bit_sums.take_block::<V>(confirmed, block);
        for (word, row) in rows.chunks_mut(width).enumerate() {
            one_turn_at_a_time();
            let (units, mut shares) = (bit_sums.sums(word, always), [[0.0; _]; _]);
            for kind in 0..KINDS {
                shares[kind] = V::scaled(units[kind], worth);
            }
            write_row(&shares, row);
        }
    }
}

/// A row has each history's posteriors by weighting, and then by method.
#[inline(always)]
fn write_row(shares: &Shares, row: &mut [f32]) {
    let row = &mut row[..PAPER];
    for history in 0..HISTORIES {
        let [first, second, third] = shares.as_chunks::<METHODS>().0[history];
        let by_weighting = transposed([first, second, third, third]);
        for (weighting, methods) in by_weighting[..WEIGHTINGS].iter().enumerate() {
            // Four are stored at once where there is room. The next store covers the spare one.
            let start = history * RUN + weighting * METHODS;
            let count = methods.len().min(PAPER - start);
            row[start..start + count].copy_from_slice(&methods[..count]);
        }
    }
}

/// Turns a sentence's `rows` of posteriors into shares of its other hypotheses.
///
/// A translation that is in its own list confirms all its words, and in a short list that is most
/// of the weight. Without it, a posterior means the same for any list.
pub(super) fn leave_itself_out(
    batch: &Batch,
    sentence: &Sentence,
    weightings: &[Weighting],
    rows: &mut [f32],
) {
    let (tokens, list) = (batch.tokens(), batch.list(sentence));
    let judged = tokens.of(batch.judged(sentence));
    let Some(rank) = list.iter().position(|it| tokens.of(it.passage) == judged) else { return };
    for (at, weighting) in weightings.iter().enumerate() {
        let weights = weighting.weights(batch, sentence);
        let own = (weights[rank] / weights.iter().sum::<f64>()) as f32;
        let scale = if own < 1.0 { 1.0 / (1.0 - own) } else { 0.0 };
        for row in rows.chunks_exact_mut(width(weightings.len())) {
            for method in 0..METHODS {
                for history in 0..HISTORIES {
                    let share = &mut row[place(at, method, history)];
                    *share = ((*share - own) * scale).clamp(0.0, 1.0);
                }
            }
        }
    }
}
