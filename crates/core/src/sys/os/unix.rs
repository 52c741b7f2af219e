//! What Linux and Android share.

use std::ffi::{CStr, c_void};
use std::os::fd::AsRawFd;

use libloading::os::unix as dl;

pub(super) use super::elf::{glue, linked_host};
use super::{Address, symbol};

fn open(file: &str, flags: i32) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: only system libraries are named, whose initialisers are sound.
    unsafe { dl::Library::open(Some(file), dl::RTLD_LAZY | libc::RTLD_NODELETE | flags) }
        .map(Into::into)
}

pub fn load(file: &str, global: bool) -> Result<(), libloading::Error> {
    open(file, if global { dl::RTLD_GLOBAL } else { dl::RTLD_LOCAL }).map(drop)
}

/// A library that the process has loaded already, in any scope.
pub fn loaded(file: &str) -> Option<libloading::Library> {
    open(file, libc::RTLD_NOLOAD).ok()
}

/// The definition that the host program itself would call.
pub fn host_symbol(name: &CStr) -> Option<Address> {
    symbol(&dl::Library::this().into(), name)
}

/// Keeps the library that holds this code loaded. Here its link options do that.
pub fn stay_loaded() {}

/// Whether other threads still run while `exit` takes libraries apart.
pub const THREADS_OUTLAST_EXIT: bool = true;

/// Whether the process is so near its end that only this thread is left.
pub fn threads_are_gone() -> bool {
    false
}

pub fn c_stdout() -> *mut libc::FILE {
    unsafe extern "C" {
        safe static stdout: *mut libc::FILE;
    }
    stdout
}

/// # Safety
/// `text` is readable for `length` bytes.
pub unsafe extern "C" fn print(text: *const u8, length: usize) {
    // SAFETY: the caller's promise.
    unsafe { libc::fwrite(text.cast(), 1, length, c_stdout()) };
}

/// Whether the byte at `address` can be read. The kernel answers with an error where we would crash.
pub fn is_readable(address: *const c_void) -> bool {
    cfg!(miri)
        || std::io::pipe().is_ok_and(|(_reader, writer)| {
            // SAFETY: the kernel checks the address. The bare system call, because sanitizers intercept `write`.
            unsafe { libc::syscall(libc::SYS_write, writer.as_raw_fd(), address, 1usize) == 1 }
        })
}
