//! The columns that a memory gives a pair, and their scale.
//!
//! How well words are explained depends on the languages and on the memory's size. So each measure
//! is centred and scaled by the memory's own pairs, which lets one model serve every corpus.

use super::links::{Explained, MOST_SUPPORT};
use crate::text::Stemmed;

/// A word counts as linked if another makes it this likely, and as unexplained below the second.
const STRONG_LINK: f32 = 0.2;
const WEAK_LINK: f32 = 0.05;
/// No measure varies less than this among real pairs. In invented ones, it may not vary at all.
const LEAST_SPREAD: f32 = 0.05;

/// What is measured of each side. The first `ABSOLUTE` are also given as they are.
const MEASURES: [&str; 8] = [
    "Evidence",
    "Linked",
    "Support",
    "SupportWithCopies",
    "BestLink",
    "Known",
    "Unexplained",
    "Affinity",
];
const ABSOLUTE: usize = 3;
const SIDES: [&str; 2] = ["Source", "Target"];

/// The source's measures, the target's, and the log of the ratio of their lengths.
pub(super) type Measures = [f32; 2 * MEASURES.len() + 1];

pub fn names() -> Vec<String> {
    let named = |prefix: &str, measures: &[&str]| -> Vec<String> {
        let of_side = |side| measures.iter().map(move |name| format!("{prefix}{side}{name}"));
        SIDES.into_iter().flat_map(of_side).collect()
    };
    let scaled = [named("Scaled", &MEASURES), vec!["ScaledLengthRatio".into()]].concat();
    [
        vec!["HasMemory".into()],
        scaled,
        named("", &MEASURES[..ABSOLUTE]),
        vec!["OtherSources".into()],
    ]
    .concat()
}

/// One side of a pair, and what the memory says of it.
pub(super) struct Side<'a> {
    pub text: &'a Stemmed,
    pub explained: &'a [Explained],
    /// For each stem, how often the other side has it too, as it has names and numbers.
    pub copies: &'a [u32],
    pub affinity: f32,
}

impl Side<'_> {
    fn measures(&self) -> [f32; MEASURES.len()] {
        let [mut support, mut with_copies, mut best_link] = [0.0; 3];
        let [mut known, mut linked, mut unexplained] = [0.0; 3];
        for ((stem, word), &copies) in self.text.stems.iter().zip(self.explained).zip(self.copies) {
            let (times, is_copy) = (stem.count as f32, copies > 0);
            support += times * word.support;
            with_copies += times * if is_copy { MOST_SUPPORT } else { word.support };
            best_link += times * word.best_link;
            known += times * f32::from(word.count > 0.0);
            linked += times * f32::from(is_copy || word.best_link > STRONG_LINK);
            unexplained += times * f32::from(!is_copy && word.best_link < WEAK_LINK);
        }
        let all = self.text.words.len().max(1) as f32;
        [
            // This sum has about the same spread for any length.
            support / (known + 1.0).sqrt(),
            linked / all,
            support / known.max(1.0),
            with_copies / all,
            best_link / known.max(1.0),
            known / all,
            unexplained.ln_1p(),
            self.affinity,
        ]
    }
}

pub(super) fn measures([source, target]: &[Side; 2]) -> Measures {
    let mut all = [source.text.length_ratio(target.text); _];
    all[..MEASURES.len()].copy_from_slice(&source.measures());
    all[MEASURES.len()..2 * MEASURES.len()].copy_from_slice(&target.measures());
    all
}

/// Both sides' evidence that they translate each other.
pub(super) fn evidence(measures: &Measures) -> f32 {
    measures[0] + measures[MEASURES.len()]
}

/// The mean and the standard deviation of some values.
pub(super) fn mean_and_spread(values: impl ExactSizeIterator<Item = f32> + Clone) -> (f32, f32) {
    let count = values.len().max(1) as f32;
    let mean = values.clone().sum::<f32>() / count;
    let variance = values.map(|value| (value - mean).powi(2)).sum::<f32>() / count;
    (mean, variance.sqrt().max(LEAST_SPREAD))
}

/// The mean and the spread of each measure.
pub(super) struct Scale(Vec<(f32, f32)>);

impl Scale {
    /// The mean is that of the memory's `own` pairs. The spread takes in `swapped` ones too, since
    /// a clean corpus varies so little that its worst pairs would look as bad as a crawl's.
    pub fn of(own: &[Measures], swapped: &[Measures]) -> Self {
        let all = [own, swapped].concat();
        let of = |pairs: &[Measures], at: usize| mean_and_spread(pairs.iter().map(|it| it[at]));
        let places = 0..size_of::<Measures>() / size_of::<f32>();
        Self(places.map(|at| (of(own, at).0, of(&all, at).1)).collect())
    }

    /// Adds a pair's columns, in the order of their `names`.
    ///
    /// The memory has its translation for so many `other_sources`, as it has what a decoder makes up.
    pub fn write(&self, measures: &Measures, other_sources: u32, columns: &mut Vec<f32>) {
        columns.push(1.0);
        columns
            .extend(measures.iter().zip(&self.0).map(|(it, (mean, spread))| (it - mean) / spread));
        for side in measures.as_chunks::<{ MEASURES.len() }>().0 {
            columns.extend(&side[..ABSOLUTE]);
        }
        columns.push((other_sources as f32).ln_1p());
    }
}
