#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| wce_fuzz::check_lists("mqm", input));
