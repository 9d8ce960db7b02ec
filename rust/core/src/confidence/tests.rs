use super::{Head, Model, Report, Request, gaps};
use crate::checks::pools_of;
use crate::classify::{Bayes, Calibration, Forest, Linear, Node, Scorer, WordRates};
use crate::columns::{Columns, Features, Recipe};
use crate::control::Control;
use crate::error::Result;
use crate::lists::Batch;
use crate::pls::Design;
use crate::text::Tokenizer;

const LIST: &str = r#"{"hypotheses": ["ü b c", "ü x c", "ü x c", "ü c"]}"#;

fn linear(weights: &[f64], intercept: f64, interactions: bool) -> Linear {
    Linear { weights: weights.to_vec(), intercept, interactions }
}

fn model(tokenizer: Option<Tokenizer>, words: Scorer, gaps: Option<Scorer>) -> Result<Model> {
    let recipe = Recipe { names: vec!["0-FreqLev".into()], scales: vec![1.0], ..Recipe::default() };
    let calibration = Calibration { slope: 1.0, intercept: 0.0 };
    let head = |scorer| Head { scorer, calibration, threshold: 0.5 };
    Model::new(tokenizer, Columns::new(recipe)?, head(words), gaps.map(head), None)
}

fn judged(words: Scorer, gaps: Option<Scorer>, wanted: Request, lines: &[&str]) -> Vec<Report> {
    let model = model(None, words, gaps).unwrap();
    model.judge(&pools_of(&Batch::of_json(lines)), wanted, &Control::default()).unwrap()
}

fn verdicts(words: Scorer) -> Vec<bool> {
    judged(words, None, Request::default(), &[LIST])[0].words.iter().map(|it| it.ok).collect()
}

fn agreement() -> Scorer {
    Scorer::Linear(linear(&[4.0], -2.0, false))
}

#[test]
fn a_report_has_confidences_places_and_alternatives() {
    let wanted = Request { alternatives: true, ..Request::default() };
    let report = &judged(agreement(), None, wanted, &[LIST])[0];
    let found: Vec<_> = report.words.iter().map(|it| (it.start, it.confidence)).collect();
    assert_eq!(found, [(0, 0.880797), (2, 0.268941), (4, 0.880797)]);
    assert_eq!((report.spans.len(), report.spans[0].start, report.spans[0].end), (1, 2, 3));
    let others = report.words[1].alternatives.iter().flatten();
    let others: Vec<_> = others.map(|it| (it.word.as_str(), it.posterior)).collect();
    assert_eq!(others, [("x", 0.5), ("", 0.25)]);
    assert!(report.words[0].alternatives.is_none());
}

#[test]
fn a_calls_threshold_replaces_the_models() {
    let wanted = Request { threshold: Some(0.2), ..Request::default() };
    assert!(judged(agreement(), None, wanted, &[LIST])[0].spans.is_empty());
}

#[test]
fn every_kind_of_scorer_doubts_the_odd_word() {
    let rows = Design { values: &[0.0f32, 0.2, 0.9, 1.0], columns: 1, interactions: false };
    let (words, correct) = (["p", "q", "r", "s"], [false, false, true, true]);
    let node = |number, children| Node { feature: 0, number, children };
    let nodes = vec![node(0.5, [1, 2]), node(-1.0, [0, 0]), node(1.0, [0, 0])];
    let (forest, rates) =
        (Forest::new(nodes, vec![0], 3).unwrap(), WordRates::fit(&words, &correct));
    for scorer in [
        Scorer::Linear(linear(&[0.0, 4.0], -1.0, true)),
        Scorer::Bayes(Bayes::fit(rows, &words, (&correct, &vec![true; words.len()]), (2, 0.5, 5))),
        Scorer::Boosted(forest, rates.0, linear(&[0.0], 0.0, false)),
    ] {
        assert_eq!(verdicts(scorer), [true, false, true]);
    }
}

#[test]
fn each_sentence_gets_its_own_gaps() {
    let at_the_end = Scorer::Linear(linear(&[0.0, 0.0, 0.0, -2.0], 1.0, false));
    let wanted = Request { gaps: true, ..Request::default() };
    let reports = judged(agreement(), Some(at_the_end), wanted, &[r#"{"hypotheses": []}"#, LIST]);
    let gaps = |at: usize| reports[at].gaps.iter().flatten().map(|it| it.ok).collect::<Vec<_>>();
    assert_eq!([gaps(0), gaps(1)], [vec![false], vec![true, true, true, false]]);
    assert!(reports[0].low_evidence && reports[0].expected_error == 1.0);
}

#[test]
fn a_gap_has_the_rows_on_its_two_sides() {
    let found = gaps::features(&Features { values: vec![5.0, 7.0], width: 1, offsets: vec![0, 2] });
    assert_eq!(found.values, [[0., 5., 1., 0.], [5., 7., 0., 0.], [7., 0., 0., 1.]].concat());
    assert_eq!(gaps::words(&["a", "b"], &[0, 0, 2], &""), ["", "a", "b", ""]);
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    assert!(model(None, Scorer::Linear(linear(&[1.0, 1.0], 0.0, false)), None).is_err());
    assert!(model(None, agreement(), Some(agreement())).is_err());
    let folded =
        model(Some(Tokenizer { lowercase: true, ..Default::default() }), agreement(), None);
    let batch = Batch::of_json(&[LIST]);
    assert!(
        folded.unwrap().judge(&pools_of(&batch), Request::default(), &Control::default()).is_err()
    );
}
