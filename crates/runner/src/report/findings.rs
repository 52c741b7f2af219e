//! Failures, grouped by their cause.

use serde::{Deserialize, Serialize};

use super::Case;

/// What a failed test says of its cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// What went wrong, in words that are the same for every test that fails in this way.
    pub text: String,
}

/// What a test tells of itself for the findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// How it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Symptom>,
    /// The call that it was in when it crashed or was stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_call: Option<String>,
}

/// The tests that fail for one cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What they have in common.
    pub symptom: Symptom,
    /// Their names.
    pub tests: Vec<String>,
}

/// The findings among `cases`, in the order of their first tests.
pub(crate) fn group(cases: &[Case]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for case in cases {
        let Some(symptom) = &case.diagnosis.symptom else { continue };
        match findings.iter_mut().find(|finding| finding.symptom == *symptom) {
            Some(finding) => finding.tests.push(case.name.clone()),
            None => {
                findings.push(Finding { symptom: symptom.clone(), tests: vec![case.name.clone()] })
            }
        }
    }
    findings
}

impl super::Report {
    /// The lines about the findings, near the end of the summary.
    pub(super) fn findings_summary(&self) -> Vec<String> {
        let line = |found: &Finding| format!("{} tests: {}", found.tests.len(), found.symptom.text);
        self.findings.iter().map(line).collect()
    }
}
