//! The judged words of a batch, kept after the batch is gone.

use super::batch::Batch;
use super::passages::Passage;
use crate::text::Tokenizer;

/// Making a string of each word takes longer than its features do, so that waits until they are read.
pub enum JudgedWords {
    /// The translations one after another, and where each ends.
    Text { texts: String, ends: Vec<usize>, tokenizer: Tokenizer },
    /// They are a copy, since a decoder may use its array again.
    Ids(Vec<u32>),
}

impl JudgedWords {
    /// The `batch` has this `count` of them.
    pub fn of(batch: &Batch, count: usize) -> Self {
        let judged = batch.sentences.iter().map(|sentence| batch.judged(sentence));
        if batch.passages.ids.is_some() {
            let tokens = batch.tokens();
            let mut ids = Vec::with_capacity(count);
            judged.for_each(|passage| ids.extend_from_slice(tokens.of(passage)));
            return Self::Ids(ids);
        }
        let size = judged.clone().map(|passage| batch.text(passage).len()).sum();
        let mut texts = String::with_capacity(size);
        let ends = judged.map(|passage: Passage| {
            texts.push_str(batch.text(passage));
            texts.len()
        });
        let ends = ends.collect();
        Self::Text { texts, ends, tokenizer: batch.settings.tokenizer }
    }

    /// Calls `visit` with each word, as the text has it.
    pub fn for_each(&self, mut visit: impl FnMut(&str)) {
        match self {
            Self::Text { texts, ends, tokenizer } => {
                for (&start, &end) in [&0].into_iter().chain(ends).zip(ends) {
                    let text = &texts[start..end];
                    tokenizer.spans(text).into_iter().for_each(|span| visit(&text[span]));
                }
            }
            Self::Ids(ids) => ids.iter().for_each(|&id| visit(itoa::Buffer::new().format(id))),
        }
    }
}
