//! What the targets share. An input's first two bytes are switches, and the rest is the file.

use wce_core::checks::Checks;
use wce_core::checks::pools_of;
use wce_core::classify::{Calibration, Linear, Scorer};
use wce_core::columns::{Columns, Evidence, Opening, Recipe, Set};
use wce_core::confidence::risk;
use wce_core::confidence::tagger::Tagger;
use wce_core::confidence::tags::Tagging;
use wce_core::confidence::{Head, Model, Request};
use wce_core::lists::{Batch, Reading, Settings, Side};
use wce_core::quality::Metric;
use wce_core::read::{FORMATS, Lines, Splitter};
use wce_core::rerank::{Extractor, Group, ranking};
use wce_core::text::{Boundaries, Tokenizer};
use wce_core::write::{lists, page, reports::json_lines, table, terminal};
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
        keeps_fields: true,
        ..Reading::default()
    };
    let mut settings = Settings::new(reading, tokenizer).ok()?;
    // The usual limit allows inputs that are valid but slow.
    settings.limits.id_jump.most = 20;
    Some((settings, file))
}

/// Runs all that reads a batch's text, and gives the paper's features.
pub fn consume(batch: &Batch) -> Result<Vec<f32>> {
    let columns = |set, evidence: Evidence| {
        let (names, word_features) = (evidence.names(set, false), evidence.word_features);
        Columns::new(Recipe { names, scales: vec![1.0], word_features, ..Recipe::default() })
    };
    let (control, mut opening) = (Control::default(), Opening::new(false));
    let lists = columns(Set::Paper, Evidence { lists: true, ..Evidence::default() })?;
    let paper = lists.compute(&pools_of(batch), &control)?;
    assert!(paper.values.iter().all(|value| (0.0..=1.0).contains(value)));
    opening.add(batch);
    if let Ok(extended) =
        columns(Set::Extended, opening.evidence())?.compute(&pools_of(batch), &control)
    {
        assert!(extended.values.iter().all(|value| value.is_finite()));
    }
    let members = batch.members();
    let pools = pools_of(&members);
    let review = columns(Set::Review, Evidence::default())?.compute(&pools, &control)?;
    assert!(review.values.iter().all(|value| value.is_finite()));
    members.sentences.iter().for_each(|sentence| drop(members.word_marks(sentence)));
    risk::examine(&pools, &Checks::default(), None);
    table::rows(batch, &paper.values, paper.width, &[]);

    let head = Head {
        scorer: Scorer::Linear(Linear {
            weights: vec![0.1; 36],
            intercept: 0.0,
            interactions: false,
        }),
        calibration: Calibration { slope: 1.0, intercept: 0.0 },
        threshold: 0.9,
    };
    let wanted = Request { alternatives: true, context: true, ..Request::default() };
    let reports =
        Model::new(None, lists, head, None, None)?.judge(&pools_of(batch), wanted, &control)?;
    let _ = (json_lines(&reports), terminal::text(&reports, true));
    page::segments(&reports);

    let _ = Tagger::default().tags(batch, Tagging::Wmt);
    for list in ranking::rank(batch, None)? {
        lists::record(batch, &list);
    }
    let groups = [Group::Decoder, Group::Length, Group::Consensus, Group::Words];
    let extractor = Extractor { groups: &groups, ..Extractor::default() };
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
        lines.feed(blocks.next().unwrap_or_default());
        while let Some(chunk) = splitter.cut(&mut lines)? {
            values.extend(each(&chunk.scan(Side::default())?)?);
        }
    }
    Ok(values)
}

/// Nothing may panic. Neither the instruction set nor the size of the reads may change a result.
pub fn check_lists(format: &str, input: &[u8]) {
    let Some((mut settings, file)) = settings_and_file(input) else { return };
    settings.reading.list_size = (format == "flat").then_some(1 + usize::from(input[1] >> 6));
    let format = (input[1] & 0x80 == 0).then_some(format);
    let whole = read(file, usize::MAX, format, settings, consume);
    let in_pieces = read(file, 23, format, Settings { isa: Isa::PORTABLE, ..settings }, consume);
    match (whole, in_pieces) {
        (Ok(whole), Ok(in_pieces)) => assert_eq!(whole, in_pieces),
        (Err(_), Err(_)) => {}
        (whole, in_pieces) => panic!("whole: {:?}; in pieces: {:?}", whole.err(), in_pieces.err()),
    }
}
