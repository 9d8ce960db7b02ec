//! What decoders and language models write that is not the translation.

use super::words::{trim, words};

const ENDS: &[&str] = &[
    "</s>",
    "<eos>",
    "<EOS>",
    "<pad>",
    "<end_of_turn>",
    "<|im_end|>",
    "<|endoftext|>",
    "<|end|>",
    "<|eot_id|>",
    "<|eom_id|>",
    "<|end_of_text|>",
    "<|return|>",
    "<|END_OF_TURN_TOKEN|>",
    "<｜end▁of▁sentence｜>",
];

/// What begins a model's reasoning, and what its answer comes after.
const REASONING: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
];

pub fn is_end(token: &str) -> bool {
    ENDS.contains(&trim(token))
}

/// Without the end marks and the padding at its end.
pub fn before_end(mut text: &str) -> &str {
    if !text.trim_ascii_end().ends_with('>') {
        return text;
    }
    // In `<s>old</s>`, it closes struck-out text.
    let is_markup = |rest: &str| rest.contains("<s>") && !rest.starts_with("<s> ");
    while let Some(rest) = ENDS.iter().find_map(|end| {
        text.trim_ascii_end().strip_suffix(end).filter(|rest| *end != "</s>" || !is_markup(rest))
    }) {
        text = rest.trim_ascii_end();
    }
    text
}

/// NLLB's `deu_Latn`, M2M's `__de__`, mBART's `de_DE` or `[de_DE]`, OPUS's `>>deu<<`, or the start
/// of a sentence.
pub fn is_opening(token: &str) -> bool {
    let is_code =
        |it: &str| (2..=3).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_lowercase());
    let between = |open, close| token.strip_prefix(open)?.strip_suffix(close);
    if let Some(code) = between("__", "__").or(between(">>", "<<")).or(between("<2", ">")) {
        return code.split('_').next().is_some_and(is_code);
    }
    let bare = between("[", "]").unwrap_or(token);
    match bare.split_once('_').map(|(code, rest)| (is_code(code), rest.as_bytes())) {
        Some((true, [b'A'..=b'Z', b'A'..=b'Z'])) => true,
        Some((true, [b'A'..=b'Z', rest @ ..])) => {
            rest.len() == 3 && rest.iter().all(u8::is_ascii_lowercase)
        }
        _ => ["<pad>", "<bos>"].contains(&token),
    }
}

/// The text after its first word, if that is an opening mark and more follows.
pub fn after_opening(text: &str) -> Option<&str> {
    let first = words(text).next()?;
    let is_start = first == "<s>" && !text.contains("</s>");
    let rest = trim(&trim(text)[first.len()..]);
    ((is_start || is_opening(first)) && !rest.is_empty()).then_some(rest)
}

/// Where the answer starts, if there is reasoning: at the very end if that was never closed.
pub fn answer_start(text: &[u8]) -> Option<usize> {
    let is_closed =
        |&end: &usize| REASONING.iter().any(|it| text[..end].ends_with(it.1.as_bytes()));
    let is_open =
        || REASONING.iter().any(|it| text.trim_ascii_start().starts_with(it.0.as_bytes()));
    // Each mark has a closing bracket, and few texts do.
    memchr::memchr2(b'>', b']', text)?;
    let mut ends = memchr::memchr2_iter(b'>', b']', text).rev().map(|bracket| bracket + 1);
    ends.find(is_closed).or_else(|| is_open().then_some(text.len()))
}

#[test]
fn marks_are_told_from_text() {
    assert_eq!(before_end("a b </s> <pad><pad>"), "a b");
    assert_eq!(before_end("was <s>old</s>"), "was <s>old</s>");
    for mark in ["deu_Latn", "__de__", "en_XX", "[de_DE]", ">>cmn_Hans<<", "<s>"] {
        assert_eq!(after_opening(&format!("{mark} ▁a")), Some("▁a"));
    }
    for text in ["__init__ is", "my_file is", "de_DE", "<s> old </s>"] {
        assert_eq!(after_opening(text), None);
    }
}
