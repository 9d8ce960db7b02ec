//! Finds from a corpus's first segments its languages, its usual lengths, and how its outputs differ.

use crate::analysis::Text;
use crate::analysis::message::Syntax;
use crate::checks::pools_of;
use crate::language::LanguageVote;
use crate::lists::{Batch, CorpusProfile, Metadata};

const SEGMENTS: usize = 100;
/// The ratio of a short segment says little, and so does that of a few.
const LEAST_LETTERS: f32 = 20.0;
const LEAST_RATIOS: usize = 10;
const LEAST_POOLS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Survey {
    sources: LanguageVote,
    targets: LanguageVote,
    ratios: Vec<f32>,
    distances: Vec<f32>,
    segments: usize,
}

impl Survey {
    pub fn is_whole(&self) -> bool {
        self.segments >= SEGMENTS
    }

    pub fn add(&mut self, batch: &Batch) {
        let firsts =
            batch.sentences.iter().enumerate().filter(|(_, it)| it.member.unwrap_or(0) == 0);
        // A review cannot reuse these pools. Which outputs are broken, and so have no vote,
        // depends on the languages that this survey finds.
        let pools = pools_of(batch);
        for (place, sentence) in firsts.take(SEGMENTS.saturating_sub(self.segments)) {
            self.segments += 1;
            let has_others = batch.list(sentence).len() + usize::from(sentence.given.is_some()) > 1;
            if let Some(pool) = has_others
                .then(|| pools.one(place))
                .filter(|it| !it.is_alone() && !it.own.is_broken)
            {
                self.distances.push(
                    1.0 - (pool.agreement.mean_likeness + pool.agreement.mutual_likeness) / 2.0,
                );
            }
            let outputs = sentence.given.iter().chain(batch.list(sentence));
            let source = sentence.source.map_or("", |it| batch.text(it));
            self.add_texts(source, outputs.map(|it| batch.text(it.passage)), &sentence.metadata);
        }
    }

    /// Counts the languages of one segment's source and first outputs, and their lengths.
    pub(crate) fn add_texts<'a>(
        &mut self,
        source: &'a str,
        outputs: impl Iterator<Item = &'a str>,
        metadata: &Metadata,
    ) {
        let syntax = Syntax::of(source, metadata);
        let read = |text| Text::of(text, syntax, None);
        let source = read(source);
        self.sources.add(&source.words);
        let outputs = outputs.take(3).map(read);
        for (rank, output) in
            outputs.filter(|it| it.words != source.words && !it.words.is_empty()).enumerate()
        {
            self.targets.add(&output.words);
            if rank == 0 && source.letters >= LEAST_LETTERS {
                self.ratios.push(output.letters / source.letters);
            }
        }
    }

    pub fn profile(&self) -> CorpusProfile {
        let mut ratios = self.ratios.clone();
        ratios.sort_by(f32::total_cmp);
        // If most of a file is cut short or padded, that must not become what is usual.
        let median = ratios.get(ratios.len() / 2).map(|ratio| ratio.clamp(0.65, 1.5));
        CorpusProfile {
            source_language: self.sources.winner(),
            target_language: self.targets.winner(),
            distance: (self.distances.len() >= LEAST_POOLS)
                .then(|| self.distances.iter().sum::<f32>() / self.distances.len() as f32),
            length_ratio: median.filter(|_| ratios.len() >= LEAST_RATIOS),
        }
    }
}
