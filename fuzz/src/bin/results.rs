//! Result files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| clgl_runner::fuzzing::results(text));
