//! A hypothesis's word links and phrases: the decoder's own, or else from the lexicon.

use std::ops::Range;

use crate::error::{Result, refuse};
use crate::lexicon::Lexicon;
use crate::lists::{Batch, Hypothesis, Phrase, Sentence};

pub(super) struct Alignment {
    /// Pairs of a source and a target position.
    links: Vec<(usize, usize)>,
    given_phrases: Option<Vec<Phrase>>,
    length: usize,
}

fn hull(positions: impl Iterator<Item = usize>) -> Option<Range<usize>> {
    positions.map(|at| at..at + 1).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

impl Alignment {
    pub fn new(
        batch: &Batch,
        sentence: &Sentence,
        hypothesis: &Hypothesis,
        lexicon: Option<&Lexicon>,
    ) -> Result<Self> {
        let target: Vec<_> = batch.words(hypothesis.passage).collect();
        let length = target.len();
        let width =
            sentence.source.map_or(batch.settings.limits.words.most, |it| batch.words(it).count());
        let (links, phrases) = batch.alignment(hypothesis);
        // Marian also links the ends of the sentences. Links beyond those are not for these words.
        let links = links
            .filter(|links| links.iter().all(|&(s, t)| s <= width && t <= length))
            .map(|links| links.into_iter().filter(|&(s, t)| s < width && t < length).collect());
        let phrases =
            phrases.filter(|all| all.iter().all(|(s, t)| s.end <= width && t.end <= length));
        let links = match (links, &phrases, lexicon) {
            (Some(links), ..) => links,
            (None, Some(phrases), _) => {
                let corners = |(s, t): &Phrase| [(s.start, t.start), (s.end - 1, t.end - 1)];
                phrases.iter().flat_map(corners).collect()
            }
            (None, None, Some(lexicon)) => {
                let support = lexicon.forward_support(&batch.source_words(sentence)?, &target);
                support.iter().enumerate().filter_map(|(t, it)| Some((it.best?, t))).collect()
            }
            _ if length == 0 => Vec::new(),
            _ => refuse!("the list has no word links or phrases, so these features need --lexicon"),
        };
        Ok(Self { links, given_phrases: phrases, length })
    }

    pub fn source_of(&self, target: &Range<usize>) -> Option<Range<usize>> {
        hull(self.links.iter().filter(|(_, t)| target.contains(t)).map(|&(s, _)| s))
    }

    pub fn target_of(&self, source: &Range<usize>) -> Option<Range<usize>> {
        hull(self.links.iter().filter(|(s, _)| source.contains(s)).map(|&(_, t)| t))
    }

    /// Without the decoder's own, the smallest blocks that no link leaves.
    pub fn phrases(&self) -> Vec<Phrase> {
        if let Some(phrases) = &self.given_phrases {
            return phrases.clone();
        }
        let mut blocks: Vec<Phrase> = Vec::new();
        for word in 0..self.length {
            if blocks.last().is_some_and(|(_, target)| target.contains(&word)) {
                continue;
            }
            let mut target = word..word + 1;
            let source = loop {
                let source = self.source_of(&target).unwrap_or(0..0);
                match self.target_of(&source) {
                    Some(back) if back.start < target.start || back.end > target.end => {
                        target = back.start.min(target.start)..back.end.max(target.end);
                    }
                    _ => break source,
                }
            };
            blocks.retain(|(_, earlier)| earlier.end <= target.start);
            blocks.push((source, target));
        }
        blocks
    }
}
