//! The parts of OpenAI's completions, chat completions and responses.

use compact_str::{CompactString, format_compact};
use serde::Deserialize;

use crate::lists::Entry;

#[derive(Deserialize)]
pub(super) struct Token {
    token: Option<CompactString>,
    bytes: Option<Vec<u8>>,
    logprob: Option<f64>,
}

impl Token {
    /// A token that holds part of a character is written in bytes, as SentencePiece does.
    fn piece(self) -> CompactString {
        match self.bytes.filter(|it| !it.is_empty()).map(String::from_utf8) {
            Some(Ok(text)) => text.into(),
            Some(Err(part)) => {
                part.as_bytes().iter().map(|it| format_compact!("<0x{it:02X}>")).collect()
            }
            None => self.token.unwrap_or_default(),
        }
    }
}

fn with_tokens(entry: Entry, tokens: Vec<Token>) -> Entry {
    let token_logprobs = Some(tokens.iter().map(|it| it.logprob).collect());
    Entry { token_logprobs, tokens: Some(tokens.into_iter().map(Token::piece).collect()), ..entry }
}

#[derive(Deserialize)]
struct Part {
    r#type: Option<String>,
    text: Option<String>,
    logprobs: Option<Vec<Token>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "content must be a string or a list of parts")]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

/// A chat's message, or one item of a response's output.
#[derive(Default, Deserialize)]
pub(super) struct Message {
    r#type: Option<String>,
    /// A response may say what it is about to do, before its final answer.
    phase: Option<String>,
    content: Option<Content>,
}

impl Message {
    fn is_answer(&self) -> bool {
        self.r#type.as_deref().is_none_or(|kind| kind == "message")
            && self.phase.as_deref() != Some("commentary")
    }
}

/// The messages' text, without their reasoning, commentary, refusals and calls of tools.
pub(super) fn answer(messages: Vec<Message>, finish_reason: Option<CompactString>) -> Entry {
    let (mut text, mut tokens) = (String::new(), Vec::new());
    for message in messages.into_iter().filter(Message::is_answer) {
        match message.content {
            Some(Content::Text(whole)) => text += &whole,
            Some(Content::Parts(parts)) => {
                for part in parts.into_iter().filter(|it| {
                    matches!(it.r#type.as_deref(), None | Some("text" | "output_text"))
                }) {
                    text.extend(part.text);
                    tokens.extend(part.logprobs.into_iter().flatten());
                }
            }
            None => {}
        }
    }
    with_tokens(Entry { finish_reason, ..text.into() }, tokens)
}

#[derive(Default, Deserialize)]
struct Logprobs {
    content: Option<Vec<Token>>,
    tokens: Option<Vec<CompactString>>,
    token_logprobs: Option<Vec<Option<f64>>>,
}

#[derive(Deserialize)]
pub(super) struct Choice {
    message: Option<Message>,
    text: Option<String>,
    logprobs: Option<Logprobs>,
    finish_reason: Option<CompactString>,
}

impl Choice {
    pub fn entry(self) -> Entry {
        let completion = Message { content: self.text.map(Content::Text), ..Message::default() };
        let entry = answer(vec![self.message.unwrap_or(completion)], self.finish_reason);
        match self.logprobs.unwrap_or_default() {
            Logprobs { content: Some(tokens), .. } if !tokens.is_empty() => {
                with_tokens(entry, tokens)
            }
            Logprobs { tokens, token_logprobs, .. } => Entry { tokens, token_logprobs, ..entry },
        }
    }
}
