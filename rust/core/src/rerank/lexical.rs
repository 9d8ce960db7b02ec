//! How well a hypothesis and its source explain each other under Model 1.

use foldhash::HashMap;

use super::matrix::Builder;
use crate::error::{Result, refuse};
use crate::lexicon::Lexicon;
use crate::lists::{Batch, Sentence};

/// What a word that nothing explains is given.
const FLOOR: f64 = 1e-5;
/// A word counts as unexplained if no word of the other side gives it this much.
const EXPLAINED: f64 = 0.02;

pub(super) fn model1(
    batch: &Batch,
    sentence: &Sentence,
    lexicon: Option<&Lexicon>,
    into: &mut Builder,
) -> Result<()> {
    let Some(lexicon) = lexicon else {
        refuse!("the model1 features need --lexicon");
    };
    let source = batch.source_words(sentence)?;
    let explains = |word: &str| -> Vec<_> {
        source.iter().map(|theirs| lexicon.reverse_probability(theirs, word)).collect()
    };
    let (from_nothing, mut known) = (explains(""), HashMap::default());
    for (row, hypothesis) in sentence.hypotheses.iter().enumerate() {
        let (mut forward, mut unexplained, mut copied, mut length) = (0.0, 0.0, 0.0, 1.0);
        let mut received: Vec<_> = from_nothing.iter().map(|&sum| (sum, 0.0)).collect();
        for word in batch.words(hypothesis.passage) {
            let (support, is_copy, given) = known.entry(word).or_insert_with(|| {
                (
                    lexicon.forward_support(&source, &[word])[0],
                    source.contains(&word),
                    explains(word),
                )
            });
            forward += (support.mean + FLOOR).ln();
            unexplained += f64::from(support.max < EXPLAINED);
            (copied, length) = (copied + f64::from(*is_copy), length + 1.0);
            for ((sum, most), &probability) in received.iter_mut().zip(&*given) {
                (*sum, *most) = (*sum + probability, probability.max(*most));
            }
        }
        let reverse = received.iter().map(|(sum, _)| (sum / length + FLOOR).ln()).sum();
        let dropped = received.iter().filter(|(_, most)| *most < EXPLAINED).count();
        into.real(row, format_args!("model1:forward"), forward);
        into.real(row, format_args!("model1:reverse"), reverse);
        into.real(row, format_args!("model1:unexplained"), unexplained);
        into.real(row, format_args!("model1:dropped"), dropped as f64);
        into.real(row, format_args!("model1:copied"), copied);
    }
    Ok(())
}
