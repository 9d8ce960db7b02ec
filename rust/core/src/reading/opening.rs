//! Finds a corpus's languages, and how long its translations are, from its first segments.

use super::message::Syntax;
use super::text::Text;
use crate::language::Poll;
use crate::lists::{Batch, Usual};

const SEGMENTS: usize = 100;
/// The ratio of a short segment says little, and so does that of a few.
const LEAST_LETTERS: f32 = 20.0;
const LEAST_RATIOS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Survey {
    sources: Poll,
    targets: Poll,
    ratios: Vec<f32>,
    segments: usize,
}

impl Survey {
    pub fn is_whole(&self) -> bool {
        self.segments >= SEGMENTS
    }

    pub fn add(&mut self, batch: &Batch) {
        let firsts = batch.sentences.iter().filter(|it| it.member.unwrap_or(0) == 0);
        for sentence in firsts.take(SEGMENTS.saturating_sub(self.segments)) {
            self.segments += 1;
            let source = sentence.source.map_or("", |it| batch.get(it.text));
            let read = |text| Text::of(text, Syntax::of(source, sentence.declared.flag), None);
            let source = read(source);
            self.sources.add(&source.words);
            let outputs = sentence.given.iter().chain(batch.list(sentence)).take(3);
            let outputs = outputs
                .map(|it| read(batch.get(it.passage.text)))
                .filter(|it| it.words != source.words && !it.words.is_empty());
            for (rank, output) in outputs.enumerate() {
                self.targets.add(&output.words);
                if rank == 0 && source.letters >= LEAST_LETTERS {
                    self.ratios.push(output.letters / source.letters);
                }
            }
        }
    }

    pub fn usual(&self) -> Usual {
        let mut ratios = self.ratios.clone();
        ratios.sort_by(f32::total_cmp);
        // If most of a file is cut short or padded, that must not become what is usual.
        let median = ratios.get(ratios.len() / 2).map(|ratio| ratio.clamp(0.65, 1.5));
        Usual {
            source_language: self.sources.winner(),
            target_language: self.targets.winner(),
            length_ratio: median.filter(|_| ratios.len() >= LEAST_RATIOS),
        }
    }
}
