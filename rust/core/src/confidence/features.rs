//! The feature matrix of a batch: a row for each word of each translation.

use super::posteriors::Posteriors;
use super::weights::Weighting;
use crate::align::{HISTORIES, METHODS, Pattern};
use crate::error::{Error, Result};
use crate::lexicon::Lexicon;
use crate::lists::{Batch, Sentence};
use crate::simd::{Kernel, Vector};

const METHOD_NAMES: [&str; METHODS] = ["Lev", "Target", "Any"];
const WEIGHTING_NAMES: [&str; 3] = ["Prob", "Rank", "Freq"];

/// Which features to compute.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pub scale: f64,
    /// Each adds the twelve `Prob` columns again, last, so that one pass can try many scales.
    pub other_scales: &'a [f64],
    pub lexicon: Option<&'a Lexicon>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// Row by row.
    pub values: Vec<f32>,
    pub width: usize,
    /// The first row of each sentence, then the number of rows.
    pub offsets: Vec<usize>,
}

/// The weighting, method and history of each posterior column, for some of the weightings.
fn posterior_columns(
    weightings: std::ops::Range<usize>,
) -> impl Iterator<Item = (usize, usize, usize)> {
    (0..HISTORIES).flat_map(move |history| {
        weightings
            .clone()
            .flat_map(move |weighting| (0..METHODS).map(move |method| (weighting, method, history)))
    })
}

impl Recipe<'_> {
    pub fn names(&self) -> Vec<String> {
        let name = |(weighting, method, history): (usize, usize, usize)| {
            format!("{history}-{}{}", WEIGHTING_NAMES[weighting], METHOD_NAMES[method])
        };
        let mut names: Vec<_> = posterior_columns(0..3).map(name).collect();
        if self.lexicon.is_some() {
            names.extend(["Ibm1Avg", "Ibm1Max"].map(String::from));
        }
        for scale in self.other_scales {
            names.extend(posterior_columns(0..1).map(|column| format!("{}@{scale}", name(column))));
        }
        names
    }

    pub fn compute(&self, batch: &Batch) -> Result<Features> {
        batch.settings.isa.run(Job { recipe: self, batch })
    }

    fn weightings(&self) -> Vec<Weighting> {
        let others = self.other_scales.iter().map(|&scale| Weighting::Prob(scale));
        [Weighting::Prob(self.scale), Weighting::Rank, Weighting::Freq]
            .into_iter()
            .chain(others)
            .collect()
    }
}

struct Job<'a> {
    recipe: &'a Recipe<'a>,
    batch: &'a Batch,
}

impl Kernel for Job<'_> {
    type Output = Result<Features>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { recipe, batch } = self;
        let weightings = recipe.weightings();
        let own: Vec<_> = posterior_columns(0..3).collect();
        let others: Vec<_> =
            (3..weightings.len()).flat_map(|other| posterior_columns(other..other + 1)).collect();
        let width = own.len() + others.len() + if recipe.lexicon.is_some() { 2 } else { 0 };
        let mut features = Features { values: Vec::new(), width, offsets: vec![0] };
        let mut posteriors = Posteriors::<V>::new();
        for sentence in &batch.sentences {
            let words: Vec<_> = batch.words(sentence.judged()).collect();
            let weights: Vec<_> =
                weightings.iter().map(|weighting| weighting.weights(sentence)).collect();
            posteriors.compute(
                &Pattern::new(words.clone()),
                batch.buffer().as_bytes(),
                &sentence.hypotheses,
                &weights,
            );

            let mut rows = features.add_sentence(words.len());
            for &(weighting, method, history) in &own {
                rows.push(posteriors.get(weighting, method, history).iter().copied());
            }
            if let Some(lexicon) = recipe.lexicon {
                let support = lexicon.forward_support(&source_words(batch, sentence)?, &words);
                rows.push(support.iter().map(|support| support.mean));
                rows.push(support.iter().map(|support| support.max));
            }
            for &(weighting, method, history) in &others {
                rows.push(posteriors.get(weighting, method, history).iter().copied());
            }
        }
        Ok(features)
    }
}

pub(crate) fn source_words<'a>(batch: &'a Batch, sentence: &Sentence) -> Result<Vec<&'a str>> {
    let missing =
        || Error::new("a lexicon needs the source sentence; give --source").at(sentence.line);
    Ok(batch.words(sentence.source.ok_or_else(missing)?).collect())
}

/// One sentence's rows, filled a column at a time.
pub(super) struct Rows<'a> {
    values: &'a mut [f32],
    width: usize,
    filled: usize,
}

impl Features {
    fn add_sentence(&mut self, words: usize) -> Rows<'_> {
        let start = self.values.len();
        self.values.resize(start + words * self.width, 0.0);
        self.offsets.push(self.values.len() / self.width);
        Rows { values: &mut self.values[start..], width: self.width, filled: 0 }
    }
}

impl Rows<'_> {
    #[inline(always)]
    pub fn push(&mut self, column: impl Iterator<Item = f64>) {
        for (row, value) in self.values.chunks_exact_mut(self.width).zip(column) {
            row[self.filled] = value as f32;
        }
        self.filled += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Isa;
    use crate::align::naive;
    use crate::lists::{Chunk, Record, Settings};
    use crate::text::words;

    /// Equation 4 as it is written, with n-grams compared word by word.
    fn naive_features(list: &[String], scores: &[f64]) -> Vec<f64> {
        let list: Vec<Vec<&str>> = list.iter().map(|text| words(text).collect()).collect();
        let links: Vec<_> = list.iter().map(|other| naive::links(&list[0], other)).collect();
        let before = |k: usize, at: usize, back: usize| at.checked_sub(back).map(|at| list[k][at]);
        let mut values = Vec::new();
        for (i, _) in list[0].iter().enumerate() {
            for (weighting, method, history) in posterior_columns(0..3) {
                let weight = |k: usize| [scores[k].exp(), 1.0 / (k + 1) as f64, 1.0][weighting];
                let confirms = |&k: &usize| {
                    let mut places = (0..list[k].len())
                        .filter(|&j| [links[k][i] == Some(j), i == j, true][method]);
                    places
                        .any(|j| (0..=history).all(|back| before(0, i, back) == before(k, j, back)))
                };
                let all = 0..list.len();
                values.push(
                    all.clone().filter(confirms).map(weight).sum::<f64>()
                        / all.map(weight).sum::<f64>(),
                );
            }
        }
        values
    }

    fn features(list: &[String], scores: &[f64], isa: Isa) -> Features {
        let record = Record::new(list.iter().cloned().zip(scores.iter().copied()));
        let settings =
            Settings { isa, ..Settings::new(Default::default(), Default::default()).unwrap() };
        let batch = Chunk::from_records(vec![record; 2], 0, settings).scan().unwrap();
        Recipe { scale: 1.0, other_scales: &[], lexicon: None }.compute(&batch).unwrap()
    }

    fn check(list: &[String]) {
        let scores: Vec<_> = (0..list.len()).map(|rank| -0.1 * (rank / 2) as f64).collect();
        let portable = features(list, &scores, Isa::PORTABLE);
        let expected = naive_features(list, &scores).repeat(2);
        assert_eq!(portable.values.len(), expected.len());
        for (&fast, slow) in portable.values.iter().zip(expected) {
            assert!((f64::from(fast) - slow).abs() < 1e-6, "{fast} is not {slow}");
            assert!(slow != 1.0 || fast == 1.0, "a certain word must be exactly 1");
        }
        for isa in Isa::available() {
            assert_eq!(features(list, &scores, isa), portable, "{}", isa.name());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, ..naive::seeded() })]

        #[test]
        fn every_instruction_set_equals_the_equation(list in naive::list(1..20)) {
            check(&list);
        }
    }

    #[test]
    fn lists_deeper_than_a_tile() {
        check(&(0..700).map(|k| format!("a {} c {} e", k % 7, k % 11)).collect::<Vec<_>>());
    }

    #[test]
    fn sentences_too_long_for_a_slot_for_each_word() {
        let sentence = |step| (0..900).step_by(step).map(|k| format!("w{k} ")).collect::<String>();
        check(&[sentence(1), sentence(3)]);
    }
}
