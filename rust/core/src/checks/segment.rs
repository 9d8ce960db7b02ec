//! What a check sees: the translation, its source and its pool, as plain text.

use std::ops::Range;

use crate::lists::{Batch, Sentence};
use crate::meaning::Coverage;
use crate::pool::{Pool, Standing};
use crate::text::script::{is_invisible, is_unspaced};
use crate::text::{placeholders, range_in};

pub(super) struct Segment<'a> {
    pub text: &'a str,
    /// Of the text and of the source, without their placeholders.
    pub words: Vec<&'a str>,
    pub source_words: Vec<&'a str>,
    pub source: Option<&'a str>,
    pub standing: &'a Standing,
    pub coverage: Option<&'a Coverage<'a>>,
    batch: &'a Batch,
    sentence: &'a Sentence,
    pool: &'a Pool<'a>,
}

/// The stretches between a text's placeholders.
pub(super) fn prose(text: &str) -> Vec<&str> {
    let (mut parts, mut done) = (Vec::new(), 0);
    // An ICU message holds text to translate.
    for found in
        placeholders::find(text).into_iter().filter(|it| !text[it.start + 1..it.end].contains("} "))
    {
        parts.push(&text[std::mem::replace(&mut done, found.end)..found.start]);
    }
    parts.push(&text[done..]);
    parts
}

/// Runs of letters, whatever the text options say. In a script with no spaces, each letter.
pub(super) fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::with_capacity(text.len() / 4);
    let parts =
        |c: char| !(c.is_alphabetic() || is_invisible(c) || ('\u{300}'..'\u{370}').contains(&c));
    for mut run in prose(text).into_iter().flat_map(|it| it.split(parts)) {
        while let Some(first) = run.chars().next() {
            let length = match is_unspaced(first) {
                true => first.len_utf8(),
                false => Some(run)
                    .filter(|it| !it.is_ascii())
                    .and_then(|it| it.find(is_unspaced))
                    .unwrap_or(run.len()),
            };
            words.push(&run[..length]);
            run = &run[length..];
        }
    }
    words
}

impl<'a> Segment<'a> {
    pub fn of(
        batch: &'a Batch,
        sentence: &'a Sentence,
        pool: &'a Pool<'a>,
        coverage: Option<&'a Coverage<'a>>,
    ) -> Self {
        let text = batch.get(sentence.judged().text);
        let source =
            sentence.source.map(|it| batch.get(it.text)).filter(|it| !it.trim().is_empty());
        let (words, source_words) = (words_of(text), source.map(words_of).unwrap_or_default());
        Self {
            text,
            words,
            source_words,
            source,
            standing: &pool.standing,
            coverage,
            batch,
            sentence,
            pool,
        }
    }

    pub fn is_alone(&self) -> bool {
        self.pool.is_alone()
    }

    pub fn others(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.pool.others().map(|it| self.batch.get(it.passage.text))
    }

    /// The share of the others for which this holds, if there are any.
    pub fn share(&self, holds: impl Fn(&str) -> bool) -> Option<f32> {
        let count = self.others().count();
        (count > 0).then(|| self.others().filter(|it| holds(it)).count() as f32 / count as f32)
    }

    /// From the start of one part of the text to the end of a later one.
    pub fn place(&self, first: &str, last: &str) -> Range<usize> {
        range_in(self.text, first).start..range_in(self.text, last).end
    }

    /// Where the words lie that the pool's supports are for.
    pub fn spans(&self) -> Vec<Range<usize>> {
        self.batch.spans(self.sentence.judged())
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
        let (member, words, _) = &self.standing.gap;
        let passage = self.pool.members.get(*member).filter(|_| !words.is_empty())?.1.passage;
        let spans = self.batch.spans(passage);
        Some(
            &self.batch.get(passage.text)
                [spans.get(words.start)?.start..spans.get(words.end - 1)?.end],
        )
    }
}
