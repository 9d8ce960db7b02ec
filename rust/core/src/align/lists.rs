//! Aligns each list of a batch with its sentence's translation.

use std::ops::Range;

use super::links::{Alignments, Link};
use super::pair::Pair;
use super::window::{TILE, Window};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Hypothesis, Sentence};
use crate::simd::Upcoming;

/// Some hypotheses of one list, whose translation has words. An empty list is one empty tile.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    /// The sentence's place in the batch.
    pub place: usize,
    pub ranks: Range<usize>,
    /// Whether its list ends with it.
    pub is_last: bool,
    /// Where the translation itself stands in the tile, if it does. It confirms every word, so it
    /// is not aligned: it swaps places with the tile's first, and the rest are the tile's pairs.
    pub own: Option<usize>,
}

impl Tile {
    /// The number of its hypotheses that are aligned.
    #[inline(always)]
    pub fn aligned(&self) -> usize {
        self.ranks.end - self.ranks.start - usize::from(self.own.is_some())
    }
}

/// Makes use of what the hypotheses confirm, a window at a time.
pub(crate) trait Visitor {
    /// The memory that it will write for these `tiles`, to be fetched while they are aligned.
    fn upcoming(&self, tiles: &[Tile]) -> Upcoming;
    /// The `tiles` are in the order of the batch. The nth has the window's nth group.
    fn visit(&mut self, tiles: &[Tile], window: &Window);
}

/// The rank of the translation, if it is one of its list.
fn own_rank(sentence: &Sentence) -> Option<usize> {
    sentence.given.is_none().then(|| sentence.member.unwrap_or(0))
}

/// Makes room for the links that the `alignments` ask for. A translation is linked with itself.
fn prepare(batch: &Batch, alignments: &mut Alignments) {
    let (tokens, Alignments { depth, firsts, starts, links }) = (batch.tokens(), alignments);
    for sentence in &batch.sentences {
        firsts.push(starts.len());
        for (rank, hypothesis) in batch.list(sentence).iter().take(*depth).enumerate() {
            starts.push(links.len());
            let length = tokens.range(hypothesis.passage).len();
            if own_rank(sentence) == Some(rank) {
                links.extend((0..length as u32).map(Link));
            } else {
                links.resize(links.len() + length, Link::NONE);
            }
        }
    }
}

/// Fills in the `alignments`. With a `visitor`, it aligns whole lists and shows what they confirm.
pub(crate) fn align_lists(
    batch: &Batch,
    alignments: &mut Alignments,
    mut visitor: Option<&mut dyn Visitor>,
    control: &Control,
) -> Result<()> {
    let linked = alignments.depth;
    if linked > 0 {
        prepare(batch, alignments);
    } else if visitor.is_none() {
        return Ok(());
    }
    let Alignments { firsts, starts, links, .. } = alignments;
    let (tokens, confirms) = (batch.tokens(), visitor.is_some());
    let mut run = |window: &mut Window, tiles: &mut Vec<Tile>| -> Result<()> {
        let isa = batch.settings.isa;
        let upcoming = &mut visitor.as_ref().map(|it| it.upcoming(tiles)).unwrap_or_default();
        window.align((tokens.values, tokens.bound), (confirms, links), upcoming, isa, control)?;
        visitor.iter_mut().for_each(|it| it.visit(tiles, window));
        window.clear();
        tiles.clear();
        Ok(())
    };
    Window::lend(|window| {
        let mut tiles = Vec::with_capacity(batch.sentences.len().min(TILE));
        for (place, sentence) in batch.sentences.iter().enumerate() {
            let (translation, list) = (tokens.range(batch.judged(sentence)), batch.list(sentence));
            let depth = if confirms { list.len() } else { list.len().min(linked) };
            if translation.is_empty() || depth == 0 && !confirms {
                continue;
            }
            for first in (0..depth.max(1)).step_by(TILE) {
                let ranks = first..depth.min(first + TILE);
                let own = own_rank(sentence).filter(|rank| ranks.contains(rank));
                let others = first + usize::from(own.is_some())..ranks.end;
                if first >= linked && own.is_none_or(|own| own == first) {
                    // Most of a deep list comes this way, which has nothing to decide for each pair.
                    let pair =
                        |it: &Hypothesis| Pair { tokens: tokens.range(it.passage), links: None };
                    window.add_pairs(list[others].iter().map(pair));
                } else {
                    window.add_pairs(others.map(|rank| {
                        let rank = if Some(rank) == own { first } else { rank };
                        let links = (rank < linked).then(|| starts[firsts[place] + rank]);
                        Pair { tokens: tokens.range(list[rank].passage), links }
                    }));
                }
                window.end_group(translation.clone());
                let (is_last, own) = (ranks.end == depth, own.map(|rank| rank - first));
                tiles.push(Tile { place, ranks, is_last, own });
                if window.is_full() {
                    run(window, &mut tiles)?;
                }
            }
        }
        run(window, &mut tiles)
    })
}
