//! The plain table that the bit-parallel aligner must agree with, and input that is full of ties.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn links(translation: &[&str], other: &[&str]) -> Vec<Option<usize>> {
    let (mut i, mut j) = (translation.len(), other.len());
    let cost = |i: usize, j: usize| usize::from(translation[i - 1] != other[j - 1]);
    let mut table: Vec<Vec<usize>> = (0..=i).map(|row| (row..=row + j).collect()).collect();
    for i in 1..=i {
        for j in 1..=j {
            table[i][j] = (table[i - 1][j - 1] + cost(i, j))
                .min(table[i - 1][j] + 1)
                .min(table[i][j - 1] + 1);
        }
    }
    let mut links = vec![None; i];
    while i > 0 && j > 0 {
        if table[i][j] == table[i - 1][j - 1] + cost(i, j) {
            (i, j) = (i - 1, j - 1);
            links[i] = Some(j);
        } else if table[i][j] == table[i - 1][j] + 1 {
            i -= 1;
        } else {
            j -= 1;
        }
    }
    links
}

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Words on both sides of each length at which the scanner changes its ways.
fn word() -> impl Strategy<Value = String> {
    let sized = (prop::sample::select(vec![7, 8, 14, 15, 16, 62, 63, 64, 130]), "[ab]");
    prop_oneof![
        6 => "[abc]",
        2 => "[a-zä\0\u{a0}]{1,2}",
        1 => sized.prop_map(|(length, last)| "x".repeat(length) + &last),
    ]
}

/// Edits of one sentence, as in a real list, whose length is often near a multiple of 32.
pub(crate) fn list(sizes: Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let base = prop_oneof![
        vec(word(), 0..8),
        vec(word(), 29..36),
        vec(word(), 61..68),
        vec(word(), 125..132)
    ];
    let edits = vec((any::<prop::sample::Index>(), 0..40usize, vec(word(), 0..4)), 0..5);
    let space = prop::sample::select(vec![" ", " ", "  ", "\t", " \x0b\r\n"]);
    (base, vec((edits, space), sizes)).prop_map(|(base, variants)| {
        let edited = variants.into_iter().map(|(edits, space)| {
            let mut words = base.clone();
            for (at, dropped, added) in edits {
                let start = at.index(words.len() + 1);
                let dropped = if dropped < 36 { dropped % 3 } else { dropped };
                words.splice(start..words.len().min(start + dropped), added);
            }
            words.join(space)
        });
        edited.collect()
    })
}
