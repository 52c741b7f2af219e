//! Baselines, as people keep them and as the runner writes them.

use clgl_runner::Outcome::{self, Crashed, Failed, Passed, Skipped, TimedOut};
use clgl_runner::{Baseline, Case, Change, Files, Report};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn report(cases: &[(&str, Outcome)]) -> Report {
    Report {
        cases: cases.iter().map(|&(name, outcome)| Case::new(name, outcome)).collect(),
        ..Report::default()
    }
}

fn news(baseline: impl AsRef<[u8]>, mut report: Report) -> Result<Vec<Change>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("known");
    std::fs::write(&file, baseline).unwrap();
    let baseline = Baseline::read(&file, &report)?;
    report.judge(Some(&baseline), true);
    assert_eq!(report.exit_status != 0, !report.news.is_empty());
    Ok(report.news.iter().map(|news| news.change).collect())
}

#[test]
fn each_expectation_meets_each_outcome() {
    use Change::{NewFailure as New, NowSkipped as Skip, UnexpectedPass as Pass};
    for (line, changes) in [
        ("", [None, Some(Skip), Some(New), Some(New), Some(New)]),
        ("a,Pass", [None, Some(Skip), Some(New), Some(New), Some(New)]),
        ("a,Skip", [Some(Pass), None, Some(New), Some(New), Some(New)]),
        ("a,Fail", [Some(Pass), Some(Skip), None, Some(New), Some(New)]),
        ("a,Crash", [Some(Pass), Some(Skip), None, None, Some(New)]),
        ("a,Timeout", [Some(Pass), Some(Skip), None, Some(New), None]),
        ("a,Flake", [None, Some(Skip), None, Some(New), Some(New)]),
    ] {
        for (outcome, change) in
            [Passed, Skipped, Failed, Crashed, TimedOut].into_iter().zip(changes)
        {
            assert_eq!(
                news(line, report(&[("a", outcome)])).unwrap(),
                change.as_slice(),
                "{line} {outcome:?}"
            );
        }
        let missing = Report { cases: vec![Case::missing("a", "")], ..Report::default() };
        assert_eq!(news(line, missing).unwrap(), [New]);
    }
}

#[test]
fn a_list_works_as_people_save_it() {
    let clean = "read_2D,Fail\nb c,Skip\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "\u{feff}# known\r\n\r\n READ_2d , FAIL # bug 7, open\r\n\"b c\",skipped,,\r\n",
        "read_2D,Fail\rb c,Skip",
    ];
    for text in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(news(text, report(&[("read_2D", Failed), ("b c", Skipped)])).unwrap(), []);
    }
}

#[test]
fn a_spreadsheet_does_not_change_the_platform() {
    let mut run = report(&[("a", Failed)]);
    run.driver.platform = Some("Chips, Inc.".into());
    for text in [
        "# clgl platform: Chips; Inc.\na;Fail\n",
        "\"# clgl platform: Chips\",\" Inc.\"\n\"a\",\"Fail\"\n",
    ] {
        assert_eq!(news(text, run.clone()).unwrap(), []);
        assert_eq!(
            news(text.replace("Chips", "Fish"), run.clone()).unwrap(),
            [Change::OtherPlatform]
        );
    }
}

#[test]
fn other_letter_case_never_excuses_another_test() {
    assert_eq!(
        news("a,Fail", report(&[("a", Failed), ("A", Failed)])).unwrap(),
        [Change::NewFailure]
    );
}

#[test]
fn a_malformed_line_is_named() {
    for text in [
        "#\n\na",
        "#\n\na;Flail",
        "#\n\n\"a,Fail\nb,Fail",
        "#\n\n,Fail",
        "#\n\na,Fail,b",
        "a,Fail\n\na,Pass",
        "\n\na,SkipFormat",
    ] {
        let error = news(text, report(&[])).unwrap_err();
        assert!(error.contains("known, line 3: "), "{error}");
    }
}

#[test]
fn a_version_1_report_is_a_baseline() {
    let text = include_str!("version-1.json");
    let stored = Report { error: None, exit_status: 0, ..Report::from_json(text).unwrap() };
    assert_eq!(news(text, stored).unwrap(), []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_list_is_no_news_until_a_test_goes(
        names in prop::collection::btree_set("[a-c,\"#{ é\n]{0,4}[x-z]", 1..6),
        outcome in prop::sample::select(vec![Passed, Skipped, Failed, Crashed, TimedOut]),
    ) {
        let names: Vec<_> = names.iter().enumerate().map(|(index, name)| format!("{name}{index}")).collect();
        let mut run = report(&names.iter().map(|name| (&**name, outcome)).collect::<Vec<_>>());
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("list");
        Files { write_baseline: Some(file.clone()), ..Files::default() }.write(&mut run, None).unwrap();
        let list = std::fs::read(file).unwrap();
        prop_assert_eq!(news(&list, run.clone()).unwrap(), []);
        run.cases.pop();
        prop_assert_eq!(news(&list, run).unwrap(), [Change::Vanished]);
    }
}
