//! A run of this program's own cases, from their selection to the report.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use super::interface::{REPORT_FOLDER, Suite, USAGE, Verdict, complete};
use super::supervisor::Supervisor;
use super::worker;
use crate::console::Console;
use crate::options::Options;
use crate::outputs::Files;
use crate::process::Stream;
use crate::report::{Case, FAILURE, Outcome, Report, SKIPPED};
use crate::run::Run;
use crate::schedule::{Lines, Progress};
use crate::{files, os};

/// Runs the `selected` cases, each once, and writes the log and the reports. An error in place of
/// a selection is reported as a wrong command line. In a worker this does not return.
pub fn run(
    suite: &mut dyn Suite,
    selected: Result<Vec<usize>, String>,
    options: &Options,
) -> Report {
    conduct(suite, selected, options, false)
}

/// As [`run`], but it prints nothing and writes no file.
pub fn run_quietly(
    suite: &mut dyn Suite,
    selected: Result<Vec<usize>, String>,
    options: &Options,
) -> Report {
    conduct(suite, selected, &Options { files: Files::default(), ..options.clone() }, true)
}

fn conduct(
    suite: &mut dyn Suite,
    chosen: Result<Vec<usize>, String>,
    options: &Options,
    quiet: bool,
) -> Report {
    let command: Vec<String> =
        os::START.arguments.iter().map(|word| word.to_string_lossy().into()).collect();
    let program = command.first().map(Path::new).and_then(Path::file_name).unwrap_or_default();
    let title = suite.title().unwrap_or_else(|| program.to_string_lossy().into());
    let report = Report { suite: title, command, ..Report::default() };
    let Some(call) = worker::serve_if_asked(suite) else { return report };
    worker::flush(suite);

    let unfinished = Report { exit_status: FAILURE, ..report };
    let for_command = (std::env::var_os(REPORT_FOLDER).filter(|_| !quiet && !options.ctest_list))
        .map(|folder| Path::new(&folder).join(format!("{}-{call}.json", std::process::id())));
    let tell_command = |report: &Report| {
        // Without it the command still has the exit status and the log.
        let _ = for_command.as_ref().map(|file| files::write(file, &report.to_json()));
    };
    tell_command(&unfinished.clone().unfinished());
    let mut run = match Run::begin(options, unfinished.clone()) {
        Ok(run) => run,
        Err(error) => {
            let _ = (!quiet).then(|| writeln!(io::stderr(), "ERROR: {error}"));
            return Run::refused(unfinished, error);
        }
    };
    if quiet {
        run.console = Console::default();
    }

    let names: Vec<String> = suite.names().into_iter().map(str::to_owned).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    match chosen.and_then(|chosen| run.select(&names, chosen)) {
        Err(error) => run.fail(USAGE, error),
        Ok(selected) if options.ctest_list => {
            run.list_for_ctest(selected.iter().map(|&index| names[index]));
            return Report { exit_status: 0, ..unfinished };
        }
        Ok(_) if options.in_process && (options.jobs > Some(1) || options.retries > 0) => {
            run.fail(
                USAGE,
                "tests cannot run in parallel, or again, and stay in one process".into(),
            );
        }
        Ok(selected) if options.in_process => run_here(suite, &names, &selected, &mut run),
        Ok(selected) => {
            let mut supervisor = Supervisor::new(suite, &names, call);
            run.schedule(&mut supervisor, &names, &selected, lines(suite));
            supervisor.dismiss(&mut run);
            if let Some(verdict) = supervisor.refusal {
                abandon(&names, &selected, &verdict, &mut run);
            }
        }
    }
    let report = conclude(suite, run);
    tell_command(&report);
    report
}

fn lines(suite: &dyn Suite) -> Lines {
    if suite.log().is_some() { Lines::None } else { Lines::Failures }
}

fn conclude(suite: &dyn Suite, mut run: Run) -> Report {
    run.judge();
    if run.report.tested_nothing && !run.report.cases.is_empty() && run.report.news.is_empty() {
        run.report.exit_status = SKIPPED;
    }
    if let Some(Err(error)) = suite.log().map(|log| log.save(&run.report)) {
        run.report.notes.extend(run.report.error.take());
        run.fail(FAILURE, error);
    }
    run.save(FAILURE);
    let Some(log) = suite.log() else { return run.finish() };

    let report = &run.report;
    let error = report.error.as_ref().map(|error| match report.exit_status {
        SKIPPED => format!("N{}.", &error[1..]),
        _ => format!("ERROR: {error}"),
    });
    let flaky = report.cases.iter().filter(|case| case.flaky).map(|c| format!("flaky {}", c.name));
    let remarks = flaky.chain(report.notes.iter().cloned()).chain(error).map(|line| line + "\n");
    let news = report.news_summary().into_iter().map(|line| line + "\n");
    let text: String = remarks.chain([log.conclusion(report)]).chain(news).collect();
    run.console.write(Stream::Out, text);
    run.flush();
    run.report
}

fn run_here(suite: &mut dyn Suite, names: &[&str], selected: &[usize], run: &mut Run) {
    let setup = suite.set_up();
    worker::flush(suite);
    match setup {
        Ok(setup) => setup.record(&mut run.report),
        Err(verdict) => return abandon(names, selected, &verdict, run),
    }
    let progress = Progress::new(selected.len(), lines(suite));
    for &index in selected {
        if let Some(why) = run.stopped() {
            run.fail(why.status(), why.to_string());
            run.report.cases.push(Case::missing(names[index], format!("the run was {why}")));
            continue;
        }
        run.console
            .write(Stream::Out, suite.log().map_or(String::new(), |l| l.opening(names[index])));
        run.flush();
        let start = Instant::now();
        // A forked copy can reach this process only through a file.
        let note = tempfile::tempfile();
        let verdict = worker::run_case(suite, index, |why| {
            let _ = note.as_ref().map(|mut note| note.write_all(why.as_bytes()));
        });
        let copy_failed = note.and_then(|note| note.metadata()).is_ok_and(|note| note.len() > 0);
        let mut case = match copy_failed && !verdict.outcome.is_failure() {
            true => Verdict::new(Outcome::Failed, "a process that the test forked failed"),
            false => verdict,
        }
        .into_case(names[index]);
        case.seconds = start.elapsed().as_secs_f64();
        complete(suite, &mut case);
        run.console.write(Stream::Out, suite.log().map_or(String::new(), |log| log.closing(&case)));
        progress.print(run, &case, "test");
        run.report.cases.push(case);
    }
}

/// Gives every case the verdict of a set-up that did not succeed.
fn abandon(names: &[&str], selected: &[usize], verdict: &Verdict, run: &mut Run) {
    run.report.cases.extend(selected.iter().map(|&index| verdict.clone().into_case(names[index])));
    if verdict.outcome.is_failure() {
        run.fail(FAILURE, format!("set-up failed: {}", verdict.message));
    } else {
        run.console.write(Stream::Out, format!("Skipping every test: {}\n", verdict.message));
    }
}
