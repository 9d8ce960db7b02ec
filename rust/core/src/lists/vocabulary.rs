//! A decoder's vocabulary, which turns rows of token ids into texts.

use super::ids::{MOST_IDS, bad_id, push_digits};
use super::piece::{Piece, Rules};
use crate::error::{Result, refuse};
use crate::text::marks::is_end;
use crate::text::{Scheme, Texts, range_of};

/// A tokenizer's own way from rows of ids to their texts.
pub type Decode = Box<dyn Fn(&[&[u32]]) -> Result<Vec<String>> + Send + Sync>;

/// Room for this much text for each id is nearly always enough.
const USUAL_PIECE_BYTES: usize = 8;

/// How pieces become text.
enum Joining {
    Tokenizer(Decode),
    Own(Rules),
    /// There are no pieces, so each id is a word.
    Digits,
}

pub struct Vocabulary {
    pieces: Vec<Piece>,
    /// For each id, its place among the `pieces`, from 1. It is 0 for an id that has none.
    places: Vec<u32>,
    joining: Joining,
}

impl Vocabulary {
    /// The piece of each id, from 0. Pieces that `are_bytes` are written as `<0xC3><0xBC>` where
    /// they are not UTF-8.
    pub fn of_pieces(pieces: Vec<String>, are_bytes: bool) -> Self {
        let spaced = pieces.iter().filter(|it| it.starts_with(' ')).count();
        let rules = match Scheme::of_vocabulary(&pieces) {
            _ if are_bytes => Rules::EndToEnd,
            Some(scheme) => Rules::Marked(scheme),
            None if spaced * 100 > pieces.len() => Rules::EndToEnd,
            None => Rules::Spaced,
        };
        let mut room = Vec::new();
        let piece = |text: String| Piece::new(&text, is_end(&text)).spelt_by(rules, &mut room);
        Self::new((0..).zip(pieces.into_iter().map(piece)), Joining::Own(rules))
    }

    /// The `pieces` of the ids that are in use. A model has more outputs than its tokenizer has
    /// pieces, and such an id spells nothing.
    pub fn of_tokenizer(pieces: Vec<(u32, String)>, ends: &[u32], decode: Decode) -> Self {
        let pieces = pieces.iter().map(|(id, text)| (*id, Piece::new(text, ends.contains(id))));
        Self::new(pieces, Joining::Tokenizer(decode))
    }

    pub fn of_digits() -> Self {
        Self::new(std::iter::empty(), Joining::Digits)
    }

    fn new(pieces: impl Iterator<Item = (u32, Piece)>, joining: Joining) -> Self {
        let (ids, pieces): (Vec<_>, Vec<_>) =
            pieces.filter(|&(id, _)| (id as usize) < MOST_IDS).unzip();
        let mut places = vec![0; ids.iter().max().map_or(0, |&last| last as usize + 1)];
        for (id, place) in ids.into_iter().zip(1..) {
            places[id as usize] = place;
        }
        Self { pieces, places, joining }
    }

    #[inline]
    fn piece(&self, id: i64) -> Option<&Piece> {
        let place = *self.places.get(usize::try_from(id).ok()?)?;
        self.pieces.get(place.checked_sub(1)? as usize)
    }

    pub(super) fn has_pieces(&self) -> bool {
        !matches!(self.joining, Joining::Digits)
    }

    pub(super) fn has_tokenizer(&self) -> bool {
        matches!(self.joining, Joining::Tokenizer(_))
    }

    /// Fills `pieces` with the piece of each id, as far as the token that ends the text.
    pub(super) fn look_up<'v>(
        &'v self,
        ids: &[impl Copy + Into<i64>],
        pieces: &mut Vec<Option<&'v Piece>>,
    ) -> Result<()> {
        let size = match self.joining {
            Joining::Tokenizer(_) | Joining::Digits => MOST_IDS,
            Joining::Own(_) => self.pieces.len(),
        };
        let mut has_started = false;
        pieces.clear();
        for id in ids.iter().map(|&id| id.into()) {
            let piece = self.piece(id);
            pieces.push(piece);
            match piece {
                Some(piece) if piece.is_end && has_started => break,
                Some(piece) => has_started |= !piece.is_opening,
                None => match bad_id(id.into(), size) {
                    Some(error) => return Err(error),
                    None => has_started = true,
                },
            }
        }
        Ok(())
    }

    /// It has room for this many `rows`, with this many `ids` in all.
    pub(super) fn speller(&self, rows: usize, ids: usize) -> Speller<'_> {
        let (texts, ids, id_ends) = if self.has_tokenizer() {
            (Texts::default(), Vec::with_capacity(ids), Vec::with_capacity(rows))
        } else {
            (Texts::with_capacity(rows, USUAL_PIECE_BYTES * ids), Vec::new(), Vec::new())
        };
        Speller { joining: &self.joining, texts, ids, id_ends, bytes: Vec::new() }
    }
}

/// Makes the texts of some rows. A tokenizer is asked once for all, so their ids are kept for it.
pub(super) struct Speller<'v> {
    joining: &'v Joining,
    texts: Texts,
    ids: Vec<u32>,
    /// Where each row ends among the `ids`.
    id_ends: Vec<usize>,
    /// One row, which need not be whole characters.
    bytes: Vec<u8>,
}

impl Speller<'_> {
    /// Takes the `ids` of a row's text, with their `pieces`.
    pub fn add(&mut self, ids: &[impl Copy + Into<i64>], pieces: &[Option<&Piece>]) {
        let Self { texts, bytes, .. } = self;
        let ids = ids.iter().map(|&id| id.into() as u32);
        match self.joining {
            Joining::Tokenizer(_) => {
                let known = ids.zip(pieces).filter(|(_, piece)| piece.is_some());
                self.ids.extend(known.map(|(id, _)| id));
                self.id_ends.push(self.ids.len());
            }
            Joining::Digits => texts.push_with(|text| push_digits(ids, text)),
            Joining::Own(rules) => texts
                .push_with(|text| rules.push_joined(pieces.iter().flatten().copied(), text, bytes)),
        }
    }

    pub fn finish(self) -> Result<Texts> {
        let Self { joining, texts, ids, id_ends, .. } = self;
        let Joining::Tokenizer(decode) = joining else { return Ok(texts) };
        let rows: Vec<_> = (0..id_ends.len()).map(|row| &ids[range_of(row, &id_ends)]).collect();
        let texts = decode(&rows)?;
        if texts.len() != rows.len() {
            refuse!("the tokenizer gave {} texts for {} rows", texts.len(), rows.len());
        }
        Ok(Texts::from_iter(texts))
    }
}
