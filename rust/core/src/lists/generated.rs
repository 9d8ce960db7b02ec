//! Parts a language model's answer from what comes with it.

use super::entry::Entry;
use crate::text::marks::{answer_start, before_end, is_end};
use crate::text::{raw_bytes, squashed};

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
    let spelt =
        tokens.iter().map(|it| squashed(&raw_bytes(it).unwrap_or_else(|| it.as_bytes().to_vec())));
    let spelt: Vec<_> = spelt.collect();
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

/// Leaves the answer's text, tokens and score. A `source` that has the marks makes them text.
pub(crate) fn keep_answer(entry: &mut Entry, source: Option<&str>) {
    if source.is_none_or(|it| answer_start(it.as_bytes()).is_none()) {
        let dropped = drop_reasoning(entry);
        if let Some(Some(score)) = entry.score.as_mut().filter(|_| dropped.is_finite()) {
            *score -= dropped;
        }
    }
    if source.is_none_or(|it| before_end(it) == it) {
        entry.text.truncate(before_end(&entry.text).len());
    }
}

/// Whether there is anything in a text for `keep_answer` to cut.
pub(super) fn has_marks(text: &str) -> bool {
    answer_start(text.as_bytes()).is_some() || before_end(text).len() < text.len()
}
