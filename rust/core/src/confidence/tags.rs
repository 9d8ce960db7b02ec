//! Which words are correct, and the rules by which a reference decides that.

use crate::text::range_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tagging {
    Wer,
    Per,
    Perr,
    Wmt,
    /// As `Wmt`, and the word after an omission is wrong too.
    Wmt22,
}

/// The tags of a batch's sentences, one after another. `true` is OK.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    pub words: Vec<bool>,
    /// One before each word and one after a sentence's last, unless a tag file has none.
    pub gaps: Vec<bool>,
    word_ends: Vec<usize>,
    gap_ends: Vec<usize>,
}

impl Tags {
    /// Makes one sentence of the `words` and `gaps` that were added since the last.
    pub(super) fn end_sentence(&mut self) {
        self.word_ends.push(self.words.len());
        self.gap_ends.push(self.gaps.len());
    }

    /// The tags of each sentence's words, and of its gaps if it has any.
    pub fn by_sentence(&self) -> impl Iterator<Item = (&[bool], Option<&[bool]>)> {
        (0..self.word_ends.len()).map(|at| {
            let gaps = &self.gaps[range_of(at, &self.gap_ends)];
            (&self.words[range_of(at, &self.word_ends)], (!gaps.is_empty()).then_some(gaps))
        })
    }
}

/// A line of a tag file: N tags, or 2N + 1 with gaps.
pub fn line(words: &[bool], gaps: Option<&[bool]>) -> String {
    let name = |ok: &bool| if *ok { "OK" } else { "BAD" };
    let tags: Vec<_> = match gaps {
        Some(gaps) => gaps
            .iter()
            .enumerate()
            .flat_map(|(at, gap)| [Some(gap), words.get(at)])
            .flatten()
            .map(name)
            .collect(),
        None => words.iter().map(name).collect(),
    };
    tags.join(" ")
}
