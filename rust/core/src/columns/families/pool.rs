//! How far the other translations in a pool bear each word out.

use crate::columns::column::{Set, Table};
use crate::columns::judged::{Judged, mean};
use crate::pool::{Agreement, WordSupport};

/// How much support is wanting, so that a word with no pool has 0.
fn wanting(support: impl Fn(&WordSupport) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| {
        let words = &judged.pool().agreement.words;
        judged.each(|at| words.get(at).map_or(0.0, |word| (1.0 - support(word)).max(0.0).into()))
    }
}

fn overall(value: fn(&Agreement) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| {
        let agreement = &judged.pool().agreement;
        judged.constant(if agreement.words.is_empty() { 0.0 } else { value(agreement).into() })
    }
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    for (order, size) in ["Short", "Middle", "Long", "Longest"].into_iter().enumerate() {
        let grams = format!("{} character n-grams", size.to_lowercase());
        let meaning = format!("The others' mean share that lacks the {grams} that touch it");
        let name = format!("Unshared{size}");
        let values = table.add(&name, &meaning, wanting(move |it| it.mean[order]));
        if order < 2 {
            table.context(&name, values);
        }
        let meaning = format!("The others' share that lacks the best of the {grams} over it");
        table.add(&format!("Unmatched{size}"), &meaning, wanting(move |it| it.best[order]));
    }
    table.add_with_context(
        "UnsharedWord",
        "The others' share that lacks it",
        wanting(|it| it.word),
    );
    table.add("UnsharedStem", "The others' share that lacks its start", wanting(|it| it.stem));
    table.add("Disputed", "Whether any other lacks it, or the middle n-grams over it", |judged| {
        let own = wanting(|it| it.word.min(it.best[1]))(judged);
        let is_alone = judged.pool().agreement.words.is_empty();
        judged.each(|at| (is_alone || own[at] > 1e-3).into())
    });
    table.add("StandsOut", "UnsharedMiddle, less the sentence's mean", |judged| {
        let own = wanting(|it| it.mean[1])(judged);
        let usual = mean(&own);
        judged.each(|at| own[at] - usual)
    });
    let against = |support: fn(&WordSupport) -> f32, of: fn(f64, f64) -> f64| {
        move |judged: &Judged| {
            let discord = 1.0 - f64::from(judged.pool().agreement.mutual_likeness);
            wanting(support)(judged).into_iter().map(|own| of(own, discord)).collect()
        }
    };
    table.add(
        "Dissent",
        "UnsharedWord, times the others' likeness",
        against(|it| it.word, |own, discord| own * (1.0 - discord)),
    );
    table.add(
        "Oddness",
        "UnsharedMiddle over Discord",
        against(|it| it.mean[1], |own, discord| own / (discord + 0.1)),
    );
    table.add(
        "Unique",
        "The cube of UnsharedLongest",
        against(|it| it.mean[3], |own, _| own.powi(3)),
    );
    table.add("OddPunctuation", "UnsharedWord, if it has no letter or digit", |judged| {
        let own = wanting(|it| it.word)(judged);
        judged
            .each(|at| if judged.words[at].contains(char::is_alphanumeric) { 0.0 } else { own[at] })
    });
    table.add("Alone", "Whether there is no other", |judged| {
        judged.constant(judged.pool().agreement.words.is_empty().into())
    });
    table.add(
        "Distance",
        "How unlike the others the sentence is",
        overall(|it| 1.0 - it.mean_likeness),
    );
    table.add(
        "LeastDistance",
        "How unlike the nearest other it is",
        overall(|it| {
            let others = it.likeness.iter().zip(&it.shares).filter(|it| *it.1 > 0.0);
            1.0 - others.map(|it| *it.0).fold(0.0, f32::max)
        }),
    );
    table.add(
        "Discord",
        "How unlike each other the others are",
        overall(|it| 1.0 - it.mutual_likeness),
    );
    table.add("Isolation", "How unlike its own nearest each other is", overall(|it| it.isolation));
    table.add(
        "NovelWords",
        "The share of words that only one of the others has",
        overall(|it| it.novelty[0]),
    );
    table.add("NovelGrams", "The same for the longest n-grams", overall(|it| it.novelty[1]));
    table.add(
        "Variety",
        "How far Isolation is above 0.2, times the decimal log of the number of others",
        overall(|it| (it.isolation - 0.2).max(0.0) * it.others.log10().max(0.2)),
    );
    table.add(
        "Astray",
        "How far Outlier is above 0.15",
        overall(|it| (it.mutual_likeness - it.mean_likeness - 0.15).max(0.0)),
    );
    table.add(
        "WrongScript",
        "Whether most of the others are in another script",
        overall(|it| it.odd_script.is_some().into()),
    );
    table.add(
        "Outlier",
        "Distance, less Discord",
        overall(|it| it.mutual_likeness - it.mean_likeness),
    );
    table.add(
        "Lacking",
        "The share of what the others agree on that it lacks",
        overall(|it| it.lacking),
    );
    table.add(
        "Excess",
        "The log of its length over the others'",
        overall(|it| ((it.length + 5.0) / (it.median_length + 5.0)).ln().clamp(-1.0, 1.0)),
    );
    table.add(
        "Others",
        "The log of the number of others, with near copies as one",
        overall(|it| it.others.ln_1p()),
    );
}
