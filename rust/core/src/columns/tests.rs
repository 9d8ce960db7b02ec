use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use proptest::prelude::*;

use super::{Columns, Evidence, Features, Need, Opening, Recipe, Set, all_columns};
use crate::align::naive;
use crate::checks::pools_of;
use crate::control::Control;
use crate::lexicon::Vocabulary;
use crate::lists::{Batch, IdLists, MOST_IDS, Record, Settings};
use crate::simd::Isa;
use crate::text::words;

/// Equation 4 as it is written, with n-grams compared word by word. The `list` is best first.
fn naive_features(translation: &str, list: &[(String, f64)]) -> Vec<f64> {
    let ours: Vec<_> = words(translation).collect();
    let theirs: Vec<Vec<&str>> = list.iter().map(|(text, _)| words(text).collect()).collect();
    let links: Vec<_> = theirs.iter().map(|other| naive::links(&ours, other)).collect();
    fn before<'a>(words: &[&'a str], at: usize, back: usize) -> Option<&'a str> {
        at.checked_sub(back).map(|at| words[at])
    }
    let mut values = Vec::new();
    for (i, _) in ours.iter().enumerate() {
        for (history, weighting, method) in (0..36).map(|k| (k / 9, k / 3 % 3, k % 3)) {
            let weight = |k: usize| [list[k].1.exp(), 1.0 / (k + 1) as f64, 1.0][weighting];
            let confirms = |&k: &usize| {
                let mut places = (0..theirs[k].len())
                    .filter(|&j| [links[k][i] == Some(j), i == j, true][method]);
                places.any(|j| {
                    (0..=history).all(|back| before(&ours, i, back) == before(&theirs[k], j, back))
                })
            };
            let all = 0..list.len();
            let total: f64 = all.clone().map(weight).sum();
            values
                .push(all.filter(confirms).map(weight).sum::<f64>() / total.max(f64::MIN_POSITIVE));
        }
    }
    values
}

/// Scores with ties, in no order.
fn scored(list: &[String]) -> Vec<(String, f64)> {
    (0..).zip(list).map(|(place, text)| (text.clone(), -0.3 * f64::from(place * 5 % 7))).collect()
}

/// The best score is 0, so even an empty hypothesis that has it stays first.
fn best_first(list: &[String]) -> Vec<(String, f64)> {
    let mut sorted = scored(list);
    sorted.sort_by(|one, other| other.1.total_cmp(&one.1));
    sorted
}

fn settings(isa: Isa) -> Settings {
    Settings { isa, ..Settings::new(Default::default(), Default::default()).unwrap() }
}

fn text_batch(lists: &[Vec<String>], translation: Option<&str>, isa: Isa) -> Batch {
    let records = lists.iter().map(|list| {
        let mut record = Record::of(list.iter().cloned().map(Into::into).collect());
        record.scores = Some(scored(list).into_iter().map(|(_, score)| Some(score)).collect());
        record.translation = translation.map(|text| text.to_owned().into());
        (record, 0, 1)
    });
    Batch::of_records(records, settings(isa)).unwrap()
}

/// The same lists as a decoder's ids, which lie far apart in the vocabulary.
fn id_batch(lists: &[Vec<String>], isa: Isa) -> Batch {
    let (mut known, mut ids, mut rows) = (Vocabulary::default(), Vec::new(), Vec::new());
    let mut list_starts = vec![0];
    for list in lists {
        for text in list {
            let start = ids.len();
            ids.extend(words(text).map(|word| known.add(word) as i32 * 1009));
            rows.push(start..ids.len());
        }
        list_starts.push(rows.len());
    }
    let scores: Vec<Vec<_>> =
        lists.iter().map(|list| scored(list).into_iter().map(|it| it.1).collect()).collect();
    let lists = IdLists { rows, list_starts: &list_starts, first_index: 0, has_lines: true };
    Batch::of_ids(ids, lists, settings(isa), &mut |sentence, _| Ok(Some(&scores[sentence])))
        .unwrap()
}

fn paper(batch: &Batch) -> Vec<f32> {
    compute(batch, LISTS.names(Set::Paper, false), &[1.0]).1.values
}

fn assert_close(found: &[f32], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (&fast, &slow) in found.iter().zip(expected) {
        assert!((f64::from(fast) - slow).abs() < 1e-6, "{fast} is not {slow}");
        assert!(slow != 1.0 || fast == 1.0, "a certain word must be exactly 1");
    }
}

/// Text and ids, together or one at a time, have the equation's values and each other's bits.
fn assert_features_hold(lists: &[Vec<String>]) {
    let expected = lists
        .iter()
        .map(|list| best_first(list))
        .flat_map(|sorted| naive_features(sorted.first().map_or("", |best| &best.0), &sorted));
    let portable = paper(&text_batch(lists, None, Isa::PORTABLE));
    assert_close(&portable, &expected.collect::<Vec<_>>());
    for isa in Isa::available() {
        assert_eq!(paper(&text_batch(lists, None, isa)), portable, "{}", isa.name());
        assert_eq!(paper(&id_batch(lists, isa)), portable, "{}", isa.name());
        let alone = lists.chunks(1).flat_map(|one| paper(&text_batch(one, None, isa)));
        assert_eq!(alone.collect::<Vec<_>>(), portable, "{}", isa.name());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..naive::seeded() })]

    #[test]
    fn every_instruction_set_equals_the_equation(
        lists in prop::collection::vec(prop_oneof![naive::list(0..9), naive::list(9..20)], 1..7),
    ) {
        assert_features_hold(&lists);
    }

    #[test]
    fn a_translation_from_outside_the_list_equals_the_equation(texts in naive::list(1..10)) {
        let (translation, list) = texts.split_first().unwrap();
        for isa in Isa::available() {
            let found = paper(&text_batch(&[list.to_vec()], Some(translation), isa));
            assert_close(&found, &naive_features(translation, &best_first(list)));
        }
    }

    #[test]
    fn each_member_of_a_list_equals_the_equation(list in naive::list(1..9)) {
        let sorted = best_first(&list);
        let expected: Vec<_> = sorted.iter().flat_map(|(own, _)| naive_features(own, &sorted)).collect();
        for isa in Isa::available() {
            let mut batch = text_batch(std::slice::from_ref(&list), None, isa);
            batch.judge_all();
            assert_close(&paper(&batch), &expected);
        }
    }
}

#[test]
fn lists_with_duplicates_that_are_deeper_than_a_tile_and_a_window() {
    let list = |depth| (0..depth).map(|k| format!("a {} c {} e", k % 7, k % 11)).collect();
    assert_features_hold(&[5, 256, 257, 1500, 1, 700].map(list));
}

#[test]
fn ids_that_differ_in_any_one_bit_are_other_words() {
    let highest = MOST_IDS as u32 - 1;
    for (id, length) in [(0, 3), (highest, 3), (0, 40), (highest, 40)] {
        for isa in Isa::available() {
            // The translation repeats one id, and each other hypothesis repeats a neighbour of it.
            let others = (0..MOST_IDS.ilog2()).map(|bit| id ^ 1 << bit);
            let ids: Vec<_> =
                [id].into_iter().chain(others).flat_map(|it| vec![it; length]).collect();
            let rows: Vec<_> = (0..ids.len()).step_by(length).map(|at| at..at + length).collect();
            let list_starts = &[0, rows.len()];
            let lists = IdLists { rows, list_starts, first_index: 0, has_lines: true };
            let batch = Batch::of_ids(ids, lists, settings(isa), &mut |_, _| Ok(None)).unwrap();
            let found = compute(&batch, vec!["0-FreqAny".into()], &[1.0]).1.values;
            assert_close(&found, &vec![1.0 / list_starts[1] as f64; length]);
        }
    }
}

#[test]
fn lists_of_one_size_keep_their_own_weights() {
    let list = r#""hypotheses": ["a b", "a c", "d b"], "scores""#;
    let lines = [
        format!("{{{list}: [-1, -2, -3]}}"),
        format!("{{{list}: [-1, -2, -3], \"samples\": true}}"),
        format!("{{{list}: [-1, -5, -6]}}"),
        format!("{{{list}: [-1, -5, -6], \"translation\": \"a c\"}}"),
        format!("{{{list}: null}}"),
    ];
    let lines = lines.each_ref().map(String::as_str);
    for isa in Isa::available() {
        let features = |lines: &[&str]| {
            let mut batch = Batch::of_json(lines);
            batch.settings.isa = isa;
            paper(&batch)
        };
        let alone: Vec<_> = lines.chunks(1).map(features).collect();
        assert!(alone.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(features(&lines), alone.concat(), "{}", isa.name());
    }
}

#[test]
fn sentences_too_long_to_share_a_vector() {
    let sentence = |step| (0..1100).step_by(step).map(|k| format!("w{k} ")).collect::<String>();
    assert_features_hold(&[
        vec![sentence(1), sentence(3), sentence(2)],
        vec![sentence(90), sentence(1)],
    ]);
}

#[test]
fn ids_that_change_after_their_check_spoil_no_later_result() {
    /// It stands for an array that another thread writes to.
    struct Changing([Vec<u32>; 2], AtomicBool);
    impl AsRef<[u32]> for Changing {
        fn as_ref(&self) -> &[u32] {
            &self.0[usize::from(self.1.swap(true, Relaxed))]
        }
    }
    let sound = [vec!["a b c".to_owned(), "a c".to_owned(), "b b c".to_owned()]];
    let before = paper(&text_batch(&sound, None, Isa::PORTABLE));
    for (isa, length) in Isa::available().flat_map(|isa| [3, 40, 90].map(|length| (isa, length))) {
        let wild =
            (0..3 * length as u32).map(|at| at.wrapping_mul(0x9e37_79b9) | 1 << 31).collect();
        let array = Changing([vec![1; 3 * length], wild], AtomicBool::new(false));
        let rows = (0..3).map(|row| row * length..(row + 1) * length).collect();
        let lists = IdLists { rows, list_starts: &[0, 3], first_index: 0, has_lines: true };
        let batch = Batch::of_ids(array, lists, settings(isa), &mut |_, _| Ok(None)).unwrap();
        assert_eq!(paper(&batch).len(), 36 * length);
        assert_eq!(paper(&text_batch(&sound, None, isa)), before);
    }
}

#[test]
fn a_row_outside_its_array_is_refused_with_its_sentence() {
    let rows = vec![0..2, 2..3, 3..5];
    let lists = IdLists { rows, list_starts: &[0, 2, 3], first_index: 7, has_lines: true };
    let error =
        Batch::of_ids([1u32; 4], lists, settings(Isa::PORTABLE), &mut |_, _| Ok(None)).unwrap_err();
    assert_eq!((error.line, error.cause.contains("offsets")), (Some(9), true));
}

#[test]
fn columns_that_are_not_wanted_are_not_computed() {
    let (batch, names) = (Batch::of_json(&[RICH]), LISTS.names(Set::Extended, false));
    let (columns, all) = compute(&batch, names.clone(), &[1.0]);
    let [kept, dropped] =
        ["Margin", "Position"].map(|name| names.iter().position(|it| it == name).unwrap());
    let some = columns
        .only(|place| place == kept)
        .compute(&pools_of(&batch), &Control::default())
        .unwrap();
    assert_eq!(column(&some, kept), column(&all, kept));
    assert_eq!((column(&some, dropped), column(&all, dropped)[1]), (vec![0.0; 3], 0.5));
}

/// The inputs of a corpus that has only lists.
const LISTS: Evidence =
    Evidence { lists: true, source: false, logprobs: false, word_features: 0, meaning: false };
/// A sentence with a source, scores and log-probabilities.
const RICH: &str = r#"{"source": "a b", "scores": [-1, -2, -4],
    "hypotheses": [{"text": "a x c", "token_logprobs": [-1, -2, -3]}, "a y c", "x c d"]}"#;

/// The named columns of a batch. The `scales` multiply the scores, for columns of probabilities.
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
    let all = all_columns(2);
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

#[test]
fn no_two_columns_share_a_name() {
    let all = super::all_columns(2);
    let names: std::collections::BTreeSet<_> = all.iter().map(|it| &it.name).collect();
    assert_eq!(names.len(), all.len());
}
