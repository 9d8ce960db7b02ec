//! What the ratings say of a batch's sentences and words.

use super::batch::Batch;
use super::ratings::{Judgment, Rating, Severity, check_places};
use super::sentence::Sentence;
use crate::error::Result;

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
        for rating in ratings {
            check_places(&rating.errors, self.text(judged.passage))
                .map_err(|error| error.at(sentence.line))?;
        }
        Ok(ratings)
    }

    /// What other models say of the hypothesis that a sentence judges, by their names.
    pub fn judgments(&self, sentence: &Sentence) -> &[(String, Judgment)] {
        self.translation(sentence).map_or(&[], |judged| self.details.judges.get(judged.row))
    }

    /// Counts the raters' marks on each judged word.
    pub fn word_marks(&self, sentence: &Sentence) -> Result<Vec<WordMarks>> {
        Ok(self.marks_by(self.ratings(sentence)?, sentence))
    }

    pub fn marks_by(&self, ratings: &[Rating], sentence: &Sentence) -> Vec<WordMarks> {
        let judged = self.judged(sentence);
        let characters: Vec<_> = self.text(judged).char_indices().collect();
        let severities: Vec<_> =
            ratings.iter().map(|it| it.by_character(characters.len())).collect();
        let index_of = |byte: usize| characters.partition_point(|(start, _)| *start < byte);
        let spans = self.spans(judged);
        let words = spans.iter().map(|word| {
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
        words.collect()
    }
}
