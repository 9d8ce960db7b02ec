//! Joins a decoder's pieces into text.

use std::borrow::Cow;

use super::words::{trim, words};

const SENTENCEPIECE_SPACE: char = '▁';
const BPE_JOINER: &str = "@@";
const WORDPIECE_JOINER: &str = "##";
const OPENNMT_JOINER: char = '￭';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// It leaves plain text as it is.
    Bpe,
    SentencePiece,
    Joiner,
    WordPiece,
    ByteLevel,
}

/// Which of its neighbours a piece holds on to. Two have a space between them unless either does.
#[derive(Clone, Copy)]
pub(crate) struct Ties {
    pub to_previous: bool,
    pub to_next: bool,
}

impl Ties {
    /// For a piece that holds its own spaces.
    pub const BOTH: Self = Self { to_previous: true, to_next: true };
    pub const NEITHER: Self = Self { to_previous: false, to_next: false };
}

impl Scheme {
    /// One for all the texts of a list, since a short one may not show it.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let any = |shows: fn(&str) -> bool| texts.clone().any(shows);
        if any(|it| it.contains(SENTENCEPIECE_SPACE)) {
            Self::SentencePiece
        } else if any(|it| it.contains(OPENNMT_JOINER)) {
            Self::Joiner
        } else if any(|it| it.contains("@@ ")) {
            Self::Bpe
        } else if any(|it| words(it).any(|piece| byte_piece(piece).is_some())) {
            Self::SentencePiece
        } else if any(shows_byte_level)
            && !any(|it| words(it).any(|it| from_byte_alphabet(it).is_none()))
        {
            Self::ByteLevel
        } else if any(|it| words(it).skip(1).any(|piece| continuation(piece).is_some())) {
            Self::WordPiece
        } else {
            Self::Bpe
        }
    }

    /// For hypotheses that are known to be a decoder's pieces.
    ///
    /// With no mark anywhere, they are whole words or the byte-level pieces of one word, which has
    /// no space to mark. They are taken for one word if each hypothesis can be read so.
    pub fn of_pieces(hypotheses: &[&[String]]) -> Self {
        /// Few words have more letters.
        const LONGEST_WORD: usize = 24;
        let texts: Vec<_> = hypotheses.iter().map(|it| it.join(" ")).collect();
        let is_one_word = |pieces: &&[String]| {
            pieces.iter().map(|it| it.chars().count()).sum::<usize>() <= LONGEST_WORD
                && !pieces.iter().skip(1).any(|it| it.starts_with(char::is_uppercase))
        };
        match Self::of(texts.iter().map(String::as_str)) {
            Self::Bpe
                if !texts.iter().any(|it| it.contains(BPE_JOINER))
                    && hypotheses.iter().all(is_one_word) =>
            {
                Self::SentencePiece
            }
            scheme => scheme,
        }
    }

    /// The one whose mark the most pieces of a whole vocabulary have, if any has one.
    pub fn of_vocabulary(pieces: &[String]) -> Option<Self> {
        let count = |has_mark: fn(&str) -> bool| pieces.iter().filter(|it| has_mark(it)).count();
        let counts = [
            (Self::WordPiece, count(|it| continuation(it).is_some())),
            (Self::ByteLevel, count(|it| it.starts_with('Ġ'))),
            (Self::Bpe, count(|it| it.ends_with(BPE_JOINER))),
            (Self::Joiner, count(|it| it.contains(OPENNMT_JOINER))),
            (Self::SentencePiece, count(|it| it.contains(SENTENCEPIECE_SPACE))),
        ];
        let (scheme, marked) = counts.into_iter().max_by_key(|(_, marked)| *marked)?;
        // A vocabulary of whole words may hold a hashtag or a Maltese name.
        (marked * 100 > pieces.len()).then_some(scheme)
    }

    /// Joins pieces that have white space between them.
    pub fn join(self, text: &str) -> String {
        match self {
            Self::Bpe => text.strip_suffix(BPE_JOINER).unwrap_or(text).replace("@@ ", ""),
            Self::Joiner => text.replace("￭ ", "￭").replace(" ￭", "").replace(OPENNMT_JOINER, ""),
            _ => self.join_pieces(words(text)),
        }
    }

    /// Here a piece may itself be white space, or hold some.
    pub fn join_pieces<'a>(self, pieces: impl Iterator<Item = &'a str>) -> String {
        let (mut bytes, mut is_tied) = (Vec::new(), true);
        for piece in pieces {
            let start = bytes.len();
            let ties = self.spell(piece, &mut bytes);
            if !(is_tied || ties.to_previous) {
                bytes.insert(start, b' ');
            }
            is_tied = ties.to_next;
        }
        let mut text = String::new();
        self.push_text(&bytes, &mut text);
        text
    }

    /// Adds the bytes that a piece stands for, which need not be whole characters.
    pub(crate) fn spell(self, piece: &str, bytes: &mut Vec<u8>) -> Ties {
        match self {
            Self::Bpe => {
                let start = piece.strip_suffix(BPE_JOINER);
                bytes.extend(start.unwrap_or(piece).as_bytes());
                Ties { to_next: start.is_some(), ..Ties::NEITHER }
            }
            Self::Joiner => {
                piece.split(OPENNMT_JOINER).for_each(|part| bytes.extend(part.as_bytes()));
                Ties {
                    to_previous: piece.starts_with(OPENNMT_JOINER),
                    to_next: piece.ends_with(OPENNMT_JOINER),
                }
            }
            Self::WordPiece => {
                let rest = continuation(piece);
                bytes.extend(rest.unwrap_or(piece).as_bytes());
                Ties { to_previous: rest.is_some(), ..Ties::NEITHER }
            }
            Self::ByteLevel => {
                push_byte_level(piece, bytes);
                Ties::BOTH
            }
            Self::SentencePiece => {
                push_sentencepiece(piece, bytes);
                Ties::BOTH
            }
        }
    }

    /// Adds to a `text` what some pieces have been `spelt` as, with the spaces between them.
    pub(crate) fn push_text(self, spelt: &[u8], text: &mut String) {
        let mut joined = lossy(spelt);
        if matches!(self, Self::Bpe | Self::Joiner) {
            return text.push_str(&joined);
        }
        if joined.contains(SENTENCEPIECE_SPACE) {
            joined = joined.replace(SENTENCEPIECE_SPACE, " ").into();
        }
        text.push_str(trim(&joined));
    }
}

/// A decoder may stop inside a character that it spells in bytes. That is rare, and the check for
/// it is far quicker than the repair.
pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

fn push_byte_level(piece: &str, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    for c in piece.chars() {
        let Some(byte) = alphabet_byte(c) else {
            // A token that was added to the vocabulary is written as it is.
            bytes.truncate(start);
            return bytes.extend(piece.as_bytes());
        };
        bytes.push(byte);
    }
}

fn push_sentencepiece(piece: &str, bytes: &mut Vec<u8>) {
    // Most marks start a piece, where they are quicker to replace than in the text.
    if let Some(rest) = piece.strip_prefix(SENTENCEPIECE_SPACE) {
        bytes.push(b' ');
        bytes.extend(rest.as_bytes());
    } else if let Some(byte) = byte_piece(piece) {
        bytes.push(byte);
    } else {
        bytes.extend(piece.as_bytes());
    }
}

fn continuation(piece: &str) -> Option<&str> {
    piece.strip_prefix(WORDPIECE_JOINER).filter(|rest| rest.starts_with(|c| c != '#'))
}

/// `Ġ` stands for a space, but is also a Maltese letter, and `é` stands for a byte.
fn shows_byte_level(text: &str) -> bool {
    let bytes = words(text).map(from_byte_alphabet).collect::<Option<Vec<_>>>();
    let Some(Ok(joined)) = bytes.map(|it| String::from_utf8(it.concat())) else { return false };
    let spaces = words(text).skip(1).filter(|piece| piece.starts_with('Ġ')).count();
    let is_text = !joined.contains(|c: char| c.is_control() && !c.is_whitespace());
    is_text && (!joined.is_ascii() || spaces > 0 && 5 * spaces >= words(text).count())
}

/// A piece without the marks of any scheme that spells letters as themselves.
pub(super) fn bare(piece: &str) -> String {
    let bare =
        piece.strip_suffix(BPE_JOINER).or(piece.strip_prefix(WORDPIECE_JOINER)).unwrap_or(piece);
    bare.replace([SENTENCEPIECE_SPACE, OPENNMT_JOINER], "")
}

pub(super) fn starts_a_word(piece: &str) -> bool {
    piece.starts_with([' ', '\n', 'Ġ', SENTENCEPIECE_SPACE])
}

/// The byte that a SentencePiece piece such as `<0xF0>` stands for.
pub(super) fn byte_piece(piece: &str) -> Option<u8> {
    u8::from_str_radix(piece.strip_prefix("<0x")?.strip_suffix('>')?, 16).ok()
}

/// Undoes the printable alphabet in which byte-level BPE, as in GPT-2, writes its bytes.
pub(super) fn from_byte_alphabet(piece: &str) -> Option<Vec<u8>> {
    piece.chars().map(alphabet_byte).collect()
}

/// A byte that can be printed stands for itself. The rest take the code points from 256, in order.
fn alphabet_byte(c: char) -> Option<u8> {
    match u32::from(c) {
        code @ ..0x100 => Some(code as u8),
        // The control characters, and the space.
        code @ 0x100..=0x120 => Some((code - 0x100) as u8),
        // From delete to the no-break space.
        code @ 0x121..=0x142 => Some((code - 0x121) as u8 + 0x7F),
        // The soft hyphen.
        0x143 => Some(0xAD),
        _ => None,
    }
}

#[test]
fn the_byte_alphabet_has_the_unprintable_bytes_in_order() {
    let printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..);
    let unprintable: Vec<_> = (0..=u8::MAX).filter(|byte| !printable(byte)).collect();
    assert_eq!(('\u{100}'..'\u{200}').filter_map(alphabet_byte).collect::<Vec<_>>(), unprintable);
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::align::naive::seeded())]

    #[test]
    fn pieces_are_joined_as_their_text_is(pieces in proptest::collection::vec("[aö@￭]{0,4}", 0..6)) {
        for scheme in [Scheme::Bpe, Scheme::Joiner] {
            let joined = scheme.join_pieces(pieces.iter().map(String::as_str));
            proptest::prop_assert_eq!(joined, scheme.join(&pieces.join(" ")));
        }
    }
}

#[test]
fn each_scheme_is_told_from_the_list() {
    for (list, expected) in [
        (&["▁ein ▁Ha us", "Ha us"][..], "Haus"),
        (&["<0xC3> <0x96> l"], "Öl"),
        (&["ein Re@@ gen"], "ein Regen"),
        (&["Re￭ gen ￭, a ￭-￭ b ￭ c"], "Regen, a-bc"),
        (&["ein Re ##gen ## ###"], "ein Regen ## ###"),
        (&["Ein ĠBa um", "Ba um"], "Baum"),
        (&["ä½ł å¥½"], "你好"),
        (&["Ġanni u Ġorġ marru d-dar ħdejn"], "Ġanni u Ġorġ marru d-dar ħdejn"),
        (&["für Öl"], "für Öl"),
    ] {
        assert_eq!(Scheme::of(list.iter().copied()).join(list[list.len() - 1]), expected);
    }
}
