//! More features from the list.

use foldhash::HashMap;

use super::spelling::Spelling;
use super::{context, with_context};
use crate::confidence::features::Rows;
use crate::confidence::posteriors::Sums;
use crate::confidence::rivals::{Place, Rival, tally};
use crate::lists::Weighting;
use crate::lists::{Batch, Sentence};

/// Fixed score scales, beside the one that training picks.
pub(in crate::confidence) const SCALES: [f64; 3] = [0.3, 3.0, 30.0];
/// Rivals come from the top of a list only, so that they cost the same at any depth.
const DEPTH: usize = 32;

/// The weightings of `sums` are `Prob`, `Rank`, `Freq`, and then one for each of the `SCALES`.
pub(in crate::confidence) fn from_list(
    rows: &mut Rows,
    batch: &Batch,
    sentence: &Sentence,
    words: &[&str],
    sums: &Sums,
) {
    let column =
        |weighting, method, history| sums.get(weighting, method, history).collect::<Vec<_>>();
    for (method, name) in [(0, "Lev"), (2, "Any")] {
        for (weighting, scale) in (3..).zip(SCALES) {
            rows.push(format_args!("Scale{scale}:{name}"), sums.get(weighting, method, 0));
        }
        let by_history = [0, 1, 2, 3].map(|history| column(1, method, history));
        // A word with n words to its right is the nth next word with its history.
        for reach in 1..=3 {
            let shifted = (0..words.len()).map(|at| {
                let reach = reach.min(words.len() - 1 - at);
                by_history[reach][at + reach]
            });
            rows.push(format_args!("Right{reach}:Rank{name}"), shifted);
        }
        context(rows, &format!("0-Rank{name}"), &by_history[0]);
    }
    context(rows, "1-FreqAny", &column(2, 2, 1));
    from_rivals(rows, batch, sentence, words);
    rows.constant(format_args!("Hypotheses"), (sentence.hypotheses.len() as f64).ln_1p());
}

fn from_rivals(rows: &mut Rows, batch: &Batch, sentence: &Sentence, words: &[&str]) {
    let weights = Weighting::Rank.weights(sentence);
    let weights = &weights[..weights.len().min(DEPTH)];
    let found = tally(batch, sentence, weights);
    let each = |value: &dyn Fn(&Place) -> f64| found.places.iter().map(value).collect::<Vec<_>>();
    let surprise = |share: f64| if share > 0.0 { -share * share.ln() } else { 0.0 };
    let shares = |place: &Place| place.rivals.iter().map(|it| it.posterior).collect::<Vec<_>>();
    with_context(
        rows,
        "Entropy",
        &each(&|it| shares(it).into_iter().chain([it.own]).map(surprise).sum()),
    );
    rows.push(
        format_args!("Margin"),
        each(&|it| it.own - shares(it).into_iter().fold(0.0, f64::max)),
    );
    let first_drop =
        |it: &Place| it.rivals.first().map_or(0.0, |it| 1.0 / (1.0 + it.found_at.0 as f64).sqrt());
    rows.push(format_args!("FirstDrop"), each(&first_drop));
    let dropped =
        |it: &Place| it.rivals.iter().find(|it| it.word.is_empty()).map_or(0.0, |it| it.posterior);
    rows.push(format_args!("Deleted"), each(&dropped));
    rows.push(format_args!("InsertedBefore"), found.insertions.iter().copied());
    rows.push(format_args!("InsertedAfter"), found.insertions[1..].iter().copied());

    let spellings: Vec<_> = words.iter().map(|word| Spelling::of(word)).collect();
    let near = found.places.iter().zip(&spellings).map(|(place, own)| {
        let like = |it: &Rival| it.posterior * own.likeness(Spelling::of(it.word));
        place.own + place.rivals.iter().map(like).sum::<f64>()
    });
    rows.push(format_args!("NearLev"), near);
    let mut others = HashMap::default();
    let rivals = found.places.iter().flat_map(|place| &place.rivals);
    rivals.for_each(|it| _ = others.entry(it.word).or_insert_with(|| Spelling::of(it.word)));
    let nearest = words.iter().zip(&spellings).map(|(word, own)| {
        let others = others.iter().filter(|(other, _)| *other != word);
        others.map(|(_, &other)| own.likeness(other)).fold(0.0, f64::max)
    });
    rows.push(format_args!("NearestRival"), nearest);
}
