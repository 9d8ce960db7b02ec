//! Features from the source, and from the lexicon.

use super::spelling::Spelling;
use super::{mean, with_context};
use crate::confidence::features::Rows;
use crate::lexicon::{Lexicon, Support};

fn log(probability: f64) -> f64 {
    (probability + 1e-5).ln()
}

pub(in crate::confidence) fn from_source(rows: &mut Rows, words: &[&str], source: &[&str]) {
    let copied: Vec<_> = words.iter().map(|word| f64::from(source.contains(word))).collect();
    with_context(rows, "Copied", &copied);
    let spellings: Vec<_> = source.iter().map(|word| Spelling::of(word)).collect();
    rows.push(
        format_args!("NearSource"),
        words.iter().map(|it| Spelling::of(it).nearest(&spellings)),
    );
    let ratio = (words.len() + 1) as f64 / (source.len() + 1) as f64;
    rows.constant(format_args!("LengthRatio"), ratio.ln());
}

pub(in crate::confidence) fn from_lexicon(
    rows: &mut Rows,
    words: &[&str],
    source: &[&str],
    lexicon: &Lexicon,
    support: &[Support],
) {
    let each = |value: &dyn Fn(usize) -> f64| (0..words.len()).map(value).collect::<Vec<_>>();
    let ids: Vec<_> = words.iter().map(|word| lexicon.target.id(word)).collect();
    let source_ids: Vec<_> = source.iter().map(|word| lexicon.source.id(word)).collect();
    with_context(rows, "LogIbm1Avg", &each(&|at| log(support[at].mean)));
    with_context(rows, "LogIbm1Max", &each(&|at| log(support[at].max)));

    // A word has met more source words the more often it occurs. That serves for any lexicon.
    let partners = |at: usize| ids[at].map_or(0, |id| lexicon.forward.row(id).0.len()) as f64;
    with_context(rows, "Frequency", &each(&|at| partners(at).ln_1p()));
    let explained = |at: usize, theirs: usize| match source_ids[theirs].zip(ids[at]) {
        Some((theirs, ours)) => lexicon.reverse.get(theirs, ours),
        None => 0.0,
    };
    let reverse: Vec<Vec<_>> = (0..words.len())
        .map(|at| (0..source.len()).map(|it| explained(at, it)).collect())
        .collect();
    with_context(rows, "ReverseMax", &each(&|at| reverse[at].iter().copied().fold(0.0, f64::max)));
    rows.push(format_args!("LogReverseSum"), each(&|at| log(reverse[at].iter().sum())));
    let received = (0..source.len()).map(|theirs| reverse.iter().map(|row| row[theirs]).sum());
    let received: Vec<f64> = received.collect();
    let shares = |at: usize| reverse[at].iter().zip(&received).map(|(own, all)| own / (all + 1e-3));
    rows.push(format_args!("ShareOfSource"), each(&|at| shares(at).fold(0.0, f64::max)));
    rows.constant(
        format_args!("Coverage"),
        mean(&received.iter().map(|&it| log(it)).collect::<Vec<_>>()),
    );

    let place = |at: usize, length: usize| (at as f64 + 0.5) / length as f64;
    let best = |at: usize| support[at].best;
    let off_diagonal =
        |at| best(at).map_or(0.0, |it| place(it, source.len()) - place(at, words.len()));
    rows.push(format_args!("OffDiagonal"), each(&|at| off_diagonal(at).abs()));
    let jump = |from: Option<usize>, to: Option<usize>| match from.zip(to) {
        Some((from, to)) => ((from + 1).abs_diff(to) as f64).ln_1p(),
        None => 1.0,
    };
    rows.push(
        format_args!("JumpBefore"),
        each(&|at| jump(at.checked_sub(1).and_then(best), best(at))),
    );
    rows.push(
        format_args!("JumpAfter"),
        each(&|at| jump(best(at), support.get(at + 1).and_then(|it| it.best))),
    );
    let rarity = |theirs: usize| source_ids[theirs].map_or(0, |id| lexicon.reverse.row(id).0.len());
    rows.push(
        format_args!("SourceFrequency"),
        each(&|at| (best(at).map_or(0, rarity) as f64).ln_1p()),
    );
}
