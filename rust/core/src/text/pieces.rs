//! Carries the log-probabilities of a decoder's pieces to the words that they spell.

use memchr::memmem;

use super::clean::unescape;
use super::marks::is_end;
use super::subwords::{bare, byte_piece, from_byte_alphabet, starts_a_word};
use super::words::{drop_spaces, is_space};

/// Stands for minus infinity, and for the -9999 of OpenAI's API.
const LEAST_LOGPROB: f64 = -100.0;
/// How far past an unknown piece the next known one is looked for, in bytes for each such piece.
const REACH: usize = 24;

/// Adds a piece's bytes, which it may write as `<0xC3><0xA9>`, or as `bytes:\xc3\xa9`.
#[inline]
pub(crate) fn push_raw_bytes(piece: &str, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    if !piece.starts_with(['<', 'b']) || push_escaped(piece, bytes).is_none() {
        bytes.truncate(start);
        bytes.extend(piece.as_bytes());
    }
}

/// `None` if the piece is not written in either way. Some of its bytes may have been added then.
fn push_escaped(piece: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let Some(escaped) = piece.strip_prefix("bytes:") else {
        for part in piece.split_inclusive('>') {
            bytes.push(byte_piece(part)?);
        }
        return Some(());
    };
    let mut parts = escaped.split("\\x");
    bytes.extend(parts.next()?.as_bytes());
    for (digits, rest) in parts.map(|it| it.split_at_checked(2).unwrap_or_default()) {
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(())
}

/// The bytes that a piece may stand for, without spaces, the most literal first.
fn spellings(piece: &str) -> impl Iterator<Item = Vec<u8>> {
    let bare = bare(piece);
    let forms = (0..5).filter_map(move |form| match form {
        0 => Some(piece.as_bytes().to_vec()),
        1 => Some(bare.as_bytes().to_vec()),
        2 => Some(unescape(&bare).into_bytes()),
        3 => {
            let mut bytes = Vec::new();
            push_raw_bytes(piece, &mut bytes);
            Some(bytes)
        }
        _ => from_byte_alphabet(piece),
    });
    forms.map(|mut bytes| {
        drop_spaces(&mut bytes);
        bytes
    })
}

/// The words with no spaces between them, and the sums that they have got so far.
struct Tally {
    letters: Vec<u8>,
    ends: Vec<usize>,
    found: WordLogprobs,
}

#[derive(Clone, Debug, Default)]
pub struct WordLogprobs {
    pub sums: Vec<f64>,
    /// The words whose sum is a guess, since nothing shows where their pieces part.
    pub guessed: Vec<usize>,
}

impl Tally {
    /// Shares a value equally among the words that a range touches. An empty range is a space,
    /// which belongs to the word after it.
    fn credit(&mut self, start: usize, end: usize, logprob: f64) {
        let word_at = |at: usize| self.ends.partition_point(|&end| end <= at);
        let (first, last) = (word_at(start), word_at(end.max(start + 1) - 1));
        for sum in self.found.sums.iter_mut().take(last + 1).skip(first) {
            *sum += logprob / (last + 1 - first) as f64;
        }
    }

    /// Gives a stretch that no piece spells to the pieces that spell nothing.
    fn credit_unknown(&mut self, start: usize, end: usize, pieces: &[(&str, f64)]) {
        let word_at = |at: usize| self.ends.partition_point(|&end| end <= at);
        let words = word_at(start)..word_at(end - 1) + 1;
        let runs: Vec<_> = pieces.chunk_by(|_, next| !starts_a_word(next.0)).collect();
        let sum = |pieces: &[(&str, f64)]| pieces.iter().fold(0.0, |sum, it| sum + it.1);
        if words.len() > 1 && runs.len() == words.len() {
            words.zip(runs).for_each(|(word, run)| self.found.sums[word] += sum(run));
        } else {
            self.found.guessed.extend(words.clone().filter(|_| words.len() > 1));
            self.credit(start, end, sum(pieces));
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
) -> WordLogprobs {
    let mut tally = Tally { letters: Vec::new(), ends: Vec::new(), found: WordLogprobs::default() };
    for word in words {
        tally.letters.extend(word.bytes().filter(|&byte| !is_space(char::from(byte))));
        tally.ends.push(tally.letters.len());
        tally.found.sums.push(0.0);
    }
    let (mut at, mut unknown) = (0, Vec::new());
    for (piece, logprob) in pieces {
        let logprob = logprob.clamp(LEAST_LOGPROB, 0.0);
        match tally.find(piece, at, REACH * unknown.len()) {
            Some((start, end)) if start < end || unknown.is_empty() => {
                if start > at {
                    tally.credit_unknown(at, start, &unknown);
                }
                tally.credit(start, end, logprob);
                unknown.clear();
                at = end;
            }
            _ => unknown.push((piece, logprob)),
        }
    }
    if at < tally.letters.len() {
        unknown.retain(|it| !is_end(it.0));
        tally.credit_unknown(at, tally.letters.len(), &unknown);
    }
    tally.found
}
