//! The tokenizer and the files beside the lists: a line each of translations, source, references,
//! tags and word features.
#![no_main]

use wce_core::lists::Side;
use wce_core::read::Chunk;
use wce_core::text::Texts;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((settings, file)) = wce_fuzz::settings_and_file(input) else { return };
    let Ok(file) = str::from_utf8(file) else { return };
    let mut lines = file.split('\n').map(|line| Texts::from_iter([line]));
    let side = Side {
        translations: lines.next(),
        source: lines.next(),
        references: lines.next().into_iter().collect(),
        tags: lines.next(),
        word_features: lines.collect(),
        ..Side::default()
    };
    let batch = Chunk::of_records(0..1, Vec::new(), settings).scan(side);
    let _ = batch.and_then(|batch| wce_fuzz::consume(&batch));
});
