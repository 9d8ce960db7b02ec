//! Carries the log-probabilities of a decoder's pieces to the words that they spell.

use memchr::memmem;

use super::clean::{BPE_JOINER, SENTENCEPIECE_SPACE, byte_piece, unescape};
use super::words::is_space;

/// Stands for minus infinity, and for the -9999 of OpenAI's API.
const LEAST_LOGPROB: f64 = -100.0;
/// How far past an unknown piece the next known one is looked for, in bytes for each such piece.
const REACH: usize = 24;

/// Undoes the printable alphabet in which byte-level BPE, as in GPT-2, writes its bytes.
fn from_byte_alphabet(piece: &str) -> Option<Vec<u8>> {
    let printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..);
    let byte = |c: char| match u8::try_from(c) {
        Ok(byte) => Some(byte),
        Err(_) => (0..=u8::MAX).filter(|byte| !printable(byte)).nth(c as usize - 256),
    };
    piece.chars().map(byte).collect()
}

/// The bytes that a piece may stand for, without spaces, the most literal first.
fn spellings(piece: &str) -> impl Iterator<Item = Vec<u8>> {
    let bare = piece.strip_suffix(BPE_JOINER).or(piece.strip_prefix("##")).unwrap_or(piece);
    let bare = bare.replace(SENTENCEPIECE_SPACE, "");
    let forms = (0..5).filter_map(move |form| match form {
        0 => Some(piece.as_bytes().to_vec()),
        1 => Some(bare.as_bytes().to_vec()),
        2 => Some(unescape(&bare).into_bytes()),
        3 => piece.split_inclusive('>').map(byte_piece).collect(),
        _ => from_byte_alphabet(piece),
    });
    forms.map(|mut bytes| {
        bytes.retain(|&byte| !is_space(char::from(byte)));
        bytes
    })
}

/// The words with no spaces between them, and the sums that they have got so far.
struct Tally {
    letters: Vec<u8>,
    ends: Vec<usize>,
    sums: Vec<f64>,
}

impl Tally {
    /// Shares a value equally among the words that a range touches. An empty range is a space,
    /// which belongs to the word after it.
    fn credit(&mut self, start: usize, end: usize, logprob: f64) {
        let word_at = |at: usize| self.ends.partition_point(|&end| end <= at);
        let (first, last) = (word_at(start), word_at(end.max(start + 1) - 1));
        for sum in self.sums.iter_mut().take(last + 1).skip(first) {
            *sum += logprob / (last + 1 - first) as f64;
        }
    }

    /// Where a piece lies, starting from `at` or up to `reach` bytes later.
    fn find(&self, piece: &str, at: usize, reach: usize) -> Option<(usize, usize)> {
        let rest = &self.letters[at..];
        // A truecaser may have changed a letter after decoding.
        let here = |it: &Vec<u8>| rest.get(..it.len()).is_some_and(|r| r.eq_ignore_ascii_case(it));
        if let Some(spelling) = spellings(piece).find(here) {
            return Some((at, at + spelling.len()));
        }
        let later = spellings(piece).filter_map(|spelling| {
            let skip = memmem::find(&rest[..rest.len().min(reach + spelling.len())], &spelling)?;
            Some((at + skip, at + skip + spelling.len()))
        });
        later.min()
    }
}

/// For each word, the sum over its pieces. Pieces that the text does not show, such as `<unk>`,
/// go to the text that no other piece spells. If there is none, as for `</s>`, they are dropped.
pub fn word_logprobs<'a>(
    words: impl Iterator<Item = &'a str>,
    pieces: impl Iterator<Item = (&'a str, f64)>,
) -> Vec<f64> {
    let mut tally = Tally { letters: Vec::new(), ends: Vec::new(), sums: Vec::new() };
    for word in words {
        tally.letters.extend(word.bytes().filter(|&byte| !is_space(char::from(byte))));
        tally.ends.push(tally.letters.len());
        tally.sums.push(0.0);
    }
    let (mut at, mut unknown, mut owed) = (0, 0, 0.0);
    for (piece, logprob) in pieces {
        let logprob = logprob.clamp(LEAST_LOGPROB, 0.0);
        match tally.find(piece, at, REACH * unknown) {
            Some((start, end)) if start < end || unknown == 0 => {
                if start > at {
                    tally.credit(at, start, owed);
                }
                tally.credit(start, end, logprob);
                (at, unknown, owed) = (end, 0, 0.0);
            }
            _ => (unknown, owed) = (unknown + 1, owed + logprob),
        }
    }
    if at < tally.letters.len() {
        tally.credit(at, tally.letters.len(), owed);
    }
    tally.sums
}
