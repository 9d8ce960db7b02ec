//! The feature matrix of a batch: a row for each word of each translation.

use std::fmt::Arguments;

use super::extended;
use super::posteriors::Posteriors;
use crate::align::{HISTORIES, METHODS, Pattern};
use crate::control::Control;
use crate::error::{Result, refuse};
use crate::lexicon::Lexicon;
use crate::lists::Weighting;
use crate::lists::{Batch, Id, Sentence, Settings};
use crate::simd::{Kernel, Vector};

const METHOD_NAMES: [&str; METHODS] = ["Lev", "Target", "Any"];
const WEIGHTING_NAMES: [&str; 3] = ["Prob", "Rank", "Freq"];

/// The inputs that features are computed from.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize, serde::Serialize)]
pub struct Evidence {
    pub lists: bool,
    pub source: bool,
    pub logprobs: bool,
    /// How many columns of the user's own.
    pub word_features: usize,
}

impl Evidence {
    /// What these sentences have. A decoder may skip one, so some lists are enough.
    pub fn of(batches: &[&Batch]) -> Self {
        let all =
            || batches.iter().flat_map(|&batch| batch.sentences.iter().map(move |it| (batch, it)));
        let worded = || all().filter(|(batch, it)| batch.words(it.judged()).next().is_some());
        let every = |has: fn(&Batch, &Sentence) -> bool| {
            worded().next().is_some() && worded().all(|(batch, it)| has(batch, it))
        };
        Self {
            lists: all().any(|(_, it)| !it.hypotheses.is_empty()) || worded().next().is_none(),
            source: every(|_, it| it.source.is_some()),
            logprobs: every(|batch, it| batch.word_logprobs(it).is_some()),
            word_features: all().map(|(_, it)| it.word_features.len()).max().unwrap_or(0),
        }
    }
}

/// Which features to compute.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pub extended: bool,
    pub evidence: Evidence,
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
    /// The names come from the code that fills the columns, run on a sentence with no words.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut batch = Batch::new(Settings::new(Default::default(), Default::default())?);
        batch.sentences.push(Sentence::new(Id::Number(0), 0, 0, false));
        let mut names = Vec::new();
        batch.settings.isa.run(Job {
            recipe: self,
            batch: &batch,
            width: 1,
            names: Some(&mut names),
            control: &Control::default(),
        })?;
        Ok(names)
    }

    /// `width` is the number of names.
    pub fn compute(&self, batch: &Batch, width: usize, control: &Control) -> Result<Features> {
        batch.settings.isa.run(Job { recipe: self, batch, width, names: None, control })
    }

    fn weightings(&self) -> Vec<Weighting> {
        let fixed = extended::SCALES.iter().filter(|_| self.extended);
        let others = fixed.chain(self.other_scales).map(|&scale| Weighting::Prob(scale));
        [Weighting::Prob(self.scale), Weighting::Rank, Weighting::Freq]
            .into_iter()
            .chain(others)
            .collect()
    }

    /// The columns that need no posteriors.
    fn fill_rest(
        &self,
        rows: &mut Rows,
        batch: &Batch,
        sentence: &Sentence,
        words: &[&str],
    ) -> Result<()> {
        let uses_source = self.lexicon.is_some() || self.extended && self.evidence.source;
        let source = if uses_source && !words.is_empty() {
            batch.source_words(sentence)?
        } else {
            Vec::new()
        };
        if let Some(lexicon) = self.lexicon {
            let support = lexicon.forward_support(&source, words);
            rows.push(format_args!("Ibm1Avg"), support.iter().map(|support| support.mean));
            rows.push(format_args!("Ibm1Max"), support.iter().map(|support| support.max));
            if self.extended {
                extended::from_lexicon(rows, words, &source, lexicon, &support);
            }
        }
        if self.extended {
            extended::from_words(
                rows,
                words,
                &batch.written_words(sentence.judged()).collect::<Vec<_>>(),
            );
            if uses_source {
                extended::from_source(rows, words, &source);
            }
            if self.evidence.logprobs {
                match batch.word_logprobs(sentence) {
                    None if !words.is_empty() => refuse!(
                        "the features need the translation's token log-probabilities; \
                         give them, or train --without logprobs"
                    ),
                    found => extended::from_logprobs(rows, &found.unwrap_or_default()),
                }
            }
        }
        let (wanted, given) = (self.evidence.word_features, sentence.word_features.len());
        if wanted != given && !words.is_empty() {
            refuse!("the features take {wanted} columns of --word-features, and {given} are given");
        }
        for at in 0..wanted {
            let column = sentence.word_features.get(at).into_iter().flatten();
            rows.push(format_args!("Own{}", at + 1), column.copied());
        }
        Ok(())
    }
}

struct Job<'a> {
    recipe: &'a Recipe<'a>,
    batch: &'a Batch,
    width: usize,
    names: Option<&'a mut Vec<String>>,
    control: &'a Control,
}

impl Kernel for Job<'_> {
    type Output = Result<Features>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { recipe, batch, width, mut names, control } = self;
        let weightings = recipe.weightings();
        let first_other = weightings.len() - recipe.other_scales.len();
        let mut features = Features { values: Vec::new(), width, offsets: vec![0] };
        let (mut pattern, mut posteriors) = (Pattern::new(), Posteriors::<V>::new());
        for sentence in &batch.sentences {
            let words: Vec<_> = batch.words(sentence.judged()).collect();
            let mut rows = features.add_sentence(words.len(), names.as_deref_mut());
            if recipe.evidence.lists {
                let weights: Vec<_> = weightings.iter().map(|it| it.weights(sentence)).collect();
                pattern.set(&words);
                posteriors.compute(
                    &pattern,
                    batch.buffer().as_bytes(),
                    &sentence.hypotheses,
                    &weights,
                    control,
                )?;
            }
            let posterior =
                |weighting, method, history| posteriors.sums.get(weighting, method, history);
            for (weighting, method, history) in
                posterior_columns(0..3).filter(|_| recipe.evidence.lists)
            {
                let name = format_args!(
                    "{history}-{}{}",
                    WEIGHTING_NAMES[weighting], METHOD_NAMES[method]
                );
                rows.push(name, posterior(weighting, method, history));
            }
            recipe
                .fill_rest(&mut rows, batch, sentence, &words)
                .map_err(|it| it.at(sentence.line))?;
            if recipe.evidence.lists {
                if recipe.extended {
                    extended::from_list(&mut rows, batch, sentence, &words, &posteriors.sums);
                }
                for (other, scale) in (first_other..).zip(recipe.other_scales) {
                    for (_, method, history) in posterior_columns(0..1) {
                        let name = format_args!("{history}-Prob{}@{scale}", METHOD_NAMES[method]);
                        rows.push(name, posterior(other, method, history));
                    }
                }
            }
        }
        Ok(features)
    }
}

/// One sentence's rows, filled a column at a time.
pub(super) struct Rows<'a> {
    values: &'a mut [f32],
    width: usize,
    filled: usize,
    names: Option<&'a mut Vec<String>>,
}

impl Features {
    fn add_sentence<'a>(
        &'a mut self,
        words: usize,
        names: Option<&'a mut Vec<String>>,
    ) -> Rows<'a> {
        let start = self.values.len();
        self.values.resize(start + words * self.width, 0.0);
        self.offsets.push(self.values.len() / self.width);
        Rows { values: &mut self.values[start..], width: self.width, filled: 0, names }
    }
}

impl Rows<'_> {
    #[inline(always)]
    pub fn push(&mut self, name: Arguments, column: impl IntoIterator<Item = f64>) {
        if let Some(names) = &mut self.names {
            names.push(name.to_string());
        }
        for (row, value) in self.values.chunks_exact_mut(self.width).zip(column) {
            row[self.filled] = value as f32;
        }
        self.filled += 1;
    }

    pub fn constant(&mut self, name: Arguments, value: f64) {
        self.push(name, std::iter::repeat(value));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::lists::Record;
    use crate::simd::Isa;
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
        let mut record = Record::of(list.iter().cloned().map(Into::into).collect());
        record.scores = Some(scores.iter().copied().map(Some).collect());
        let settings =
            Settings { isa, ..Settings::new(Default::default(), Default::default()).unwrap() };
        let batch = Batch::of_records(vec![(record, 0, 1); 2], settings).unwrap();
        let evidence = Evidence::of(&[&batch]);
        let recipe =
            Recipe { extended: false, evidence, scale: 1.0, other_scales: &[], lexicon: None };
        recipe.compute(&batch, 36, &Control::default()).unwrap()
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
