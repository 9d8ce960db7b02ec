//! The table of the pairs of words that may translate each other.

use foldhash::HashMap;

/// What is known of how a word of each side is explained by the other. The source's comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell {
    /// Before the last iteration: the probability of each side's word, given the other's.
    pub probabilities: [f32; 2],
    /// After it: how often each side's word was explained by the other's.
    pub counts: [f32; 2],
}

/// Two words of a pair that the table has: their places in the pair's sides, and their cell.
#[derive(Debug, PartialEq)]
pub(super) struct Link {
    pub places: [usize; 2],
    pub cell: Cell,
}

/// The filter has at least this many bits for each cell.
const FILTER_BITS: usize = 16;

/// By the ids of a source word and a target word.
#[derive(Default)]
pub(super) struct Cells {
    table: HashMap<u64, Cell>,
    /// A Bloom filter with one hash, which is small enough to stay in the cache. Half of a pair's
    /// look-ups would fail, in no order that a processor can predict. This drops them with no branch.
    filter: Vec<u64>,
}

fn key_of(source: u32, target: u32) -> u64 {
    u64::from(source) << 32 | u64::from(target)
}

impl Cells {
    /// Each entry is two ids, with the probability of one `side`'s word given the other's.
    pub fn new(entries: impl Iterator<Item = ([u32; 2], usize, f32)>) -> Self {
        let mut cells = Self::default();
        for ([source, target], side, probability) in entries {
            cells.table.entry(key_of(source, target)).or_default().probabilities[side] =
                probability;
        }
        cells.filter = vec![0; (cells.table.len() * FILTER_BITS / 64 + 1).next_power_of_two()];
        for &key in cells.table.keys() {
            let (word, bit) = cells.place(key);
            cells.filter[word] |= 1 << bit;
        }
        cells
    }

    #[inline]
    fn place(&self, key: u64) -> (usize, u64) {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> 32) as usize & (self.filter.len() - 1), hash >> 58)
    }

    pub fn get_mut(&mut self, source: u32, target: u32) -> Option<&mut Cell> {
        self.table.get_mut(&key_of(source, target))
    }

    /// The links between two sides' words, in the order of the source's places and then the target's.
    /// Each word is its id, and something else that is not read.
    pub fn links<T>(&self, source: &[(u32, T)], target: &[(u32, T)]) -> Vec<Link> {
        let (mut likely, mut count) = (vec![[0u16; 2]; source.len() * target.len()], 0);
        for (row, (ours, _)) in (0..).zip(source) {
            for (column, (theirs, _)) in (0..).zip(target) {
                let (word, bit) = self.place(key_of(*ours, *theirs));
                likely[count] = [row, column];
                count += (self.filter[word] >> bit & 1) as usize;
            }
        }
        let mut links = Vec::with_capacity(count);
        for places in likely[..count].iter().map(|it| it.map(usize::from)) {
            if let Some(&cell) = self.table.get(&key_of(source[places[0]].0, target[places[1]].0)) {
                links.push(Link { places, cell });
            }
        }
        links
    }
}

#[test]
fn the_links_are_those_of_a_plain_search() {
    let has = |source: u32, target: u32| (source * 7 + target * target).is_multiple_of(3);
    let all = || (0..40).flat_map(|source| (0..50).map(move |target| [source, target]));
    let cells = Cells::new(all().filter(|it| has(it[0], it[1])).map(|ids| (ids, 1, ids[0] as f32)));
    let side = |count| (0..count).map(|id| (id, ())).collect::<Vec<_>>();
    let expected = all().filter(|it| has(it[0], it[1])).map(|ids| Link {
        places: ids.map(|id| id as usize),
        cell: Cell { probabilities: [0.0, ids[0] as f32], counts: [0.0; 2] },
    });
    assert_eq!(cells.links(&side(60), &side(70)), expected.collect::<Vec<_>>());
}
