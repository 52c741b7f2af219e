//! One run from its start to its reports: what the command and the libraries do alike.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::baseline::Baseline;
use crate::console::Console;
use crate::options::{Files, Options};
use crate::os::{self, Signals};
use crate::pictures::PictureFolder;
use crate::process::{self, Child, End, Stream};
use crate::report::{FAILURE, Report};
use crate::{files, selection};

/// Starts each name that `--ctest-list` prints.
pub const LISTED_CASE: &str = "clgl-case:";

impl Files {
    /// Writes the reports, and tries each even if another cannot be written.
    fn write_reports(&self, report: &Report) -> Result<(), String> {
        let paths = [&self.json, &self.junit, &self.html, &self.write_baseline];
        let mut seen = HashSet::new();
        if let Some(twice) = paths.into_iter().flatten().find(|&path| !seen.insert(path)) {
            return Err(format!("two options name the same file, {}", twice.display()));
        }
        let write = |path: &Option<PathBuf>, form: fn(&Report) -> String| {
            path.as_ref().map_or(Ok(()), |path| files::write(path, &form(report)))
        };
        let json = write(&self.json, Report::to_json);
        json.and(write(&self.junit, Report::to_junit)).and(write(&self.html, Report::to_html))
    }

    /// Writes every file. A run with an error gives no baseline: that would bless the error.
    pub fn write(&self, report: &mut Report, earlier: Option<&Baseline>) -> Result<(), String> {
        let mut written = Ok(());
        if let Some(path) = &self.write_baseline {
            if report.error.is_some() || report.cases.iter().any(|case| case.missing) {
                report
                    .notes
                    .push(format!("{} is not written: the run is not whole", path.display()));
            } else {
                written = files::write(path, &Baseline::list(report, earlier));
            }
        }
        self.write_reports(report).and(written)
    }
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
    pub fn begin(options: &'a Options, mut report: Report) -> Result<Self, String> {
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

        let checked = baseline.and_then(|baseline| Ok((baseline, options.test_limit()?)));
        let error = checked.as_ref().err().map_or("the run did not finish", String::as_str);
        let mut files = options.files.clone();
        // The baseline must outlast a run that does not finish.
        files.json.take_if(|json| Some(&*json) == options.baseline.as_ref());
        files.write_reports(&Report { error: Some(error.into()), ..report.clone() })?;
        let (mut baseline, test_limit) = checked?;
        seconds.extend(baseline.iter_mut().flat_map(|baseline| baseline.seconds.drain()));

        report.exit_status = 0;
        let console = Console::open().map_err(|cause| format!("cannot start a thread: {cause}"))?;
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
    pub fn environment(&self) -> Option<(&'static str, OsString)> {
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
            let digits: String = name.bytes().map(|byte| format!("{byte:02x}")).collect();
            self.console.write(Stream::Out, format!("{LISTED_CASE}{digits}\n"));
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
        }
    }

    /// Shows a child's output as it comes, and hands it to `sink` too, until the child ends.
    pub fn pass_through(&mut self, mut child: Child, mut sink: impl FnMut(Stream, &[u8])) -> End {
        loop {
            if let Some(why) = self.stopped() {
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
                sink(stream, bytes);
                self.console.write(stream, bytes);
            });
            match end {
                Some(end) => return end,
                None => process::wait_for_any([&child]),
            }
        }
    }

    /// Compares the results with the baseline, and settles the exit status.
    pub fn judge(&mut self) {
        self.report.seconds = self.start.elapsed().as_secs_f64();
        self.pictures.iter().for_each(|folder| folder.attach(&mut self.report.cases));
        // A run that could not start has lost no test.
        if let Some(baseline) = &self.baseline
            && (self.report.error.is_none() || !self.report.cases.is_empty())
        {
            baseline.compare(&mut self.report);
        }
        self.report.judge(self.options.allow_empty);
    }

    /// Writes the reports. If that fails, so does the run, with this `status`.
    pub fn save(&mut self, status: i32) {
        if let Err(error) = self.options.files.write(&mut self.report, self.baseline.as_ref()) {
            self.report.notes.extend(self.report.error.take());
            self.fail(status, error);
            // Those that can be written must not claim a success.
            let _ = self.options.files.write_reports(&self.report);
        }
    }

    /// Prints the summary to standard error.
    pub fn finish(mut self) -> Report {
        self.report.findings = crate::report::findings::group(&self.report.cases);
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
    pub(crate) fn refused(report: Report, error: String) -> Report {
        Report { error: Some(error), exit_status: report.exit_status.max(FAILURE), ..report }
    }
}

fn stopped(start: Instant, options: &Options) -> Option<End> {
    let late = options.run_limit().filter(|&limit| start.elapsed() >= limit);
    os::interrupt().map(End::Interrupted).or(late.map(End::TimedOut))
}
