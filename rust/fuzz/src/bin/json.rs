#![no_main]

use wce_core::lists::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| wce_fuzz::check_lists(Format::Json, input));
