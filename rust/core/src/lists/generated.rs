//! Parts a language model's translation from what comes with it.

use std::ops::Range;

use super::answer::Answer;
use crate::text::marks::{answer_start, before_end, is_end};
use crate::text::{drop_spaces, push_raw_bytes};

/// Room for the letters of an answer, which are its bytes without white space. Its tokens and its
/// text need not agree on the rest.
#[derive(Default)]
pub(crate) struct Letters {
    /// Those that all its tokens spell.
    spelt: Vec<u8>,
    /// Those of its text or of one token.
    other: Vec<u8>,
}

fn letters_of_tokens<'a>(tokens: &[impl AsRef<str>], room: &'a mut Vec<u8>) -> &'a [u8] {
    room.clear();
    tokens.iter().for_each(|token| push_raw_bytes(token.as_ref(), room));
    drop_spaces(room)
}

fn letters_of_text<'a>(text: &str, room: &'a mut Vec<u8>) -> &'a [u8] {
    room.clear();
    room.extend(text.as_bytes());
    drop_spaces(room)
}

/// How many of some `tokens` fit in this many `letters`, and how many letters those have.
fn tokens_within<'a, Token: AsRef<str> + 'a>(
    letters: usize,
    tokens: impl Iterator<Item = &'a Token>,
    room: &mut Vec<u8>,
) -> (usize, usize) {
    let (mut count, mut end) = (0, 0);
    for token in tokens {
        let next_end = end + letters_of_tokens(&[token], room).len();
        if next_end > letters {
            break;
        }
        (count, end) = (count + 1, next_end);
    }
    (count, end)
}

impl<Token: AsRef<str>> Answer<'_, Token> {
    /// Leaves the translation's text, tokens and score. A `source` that has the marks makes them
    /// text.
    pub(crate) fn keep_translation(&mut self, source: Option<&str>, letters: &mut Letters) {
        if !self.is_joined || answer_start(self.text.as_bytes()).is_some() {
            self.drop_other_tokens(source, letters);
        }
        if source.is_none_or(|it| before_end(it) == it) {
            self.text = before_end(self.text);
        }
    }

    /// Cuts what comes before and after the translation, and takes that out of the score.
    fn drop_other_tokens(&mut self, source: Option<&str>, letters: &mut Letters) {
        let mut dropped = 0.0;
        letters_of_tokens(self.tokens.unwrap_or_default(), &mut letters.spelt);
        if source.is_none_or(|it| answer_start(it.as_bytes()).is_none()) {
            dropped += self.drop_reasoning(letters);
        }
        dropped += self.drop_past_stop(letters);
        if let Some(Some(score)) = self.score.as_mut().filter(|_| dropped.is_finite()) {
            *score -= dropped;
        }
    }

    /// Cuts the reasoning from the text and the tokens. Gives the log-probability that went with it.
    fn drop_reasoning(&mut self, letters: &mut Letters) -> f64 {
        if let Some(start) = answer_start(self.text.as_bytes()) {
            self.text = self.text[start..].trim_start();
            self.finish_reason = self.finish_reason.or(self.text.is_empty().then_some("length"));
        }
        let Some(tokens) = self.tokens else { return 0.0 };
        if tokens.iter().map(|it| it.as_ref().len()).sum::<usize>() <= self.text.len() {
            return 0.0;
        }
        let start = answer_start(&letters.spelt).or_else(|| self.unmarked_start(tokens, letters));
        let Some(start @ 1..) = start else { return 0.0 };
        let (count, end) = tokens_within(start, tokens.iter(), &mut letters.other);
        letters.spelt.drain(..end);
        self.keep_tokens(count..usize::MAX)
    }

    /// A server may leave the marks out of the tokens. Then the text is still what they end with.
    fn unmarked_start(&self, tokens: &[Token], letters: &mut Letters) -> Option<usize> {
        let tokens = || tokens.iter().map(Token::as_ref);
        let ending: usize =
            tokens().rev().take_while(|it| is_end(it)).map(|it| it.trim().len()).sum();
        let spelt = &letters.spelt[..letters.spelt.len().saturating_sub(ending)];
        let text = letters_of_text(self.text, &mut letters.other);
        let start = spelt.strip_suffix(text)?.len();
        let has_pieces = || tokens().any(|it| it.contains(['▁', 'Ġ']));
        (start > 0 && !text.is_empty() && !has_pieces()).then_some(start)
    }

    /// A server cuts the text at a stop string, and may still give the tokens after that. Cuts those,
    /// but for the first, which ends the text as an end token does. Gives their log-probability.
    fn drop_past_stop(&mut self, letters: &mut Letters) -> f64 {
        let Some(tokens) = self.tokens.filter(|_| self.finish_reason.is_some()) else { return 0.0 };
        let text = letters_of_text(self.text, &mut letters.other);
        let Some(rest) = letters.spelt.strip_prefix(text).filter(|_| !text.is_empty()) else {
            return 0.0;
        };
        let (past, end) = tokens_within(rest.len(), tokens.iter().rev(), &mut letters.other);
        // A text that stops inside a token leaves it open which of them are its own.
        if past <= 1 || end < rest.len() {
            return 0.0;
        }
        self.keep_tokens(0..tokens.len() - past + 1)
    }

    /// Keeps those of its tokens that are in this range. Gives the log-probability of the rest.
    fn keep_tokens(&mut self, kept: Range<usize>) -> f64 {
        let within = |length: usize| kept.start.min(length)..kept.end.min(length);
        self.tokens = self.tokens.map(|all| &all[within(all.len())]);
        let Some(all) = self.token_logprobs else { return 0.0 };
        let Range { start, end } = within(all.len());
        self.token_logprobs = Some(&all[start..end]);
        all[..start].iter().chain(&all[end..]).flatten().sum()
    }
}

/// Whether there is anything in a text for `keep_translation` to cut.
pub(super) fn has_marks(text: &str) -> bool {
    answer_start(text.as_bytes()).is_some() || before_end(text).len() < text.len()
}
