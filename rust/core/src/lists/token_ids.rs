//! Lists as a decoder's token ids.

use super::batch::Batch;
use super::record::Record;
use super::sentence::{Hypothesis, Sentence, Span};
use crate::error::{Result, refuse};
use crate::text::Scheme;
use crate::text::marks::{is_end, is_opening};

/// The kernel has a table that ids index. No vocabulary comes near this.
const MOST_IDS: usize = 1 << 22;
/// That table has room for a translation of this many ids. A longer one is aligned as text.
pub(crate) const MOST_UNSPELT: usize = 128;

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

    /// The text from the first piece that is no opening mark, up to the end of the sentence.
    fn decode(&self, ids: &[u32]) -> String {
        let pieces =
            ids.iter().map(|&id| (&*self.pieces[id as usize], self.is_special[id as usize]));
        let pieces = pieces
            .skip_while(|&(piece, _)| piece == "<s>" || is_opening(piece) || is_end(piece))
            .take_while(|(piece, _)| !is_end(piece));
        let kept: Vec<_> =
            pieces.filter(|(_, is_special)| !is_special).map(|(piece, _)| piece).collect();
        let spaced = kept.join(" ");
        self.scheme.map(|scheme| scheme.join(&spaced)).unwrap_or(spaced)
    }
}

#[cold]
fn refuse_ids(ids: impl Iterator<Item = i64>, size: usize) -> Result<()> {
    match ids.into_iter().find(|&id| id as u64 >= size as u64) {
        Some(id @ ..0) => refuse!("a token id is {id}; if that is padding, give the lengths"),
        Some(id) if size < MOST_IDS => {
            refuse!("a token id is {id}, and the vocabulary has {size} pieces")
        }
        Some(id) => refuse!("a token id is {id}, and ids must be below {MOST_IDS}"),
        None => Ok(()),
    }
}

impl Batch {
    /// Makes room for this many more sentences, hypotheses and ids.
    pub fn reserve(&mut self, sentences: usize, hypotheses: usize, ids: usize) {
        self.sentences.reserve(sentences);
        self.hypotheses.reserve(hypotheses);
        self.details.token_ids.reserve(hypotheses.min(ids), ids);
    }

    /// As `push`, for a record whose hypotheses are these ids. Without a vocabulary, each is a word.
    ///
    /// A hypothesis with no ids and a score of minus infinity only pads a list, and is left out.
    pub fn push_ids<'a, Id: Copy + Into<i64> + 'a>(
        &mut self,
        mut record: Record,
        lists: impl ExactSizeIterator<Item = &'a [Id]> + Clone,
        vocabulary: Option<&Vocabulary>,
        index: usize,
        line: usize,
    ) -> Result<()> {
        let (first, offered) = (self.hypotheses.len(), lists.len());
        let size = vocabulary.map_or(MOST_IDS, |it| it.pieces.len().min(MOST_IDS));
        let scores = record.scores.as_deref();
        if let Some(count) = scores.map(<[_]>::len).filter(|&count| count != offered) {
            refuse!("{count} scores for {offered} hypotheses");
        }
        // Rows lie far apart in a padded array. Loads that wait for nothing fetch many at once.
        let ends = lists.clone().flat_map(|ids| [ids.first(), ids.get(ids.len() / 2), ids.last()]);
        std::hint::black_box(ends.fold(0, |bits, id| bits | id.map_or(0, |&id| id.into())));
        for (place, ids) in lists.enumerate() {
            if ids.is_empty() && scores.is_some_and(|it| it[place].is_none_or(f64::is_infinite)) {
                continue;
            }
            self.settings.limits.words.check(ids.len())?;
            let wide = ids.iter().map(|&id| id.into());
            // No id is above the union of their bits, which is quicker to find than the highest.
            if wide.clone().fold(0, |bits, id| bits | id) as u64 >= size as u64 {
                refuse_ids(wide.clone(), size)?;
            }
            let mut hypothesis = Hypothesis { place: place as u32, ..Hypothesis::default() };
            let row = self.details.claim(&mut hypothesis.row);
            self.details.token_ids.set(row, wide.map(|id| id as u32));
            if let Some(vocabulary) = vocabulary {
                let text = vocabulary.decode(self.details.token_ids.get(row));
                hypothesis.passage = Hypothesis::of(self.append(&text)).passage;
            }
            self.hypotheses.push(hypothesis);
        }
        let kept = &self.hypotheses[first..];
        if let Some(scores) = record.scores.as_mut().filter(|_| kept.len() < offered) {
            *scores = kept.iter().map(|it| scores[it.place as usize]).collect();
        }
        let (sentence, has_translation) =
            (self.begin(&mut record, first, index, line), record.translation.is_some());
        let is_short = |it: &Hypothesis| self.details.token_ids.get(it.row).len() <= MOST_UNSPELT;
        let is_unspelt = vocabulary.is_none()
            && !has_translation
            && self.hypotheses[first..].iter().all(is_short);
        self.close(record, Sentence { offered, is_unspelt, ..sentence })?;
        match vocabulary {
            Some(_) => Ok(()),
            None if is_unspelt => self.write_ids(first..self.hypotheses.len().min(first + 1)),
            None => self.write_ids(first..self.hypotheses.len()),
        }
    }

    /// Gives every hypothesis of ids its text, for a job that reads words.
    pub fn spell(&mut self) -> Result<()> {
        for place in 0..self.sentences.len() {
            if std::mem::take(&mut self.sentences[place].is_unspelt) {
                let list = self.sentences[place].list.clone();
                self.write_ids(list.start + 1..list.end)?;
            }
        }
        Ok(())
    }

    fn write_ids(&mut self, hypotheses: std::ops::Range<usize>) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        for at in hypotheses {
            let start = self.buffer.len();
            for &id in self.details.token_ids.get(self.hypotheses[at].row) {
                self.buffer.push_str(digits.format(id));
                self.buffer.push(' ');
            }
            let end = self.buffer.len().saturating_sub(1).max(start);
            self.hypotheses[at].passage = self.keyed(Span { start, end })?;
        }
        Ok(())
    }
}
