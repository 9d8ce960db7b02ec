//! One piece of a decoder's vocabulary, with all that a row of ids needs to know of it.

use compact_str::CompactString;

use crate::text::marks::is_opening;
use crate::text::{Scheme, Ties, lossy, push_raw_bytes};

/// A spelling of up to this many bytes is kept ready, and is copied as one vector.
const SHORT: usize = 16;

/// How pieces become text without a tokenizer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rules {
    /// A bare list of pieces has no rules of its own, but the marks on its pieces show them.
    Marked(Scheme),
    /// The pieces hold their own spaces.
    EndToEnd,
    /// Each piece is a word.
    Spaced,
}

impl Rules {
    fn spell(self, piece: &str, bytes: &mut Vec<u8>) -> Ties {
        match self {
            Self::Marked(scheme) => scheme.spell(piece, bytes),
            Self::EndToEnd => {
                push_raw_bytes(piece, bytes);
                Ties::BOTH
            }
            Self::Spaced => {
                bytes.extend(piece.as_bytes());
                Ties::NEITHER
            }
        }
    }

    /// Adds the text of some `pieces` that were made with these rules. The `room` is for working in.
    pub fn push_joined<'v>(
        self,
        pieces: impl Iterator<Item = &'v Piece>,
        text: &mut String,
        room: &mut Vec<u8>,
    ) {
        // The room is longer than what has been spelt, so each piece can be written with its padding.
        let (mut size, mut is_tied) = (0, true);
        for piece in pieces {
            if room.len() <= size + SHORT {
                room.resize(2 * (size + SHORT), 0);
            }
            room[size] = b' ';
            size += usize::from(!(is_tied | piece.ties.to_previous));
            is_tied = piece.ties.to_next;
            if let Some((padded, length)) = piece.short {
                room[size..size + SHORT].copy_from_slice(&padded);
                size += usize::from(length);
            } else {
                room.truncate(size);
                self.spell(&piece.text, room);
                size = room.len();
            }
        }
        let spelt = &room[..size];
        match self {
            Self::Marked(scheme) => scheme.push_text(spelt, text),
            Self::EndToEnd => text.push_str(lossy(spelt).trim()),
            Self::Spaced => text.push_str(&lossy(spelt)),
        }
    }
}

pub(super) struct Piece {
    pub text: CompactString,
    pub is_end: bool,
    /// It is passed over at the start of a row. Decoders start with the end token too.
    pub is_opening: bool,
    /// Each mark of reasoning has one.
    pub has_bracket: bool,
    /// The bytes that it stands for, with padding, and their number.
    short: Option<([u8; SHORT], u8)>,
    ties: Ties,
}

impl Piece {
    /// For a tokenizer, which joins its pieces itself.
    pub fn new(text: &str, is_end: bool) -> Self {
        let is_opening = is_end || text == "<s>" || is_opening(text);
        let (has_bracket, short, ties) = (text.contains(['<', '[']), None, Ties::BOTH);
        Self { text: text.into(), is_end, is_opening, has_bracket, short, ties }
    }

    /// Prepares it to be joined by these `rules`. The `room` is for working in.
    pub fn spelt_by(self, rules: Rules, room: &mut Vec<u8>) -> Self {
        room.clear();
        let ties = rules.spell(&self.text, room);
        let short = (room.len() <= SHORT).then(|| {
            let mut padded = [0; SHORT];
            padded[..room.len()].copy_from_slice(room);
            (padded, room.len() as u8)
        });
        Self { short, ties, ..self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    const PIECE: &str = "(▁|##|￭|Ġ| )?([aöÃ¼ ]{0,4}|[aö]{9,40}|<0x(C3|BC|41)>)(@@|￭|▁)?";

    fn joined(rules: Rules, texts: &[String], room: &mut Vec<u8>) -> String {
        let piece = |text: &String| Piece::new(text, false).spelt_by(rules, &mut Vec::new());
        let (pieces, mut text) = (texts.iter().map(piece).collect::<Vec<_>>(), String::new());
        rules.push_joined(pieces.iter(), &mut text, room);
        text
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn equals_joining_the_pieces_as_text(texts in prop::collection::vec(PIECE, 0..12)) {
            use Scheme::*;
            let room = &mut Vec::new();
            for scheme in [Bpe, SentencePiece, Joiner, WordPiece, ByteLevel] {
                let expected = scheme.join_pieces(texts.iter().map(String::as_str));
                prop_assert_eq!(joined(Rules::Marked(scheme), &texts, room), expected);
            }
            prop_assert_eq!(joined(Rules::Spaced, &texts, room), texts.join(" "));
            let mut bytes = Vec::new();
            texts.iter().for_each(|text| push_raw_bytes(text, &mut bytes));
            let expected = String::from_utf8_lossy(&bytes);
            prop_assert_eq!(joined(Rules::EndToEnd, &texts, room), expected.trim());
        }
    }
}
