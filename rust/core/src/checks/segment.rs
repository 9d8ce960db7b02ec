//! What a check sees: the translation, its source and its pool, as plain text.

use std::ops::Range;
use std::rc::Rc;

use super::languages::Language;
use super::reading::{Readings, Text};
use crate::lists::{Batch, Sentence};
use crate::meaning::Coverage;
use crate::pool::{Agreement, Pool, Stretch};
use crate::text::range_in;

pub(super) struct Segment<'a, 'b> {
    pub text: &'a str,
    pub source: Option<&'a str>,
    pub own: Rc<Text<'a>>,
    /// It is empty if there is no source.
    pub original: Rc<Text<'a>>,
    pub others: Vec<Rc<Text<'a>>>,
    pub agreement: &'b Agreement,
    pub coverage: Option<&'b Coverage<'a>>,
    batch: &'a Batch,
    sentence: &'a Sentence,
    pool: &'b Pool<'a>,
}

impl<'a, 'b> Segment<'a, 'b> {
    pub fn of(
        batch: &'a Batch,
        sentence: &'a Sentence,
        pool: &'b Pool<'a>,
        coverage: Option<&'b Coverage<'a>>,
        readings: &mut Readings<'a>,
    ) -> Self {
        let text = batch.get(batch.judged(sentence).text);
        let source =
            sentence.source.map(|it| batch.get(it.text)).filter(|it| !it.trim().is_empty());
        let mut read = |text| readings.of(sentence.index, text);
        let (own, original) = (read(text), read(source.unwrap_or_default()));
        let others = pool.others().map(|(it, _)| read(batch.get(it.output.passage.text))).collect();
        let agreement = &pool.agreement;
        Self { text, source, own, original, others, agreement, coverage, batch, sentence, pool }
    }

    pub fn is_alone(&self) -> bool {
        self.pool.is_alone()
    }

    /// Whether the input has no translation at all, as after a failed request.
    pub fn is_missing(&self) -> bool {
        self.batch.translation(self.sentence).is_none()
    }

    /// The translation's. The others help where it is short, or fits several.
    pub fn language(&self) -> Option<Language> {
        let own =
            Language::of(self.own.votes()).filter(|it| it.is_one() && self.own.words.len() >= 12);
        own.or_else(|| {
            Language::of(self.own.votes().chain(self.others.iter().flat_map(|it| it.votes())))
        })
    }

    /// The source, or else the first other, to stand in for it as far as the rest agree.
    pub fn model(&self) -> Option<&Text<'a>> {
        self.source.map(|_| &self.original).or(self.others.first()).map(|it| &**it)
    }

    /// The share of the others for which this holds, if there are any.
    pub fn share(&self, holds: impl Fn(&Text) -> bool) -> Option<f32> {
        let count = self.others.len();
        (count > 0).then(|| self.others.iter().filter(|it| holds(it)).count() as f32 / count as f32)
    }

    /// From the start of one part of the text to the end of a later one.
    pub fn place(&self, first: &str, last: &str) -> Range<usize> {
        range_in(self.text, first).start..range_in(self.text, last).end
    }

    /// Where the words lie that the pool's supports are for.
    pub fn spans(&self) -> Vec<Range<usize>> {
        self.batch.spans(self.batch.judged(self.sentence))
    }

    /// The whole words of the source that these bytes touch.
    pub fn widened_in_source(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let spans = self.batch.spans(self.sentence.source?).into_iter();
        spans
            .filter(|it| it.end > bytes.start && it.start < bytes.end)
            .reduce(|a, b| a.start..b.end)
    }

    /// The longest stretch that the others agree on and the translation lacks.
    pub fn lacking(&self) -> Option<&'a str> {
        let Stretch { member, words, .. } = &self.agreement.missing;
        let passage = self.pool.members.get(*member).filter(|_| !words.is_empty())?.output.passage;
        let spans = self.batch.spans(passage);
        Some(
            &self.batch.get(passage.text)
                [spans.get(words.start)?.start..spans.get(words.end - 1)?.end],
        )
    }
}
