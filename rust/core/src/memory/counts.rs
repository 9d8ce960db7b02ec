//! Model 1's expected counts, kept so that one pair's share of them can be taken out again.
//!
//! An array of two has the source's value first, and then the target's.

use foldhash::HashMap;

use super::cells::{Cells, Entry, Link};
use crate::control::Control;
use crate::error::Result;
use crate::lexicon::{Bitext, Table, Vocabulary};
use crate::limits::Limits;
use crate::text::{Stemmed, Tokenizer};

/// One more is made here, after the table has been pruned.
const ITERATIONS: usize = 4;
/// Two words are forgotten if neither is this likely given the other. That is most of the table.
const LEAST_PROBABILITY: f32 = 0.01;
/// The id of a stem that the memory lacks.
const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    /// How often it occurs.
    pub count: f32,
    /// How many of the other side's words it has explained.
    pub explains: f32,
    /// As in a `Cell`, for the empty word of the other side.
    probability_alone: f32,
    pub count_alone: f32,
}

/// A text's distinct stems, in the order of their keys. Each is an id, with its count in the text.
pub(super) type Bag = Vec<(u32, f32)>;

#[derive(Default)]
pub(super) struct Side {
    ids: HashMap<u64, u32>,
    /// By id. The first is the empty word.
    pub words: Vec<Word>,
    /// The number of running words.
    pub size: f32,
}

impl Side {
    fn add(&mut self, text: &Stemmed) -> Bag {
        self.words.resize(self.words.len().max(1), Word::default());
        let bag = text.stems.iter().map(|stem| {
            let id = *self.ids.entry(stem.key).or_insert_with(|| {
                self.words.push(Word::default());
                self.words.len() as u32 - 1
            });
            self.words[id as usize].count += stem.count as f32;
            (id, stem.count as f32)
        });
        let bag = bag.collect();
        self.size += text.words.len() as f32;
        bag
    }

    pub fn bag(&self, text: &Stemmed) -> Bag {
        let id = |key| self.ids.get(&key).copied().unwrap_or(UNKNOWN);
        text.stems.iter().map(|stem| (id(stem.key), stem.count as f32)).collect()
    }
}

/// What one pair adds to the counts in the last iteration.
pub(super) struct Shares {
    /// For each of its links.
    pub links: Vec<[f32; 2]>,
    /// For each word of each bag: what the empty word explains of it, and what it explains itself.
    pub alone: [Vec<f32>; 2],
    pub explains: [Vec<f32>; 2],
}

#[derive(Default)]
pub(super) struct Counts {
    pub sides: [Side; 2],
    cells: Cells,
}

impl Counts {
    /// Numbers a pair's stems and counts them. The bags are for `train`.
    pub fn add(&mut self, pair: &[Stemmed; 2]) -> [Bag; 2] {
        [0, 1].map(|side| self.sides[side].add(&pair[side]))
    }

    pub fn train(&mut self, pairs: &[[Bag; 2]], threads: usize, control: &Control) -> Result<()> {
        let words = Limits::from_environment()?.words;
        let mut bitext = Bitext::new(Tokenizer::default(), words, threads, Default::default())?;
        for pair in pairs {
            bitext.add_ids(pair.each_ref().map(|bag| {
                bag.iter().flat_map(|&(id, count)| std::iter::repeat_n(id, count as usize))
            }));
        }
        let mut counts = bitext.expected_counts(None, control)?;
        for _ in 1..ITERATIONS {
            counts = bitext.expected_counts(Some(counts), control)?;
        }
        let [of_targets, of_sources] = counts.map(|it| it.probabilities());
        self.keep_likely([of_sources, of_targets]);
        for pair in pairs {
            control.check()?;
            self.count(pair);
        }
        Ok(())
    }

    /// Each of the `tables` has the probabilities of one side's words.
    fn keep_likely(&mut self, tables: [Table; 2]) {
        for (side, table) in self.sides.iter_mut().zip(&tables) {
            for (id, word) in (0..).zip(&mut side.words) {
                word.probability_alone = table.get(id, Vocabulary::EMPTY) as f32;
            }
        }
        let entries = tables.iter().enumerate().flat_map(|(side, table)| {
            (1..table.offsets.len() as u32 - 1).flat_map(move |id| {
                let (givens, probabilities) = table.row(id);
                let row = givens.iter().copied().zip(probabilities.iter().copied());
                let likely =
                    row.filter(|it| it.0 != Vocabulary::EMPTY && it.1 >= LEAST_PROBABILITY);
                likely.map(move |(given, probability)| {
                    let ids = if side == 0 { [id, given] } else { [given, id] };
                    Entry { ids, side, probability }
                })
            })
        });
        let frequencies =
            self.sides.each_ref().map(|side| side.words.iter().map(|it| it.count).collect());
        self.cells = Cells::new(entries, frequencies);
    }

    fn count(&mut self, pair: &[Bag; 2]) {
        let links = self.links(pair);
        let shares = self.shares(pair, &links);
        for (link, share) in links.iter().zip(shares.links) {
            let counts = &mut self.cells.cell_mut(link).counts;
            *counts = [counts[0] + share[0], counts[1] + share[1]];
        }
        for (at, (side, bag)) in self.sides.iter_mut().zip(pair).enumerate() {
            for (place, &(id, _)) in bag.iter().enumerate() {
                side.words[id as usize].count_alone += shares.alone[at][place];
                side.words[id as usize].explains += shares.explains[at][place];
            }
        }
        for side in 0..2 {
            let empty = &mut self.sides[1 - side].words[Vocabulary::EMPTY as usize];
            empty.explains += shares.alone[side].iter().sum::<f32>();
        }
    }

    pub fn links(&self, [source, target]: &[Bag; 2]) -> Vec<Link> {
        self.cells.links(source, target)
    }

    /// The expectation step, for a pair of the memory.
    pub fn shares(&self, pair: &[Bag; 2], links: &[Link]) -> Shares {
        let alone = [0, 1].map(|side| -> Vec<f32> {
            let words = &self.sides[side].words;
            pair[side].iter().map(|&(id, _)| words[id as usize].probability_alone).collect()
        });
        let weight = |link: &Link, side: usize| {
            link.cell.probabilities[side] * pair[1 - side][link.places()[1 - side]].1
        };
        // For each word, what one unit of weight is worth in counts.
        let mut units = alone.clone();
        for link in links {
            (0..2).for_each(|side| units[side][link.places()[side]] += weight(link, side));
        }
        for (units, bag) in units.iter_mut().zip(pair) {
            let counts = bag.iter().map(|&(_, count)| count);
            units
                .iter_mut()
                .zip(counts)
                .for_each(|(unit, count)| *unit = count / unit.max(f32::MIN_POSITIVE.sqrt()));
        }
        let mut shares = Shares {
            links: Vec::with_capacity(links.len()),
            explains: pair.each_ref().map(|bag| vec![0.0; bag.len()]),
            alone,
        };
        for link in links {
            let share = [0, 1].map(|side| weight(link, side) * units[side][link.places()[side]]);
            (0..2).for_each(|side| shares.explains[side][link.places()[side]] += share[1 - side]);
            shares.links.push(share);
        }
        for (alone, units) in shares.alone.iter_mut().zip(&units) {
            alone.iter_mut().zip(units).for_each(|(share, unit)| *share *= unit);
        }
        shares
    }
}
