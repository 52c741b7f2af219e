//! What a report holds about the causes of failures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What a test that went wrong says of the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// What went wrong, in words that are the same for every test that fails in this way.
    pub text: String,
    /// The rule that this breaks.
    pub rule: String,
    /// Who is at fault.
    pub blame: String,
    /// Programs rely on the rule, but no specification promises it. The test counts as skipped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_promised: bool,
}

/// A test's place in one of the tables on the page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// The table's title.
    pub table: String,
    /// The row's heading.
    pub row: String,
    /// The column's heading.
    pub column: String,
}

/// What a test tells of itself for the findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    /// How it went wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub symptom: Option<Symptom>,
    /// A failure is compared with the tests of its family that pass.
    #[serde(skip_serializing_if = "is_default")]
    pub family: String,
    /// What sets it apart from others, such as `target` or `height`.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: BTreeMap<String, String>,
    /// How much a reader has to take in to follow a failure.
    #[serde(skip_serializing_if = "is_default")]
    pub size: u64,
    /// The calls up to a failure. Only the smallest test of a finding keeps them.
    #[serde(skip_serializing_if = "is_default")]
    pub calls: Vec<String>,
    /// The call that it was in when it crashed or was stopped.
    #[serde(skip_serializing_if = "is_default")]
    pub in_call: Option<String>,
    /// Where the page's tables show it.
    #[serde(skip_serializing_if = "is_default")]
    pub cell: Option<Cell>,
}

/// A trait that the tests of a finding have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Common {
    /// Its name.
    pub name: String,
    /// Its values among them.
    pub failing: Vec<String>,
    /// Other values, which tests that pass have.
    pub passing: Vec<String>,
}

/// The tests that go wrong for one cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// That of its smallest test. The others may break another rule in the same way.
    pub symptom: Symptom,
    /// What sets them apart from the tests that pass, the most telling first.
    pub common: Vec<Common>,
    /// The test to start from.
    pub smallest: String,
    /// That test's calls.
    pub calls: Vec<String>,
    /// All their names, the smallest first.
    pub tests: Vec<String>,
}
