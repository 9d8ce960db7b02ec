//! Tags translations against their references, with all of a batch's pairs in the lanes together.

use std::ops::Range;

use super::tags::{Tagging, Tags};
use crate::align::{Link, link_pairs};
use crate::lists::{Batch, Sentence};
use crate::text::{Numbered, Texts};

/// A translation and one of its references.
struct Aligned<'a> {
    translation: &'a [u32],
    reference: &'a [u32],
    /// For each word of the reference.
    links: &'a [Link],
}

impl<'a> Aligned<'a> {
    fn of(texts: &'a Numbered, links: &'a [Link], rows: [usize; 2]) -> Self {
        let [translation, reference] = rows.map(|row| texts.rows[row].clone());
        let links = &links[reference.clone()];
        Self { translation: &texts.tokens[translation], reference: &texts.tokens[reference], links }
    }

    /// The position of each linked word in the translation, and then in the reference.
    fn linked(&self) -> impl Iterator<Item = (usize, usize)> {
        self.links.iter().enumerate().filter_map(|(at, link)| Some((link.position()?, at)))
    }

    fn edit_distance(&self) -> usize {
        let is_equal = |(own, other)| self.translation[own] == self.reference[other];
        let saved: usize = self.linked().map(|pair| 1 + usize::from(is_equal(pair))).sum();
        self.translation.len() + self.reference.len() - saved
    }

    /// Whether each word is linked to an equal one.
    fn matched(&self) -> Vec<bool> {
        let mut words = vec![false; self.translation.len()];
        for (own, other) in self.linked() {
            words[own] = self.translation[own] == self.reference[other];
        }
        words
    }

    /// Whether the reference has each word anywhere. If it `uses_up` words, each counts only once.
    ///
    /// The `counts` have a 0 for each token, before and after.
    fn present(&self, uses_up: bool, counts: &mut [u32]) -> Vec<bool> {
        self.reference.iter().for_each(|&token| counts[token as usize] += 1);
        let words = self.translation.iter().map(|&token| {
            let count = &mut counts[token as usize];
            let is_present = *count > 0;
            *count -= u32::from(is_present && uses_up);
            is_present
        });
        let words = words.collect();
        self.reference.iter().for_each(|&token| counts[token as usize] = 0);
        words
    }

    /// Whether nothing is missing before each word, and after the last.
    fn gaps(&self) -> Vec<bool> {
        let (mut gaps, mut expected) = (vec![true; self.translation.len() + 1], 0);
        // Skipped reference words lie just before the next link, as the walk back takes them.
        for (own, other) in self.linked().chain([(self.translation.len(), self.reference.len())]) {
            gaps[own] = other == expected;
            expected = other + 1;
        }
        gaps
    }
}

/// Tags each of these `sentences` against the nearest of its references. Each must have one.
pub(super) fn against_references(
    batch: &Batch,
    sentences: &[&Sentence],
    tagging: Tagging,
) -> Vec<Tags> {
    // Each translation has a row, and its references have the next ones.
    let (mut passages, mut groups) = (Vec::new(), Vec::with_capacity(sentences.len()));
    for sentence in sentences {
        let first = passages.len();
        passages.push(batch.judged(sentence));
        passages.extend(batch.references(sentence));
        groups.push(first..passages.len());
    }
    let pairs =
        |&Range { start, end }: &Range<usize>| (start + 1..end).map(move |row| [start, row]);
    let (keys, isa) = (passages.iter().map(|&it| batch.keys(it)), batch.settings.isa);
    // The batch's own tokens will not do. A translation may be ids where its reference is text,
    // and the rest of its list is not needed.
    let exact = Texts::from_iter(keys.clone()).numbered(isa);
    // WMT aligns words whatever their case, and then tags a difference in case as wrong.
    let is_wmt = matches!(tagging, Tagging::Wmt | Tagging::Wmt22);
    let lowercase = is_wmt.then(|| Texts::from_iter(keys.map(str::to_lowercase)).numbered(isa));
    let compared = lowercase.as_ref().unwrap_or(&exact);
    let links = link_pairs(compared, groups.iter().flat_map(pairs), isa);

    let mut counts = vec![0; exact.words.len()];
    let tags = groups.iter().map(|group| {
        let distance = |rows: &[usize; 2]| Aligned::of(compared, &links, *rows).edit_distance();
        let nearest = pairs(group).min_by_key(distance).expect("it has a reference");
        let aligned = Aligned::of(&exact, &links, nearest);
        let gaps = aligned.gaps();
        let mut words = match tagging {
            Tagging::Wer | Tagging::Wmt | Tagging::Wmt22 => aligned.matched(),
            Tagging::Per | Tagging::Perr => aligned.present(tagging == Tagging::Per, &mut counts),
        };
        if tagging == Tagging::Wmt22 {
            words.iter_mut().zip(&gaps).for_each(|(ok, is_whole)| *ok &= is_whole);
        }
        Tags { words, gaps: Some(gaps) }
    });
    tags.collect()
}
