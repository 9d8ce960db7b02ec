use proptest::prelude::*;

use super::{Alignments, align_lists, inverted, link_pairs, naive};
use crate::control::Control;
use crate::lists::{Batch, Record, Settings};
use crate::simd::Isa;
use crate::text::{Texts, words};

/// For each word of each pair's first text, the word of its second that it is linked to.
fn links(pairs: &[Vec<String>], isa: Isa) -> Vec<Vec<Option<usize>>> {
    let texts = Texts::from_iter(pairs.iter().flatten()).numbered(isa);
    let links = link_pairs(&texts, (0..pairs.len()).map(|at| [2 * at, 2 * at + 1]), isa);
    texts.rows.chunks(2).map(|rows| inverted(&links[rows[1].clone()], rows[0].len())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..naive::seeded() })]

    #[test]
    fn links_equal_the_plain_table(pairs in prop::collection::vec(naive::list(2..3), 0..40)) {
        let split = |pair: &Vec<String>| {
            let [ours, theirs] = [0, 1].map(|at| words(&pair[at]).collect::<Vec<_>>());
            naive::links(&ours, &theirs)
        };
        let expected: Vec<_> = pairs.iter().map(split).collect();
        for isa in Isa::available() {
            prop_assert_eq!(&links(&pairs, isa), &expected);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..naive::seeded() })]

    #[test]
    fn each_member_of_each_list_has_the_plain_tables_links(
        lists in prop::collection::vec(naive::list(0..6), 1..8),
        depth in 1..7usize,
    ) {
        for isa in Isa::available() {
            let settings = Settings::new(Default::default(), Default::default()).unwrap();
            let records = lists.iter().map(|it| (Record::of(it.iter().cloned().map(Into::into).collect()), 0, 1));
            let mut batch = Batch::of_records(records, Settings { isa, ..settings }).unwrap();
            batch.judge_all();
            let mut alignments = Alignments::to_depth(depth);
            align_lists(&batch, &mut alignments, None, &Control::default()).unwrap();
            for (place, sentence) in batch.sentences.iter().enumerate() {
                let ours: Vec<_> = words(batch.text(batch.judged(sentence))).collect();
                for (rank, other) in batch.list(sentence).iter().take(depth).enumerate() {
                    let theirs: Vec<_> = words(batch.text(other.passage)).collect();
                    let found = inverted(alignments.of(place, rank), ours.len());
                    prop_assert_eq!(found, naive::links(&ours, &theirs));
                }
            }
        }
    }
}

#[test]
fn a_tie_links_the_later_word() {
    let pairs = [["a a", "a"], ["a", "a a"]].map(|pair| pair.map(String::from).to_vec());
    assert_eq!(links(&pairs, Isa::PORTABLE), [vec![None, Some(0)], vec![Some(1)]]);
}
