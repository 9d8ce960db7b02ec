//! The weights of a tile's hypotheses, as whole numbers.
//!
//! Integer sums are exact, so every vector width and every order of summing gives the same bits.
//! Each tile has a unit of its own, so the rounding does not grow with the depth of a list.

use std::ops::Range;

use crate::align::{HISTORIES, METHODS, Tile};
use crate::lists::{Batch, Weighting};
use crate::simd::{EXPONENTS, one_turn_at_a_time};

/// Weightings are summed in groups of three, which is how many the paper has.
pub(super) const WEIGHTINGS: usize = 3;
/// A group's columns for one history: by weighting, and then method.
pub(super) const RUN: usize = WEIGHTINGS * METHODS;
/// All of a group's columns, in the paper's order.
pub(super) const PAPER: usize = HISTORIES * RUN;
/// A group's weights lie side by side, with a spare one to fill a vector.
pub(super) const TOGETHER: usize = 4;

pub(super) type Units = [u32; TOGETHER];
pub(super) type Masses = [f64; TOGETHER];

/// What a whole tile weighs, in units.
const TILE_UNITS: f64 = (1u64 << 30) as f64;
/// A tile that weighs less than this could not change any posterior, and counts as nothing.
const LEAST_MASS: f64 = 1e-200;

/// Weights are taken this many at a time, and the last such run of a tile is filled up with zeros.
type Eight<T> = [T; EXPONENTS];

/// One tile's weights.
struct Weighed {
    /// Where they lie among the window's weights and units. One more run of zeros follows the
    /// units, so that a last team of hypotheses can be read whole.
    runs: Range<usize>,
    /// Where the translation itself stands in the tile. Its units are moved to the front.
    own: Option<usize>,
    weighting: Weighting,
    mass: f64,
    share: f64,
}

/// The weights of all the tiles of a window, by one weighting.
///
/// For a short list, each step waits long for the one before. So a step is taken for all the tiles
/// before the next, and the processor works on several lists at once.
pub(super) struct WindowWeights {
    weighting: Weighting,
    weights: Vec<Eight<f64>>,
    units: Vec<Eight<u32>>,
    weighed: Vec<Weighed>,
    /// Each tile's place among those. Unless they read scores, tiles of one size share their weights.
    pub places: Vec<usize>,
    /// Of the last list, which may go on in the next window.
    best_score: f64,
}

impl WindowWeights {
    pub fn new(weighting: Weighting) -> Self {
        let (weights, units, weighed, places, best_score) = Default::default();
        Self { weighting, weights, units, weighed, places, best_score }
    }

    #[inline(always)]
    pub fn set(&mut self, batch: &Batch, tiles: &[Tile]) {
        self.begin(batch, tiles);
        for weighed in &self.weighed {
            weighed.weighting.finish(self.weights[weighed.runs.clone()].as_flattened_mut());
        }
        self.units.resize(self.weights.len(), [0; _]);
        for weighed in &mut self.weighed {
            weighed
                .round(&self.weights[weighed.runs.clone()], &mut self.units[weighed.runs.start..]);
        }
    }

    #[inline(always)]
    fn begin(&mut self, batch: &Batch, tiles: &[Tile]) {
        let reads_scores = matches!(self.weighting, Weighting::Prob(_));
        self.weighed.clear();
        self.places.resize(tiles.len(), 0);
        let (mut used, mut before) = (0, None::<(&Tile, bool)>);
        for (tile, place) in tiles.iter().zip(&mut self.places) {
            let sentence = &batch.sentences[tile.place];
            let is_alike = |(other, samples): (&Tile, bool)| {
                other.ranks == tile.ranks && other.own == tile.own && samples == sentence.samples
            };
            if reads_scores || !before.is_some_and(is_alike) {
                before = Some((tile, sentence.samples));
                let list = batch.list(sentence);
                if reads_scores && tile.ranks.start == 0 {
                    self.best_score = Weighting::best_score(list);
                }
                let runs = used..used + tile.ranks.len().div_ceil(EXPONENTS);
                used = runs.end + 1;
                if self.weights.len() < used {
                    self.weights.resize(2 * used, [0.0; _]);
                }
                let weighting = self.weighting.effective(sentence, self.best_score);
                let weights = self.weights[runs.clone()].as_flattened_mut();
                weighting.begin(
                    &list[tile.ranks.clone()],
                    tile.ranks.start,
                    self.best_score,
                    weights,
                );
                self.weighed.push(Weighed {
                    runs,
                    own: tile.own,
                    weighting,
                    mass: 0.0,
                    share: 0.0,
                });
            }
            *place = self.weighed.len() - 1;
        }
    }

    /// The weights of the window's nth tile.
    #[inline(always)]
    pub fn of(&self, nth: usize) -> Weights<'_> {
        let &Weighed { ref runs, own, mass, share, .. } = &self.weighed[self.places[nth]];
        let units = self.units[runs.start..runs.end + 1].as_flattened();
        let (always, units) = if own.is_some() { (units[0], &units[1..]) } else { (0, units) };
        Weights { units, always, mass, share }
    }
}

impl Weighed {
    #[inline(always)]
    fn round(&mut self, weights: &[Eight<f64>], units: &mut [Eight<u32>]) {
        // Adding 2^52 rounds to a whole number and leaves it in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        // The order of these additions is the same for every width of vector, and so are the bits.
        let mut masses = [0.0; EXPONENTS];
        for weights in weights {
            one_turn_at_a_time();
            masses = std::array::from_fn(|at| masses[at] + weights[at]);
        }
        let [a, b, c, d, e, f, g, h] = masses;
        self.mass = ((a + e) + (c + g)) + ((b + f) + (d + h));
        let factor = if self.mass > LEAST_MASS { TILE_UNITS / self.mass } else { 0.0 };
        let mut totals = [0u32; EXPONENTS];
        for (units, weights) in units.iter_mut().zip(weights) {
            one_turn_at_a_time();
            let own: Eight<u32> =
                std::array::from_fn(|at| (weights[at] * factor + ROUNDER).to_bits() as u32);
            (*units, totals) = (own, std::array::from_fn(|at| totals[at].wrapping_add(own[at])));
        }
        units[weights.len()] = [0; _];
        self.share = 1.0 / f64::from(totals.iter().sum::<u32>().max(1));
        if let Some(own @ 1..) = self.own {
            units.as_flattened_mut().swap(0, own);
        }
    }
}

/// A tile's weights by one weighting.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    /// For each hypothesis that is aligned. At least eight zeros follow.
    pub units: &'a [u32],
    /// The units that every word gets, which are those of the translation itself.
    pub always: u32,
    /// The sum of the weights.
    pub mass: f64,
    /// What one unit is of the whole tile.
    pub share: f64,
}

impl Weights<'_> {
    /// What one unit weighs.
    #[inline(always)]
    pub fn unit(self) -> f64 {
        self.mass * self.share
    }
}

/// A tile's weights by all the weightings of a group.
pub(super) struct TileWeights<'a> {
    /// The number of hypotheses that are aligned.
    pub aligned: usize,
    pub each: [Weights<'a>; WEIGHTINGS],
}

impl<'a> TileWeights<'a> {
    /// Those of the window's nth tile, which is this `tile`.
    #[inline(always)]
    pub fn of(
        [first, second, third]: &'a [WindowWeights; WEIGHTINGS],
        nth: usize,
        tile: &Tile,
    ) -> Self {
        Self { aligned: tile.aligned(), each: [first.of(nth), second.of(nth), third.of(nth)] }
    }

    /// Some `value` of each weighting, side by side.
    #[inline(always)]
    pub fn together<T: Default>(&self, value: impl Fn(Weights) -> T) -> [T; TOGETHER] {
        let [first, second, third] = self.each;
        [value(first), value(second), value(third), T::default()]
    }
}
