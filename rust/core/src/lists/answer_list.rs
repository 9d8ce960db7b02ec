//! Which of a list's hypotheses count.

use compact_str::CompactString;

use super::answer::Answer;
use super::generated::Letters;
use super::record::Record;
use super::scores::Scores;
use crate::error::Result;

pub const LEFT_OUT: &str = "hypotheses that were cut off, filtered or empty are left out";
const NONE_FINISHED: &str = "no hypothesis came to its end, so those that were cut off are used";
const ONLY_IDS: &str = "the tokens are only ids, so the words get no log-probabilities";

/// One list's answers. It can be read into again, so that a batch allocates for it only once.
#[derive(Default)]
pub struct AnswerList<'a, Token = CompactString> {
    /// Those that count.
    pub kept: Vec<Answer<'a, Token>>,
    /// How many there were, with those that are left out.
    pub(super) offered: usize,
    letters: Letters,
}

impl<'a, Token: AsRef<str>> AnswerList<'a, Token> {
    /// Cuts each answer down to its translation, and keeps those that count.
    ///
    /// They take their scores from the `record`, if it has any, and it gets the warnings.
    pub fn read(
        &mut self,
        answers: impl ExactSizeIterator<Item = Answer<'a, Token>>,
        record: &mut Record,
    ) -> Result<()> {
        self.offered = answers.len();
        self.kept.clear();
        self.kept.reserve(self.offered);
        let scores = Scores::of(record.scores.take(), None, self.offered)?;
        for (place, mut answer) in answers.enumerate().filter(|(_, it)| !it.pads) {
            answer.place = place as u32;
            if scores.are_given() {
                answer.score = Some(scores.get(place));
            }
            if !record.verbatim {
                answer.keep_translation(record.source.as_deref(), &mut self.letters);
            }
            if answer.has_only_ids() {
                answer.check_logprobs()?;
                (answer.tokens, answer.token_logprobs) = (None, None);
                record.warnings.push(ONLY_IDS);
            }
            self.kept.push(answer);
        }
        let (count, any_finished) = (self.kept.len(), self.kept.iter().any(Answer::is_finished));
        self.kept.retain(|it| it.is_finished() || !any_finished && !it.text.trim().is_empty());
        record.warnings.extend((self.kept.len() < count).then_some(LEFT_OUT));
        record.warnings.extend((!any_finished && !self.kept.is_empty()).then_some(NONE_FINISHED));
        record.warnings.dedup();
        Ok(())
    }
}
