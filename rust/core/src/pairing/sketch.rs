//! A text in a few bytes: enough to tell its partner from its partner's neighbours.

use std::hash::BuildHasher;
use std::ops::Range;

use compact_str::CompactString;
use foldhash::fast::FixedState;

use crate::lists::{Batch, Passage, Sentence};
use crate::text::script::{is_unspaced, letter_count};
use crate::text::trim;

const BITS: usize = 512;
/// Words are compared by their first letters, so that their endings do not count.
const STEM: usize = 4;
/// Added to a length, since short texts differ in length by large factors.
const SHORT: f32 = 10.0;
/// Each text of this many first sentences is kept, to tell its language by.
const SAMPLE_SENTENCES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sketch {
    pub log_length: f32,
    /// Equal for equal texts.
    pub hash: u64,
    /// A bit for each stem.
    stems: [u64; BITS / 64],
    stem_count: f32,
}

impl Sketch {
    /// The share of their stems that both have, beyond what chance gives.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared: u32 =
            self.stems.iter().zip(&other.stems).map(|(a, b)| (a & b).count_ones()).sum();
        let chance = self.stem_count * other.stem_count / BITS as f32;
        (shared as f32 - chance) / ((self.stem_count + other.stem_count) / 2.0 - chance).max(1.0)
    }
}

fn mix(hash: u32, letter: char) -> u32 {
    (hash ^ (letter as u32 | 0x20)).wrapping_mul(0x9e37_79b1)
}

fn bit_of(hash: u32) -> u16 {
    (hash >> (32 - BITS.ilog2())) as u16
}

/// `None` for a word of a script with no spaces, in which each character is a stem.
fn stem_bit(word: &str) -> Option<u16> {
    (!word.starts_with(is_unspaced)).then(|| bit_of(word.chars().take(STEM).fold(0, mix)))
}

/// Sketches the texts of one batch.
struct Sketcher<'a> {
    batch: &'a Batch,
    /// The `stem_bit` of each token, since a batch says the same words again and again.
    bits: Vec<Option<u16>>,
}

impl<'a> Sketcher<'a> {
    fn of(batch: &'a Batch) -> Self {
        Self { batch, bits: batch.passages.distinct_words().map(stem_bit).collect() }
    }

    fn stems(&self, passage: Passage) -> [u64; BITS / 64] {
        let mut stems = [0u64; BITS / 64];
        let mut add = |bit: u16| stems[usize::from(bit) % BITS / 64] |= 1 << (bit % 64);
        let Some(tokens) = self.batch.passages.text_tokens(passage) else {
            // Ids are written in digits.
            self.batch.words(passage).filter_map(stem_bit).for_each(add);
            return stems;
        };
        for (position, &token) in tokens.iter().enumerate() {
            match self.bits[token as usize] {
                Some(bit) => add(bit),
                None => {
                    self.batch.word(passage, position).chars().for_each(|c| add(bit_of(mix(0, c))))
                }
            }
        }
        stems
    }

    /// `None` for a blank text, which says nothing about where it belongs.
    fn sketch(&self, passage: Passage) -> Option<Sketch> {
        let text = Some(trim(self.batch.text(passage))).filter(|it| !it.is_empty())?;
        let stems = self.stems(passage);
        Some(Sketch {
            log_length: (letter_count(text) + SHORT).ln(),
            hash: FixedState::default().hash_one(text),
            stem_count: stems.iter().map(|it| it.count_ones()).sum::<u32>() as f32,
            stems,
        })
    }
}

/// What a text is to the translation that it was paired with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    /// The first reference.
    Reference,
    /// The top of the list, where the translation was given apart from it.
    Lists,
    Engine(CompactString),
}

/// Where a pair of texts stands in the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// Among the sentences, from 0.
    pub index: usize,
    pub line: usize,
}

/// One sentence's translation, and the texts that were paired with it.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub place: Place,
    pub own: Sketch,
    /// Where its partners lie among the batch's.
    pub partners: Range<usize>,
    /// For the first sentences: the translation's text, and then each partner's.
    pub samples: Vec<String>,
}

/// A row for each sentence that has a translation, however many of its outputs are judged.
#[derive(Clone, Debug, Default)]
pub struct Sketches {
    pub(super) rows: Vec<Row>,
    pub(super) partners: Vec<(Role, Sketch)>,
}

impl Sketches {
    pub fn of(batch: &Batch) -> Self {
        let (count, sketcher) = (batch.sentences.len(), Sketcher::of(batch));
        let mut sketches =
            Self { rows: Vec::with_capacity(count), partners: Vec::with_capacity(count) };
        for sentence in batch.sentences.iter().filter(|it| it.member.unwrap_or(0) == 0) {
            sketches.add(&sketcher, sentence);
        }
        sketches
    }

    fn add(&mut self, sketcher: &Sketcher, sentence: &Sentence) {
        let batch = sketcher.batch;
        let Some(judged) = batch.translation(sentence) else { return };
        let Some(own) = sketcher.sketch(judged.passage) else { return };
        let listed =
            batch.list(sentence).iter().enumerate().filter(|it| !std::ptr::eq(it.1, judged));
        let others = listed.filter_map(|(rank, other)| match batch.system(other) {
            Some(name) => Some((Role::Engine(name.into()), other.passage)),
            None => (rank == 0).then_some((Role::Lists, other.passage)),
        });
        let source = sentence.source.map(|it| (Role::Source, it));
        let reference = batch.references(sentence).first().map(|it| (Role::Reference, *it));
        let place = Place { index: sentence.index, line: sentence.line };
        let sample =
            |it: Passage| (place.index < SAMPLE_SENTENCES).then(|| batch.text(it).to_owned());
        let (first, mut samples) = (self.partners.len(), Vec::from_iter(sample(judged.passage)));
        for (role, passage) in source.into_iter().chain(reference).chain(others) {
            if let Some(sketch) = sketcher.sketch(passage) {
                self.partners.push((role, sketch));
                samples.extend(sample(passage));
            }
        }
        self.rows.push(Row { place, own, partners: first..self.partners.len(), samples });
    }
}
