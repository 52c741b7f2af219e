//! Supervising a child process: its output as it comes, a time limit, and interrupts.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::process::{ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};

use crate::os::{self, Role, Signals, Tree};
pub use crate::os::{End, Stream, exit_at_once, from_c, layer_remedy, own_file, with_variable};

/// How long a child has between being asked to stop and being killed.
const TIME_TO_STOP: Duration = Duration::from_secs(2);
/// How long those that a child leaves behind have to tidy up, as an X server must.
const TIME_TO_TIDY: Duration = Duration::from_millis(500);
/// How long a killed child is waited for. One that is stuck in a kernel driver never goes.
const TIME_TO_DIE: Duration = Duration::from_secs(5);
/// The most that one poll reads from a stream: more than a full pipe, but neither a flood nor a
/// process that was left behind can keep us.
const READ_LIMIT: usize = 2 << 20;

/// Variables to set for a child, over those it inherits.
pub type Variables = Vec<(&'static str, OsString)>;

impl End {
    /// The status that a shell, or `timeout`, would give.
    pub fn status(self) -> i32 {
        match self {
            Self::Exited(status) => status,
            Self::Crashed(code) => os::crash_status(code),
            Self::Interrupted(signal) => 128 + signal,
            Self::TimedOut(_) => 124,
            Self::Unknown => 125,
        }
    }
}

impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Crashed(code) => write!(f, "killed by {}", os::crash_name(code)),
            Self::TimedOut(limit) => {
                write!(f, "stopped at the time limit of {} s", limit.as_secs_f64())
            }
            Self::Interrupted(signal) => write!(f, "interrupted by {}", os::interrupt_name(signal)),
            Self::Unknown => f.write_str("ended with an unknown status"),
        }
    }
}

/// What a child's standard streams are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Streams {
    /// Our own input, and two outputs. Where ours is a terminal, so is its standard output.
    LikeOurs,
    /// No input, and two outputs.
    Apart,
    /// No input, and one output to which C flushes each line, so that a crash loses none.
    Merged,
    /// An input that we write, and one output.
    Worker,
}

/// A running child. Dropping it kills it.
pub struct Child {
    tree: Tree,
    outputs: Vec<(Stream, File)>,
    limit: Option<(Instant, Duration)>,
    stopped: Option<End>,
    kill_at: Option<Instant>,
    last_output: Instant,
    /// When it was first seen to have ended.
    ended_at: Option<Instant>,
    end: Option<End>,
}

impl Child {
    /// Starts `command`. Without a `limit` it may take any time.
    pub fn spawn(
        mut command: Command,
        streams: Streams,
        limit: Option<Duration>,
    ) -> io::Result<Self> {
        let (role, input, terminal) = match streams {
            Streams::LikeOurs => {
                let interactive = io::stdin().is_terminal();
                (Role::Program { interactive }, Stdio::inherit(), io::stdout().is_terminal())
            }
            Streams::Apart => (Role::Test, Stdio::null(), false),
            Streams::Merged => (Role::Test, Stdio::null(), true),
            Streams::Worker => (Role::Test, Stdio::piped(), false),
        };
        let (out, their_out) = os::channel(terminal)?;
        let mut outputs = vec![(Stream::Out, out)];
        let their_err = if matches!(streams, Streams::LikeOurs | Streams::Apart) {
            let (err, their_err) = os::channel(false)?;
            outputs.push((Stream::Err, err));
            their_err
        } else {
            their_out.try_clone()?
        };
        command.stdin(input).stdout(their_out).stderr(their_err);
        let tree = Tree::spawn(command, role)?;
        let (now, stopped, kill_at, end) = (Instant::now(), None, None, None);
        let limit = limit.map(|limit| (now, limit));
        Ok(Self { tree, outputs, limit, stopped, kill_at, last_output: now, ended_at: None, end })
    }

    pub(crate) fn input(&mut self) -> Option<ChildStdin> {
        self.tree.input()
    }

    /// Starts the clock again.
    pub(crate) fn set_limit(&mut self, limit: Option<Duration>) {
        self.limit = limit.map(|limit| (Instant::now(), limit));
    }

    /// Takes `time` that has just passed off the clock.
    pub(crate) fn allow(&mut self, time: Duration) {
        self.limit = self.limit.map(|(start, limit)| (start + time, limit));
    }

    /// Whether it has been told to end.
    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// Closes one of its outputs, as a reader that has had enough does.
    pub(crate) fn close(&mut self, stream: Stream) {
        self.outputs.retain(|(other, _)| *other != stream);
    }

    /// Ends it, with all that it has started. `why` will be its end.
    pub(crate) fn stop(&mut self, why: End) {
        if self.kill_at.is_none() && self.end.is_none() && self.ended_at.is_none() {
            self.stopped = Some(why);
            self.kill_at = self.tree.ask_to_stop(why).then(|| Instant::now() + TIME_TO_STOP);
        }
    }

    /// Whether it has ended. Never waits, and keeps the time limit even while nobody reads.
    pub(crate) fn check(&mut self) -> Option<End> {
        if self.end.is_some() {
            return self.end;
        }
        let own = self.tree.end().unwrap_or(Some(End::Unknown));
        if let Some(signal) = os::interrupt() {
            self.stop(End::Interrupted(signal));
        }
        if let (None, Some((start, limit))) = (own, self.limit)
            && start.elapsed() >= limit
        {
            self.stop(End::TimedOut(limit));
        }
        let overdue = self.kill_at.and_then(|at| Instant::now().checked_duration_since(at));
        // What it leaves behind in its group ends with it.
        if own.is_some()
            && self.tree.has_others(self.ended_at.is_none())
            && self.ended_at.get_or_insert_with(Instant::now).elapsed() < TIME_TO_TIDY
        {
            return None;
        }
        if overdue.is_some() || own.is_some() {
            self.tree.kill();
        }
        if own.is_some() || overdue.is_some_and(|overdue| overdue > TIME_TO_DIE) {
            self.end = self.stopped.or(own);
        }
        self.end
    }

    /// Hands what it has printed to `sink`, and says whether it has ended. Never waits.
    pub fn poll(&mut self, mut sink: impl FnMut(Stream, &[u8])) -> Option<End> {
        // Asked first, so that all that a dead child said is read below.
        let end = self.check();
        let mut buffer = [0; 1 << 16];
        self.outputs.retain_mut(|(stream, file)| {
            let mut total = 0;
            while total < READ_LIMIT {
                match os::read_now(file, &mut buffer) {
                    Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => break,
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                    // A terminal ends with an error where a pipe ends with no bytes.
                    Ok(0) | Err(_) => {
                        self.last_output = Instant::now();
                        return false;
                    }
                    Ok(count) => {
                        sink(*stream, &buffer[..count]);
                        total += count;
                    }
                }
            }
            true
        });
        end
    }

    /// Hands its output to `sink` until it ends.
    pub fn wait(&mut self, mut sink: impl FnMut(Stream, &[u8])) -> End {
        loop {
            if let Some(end) = self.poll(&mut sink) {
                return end;
            }
            wait_for_any([&*self]);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.end.is_none() {
            self.tree.kill();
        }
    }
}

/// Sleeps until one of the `children` has something to say, or for a moment.
pub(crate) fn wait_for_any<'a>(children: impl IntoIterator<Item = &'a Child>) {
    let (mut channels, mut pause) = (Vec::new(), Duration::from_millis(50));
    for child in children {
        channels.extend(child.outputs.iter().map(|(_, file)| file));
        if child.outputs.is_empty() {
            // It is probably on its way out, and nothing tells when it is gone.
            pause = pause.min(Duration::from_millis(1) + child.last_output.elapsed() / 4);
        }
    }
    os::wait_for_output(&channels, pause);
}

/// What a child printed, and how it ended.
pub struct Output {
    /// How it ended.
    pub end: End,
    /// Its standard output.
    pub out: Vec<u8>,
    /// Its standard error.
    pub err: Vec<u8>,
}

/// Runs `command` to its end with no input. Of each output the first 256 MiB are kept.
pub fn output(command: Command, limit: Option<Duration>) -> io::Result<Output> {
    let _signals = Signals::catch();
    let mut kept = [Vec::new(), Vec::new()];
    let end = Child::spawn(command, Streams::Apart, limit)?.wait(|stream, bytes| {
        if kept[stream as usize].len() < 256 << 20 {
            kept[stream as usize].extend_from_slice(bytes);
        }
    });
    let [out, err] = kept;
    Ok(Output { end, out, err })
}

/// The words as one line for the system's shell.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let quoted = words.into_iter().map(|word| os::quote(&word.as_ref().to_string_lossy()));
    quoted.collect::<Vec<_>>().join(" ")
}
