//! Undoes what a decoder's preprocessing did to the text.

use super::words::{trim, words};

pub(super) const SENTENCEPIECE_SPACE: char = '▁';
pub(super) const BPE_JOINER: &str = "@@";

/// The ampersand is last, so that `&amp;lt;` is undone only once.
const MOSES_ESCAPES: [(&str, &str); 11] = [
    ("&#124;", "|"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&#91;", "["),
    ("&#93;", "]"),
    ("&bar;", "|"),
    ("&bra;", "["),
    ("&ket;", "]"),
    ("&amp;", "&"),
];

pub(super) fn drop_factors(text: &str) -> String {
    let surfaces = words(text).map(|word| match word.split_once('|') {
        Some((surface, _)) if !surface.is_empty() => surface,
        _ => word,
    });
    surfaces.collect::<Vec<_>>().join(" ")
}

pub fn join_subwords(text: &str) -> String {
    if !text.contains(SENTENCEPIECE_SPACE) {
        return text.strip_suffix(BPE_JOINER).unwrap_or(text).replace("@@ ", "");
    }
    let mut bytes = Vec::with_capacity(text.len());
    for piece in words(text) {
        match byte_piece(piece) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(piece.as_bytes()),
        }
    }
    // A decoder may stop inside a character that it spells in bytes.
    trim(&String::from_utf8_lossy(&bytes).replace(SENTENCEPIECE_SPACE, " ")).to_owned()
}

/// The byte that a SentencePiece piece such as `<0xF0>` stands for.
pub(super) fn byte_piece(piece: &str) -> Option<u8> {
    u8::from_str_radix(piece.strip_prefix("<0x")?.strip_suffix('>')?, 16).ok()
}

pub(super) fn unescape(text: &str) -> String {
    let joined = text.replace(" @-@ ", "-").replace("@-@", "-");
    if !joined.contains('&') {
        return joined;
    }
    MOSES_ESCAPES.iter().fold(joined, |text, (escape, plain)| text.replace(escape, plain))
}
