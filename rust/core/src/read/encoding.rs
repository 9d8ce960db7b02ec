//! A byte-order mark gives a stream's encoding. Without one it is UTF-8, and nothing is guessed.

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

#[derive(Default)]
pub(super) enum Transcoder {
    /// The first bytes have not come yet.
    #[default]
    Undecided,
    Utf8,
    Utf16(Decoder),
}

/// No UTF-8 holds this byte, so the fault is reported with its line, as one in UTF-8 is.
const INVALID: u8 = 0xFF;

impl Transcoder {
    /// Makes UTF-8 of the bytes from `start` on, which have just been read.
    pub fn apply(&mut self, bytes: &mut Vec<u8>, mut start: usize, has_ended: bool) {
        // A lone byte may be the first half of a mark.
        if matches!(self, Self::Undecided) && !matches!(bytes[..], [] | [0xFE | 0xFF]) {
            *self = match Encoding::for_bom(bytes) {
                Some((encoding, _)) if encoding != UTF_8 => Self::Utf16(encoding.new_decoder()),
                _ => Self::Utf8,
            };
            start = 0;
        }
        let Self::Utf16(decoder) = self else { return };
        let raw = bytes.split_off(start);
        let room = decoder.max_utf8_buffer_length(raw.len()).expect("it fits in memory");
        bytes.resize(start + room, 0);
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(&raw, &mut bytes[start..], has_ended);
        bytes.truncate(start + written);
        if result != DecoderResult::InputEmpty {
            bytes.push(INVALID);
            *self = Self::Utf8;
        }
    }
}
