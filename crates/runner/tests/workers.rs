//! Workers that serve many cases. This program is their suite too, so it has a `main` of its own.

use std::process::{self, ExitCode};
use std::time::Duration;

use clgl_runner::{Case, Options, Outcome, Picture, Report, Setup, Suite, Verdict};

/// The name of a case says what it does.
struct Sample {
    names: Vec<String>,
}

impl Suite for Sample {
    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    fn set_up(&mut self) -> Result<Setup, Verdict> {
        println!("setting up");
        Ok(Setup { device: std::env::var("SAMPLE_DEVICE").unwrap_or_default(), ..Setup::default() })
    }

    fn run(&mut self, index: usize) -> Verdict {
        let name = &*self.names[index];
        // With the bytes that begin and end a frame, and no end of line.
        print!("\x1eclgl-{name}\x1f");
        let passed = Verdict::new(Outcome::Passed, process::id().to_string());
        match name {
            "exits" => process::exit(0),
            "hangs" => loop {
                std::thread::park();
            },
            "dozes" => {
                std::thread::sleep(Duration::from_millis(500));
                passed
            }
            "restarts" => Verdict { restart: true, ..passed },
            "spoils" => {
                extern "C" fn hang() {
                    std::thread::sleep(Duration::from_secs(3600));
                }
                unsafe extern "C" {
                    safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
                }
                atexit(hang);
                Verdict { restart: true, ..Verdict::new(Outcome::Failed, "spoiled") }
            }
            "fails" => Verdict {
                pictures: vec![Picture::new("large", &[7; 1 << 20])],
                ..Verdict::new(Outcome::Failed, "why")
            },
            _ => passed,
        }
    }

    fn review(&self, case: &mut Case) {
        if case.name == "puzzles" {
            std::thread::sleep(Duration::from_millis(3500));
        }
    }

    fn cases_per_process(&self) -> usize {
        usize::MAX
    }

    fn environment(&self) -> Vec<(&str, std::ffi::OsString)> {
        vec![("SAMPLE_DEVICE", "a device".into())]
    }

    fn repeat(&self, name: &str) -> Vec<String> {
        vec!["sample".into(), name.into()]
    }
}

/// In a worker, the runs before its own give nothing.
fn run(names: &[&str], options: Options, check: impl FnOnce(Report)) {
    let mut suite = Sample { names: names.iter().map(|&name| name.into()).collect() };
    let report = clgl_runner::run_quietly(&mut suite, Ok((0..names.len()).collect()), &options);
    if !clgl_runner::is_worker() {
        check(report);
    }
}

fn processes(report: &Report) -> usize {
    let passed = report.cases.iter().filter(|case| case.outcome == Outcome::Passed);
    passed.map(|case| &case.message).collect::<std::collections::HashSet<_>>().len()
}

fn main() -> ExitCode {
    let names = ["a", "fails", "b", "exits", "c", "restarts", "d"];
    run(&names, Options::default(), |report| {
        use Outcome::{Crashed, Failed, Passed};
        let outcomes: Vec<_> = report.cases.iter().map(|case| case.outcome).collect();
        assert_eq!(outcomes, [Passed, Failed, Passed, Crashed, Passed, Passed, Passed]);
        assert_eq!(processes(&report), 3, "one until the exit, one until the restart, one after");
        let failure = &report.cases[1];
        assert_eq!((&*failure.output, &*failure.repeat), ("\x1eclgl-fails\x1f", "sample fails"));
        assert!(failure.pictures == [Picture::new("large", &[7; 1 << 20])]);
        assert_eq!((report.device.as_deref(), report.exit_status), (Some("a device"), 1));
    });
    run(&["a", "b", "c"], Options { isolate: true, ..Options::default() }, |report| {
        assert_eq!((processes(&report), report.exit_status), (3, 0));
    });
    let many: Vec<String> = (0..3000).map(|number| number.to_string()).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    run(&many, Options { jobs: Some(3), ..Options::default() }, |report| {
        assert_eq!((report.totals().passed, processes(&report)), (3000, 3));
    });
    // The second case starts once the first is stopped, however long that takes.
    let test_timeout = Some(Duration::from_millis(300));
    run(&["hangs", "hangs"], Options { test_timeout, ..Options::default() }, |report| {
        let outcomes: Vec<_> = report.cases.iter().map(|case| case.outcome).collect();
        assert_eq!(outcomes, [Outcome::TimedOut; 2]);
    });
    let limit = Some(Duration::from_secs(30));
    run(&["spoils", "a"], Options { test_timeout: limit, ..Options::default() }, |report| {
        let outcomes: Vec<_> = report.cases.iter().map(|case| case.outcome).collect();
        assert_eq!(outcomes, [Outcome::Failed, Outcome::Passed]);
        assert_eq!(report.cases[0].message, "spoiled");
    });
    // A review that outlasts the limit is no fault of the case that runs beside it.
    let (jobs, limit) = (Some(2), Some(Duration::from_secs(3)));
    run(
        &["dozes", "puzzles"],
        Options { jobs, test_timeout: limit, ..Options::default() },
        |report| {
            assert_eq!((report.totals().passed, report.exit_status), (2, 0));
        },
    );
    let run_timeout = test_timeout;
    run(&["hangs", "a"], Options { run_timeout, ..Options::default() }, |report| {
        assert_eq!((report.cases[0].outcome, report.exit_status), (Outcome::TimedOut, 124));
        assert!(report.cases[1].missing);
    });
    ExitCode::SUCCESS
}
