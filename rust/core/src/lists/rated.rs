//! What the ratings say of a batch's sentences and words.

use super::batch::Batch;
use super::ratings::{Marked, Rating, Severity};
use super::sentence::Sentence;
use crate::error::{Error, Result};

/// A word's characters that are not white space, counted once for each rating.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordMarks {
    pub rated: usize,
    pub marked: usize,
    pub major: usize,
}

impl Batch {
    /// The ratings of the hypothesis that a sentence judges. They must lie within its text.
    pub fn ratings(&self, sentence: &Sentence) -> Result<&[Rating]> {
        let Some(judged) = self.translation(sentence) else { return Ok(&[]) };
        let ratings = self.details.ratings.get(judged.row);
        let length = self.get(judged.passage.text).chars().count();
        let mut errors = ratings.iter().flat_map(|rating| &rating.errors);
        if let Some(Marked { start, end, .. }) =
            errors.find(|it| it.start > it.end || it.end > length)
        {
            let cause = format!(
                "an error runs from {start} to {end}, in a text of {length} characters; \
                 offsets count characters, and not bytes"
            );
            return Err(Error::new(cause).at(sentence.line));
        }
        Ok(ratings)
    }

    /// Counts the raters' marks on each judged word.
    pub fn word_marks(&self, sentence: &Sentence) -> Result<Vec<WordMarks>> {
        let judged = self.judged(sentence);
        let characters: Vec<_> = self.get(judged.text).char_indices().collect();
        let ratings = self.ratings(sentence)?.iter();
        let severities: Vec<_> = ratings.map(|it| it.by_character(characters.len())).collect();
        let index_of = |byte: usize| characters.partition_point(|(start, _)| *start < byte);
        let words = self.spans(judged).into_iter().map(|word| {
            let mut marks = WordMarks::default();
            for at in index_of(word.start)..index_of(word.end) {
                for rating in severities.iter().filter(|_| !characters[at].1.is_whitespace()) {
                    marks.rated += 1;
                    marks.marked += usize::from(rating[at].is_some());
                    marks.major += usize::from(rating[at] == Some(Severity::Major));
                }
            }
            marks
        });
        Ok(words.collect())
    }
}
