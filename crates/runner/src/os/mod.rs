//! All that the runner needs of the operating system. Each system's file has the same items.

mod common;
#[cfg(unix)]
mod family;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod watcher;
#[cfg(windows)]
mod windows;

pub use common::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(unix)]
pub use watcher::Watcher;
#[cfg(windows)]
pub use windows::*;
