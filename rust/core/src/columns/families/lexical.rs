//! What the lexicon says of each word and the source.

use crate::columns::column::{Need, Set, Table};
use crate::columns::judged::{Judged, Work, greatest, mean};
use crate::lexicon::{Lexicon, Support};

const NEEDS: &[Need] = &[Need::Source, Need::Lexicon];

fn log(probability: f64) -> f64 {
    (probability + 1e-5).ln()
}

fn lexicon<'a>(judged: &Judged<'a>) -> &'a Lexicon {
    judged.lexicon.expect("the columns declare that they need it")
}

struct Forward(Vec<Support>);

impl Work for Forward {
    fn of(it: &Judged) -> Self {
        Self(lexicon(it).forward_support(&it.source, it.words))
    }
}

fn forward(value: fn(&Support) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |it| it.work::<Forward>().0.iter().map(value).collect()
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
    fn of(it: &Judged) -> Self {
        let (lexicon, zeros) = (lexicon(it), it.constant(0.0));
        let ids: Vec<_> = it.words.iter().map(|word| lexicon.target.id(word)).collect();
        let mut found =
            Self { max: zeros.clone(), sum: zeros.clone(), share: zeros, received: Vec::new() };
        // A source word at a time, so that memory is in step with the length and not its square.
        for theirs in it.source.iter().map(|word| lexicon.source.id(word)) {
            let explained = it.each(|at| {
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
fn best(it: &Judged) -> Vec<Option<usize>> {
    it.work::<Forward>().0.iter().map(|support| support.best).collect()
}

/// For each gap, how far the source position jumps across it.
fn jumps(it: &Judged) -> Vec<f64> {
    let best = best(it);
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
    table.add_with_context("Frequency", "The log of the number of source words it has met", |it| {
        let partners = |id| lexicon(it).forward.row(id).0.len() as f64;
        it.each(|at| lexicon(it).target.id(it.words[at]).map_or(0.0, partners).ln_1p())
    });
    table.add_with_context("ReverseMax", "The highest probability it gives a source word", |it| {
        it.work::<Reverse>().max.clone()
    });
    table.add("LogReverseSum", "The log of the probability it gives all source words", |it| {
        it.work::<Reverse>().sum.iter().copied().map(log).collect()
    });
    table.add("ShareOfSource", "Its largest share in explaining a source word", |it| {
        it.work::<Reverse>().share.clone()
    });
    table.add("Coverage", "How well the sentence explains the source words", |it| {
        let logs: Vec<_> = it.work::<Reverse>().received.iter().copied().map(log).collect();
        it.constant(mean(&logs))
    });
    table.add("OffDiagonal", "How far its best source word lies from its own place", |it| {
        let (best, place) =
            (best(it), |at: usize, of: &[&str]| (at as f64 + 0.5) / of.len() as f64);
        it.each(|at| best[at].map_or(0.0, |to| place(to, &it.source) - place(at, it.words)).abs())
    });
    table.add("JumpBefore", "The jump in the source from the word before", |it| {
        jumps(it)[..it.words.len()].to_vec()
    });
    table.add("JumpAfter", "The jump in the source to the word after", |it| jumps(it).split_off(1));
    table.add("SourceFrequency", "Frequency, for its best source word", |it| {
        let partners = |id| lexicon(it).reverse.row(id).0.len() as f64;
        let ids = best(it).into_iter().map(|best| lexicon(it).source.id(it.source[best?]));
        ids.map(|id| id.map_or(0.0, partners).ln_1p()).collect()
    });
}
