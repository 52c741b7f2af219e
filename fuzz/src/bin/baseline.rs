//! Baselines.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| clgl_runner::fuzzing::baseline(text));
