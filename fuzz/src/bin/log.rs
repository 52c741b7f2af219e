//! A program's output.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| clgl_runner::fuzzing::log(bytes));
