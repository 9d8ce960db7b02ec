//! Parts a language model's answer from what comes with it.

use super::entry::Entry;
use crate::text::marks::{answer_start, before_end, is_end};
use crate::text::{raw_bytes, squashed};

/// A token's bytes, without white space.
fn letters_of(token: &str) -> Vec<u8> {
    squashed(&raw_bytes(token).unwrap_or_else(|| token.as_bytes().to_vec()))
}

/// Cuts the reasoning from the text and the tokens. Gives the log-probability that went with it.
fn drop_reasoning(entry: &mut Entry) -> f64 {
    if let Some(start) = answer_start(entry.text.as_bytes()) {
        entry.text = entry.text[start..].trim_start().to_owned();
        entry.finish_reason =
            entry.finish_reason.take().or(entry.text.is_empty().then(|| "length".into()));
    }
    let Some(tokens) = &mut entry.tokens else { return 0.0 };
    if tokens.iter().map(String::len).sum::<usize>() <= entry.text.len() {
        return 0.0;
    }
    let spelt: Vec<_> = tokens.iter().map(|it| letters_of(it)).collect();
    let (letters, answer) = (spelt.concat(), squashed(entry.text.as_bytes()));
    let ending =
        tokens.iter().rev().take_while(|it| is_end(it)).map(|it| it.trim().len()).sum::<usize>();
    // A server may leave the marks out of the tokens. Then the answer is still what they end with.
    let unmarked = || {
        letters[..letters.len().saturating_sub(ending)].strip_suffix(&answer[..]).map(<[u8]>::len)
    };
    let has_pieces = || tokens.iter().any(|it| it.contains(['▁', 'Ġ']));
    let Some(start @ 1..) = answer_start(&letters)
        .or_else(|| unmarked().filter(|_| !has_pieces() && !answer.is_empty()))
    else {
        return 0.0;
    };
    let ends = spelt.iter().scan(0, |end, it| {
        *end += it.len();
        Some(*end)
    });
    let count = ends.take_while(|&end| end <= start).count();
    tokens.drain(..count);
    let logprobs =
        entry.token_logprobs.iter_mut().flat_map(|all| all.drain(..count.min(all.len())));
    logprobs.flatten().sum()
}

/// A server cuts the text at a stop string, and may still give the tokens after that. Cuts those,
/// but for the first, which ends the answer as an end token does. Gives their log-probability.
fn drop_past_stop(entry: &mut Entry) -> f64 {
    let Some(tokens) = entry.tokens.as_mut().filter(|_| entry.finish_reason.is_some()) else {
        return 0.0;
    };
    let answer = squashed(entry.text.as_bytes());
    let (mut rest, mut count) = (&answer[..], 0);
    while !rest.is_empty() {
        let after = tokens.get(count).and_then(|it| rest.strip_prefix(&letters_of(it)[..]));
        let Some(after) = after else { return 0.0 };
        (rest, count) = (after, count + 1);
    }
    let kept = count + 1;
    if answer.is_empty() || tokens.len() <= kept {
        return 0.0;
    }
    tokens.truncate(kept);
    let logprobs = entry.token_logprobs.iter_mut().flat_map(|all| all.drain(kept.min(all.len())..));
    logprobs.flatten().sum()
}

/// Leaves the answer's text, tokens and score. A `source` that has the marks makes them text.
pub(crate) fn keep_answer(entry: &mut Entry, source: Option<&str>) {
    let mut dropped = 0.0;
    if source.is_none_or(|it| answer_start(it.as_bytes()).is_none()) {
        dropped += drop_reasoning(entry);
    }
    dropped += drop_past_stop(entry);
    if let Some(Some(score)) = entry.score.as_mut().filter(|_| dropped.is_finite()) {
        *score -= dropped;
    }
    if source.is_none_or(|it| before_end(it) == it) {
        entry.text.truncate(before_end(&entry.text).len());
    }
}

/// Whether there is anything in a text for `keep_answer` to cut.
pub(super) fn has_marks(text: &str) -> bool {
    answer_start(text.as_bytes()).is_some() || before_end(text).len() < text.len()
}
