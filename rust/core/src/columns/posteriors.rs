//! The weighted share of a list that confirms each word: the paper's equation 4.

use std::cell::Cell;

use super::bit_sums::BitSums;
use super::lane_sums::{LaneSums, OneTeam, TEAM};
use super::short_lists::Subsets;
use super::units::{Masses, PAPER, RUN, TileWeights, WEIGHTINGS, WindowWeights};
use crate::align::{Alignments, HISTORIES, METHODS, Tile, Visitor, Window, align_lists};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Sentence, Weighting};
use crate::simd::{Kernel, Upcoming, Vector};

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

impl Rows<'_> {
    /// The rows of the sentence at this place, from one column of the first on.
    #[inline(always)]
    fn of(&mut self, place: usize, column: usize) -> &mut [f32] {
        &mut self.values
            [self.offsets[place] * self.width + column..self.offsets[place + 1] * self.width]
    }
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
        weights: std::array::from_fn(|at| {
            WindowWeights::new(some.get(at).copied().unwrap_or(Weighting::Freq))
        }),
        totals: Vec::new(),
        mass: [0.0; _],
    });
    let mut summer = Summer { batch, rows, groups: groups.collect(), sums: KEPT.take() };
    let outcome = align_lists(batch, alignments, Some(&mut summer), control);
    KEPT.set(summer.sums);
    outcome
}

/// Three weightings, with their sums over the tiles so far of the current list.
struct Group {
    weights: [WindowWeights; WEIGHTINGS],
    /// Their order is up to the kernel that sums them.
    totals: Vec<f64>,
    mass: Masses,
}

/// The working memory of each kernel that sums. They all give the same bits.
#[derive(Default)]
struct Sums {
    by_bits: BitSums,
    by_lanes: LaneSums,
}

thread_local! {
    /// It is no larger than one tile needs, and clearing new tables takes as long as a list does.
    static KEPT: Cell<Sums> = Cell::default();
}

struct Summer<'a, 'b> {
    batch: &'a Batch,
    rows: Rows<'b>,
    groups: Vec<Group>,
    sums: Sums,
}

fn is_whole(tile: &Tile) -> bool {
    tile.ranks.start == 0 && tile.is_last
}

fn is_short(tile: &Tile) -> bool {
    is_whole(tile) && tile.aligned() <= TEAM
}

impl Visitor for Summer<'_, '_> {
    fn upcoming(&self, tiles: &[Tile]) -> Upcoming {
        let [first, .., last] = tiles else { return Upcoming::default() };
        let Rows { values, width, offsets } = &self.rows;
        Upcoming::of(&values[offsets[first.place] * width..offsets[last.place + 1] * width])
    }

    fn visit(&mut self, tiles: &[Tile], window: &Window) {
        let Self { batch, rows, groups, sums } = self;
        for (number, group) in groups.iter_mut().enumerate() {
            for weights in &mut group.weights {
                batch.settings.isa.run(Weighing { weights, batch, tiles });
            }
            let (first_column, mut first) = (number * PAPER, 0);
            // Short lists have a kernel of their own, since a larger one takes long to start a list.
            for tiles in tiles.chunk_by(|one, next| is_short(one) == is_short(next)) {
                let job = Job { tiles, first, window, rows, first_column, group, sums };
                if is_short(&tiles[0]) {
                    batch.settings.isa.run(ShortLists(job));
                } else {
                    batch.settings.isa.run(job);
                }
                first += tiles.len();
            }
        }
    }
}

struct Weighing<'a> {
    weights: &'a mut WindowWeights,
    batch: &'a Batch,
    tiles: &'a [Tile],
}

impl Kernel for Weighing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.weights.set(self.batch, self.tiles);
    }
}

/// Adds some `tiles` of a window to their lists' sums. After a list's last tile, it writes the rows.
struct Job<'a, 'b> {
    tiles: &'a [Tile],
    /// The first one's place in the window.
    first: usize,
    window: &'a Window,
    rows: &'a mut Rows<'b>,
    /// Where the group's columns start in a row.
    first_column: usize,
    group: &'a mut Group,
    sums: &'a mut Sums,
}

impl Kernel for Job<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (Group { weights, totals, mass }, Sums { by_bits, by_lanes }) = (self.group, self.sums);
        let width = self.rows.width;
        for (nth, tile) in (self.first..).zip(self.tiles) {
            let words = self.rows.offsets[tile.place + 1] - self.rows.offsets[tile.place];
            let rows = self.rows.of(tile.place, self.first_column);
            let (weights, confirmed) =
                (&TileWeights::of(weights, nth, tile), self.window.confirmed(nth));
            if is_whole(tile) {
                if V::PERMUTES {
                    by_lanes.write::<V>(confirmed, weights, rows, width);
                } else {
                    by_bits.write::<V>(confirmed, weights, rows, width);
                }
                continue;
            }
            if tile.ranks.start == 0 {
                totals.clear();
                *mass = [0.0; _];
            }
            let own_mass = weights.together(|it| it.mass);
            *mass = std::array::from_fn(|k| mass[k] + own_mass[k]);
            if V::PERMUTES {
                by_lanes.add::<V>(confirmed, weights, totals, words);
            } else {
                by_bits.add::<V>(confirmed, weights, totals, words);
            }
            if tile.is_last && V::PERMUTES {
                LaneSums::write_totals::<V>(totals, mass.map(f64::recip), rows, width);
            } else if tile.is_last {
                BitSums::write_totals(totals, mass.map(f64::recip), rows, width);
            }
        }
    }
}

/// A job whose tiles are all whole lists of a few hypotheses.
struct ShortLists<'a, 'b>(Job<'a, 'b>);

impl Kernel for ShortLists<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Job { tiles, first, window, rows, first_column, group, .. } = self.0;
        let (width, mut one_team, mut subsets) = (rows.width, OneTeam::<V>::new(), Subsets::new());
        for (nth, tile) in (first..).zip(tiles) {
            let rows = rows.of(tile.place, first_column);
            if V::PERMUTES {
                one_team.weigh(&group.weights, nth);
                one_team.write(window.confirmed(nth), rows, width);
            } else {
                subsets.weigh(&TileWeights::of(&group.weights, nth, tile));
                subsets.write::<V>(window.confirmed(nth), rows, width);
            }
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
