//! A decoder's vocabulary, which turns rows of token ids into hypotheses.

use std::ops::Range;

use foldhash::HashMap;

use super::entry::Entry;
use super::ids::{BadRow, MOST_IDS, bad_id, in_digits};
use crate::error::{Error, Result, refuse};
use crate::text::marks::{answer_start, is_end, is_opening};
use crate::text::{Scheme, raw_bytes};

/// A tokenizer's own way from rows of ids to their texts.
pub type Decode = Box<dyn Fn(Vec<Vec<u32>>) -> Result<Vec<String>> + Send + Sync>;

/// How pieces become text.
enum Joining {
    Tokenizer(Decode),
    /// A bare list of pieces has no rules, but the marks on its pieces show them.
    Marked(Scheme),
    /// The pieces hold their own spaces.
    EndToEnd,
    /// Each piece is a word.
    Spaced,
    /// There are no pieces, so each id is a word.
    Digits,
}

struct Piece {
    text: String,
    is_end: bool,
    /// It is passed over at the start of a row. Decoders start with the end token too.
    is_opening: bool,
    /// Each mark of reasoning has one.
    has_bracket: bool,
}

impl Piece {
    fn new(text: String, is_end: bool) -> Self {
        let is_opening = is_end || text == "<s>" || is_opening(&text);
        Self { is_opening, has_bracket: text.contains(['<', '[']), is_end, text }
    }
}

pub struct Vocabulary {
    pieces: HashMap<u32, Piece>,
    joining: Joining,
}

/// One hypothesis, as a decoder's arrays have it.
pub struct TokenRow<'a> {
    pub ids: Vec<i64>,
    /// One for each id.
    pub logprobs: Option<Vec<f64>>,
    pub score: Option<f64>,
    /// Whether it came to its end, if the decoder says.
    pub is_finished: Option<bool>,
    pub source: Option<&'a str>,
}

/// Where the parts of a row lie.
struct Parts {
    /// It is empty where there is none.
    reasoning: Range<usize>,
    text: Range<usize>,
    /// Whether the end token follows the text.
    has_end: bool,
}

impl Vocabulary {
    /// The piece of each id, from 0. Pieces that `are_bytes` are written as `<0xC3><0xBC>` where
    /// they are not UTF-8.
    pub fn of_pieces(pieces: Vec<String>, are_bytes: bool) -> Self {
        let spaced = pieces.iter().filter(|it| it.starts_with(' ')).count();
        let joining = match Scheme::of_vocabulary(&pieces) {
            _ if are_bytes => Joining::EndToEnd,
            Some(scheme) => Joining::Marked(scheme),
            None if spaced * 100 > pieces.len() => Joining::EndToEnd,
            None => Joining::Spaced,
        };
        let pieces = pieces.into_iter().map(|text| (is_end(&text), text));
        let pieces = pieces.map(|(is_end, text)| Piece::new(text, is_end));
        Self { pieces: (0..).zip(pieces).collect(), joining }
    }

    /// The `pieces` of the ids that are in use. A model has more outputs than its tokenizer has
    /// pieces, and such an id spells nothing.
    pub fn of_tokenizer(pieces: Vec<(u32, String)>, ends: &[u32], decode: Decode) -> Self {
        let pieces =
            pieces.into_iter().map(|(id, text)| (id, Piece::new(text, ends.contains(&id))));
        Self { pieces: pieces.collect(), joining: Joining::Tokenizer(decode) }
    }

    pub fn of_digits() -> Self {
        Self { pieces: HashMap::default(), joining: Joining::Digits }
    }

    fn piece(&self, id: i64) -> Option<&Piece> {
        self.pieces.get(&u32::try_from(id).ok()?)
    }

    fn spelling(&self, id: i64) -> &str {
        self.piece(id).map_or("", |piece| &piece.text)
    }

    fn parts(&self, row: &TokenRow) -> std::result::Result<Parts, Error> {
        let is_opening = |id: &&i64| self.piece(**id).is_some_and(|it| it.is_opening);
        let is_text = |id: &&i64| self.piece(**id).is_none_or(|it| !it.is_end);
        let start = row.ids.iter().take_while(is_opening).count();
        let end = start + row.ids[start..].iter().take_while(is_text).count();
        let size = match self.joining {
            Joining::Tokenizer(_) | Joining::Digits => MOST_IDS,
            _ => self.pieces.len(),
        };
        if let Some(error) = row.ids[start..end].iter().find_map(|&id| bad_id(id.into(), size)) {
            return Err(error);
        }
        // A source that has the marks of reasoning makes them text.
        let may_reason = row.source.is_none_or(|it| answer_start(it.as_bytes()).is_none());
        let answer = start + if may_reason { self.reasoning(&row.ids[start..end]) } else { 0 };
        Ok(Parts { reasoning: start..answer, text: answer..end, has_end: end < row.ids.len() })
    }

    /// How many of the first ids are reasoning. Its marks may be special tokens, which no text
    /// shows. Where a mark ends inside a piece, it is left to be cut from the text.
    fn reasoning(&self, ids: &[i64]) -> usize {
        if !ids.iter().any(|&id| self.piece(id).is_some_and(|it| it.has_bracket)) {
            return 0;
        }
        let spelt: String = ids.iter().map(|&id| self.spelling(id)).collect();
        let Some(start) = answer_start(spelt.as_bytes()) else { return 0 };
        let mut ends = ids.iter().scan(0, |end, &id| {
            *end += self.spelling(id).len();
            Some(*end)
        });
        ends.position(|end| end == start).map_or(0, |last| last + 1)
    }

    fn texts(&self, rows: Vec<Vec<u32>>) -> Result<Vec<String>> {
        let each = |join: &dyn Fn(&mut dyn Iterator<Item = &str>) -> String| {
            rows.iter().map(|ids| join(&mut ids.iter().map(|id| &*self.pieces[id].text))).collect()
        };
        Ok(match &self.joining {
            Joining::Tokenizer(decode) => return decode(rows),
            Joining::Digits => rows.iter().map(|ids| in_digits(ids)).collect(),
            Joining::Marked(scheme) => each(&|pieces| scheme.join_pieces(pieces)),
            Joining::Spaced => each(&|pieces| pieces.collect::<Vec<_>>().join(" ")),
            Joining::EndToEnd => each(&|pieces| {
                let bytes = pieces.flat_map(|it| raw_bytes(it).unwrap_or_else(|| it.into()));
                String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).trim().to_owned()
            }),
        })
    }

    /// Each row's answer: its text, and its tokens if it has their log-probabilities.
    pub fn entries(&self, rows: &[TokenRow]) -> std::result::Result<Vec<Entry>, BadRow> {
        let parts = rows
            .iter()
            .enumerate()
            .map(|(at, row)| self.parts(row).map_err(|error| BadRow { row: at, error }));
        let parts: Vec<_> = parts.collect::<std::result::Result<_, _>>()?;
        let is_known =
            |id: &&i64| matches!(self.joining, Joining::Digits) || self.piece(**id).is_some();
        let ids = rows.iter().zip(&parts).map(|(row, parts)| {
            // Threads would wait for each other in the allocator if each row had to grow.
            let mut known = Vec::with_capacity(parts.text.len());
            known.extend(row.ids[parts.text.clone()].iter().filter(is_known).map(|&id| id as u32));
            known
        });
        let texts = self.texts(ids.collect()).and_then(|texts| {
            if texts.len() != rows.len() {
                refuse!("the tokenizer gave {} texts for {} rows", texts.len(), rows.len());
            }
            Ok(texts)
        });
        let texts = texts.map_err(|error| BadRow { row: 0, error })?;
        let each = rows.iter().zip(parts).zip(texts);
        Ok(each.map(|((row, parts), text)| self.entry(row, parts, text)).collect())
    }

    fn entry(&self, row: &TokenRow, parts: Parts, text: String) -> Entry {
        let mut entry = Entry::from(text);
        entry.pads = row.ids.is_empty() && row.score == Some(f64::NEG_INFINITY);
        (entry.score, entry.length) = (row.score.map(Some), parts.text.len() as u32);
        let mut is_finished = row.is_finished;
        if !parts.reasoning.is_empty() {
            entry.text = entry.text.trim_start().to_owned();
            is_finished = if entry.text.is_empty() { Some(false) } else { is_finished };
        }
        entry.finish_reason = is_finished.map(|it| if it { "stop" } else { "length" }.into());
        let Some(logprobs) = &row.logprobs else { return entry };
        let scored = parts.text.start..parts.text.end + usize::from(parts.has_end);
        entry.token_logprobs = Some(logprobs[scored.clone()].iter().copied().map(Some).collect());
        if !matches!(self.joining, Joining::Digits) {
            entry.tokens =
                Some(row.ids[scored].iter().map(|&id| self.spelling(id).into()).collect());
        }
        let reasoning: f64 = logprobs[parts.reasoning].iter().sum();
        if reasoning.is_finite() {
            entry.score = row.score.map(|score| Some(score - reasoning));
        }
        entry
    }
}
