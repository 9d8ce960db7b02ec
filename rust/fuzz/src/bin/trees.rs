//! Bracketed trees and CoNLL-U, and their features. The first line is the hypothesis.
#![no_main]

use wce_core::rerank::{Extractor, Group::*};
use wce_core::syntax::{Brackets, ConllU, Parses};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((settings, file)) = wce_fuzz::settings_and_file(input) else { return };
    let Some((text, trees)) = str::from_utf8(file).ok().and_then(|it| it.split_once('\n')) else {
        return;
    };
    let (mut parses, mut brackets, mut conllu) =
        (Parses::default(), Brackets::default(), ConllU::default());
    let _ = trees.lines().try_for_each(|line| brackets.add(line, &mut parses));
    let _ = trees.lines().chain([""]).try_for_each(|line| conllu.add(line, &mut parses));

    let list = format!("1 ||| {text} ||| f= 0 ||| 0\n");
    let groups = [PosNgrams, PosPhrases, Chunks, Fragments, Elementary];
    let extractor = Extractor { groups: &groups, parses: Some(&parses), ..Extractor::default() };
    let extract = |batch: &_| extractor.extract(batch, None).map(|matrix| matrix.values);
    let _ = wce_fuzz::read(list.as_bytes(), usize::MAX, None, settings, extract);
});
