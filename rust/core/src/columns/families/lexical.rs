//! What the lexicon says of each word and the source.

use crate::columns::column::{Need, Set, Table};
use crate::columns::judged::{Judged, Work, greatest, mean};
use crate::lexicon::{Lexicon, Support};

const NEEDS: &[Need] = &[Need::Source, Need::Lexicon];

fn log(probability: f64) -> f64 {
    (probability + 1e-5).ln()
}

fn lexicon<'a>(judged: &Judged<'a, '_>) -> &'a Lexicon {
    judged.lexicon.expect("the columns declare that they need it")
}

struct Forward(Vec<Support>);

impl Work for Forward {
    fn of(judged: &Judged) -> Self {
        Self(lexicon(judged).forward_support(&judged.source, judged.words))
    }
}

fn forward(value: fn(&Support) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| judged.work::<Forward>().0.iter().map(value).collect()
}

/// From p(source word | word).
struct Reverse {
    /// For each word.
    max: Vec<f64>,
    sum: Vec<f64>,
    share: Vec<f64>,
    /// For each source word.
    received: Vec<f64>,
}

impl Work for Reverse {
    fn of(judged: &Judged) -> Self {
        let (lexicon, zeros) = (lexicon(judged), judged.constant(0.0));
        let ids: Vec<_> = judged.words.iter().map(|word| lexicon.target.id(word)).collect();
        let mut found =
            Self { max: zeros.clone(), sum: zeros.clone(), share: zeros, received: Vec::new() };
        // A source word at a time, so that memory is in step with the length and not its square.
        for theirs in judged.source.iter().map(|word| lexicon.source.id(word)) {
            let explained = judged.each(|at| {
                theirs.zip(ids[at]).map_or(0.0, |(theirs, ours)| lexicon.reverse.get(theirs, ours))
            });
            let received: f64 = explained.iter().sum();
            for (at, own) in explained.into_iter().enumerate() {
                found.max[at] = greatest([found.max[at], own]);
                found.share[at] = greatest([found.share[at], own / (received + 1e-3)]);
                found.sum[at] += own;
            }
            found.received.push(received);
        }
        found
    }
}

/// The position of the source word that best explains each word.
fn best(judged: &Judged) -> Vec<Option<usize>> {
    judged.work::<Forward>().0.iter().map(|support| support.best).collect()
}

/// For each gap, how far the source position jumps across it.
fn jumps(judged: &Judged) -> Vec<f64> {
    let best = best(judged);
    let inner = best.windows(2).map(|pair| {
        pair[0].zip(pair[1]).map_or(1.0, |(from, to)| ((from + 1).abs_diff(to) as f64).ln_1p())
    });
    [1.0].into_iter().chain(inner).chain([1.0]).collect()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Paper, NEEDS);
    table.add("Ibm1Avg", "Its mean probability given each source word", forward(|it| it.mean));
    table.add("Ibm1Max", "Its highest probability given a source word", forward(|it| it.max));

    table.begin(Set::Extended, NEEDS);
    table.add_with_context("LogIbm1Avg", "The log of Ibm1Avg", forward(|it| log(it.mean)));
    table.add_with_context("LogIbm1Max", "The log of Ibm1Max", forward(|it| log(it.max)));
    // A word has met more source words the more often it occurs. That serves for any lexicon.
    table.add_with_context(
        "Frequency",
        "The log of the number of source words it has met",
        |judged| {
            let partners = |id| lexicon(judged).forward.row(id).0.len() as f64;
            judged.each(|at| {
                lexicon(judged).target.id(judged.words[at]).map_or(0.0, partners).ln_1p()
            })
        },
    );
    table.add_with_context(
        "ReverseMax",
        "The highest probability it gives a source word",
        |judged| judged.work::<Reverse>().max.clone(),
    );
    table.add("LogReverseSum", "The log of the probability it gives all source words", |judged| {
        judged.work::<Reverse>().sum.iter().copied().map(log).collect()
    });
    table.add("ShareOfSource", "Its largest share in explaining a source word", |judged| {
        judged.work::<Reverse>().share.clone()
    });
    table.add("Coverage", "How well the sentence explains the source words", |judged| {
        let logs: Vec<_> = judged.work::<Reverse>().received.iter().copied().map(log).collect();
        judged.constant(mean(&logs))
    });
    table.add("OffDiagonal", "How far its best source word lies from its own place", |judged| {
        let (best, place) =
            (best(judged), |at: usize, of: &[&str]| (at as f64 + 0.5) / of.len() as f64);
        judged.each(|at| {
            best[at].map_or(0.0, |to| place(to, &judged.source) - place(at, judged.words)).abs()
        })
    });
    table.add("JumpBefore", "The jump in the source from the word before", |judged| {
        jumps(judged)[..judged.words.len()].to_vec()
    });
    table.add("JumpAfter", "The jump in the source to the word after", |judged| {
        jumps(judged).split_off(1)
    });
    table.add("SourceFrequency", "Frequency, for its best source word", |judged| {
        let partners = |id| lexicon(judged).reverse.row(id).0.len() as f64;
        let ids =
            best(judged).into_iter().map(|best| lexicon(judged).source.id(judged.source[best?]));
        ids.map(|id| id.map_or(0.0, partners).ln_1p()).collect()
    });
}
