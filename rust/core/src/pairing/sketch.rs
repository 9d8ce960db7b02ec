//! A text in a few bytes: enough to tell its partner from its partner's neighbours.

use std::hash::BuildHasher;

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

#[derive(Clone, Debug)]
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
    Engine(String),
}

/// One sentence's translation, and the texts that were paired with it.
#[derive(Clone, Debug)]
pub struct Row {
    pub(super) index: usize,
    pub(super) line: usize,
    pub(super) own: Sketch,
    pub(super) partners: Vec<(Role, Sketch)>,
    /// For the first sentences: the translation's text, and then each partner's.
    pub(super) samples: Vec<String>,
}

fn row(batch: &Batch, sentence: &Sentence) -> Option<Row> {
    let judged = batch.translation(sentence)?;
    let listed = batch.list(sentence).iter().enumerate().filter(|it| !std::ptr::eq(it.1, judged));
    let others = listed.filter_map(|(rank, other)| match batch.system(other) {
        Some(name) => Some((Role::Engine(name.to_owned()), other.passage)),
        None => (rank == 0).then_some((Role::Lists, other.passage)),
    });
    let source = sentence.source.map(|it| (Role::Source, it));
    let reference = batch.references(sentence).first().map(|it| (Role::Reference, *it));
    let mut row = Row {
        index: sentence.index,
        line: sentence.line,
        own: Sketch::of(batch, judged.passage)?,
        partners: Vec::new(),
        samples: Vec::new(),
    };
    let sample = |it: Passage| (row.index < SAMPLE_SENTENCES).then(|| batch.text(it).to_owned());
    row.samples.extend(sample(judged.passage));
    for (role, passage) in source.into_iter().chain(reference).chain(others) {
        if let Some(sketch) = Sketch::of(batch, passage) {
            row.partners.push((role, sketch));
            row.samples.extend(sample(passage));
        }
    }
    Some(row)
}

/// A row for each sentence that has a translation, however many of its outputs are judged.
pub fn rows(batch: &Batch) -> Vec<Row> {
    let firsts = batch.sentences.iter().filter(|it| it.member.unwrap_or(0) == 0);
    firsts.filter_map(|sentence| row(batch, sentence)).collect()
}
