//! A translation prepared for matching: which of its positions hold a given word.

use foldhash::HashMap;

use crate::lists::Span;
use crate::simd::{Vector, window};

/// The positions that one mask covers.
pub(crate) const BLOCK: usize = 32;

/// A short word, padded with a byte that UTF-8 never has.
type Key = [u64; 2];
const KEY_BYTES: usize = 16;

const PADDING: [Key; KEY_BYTES + 1] = {
    let mut padding = [[0; 2]; KEY_BYTES + 1];
    let mut length = 0;
    while length < KEY_BYTES {
        let bits = u128::MAX << (8 * length);
        padding[length] = [bits as u64, (bits >> 64) as u64];
        length += 1;
    }
    padding
};

/// The entry of words that the translation lacks.
const ABSENT: usize = 0;
/// The entry of a slot that two words want. Those words are looked up the slow way.
const CROWDED: usize = 1;

/// Tried in turn until every word has a slot of its own.
const MULTIPLIERS: [u64; 4] =
    [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0xd6e8_feb8_6659_fd93, 0xff51_afd7_ed55_8ccd];

#[derive(Debug)]
pub(crate) struct Pattern<'a> {
    words: Vec<&'a str>,
    multiplier: u64,
    shift: u32,
    /// From a key's hash to its entry, with no probing: a miss costs no branch.
    slots: Vec<u32>,
    keys: Vec<Key>,
    /// Long words, and those in crowded slots.
    others: HashMap<&'a [u8], usize>,
    /// For each entry, a mask for each block.
    masks: Vec<u32>,
}

#[inline(always)]
fn key_of(bytes: &[u8; KEY_BYTES], length: usize) -> Key {
    let bits = u128::from_le_bytes(*bytes);
    [bits as u64 | PADDING[length][0], (bits >> 64) as u64 | PADDING[length][1]]
}

fn short_key(word: &[u8]) -> Option<Key> {
    let mut bytes = [0; KEY_BYTES];
    bytes.get_mut(..word.len())?.copy_from_slice(word);
    Some(key_of(&bytes, word.len()))
}

impl<'a> Pattern<'a> {
    pub fn new(words: Vec<&'a str>) -> Self {
        let size = (words.len() * 32).next_power_of_two().clamp(64, 1 << 16);
        let mut keys = vec![[u64::MAX; 2]; 2];
        keys.extend(words.iter().map(|word| short_key(word.as_bytes()).unwrap_or([u64::MAX; 2])));
        let shift = 64 - size.ilog2();
        let others = HashMap::default();
        let mut pattern = Self {
            words,
            multiplier: 0,
            shift,
            slots: vec![0; size],
            keys,
            others,
            masks: Vec::new(),
        };
        for multiplier in MULTIPLIERS {
            if pattern.fill_slots(multiplier) {
                break;
            }
        }
        let blocks = pattern.blocks();
        pattern.masks = vec![0; pattern.keys.len() * blocks];
        for position in 0..pattern.len() {
            let word = pattern.words[position].as_bytes();
            let slot = (word.len() <= KEY_BYTES)
                .then(|| pattern.slots[pattern.slot(pattern.keys[position + 2])]);
            let entry = match slot.map_or(CROWDED, |entry| entry as usize) {
                CROWDED => *pattern.others.entry(word).or_insert(position + 2),
                entry => entry,
            };
            pattern.masks[entry * blocks + position / BLOCK] |= 1 << (position % BLOCK);
        }
        pattern
    }

    /// Whether no slot is crowded.
    fn fill_slots(&mut self, multiplier: u64) -> bool {
        self.multiplier = multiplier;
        self.slots.fill(ABSENT as u32);
        let mut roomy = true;
        for (entry, word) in (2..).zip(&self.words) {
            let slot = self.slot(self.keys[entry]);
            match self.slots[slot] as usize {
                _ if word.len() > KEY_BYTES => {}
                ABSENT => self.slots[slot] = entry as u32,
                earlier if self.keys[earlier] == self.keys[entry] => {}
                _ => (self.slots[slot], roomy) = (CROWDED as u32, false),
            }
        }
        roomy
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.len().div_ceil(BLOCK).max(1)
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> usize {
        ((key[0] ^ key[1].rotate_left(29)).wrapping_mul(self.multiplier) >> self.shift) as usize
    }

    #[inline(never)]
    fn slow_entry(&self, word: &[u8]) -> usize {
        match short_key(word).map(|key| (key, self.slots[self.slot(key)] as usize)) {
            None | Some((_, CROWDED)) => self.others.get(word).copied().unwrap_or(ABSENT),
            Some((key, entry)) if self.keys[entry] == key => entry,
            Some(_) => ABSENT,
        }
    }

    /// The `blocks` masks of the word at `start..end`.
    #[inline(always)]
    pub fn masks(&self, buffer: &[u8], start: usize, end: usize, blocks: usize) -> &[u32] {
        let entry = 'found: {
            if let (Some(bytes), length @ ..=KEY_BYTES) =
                (buffer[start..].first_chunk(), end - start)
            {
                let key = key_of(bytes, length);
                let entry = self.slots[self.slot(key)] as usize;
                if entry != CROWDED {
                    let stored = self.keys[entry];
                    let equal = (stored[0] ^ key[0]) | (stored[1] ^ key[1]) == 0;
                    break 'found std::hint::select_unpredictable(equal, entry, ABSENT);
                }
            }
            self.slow_entry(&buffer[start..end])
        };
        &self.masks[entry * blocks..][..blocks]
    }
}

/// Calls `visit` with the start and end of each word in a span, finding spaces 64 bytes at a time.
#[inline(always)]
pub(crate) fn for_each_word<V: Vector>(
    buffer: &[u8],
    span: Span,
    mut visit: impl FnMut(usize, usize),
) {
    let mut spare = [0; 64];
    let mut at = span.start;
    // The start of a word that runs on past the last window.
    let mut open = None;
    while at < span.end {
        let bytes = window(buffer, at, &mut spare);
        let spaces = V::bytes_between(bytes, b' ', b' ') | V::bytes_between(bytes, b'\t', b'\r');
        let letters = !spaces & (u64::MAX >> (64 - (span.end - at).min(64)));
        let after_letter = letters << 1 | u64::from(open.is_some());
        let (mut starts, mut ends) = (letters & !after_letter, !letters & after_letter);
        if ends != 0
            && let Some(start) = open.take()
        {
            visit(start, at + ends.trailing_zeros() as usize);
            ends &= ends - 1;
        }
        while ends != 0 {
            visit(at + starts.trailing_zeros() as usize, at + ends.trailing_zeros() as usize);
            (starts, ends) = (starts & starts.wrapping_sub(1), ends & (ends - 1));
        }
        if starts != 0 {
            open = Some(at + starts.trailing_zeros() as usize);
        }
        at += 64;
    }
    if let Some(start) = open {
        visit(start, span.end);
    }
}
