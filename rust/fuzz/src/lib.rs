//! What the targets share. An input's first two bytes are switches, and the rest is the file.

use wce_core::confidence::report::{Judged, Verdicts, json_lines};
use wce_core::confidence::tags::{Layouts, Tagging};
use wce_core::confidence::{Evidence, Recipe, html, table};
use wce_core::lists::{Batch, Reading, Settings, Side};
use wce_core::quality::Metric;
use wce_core::read::{FORMATS, Lines, Splitter};
use wce_core::rerank::{Extractor, Group};
use wce_core::text::{Boundaries, Tokenizer};
use wce_core::{Control, Isa, Result};

pub fn settings_and_file(input: &[u8]) -> Option<(Settings, &[u8])> {
    let ([text, list], file) = input.split_first_chunk()?;
    let on = |byte: &u8, bit: u8| byte >> bit & 1 == 1;
    let tokenizer = Tokenizer {
        tokenize: if on(text, 0) { Boundaries::Unicode } else { Boundaries::Whitespace },
        lowercase: on(text, 1),
        subwords: on(text, 2),
        unescape: on(text, 3),
        factors: on(text, 4),
        protect: on(text, 5),
    };
    let reading = Reading {
        costs: on(list, 0).then_some(on(list, 1)),
        samples: on(list, 2),
        log_base: on(list, 3).then_some(2.0),
        length_penalty: on(list, 4).then_some(0.6),
        first_id: on(list, 5).into(),
    };
    let mut settings = Settings::new(reading, tokenizer).ok()?;
    // The usual limit allows inputs that are valid but slow.
    settings.limits.id_jump.most = 20;
    Some((settings, file))
}

/// Runs all that reads a batch's text, and gives the paper's features.
pub fn consume(batch: &Batch) -> Result<Vec<f32>> {
    let features = |extended, evidence| {
        let recipe = Recipe { extended, evidence, scale: 1.0, other_scales: &[], lexicon: None };
        recipe.compute(batch, recipe.names()?.len(), &Control::default())
    };
    let lists = Evidence { lists: true, source: false, logprobs: false, word_features: 0 };
    let paper = features(false, lists)?;
    assert!(paper.values.iter().all(|value| (0.0..=1.0).contains(value)));
    if let Ok(extended) = features(true, Evidence::of(&[batch])) {
        assert!(extended.values.iter().all(|value| value.is_finite()));
    }
    table::rows(batch, &paper.values, paper.width);

    let confidences: Vec<f64> = paper.values.chunks(paper.width).map(|it| it[0].into()).collect();
    let words = Judged { confidences: &confidences, threshold: 0.9 };
    let verdicts = Verdicts { words, gaps: None, alternatives: Some(1.0), uses_lists: true };
    let reports = verdicts.reports(batch).expect("each word has a row");
    json_lines(&reports);
    reports.iter().for_each(|report| drop(html::marked_text(report)));

    for sentence in &batch.sentences {
        let _ = Layouts::default().tags(batch, sentence, Tagging::Wmt);
    }
    let groups = [Group::Decoder, Group::Length, Group::Consensus, Group::Words];
    let extractor = Extractor { groups: &groups, lexicon: None, parses: None, source_parses: None };
    let _ = (extractor.extract(batch, None), Metric::Chrf.statistics(batch));
    Ok(paper.values)
}

/// Reads a file in blocks of a size, and gives each batch to `each`.
pub fn read(
    file: &[u8],
    block: usize,
    format: Option<&str>,
    settings: Settings,
    mut each: impl FnMut(&Batch) -> Result<Vec<f32>>,
) -> Result<Vec<f32>> {
    let mut splitter = Splitter::new(FORMATS, format, settings)?;
    let (mut lines, mut blocks, mut values) =
        (Lines::new(&settings), file.chunks(block), Vec::new());
    while !lines.has_ended() {
        lines.fill(|pending| pending.extend(blocks.next().unwrap_or_default()));
        while let Some(chunk) = splitter.cut(&mut lines)? {
            values.extend(each(&chunk.scan(Side::default())?)?);
        }
    }
    Ok(values)
}

/// Nothing may panic. Neither the instruction set nor the size of the reads may change a result.
pub fn check_lists(format: &str, input: &[u8]) {
    let Some((settings, file)) = settings_and_file(input) else { return };
    let format = (input[1] & 0x80 == 0).then_some(format);
    let whole = read(file, usize::MAX, format, settings, consume);
    let in_pieces = read(file, 23, format, Settings { isa: Isa::PORTABLE, ..settings }, consume);
    match (whole, in_pieces) {
        (Ok(whole), Ok(in_pieces)) => assert_eq!(whole, in_pieces),
        (Err(_), Err(_)) => {}
        (whole, in_pieces) => panic!("whole: {:?}; in pieces: {:?}", whole.err(), in_pieces.err()),
    }
}
