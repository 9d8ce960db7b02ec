//! A memory that has been trained on its sample, and what it says of a pair.

use std::ops::Range;

use foldhash::HashMap;

use super::columns::{self, Measures, Scale, Side, evidence, mean_and_spread};
use super::counts::{Bag, Counts};
use super::links::{Explained, MOST_SUPPORT, explained};
use super::sample::{Languages, Pair, Sample, key_of, languages_of};
use super::spelling::Trigrams;
use crate::control::Control;
use crate::error::{Result, refuse};
use crate::lists::{CorpusProfile, MemoryScore, MemoryScores, Metadata};
use crate::survey::Survey;
use crate::text::{Shape, Stemmed};

/// The pairs that a scale is taken from, and the fewest that give one.
const MOST_SCALED: usize = 3_000;
const LEAST_SCALED: usize = 50;
/// The pairs that show whether a memory is aligned at all.
const MOST_TRIED: usize = 3_000;
/// The pairs that show the usual languages and lengths.
const MOST_SURVEYED: usize = 300;
/// A memory is of use if its own pairs score above swapped ones by this much of the latter's spread.
const LEAST_SEPARATION: f32 = 0.5;
/// A longer text is not looked up, since the time goes by the product of the two lengths.
const MOST_STEMS: usize = 2_000;

pub struct Memory {
    counts: Counts,
    trigrams: Trigrams,
    /// The sample's pairs, by the keys of their sources.
    pairs: HashMap<u64, [Bag; 2]>,
    /// For each of its translations' words, the number of sources that it has them for.
    source_counts: HashMap<u64, u32>,
    /// For all its pairs. It is `None` if they cannot be told from swapped ones.
    scale: Option<Scale>,
    /// The same for each pair of languages, if its file declares several.
    scales_by_languages: Vec<(Languages, Option<Scale>)>,
    /// Its languages and lengths, if it has enough pairs to stand in for a corpus's opening.
    pub profile: Option<CorpusProfile>,
}

/// What the memory says of a pair, by distinct stem.
struct Opinion {
    explained: [Vec<Explained>; 2],
    copies: [Vec<u32>; 2],
    measures: Measures,
    other_sources: u32,
}

fn stemmed(source: &str, target: &str) -> [Stemmed; 2] {
    [source, target].map(Stemmed::of)
}

fn key_of_bag(bag: &Bag) -> u64 {
    bag.iter().fold(0, |key, &(id, count)| {
        (key.rotate_left(23) ^ u64::from(id) << 8 ^ count as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

impl Memory {
    /// Model 1 on some sources and their translations, with no scale yet.
    fn unscaled(pairs: &[[&str; 2]], threads: usize, control: &Control) -> Result<Self> {
        let (mut counts, mut trigrams) = (Counts::default(), Trigrams::default());
        let bags = pairs.iter().map(|[source, target]| {
            let texts = stemmed(source, target);
            trigrams.add(&texts);
            counts.add(&texts)
        });
        let bags: Vec<_> = bags.collect();
        counts.train(&bags, threads, control)?;
        let mut source_counts = HashMap::default();
        for [_, target] in &bags {
            *source_counts.entry(key_of_bag(target)).or_default() += 1;
        }
        Ok(Self {
            counts,
            trigrams,
            pairs: pairs.iter().map(|[source, _]| key_of(source)).zip(bags).collect(),
            source_counts,
            scale: None,
            scales_by_languages: vec![],
            profile: None,
        })
    }

    /// Whether the pairs clearly do no better than swapped ones, as when two files are out of step.
    ///
    /// Training leaves a trace of a pair in the others' counts, which taking it out cannot undo.
    /// So only swapped pairs that were trained on too are a fair match for the rest.
    fn is_misaligned(pairs: &[[&str; 2]], threads: usize, control: &Control) -> Result<bool> {
        let mut pairs = pairs[..pairs.len().min(MOST_TRIED)].to_vec();
        pairs.sort_by_key(|[_, target]| target.len());
        let (groups, _) = pairs.as_chunks_mut::<8>();
        for [[_, one], [_, next], ..] in groups.iter_mut() {
            std::mem::swap(one, next);
        }
        let trial = Self::unscaled(groups.as_flattened(), threads, control)?;
        let evidence_at = |places: Range<usize>| -> Vec<f32> {
            let pairs = groups.iter().flat_map(|group| &group[places.clone()]);
            let model_outputs =
                pairs.map(|[source, text]| trial.opinion(source, &stemmed(source, text)));
            model_outputs.map(|it| evidence(&it.measures)).collect()
        };
        let (swapped, own) = (evidence_at(0..2), evidence_at(2..8));
        let (by_chance, spread) = mean_and_spread(swapped.iter().copied());
        let (usual, _) = mean_and_spread(own.iter().copied());
        let error = (1.0 / swapped.len() as f32 + 1.0 / own.len() as f32).sqrt();
        Ok((usual - by_chance) / spread + 2.0 * error < LEAST_SEPARATION)
    }

    pub fn train(sample: &Sample, threads: usize, control: &Control) -> Result<Self> {
        if sample.pairs.is_empty() {
            refuse!("the memory has no pair of a source and its translation");
        }
        let pairs: Vec<_> = sample.pairs.values().map(|it| [&*it.source, &*it.target]).collect();
        let mut memory = Self::unscaled(&pairs, threads, control)?;
        let is_aligned =
            pairs.len() >= LEAST_SCALED && !Self::is_misaligned(&pairs, threads, control)?;
        memory.scale = memory.scale_of(sample.pairs.values()).filter(|_| is_aligned);
        let mut tagged = Vec::new();
        for pair in sample.pairs.values() {
            tagged.extend(Some(pair.languages).filter(|it| !tagged.contains(it)));
        }
        for &languages in tagged.iter().filter(|_| is_aligned && tagged.len() > 1) {
            control.check()?;
            let scale =
                memory.scale_of(sample.pairs.values().filter(|it| it.languages == languages));
            memory.scales_by_languages.push((languages, scale));
        }
        if sample.pairs.len() >= LEAST_SCALED {
            let mut survey = Survey::default();
            for pair in sample.pairs.values().take(MOST_SURVEYED) {
                survey.add_texts(&pair.source, [&*pair.target].into_iter(), &Metadata::default());
            }
            memory.profile = Some(survey.profile());
        }
        Ok(memory)
    }

    /// The scale of some of its own pairs, if it can tell them from pairs that are swapped.
    fn scale_of<'a>(&self, pairs: impl Iterator<Item = &'a Pair>) -> Option<Scale> {
        let mut pairs: Vec<_> = pairs.take(MOST_SCALED).collect();
        let measures =
            |source: &str, target| self.opinion(source, &stemmed(source, target)).measures;
        let own: Vec<_> = pairs.iter().map(|it| measures(&it.source, &it.target)).collect();
        // Each source gets the translation of the next by length, as a slip would give it.
        pairs.sort_by_key(|pair| pair.target.len());
        let swapped =
            pairs.as_chunks().0.iter().map(|[one, next]| measures(&one.source, &next.target));
        let swapped: Vec<_> = swapped.collect();
        let (by_chance, spread) = mean_and_spread(swapped.iter().map(evidence));
        let (usual, _) = mean_and_spread(own.iter().map(evidence));
        let is_of_use = own.len() >= LEAST_SCALED && usual - by_chance > LEAST_SEPARATION * spread;
        is_of_use.then(|| Scale::of(&own, &swapped))
    }

    pub fn finds_mismatches(&self) -> bool {
        self.scale.is_some()
    }

    fn opinion(&self, source: &str, texts: &[Stemmed; 2]) -> Opinion {
        let bags = [0, 1].map(|side| self.counts.sides[side].bag(&texts[side]));
        let twin = self.pairs.get(&key_of(source));
        let explained = explained(&self.counts, &bags, twin);
        let copies = [0, 1].map(|side| texts[side].counts_in(&texts[1 - side]));
        let is_counted = [twin.is_some(), twin.is_some_and(|twin| twin[1] == bags[1])];
        let sources = self.source_counts.get(&key_of_bag(&bags[1])).copied().unwrap_or(0);
        let sides = [0, 1].map(|side| Side {
            text: &texts[side],
            explained: &explained[side],
            copies: &copies[side],
            affinity: self.trigrams.affinity(&texts[side], side, is_counted[side]),
        });
        let (measures, other_sources) =
            (columns::measures(&sides), sources - u32::from(is_counted[1]));
        Opinion { measures, explained, copies, other_sources }
    }

    /// Says what it knows of each word of a pair, whose `texts` are its source's and its target's.
    ///
    /// It also adds the pair's `columns`, unless it has too few pairs in the languages of its `metadata`.
    pub fn score(
        &self,
        source: &str,
        texts: &[Stemmed; 2],
        metadata: &Metadata,
        columns: &mut Vec<f32>,
    ) -> Option<MemoryScores> {
        if texts.iter().any(|text| text.stems.len() > MOST_STEMS) {
            return None;
        }
        let (opinion, languages) = (self.opinion(source, texts), languages_of(metadata));
        let scale = match self.scales_by_languages.iter().find(|it| it.0 == languages) {
            Some((_, scale)) => scale.as_ref(),
            None if self.scales_by_languages.is_empty() || languages == [None; 2] => {
                self.scale.as_ref()
            }
            None => None,
        };
        if let Some(scale) = scale {
            scale.write(&opinion.measures, opinion.other_sources, columns);
        }
        let [source, target] = [0, 1].map(|side| self.by_word(&opinion, &texts[side], side));
        Some(MemoryScores { source, target })
    }

    fn by_word(&self, opinion: &Opinion, text: &Stemmed, side: usize) -> Vec<MemoryScore> {
        let size = self.counts.sides[side].size;
        let words = text.words.iter().map(|&(start, key)| {
            let place = text.place(key).expect("each word has its stem");
            let Explained { count, support, .. } = opinion.explained[side][place];
            // Names and numbers are copied. Two languages may share a frequent word by chance.
            let is_copied = opinion.copies[side][place] > 0
                && (text.stems[place].shape >= Shape::Name || count == 0.0);
            let support =
                if is_copied { Some(MOST_SUPPORT) } else { (count > 0.0).then_some(support) };
            MemoryScore { start, support, share: (count + 0.5) / (size + 1.0) }
        });
        words.collect()
    }
}
