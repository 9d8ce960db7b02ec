//! The parts of what vLLM's `generate` and `beam_search` give.

use compact_str::{CompactString, format_compact};
use foldhash::HashMap;
use serde::Deserialize;

use crate::error::{Result, refuse};
use crate::lists::Entry;
use crate::text::marks::before_end;

#[derive(Deserialize)]
struct Logprob {
    logprob: Option<f64>,
    decoded_token: Option<CompactString>,
}

#[derive(Deserialize)]
pub(super) struct Sequence {
    text: Option<String>,
    /// A beam's start with the prompt's.
    #[serde(alias = "tokens")]
    token_ids: Option<Vec<u64>>,
    /// For each generated token, the likeliest ones and itself, by id.
    logprobs: Option<Vec<HashMap<CompactString, Logprob>>>,
    #[serde(alias = "cum_logprob")]
    cumulative_logprob: Option<f64>,
    finish_reason: Option<CompactString>,
}

impl Sequence {
    pub fn entry(self) -> Entry {
        let (ids, steps) = (self.token_ids.unwrap_or_default(), self.logprobs.unwrap_or_default());
        let ids = &ids[ids.len().saturating_sub(steps.len())..];
        let chosen = ids.iter().zip(steps).map(|(id, mut step)| {
            let token = step.remove(itoa::Buffer::new().format(*id))?;
            Some((
                token.decoded_token.unwrap_or_else(|| format_compact!("token_id:{id}")),
                token.logprob,
            ))
        });
        let (tokens, token_logprobs) = chosen.collect::<Option<(Vec<_>, Vec<_>)>>().unzip();
        let (score, finish_reason) = (self.cumulative_logprob.map(Some), self.finish_reason);
        Entry {
            score,
            tokens,
            token_logprobs,
            finish_reason,
            ..self.text.unwrap_or_default().into()
        }
    }
}

/// Where the text that these tokens spell begins, at the end of a longer one.
fn start_of(tokens: &[CompactString], text: &str) -> Option<usize> {
    let shows = |c: &char| !c.is_whitespace() && *c != '▁';
    let (all, text) = (tokens.concat(), before_end(text));
    // After part of a character, the tokens no longer spell the text.
    let known: String =
        before_end(&all).chars().take_while(|&c| c != '\u{fffd}').filter(shows).collect();
    let letters: String = text.chars().filter(shows).collect();
    let before = letters[..letters
        .rfind(&known)
        .filter(|_| !known.is_empty() || before_end(&all).trim().is_empty())?]
        .chars()
        .count();
    Some(text.char_indices().filter(|it| shows(&it.1)).nth(before).map_or(text.len(), |it| it.0))
}

/// A beam's text holds the prompt, and its end mark if it came to one.
pub(super) fn beams(sequences: Vec<Sequence>, prompt: Option<&str>) -> Result<Vec<Entry>> {
    let has_end = |it: &Sequence| it.text.as_deref().is_some_and(|text| before_end(text) != text);
    let some_ended = sequences.iter().any(has_end);
    let entries = sequences.into_iter().map(|sequence| {
        let lengths = sequence.token_ids.as_ref().zip(sequence.logprobs.as_ref());
        let has_prompt = lengths.is_none_or(|(ids, steps)| ids.len() > steps.len());
        let cut_off = (some_ended && !has_end(&sequence)).then(|| "length".into());
        let mut entry = sequence.entry();
        let after_prompt = prompt.and_then(|it| Some(entry.text.find(it)? + it.len()));
        let spelt = || start_of(entry.tokens.as_deref().filter(|it| !it.is_empty())?, &entry.text);
        let Some(start) = after_prompt.or_else(spelt).or((!has_prompt).then_some(0)) else {
            refuse!("a beam's text starts with its prompt, and its tokens do not show where that ends; give the prompt");
        };
        entry.text = entry.text[start..].trim_start().to_owned();
        Ok(Entry { finish_reason: entry.finish_reason.clone().or(cut_off), ..entry })
    });
    entries.collect()
}
