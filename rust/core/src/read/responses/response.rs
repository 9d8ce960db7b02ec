//! One answer of a server, whichever its shape.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::openai::{Choice, Message, answer};
use super::vllm::{Sequence, beams};
use crate::error::Result;
use crate::lists::{Entry, Id, Letters, Record, Settings, Strings, json};
use crate::text::marks::is_end;

const FAILED: &str = "the request failed, so its sentence has no translation";

#[derive(Deserialize)]
struct Reply {
    body: Option<Box<Response>>,
}

#[derive(Deserialize)]
pub struct Response {
    choices: Option<Vec<Choice>>,
    /// The Responses API.
    output: Option<Vec<Message>>,
    status: Option<String>,
    /// vLLM.
    outputs: Option<Vec<Sequence>>,
    sequences: Option<Vec<Sequence>>,
    prompt: Option<Prompt>,
    /// The Batch API.
    custom_id: Option<Id>,
    response: Option<Reply>,
    error: Option<IgnoredAny>,
    /// What a user may have saved with it.
    source: Option<String>,
    #[serde(alias = "references")]
    reference: Option<Strings>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Prompt {
    Text(String),
    Other(IgnoredAny),
}

impl Response {
    /// `None` if it is no response at all. A failed one has no entries.
    fn entries(self) -> Option<Result<Vec<Entry>>> {
        Some(Ok(match self {
            Self { choices: Some(choices), .. } => choices.into_iter().map(Choice::entry).collect(),
            Self { outputs: Some(outputs), .. } => {
                outputs.into_iter().map(Sequence::entry).collect()
            }
            Self { sequences: Some(all), prompt: Some(Prompt::Text(prompt)), .. } => {
                return Some(beams(all, Some(&prompt)));
            }
            Self { sequences: Some(all), .. } => return Some(beams(all, None)),
            Self { output: Some(messages), status, .. } => {
                vec![answer(
                    messages,
                    status.filter(|it| it != "completed").map(|_| "incomplete".into()),
                )]
            }
            Self { response: Some(Reply { body: Some(body) }), .. } => return body.entries(),
            Self { error: Some(_), .. } | Self { response: Some(_), custom_id: Some(_), .. } => {
                Vec::new()
            }
            _ => return None,
        }))
    }
}

/// Scores the answer alone, without its reasoning or its end mark.
fn scored(entry: &Entry, source: Option<&str>) -> Entry {
    let mut answer = entry.answer();
    answer.keep_translation(source, &mut Letters::default());
    answer.finish_reason.get_or_insert("stop");
    if let Some(logprobs) = answer.token_logprobs.as_mut().filter(|it| !it.is_empty()) {
        if let Some(tokens) = &mut answer.tokens {
            let end = tokens.len() - tokens.iter().rev().take_while(|it| is_end(it)).count();
            *tokens = &tokens[..end];
            if end > 0 {
                *logprobs = &logprobs[..end.min(logprobs.len())];
            }
        }
        answer.score = Some(logprobs.iter().copied().sum());
    }
    answer.into()
}

/// The one list that these responses make. `None` if any is not a response.
pub fn joined(responses: Vec<Response>) -> Option<Result<Record>> {
    let first = responses.first()?;
    let (id, source, reference) =
        (first.custom_id.clone(), first.source.clone(), first.reference.clone());
    let (is_beam, mut entries, mut warnings) = (first.sequences.is_some(), Vec::new(), Vec::new());
    for response in responses {
        match response.entries()? {
            Ok(some) if some.is_empty() => warnings = vec![FAILED],
            Ok(some) => entries.extend(some),
            Err(error) => return Some(Err(error)),
        }
    }
    entries.iter_mut().for_each(|entry| *entry = scored(entry, source.as_deref()));
    if entries.iter().any(|it| it.score.is_some()) {
        entries.iter_mut().for_each(|it| it.score = it.score.or(Some(None)));
    }
    Some(Ok(Record {
        is_request: id.is_some(),
        id,
        source,
        reference,
        warnings,
        samples: !is_beam,
        ranked: is_beam,
        ..Record::of(entries)
    }))
}

/// A line with one response, or with an array of those that have one answer each.
pub(crate) fn record(line: &str, settings: &Settings) -> Option<Result<Record>> {
    let keys =
        ["\"choices\"", "\"output\"", "\"outputs\"", "\"sequences\"", "\"custom_id\"", "\"error\""];
    keys.iter().find(|key| line.contains(*key))?;
    if line.trim_start().starts_with('[') {
        let all: Vec<Response> = json::parse(line, settings).ok()?;
        return all.iter().all(|it| it.output.is_some()).then(|| joined(all))?;
    }
    match json::parse::<Response>(line, settings) {
        Ok(response) if response.error.is_some() && line.contains("\"translation\"") => None,
        Ok(response) => joined(vec![response]),
        Err(error) => line.contains(keys[0]).then_some(Err(error)),
    }
}
