use proptest::prelude::*;

use super::{Alignments, align_lists, inverted, links, naive};
use crate::control::Control;
use crate::lists::{Batch, Record, Settings};
use crate::simd::Isa;
use crate::text::words;

proptest! {
    #![proptest_config(naive::seeded())]

    #[test]
    fn links_equal_the_plain_table(list in naive::list(2..3)) {
        let split = |at: usize| words(&list[at]).collect::<Vec<_>>();
        prop_assert_eq!(links(&list[0], &list[1]), naive::links(&split(0), &split(1)));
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
    assert_eq!(links("a a", "a"), [None, Some(0)]);
    assert_eq!(links("a", "a a"), [Some(1)]);
}
