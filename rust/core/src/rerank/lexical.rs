//! How well a hypothesis and its source explain each other under Model 1.

use foldhash::{HashMap, HashSet};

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
    let source_ids: Vec<_> = source.iter().map(|word| lexicon.source.id(word)).collect();
    // Only the source words that it explains at all, since long sentences have too many pairs.
    let explains = |word: &str| -> Vec<_> {
        let Some(word) = lexicon.target.id(word) else { return Vec::new() };
        let all = source_ids.iter().map(|id| id.map_or(0.0, |id| lexicon.reverse.get(id, word)));
        (0u32..).zip(all).filter(|it| it.1 > 0.0).map(|(at, it)| (at, it as f32)).collect()
    };
    let mut from_nothing = vec![0.0; source.len()];
    explains("").into_iter().for_each(|(at, it)| from_nothing[at as usize] = it.into());
    let words = batch.list(sentence).iter().flat_map(|it| batch.words(it.passage));
    let words: Vec<_> = words.collect::<HashSet<_>>().into_iter().collect();
    let (supports, copies) =
        (lexicon.forward_support(&source, &words), HashSet::from_iter(&source));
    let facts = words
        .iter()
        .zip(supports)
        .map(|(it, support)| (*it, (support, copies.contains(it), explains(it))));
    let known: HashMap<_, _> = facts.collect();
    let columns = ["forward", "reverse", "unexplained", "dropped", "copied"]
        .map(|name| into.column(format_args!("model1:{name}")));
    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
        let (mut forward, mut unexplained, mut copied, mut length) = (0.0, 0.0, 0.0, 1.0);
        let mut received: Vec<_> = from_nothing.iter().map(|&sum| (sum, 0.0)).collect();
        for word in batch.words(hypothesis.passage) {
            let (support, is_copy, given) = &known[word];
            forward += (support.mean + FLOOR).ln();
            unexplained += f64::from(support.max < EXPLAINED);
            (copied, length) = (copied + f64::from(*is_copy), length + 1.0);
            for &(at, probability) in given {
                let ((sum, most), probability) =
                    (&mut received[at as usize], f64::from(probability));
                (*sum, *most) = (*sum + probability, probability.max(*most));
            }
        }
        let reverse = received.iter().map(|(sum, _)| (sum / length + FLOOR).ln()).sum();
        let dropped = received.iter().filter(|(_, most)| *most < EXPLAINED).count();
        let values = [forward, reverse, unexplained, dropped as f64, copied];
        columns.into_iter().zip(values).for_each(|(column, value)| into.real(row, column, value));
    }
    Ok(())
}
