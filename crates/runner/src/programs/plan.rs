//! Listing: where the suite is in a command, and which tests it has.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::adapters::{self, Adapter, Answer, Listing, Words, cts_names, words};
use super::judge::Rules;
use super::kind::{self, Identity, Kind};
use super::log::starts_a_test;
use super::request::Request;
use super::result_files::ResultFiles;
use crate::options::Options;
use crate::process::{self, Child, End, Stream, Streams, Variables};
use crate::run::Run;

const TIME_TO_LIST: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: usize = 256 << 20;

/// A command, with what is known of its program.
#[derive(Default)]
pub struct Program {
    /// As it is shown.
    pub name: String,
    pub words: Words,
    pub folder: Option<PathBuf>,
    pub variables: Variables,
    /// The index in `words` of the suite, which may follow a wrapper such as `valgrind`.
    pub at: usize,
    pub identity: Identity,
    pub is_remote: bool,
    /// Whether a script, or a wrapper that we do not know, may run it on another driver.
    pub is_hidden: bool,
    /// Whether the user's options allow it to be run just for its list.
    pub may_ask: bool,
    pub listing: Listing,
}

/// Where the suite is among `words` that name no file here: behind a launcher or a remote shell.
fn likely_suite(words: &[OsString], after: usize) -> Option<usize> {
    let text = |at: usize| words[at].to_string_lossy();
    let is_test =
        |&at: &usize| text(at).rsplit(['/', ' ']).next().is_some_and(|n| n.starts_with("test_"));
    let is_path = |&at: &usize| text(at).contains('/') && !text(at).starts_with('-');
    let candidates = (after + 1..words.len()).rev().filter(|&at| !text(at - 1).starts_with('-'));
    candidates.clone().find(is_test).or_else(|| candidates.clone().find(is_path))
}

impl Program {
    pub fn new(words: Words, folder: Option<PathBuf>) -> Self {
        let path = Path::new(&words[0]);
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into();
        Self { name, words, folder, ..Self::default() }
    }

    /// Finds the suite among its words, and its kind. Nothing runs yet.
    pub fn identify(&mut self, request: &Request, options: &Options) {
        let words = &self.words;
        let identify = |at| kind::identify(&words[at..]).filter(|_| !kind::is_wrapper(&words[at]));
        let found: Vec<_> = (0..words.len()).map(|at| identify(at).unwrap_or_default()).collect();
        let known = found.iter().position(|identity| identity.kind != Kind::Other);
        let is_wrapped = kind::is_wrapper(&words[0]);
        let ahead = 0..if is_wrapped { known.unwrap_or(words.len()) } else { 1 };
        self.is_remote =
            request.remote || words[ahead.clone()].iter().any(|word| kind::is_remote_shell(word));
        let inline =
            ahead.filter(|_| !self.is_remote).find_map(|at| kind::inline_script(&words[at..]));
        let script =
            found.iter().rposition(|identity| identity.hands_on).filter(|_| !self.is_remote);
        let is_asked = options.needs_isolation() || request.kind.is_some();
        // Any other program that is given a suite may do anything with it.
        let runs_it = is_wrapped
            || self.is_remote
            || found[0].hands_on
            || options.has_baseline() && !found[0].is_script;
        if let Some(at) = known.filter(|&at| at == 0 || is_asked || runs_it && inline.is_none()) {
            (self.at, self.identity, self.may_ask) = (at, found[at], true);
        } else if self.is_remote {
            (self.at, self.may_ask) = (likely_suite(words, 0).unwrap_or(words.len() - 1), is_asked);
        } else {
            self.may_ask = is_asked && script.is_some() || request.kind.is_some();
            let last_file = || words.iter().rposition(|word| kind::file(word).is_some());
            let at = likely_suite(words, script.unwrap_or(0)).or(script).or_else(last_file);
            self.at = at.filter(|_| self.may_ask).unwrap_or(0);
            self.identity.is_compound = found.iter().any(|identity| identity.is_compound)
                || inline.as_deref().is_some_and(kind::is_compound);
        }
        if let Some(kind) = request.kind.filter(|&kind| kind != self.identity.kind) {
            self.identity =
                Identity { kind, is_compound: self.identity.is_compound, ..Identity::default() };
        }
        self.may_ask &= request.kind != Some(Kind::Other);
        let is_behind = self.at > 0 || found[0].is_script && known != Some(0);
        self.is_hidden = inline.is_some() || is_behind && !is_wrapped && !self.is_remote;
        let has_cts =
            found.iter().chain([&self.identity]).any(|identity| identity.kind == Kind::Cts);
        self.variables.extend(has_cts.then(strict_mode).flatten());
    }

    pub fn adapter(&self) -> Box<dyn Adapter> {
        adapters::of(&self.identity)
    }

    pub fn rules(&self) -> Rules {
        // Behind a wrapper, the variable that names a file may never arrive.
        let needs_file = self.identity.writes_file && self.at == 0;
        Rules {
            needs_file,
            is_suite: self.identity.kind != Kind::Other,
            is_compound: self.identity.is_compound && self.listing.tests.is_empty(),
            ..self.adapter().rules(&self.listing)
        }
    }

    pub fn arguments(&self) -> &[OsString] {
        &self.words[self.at + 1..]
    }

    /// Its words, with other `arguments`.
    pub fn with(&self, arguments: Words) -> Words {
        // A remote shell reads its command line again.
        let is_plain = |word: &OsStr| {
            word.to_string_lossy().chars().all(|c| c.is_alphanumeric() || "-_./:=,".contains(c))
        };
        let quoted =
            |word: OsString| match !self.is_remote || is_plain(&word) || self.words.contains(&word)
            {
                true => word,
                false => shlex::try_quote(&word.to_string_lossy())
                    .map_or(word.clone(), |text| (*text).into()),
            };
        self.words[..=self.at].iter().cloned().chain(arguments.into_iter().map(quoted)).collect()
    }

    pub fn command(&self, arguments: Words) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.with(arguments)[1..]).envs(self.variables.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Asks it for its tests, if a run that gives each a process, or not, has a use for them.
    pub fn list(&mut self, isolate: bool, run: &Run) {
        if self.may_ask && self.identity.kind == Kind::Other {
            self.identity.kind = self.guess_kind(run);
            self.variables.extend((self.identity.kind == Kind::Cts).then(strict_mode).flatten());
        }
        let adapter = self.adapter();
        if self.may_ask && (isolate || !adapter.counts_itself()) {
            self.listing = adapter.list(self.arguments(), &mut |arguments| {
                let mut command = self.command(arguments);
                if isolate {
                    unshard(&mut command);
                }
                self.ask(command, run)
            });
        }
    }

    /// One question tells the kinds apart: each lists its tests, or refuses in a way of its own.
    fn guess_kind(&self, run: &Run) -> Kind {
        let mut command = self.command(words(&["-list"]));
        command.env("GTEST_FILTER", "-*");
        let Answer { end, text, .. } = self.ask(command, run);
        let marks =
            ["Initializing random seed", "Compute Device Name", "Print all math function names"];
        match end {
            _ if text.contains("[==========] ") => Kind::Gtest,
            _ if !cts_names(&text).is_empty() || marks.iter().any(|mark| text.contains(mark)) => {
                Kind::Cts
            }
            End::Exited(101) => Kind::Rust,
            End::Exited(2) => Kind::Clgl,
            _ => Kind::Other,
        }
    }

    /// Runs `command` for its output. One that starts a test instead is stopped at once.
    fn ask(&self, mut command: Command, run: &Run) -> Answer {
        let (mut text, mut looked_at) = (Vec::new(), 0);
        let files = ResultFiles::new().ok().filter(|_| run.stopped().is_none()).map(|mut files| {
            files.offer(&mut command, false, None, false);
            files
        });
        let child = files
            .as_ref()
            .and_then(|_| Child::spawn(command, Streams::Apart, Some(TIME_TO_LIST)).ok());
        let end = child.map_or(End::Unknown, |mut child| {
            loop {
                let end = child.poll(|stream, bytes| {
                    text.extend(bytes.iter().filter(|_| stream == Stream::Out));
                });
                let complete = memchr::memrchr(b'\n', &text[looked_at..])
                    .map_or(looked_at, |at| looked_at + at);
                let new = String::from_utf8_lossy(&text[looked_at..complete]);
                let may_be_cts = matches!(self.identity.kind, Kind::Cts | Kind::Other);
                let is_running = new.lines().any(|line| starts_a_test(line, may_be_cts));
                looked_at = complete;
                text.truncate(LONGEST_ANSWER);
                looked_at = looked_at.min(text.len());
                match end {
                    _ if is_running || text.len() == LONGEST_ANSWER || run.stopped().is_some() => {
                        child.stop(End::Unknown);
                        child.wait(|_, _| {});
                        break End::Unknown;
                    }
                    Some(end) => break end,
                    None => process::wait_for_any([&child]),
                }
            }
        });
        let listed = files.and_then(|files| files.listed()).filter(|_| end == End::Exited(0));
        Answer { end, text: String::from_utf8_lossy(&text).into(), listed }
    }
}

/// The CTS's programs hold under the helpers' stronger data.
fn strict_mode() -> Option<(&'static str, OsString)> {
    let is_unset = std::env::var("CLGL_STRICT").unwrap_or_default().trim().is_empty();
    is_unset.then(|| ("CLGL_STRICT", "1".into()))
}

/// Where each test has a process, our shards are the ones that count.
pub fn unshard(command: &mut Command) {
    command.env_remove("GTEST_TOTAL_SHARDS").env_remove("GTEST_SHARD_INDEX");
}
