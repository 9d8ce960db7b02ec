//! A translation prepared for matching: which of its positions hold a given word.

use std::hint::select_unpredictable;

use foldhash::HashMap;

use crate::lists::Span;
use crate::simd::{Vector, window};
use crate::text::range_in;

/// The positions that one mask covers.
pub(crate) const BLOCK: usize = 32;

/// A byte that UTF-8 never has.
const PADDING: u8 = 0xff;
/// A short word, with padding before it.
type Key = [u64; 2];
const KEY_BYTES: usize = 16;

/// Tables of these sizes take any hash and any byte as an index, with no check of bounds.
const SLOTS: usize = 1 << 12;
const KEYS: usize = 1 << 8;

/// The entry of words that the translation lacks.
const ABSENT: usize = 0;
/// The entry of a slot that two words want. Those words are looked up the slow way.
const CROWDED: usize = 1;
/// The entry of the translation's first word.
const FIRST: usize = 2;

/// Tried in turn until every word has a slot of its own.
const MULTIPLIERS: [u64; 4] =
    [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0xd6e8_feb8_6659_fd93, 0xff51_afd7_ed55_8ccd];

#[derive(Debug)]
pub(crate) struct Pattern<'a> {
    /// The entry of each word.
    entries: Vec<usize>,
    word_keys: Vec<Option<Key>>,
    multiplier: u64,
    /// From a key's hash to its entry, with no probing: a miss costs no branch.
    slots: [u8; SLOTS],
    /// Each half of each entry's key.
    keys: [[u64; KEYS]; 2],
    /// From the nth byte on, the padding of a word of n bytes. Here, it needs no register of its own.
    padding: [u8; 2 * KEY_BYTES],
    /// Long words, and those in crowded slots.
    others: HashMap<&'a [u8], usize>,
    /// For each entry, a mask for each block.
    masks: Vec<u32>,
    /// The first words, each with a space after it, and then padding.
    opening: [u8; 64],
    opening_words: usize,
}

#[inline(always)]
fn halves(bytes: &[u8]) -> Key {
    let eights = bytes[..KEY_BYTES].as_chunks().0;
    [u64::from_le_bytes(eights[0]), u64::from_le_bytes(eights[1])]
}

impl<'a> Pattern<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            word_keys: Vec::new(),
            multiplier: 0,
            slots: [ABSENT as u8; _],
            keys: [[u64::MAX; _]; _],
            padding: std::array::from_fn(|at| if at < KEY_BYTES { PADDING } else { 0 }),
            others: HashMap::default(),
            masks: Vec::new(),
            opening: [PADDING; _],
            opening_words: 0,
        }
    }

    /// The words are slices of `text`, in order.
    #[inline(always)]
    pub fn set(&mut self, text: &str, words: &[&'a str]) {
        let (bytes, mut spare) = (text.as_bytes(), None);
        let mut keys = std::mem::take(&mut self.word_keys);
        // Only the last words' slots need emptying.
        keys.drain(..).flatten().for_each(|key| self.slots[self.slot(key)] = ABSENT as u8);
        keys.extend(words.iter().map(|word| {
            let last: &[u8; KEY_BYTES] =
                window(bytes, range_in(text, word).end, KEY_BYTES, &mut spare);
            self.key(last, word.len())
        }));
        for (tried, multiplier) in MULTIPLIERS.into_iter().enumerate() {
            if tried > 0 {
                self.slots.fill(ABSENT as u8);
            }
            if self.fill_slots(&keys, multiplier) {
                break;
            }
        }
        self.others.clear();
        self.entries.clear();
        for (fresh, (word, key)) in (FIRST..).zip(words.iter().zip(&keys)) {
            self.entries.push(match key.map_or(CROWDED, |key| self.slots[self.slot(key)].into()) {
                CROWDED => *self.others.entry(word.as_bytes()).or_insert(fresh),
                entry => entry,
            });
        }
        self.word_keys = keys;

        let (blocks, used) = (self.blocks(), FIRST + words.len());
        self.masks.resize(self.masks.len().max(used.max(KEYS) * blocks), 0);
        self.masks[..used * blocks].fill(0);
        for (position, entry) in self.entries.iter().enumerate() {
            self.masks[entry * blocks + position / BLOCK] |= 1 << (position % BLOCK);
        }

        let start = words.first().map_or(0, |it| range_in(text, it).start);
        let (mut end, mut count) = (start, 0);
        for word in words.iter().map(|it| range_in(text, it)) {
            if word.start != end || word.end - start >= 64 || bytes.get(word.end) != Some(&b' ') {
                break;
            }
            (end, count) = (word.end + 1, count + 1);
        }
        (self.opening, self.opening_words) = ([PADDING; _], count);
        self.opening[..end - start].copy_from_slice(&bytes[start..end]);
    }

    /// Whether no slot is crowded.
    #[inline(always)]
    fn fill_slots(&mut self, keys: &[Option<Key>], multiplier: u64) -> bool {
        self.multiplier = multiplier;
        let mut roomy = true;
        for (entry, key) in (FIRST..).zip(keys) {
            let Some(key) = *key else { continue };
            let slot = self.slot(key);
            match self.slots[slot].into() {
                ABSENT if entry < KEYS => {
                    self.slots[slot] = entry as u8;
                    [self.keys[0][entry], self.keys[1][entry]] = key;
                }
                earlier if self.holds(earlier, key) => {}
                _ => (self.slots[slot], roomy) = (CROWDED as u8, false),
            }
        }
        roomy
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.len().div_ceil(BLOCK).max(1)
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> usize {
        (key[0].wrapping_add(key[1]).wrapping_mul(self.multiplier) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    fn holds(&self, entry: usize, key: Key) -> bool {
        (self.keys[0][entry] ^ key[0]) | (self.keys[1][entry] ^ key[1]) == 0
    }

    #[inline(always)]
    fn masks_of(&self, entry: usize, blocks: usize) -> &[u32] {
        &self.masks[entry * blocks..][..blocks]
    }

    /// Writes the masks of the first words in every lane, for [`Pattern::scan`] to build on.
    #[inline(always)]
    pub fn write_opening<V: Vector>(&self, blocks: usize, to: &mut [u32]) {
        let columns = to.chunks_exact_mut(blocks * V::LANES);
        for (column, &entry) in columns.zip(&self.entries[..self.opening_words]) {
            for (block, &mask) in self.masks_of(entry, blocks).iter().enumerate() {
                V::splat(mask).store(&mut column[block * V::LANES..]);
            }
        }
    }

    /// Writes the masks of a text's words by column and block, in the first lane of `to`.
    ///
    /// It passes over words that the text shares with the opening, and gives the number of words.
    #[inline(always)]
    pub fn scan<V: Vector>(
        &self,
        buffer: &[u8],
        text: Span,
        blocks: usize,
        to: &mut [u32],
    ) -> usize {
        let stride = blocks * V::LANES;
        let masks = &self.masks[..KEYS * blocks];
        let mut spare = None;
        // Where the next word starts, counted from the window's start, and where its masks go.
        let (mut start, mut column) = (0, 0);
        let mut at = text.start;
        while at <= text.end {
            let bytes: &[u8; KEY_BYTES + 64] = window(buffer, at, KEY_BYTES, &mut spare);
            let own = bytes.last_chunk().expect("the window is longer");
            // No bit is set if the text goes on past this window.
            let text_end = 1u64.unbounded_shl((text.end - at).min(64) as u32);
            let spaces = V::bytes_between(own, b' ', b' ') | V::bytes_between(own, b'\t', b'\r');
            let mut ends = spaces & text_end.wrapping_sub(1);
            if at == text.start {
                let same = V::bytes_equal(own, &self.opening);
                let shared = ends & same & !same.wrapping_add(1);
                (ends, start) = (ends ^ shared, 64 - shared.leading_zeros() as usize);
                column = shared.count_ones() as usize * stride;
            }
            ends |= text_end;
            while ends != 0 {
                // The inner loop calls nothing, so that all its values stay in registers.
                let mut hard = None;
                while ends != 0 {
                    let end = ends.trailing_zeros() as usize;
                    ends &= ends - 1;
                    let length = end.wrapping_sub(std::mem::replace(&mut start, end + 1));
                    let Some((key, entry)) = self.candidate(&bytes[end..], length) else {
                        hard = Some(length);
                        break;
                    };
                    let entry = select_unpredictable(self.holds(entry, key), entry, ABSENT);
                    for block in 0..blocks {
                        to[column + block * V::LANES] = masks[entry * blocks + block];
                    }
                    column += stride;
                }
                if let Some(length @ 1..) = hard {
                    let word = &buffer[at + start - 1 - length..][..length];
                    self.write_slowly(word, &mut to[column..], V::LANES);
                    column += stride;
                }
            }
            (at, start) = (at + 64, start.wrapping_sub(64));
        }
        column / stride
    }

    /// The key of the word that ends the first 16 bytes, if it is short.
    #[inline(always)]
    fn key(&self, bytes: &[u8], length: usize) -> Option<Key> {
        if !(1..=KEY_BYTES).contains(&length) {
            return None;
        }
        let (bits, padding) = (halves(bytes), halves(&self.padding[length..]));
        Some([bits[0] | padding[0], bits[1] | padding[1]])
    }

    /// That key, and the one entry that it may have.
    #[inline(always)]
    fn candidate(&self, bytes: &[u8], length: usize) -> Option<(Key, usize)> {
        let key = self.key(bytes, length)?;
        let entry = usize::from(self.slots[self.slot(key)]);
        (entry != CROWDED).then_some((key, entry))
    }

    #[cold]
    fn write_slowly(&self, word: &[u8], to: &mut [u32], lanes: usize) {
        let entry = self.others.get(word).copied().unwrap_or(ABSENT);
        for (block, &mask) in self.masks_of(entry, self.blocks()).iter().enumerate() {
            to[block * lanes] = mask;
        }
    }
}
