//! Unix: process groups, signals and terminals.

use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ChildStdin, Command};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};
use nix::sys::signal::{SigSet, SigmaskHow, Signal, killpg};
use nix::sys::termios::{self, OutputFlags, SetArg};
use nix::unistd::Pid;
use nix::{libc, pty};
use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

use super::common::{End, INTERRUPT, Role, Stream};
use super::family::Family;
use super::watcher::{WatchedGroup, mark_child};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static mut environ: *mut *const c_char;
}

/// A child, and the processes that it starts.
pub struct Tree {
    child: Box<dyn ChildWrapper>,
    /// Only our own process group may read our terminal.
    in_our_group: bool,
    /// Followed from the moment at which it is asked to stop.
    family: Option<Family>,
    _watched: Option<WatchedGroup>,
}

impl Tree {
    pub fn spawn(mut command: Command, role: Role) -> io::Result<Self> {
        mark_child(&mut command);
        // This needs a fork, whose cost grows with our memory: too much to pay for each test.
        if role != Role::Test {
            // SAFETY: the call allocates nothing and takes no lock.
            unsafe { command.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?)) };
        }
        let mut command = CommandWrap::from(command);
        let in_our_group = role == Role::Program { interactive: true };
        if !in_our_group {
            command.wrap(ProcessGroup::leader());
        }
        let child = command.spawn()?;
        let _watched = (!in_our_group).then(|| WatchedGroup::new(child.id()));
        Ok(Self { child, in_our_group, family: None, _watched })
    }

    pub fn input(&mut self) -> Option<ChildStdin> {
        self.child.stdin().take()
    }

    /// How the child itself has ended, if it has.
    pub fn end(&mut self) -> io::Result<Option<End>> {
        Ok(self.child.inner_mut().try_wait()?.map(|status| match status.signal() {
            Some(signal) => End::Crashed(signal),
            None => End::Exited(status.code().unwrap_or(1)),
        }))
    }

    /// Asks the tree to stop, and says whether it is to be killed if it does not.
    pub fn ask_to_stop(&mut self, why: End) -> bool {
        let signal = if let End::Interrupted(signal) = why { signal } else { libc::SIGTERM };
        if self.in_our_group
            && signal == libc::SIGINT
            && INTERRUPT_WAS_TYPED.load(Ordering::Relaxed)
        {
            // It has had the same key, and may be a debugger.
            return false;
        }
        self.family = Family::of(self.child.id());
        self.signal(signal);
        true
    }

    /// Whether the child, which has ended, has left processes in its group. They can be asked to end.
    pub fn has_others(&self, ask_to_end: bool) -> bool {
        let group = Pid::from_raw(self.child.id() as i32);
        !self.in_our_group && killpg(group, ask_to_end.then_some(Signal::SIGTERM)).is_ok()
    }

    pub fn kill(&mut self) {
        self.signal(libc::SIGKILL);
    }

    fn signal(&mut self, signal: c_int) {
        if let (Some(family), Ok(signal)) = (&mut self.family, Signal::try_from(signal)) {
            family.signal(signal);
        } else if !self.in_our_group || matches!(self.end(), Ok(None)) {
            // The number of a child that has ended is no longer its, but that of its group still is.
            let _ = self.child.signal(signal);
        }
    }
}

/// `SIGSEGV`.
pub fn crash_name(signal: i32) -> String {
    Signal::try_from(signal).map_or_else(|_| format!("signal {signal}"), |name| name.to_string())
}

/// `signal 11 (SIGSEGV)`.
pub fn crash_description(signal: i32) -> String {
    format!("signal {signal} ({})", crash_name(signal))
}

/// The exit status that stands for a crash.
pub fn crash_status(signal: i32) -> i32 {
    128 + signal
}

/// `SIGINT`.
pub fn interrupt_name(signal: i32) -> String {
    crash_name(signal)
}

static INTERRUPT_WAS_TYPED: AtomicBool = AtomicBool::new(false);

/// While it lives, a request to stop is noted, so that the run still gets its reports. A signal
/// that the host handles or ignores is left to it.
pub struct Signals(Vec<(c_int, libc::sigaction)>);

impl Signals {
    pub fn catch() -> Self {
        extern "C" fn note(signal: c_int, info: &libc::siginfo_t, _: *mut libc::c_void) {
            INTERRUPT_WAS_TYPED.store(info.si_code == libc::SI_KERNEL, Ordering::Relaxed);
            INTERRUPT.store(signal, Ordering::Relaxed);
        }
        let note = note as extern "C" fn(_, _, _) as libc::sighandler_t;
        let stops = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].map(|s| (s, libc::SIG_DFL, note));
        // A process that ignores SIGCHLD learns no exit status.
        let changes = stops.into_iter().chain([(libc::SIGCHLD, libc::SIG_IGN, libc::SIG_DFL)]);
        // SAFETY: zeros are a valid `sigaction`, and the handler only stores to atomics.
        let change = |(signal, from, to)| unsafe {
            let (mut previous, mut action): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut previous);
            (action.sa_sigaction, action.sa_flags) = (to, libc::SA_SIGINFO | libc::SA_RESTART);
            (previous.sa_sigaction == from && libc::sigaction(signal, &action, null_mut()) == 0)
                .then_some((signal, previous))
        };
        Self(changes.filter_map(change).collect())
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        for (signal, previous) in &self.0 {
            // SAFETY: this was the action before.
            unsafe { libc::sigaction(*signal, previous, null_mut()) };
        }
    }
}

/// Our end and the child's end of a pipe, or of a `terminal`, to which C flushes each line.
pub fn channel(terminal: bool) -> io::Result<(File, File)> {
    let (ours, theirs): (OwnedFd, OwnedFd) = match terminal.then(open_terminal) {
        Some(Ok(ends)) => ends,
        // A container may have no terminals to give.
        _ => io::pipe().map(|(ours, theirs)| (ours.into(), theirs.into()))?,
    };
    fcntl(&ours, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok((ours.into(), theirs.into()))
}

fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_CLOEXEC)?;
    pty::unlockpt(&ours)?;
    let theirs =
        File::options().write(true).custom_flags(libc::O_NOCTTY).open(pty::ptsname_r(&ours)?)?;
    let mut settings = termios::tcgetattr(&theirs)?;
    // Line ends stay as they are.
    settings.output_flags.remove(OutputFlags::OPOST);
    termios::tcsetattr(&theirs, SetArg::TCSANOW, &settings)?;
    Ok((ours.into(), theirs.into()))
}

/// Reads from our end of a channel, and fails with `WouldBlock` rather than wait.
pub fn read_now(mut channel: &File, buffer: &mut [u8]) -> io::Result<usize> {
    channel.read(buffer)
}

/// Writes to a child's input. If it has died, a host written in C must not get SIGPIPE.
pub fn write_to_child(mut input: &ChildStdin, bytes: &[u8]) -> io::Result<()> {
    let pipe = SigSet::from(Signal::SIGPIPE);
    let before = pipe.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let written = input.write_all(bytes);
    if written.is_err() {
        // SAFETY: zeros are a valid time, and the call only takes the signal that is pending.
        unsafe { libc::sigtimedwait(pipe.as_ref(), null_mut(), &std::mem::zeroed()) };
    }
    before.thread_set_mask()?;
    written
}

/// Sleeps until one of the channels has output, or for `at_most`.
pub fn wait_for_output(channels: &[&File], at_most: Duration) {
    let mut watched: Vec<_> =
        channels.iter().map(|file| PollFd::new(file.as_fd(), PollFlags::POLLIN)).collect();
    // Whatever ends the wait, the caller looks again.
    let _ = poll(&mut watched, at_most.as_millis() as u16);
}

/// A handle of our own on a standard stream, with no buffer or lock.
pub fn standard(stream: Stream) -> io::Result<File> {
    match stream {
        Stream::Out => io::stdout().as_fd().try_clone_to_owned(),
        Stream::Err => io::stderr().as_fd().try_clone_to_owned(),
    }
    .map(File::from)
}

/// Makes this process a worker, and gives what was its standard input, which is now empty.
pub fn become_worker() -> io::Result<File> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    // SAFETY: these calls take no memory of ours, and the C library keeps `stdout` valid.
    unsafe {
        libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO);
        // The last words before a crash matter most.
        libc::fflush(stdout);
        libc::setvbuf(stdout, null_mut(), libc::_IONBF, 0);
    }
    Ok(input.into())
}

/// Ends this process without its exit handlers: it is a forked copy, or may be damaged.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: the call takes no memory.
    unsafe { libc::_exit(status) }
}

/// Sets the name that a program sees as its first argument.
pub fn set_program_name(command: &mut Command, name: &OsStr) {
    command.arg0(name);
}

/// A path or an argument that C code has given.
pub fn from_c(text: &CStr) -> OsString {
    OsStr::from_bytes(text.to_bytes()).to_owned()
}

/// The program or library that this code is part of.
pub fn own_file() -> Option<PathBuf> {
    // SAFETY: zeros are a valid `Dl_info`, and the name that `dladdr` gives lasts while we are loaded.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(own_file as *const libc::c_void, &mut info) != 0)
            .then(|| from_c(CStr::from_ptr(info.dli_fname)).into())
    }
}

/// Has a temporary folder made for its owner alone.
pub fn make_private(folder: &mut tempfile::Builder) {
    folder.permissions(fs::Permissions::from_mode(0o700));
}

/// A word as the system's shell reads it.
pub fn quote(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

/// Runs `body` with an environment variable set, and then puts back what was there.
///
/// Unlike `setenv` this is safe beside threads that read the environment: it makes a new list, and
/// frees nothing.
pub fn with_variable<T>(name: &str, value: &OsStr, body: impl FnOnce() -> T) -> T {
    let before = std::env::var_os(name);
    replace_variable(name, Some(value));
    let result = body();
    replace_variable(name, before.as_deref());
    result
}

fn replace_variable(name: &str, value: Option<&OsStr>) {
    static KEPT: Mutex<Vec<(Option<CString>, Vec<usize>)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let prefix = format!("{name}=").into_bytes();
    let entry = value.and_then(|value| CString::new([&prefix, value.as_bytes()].concat()).ok());
    let mut list: Vec<usize> = entry.iter().map(|entry| entry.as_ptr() as usize).collect();
    // SAFETY: `environ` is null, or a list of C strings that ends in null. So is the new one, which
    // `KEPT` holds for good.
    unsafe {
        let current = AtomicPtr::from_ptr(&raw mut environ);
        let mut next = current.load(Ordering::Acquire);
        while let Some(&other) = next.as_ref().filter(|other| !other.is_null()) {
            if !CStr::from_ptr(other).to_bytes().starts_with(&prefix) {
                list.push(other as usize);
            }
            next = next.add(1);
        }
        list.push(0);
        current.store(list.as_mut_ptr().cast(), Ordering::Release);
    }
    kept.push((entry, list));
}

/// What to do if the OpenCL loader ignores `OPENCL_LAYERS` because of what this process is.
pub fn layer_remedy(_layer: &std::path::Path) -> Option<String> {
    None
}

/// Counts how often the files of a folder are opened and removed.
pub struct Openings(Inotify);

impl Openings {
    pub fn watch(folder: &std::path::Path) -> Option<Self> {
        let watch = Inotify::init(InitFlags::IN_CLOEXEC | InitFlags::IN_NONBLOCK).ok()?;
        // Two equal events in a row would count as one, so closing is watched too.
        let events =
            AddWatchFlags::IN_OPEN | AddWatchFlags::IN_CLOSE_WRITE | AddWatchFlags::IN_DELETE;
        watch.add_watch(folder, events).ok().map(|_| Self(watch))
    }

    /// How often the file of this name was written, and removed.
    pub fn count(&self, name: &str) -> (usize, usize) {
        let events = std::iter::from_fn(|| self.0.read_events().ok()).flatten();
        let events: Vec<_> =
            events.filter(|event| event.name.as_deref() == Some(name.as_ref())).collect();
        let count = |kind| events.iter().filter(|event| event.mask.contains(kind)).count();
        (count(AddWatchFlags::IN_CLOSE_WRITE), count(AddWatchFlags::IN_DELETE))
    }
}
