//! Lists of tests and of programs.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| clgl_runner::fuzzing::lists(text));
