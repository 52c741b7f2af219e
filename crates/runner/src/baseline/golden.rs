//! The CTS's own JSON as a baseline: its `golden.json`, or the results file of one program.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Baseline, Expected, Source};
use crate::report::{ListedProgram, Report};

type Results = BTreeMap<String, String>;
/// Results by program, and by the options that it ran with.
type Golden = BTreeMap<String, BTreeMap<String, Results>>;

#[derive(Deserialize)]
struct ResultsFile {
    results: Results,
}

/// The results for the most of this command's options, and for none that it lacks.
fn results<'a>(golden: &'a Golden, command: &[String]) -> Option<&'a Results> {
    let stem = |word: &str| Path::new(word).file_stem().unwrap_or_default().to_ascii_lowercase();
    let is_run = |program: &str| command.iter().any(|word| stem(word) == stem(program));
    let wimpy =
        command.iter().any(|word| word == "-w") || std::env::var_os("CL_WIMPY_MODE").is_some();
    let is_given =
        |option: &str| command.iter().any(|w| w == option) || option == "--wimpy" && wimpy;
    let variants = golden.iter().find(|(program, _)| is_run(program))?.1.iter();
    let fitting = variants.filter(|(options, _)| deciding(options).into_iter().all(is_given));
    Some(fitting.max_by_key(|(options, _)| deciding(options).len())?.1)
}

/// The words of an entry's options, but for its number of threads, which changes no result.
fn deciding(options: &str) -> Vec<&str> {
    let mut words: Vec<&str> = options.split_whitespace().collect();
    if let Some(at) = words.iter().position(|&word| word == "--num-worker-threads") {
        words.drain(at..words.len().min(at + 2));
    }
    words
}

pub fn read(text: &str, of_one_program: bool, run: &Report) -> Result<Baseline, String> {
    let mut baseline = Baseline { source: Source::Golden, ..Baseline::default() };
    let mut add = |prefix: &str, results: &Results| {
        results.iter().try_for_each(|(name, word)| {
            let expected = match &*word.trim().to_lowercase() {
                "pass" => Expected::Pass,
                "skip" => Expected::Skip,
                "fail" => Expected::AnyFailure,
                _ => {
                    return Err(format!(
                        "{name} has '{word}', which is none of pass, fail and skip"
                    ));
                }
            };
            baseline.add(&format!("{prefix}{name}"), expected);
            Ok(())
        })
    };
    let unknown = |cause| format!("this is neither a report nor the CTS's JSON: {cause}");
    if of_one_program {
        add("", &serde_json::from_str::<ResultsFile>(text).map_err(unknown)?.results)?;
        return Ok(baseline);
    }
    let golden: Golden = serde_json::from_str(text).map_err(unknown)?;
    let alone = [ListedProgram { prefix: String::new(), command: run.command.clone() }];
    let mut found = false;
    for program in if run.programs.is_empty() { &alone[..] } else { &run.programs } {
        if let Some(results) = results(&golden, &program.command) {
            add(&program.prefix, results)?;
            found = true;
        }
    }
    found
        .then_some(baseline)
        .ok_or(format!("it has no results for {} with these options", run.suite))
}
