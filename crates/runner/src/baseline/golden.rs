//! Results of the CTS in JSON: its `golden.json`, the file of one program, and the files that
//! drivers keep by the names in a list.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::expected::Expected;
use crate::report::{ListedProgram, Report};

type ByTest = BTreeMap<String, String>;
/// Results by program, and by the options that it ran with.
type Golden = BTreeMap<String, BTreeMap<String, ByTest>>;

#[derive(Deserialize)]
#[serde(untagged)]
enum CtsFile {
    OfProgram {
        results: ByTest,
    },
    /// As clvk keeps them.
    ByListName {
        #[serde(rename = "test-results")]
        programs: BTreeMap<String, OfListName>,
    },
    Golden(Golden),
}

#[derive(Deserialize)]
struct OfListName {
    #[serde(default)]
    results: ByTest,
}

/// The results for the most of this command's options, and for none that it lacks.
fn for_command<'a>(golden: &'a Golden, command: &[String]) -> Option<&'a ByTest> {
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

/// What the file expects of the programs of `run`.
pub fn read(text: &str, run: &Report) -> Result<Vec<(String, Expected)>, String> {
    let document = serde_json::from_str(text)
        .map_err(|_| "this is neither a report nor results of the CTS".to_owned())?;
    let alone = [ListedProgram { prefix: String::new(), command: run.command.clone() }];
    let programs = if run.programs.is_empty() { &alone[..] } else { &run.programs }.iter();
    let found: Vec<(&str, &ByTest)> = match &document {
        CtsFile::OfProgram { results } => vec![("", results)],
        CtsFile::Golden(golden) => {
            programs.filter_map(|p| Some((&*p.prefix, for_command(golden, &p.command)?))).collect()
        }
        CtsFile::ByListName { programs: kept } => {
            let named = |prefix: &str| {
                let name = prefix.trim_end_matches('/');
                Some(&kept.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?.1.results)
            };
            programs.filter_map(|p| Some((&*p.prefix, named(&p.prefix)?))).collect()
        }
    };
    if found.is_empty() {
        return Err(format!("it has no results for {} with these options", run.suite));
    }
    let tests = found.into_iter().flat_map(|(prefix, results)| {
        results.iter().map(move |(name, word)| (format!("{prefix}{name}"), word))
    });
    let expect = |(name, word): (String, &String)| match &*word.trim().to_lowercase() {
        "pass" => Ok((name, Expected::Pass)),
        "skip" => Ok((name, Expected::Skip)),
        "fail" => Ok((name, Expected::AnyFailure)),
        _ => Err(format!("{name} has '{word}', which is none of pass, fail and skip")),
    };
    tests.map(expect).collect()
}
