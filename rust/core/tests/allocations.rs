//! From a decoder's output to its features, nothing is allocated for each sentence or hypothesis.
//!
//! These tests are a program of their own, since they replace its allocator.

use wce_core::Control;
use wce_core::checks::pools_of;
use wce_core::columns::{Columns, Evidence, Recipe, Set};
use wce_core::confidence::tagger::Tagger;
use wce_core::confidence::tags::Tagging;
use wce_core::lists::{Batch, IdLists, Record, Settings, Side, Spelt, TokenRow, Vocabulary};
use wce_core::read::{FORMATS, Lines, Splitter};
use wce_core::text::Texts;

const SENTENCES: usize = 1000;
const IDS: [[u32; 4]; 3] = [[1, 2, 3, 0], [4, 2, 3, 0], [1, 4, 1, 0]];
const SCORES: [f64; 3] = [-1.0, -2.0, -3.0];
const SOURCE: Option<&str> = Some("the house");

/// A flat column allocates a few times as it grows, which is far less than once for each sentence.
fn assert_few_allocations(read: impl FnOnce(Settings) -> Batch) {
    let settings = Settings::new(Default::default(), Default::default()).unwrap();
    let names = Evidence { lists: true, ..Evidence::default() }.names(Set::Paper, false);
    let columns = Columns::new(Recipe { names, scales: vec![1.0], ..Recipe::default() }).unwrap();
    let allocations = allocation_counter::measure(|| {
        let batch = read(settings);
        let features = columns.compute(&pools_of(&batch), &Control::default()).unwrap();
        assert_eq!(features.offsets.len(), SENTENCES + 1);
        assert!(features.offsets[SENTENCES] >= 2 * SENTENCES);
    });
    let count = allocations.count_total as usize;
    assert!(count < SENTENCES / 4, "{count} allocations for {SENTENCES} sentences");
}

#[test]
fn ids() {
    let ids = IDS.repeat(SENTENCES).concat();
    let rows = (0..3 * SENTENCES).map(|row| 4 * row..4 * row + 4).collect();
    let list_starts: Vec<_> = (0..=SENTENCES).map(|before| 3 * before).collect();
    let lists = IdLists { rows, list_starts: &list_starts, first_index: 0, has_lines: true };
    let mut fields = |_, record: &mut Record| {
        record.set_source(SOURCE);
        Ok(Some(&SCORES[..]))
    };
    assert_few_allocations(|settings| Batch::of_ids(ids, lists, settings, &mut fields).unwrap());
}

#[test]
fn ids_with_each_kind_of_vocabulary() {
    let pieces = [
        ["</s>", "▁das", "▁Ha", "us", "▁ein"],
        ["</s>", "Ġdas", "ĠHa", "us", "Ġein"],
        ["</s>", "das", "Ha", "##us", "ein"],
        ["</s>", "das", "Ha@@", "us", "ein"],
        ["</s>", "das", "Ha￭", "us", "ein"],
        ["</s>", " das", "<0x20><0x54><0xC3>", "<0xBC><0x72>", " ein"],
        ["</s>", "das", "alte", "Haus", "ein"],
    ];
    let listed = pieces.map(|it| Vocabulary::of_pieces(it.map(String::from).into(), false));
    let rows = IDS.iter().zip(SCORES).cycle().take(3 * SENTENCES).map(|(ids, score)| TokenRow {
        ids,
        logprobs: Some(&[-0.25; 4]),
        score: Some(score),
        is_finished: Some(true),
        source: SOURCE,
    });
    let rows: Vec<_> = rows.collect();
    let mut fields = |index, record: &mut Record| {
        record.set_source(SOURCE);
        index + 1
    };
    for vocabulary in listed.iter().chain([&Vocabulary::of_digits()]) {
        assert_few_allocations(|settings| {
            let spelt = Spelt::of(&rows, vocabulary).unwrap();
            Batch::of_spelt(&spelt, 0..SENTENCES, settings, &mut fields).unwrap()
        });
    }
}

#[test]
fn texts() {
    assert_few_allocations(|settings| {
        let (mut batch, mut record) = (Batch::new(settings), Record::default());
        for index in 0..SENTENCES {
            record.set_source(SOURCE);
            let texts = ("das Hausein Haus", &[8, 16][..]);
            batch.push_texts(&mut record, texts, Some(&SCORES[..2]), (index, index + 1)).unwrap();
        }
        batch
    });
}

fn moses_batch(settings: Settings, file: &str, side: Side) -> Batch {
    let mut lines = Lines::new(&settings);
    lines.feed(file.as_bytes());
    let chunk = Splitter::new(FORMATS, None, settings).unwrap().cut(&mut lines).unwrap();
    chunk.unwrap().scan(side).unwrap()
}

fn moses_file() -> String {
    let list =
        |id| format!("{id} ||| das Haus ||| f= 0 ||| -1\n{id} ||| ein Haus ||| f= 0 ||| -2\n");
    // The last list may go on, so it is left for another batch.
    (0..=SENTENCES).map(list).collect()
}

#[test]
fn a_moses_file() {
    let file = moses_file();
    assert_few_allocations(|settings| moses_batch(settings, &file, Side::default()));
}

#[test]
fn labels_from_references() {
    let file = moses_file();
    let lines = |text| Texts::from_iter([text; SENTENCES]);
    let references = vec![lines("ein altes Haus"), lines(""), lines("das Heim")];
    let side = Side { source: SOURCE.map(lines), references, ..Side::default() };
    assert_few_allocations(|settings| {
        let batch = moses_batch(settings, &file, side);
        let tags = Tagger::default().tags(&batch, Tagging::Wer).unwrap();
        assert_eq!(tags.words[..4], [true, false, true, false]);
        batch
    });
}
