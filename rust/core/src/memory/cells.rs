//! The table of the pairs of words that may translate each other.
//!
//! A cell lies in the row of the rarer of its two words. So every row is short, and the cells of a
//! sentence pair are found by reading a few rows from end to end. A hash table would miss the
//! processor's cache for each cell.

use std::cell::RefCell;
use std::ops::Range;

/// What is known of how a word of each side is explained by the other. The source's comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell {
    /// Before the last iteration: the probability of each side's word, given the other's.
    pub probabilities: [f32; 2],
    /// After it: how often each side's word was explained by the other's.
    pub counts: [f32; 2],
}

/// Two words of a pair that the table has: their places in the pair's sides, and their cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    places: [u16; 2],
    /// Where the cell lies in the table.
    index: u32,
    pub cell: Cell,
}

impl Link {
    #[inline]
    pub fn places(&self) -> [usize; 2] {
        self.places.map(usize::from)
    }
}

/// The probability of the word of one `side`, given the other word.
pub(super) struct Entry {
    /// A source word and a target word.
    pub ids: [u32; 2],
    pub side: usize,
    pub probability: f32,
}

#[derive(Default)]
pub(super) struct Cells {
    /// By side and id, where a word's row starts. One more follows the last word's.
    starts: [Vec<u32>; 2],
    /// For each cell, the id of the word whose row it is not in.
    partners: Vec<u32>,
    cells: Vec<Cell>,
}

thread_local! {
    /// By id, a word's place in the side of a pair that is being looked up, from 1. Others have 0.
    static PLACES: RefCell<Vec<u16>> = const { RefCell::new(Vec::new()) };
}

impl Cells {
    /// The `frequencies` are by side and id.
    pub fn new(entries: impl Iterator<Item = Entry>, frequencies: [Vec<f32>; 2]) -> Self {
        // The rows of the target's words follow those of the source's.
        let first_rows = [0, frequencies[0].len()];
        let keyed = entries.map(|Entry { ids, side, probability }| {
            let [of_source, of_target] = [0, 1].map(|side| frequencies[side][ids[side] as usize]);
            let rarer = usize::from(of_target < of_source);
            let row = (first_rows[rarer] + ids[rarer] as usize) as u32;
            (row, ids[1 - rarer], side as u8, probability)
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_unstable_by_key(|&(row, partner, ..)| u64::from(row) << 32 | u64::from(partner));
        let (mut table, mut starts) = (Self::default(), Vec::new());
        for own in keyed.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)) {
            let ((row, partner, ..), mut cell) = (own[0], Cell::default());
            for &(.., side, probability) in own {
                cell.probabilities[usize::from(side)] = probability;
            }
            starts.resize(row as usize + 1, table.cells.len() as u32);
            table.partners.push(partner);
            table.cells.push(cell);
        }
        starts.resize(first_rows[1] + frequencies[1].len() + 1, table.cells.len() as u32);
        table.starts = [starts[..=first_rows[1]].to_vec(), starts[first_rows[1]..].to_vec()];
        table
    }

    pub fn cell_mut(&mut self, link: &Link) -> &mut Cell {
        &mut self.cells[link.index as usize]
    }

    /// It is empty for a word that the table lacks.
    fn row(&self, side: usize, id: u32) -> Range<usize> {
        let bounds = self.starts[side].get(id as usize..).and_then(<[u32]>::first_chunk);
        bounds.map_or(0..0, |&[start, end]| start as usize..end as usize)
    }

    /// The links between two sides' words, in the order of the source's places and then the target's.
    /// Each word is its id, and something else that is not read. No side has a known word twice.
    pub fn links<T>(&self, source: &[(u32, T)], target: &[(u32, T)]) -> Vec<Link> {
        // By the places of two words, one more than their cell's index. The first row and column
        // take the cells whose partner is not in the pair, which saves a branch for each.
        let width = target.len() + 1;
        let mut found = vec![0; (source.len() + 1) * width];
        self.find(0, source, target, [width, 1], &mut found);
        self.find(1, target, source, [1, width], &mut found);
        let (mut linked, mut count) = (vec![([0; 2], 0); source.len() * target.len()], 0);
        for (row, indices) in (0..).zip(found.chunks_exact(width).skip(1)) {
            for (column, &index) in (0..).zip(&indices[1..]) {
                linked[count] = ([row, column], index.wrapping_sub(1));
                count += usize::from(index > 0);
            }
        }
        let link = |&(places, index)| Link { places, index, cell: self.cells[index as usize] };
        linked[..count].iter().map(link).collect()
    }

    /// Writes the cells in the rows of one `side`'s words to `found`, by the places of their words.
    /// The `strides` are those of its `own` places, and of the `other` side's.
    fn find<T>(
        &self,
        side: usize,
        own: &[(u32, T)],
        other: &[(u32, T)],
        strides: [usize; 2],
        found: &mut [u32],
    ) {
        PLACES.with_borrow_mut(|places| {
            // Unknown words share the last place, which is no partner's.
            let unknown = self.starts[1 - side].len();
            places.resize(places.len().max(unknown + 1), 0);
            let places = &mut places[..=unknown];
            for (place, (id, _)) in (1..).zip(other) {
                places[unknown.min(*id as usize)] = place;
            }
            for (place, (id, _)) in (1..).zip(own) {
                let (row, found) = (self.row(side, *id), &mut found[place * strides[0]..]);
                for (index, &partner) in (row.start as u32 + 1..).zip(&self.partners[row]) {
                    found[usize::from(places[partner as usize]) * strides[1]] = index;
                }
            }
            other.iter().for_each(|(id, _)| places[unknown.min(*id as usize)] = 0);
        });
    }
}

#[test]
fn the_links_are_those_of_a_plain_search() {
    let has = |ids: &[u32; 2]| (ids[0] * 7 + ids[1] * ids[1]).is_multiple_of(3);
    let all = || (0..40).flat_map(|source| (0..50).map(move |target| [source, target]));
    let entries = all()
        .filter(has)
        .flat_map(|ids| [0, 1].map(|side| Entry { ids, side, probability: ids[side] as f32 }));
    let cells =
        Cells::new(entries, [40, 50].map(|size| (0..size).map(|id| (id % 7) as f32).collect()));
    // The second time, it would show if the first had left any of its words behind.
    for step in [1, 2] {
        let side = |count| (0..count).step_by(step).map(|id| (id, ())).collect::<Vec<_>>();
        let is_there = |ids: &[u32; 2]| ids.iter().all(|id| id.is_multiple_of(step as u32));
        let expected = all()
            .filter(has)
            .filter(is_there)
            .map(|ids| (ids.map(|id| id as usize / step), ids.map(|id| id as f32)));
        let links = cells.links(&side(60), &side(70));
        let found = links.iter().map(|link| (link.places(), link.cell.probabilities));
        assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}
