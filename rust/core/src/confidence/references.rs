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

    /// Sets whether each of the `words` is linked to an equal one. They start as `false`.
    fn mark_matched(&self, words: &mut [bool]) {
        for (own, other) in self.linked() {
            words[own] = self.translation[own] == self.reference[other];
        }
    }

    /// Sets whether the reference has each of the `words` anywhere. If it `uses_up` words, each
    /// counts only once.
    ///
    /// The `counts` have a 0 for each token, before and after.
    fn mark_present(&self, words: &mut [bool], uses_up: bool, counts: &mut [u32]) {
        self.reference.iter().for_each(|&token| counts[token as usize] += 1);
        for (is_present, &token) in words.iter_mut().zip(self.translation) {
            let count = &mut counts[token as usize];
            *is_present = *count > 0;
            *count -= u32::from(*is_present && uses_up);
        }
        self.reference.iter().for_each(|&token| counts[token as usize] = 0);
    }

    /// Sets whether nothing is missing in each of the `gaps`. They start as `true`.
    fn mark_gaps(&self, gaps: &mut [bool]) {
        let mut expected = 0;
        // Skipped reference words lie just before the next link, as the walk back takes them.
        for (own, other) in self.linked().chain([(self.translation.len(), self.reference.len())]) {
            gaps[own] = other == expected;
            expected = other + 1;
        }
    }
}

/// A translation has the first of these `rows`, and its references have the others.
fn pairs(rows: &Range<usize>) -> impl Iterator<Item = [usize; 2]> + Clone + use<> {
    let Range { start, end } = *rows;
    (start + 1..end).map(move |row| [start, row])
}

/// Adds `count` copies of a `tag`, and gives them to be changed.
fn appended(tags: &mut Vec<bool>, count: usize, tag: bool) -> &mut [bool] {
    let start = tags.len();
    tags.resize(start + count, tag);
    &mut tags[start..]
}

/// Some sentences' translations, each aligned with all of its references.
pub(super) struct Comparisons {
    tagging: Tagging,
    exact: Numbered,
    /// WMT aligns words whatever their case, and then tags a difference in case as wrong.
    lowercase: Option<Numbered>,
    links: Vec<Link>,
    /// The rows of each sentence that is still to be tagged.
    untagged: std::vec::IntoIter<Range<usize>>,
    counts: Vec<u32>,
}

impl Comparisons {
    /// Each of the `sentences` must have a reference.
    pub fn of(batch: &Batch, sentences: &[&Sentence], tagging: Tagging) -> Self {
        let (mut passages, mut groups) = (Vec::new(), Vec::with_capacity(sentences.len()));
        for sentence in sentences {
            let first = passages.len();
            passages.push(batch.judged(sentence));
            passages.extend(batch.references(sentence));
            groups.push(first..passages.len());
        }
        let (keys, isa) = (passages.iter().map(|&it| batch.keys(it)), batch.settings.isa);
        // Links are stored at a reference's tokens, so one that sentences share needs a copy for each.
        let exact = batch.passages.numbered_apart(&passages);
        let is_wmt = matches!(tagging, Tagging::Wmt | Tagging::Wmt22);
        let lowercase = is_wmt.then(|| Texts::from_iter(keys.map(str::to_lowercase)).numbered(isa));
        let compared = lowercase.as_ref().unwrap_or(&exact);
        let links = link_pairs(compared, groups.iter().flat_map(pairs), isa);
        let counts = vec![0; exact.words.len()];
        Self { tagging, exact, lowercase, links, untagged: groups.into_iter(), counts }
    }

    /// Tags the next sentence against the nearest of its references.
    pub fn tag_next(&mut self, into: &mut Tags) {
        let rows = self.untagged.next().expect("each sentence is tagged once");
        let compared = self.lowercase.as_ref().unwrap_or(&self.exact);
        let distance = |pair| Aligned::of(compared, &self.links, pair).edit_distance();
        let nearer = |best, other| if distance(other) < distance(best) { other } else { best };
        let nearest = pairs(&rows).reduce(nearer).expect("it has a reference");
        let aligned = Aligned::of(&self.exact, &self.links, nearest);
        let words = appended(&mut into.words, aligned.translation.len(), false);
        let gaps = appended(&mut into.gaps, words.len() + 1, true);
        aligned.mark_gaps(gaps);
        match self.tagging {
            Tagging::Wer | Tagging::Wmt | Tagging::Wmt22 => aligned.mark_matched(words),
            Tagging::Per => aligned.mark_present(words, true, &mut self.counts),
            Tagging::Perr => aligned.mark_present(words, false, &mut self.counts),
        }
        if self.tagging == Tagging::Wmt22 {
            words.iter_mut().zip(gaps).for_each(|(ok, is_whole)| *ok &= *is_whole);
        }
    }
}
