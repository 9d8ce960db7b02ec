use proptest::prelude::*;

use super::Agreement;
use crate::align::naive;
use crate::checks::pools_of;
use crate::lists::Batch;

fn agreements(texts: &[impl serde::Serialize], all: bool) -> Vec<Agreement> {
    let mut batch = Batch::of_json(&[&serde_json::json!({"hypotheses": texts}).to_string()]);
    if all {
        batch.judge_all();
    }
    let pools = pools_of(&batch);
    (0..batch.sentences.len()).map(|place| pools.get(place).agreement.clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..naive::seeded() })]

    #[test]
    fn support_equals_a_search_of_the_texts(texts in prop::collection::vec("[ab]{2,5}( [ab]{1,5}){2,6}", 2..12)) {
        let padded: Vec<_> = texts.iter().map(|it| format!(" {it} ")).collect();
        for (own, agreement) in agreements(&texts, true).iter().enumerate() {
            let share = |gram: &str| padded.iter().zip(&agreement.shares).filter(|it| it.0.contains(gram)).map(|it| it.1).sum::<f32>();
            let mut start = 1usize;
            for (word, found) in texts[own].split(' ').zip(&agreement.words) {
                let firsts = start.saturating_sub(4)..(start + word.len()).min(padded[own].len() - 4);
                let mean = firsts.clone().map(|at| share(&padded[own][at..at + 5])).sum::<f32>() / firsts.len() as f32;
                prop_assert!((found.mean[1] - mean).abs() < 1e-5);
                let middle = start + word.len() / 2;
                let covering = middle.saturating_sub(4)..(middle + 1).min(padded[own].len() - 4);
                let best = covering.map(|at| share(&padded[own][at..at + 5])).fold(0.0, f32::max);
                prop_assert!((found.best[1] - best).abs() < 1e-5);
                prop_assert!((found.word - share(&[" ", word, " "].concat())).abs() < 1e-5);
                start += word.len() + 1;
            }
        }
    }
}

#[test]
fn judging_all_equals_judging_each_first() {
    let texts = ["the red house", "the red home stands", "", "a red house"];
    let (all, alone) =
        (agreements(&texts, true), agreements(&[texts[3], texts[0], texts[1]], false));
    assert_eq!(all[3].words, alone[0].words);
}

#[test]
fn near_copies_do_not_outvote_the_rest() {
    let [own, other] = ["the quick brown fox jumps over", "the quick brown fox leaps across"];
    let copy = |mark| format!("a speedy and dark coloured vulpine animal hops beyond it{mark}");
    let texts = [own.to_owned(), other.to_owned(), copy('.'), copy('!'), copy('?'), copy(';')];
    assert!((agreements(&texts, false)[0].words[1].word - 0.5).abs() < 0.05);
}
