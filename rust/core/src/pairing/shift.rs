//! Finds where two series of texts fall out of step, by Page's cumulative sums.
//!
//! Each pair gives evidence that one of its texts fits a neighbour of the other better. The
//! evidence is summed for each distance, and a sum starts anew when it falls to zero.

use std::collections::VecDeque;

use super::sketch::{Place, Sketch};

/// The greatest shift whose size is found. A greater one still shows as texts that do not fit.
const REACH: usize = 6;
/// The log-odds that two texts are partners, for the difference of their log-lengths and for their
/// overlap. They were fitted by logistic regression on 17,593 pairs from public pools and catalogs,
/// each against the pair that is one line out.
const LENGTH_WEIGHT: f32 = -8.7;
const OVERLAP_WEIGHT: f32 = 17.7;
/// The most that one pair can show, since any file has some wrong or empty translations.
const MOST_EVIDENCE: f32 = 3.0;
/// Taken off each pair's evidence, or chance would add up where all neighbours are alike, as in a
/// file that is sorted by length.
const ALLOWANCE: f32 = 0.3;
/// So it takes six pairs at the least.
const ENOUGH_EVIDENCE: f32 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub from: Place,
    /// How many lines late the partner's texts come. It is 0 if they fit no line nearby.
    pub lines: isize,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    evidence: f32,
    from: Place,
}

struct Pair {
    place: Place,
    own: Sketch,
    partner: Sketch,
}

#[derive(Default)]
pub(super) struct ShiftFinder {
    /// The pairs within reach of the next one to be weighed, which is at `next`.
    window: VecDeque<Pair>,
    next: usize,
    /// Over all pairs, which gives the two languages' usual difference in length.
    count: f64,
    length_differences: f64,
    /// For each distance, from `-REACH`. That of distance 0 is for all the neighbours together.
    sums: [Sum; 2 * REACH + 1],
    found: Option<Shift>,
}

impl ShiftFinder {
    pub fn add(&mut self, place: Place, own: Sketch, partner: Sketch) {
        self.count += 1.0;
        self.length_differences += f64::from(own.log_length - partner.log_length);
        self.window.push_back(Pair { place, own, partner });
        if self.window.len() > self.next + REACH {
            self.weigh_next();
        }
    }

    pub fn finish(&mut self) -> Option<Shift> {
        while self.next < self.window.len() {
            self.weigh_next();
        }
        self.found
    }

    fn weigh_next(&mut self) {
        if self.found.is_none() {
            self.found = self.weigh();
        }
        match self.next {
            REACH => drop(self.window.pop_front()),
            _ => self.next += 1,
        }
    }

    fn weigh(&mut self) -> Option<Shift> {
        let usual = (self.length_differences / self.count) as f32;
        let Pair { place, own, partner } = &self.window[self.next];
        let fit = |other: &Sketch| {
            let difference = (own.log_length - other.log_length - usual).abs().min(1.0);
            LENGTH_WEIGHT * difference + OVERLAP_WEIGHT * own.overlap(other)
        };
        let mut add = |at: usize, evidence: f32| {
            let sum = &mut self.sums[at];
            if sum.evidence == 0.0 {
                sum.from = *place;
            }
            sum.evidence = (sum.evidence + (evidence - ALLOWANCE).min(MOST_EVIDENCE)).max(0.0);
        };
        let (own_fit, mut odds) = (fit(partner), 0.0);
        for (at, neighbour) in self.window.iter().enumerate().filter(|it| it.0 != self.next) {
            let evidence = fit(&neighbour.partner) - own_fit;
            add(at + REACH - self.next, evidence);
            odds += evidence.exp();
        }
        if self.window.len() > 1 {
            // Any of many neighbours may fit by chance, so this counts for less. A shift is then
            // reported with its size wherever that can be found.
            let mean_odds = odds / (self.window.len() - 1) as f32;
            add(REACH, mean_odds.ln().min(MOST_EVIDENCE) - ALLOWANCE);
        }
        let sums = self.sums.iter().enumerate();
        let (at, best) = sums.max_by(|a, b| a.1.evidence.total_cmp(&b.1.evidence))?;
        let lines = at as isize - REACH as isize;
        (best.evidence >= ENOUGH_EVIDENCE).then_some(Shift { from: best.from, lines })
    }
}
