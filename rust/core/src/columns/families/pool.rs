//! How far the other translations in a pool bear each word out.

use crate::columns::column::{Set, Table};
use crate::columns::judged::{Judged, Work, mean};
use crate::pool::{Pool, Standing, WordSupport};

struct Among {
    standing: Standing,
}

impl Work for Among {
    fn of(it: &Judged) -> Self {
        Self { standing: Pool::of(it.batch, it.sentence).standing.into_owned() }
    }
}

/// How much support is wanting, so that a word with no pool has 0.
fn wanting(support: impl Fn(&WordSupport) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |it| {
        let words = &it.work::<Among>().standing.words;
        it.each(|at| words.get(at).map_or(0.0, |word| (1.0 - support(word)).max(0.0).into()))
    }
}

fn overall(value: fn(&Standing) -> f32) -> impl Fn(&Judged) -> Vec<f64> {
    move |it| {
        let standing = &it.work::<Among>().standing;
        it.constant(if standing.words.is_empty() { 0.0 } else { value(standing).into() })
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
    table.add("Disputed", "Whether any other lacks it, or the middle n-grams over it", |it| {
        let own = wanting(|it| it.word.min(it.best[1]))(it);
        let is_alone = it.work::<Among>().standing.words.is_empty();
        it.each(|at| (is_alone || own[at] > 1e-3).into())
    });
    table.add("StandsOut", "UnsharedMiddle, less the sentence's mean", |it| {
        let own = wanting(|it| it.mean[1])(it);
        let usual = mean(&own);
        it.each(|at| own[at] - usual)
    });
    let against = |support: fn(&WordSupport) -> f32, of: fn(f64, f64) -> f64| {
        move |it: &Judged| {
            let discord = 1.0 - f64::from(it.work::<Among>().standing.accord);
            wanting(support)(it).into_iter().map(|own| of(own, discord)).collect()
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
    table.add("OddPunctuation", "UnsharedWord, if it has no letter or digit", |it| {
        let own = wanting(|it| it.word)(it);
        it.each(|at| if it.words[at].contains(char::is_alphanumeric) { 0.0 } else { own[at] })
    });
    table.add("Alone", "Whether there is no other", |it| {
        it.constant(it.work::<Among>().standing.words.is_empty().into())
    });
    table.add("Distance", "How unlike the others the sentence is", overall(|it| 1.0 - it.nearness));
    table.add(
        "LeastDistance",
        "How unlike the nearest other it is",
        overall(|it| {
            let others = it.likeness.iter().zip(&it.shares).filter(|it| *it.1 > 0.0);
            1.0 - others.map(|it| *it.0).fold(0.0, f32::max)
        }),
    );
    table.add("Discord", "How unlike each other the others are", overall(|it| 1.0 - it.accord));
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
        overall(|it| (it.accord - it.nearness - 0.15).max(0.0)),
    );
    table.add(
        "WrongScript",
        "Whether most of the others are in another script",
        overall(|it| it.odd_script.is_some().into()),
    );
    table.add("Outlier", "Distance, less Discord", overall(|it| it.accord - it.nearness));
    table.add(
        "Lacking",
        "The share of what the others agree on that it lacks",
        overall(|it| it.lacking),
    );
    table.add(
        "Excess",
        "The log of its length over the others'",
        overall(|it| ((it.heft + 5.0) / (it.usual_heft + 5.0)).ln().clamp(-1.0, 1.0)),
    );
    table.add(
        "Others",
        "The log of the number of others, with near copies as one",
        overall(|it| it.others.ln_1p()),
    );
}
