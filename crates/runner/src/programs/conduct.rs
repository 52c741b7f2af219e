//! A run of programs from its plan to its report.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;

use super::adapters::Words;
use super::cts_list;
use super::execute::{Executor, Scope, Seen, Unit};
use super::host::{Drivers, Host};
use super::kind::{self, CTS_RESULTS, Kind};
use super::plan::Program;
use super::request::Request;
use crate::command::{OUR_FAILURE, say};
use crate::environment::{Environment, Sharing};
use crate::error::{Error, ErrorKind};
use crate::options::Options;
use crate::report::{Case, ListedProgram, Outcome, Report, SKIPPED};
use crate::run::Run;

fn texts(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into()).collect()
}

/// Runs the programs of a `request`, and writes the summary and the reports.
pub fn run_programs(request: &Request, options: &Options, drivers: &dyn Drivers) -> ExitCode {
    let words: Words = request.list.iter().map(Into::into).chain(request.command.clone()).collect();
    let (command, suite) = (texts(&words), Program::new(words, None).name);
    let mut report =
        Report { suite, command, exit_status: OUR_FAILURE.into(), ..Report::default() };
    let programs = match &request.list {
        None => Ok(vec![Program::new(request.command.clone(), None)]),
        Some(file) => cts_list::read(file, &request.command).map(|list| {
            let all_of = |name: &String| [name.clone(), format!("{name}/*")];
            report.selection.skip = list.left_out.iter().flat_map(all_of).collect();
            let listed = |p: &Program| ListedProgram {
                prefix: format!("{}/", p.name),
                command: texts(&p.words),
            };
            report.programs = list.chosen.iter().map(listed).collect();
            list.chosen
        }),
    };
    let mut run = match Run::begin(options, report) {
        Ok(run) => run,
        Err(error) => {
            say(format_args!("error: {}", programs.err().unwrap_or(error)));
            return OUR_FAILURE.into();
        }
    };
    match programs.and_then(|programs| conduct(request, programs, drivers, &mut run)) {
        Ok(Some(names)) => {
            run.list_for_ctest(names.iter().map(String::as_str));
            ExitCode::SUCCESS
        }
        Ok(None) => {
            run.save(OUR_FAILURE.into());
            run.finish().exit_code()
        }
        Err(error) => {
            say(format_args!("error: {error}"));
            run.fail(error.status(), error.into());
            run.save(OUR_FAILURE.into());
            run.report.exit_code()
        }
    }
}

/// Lists, runs and judges; or, for CTest, gives the names of the selected tests.
fn conduct(
    request: &Request,
    mut programs: Vec<Program>,
    drivers: &dyn Drivers,
    run: &mut Run,
) -> Result<Option<Vec<String>>, Error> {
    let (options, from_list) = (run.options, request.list.is_some());
    if options.in_process {
        return Err(Error::new(
            ErrorKind::Usage,
            "--in-process is for a suite: put it after the program",
        ));
    }
    programs.iter_mut().for_each(|program| program.identify(request, options));
    // Listing needs no device.
    let host =
        if options.ctest_list { Host::default() } else { prepare(&mut programs, drivers, run)? };
    if !from_list && kind::file(&programs[0].words[0]).is_none() {
        return Err(cannot_start(&programs[0], &io::ErrorKind::NotFound.into()));
    }
    run.restart_clock();
    for program in &mut programs {
        program.variables.extend(run.variables());
        program.list(isolates(program, options), run);
    }
    if let (false, [Program { words, at, identity, .. }]) = (from_list, &programs[..])
        && identity.kind != Kind::Other
    {
        // A report bears the name of the suite, and not of its wrapper.
        run.report.suite = Program::new(words[*at..].to_vec(), None).name;
    }
    if let Some(end) = run.stopped() {
        return Err(Error::new(
            ErrorKind::Stopped(end),
            format!("{end} while the tests were being listed"),
        ));
    }

    let (repeat, (units, unreached, seen)) = (repeat(request, drivers), Default::default());
    let mut executor = Executor { programs: &programs, from_list, repeat, units, unreached, seen };
    let names = select(&mut executor, run)?;
    if options.ctest_list {
        return Ok(Some(names));
    }
    match &executor.units[..] {
        [Unit { scope: Scope::Whole, .. }] if !from_list && !options.needs_isolation() => {
            executor.pass_through(run).map_err(|cause| cannot_start(&programs[0], &cause))?;
        }
        [Unit { scope: Scope::Alone, .. }, ..] if !from_list => {
            executor.schedule(run);
            write_for_cts(&programs[0], &executor.seen, run);
        }
        _ => executor.schedule(run),
    }
    let is_hidden = programs.iter().any(|program| program.is_hidden);
    record_environment(&mut run.report, &host, &executor.seen, is_hidden);
    match host.error {
        // A result file shows that it ran on this machine after all.
        Some(why) if executor.seen.has_files && !drivers.never_emulates() => {
            run.fail(OUR_FAILURE.into(), why)
        }
        why => run
            .report
            .notes
            .extend(why.map(|why| format!("no driver is recorded, since here: {why}"))),
    }
    conclude(run, executor.seen, host.remark);
    Ok(None)
}

/// A baseline excuses a test's own outcome, so each needs an exit status of its own.
fn isolates(program: &Program, options: &Options) -> bool {
    options.needs_isolation() || options.has_baseline() && !program.adapter().isolates_itself()
}

/// Gives each program its variables, and finds what it will run on.
fn prepare(programs: &mut [Program], drivers: &dyn Drivers, run: &mut Run) -> Result<Host, Error> {
    let (mut host, is_recorded) =
        (Host::default(), run.options.has_baseline() || run.options.files.is_any());
    for may_share in [false, true] {
        let is_served = |program: &&mut Program| {
            !program.is_remote && program.identity.never_shares != may_share
        };
        let served: Vec<_> = programs.iter_mut().filter(is_served).collect();
        let Some(first) = served.first() else { continue };
        host = match drivers.prepare(may_share) {
            // Whether that matters shows once the program has run.
            Err(why) if first.may_ask && first.is_hidden => {
                Host { error: Some(why), ..Host::default() }
            }
            prepared => prepared.map_err(|why| Error::new(ErrorKind::Unavailable, why))?,
        };
        let renderer =
            (may_share && is_recorded && !host.devices.is_empty()).then(|| drivers.gl_renderer());
        host.devices
            .iter_mut()
            .for_each(|device| device.driver.gl_renderer = renderer.clone().flatten());
        served.into_iter().for_each(|program| program.variables.extend(host.variables.clone()));
    }
    let Some(Program { words, at, is_remote, .. }) = programs.first().filter(|_| is_recorded)
    else {
        return Ok(host);
    };
    let is_setting = |word: &&OsString| word.to_string_lossy().contains('=');
    let settings = words[1..].iter().take_while(is_setting).count();
    if *is_remote {
        host.devices =
            if *at > 0 { drivers.devices_behind(&words[..*at], true) } else { Vec::new() };
        let note = "the other machine's driver is not recorded: that needs clgl in its PATH";
        run.report.notes.extend(host.devices.is_empty().then(|| note.into()));
    } else if words[0] == "env" && settings > 0 {
        // Those variables may choose another driver.
        let renderer = host.devices.first().and_then(|device| device.driver.gl_renderer.clone());
        host.devices = drivers.devices_behind(&words[..=settings], false);
        host.devices.iter_mut().for_each(|device| device.driver.gl_renderer = renderer.clone());
    }
    Ok(host)
}

/// Makes units of the tests that the options select, and gives their names.
fn select(executor: &mut Executor, run: &mut Run) -> Result<Vec<String>, Error> {
    let (programs, options) = (executor.programs, run.options);
    let (mut entries, mut chosen) = (Vec::new(), Vec::new());
    for (index, Program { listing, .. }) in programs.iter().enumerate() {
        chosen.extend(listing.chosen.iter().map(|test| entries.len() + test));
        entries.extend((0..listing.tests.len()).map(|test| (index, Some(test))));
        if listing.tests.is_empty() {
            chosen.push(entries.len());
            entries.push((index, None));
        }
    }
    let name = |&(index, test): &(usize, Option<usize>)| {
        executor.name(index, test.map(|test| &*programs[index].listing.tests[test]))
    };
    let names: Vec<String> = entries.iter().map(name).collect();
    let selected =
        run.select(&Vec::from_iter(names.iter().map(String::as_str)), chosen).map_err(|why| {
            let unlisted = || {
                format!(
                    "the tests of {} cannot be listed, so none can be chosen; {NAME_THE_KIND}",
                    names[0]
                )
            };
            Error::new(ErrorKind::Usage, if entries == [(0, None)] { unlisted() } else { why })
        })?;
    for (place, &(index, test)) in entries.iter().enumerate() {
        let (program, report) = (&programs[index], &mut run.report);
        let is_selected = selected.binary_search(&place).is_ok();
        let scope = match test {
            // The tests of a program that is another shard's have not vanished.
            None if !is_selected => {
                report.selection.skip.push(executor.name(index, Some("*")));
                continue;
            }
            None if kind::file(&program.words[0]).is_none() => {
                let message = cannot_start(program, &io::ErrorKind::NotFound.into());
                report.cases.push(Case {
                    missing: true,
                    ..Case::because(&program.name, Outcome::Failed, message)
                });
                continue;
            }
            None => {
                report
                    .unlisted
                    .extend((!program.adapter().counts_itself()).then(|| program.name.clone()));
                Scope::Whole
            }
            Some(_) if !is_selected => continue,
            Some(_) if !isolates(program, options) => Scope::Whole,
            Some(_) if program.identity.kind == Kind::Ctest => Scope::Part,
            Some(_) => Scope::Alone,
        };
        match executor
            .units
            .last_mut()
            .filter(|unit| unit.program == index && scope != Scope::Alone)
        {
            Some(unit) => unit.tests.extend(test),
            None => {
                executor.units.push(Unit { program: index, tests: Vec::from_iter(test), scope })
            }
        }
    }
    Ok(selected.into_iter().map(|place| names[place].clone()).collect())
}

const NAME_THE_KIND: &str = "if it hands its arguments to a suite, name that with --kind";

/// The start of a command that repeats a failure.
fn repeat(request: &Request, drivers: &dyn Drivers) -> Words {
    let mut words: Words = std::env::args_os().take(1).chain(["run".into()]).collect();
    words.extend(drivers.typed().into_iter().map(Into::into));
    let kind = request.kind.and_then(|kind| kind.to_possible_value());
    words.extend(kind.map(|kind| format!("--kind={}", kind.get_name()).into()));
    words.extend(request.remote.then(|| "--remote".into()));
    if let Some(list) = &request.list {
        words.extend(["--list".into(), list.into()]);
        let is_type = |word: &&OsString| cts_list::device_type(&word.to_string_lossy()).is_some();
        words.extend(request.command.iter().filter(is_type).cloned());
    }
    words
}

/// Each test has written a results file of its own. The user may have asked for one with them all.
fn write_for_cts(program: &Program, seen: &Seen, run: &mut Run) {
    let file = std::env::var_os(CTS_RESULTS).filter(|file| !file.is_empty());
    if let (Some(file), Kind::Cts | Kind::Clgl) = (file, program.identity.kind) {
        let (name, options) =
            (program.words[program.at].to_string_lossy(), seen.cts_options.as_deref());
        let written = run.report.write_for_cts(file.as_ref(), &name, options.unwrap_or_default());
        written.unwrap_or_else(|error| run.fail(OUR_FAILURE.into(), error));
    }
}

/// Records what the programs ran on. Their own word for it counts for more than our look ahead.
fn record_environment(report: &mut Report, host: &Host, seen: &Seen, is_hidden: bool) {
    let used = seen.environment.as_ref().and_then(|own| own.device.clone()).or(seen.device.clone());
    let is_used =
        |device: &&Environment| device.device.as_deref() == used.as_deref().map(str::trim);
    let expected = host.devices.first();
    let found = host.devices.iter().find(is_used).or(seen.environment.as_ref());
    let mut environment =
        found.or(expected.filter(|_| !is_hidden || used.is_none())).cloned().unwrap_or_default();
    if let (Some(used), Some(chosen)) =
        (&used, expected.filter(|e| !is_used(e)).and_then(|e| e.device.as_ref()))
    {
        let variables = ["CL_PLATFORM_INDEX", "CL_DEVICE_INDEX", "CL_DEVICE_TYPE"].into_iter();
        let set = Vec::from_iter(
            variables.filter(|name| std::env::var_os(name).is_some_and(|v| !v.is_empty())),
        )
        .join(" and ");
        let warning =
            format!("warning: the suite ignored {set}: it ran on {used}, not on {chosen}");
        report.notes.extend((!set.is_empty()).then_some(warning));
    }
    environment.device = used.or(environment.device);
    // A layer that was loaded and never used has emulated nothing.
    environment.sharing.take_if(|sharing| *sharing == Sharing::Emulated);
    environment.sharing = seen.emulated.then_some(Sharing::Emulated).or(environment.sharing);
    report.set_environment(Environment { date: None, ..environment });
    report.as_gpu = host.as_gpu;
}

fn conclude(run: &mut Run, seen: Seen, remark: Option<String>) {
    let (totals, report) = (run.report.totals(), &mut run.report);
    for name in &report.unlisted {
        report.notes.push(match seen.by_status.contains(name) {
            true => format!("{name}: no known kind of suite, so its exit status is the verdict"),
            false => format!(
                "{name}: its tests cannot be listed, so some may not have run; {NAME_THE_KIND}"
            ),
        });
    }
    if seen.misuses > 0 {
        report.notes.push(format!(
            "misuses of shared objects: {} (clgl-sharing: in the log)",
            seen.misuses
        ));
    }
    if let Some(words) = seen.not_run.map(|words| format!("the suite said \"{words}\"")) {
        if totals.passed + totals.failed > 0 || run.options.allow_empty {
            report.notes.push(words);
        } else if report.error.is_none() {
            report.fail_as_empty(&words);
        }
    }
    run.judge();
    let report = &mut run.report;
    report.notes.extend(remark.filter(|_| report.exit_status != 0 || totals.skipped > 0));
    if seen.wants_display && report.exit_status != 0 {
        report.notes.push("the program wants an X display; try xvfb-run -a clgl run ...".into());
    }
    if run.options.ctest_case.is_some() && report.tested_nothing && totals.skipped > 0 {
        report.exit_status = SKIPPED;
    }
}

fn cannot_start(program: &Program, cause: &io::Error) -> Error {
    let path = Path::new(&program.words[0]);
    let name = path.display();
    if cause.kind() != io::ErrorKind::NotFound {
        return Error::new(ErrorKind::CannotStart, format!("cannot start {name}: {cause}"));
    }
    Error::new(
        ErrorKind::NotFound,
        match (path.is_file(), path.components().count()) {
            (true, 1) => {
                format!("program {name} not found in PATH; for the one here, write ./{name}")
            }
            (true, _) => format!("cannot start {name}: its interpreter was not found"),
            (false, _) => format!("program {name} not found"),
        },
    )
}
