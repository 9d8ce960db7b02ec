//! The judged words of a batch, kept after the batch is gone.

use super::batch::Batch;
use crate::text::{Texts, Tokenizer};

/// Making a string of each word takes longer than its features do, so that waits until they are read.
pub enum JudgedWords {
    /// A text for each translation.
    Text { texts: Texts, tokenizer: Tokenizer },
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
        let mut texts = Texts::with_capacity(batch.sentences.len(), size);
        judged.for_each(|passage| texts.push(batch.text(passage)));
        Self::Text { texts, tokenizer: batch.settings.tokenizer }
    }

    /// Calls `visit` with each word, as the text has it.
    pub fn for_each(&self, mut visit: impl FnMut(&str)) {
        match self {
            Self::Text { texts, tokenizer } => {
                for text in texts.iter() {
                    tokenizer.spans(text).into_iter().for_each(|span| visit(&text[span]));
                }
            }
            Self::Ids(ids) => ids.iter().for_each(|&id| visit(itoa::Buffer::new().format(id))),
        }
    }
}
