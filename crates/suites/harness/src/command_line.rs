//! The conformance suite's own words on a command line.

use std::ffi::{OsString, c_int};

use clgl_helpers::opencl::{Choice, DeviceType};

pub const HELP: &str =
    "Usage: PROGRAM [OPTIONS] [NAME]... [pidN] [idN] [TYPE] [ELEMENTS] [randomize]
  NAME               run this test (default: all); a trailing * matches any ending
  pidN, idN          the platform's and the device's index (CL_PLATFORM_INDEX, CL_DEVICE_INDEX)
  TYPE               cpu, gpu, accelerator, custom, all or CL_DEVICE_TYPE_* (CL_DEVICE_TYPE)
  ELEMENTS           the tests' num_elements (default 16384)
  randomize          take gRandomSeed from the clock
  --list             list the tests
  -w, --wimpy        set gWimpyMode (CL_WIMPY_MODE)";

/// What the words that are not options ask for.
#[derive(Default)]
pub struct Words {
    pub patterns: Vec<String>,
    pub choice: Choice,
    pub elements: Option<c_int>,
    pub randomize: bool,
}

/// Reads the words, in any order. The name of a test never means anything else.
pub fn read(words: &[OsString], names: &[&str]) -> Result<Words, String> {
    let mut read = Words::default();
    for word in words {
        let word = &*word.to_string_lossy();
        let index = |prefix| word.strip_prefix(prefix).and_then(|digits| digits.parse().ok());
        if names.contains(&word) {
            read.patterns.push(word.into());
        } else if word == "randomize" {
            read.randomize = true;
        } else if let Ok(count) = word.parse::<c_int>() {
            read.elements = (count > 0).then_some(count);
        } else if let Some(index) = index("pid") {
            read.choice.platform_index = Some(index);
        } else if let Some(index) = index("id") {
            read.choice.device_index = Some(index);
        } else if let Ok(kind) = word.parse() {
            // Before another type, "all" stands for the tests.
            if read.choice.device_type.replace(kind) == Some(DeviceType::ALL) {
                read.patterns.push("*".into());
            }
        } else if word.starts_with('-') {
            return Err(format!("unknown option {word}"));
        } else {
            read.patterns.push(word.into());
        }
    }
    Ok(read)
}
