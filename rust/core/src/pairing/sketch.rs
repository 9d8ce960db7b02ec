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
    /// `None` for a blank text, which says nothing about where it belongs.
    fn of(batch: &Batch, passage: Passage) -> Option<Self> {
        let text = Some(trim(batch.text(passage))).filter(|it| !it.is_empty())?;
        let mut stems = [0u64; BITS / 64];
        let mut add = |hash: u32| {
            let bit = (hash >> (32 - BITS.ilog2())) as usize;
            stems[bit / 64] |= 1 << (bit % 64);
        };
        let mix = |hash: u32, c: char| (hash ^ (c as u32 | 0x20)).wrapping_mul(0x9e37_79b1);
        batch.words(passage).for_each(|word| match word.starts_with(is_unspaced) {
            true => word.chars().for_each(|c| add(mix(0, c))),
            false => add(word.chars().take(STEM).fold(0, mix)),
        });
        Some(Self {
            log_length: (letter_count(text) + SHORT).ln(),
            hash: FixedState::default().hash_one(text),
            stem_count: stems.iter().map(|it| it.count_ones()).sum::<u32>() as f32,
            stems,
        })
    }

    /// The share of their stems that both have, beyond what chance gives.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared: u32 =
            self.stems.iter().zip(&other.stems).map(|(a, b)| (a & b).count_ones()).sum();
        let chance = self.stem_count * other.stem_count / BITS as f32;
        (shared as f32 - chance) / ((self.stem_count + other.stem_count) / 2.0 - chance).max(1.0)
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
        let count = batch.sentences.len();
        let mut sketches =
            Self { rows: Vec::with_capacity(count), partners: Vec::with_capacity(count) };
        for sentence in batch.sentences.iter().filter(|it| it.member.unwrap_or(0) == 0) {
            sketches.add(batch, sentence);
        }
        sketches
    }

    fn add(&mut self, batch: &Batch, sentence: &Sentence) {
        let Some(judged) = batch.translation(sentence) else { return };
        let Some(own) = Sketch::of(batch, judged.passage) else { return };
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
            if let Some(sketch) = Sketch::of(batch, passage) {
                self.partners.push((role, sketch));
                samples.extend(sample(passage));
            }
        }
        self.rows.push(Row { place, own, partners: first..self.partners.len(), samples });
    }
}
