use crate::checks::pools_of;
use proptest::prelude::*;

use super::{Columns, Evidence, Features, Need, Opening, Recipe, Set, declared};
use crate::align::naive;
use crate::control::Control;
use crate::lists::{Batch, Record, Settings};
use crate::simd::Isa;
use crate::text::words;

/// Equation 4 as it is written, with n-grams compared word by word.
fn naive_features(list: &[String], scores: &[f64]) -> Vec<f64> {
    let list: Vec<Vec<&str>> = list.iter().map(|text| words(text).collect()).collect();
    let links: Vec<_> = list.iter().map(|other| naive::links(&list[0], other)).collect();
    let before = |k: usize, at: usize, back: usize| at.checked_sub(back).map(|at| list[k][at]);
    let mut values = Vec::new();
    for (i, _) in list[0].iter().enumerate() {
        for (history, weighting, method) in (0..36).map(|k| (k / 9, k / 3 % 3, k % 3)) {
            let weight = |k: usize| [scores[k].exp(), 1.0 / (k + 1) as f64, 1.0][weighting];
            let confirms = |&k: &usize| {
                let mut places =
                    (0..list[k].len()).filter(|&j| [links[k][i] == Some(j), i == j, true][method]);
                places.any(|j| (0..=history).all(|back| before(0, i, back) == before(k, j, back)))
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
    compute(&batch, LISTS.names(Set::Paper, false), &[1.0]).1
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
    let sentence = |step| (0..1100).step_by(step).map(|k| format!("w{k} ")).collect::<String>();
    check(&[sentence(1), sentence(3)]);
}

const LISTS: Evidence =
    Evidence { lists: true, source: false, logprobs: false, word_features: 0, meaning: false };
const RICH: &str = r#"{"source": "a b", "scores": [-1, -2, -4],
    "hypotheses": [{"text": "a x c", "token_logprobs": [-1, -2, -3]}, "a y c", "x c d"]}"#;

fn compute(batch: &Batch, names: Vec<String>, scales: &[f64]) -> (Columns, Features) {
    let recipe = Recipe { names, scales: scales.to_vec(), ..Recipe::default() };
    let columns = Columns::new(recipe).unwrap();
    let features = columns.compute(&pools_of(batch), &Control::default()).unwrap();
    (columns, features)
}

fn column(features: &Features, place: usize) -> Vec<f32> {
    features.values.chunks(features.width).map(|row| row[place]).collect()
}

#[test]
fn each_column_has_its_own_name_and_a_meaning() {
    let all = declared(2);
    let names: std::collections::HashSet<_> = all.iter().map(|it| &it.name).collect();
    assert_eq!(names.len(), all.len());
    assert!(all.iter().all(|it| it.meaning.contains(' ')));
}

#[test]
fn a_column_is_the_same_alone_as_among_all() {
    let batch = Batch::of_json(&[RICH]);
    let names = Evidence { source: true, logprobs: true, ..LISTS }.names(Set::Extended, false);
    let (_, all) = compute(&batch, names.clone(), &[0.5]);
    for (place, name) in names.iter().enumerate() {
        assert_eq!(
            compute(&batch, vec![name.clone()], &[0.5]).1.values,
            column(&all, place),
            "{name}"
        );
    }
}

#[test]
fn other_scales_repeat_only_the_columns_that_depend_on_them() {
    let (batch, names) = (Batch::of_json(&[RICH]), LISTS.names(Set::Extended, false));
    let (columns, wide) = compute(&batch, names.clone(), &[1.0, 0.1]);
    let (_, alone) = compute(&batch, names.clone(), &[0.1]);
    assert_eq!(wide.width, names.len() + 12);
    for (at, &place) in columns.places[1].iter().enumerate() {
        assert_eq!(column(&wide, place), column(&alone, at));
    }
}

#[test]
fn only_the_named_columns_inputs_are_needed() {
    let (columns, features) =
        compute(&Batch::of_json(&[r#"{"translation": "a 1"}"#]), vec!["Digit".into()], &[1.0]);
    assert_eq!(features.values, [0.0, 1.0]);
    assert!(!columns.needs(Need::Lists));
}

#[test]
fn an_unknown_name_and_a_missing_lexicon_are_refused() {
    for (name, cause) in [("Novel", "no feature \"Novel\""), ("Ibm1Avg", "need a lexicon")] {
        let recipe = Recipe { names: vec![name.into()], scales: vec![1.0], ..Recipe::default() };
        assert!(Columns::new(recipe).err().unwrap().cause.contains(cause));
    }
}

#[test]
fn the_opening_does_not_depend_on_batches() {
    let long = format!(r#"{{"source": "s", "hypotheses": ["{}"]}}"#, "w".repeat(20_000));
    for (odd, has_source) in [(52, false), (53, true)] {
        let mut lines = vec![&long[..]; 60];
        lines[odd] = r#"{"hypotheses": ["no source"]}"#;
        for size in [1, 7, 60] {
            let mut opening = Opening::new(false);
            lines.chunks(size).for_each(|lines| opening.add(&Batch::of_json(lines)));
            assert_eq!(opening.evidence().source, has_source);
        }
    }
}
