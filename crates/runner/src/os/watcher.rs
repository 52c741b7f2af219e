//! Unix: the process that cleans up after one that was killed.
//!
//! It learns of each process group through a pipe, whose end tells it that we are gone. A process
//! that has left its group is known by a variable that it has inherited.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

const MARK_PREFIX: &str = "CLGL_STARTED_BY_";
/// The first line in the pipe. Without it, no guard has started the watcher, and it does nothing.
const GREETING: &str = "watch";

/// The pipe to the watcher, and the name of the variable.
static WATCHED: OnceLock<(ChildStdin, OsString)> = OnceLock::new();

/// The variable's name ends with the random part of the folder's.
fn mark(folder: &Path) -> OsString {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    format!("{MARK_PREFIX}{}", name.trim_start_matches("clgl-")).into()
}

fn tell(line: &str) {
    if let Some((pipe, _)) = WATCHED.get() {
        // If the watcher has been killed, the run goes on without one.
        let _ = (&*pipe).write_all(format!("{line}\n").as_bytes());
    }
}

/// Makes a child and all that it starts known to the watcher, if there is one.
pub fn mark_child(command: &mut Command) {
    command.envs(WATCHED.get().map(|(_, mark)| (mark, "1")));
}

/// A process group that the watcher is to kill, until this is dropped.
pub struct WatchedGroup(u32);

impl WatchedGroup {
    pub fn new(leader: u32) -> Self {
        tell(&format!("+{leader}"));
        Self(leader)
    }
}

impl Drop for WatchedGroup {
    fn drop(&mut self) {
        tell(&format!("-{}", self.0));
    }
}

/// Dropping it dismisses it: a daemon that a run has started, such as adb's, may serve others.
pub struct Watcher(Child);

impl Watcher {
    pub fn start(mut command: Command, folder: &Path) -> io::Result<Self> {
        // The watcher of an outer run must leave this one to finish.
        for (name, _) in env::vars_os() {
            if name.as_bytes().starts_with(MARK_PREFIX.as_bytes()) {
                command.env_remove(name);
            }
        }
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        WATCHED.get_or_init(|| (child.stdin.take().expect("it is piped"), mark(folder)));
        tell(GREETING);
        Ok(Self(child))
    }

    pub fn watch(folder: &Path) {
        let mut lines = io::stdin().lock().lines().map_while(Result::ok);
        if lines.next().is_none_or(|line| line != GREETING) {
            return;
        }
        let mut groups = HashSet::new();
        for number in lines.filter_map(|line| line.parse::<i32>().ok()) {
            let _ = if number > 1 { groups.insert(number) } else { groups.remove(&-number) };
        }
        for group in groups {
            let _ = killpg(Pid::from_raw(group), Signal::SIGKILL);
        }
        // One that is killed may just have started another.
        let (variable, mut killed) = ([mark(folder).as_bytes(), b"=1"].concat(), HashSet::new());
        while let Some(process) = marked(&variable).find(|process| !killed.contains(process)) {
            let _ = kill(process, Signal::SIGKILL);
            killed.insert(process);
        }
        let _ = fs::remove_dir_all(folder);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The processes that were started with `variable` in their environment.
fn marked(variable: &[u8]) -> impl Iterator<Item = Pid> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let environment = fs::read(entry.path().join("environ")).ok()?;
        environment
            .split(|&byte| byte == 0)
            .any(|entry| entry == variable)
            .then(|| Pid::from_raw(id))
    })
}
