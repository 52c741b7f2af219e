//! What is the same on every system.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

/// One of a process's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Err,
}

/// How a child ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// By itself, with this status.
    Exited(i32),
    /// By this signal or exception.
    Crashed(i32),
    /// We stopped it at this limit.
    TimedOut(Duration),
    /// We received this signal, and stopped it.
    Interrupted(i32),
    /// Other code in this process has collected its status.
    Unknown,
}

/// How the program was started.
pub struct Start {
    pub arguments: Vec<OsString>,
    pub folder: Option<PathBuf>,
}

pub static START: LazyLock<Start> = LazyLock::new(|| Start {
    arguments: std::env::args_os().collect(),
    folder: std::env::current_dir().ok(),
});

/// Runs before `main`, which may edit its arguments and change folder, as it will in each worker.
#[used]
#[cfg_attr(unix, unsafe(link_section = ".init_array"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static RECORD_START: extern "C" fn() = {
    extern "C" fn record() {
        LazyLock::force(&START);
    }
    record
};

pub(super) static INTERRUPT: AtomicI32 = AtomicI32::new(0);

/// The signal that asked this process to stop while [`Signals`] were caught.
pub fn interrupt() -> Option<i32> {
    Some(INTERRUPT.load(Relaxed)).filter(|&signal| signal != 0)
}

/// What a child is to us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The user's program. If `interactive`, it may read the terminal.
    Program { interactive: bool },
    /// One of many that run tests.
    Test,
}
