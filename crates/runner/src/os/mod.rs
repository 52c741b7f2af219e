//! All that the runner needs of the operating system. Each system's file has the same items.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;
#[cfg(unix)]
mod watcher;
#[cfg(unix)]
pub use watcher::Watcher;
#[cfg(windows)]
mod windows;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[cfg(windows)]
pub use windows::*;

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

static INTERRUPT: AtomicI32 = AtomicI32::new(0);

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
