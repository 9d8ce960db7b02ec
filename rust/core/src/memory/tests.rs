use std::collections::HashMap;

use super::counts::{Bag, Counts};
use super::links::explained;
use super::{Memory, Sample};
use crate::control::Control;
use crate::lists::Batch;
use crate::text::Stemmed;

/// Pairs of an invented language, in which `sN` is translated as `tN`. Digits are spelt as letters.
fn invented(count: usize) -> Vec<[String; 2]> {
    let word = |prefix: char, number: usize| {
        let letters = number.to_string().into_bytes().into_iter().map(|it| char::from(it + 49));
        format!("{prefix}{} ", letters.collect::<String>())
    };
    let numbers = |pair: usize| (1..7).map(move |at| (pair * pair * at + pair / at + at) % 61);
    (0..count)
        .map(|pair| ['s', 't'].map(|side| numbers(pair).map(|it| word(side, it)).collect()))
        .collect()
}

fn trained(pairs: &[[String; 2]]) -> (Counts, Vec<[Bag; 2]>) {
    let mut counts = Counts::default();
    let bags: Vec<_> =
        pairs.iter().map(|it| counts.add(&it.each_ref().map(|it| Stemmed::of(it)))).collect();
    counts.train(&bags, 1, &Control::default()).unwrap();
    (counts, bags)
}

fn batch_of(pairs: &[[String; 2]]) -> Batch {
    let lines = pairs.iter().map(|[source, target]| {
        serde_json::json!({"source": source, "hypotheses": [target]}).to_string()
    });
    let lines: Vec<_> = lines.collect();
    Batch::of_json(&lines.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn taking_a_pair_out_equals_summing_the_others() {
    let (counts, bags) = trained(&invented(80));
    // The twin is the pair itself, and then another pair with some of its words.
    for (judged, twin) in [(3, 3), (40, 40), (3, 4), (17, 9)] {
        let (mut linked, mut explains) = (HashMap::new(), HashMap::new());
        for (_, pair) in bags.iter().enumerate().filter(|(at, _)| *at != twin) {
            let links = counts.links(pair);
            for (link, share) in links.iter().zip(counts.shares(pair, &links).links) {
                let [source, target] = [0, 1].map(|side| pair[side][link.places()[side]].0);
                *linked.entry((source, target)).or_insert(0.0) += share[1];
                *explains.entry(source).or_insert(0.0) += share[1];
            }
        }
        let [sources, targets] = &bags[judged];
        let [_, found] = explained(&counts, &bags[judged], Some(&bags[twin]));
        for (&(target, _), word) in targets.iter().zip(found) {
            let link = |&(source, _): &(u32, f32)| -> f32 {
                linked.get(&(source, target)).unwrap_or(&0.0)
                    / (explains.get(&source).unwrap_or(&0.0) + 0.3)
            };
            let expected = sources.iter().map(link).fold(0.0, f32::max);
            assert!((word.best_link - expected).abs() < 1e-4, "{word:?} {expected}");
            assert!(word.best_link > 0.2 || word.count < 3.0);
        }
    }
}

#[test]
fn words_that_only_one_pair_has_say_nothing_for_it() {
    let mut pairs = invented(60);
    pairs.push(["quick brown fox".into(), "langsame graue Maus".into()]);
    let (counts, bags) = trained(&pairs);
    let best = |twin| {
        explained(&counts, &bags[60], twin)
            .concat()
            .iter()
            .map(|it| it.best_link)
            .fold(0.0, f32::max)
    };
    assert_eq!(best(Some(&bags[60])), 0.0);
    assert!(best(None) > 0.2);
}

#[test]
fn the_sample_is_the_same_however_the_pairs_come() {
    // These are long, so that they do not all fit, and each source has two translations.
    let long = |[source, target]: &[String; 2], times| [source.repeat(55), target.repeat(times)];
    let pairs: Vec<_> = invented(1500).iter().flat_map(|it| [long(it, 1), long(it, 2)]).collect();
    let whole = Sample::of(&batch_of(&pairs), None);
    let mut parts = Sample::default();
    for part in pairs.chunks(301).rev() {
        parts.add(Sample::of(&batch_of(part), parts.bound));
    }
    assert!(whole.bound.is_some());
    assert_eq!(serde_json::to_string(&parts).unwrap(), serde_json::to_string(&whole).unwrap());
}

#[test]
fn a_memory_of_swapped_pairs_finds_no_mismatches() {
    let pairs = invented(400);
    let finds = |pairs: &[[String; 2]]| {
        let sample = Sample::of(&batch_of(pairs), None);
        Memory::train(&sample, 1, &Control::default()).unwrap().finds_mismatches()
    };
    let scrambled = |at: usize| xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) as usize % 400;
    let swapped: Vec<_> =
        (0..400).map(|at| [pairs[at][0].clone(), pairs[scrambled(at)][1].clone()]).collect();
    assert!(finds(&pairs));
    assert!(!finds(&swapped));
    assert!(!finds(&pairs[..20]));
}
