//! How well each word of a pair is explained by the other side, without one pair's own counts.

use super::cells::Link;
use super::counts::{Bag, Counts, Word};

/// Added to what a word has explained, so that a word with almost no counts proves little.
const SMOOTHING: f32 = 0.3;
/// Even a word that is well known is now and then translated by none that the memory has for it.
const MOST_TRUST: f32 = 0.9;
/// One rare word must not outweigh a sentence.
pub(super) const MOST_SUPPORT: f32 = 3.0;

/// What the memory says of one of a text's distinct stems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Explained {
    /// How often the memory has it.
    pub count: f32,
    /// Its probability, given the word of the other side that makes it likeliest.
    pub best_link: f32,
    /// The log of how much likelier the whole other side makes it. It is 0 for an unknown word.
    pub support: f32,
}

/// The memory's records of the words of a `pair`, and its links.
struct Records {
    words: [Vec<Word>; 2],
    links: Vec<Link>,
}

impl Records {
    fn of(counts: &Counts, pair: &[Bag; 2]) -> Self {
        let words = [0, 1].map(|side| {
            let known = &counts.sides[side].words;
            pair[side]
                .iter()
                .map(|&(id, _)| known.get(id as usize).copied().unwrap_or_default())
                .collect()
        });
        Self { words, links: counts.links(pair) }
    }

    /// Takes out what the memory's pair `twin` has added. It is most often the `pair` itself.
    fn take_out(&mut self, counts: &Counts, pair: &[Bag; 2], twin: &[Bag; 2]) {
        let twin_links = (twin != pair).then(|| counts.links(twin));
        let shares = counts.shares(twin, twin_links.as_ref().unwrap_or(&self.links));
        // For each word of the pair, its place in the twin.
        let places = [0, 1].map(|side| -> Vec<Option<usize>> {
            let find = |&(id, _): &(u32, f32)| twin[side].iter().position(|it| it.0 == id);
            match twin_links {
                Some(_) => pair[side].iter().map(find).collect(),
                None => (0..pair[side].len()).map(Some).collect(),
            }
        });
        for (side, words) in self.words.iter_mut().enumerate() {
            for (word, place) in words.iter_mut().zip(&places[side]) {
                let Some(place) = *place else { continue };
                word.count -= twin[side][place].1;
                word.count_alone = (word.count_alone - shares.alone[side][place]).max(0.0);
                word.explains = (word.explains - shares.explains[side][place]).max(0.0);
            }
        }
        for (at, link) in self.links.iter_mut().enumerate() {
            let in_twin = twin_links.as_ref().map_or(Some(at), |theirs| {
                let wanted = [places[0][link.places()[0]]?, places[1][link.places()[1]]?];
                theirs.binary_search_by_key(&wanted, Link::places).ok()
            });
            let share = in_twin.map_or([0.0; 2], |at| shares.links[at]);
            link.cell.counts = [0, 1].map(|side| (link.cell.counts[side] - share[side]).max(0.0));
        }
    }
}

/// For each stem of the source, and of the target. The counts of the `twin` are taken out first.
pub(super) fn explained(
    counts: &Counts,
    pair: &[Bag; 2],
    twin: Option<&[Bag; 2]>,
) -> [Vec<Explained>; 2] {
    let mut records = Records::of(counts, pair);
    if let Some(twin) = twin {
        records.take_out(counts, pair, twin);
    }
    let Records { words, links } = records;
    [0, 1].map(|side| {
        let (own, other) = (&words[side], &words[1 - side]);
        let empty_explains = counts.sides[1 - side].words[0].explains + SMOOTHING;
        // Until the last step, `support` is the sum of the word's probabilities given each other word.
        let alone = own.iter().map(|word| Explained {
            count: word.count,
            best_link: 0.0,
            support: word.count_alone / empty_explains,
        });
        let mut found: Vec<_> = alone.collect();
        for link in &links {
            let (places, cell) = (link.places(), link.cell);
            let (word, given) = (&mut found[places[side]], places[1 - side]);
            let probability = cell.counts[side] / (other[given].explains + SMOOTHING);
            word.best_link = word.best_link.max(probability);
            word.support += probability * pair[1 - side][given].1;
        }
        let givens = pair[1 - side].iter().zip(other);
        let all: f32 = givens.clone().map(|(stem, _)| stem.1).sum();
        let known: f32 = givens.filter(|(_, word)| word.count > 0.0).map(|(stem, _)| stem.1).sum();
        // A word may well translate one of those that the memory does not know.
        let trust = MOST_TRUST * (known + 1.0) / (all + 1.0);
        for word in &mut found {
            let by_chance = (word.count + 0.5) / counts.sides[side].size;
            let ratio = word.support / (known + 1.0) / by_chance;
            let trust = trust * word.count / (word.count + 1.0);
            word.support = (trust * ratio + 1.0 - trust).ln().min(MOST_SUPPORT);
        }
        found
    })
}
