//! A decoder's vocabulary, which turns its token ids into text.

use crate::text::Scheme;
use crate::text::marks::{is_end, is_opening};

/// The piece of each id, and how pieces join into text.
#[derive(Debug)]
pub struct Vocabulary {
    pieces: Vec<String>,
    is_special: Vec<bool>,
    scheme: Option<Scheme>,
}

impl Vocabulary {
    /// The `special` ids are left out of the text, as a tokenizer's `decode` can leave them.
    pub fn new(pieces: Vec<String>, special: &[usize]) -> Self {
        let mut is_special = vec![false; pieces.len()];
        for &id in special.iter().filter(|&&id| id < pieces.len()) {
            is_special[id] = true;
        }
        Self { scheme: Scheme::of_vocabulary(&pieces), pieces, is_special }
    }

    pub(super) fn size(&self) -> usize {
        self.pieces.len()
    }

    /// The text from the first piece that is no opening mark, up to the end of the sentence.
    pub(super) fn decode(&self, ids: &[u32]) -> String {
        // The ids have been checked, but their owner may have written to them since.
        let pieces = ids.iter().filter_map(|&id| {
            Some((&**self.pieces.get(id as usize)?, self.is_special[id as usize]))
        });
        let pieces = pieces
            .skip_while(|&(piece, _)| piece == "<s>" || is_opening(piece) || is_end(piece))
            .take_while(|(piece, _)| !is_end(piece));
        let kept: Vec<_> =
            pieces.filter(|(_, is_special)| !is_special).map(|(piece, _)| piece).collect();
        let spaced = kept.join(" ");
        self.scheme.map(|scheme| scheme.join(&spaced)).unwrap_or(spaced)
    }
}
