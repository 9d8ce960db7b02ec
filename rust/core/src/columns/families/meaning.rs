//! Each word's support in the source and in the pool, by an encoder's vectors.

use std::ops::Range;

use crate::columns::column::{Need, Set, Table};
use crate::columns::judged::{Judged, Work, greatest, mean};
use crate::lists::vectors::Best;
use crate::meaning::{Coverage, Matches, encoded_others};
use crate::text::script::script_of;

/// A value for each of the translation's pieces. It is empty where an input is missing.
type Pieces = Vec<f64>;

#[derive(Default)]
struct Sense {
    /// Each word's pieces.
    words: Vec<Range<usize>>,
    source: Option<Matches>,
    others: Vec<(Matches, f32)>,
    shortfall: Pieces,
    stranded: Pieces,
    renamed: Vec<f64>,
    /// How much better the others are supported by the source, and cover it.
    behind: [f64; 2],
    gap: f64,
}

impl Work for Sense {
    fn of(judged: &Judged) -> Self {
        let Some(own) = judged.batch.encoded(judged.passage()) else { return Self::default() };
        let pool = judged.pool();
        let against = |(other, share)| (Matches::kept(judged.batch, own, other), share);
        let sense = Self {
            words: judged.batch.spans(judged.passage()).iter().map(|it| own.within(it)).collect(),
            others: encoded_others(judged.batch, pool).into_iter().map(against).collect(),
            ..Self::default()
        };
        let Some(coverage) = Coverage::of(judged.batch, judged.sentence, pool) else {
            return sense;
        };
        let (ours, theirs) = (coverage.matches.own(), coverage.matches.other());
        let lost = |piece: usize| f64::from(coverage.shortfall(|it| it.other()[piece].contrast));
        let mut stranded = vec![0f64; ours.len()];
        for (piece, best) in theirs.iter().enumerate() {
            stranded[best.piece] = stranded[best.piece].max(lost(piece));
        }
        let means = |side: usize| coverage.shortfall(|it| it.means(|it| it.contrast)[side]).into();
        Self {
            shortfall: ours.iter().map(|it| lost(it.piece)).collect(),
            stranded,
            renamed: renamed(judged, &sense.words, &coverage),
            behind: [means(0), means(1)],
            gap: f64::from(coverage.gap().1).ln_1p(),
            source: Some(coverage.matches),
            ..sense
        }
    }
}

/// How far each word's spelling is from that of the number or name that it is aligned with.
fn renamed(judged: &Judged, words: &[Range<usize>], coverage: &Coverage) -> Vec<f64> {
    let spans = judged.sentence.source.map(|source| judged.batch.spans(source)).unwrap_or_default();
    judged.each(|at| {
        let pieces = coverage.matches.own()[words[at].clone()].iter().filter(|it| it.is_mutual);
        let Some(best) = pieces.max_by(|a, b| a.contrast.total_cmp(&b.contrast)) else {
            return 0.0;
        };
        let start = coverage.source.pieces[best.piece].start;
        let place = spans.partition_point(|it| it.end <= start);
        let (ours, theirs) =
            (judged.words[at], spans.get(place).map_or("", |it| &coverage.text[it.clone()]));
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        let is_name = place > 0
            && at > 0
            && [ours, theirs].iter().all(|it| it.starts_with(char::is_uppercase));
        if is_number(ours) && is_number(theirs) {
            let digits = |word: &str| word.replace(|c: char| !c.is_ascii_digit(), "");
            (digits(ours) != digits(theirs)).into()
        } else if is_name
            && script_of(ours) == script_of(theirs)
            && ours.len().max(theirs.len()) < 64
        {
            1.0 - strsim::normalized_levenshtein(ours, theirs)
        } else {
            0.0
        }
    })
}

fn by_word(
    of: fn(&[f64]) -> f64,
    pieces: impl Fn(&Sense) -> Pieces,
) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| {
        let sense = judged.work::<Sense>();
        match pieces(&sense) {
            pieces if pieces.is_empty() => judged.constant(0.0),
            pieces => judged.each(|at| of(&pieces[sense.words[at].clone()])),
        }
    }
}

fn worst(values: &[f64]) -> f64 {
    greatest(values.iter().copied())
}

fn in_source(value: fn(&Best) -> f32) -> impl Fn(&Sense) -> Pieces + Copy {
    move |it| it.source.iter().flat_map(Matches::own).map(|it| (1.0 - value(it)).into()).collect()
}

fn in_others(value: fn(&Best) -> f32, any: bool) -> impl Fn(&Sense) -> Pieces + Copy {
    move |sense| {
        let wanting = |piece: usize| {
            let all = sense.others.iter().map(|(other, share)| (value(&other.own()[piece]), share));
            1.0 - if any {
                all.map(|it| it.0).fold(0.0, f32::max)
            } else {
                all.map(|it| it.0 * it.1).sum()
            }
        };
        (0..sense.others.first().map_or(0, |it| it.0.own().len()))
            .map(|it| wanting(it).into())
            .collect()
    }
}

fn less_mean(pieces: impl Fn(&Sense) -> Pieces) -> impl Fn(&Sense) -> Pieces {
    move |sense| {
        let own = pieces(sense);
        let usual = mean(&own);
        own.into_iter().map(|it| it - usual).collect()
    }
}

fn overall(value: fn(&Sense) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| judged.constant(value(&judged.work::<Sense>()))
}

/// How far each piece's place in the source is from where its neighbours' would put it.
fn displaced(it: &Sense) -> Pieces {
    let own = it.source.as_ref().map_or(&[][..], Matches::own);
    let jump = |a: usize, b: usize| Some(own.get(a)?.piece.abs_diff(own.get(b)?.piece));
    let least = |at: usize| jump(at, at + 1).into_iter().chain(jump(at.wrapping_sub(1), at)).min();
    (0..own.len()).map(|at| (least(at).unwrap_or(0) as f64).ln_1p()).collect()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Meaning, &[Need::Meaning]);
    let [cosine, contrast]: [fn(&Best) -> f32; 2] = [|it| it.cosine, |it| it.contrast];
    let (unsourced, ungrounded) = (in_source(cosine), in_source(contrast));
    table.add_with_context(
        "Unsourced",
        "One less its best cosine in the source",
        by_word(mean, unsourced),
    );
    table.add_with_context(
        "Ungrounded",
        "The same, with each text's mean vector mostly taken out",
        by_word(mean, ungrounded),
    );
    table.add_with_context(
        "Unvouched",
        "Unsourced, where there is no other output",
        by_word(mean, move |it| if it.others.is_empty() { unsourced(it) } else { Vec::new() }),
    );
    table.add("WorstUngrounded", "That of its worst piece", by_word(worst, ungrounded));
    table.add(
        "OddlyUnsourced",
        "Unsourced, less the sentence's mean",
        by_word(mean, less_mean(unsourced)),
    );
    table.add(
        "OddlyUngrounded",
        "Ungrounded, less the sentence's mean",
        by_word(mean, less_mean(ungrounded)),
    );
    table.add_with_context(
        "Unaligned",
        "Whether its best match in the source has a better one",
        by_word(mean, in_source(|it| it.is_mutual.into())),
    );
    table.add(
        "Displaced",
        "The log of how far that match is from its neighbours' matches",
        by_word(mean, displaced),
    );
    table.add_with_context(
        "Shortfall",
        "How much better the others cover that match",
        by_word(mean, |it| it.shortfall.clone()),
    );
    table.add_with_context(
        "Stranded",
        "The most of that, for any source piece whose best match it is",
        by_word(worst, |it| it.stranded.clone()),
    );
    table.add("Renamed", "How unlike the aligned number or name it is spelt", |judged| {
        let sense = judged.work::<Sense>();
        judged.each(|at| sense.renamed.get(at).copied().unwrap_or(0.0))
    });
    let (unmeant, unechoed) = (in_others(cosine, false), in_others(contrast, false));
    table.add_with_context(
        "Unmeant",
        "One less its mean best cosine in the others",
        by_word(mean, unmeant),
    );
    table.add_with_context(
        "Unechoed",
        "The same, with each text's mean vector mostly taken out",
        by_word(mean, unechoed),
    );
    table.add("WorstUnechoed", "That of its worst piece", by_word(worst, unechoed));
    table.add(
        "UnmeantByAny",
        "One less its best cosine in any other",
        by_word(mean, in_others(cosine, true)),
    );
    table.add(
        "OddlyUnmeant",
        "Unmeant, less the sentence's mean",
        by_word(mean, less_mean(unmeant)),
    );
    table.add(
        "HasSource",
        "Whether there is a source with vectors",
        overall(|it| it.source.is_some().into()),
    );
    table.add(
        "Uncovered",
        "The mean of Ungrounded for the source's pieces in the translation",
        overall(|it| it.source.as_ref().map_or(0.0, |it| (1.0 - it.covered()).into())),
    );
    table.add(
        "SourceGap",
        "The log of the length of the longest stretch that nothing translates",
        overall(|it| it.gap),
    );
    table.add(
        "LessGrounded",
        "How much better the source supports the others",
        overall(|it| it.behind[0]),
    );
    table.add(
        "LessCovering",
        "How much better the others cover the source",
        overall(|it| it.behind[1]),
    );
}
