//! What a check sees: the translation, its source and the other outputs.

use std::borrow::Cow;
use std::ops::Range;

use super::terms::Glossary;
use crate::analysis::Text;
use crate::lists::{Batch, MemoryScores, Sentence};
use crate::meaning::Coverage;
use crate::pool::{Pool, Stretch};

/// Where the other outputs vote on something, this share of them decides.
pub(super) const DECIDING_SHARE: f32 = 0.5;

/// What models say of a segment, where they have been asked.
#[derive(Clone, Copy, Default)]
pub struct ModelOutputs<'a, 'b> {
    pub coverage: Option<&'b Coverage<'a>>,
    pub is_mismatch: bool,
}

pub(super) struct Segment<'a, 'b> {
    /// The translation that is checked. Its string is `own.text`.
    pub own: &'b Text<'a>,
    pub source: Option<&'b Text<'a>>,
    /// The other translations of the source, without copies and broken ones.
    pub others: Vec<&'b Text<'a>>,
    pub pool: &'b Pool<'a>,
    pub coverage: Option<&'b Coverage<'a>>,
    pub glossary: &'b Glossary,
    pub memory_scores: Option<&'a MemoryScores>,
    /// Whether the pair model says that it translates something else than its source.
    pub is_mismatch: bool,
    batch: &'a Batch,
    sentence: &'a Sentence,
}

impl<'a, 'b> Segment<'a, 'b> {
    pub fn of(
        pool: &'b Pool<'a>,
        batch: &'a Batch,
        place: usize,
        ModelOutputs { coverage, is_mismatch }: ModelOutputs<'a, 'b>,
        glossary: &'b Glossary,
    ) -> Self {
        let others = pool.others().map(|(member, _)| &*member.text).collect();
        let (own, source) = (&*pool.own.text, pool.context.source.as_ref());
        Self {
            own,
            source,
            others,
            pool,
            coverage,
            glossary,
            is_mismatch,
            memory_scores: batch.memory_scores(place),
            batch,
            sentence: &batch.sentences[place],
        }
    }

    /// Whether the input has no translation at all, as after a failed request.
    pub fn is_missing(&self) -> bool {
        self.batch.translation(self.sentence).is_none()
    }

    /// The text of the source, even if it is blank. It is `None` where the input has no sources.
    pub fn given_source(&self) -> Option<&'a str> {
        self.sentence.source.map(|source| self.batch.text(source))
    }

    /// The source, or else the first other output, to stand in for it as far as the rest agree.
    pub fn counterpart(&self) -> Option<&'b Text<'a>> {
        self.source.or(self.others.first().copied())
    }

    /// The first words of a message that says what the `counterpart` has.
    pub fn counterpart_has(&self) -> &'static str {
        if self.source.is_some() { "The source has" } else { "The others have" }
    }

    /// The share of the other outputs for which this holds, if there are any.
    pub fn share(&self, holds: impl Fn(&Text<'a>) -> bool) -> Option<f32> {
        let count = self.others.len();
        (count > 0).then(|| self.others.iter().filter(|it| holds(it)).count() as f32 / count as f32)
    }

    /// Where the words lie that the pool's supports are for.
    pub fn spans(&self) -> Cow<'a, [Range<usize>]> {
        self.batch.spans(self.batch.judged(self.sentence))
    }

    /// The whole words of the source that these bytes touch.
    pub fn widened_in_source(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        self.batch
            .spans(self.sentence.source.unwrap_or_default())
            .iter()
            .filter(|it| it.end > bytes.start && it.start < bytes.end)
            .cloned()
            .reduce(|a, b| a.start..b.end)
    }

    /// The longest stretch that the other outputs agree on and the translation lacks.
    pub fn lacking(&self) -> Option<&'a str> {
        let Stretch { member, words, .. } = &self.pool.agreement.missing;
        let passage = self.pool.members.get(*member).filter(|_| !words.is_empty())?.output.passage;
        let spans = self.batch.spans(passage);
        Some(
            &self.batch.text(passage)[spans.get(words.start)?.start..spans.get(words.end - 1)?.end],
        )
    }
}
