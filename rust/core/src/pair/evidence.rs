//! Reads each pair of a batch once, for its surface and for what a memory says of it.

use super::surface::{COLUMNS, Side};
use crate::lists::{Batch, PairEvidence, Sentence};
use crate::memory::{self, Memory};
use crate::text::Stemmed;

/// A pair with fewer words on its two sides is never called a mismatch.
const LEAST_WORDS: usize = 8;

/// The columns from an encoder's vectors, which the pair model adds.
pub(super) const MEANING_COLUMNS: [&str; 5] =
    ["HasMeaning", "Likeness", "Covered", "Supported", "MeansAlike"];

/// The names of all of a pair's columns. Those of a memory or an encoder are 0 without one.
pub fn column_names() -> Vec<String> {
    let surface = COLUMNS.iter().map(|(name, _)| *name).map(String::from);
    surface.chain(memory::column_names()).chain(MEANING_COLUMNS.map(String::from)).collect()
}

/// The `last` source is kept with its stems, since all the outputs of a pool share it.
fn evidence_of<'a>(
    batch: &'a Batch,
    sentence: &Sentence,
    memory: Option<&Memory>,
    width: usize,
    last: &mut Option<(&'a str, Stemmed)>,
) -> Option<PairEvidence> {
    let source = Some(batch.text(sentence.source?)).filter(|it| !it.trim().is_empty())?;
    let texts = [source, batch.text(batch.judged(sentence))];
    let known = last.take().filter(|(text, _)| *text == source);
    let stemmed = [known.map_or_else(|| Stemmed::of(source), |it| it.1), Stemmed::of(texts[1])];
    let [ours, theirs] =
        [0, 1].map(|side| Side::of(texts[side], &stemmed[side], &stemmed[1 - side]));
    let mut columns = Vec::with_capacity(width);
    columns.extend(COLUMNS.iter().map(|(_, value)| value(&ours, &theirs)));
    let memory_scores =
        memory.and_then(|it| it.score(source, &stemmed, &sentence.metadata, &mut columns));
    let words: usize = stemmed.iter().map(|it| it.words.len()).sum();
    let can_tell_mismatch = columns.len() > COLUMNS.len() && words >= LEAST_WORDS;
    columns.resize(width, 0.0);
    let [of_source, _] = stemmed;
    *last = Some((source, of_source));
    Some(PairEvidence { columns, can_tell_mismatch, memory_scores })
}

/// Gives the evidence about each of a batch's pairs. The batch keeps what the first call finds.
pub fn inform<'a>(batch: &'a Batch, memory: Option<&Memory>) -> &'a [Option<PairEvidence>] {
    batch.pairs.get_or_init(|| {
        let (width, mut last) = (column_names().len() - MEANING_COLUMNS.len(), None);
        batch.sentences.iter().map(|it| evidence_of(batch, it, memory, width, &mut last)).collect()
    })
}
