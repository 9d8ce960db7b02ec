//! Splits texts at white space, and gives each distinct word a small number.
//!
//! It finds the same words as `words::words`, with vector instructions, and is tested against that.

use std::cell::Cell;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::words::SPACES;
use crate::simd::{AHEAD, Isa, Kernel, Vector, one_turn_at_a_time, prefetch, window};

/// Texts as token ids. Equal words have equal ids, which count from 0 in order of appearance.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Numbered {
    /// The tokens of all the texts, one text after another.
    pub tokens: Vec<u32>,
    /// Where each text lies among the tokens.
    pub rows: Vec<Range<usize>>,
    /// For each id, where its word first stands in the buffer.
    pub words: Vec<Range<usize>>,
}

impl Numbered {
    /// Each of the `texts` is a range of the `buffer`.
    pub fn of(buffer: &str, texts: impl Iterator<Item = Range<usize>> + Clone, isa: Isa) -> Self {
        isa.run(Numbering { buffer: buffer.as_bytes(), texts })
    }
}

/// The bytes that are searched for spaces at once.
const WINDOW: usize = 64;
/// The spaces of this many texts are found before any word is looked up. The processor cannot
/// predict where a window's words run out, and so it has the next window's ready when they do.
const GROUP: usize = 16;
/// A word of up to `KEY_BYTES`, with padding before it. It is compared as two integers.
type Key = [u64; 2];
const KEY_BYTES: usize = 16;
/// The places in the cache. Two words of a list that share a place push each other out in every
/// hypothesis, so there are many more places than a list has words. Only those in use are ever read.
const PLACES: usize = 8192;
/// The key of a place that is free. No word has it, since its padding comes after its text.
const FREE: Key = [0, u64::MAX];
/// Real text has longer words than this, so room for the tokens seldom has to grow.
const SHORT_WORD_BYTES: usize = 4;

/// The ids of recent short words. A list says the same words again and again, so nearly all are
/// found here, with no search and no call. All is in one block, which one register can point to.
#[derive(Clone, Copy)]
#[repr(C)]
struct Cache {
    /// For each half of a key, the padding for a word of each length. UTF-8 never has the byte 0xff.
    padding: [[u64; KEY_BYTES + 1]; 2],
    /// Each half of each place's key. No place ever has that of the empty word, which is all padding.
    keys: [[u64; PLACES]; 2],
    ids: [u32; PLACES],
    /// As a constant, it would take a register or an instruction of its own.
    scrambler: u64,
}

// SAFETY: it is only arrays of integers.
unsafe impl bytemuck::Zeroable for Cache {}

thread_local! {
    /// An empty cache. For one short list, making it would take longer than emptying it does.
    static KEPT: Cell<Option<Box<Cache>>> = const { Cell::new(None) };
}

impl Cache {
    fn new() -> Box<Self> {
        let mut cache: Box<Self> = bytemuck::zeroed_box();
        cache.scrambler = 0x9e37_79b9_7f4a_7c15;
        for length in 0..KEY_BYTES {
            let bits = u128::MAX >> (8 * length);
            (cache.padding[0][length], cache.padding[1][length]) =
                (bits as u64, (bits >> 64) as u64);
        }
        (0..PLACES).for_each(|place| cache.set(place, FREE, 0));
        cache
    }

    #[inline(always)]
    fn set(&mut self, place: usize, key: Key, id: u32) {
        ([self.keys[0][place], self.keys[1][place]], self.ids[place]) = (key, id);
    }

    /// The key of the word of this `length` that ends the first 16 bytes, and its place.
    #[inline(always)]
    fn key(&self, bytes: &[u8], length: usize) -> (Key, usize) {
        let halves = bytes[..KEY_BYTES].as_chunks().0;
        let low = u64::from_le_bytes(halves[0]) | self.padding[0][length];
        let high = u64::from_le_bytes(halves[1]) | self.padding[1][length];
        let scrambled = low.wrapping_add(high).wrapping_mul(self.scrambler);
        ([low, high], (scrambled >> (64 - PLACES.ilog2())) as usize)
    }
}

/// All the words so far.
struct Dictionary<'a> {
    buffer: &'a [u8],
    cache: Box<Cache>,
    /// The places of the cache that hold a word.
    used: Vec<usize>,
    /// The short words that have been pushed out of their places. The cache has all the others.
    displaced: HashMap<Key, u32>,
    long: HashMap<&'a [u8], u32>,
    words: Vec<Range<usize>>,
}

impl Dictionary<'_> {
    /// The id of a word that is not in the cache.
    #[inline(never)]
    fn id(&mut self, word: Range<usize>) -> u32 {
        let mut add = || {
            self.words.push(word.clone());
            self.words.len() as u32 - 1
        };
        if word.len() > KEY_BYTES {
            return *self.long.entry(&self.buffer[word.clone()]).or_insert_with(add);
        }
        let mut spare = None;
        let bytes = window::<KEY_BYTES>(self.buffer, word.end, KEY_BYTES, &mut spare);
        let (key, place) = self.cache.key(bytes, word.len());
        let holder = [self.cache.keys[0][place], self.cache.keys[1][place]];
        // A place never becomes free again, so a word that finds its own free is new.
        let id = if holder == FREE {
            self.used.push(place);
            add()
        } else {
            self.displaced.insert(holder, self.cache.ids[place]);
            self.displaced.get(&key).copied().unwrap_or_else(add)
        };
        self.cache.set(place, key, id);
        id
    }
}

struct Numbering<'a, Texts> {
    buffer: &'a [u8],
    texts: Texts,
}

impl<Texts: Iterator<Item = Range<usize>> + Clone> Kernel for Numbering<'_, Texts> {
    type Output = Numbered;

    #[inline(always)]
    fn run<V: Vector>(self) -> Numbered {
        let bytes: usize = self.texts.clone().map(|text| text.len()).sum();
        // A vocabulary grows about as the root of its text does, by Heaps' law.
        let likely_words = 6 * bytes.isqrt();
        let mut dictionary = Dictionary {
            buffer: self.buffer,
            cache: KEPT.take().unwrap_or_else(Cache::new),
            used: Vec::with_capacity(likely_words.min(PLACES)),
            // About this many pairs of words have the same place.
            displaced: HashMap::with_capacity(likely_words.min(likely_words.pow(2) / PLACES / 2)),
            long: HashMap::new(),
            words: Vec::with_capacity(likely_words),
        };
        let mut tokens = Vec::with_capacity(bytes / SHORT_WORD_BYTES);
        let mut rows = Vec::with_capacity(self.texts.size_hint().0);
        let (mut texts, mut word_ends) = (self.texts, Vec::with_capacity(4 * GROUP));
        loop {
            let group = texts.clone().take(GROUP);
            word_ends.resize(group.clone().map(|text| windows(&text)).sum(), 0);
            if word_ends.is_empty() {
                break;
            }
            let mut rest = &mut word_ends[..];
            for text in group {
                let own;
                (own, rest) = rest.split_at_mut(windows(&text));
                find_word_ends::<V>(self.buffer, text, own);
            }
            let most_words: u32 = word_ends.iter().map(|ends| ends.count_ones()).sum();
            tokens.reserve(most_words as usize);
            let mut rest = &word_ends[..];
            for text in texts.by_ref().take(GROUP) {
                let (first, own);
                (first, (own, rest)) = (tokens.len(), rest.split_at(windows(&text)));
                // SAFETY: there is room for a token at each of the group's ends.
                unsafe { push_tokens(&mut dictionary, text.start, own, &mut tokens) };
                rows.push(first..tokens.len());
            }
        }
        let Dictionary { mut cache, used, words, .. } = dictionary;
        used.into_iter().for_each(|place| cache.set(place, FREE, 0));
        KEPT.set(Some(cache));
        Numbered { tokens, rows, words }
    }
}

/// The number of windows that hold a text and the place after it.
#[inline(always)]
fn windows(text: &Range<usize>) -> usize {
    text.len() / WINDOW + 1
}

/// Writes a mask for each window of a `text`, with a bit for each space and for the text's end.
#[inline(always)]
fn find_word_ends<V: Vector>(buffer: &[u8], text: Range<usize>, word_ends: &mut [u64]) {
    let (whole, rest) = buffer[text.clone()].as_chunks::<WINDOW>();
    for (ends, bytes) in word_ends.iter_mut().zip(whole) {
        one_turn_at_a_time();
        prefetch(bytes, 4 * AHEAD);
        *ends = V::bytes_among(bytes, SPACES);
    }
    let (text_end, mut spare) = (1 << rest.len(), None);
    let last = window(buffer, text.end - rest.len(), 0, &mut spare);
    prefetch(last, 4 * AHEAD);
    word_ends[whole.len()] = V::bytes_among(last, SPACES) & (text_end - 1) | text_end;
}

/// Adds the tokens of the text that starts `at` this byte, and whose windows have these `word_ends`.
///
/// # Safety
///
/// The `tokens` must have room for as many more as there are bits in the `word_ends`.
#[inline(always)]
unsafe fn push_tokens(
    dictionary: &mut Dictionary,
    mut at: usize,
    word_ends: &[u64],
    tokens: &mut Vec<u32>,
) {
    let first = tokens.spare_capacity_mut().as_mut_ptr().cast::<u32>();
    let mut next = first;
    // SAFETY: this is called at most once for each end, and there is room for all.
    let mut push = |token: u32| unsafe {
        next.write(token);
        next = next.add(1);
    };
    // Where the next word starts, counted from the window's start. Before it, that wraps around.
    let (mut start, mut spare) = (0usize, None);
    for mut ends in word_ends.iter().copied() {
        let bytes: &[u8; KEY_BYTES + WINDOW] = window(dictionary.buffer, at, KEY_BYTES, &mut spare);
        while ends != 0 {
            // This loop calls nothing, so that all its values stay in registers.
            let (cache, mut missed) = (&*dictionary.cache, 0);
            while ends != 0 {
                let end = ends.trailing_zeros() as usize;
                let length = end.wrapping_sub(start);
                (start, ends) = (end + 1, ends & (ends - 1));
                if length <= KEY_BYTES {
                    let (key, place) = cache.key(&bytes[end..], length);
                    if cache.keys[0][place] == key[0] && cache.keys[1][place] == key[1] {
                        push(cache.ids[place]);
                        continue;
                    }
                }
                missed = length;
                break;
            }
            if missed > 0 {
                let end = at + start - 1;
                push(dictionary.id(end - missed..end));
            }
        }
        (at, start) = (at + WINDOW, start.wrapping_sub(WINDOW));
    }
    // SAFETY: the spare capacity has just been written from `first` up to `next`.
    unsafe { tokens.set_len(tokens.len() + next.offset_from_unsigned(first)) };
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::text::{range_in, words};

    fn naive_numbers(buffer: &str, texts: &[Range<usize>]) -> Numbered {
        let mut found = Numbered::default();
        for text in texts {
            let first = found.tokens.len();
            for word in words(&buffer[text.clone()]) {
                let known = found.words.iter().position(|it| &buffer[it.clone()] == word);
                found.tokens.push(known.unwrap_or(found.words.len()) as u32);
                found.words.extend(known.is_none().then(|| range_in(buffer, word)));
            }
            found.rows.push(first..found.tokens.len());
        }
        found
    }

    /// The texts touch, so a word that ran on into the next text would show.
    fn check(texts: &[String]) {
        let mut buffer = String::new();
        let ranges = texts.iter().map(|text| {
            buffer.push_str(text);
            buffer.len() - text.len()..buffer.len()
        });
        let ranges: Vec<_> = ranges.collect();
        let expected = naive_numbers(&buffer, &ranges);
        for isa in Isa::available() {
            assert_eq!(Numbered::of(&buffer, ranges.iter().cloned(), isa), expected);
        }
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn equals_a_search_for_each_word(texts in naive::list(0..3 * GROUP)) {
            check(&texts);
        }
    }

    #[test]
    fn words_that_share_a_place_in_the_cache_keep_their_own_ids() {
        check(&[format!("a {0} {0} a", "\0".repeat(KEY_BYTES))]);
        // With more words than places, some must share one.
        let there_and_back = (0..=PLACES).chain((0..=PLACES).rev()).chain(0..=PLACES);
        check(&[there_and_back.map(|number| format!("{number:x} ")).collect()]);
    }
}
