//! Starting workers, handing them cases, and replacing those that end.

use std::io::{self, Write};
use std::process::{ChildStdin, Command};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::interface::{REPORT_FOLDER, Suite, Verdict, complete};
use super::protocol::{Appointment, Message, Received, Receiver, Task, WORKER_VARIABLE};
use super::transcript::Transcript;
use crate::os;
use crate::process::{Child, End, Streams};
use crate::report::{FAILURE, Outcome};
use crate::run::Run;
use crate::schedule::{Launcher, Results};
use crate::tail::Tail;

/// The least time that set-up gets, so that a tight limit on the cases does not end the whole run.
const SET_UP_TIME: Duration = Duration::from_secs(60);

pub struct Worker {
    child: Child,
    /// Closing it tells the worker to exit.
    tasks: Option<ChildStdin>,
    receiver: Receiver,
    ready: bool,
    cases: usize,
    _appointment: TempPath,
}

impl Worker {
    /// Starts this program again. A fork would be cheaper, but a driver's threads do not survive
    /// one, and `main` may have used OpenCL.
    fn start(suite: &dyn Suite, call: usize, run: &Run) -> io::Result<Self> {
        let mut file = tempfile::Builder::new().prefix("clgl-").rand_bytes(16).tempfile()?;
        let word = file.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let receiver = Receiver::new(&word);
        file.write_all(&serde_json::to_vec(&Appointment { call, word })?)?;
        let _appointment = file.into_temp_path();

        let mut command = Command::new(std::env::current_exe()?);
        if let Some((name, arguments)) = os::START.arguments.split_first() {
            os::set_program_name(command.args(arguments), name);
        }
        if let Some(folder) = &os::START.folder {
            command.current_dir(folder);
        }
        command
            .envs(suite.environment())
            .envs(run.variables())
            .env(WORKER_VARIABLE, &_appointment)
            .env_remove(REPORT_FOLDER);
        let mut child =
            Child::spawn(command, Streams::Worker, run.test_limit.map(|l| l.max(SET_UP_TIME)))?;
        Ok(Self { tasks: child.input(), child, receiver, ready: false, cases: 0, _appointment })
    }
}

/// One case on its way.
pub struct Job {
    index: usize,
    /// Until the case has ended, and another may have it.
    worker: Option<Worker>,
    start: Instant,
    transcript: Transcript,
    verdict: Option<Verdict>,
    copy_failure: Option<String>,
}

pub struct Supervisor<'a> {
    suite: &'a dyn Suite,
    names: &'a [&'a str],
    /// Which of the program's calls to the runner this is.
    call: usize,
    idle: Vec<Worker>,
    /// The first worker goes alone until its set-up has shown that there is a device.
    any_ready: bool,
    /// The verdict of a first set-up that did not succeed.
    pub refusal: Option<Verdict>,
}

impl<'a> Supervisor<'a> {
    pub fn new(suite: &'a dyn Suite, names: &'a [&'a str], call: usize) -> Self {
        Self { suite, names, call, idle: Vec::new(), any_ready: false, refusal: None }
    }

    fn opening(&self, index: usize) -> String {
        self.suite.log().map(|log| log.opening(self.names[index])).unwrap_or_default()
    }

    /// Lets the workers exit. What goes wrong then is no single case's fault, but fails the run.
    pub fn dismiss(&mut self, run: &mut Run) {
        for worker in &mut self.idle {
            worker.tasks = None;
            worker.child.set_limit(Some(SET_UP_TIME));
        }
        for mut worker in self.idle.drain(..) {
            let mut output = Tail::new(2048);
            let end = worker.child.wait(|_, bytes| output.push(bytes));
            if !matches!(end, End::Exited(0) | End::Unknown | End::Interrupted(_)) {
                let error = format!("a worker, after its last test: {end}\n{}", output.take_text());
                run.fail(FAILURE, error.trim_end().into());
            }
        }
    }

    fn receive(&mut self, job: &mut Job, worker: &mut Worker, run: &mut Run) -> Option<End> {
        let mut received = Vec::new();
        let end = worker.child.poll(|_, bytes| worker.receiver.feed(bytes, &mut received));
        for item in received {
            match item {
                Received::Output(bytes) => job.transcript.push(&bytes),
                Received::Message(Message::Ready(setup)) => {
                    // Every set-up prints the same, so the log shows the first alone.
                    if !std::mem::replace(&mut self.any_ready, true) {
                        job.transcript.print_rest(&mut run.console, "", true);
                        setup.record(&mut run.report);
                    }
                    job.transcript = Transcript::new(self.opening(job.index));
                    (worker.ready, job.start) = (true, Instant::now());
                    worker.child.set_limit(run.test_limit);
                }
                Received::Message(Message::Done(verdict)) => job.verdict = Some(verdict),
                Received::Message(Message::CopyFailed(why)) => job.copy_failure = Some(why),
            }
        }
        end
    }

    fn results(&self, job: &mut Job, mut verdict: Verdict, ready: bool, run: &mut Run) -> Results {
        if let Some(why) = job.copy_failure.take().filter(|_| !verdict.outcome.is_failure()) {
            verdict = Verdict::new(Outcome::Failed, why);
        }
        let mut case = verdict.into_case(self.names[job.index]);
        case.seconds = job.start.elapsed().as_secs_f64();
        case.output = job.transcript.reported.take_text();
        complete(self.suite, &mut case);
        if let Some(log) = self.suite.log() {
            let opening = self.opening(job.index);
            if !ready {
                job.transcript.print_rest(&mut run.console, "", true);
                job.transcript = Transcript::new(opening.clone());
            }
            job.transcript.print_rest(
                &mut run.console,
                &log.closing(&case),
                opening.ends_with('\n'),
            );
        }
        Results { cases: vec![case], ..Results::default() }
    }
}

impl Launcher for Supervisor<'_> {
    type Job = Job;

    fn start(&mut self, index: usize, run: &mut Run) -> io::Result<Job> {
        let (mut worker, opening) = match self.idle.pop() {
            Some(mut worker) => {
                worker.child.set_limit(run.test_limit);
                (worker, self.opening(index))
            }
            None => (Worker::start(self.suite, self.call, run)?, String::new()),
        };
        let task = serde_json::to_string(&Task { index, name: self.names[index].to_owned() })?;
        if let Some(tasks) = &worker.tasks {
            // If it has died, its exit status tells.
            let _ = os::write_to_child(tasks, (task + "\n").as_bytes());
        }
        worker.cases += 1;
        if run.options.isolate || worker.cases >= self.suite.cases_per_process() {
            worker.tasks = None;
        }
        let (start, transcript) = (Instant::now(), Transcript::new(opening));
        Ok(Job {
            index,
            worker: Some(worker),
            start,
            transcript,
            verdict: None,
            copy_failure: None,
        })
    }

    fn child(job: &mut Job) -> &mut Child {
        &mut job.worker.as_mut().expect("the case has not ended").child
    }

    fn advance(&mut self, job: &mut Job, run: &mut Run) -> Option<Results> {
        let mut worker = job.worker.take()?;
        let end = self.receive(job, &mut worker, run);
        let ready = worker.ready;
        if ready && self.suite.log().is_some() && run.options.jobs <= Some(1) {
            job.transcript.print_lines(&mut run.console);
        }
        // A worker that answers just as it is stopped would take the next case down with it.
        let is_spent = !ready || worker.child.is_stopped();
        if job.verdict.as_ref().is_some_and(|verdict| verdict.restart || is_spent) {
            worker.tasks = None;
        }
        // A process that its failure has spoiled may hang on its way out, and could tell no more.
        if job.verdict.as_ref().is_some_and(|it| it.restart && it.outcome.is_failure()) {
            worker.child.stop(End::Unknown);
        }
        let verdict = match end {
            Some(end) => final_verdict(job.verdict.take(), end),
            None if worker.tasks.is_some() && job.verdict.is_some() => {
                self.idle.push(worker);
                job.verdict.take()?
            }
            // The last case of a worker answers for its exit, too.
            None => {
                job.worker = Some(worker);
                return None;
            }
        };
        if !self.any_ready && run.stopped().is_none() {
            job.transcript.print_rest(&mut run.console, "", true);
            self.refusal = Some(verdict);
            return Some(Results::default());
        }
        Some(self.results(job, verdict, ready, run))
    }

    fn is_ready(&self) -> bool {
        self.any_ready
    }

    fn has_given_up(&self) -> bool {
        self.refusal.is_some()
    }
}

fn final_verdict(given: Option<Verdict>, end: End) -> Verdict {
    let how = match end {
        End::TimedOut(limit) => {
            let message = format!("timed out after {} s", limit.as_secs_f64());
            return Verdict::new(Outcome::TimedOut, message);
        }
        End::Exited(status) => format!("exit status {status}"),
        End::Crashed(code) => os::crash_description(code),
        End::Interrupted(_) | End::Unknown => end.to_string(),
    };
    match given {
        Some(verdict) if matches!(end, End::Exited(0) | End::Unknown | End::Interrupted(_)) => {
            verdict
        }
        // A sanitizer's finding at exit, or a driver that crashes as it unloads.
        Some(verdict) if verdict.outcome.is_failure() => {
            let message = format!("{}\ncrashed after its verdict: {how}", verdict.message);
            // A failure may leave a leak behind, or say that it has spoiled its process.
            let is_its_own = verdict.restart || matches!(end, End::Exited(_));
            let outcome = if is_its_own { verdict.outcome } else { Outcome::Crashed };
            Verdict { outcome, message, ..verdict }
        }
        Some(_) => Verdict::new(Outcome::Crashed, format!("crashed after its verdict: {how}")),
        None => Verdict::new(Outcome::Crashed, format!("crashed: {how}")),
    }
}
