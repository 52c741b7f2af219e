//! One run from its start to its reports: what the command and the libraries do alike.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use crate::baseline::Baseline;
use crate::console::Console;
use crate::error::{Error, ErrorKind};
use crate::options::Options;
use crate::os::{self, Signals};
use crate::outputs::Inputs;
use crate::pictures::PictureFolder;
use crate::process::{self, Child, End, Stream};
use crate::report::{FAILURE, Report};
use crate::selection;

/// Starts each name that `--ctest-list` prints.
pub const LISTED_CASE: &str = "clgl-case:";

/// The report of a run that begins now.
fn dated(report: Report) -> Report {
    Report {
        date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        ..report
    }
}

/// Replaces the earlier reports that `options` name with ones that give `error`, for a run of
/// `suite` that fails before it can [begin](Run::begin).
pub fn never_started(options: &Options, suite: &str, status: i32, error: impl Display) {
    let report = dated(Report { suite: suite.into(), ..Report::default() }).refused(status, error);
    let inputs = Inputs { baseline: options.baseline.as_deref(), others: Vec::new() };
    // The error that the caller shows comes first.
    let _ = options.files.claim(&inputs, &report);
}

/// A run in progress. While it lives, an interrupt stops the tests and not this process.
pub struct Run<'a> {
    /// Its options.
    pub options: &'a Options,
    /// Its results so far.
    pub report: Report,
    /// The time that one test gets.
    pub test_limit: Option<Duration>,
    pub(crate) console: Console,
    pub(crate) baseline: Option<Baseline>,
    /// How long each test took in an earlier run.
    pub(crate) seconds: HashMap<String, f64>,
    pictures: Option<PictureFolder>,
    start: Instant,
    _signals: Option<Signals>,
}

impl<'a> Run<'a> {
    /// Reads the baseline, and writes reports that say "not finished" with the exit status of
    /// `report`: a bad file must not cost a day's run, nor an old report pass for this one's.
    pub fn begin(options: &'a Options, report: Report) -> Result<Self, Error> {
        let mut report = dated(report);
        // A test in this process is to be interrupted like any other code.
        let _signals = (!options.in_process).then(Signals::catch);
        let baseline = options.baseline.as_ref().map(|path| Baseline::read(path, &report));
        let baseline = baseline.transpose();
        let last = options.files.json.as_ref().filter(|path| path.is_file());
        let last = last.and_then(|path| Report::read(path).ok()).unwrap_or_default();
        let mut seconds: HashMap<_, _> =
            last.cases.into_iter().map(|c| (c.name, c.seconds)).collect();
        let selection = &mut report.selection;
        selection.filter.clone_from(&options.filter);
        selection.skip.extend(options.skip.iter().cloned());
        selection.shard = options.shard;

        let test_limit = options.test_limit().map_err(|why| Error::new(ErrorKind::Usage, why));
        let checked = baseline.and_then(|baseline| Ok((baseline, test_limit?)));
        let unfinished = match &checked {
            Ok(_) => report.clone().unfinished(),
            Err(error) => report.clone().refused(report.exit_status, error),
        };
        let programs = report.programs.iter().filter_map(|program| program.command.first());
        let others = report.command.first().into_iter().chain(programs).map(Path::new).collect();
        let files = &options.files;
        let claimed =
            files.claim(&Inputs { baseline: options.baseline.as_deref(), others }, &unfinished);
        let (mut baseline, test_limit) = checked?;
        claimed?;
        seconds.extend(baseline.iter_mut().flat_map(|baseline| baseline.seconds.drain()));

        report.exit_status = 0;
        let no_thread =
            |cause| Error::new(ErrorKind::Unavailable, format!("cannot start a thread: {cause}"));
        let console = Console::open().map_err(no_thread)?;
        let start = Instant::now();
        let pictures =
            (files.html.is_some() || files.json.is_some()).then(PictureFolder::new).flatten();
        Ok(Self {
            options,
            report,
            test_limit,
            console,
            baseline,
            seconds,
            pictures,
            start,
            _signals,
        })
    }

    /// The variables that its tests need.
    pub fn variables(&self) -> Option<(&'static str, OsString)> {
        self.pictures.as_ref()?.variable()
    }

    /// Those of the `chosen` indices of `names` that the options let run, in order.
    pub fn select(&mut self, names: &[&str], mut chosen: Vec<usize>) -> Result<Vec<usize>, String> {
        if let Some(name) = &self.options.ctest_case {
            chosen = selection::find(names, name, |known| known == name)?;
        }
        let hint = "a pattern covers the whole name, with * for any text";
        if let Some(pattern) = selection::unmatched(&self.options.filter, names).first() {
            return Err(format!("--filter '{pattern}' matches no test: {hint}"));
        }
        for pattern in selection::unmatched(&self.options.skip, names) {
            self.report.notes.push(format!("--skip '{pattern}' matches no test: {hint}"));
        }
        Ok(self.report.selection.apply(names, chosen))
    }

    /// Prints the names for `clgl_discover_tests`. They are in hexadecimal, so that neither the
    /// program's own output nor CMake's lists can garble them.
    pub fn list_for_ctest<'n>(mut self, names: impl Iterator<Item = &'n str>) {
        let mut seen = HashSet::new();
        for name in names.filter(|&name| seen.insert(name)) {
            self.console.write(Stream::Out, format!("{LISTED_CASE}{}\n", hex::encode(name)));
        }
        self.flush();
    }

    /// Makes the run's time, and its limit, count from now.
    pub fn restart_clock(&mut self) {
        self.start = Instant::now();
    }

    /// Why the run must end now, if it must.
    pub fn stopped(&self) -> Option<End> {
        stopped(self.start, self.options)
    }

    /// Fails the run, unless something has already.
    pub fn fail(&mut self, status: i32, error: String) {
        if self.report.error.is_none() {
            (self.report.exit_status, self.report.error) = (status, Some(error));
            self.report.tested_nothing = false;
        }
    }

    /// Shows a child's output as it comes, and hands it to `sink` too, until the child ends. A
    /// `sink` that can take no more says false, which stops the child.
    pub fn pass_through(
        &mut self,
        child: &mut Child,
        mut sink: impl FnMut(Stream, &[u8]) -> bool,
    ) -> End {
        let mut goes_on = true;
        loop {
            if let Some(why) = self.stopped().or((!goes_on).then_some(End::Unknown)) {
                child.stop(why);
            }
            for stream in [Stream::Out, Stream::Err] {
                if self.console.is_closed(stream) {
                    child.close(stream);
                }
            }
            if self.console.is_full() && child.check().is_none() {
                std::thread::sleep(Duration::from_millis(2));
                continue;
            }
            let end = child.poll(|stream, bytes| {
                goes_on = sink(stream, bytes);
                self.console.write(stream, bytes);
            });
            match end {
                Some(end) => return end,
                None => process::wait_for_any([&*child]),
            }
        }
    }

    /// Compares the results with the baseline, and settles the exit status.
    pub fn judge(&mut self) {
        self.report.seconds = self.start.elapsed().as_secs_f64();
        self.pictures.iter().for_each(|folder| folder.attach(&mut self.report.cases));
        self.report.judge(self.baseline.as_ref(), self.options.allow_empty);
    }

    /// Writes the reports. If that fails, so does the run, with this `status`.
    pub fn save(&mut self, status: i32) {
        if let Err(error) = self.options.files.write(&mut self.report, self.baseline.as_ref()) {
            self.report.notes.extend(self.report.error.take());
            self.fail(status, error.into());
        }
    }

    /// Prints the summary to standard error.
    pub fn finish(mut self) -> Report {
        if !self.flush() {
            // Nobody reads standard output, and its writer still waits.
            self.console = Console::open().unwrap_or_default();
        }
        let lines = self.report.summary().into_iter().map(|line| format!("clgl: {line}\n"));
        self.console.write(Stream::Err, format!("\n{}", lines.collect::<String>()));
        self.flush();
        self.report
    }

    pub(crate) fn flush(&mut self) -> bool {
        self.console.flush(|| stopped(self.start, self.options).is_some())
    }

    /// The report of a run that could not begin.
    pub(crate) fn refused(report: Report, error: impl Display) -> Report {
        let status = report.exit_status.max(FAILURE);
        report.refused(status, error)
    }
}

fn stopped(start: Instant, options: &Options) -> Option<End> {
    let late = options.run_limit().filter(|&limit| start.elapsed() >= limit);
    os::interrupt().map(End::Interrupted).or(late.map(End::TimedOut))
}
