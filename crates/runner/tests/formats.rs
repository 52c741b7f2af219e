//! Both forms of a report, as their readers see them.

use clgl_runner::{Case, Outcome, Report};
use serde_json::Value;

/// As the first release wrote it. Never edit it: every later release must open it.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn a_version_1_report_opens_whole() {
    let again: Value =
        serde_json::from_str(&Report::from_json(VERSION_1).unwrap().to_json()).unwrap();
    let original: Value = serde_json::from_str(VERSION_1).unwrap();
    for (key, value) in original.as_object().unwrap() {
        assert_eq!(&again[key], value, "{key}");
    }
}

#[test]
fn a_report_saved_on_windows_opens_alike() {
    let saved = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Report::from_json(&saved).unwrap(), Report::from_json(VERSION_1).unwrap());
}

#[test]
fn a_later_format_is_refused_by_number() {
    let error = Report::from_json(r#"{"format_version": 7, "cases": 3}"#).unwrap_err();
    assert!(error.to_string().contains("version 7"), "{error}");
}

#[test]
fn another_document_with_a_version_is_no_report() {
    let error = Report::from_json(r#"{"format_version": 1, "devices": []}"#).unwrap_err();
    assert!(error.to_string().contains("no list of cases"), "{error}");
}

#[test]
fn junit_counts_each_outcome_and_the_runs_own_error() {
    let xml = Report::from_json(VERSION_1).unwrap().to_junit();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(["testcase", "failure", "error", "skipped"].map(count), [6, 2, 2, 1]);
    assert!(xml.contains(r#"name="sharing" value="emulated""#), "{xml}");
}

#[test]
fn markup_and_control_characters_stay_text() {
    let name = "a<b>&\"c\" ]]>";
    let output = "</system-out>\0\u{ffff}\x1b[31m!".to_owned();
    let cases = vec![Case { output, ..Case::new(name, Outcome::Failed) }];
    let report = Report { suite: name.into(), cases, ..Report::default() };
    assert_eq!(Report::from_json(&report.to_json()).unwrap(), report);

    let xml = report.to_junit();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let find = |tag| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(find("testcase").attribute("name"), Some(name));
    assert_eq!(find("system-out").text(), Some("</system-out>\u{fffd}!"));
}
