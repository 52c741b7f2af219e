//! The operating system. Each system has a file with the items that are named here, and no code
//! above this folder asks which system it is on.

#[cfg(target_os = "android")]
mod android;
#[cfg(unix)]
mod elf;
mod host;
#[cfg(unix)]
mod unix;
#[cfg(target_os = "android")]
use android as system;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows as system;

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

pub(crate) use host::HOST;
pub use host::{CreateFunction, DestroyFunction, NextFunction, flush_stdout, write_stdout};
use host::{GlueFunction, HostSymbols};
pub use system::{EGL, GL, OPENCL, THREADS_OUTLAST_EXIT, stay_loaded, threads_are_gone};
pub(crate) use system::{GLX, X11, advise_huge_pages, host_symbol, is_readable};

use crate::{Error, Result};

/// The address of a function or variable.
pub type Address = NonNull<c_void>;

/// A system library. It is found at run time, so that ours load on a machine without it.
pub struct Library {
    /// The names that it may have, best first.
    files: &'static [&'static str],
    /// Whether libraries that are loaded later must see its symbols.
    global: bool,
}

impl Library {
    /// Loads it for good.
    #[track_caller]
    pub fn load(&self) -> Result<()> {
        let mut causes = Vec::new();
        for file in self.files {
            match system::load(file, self.global) {
                Ok(()) => return Ok(()),
                Err(cause) => causes.push(format!("cannot load {file}: {cause}")),
            }
        }
        Err(Error::unavailable(causes.join("; ")))
    }

    /// Whether the process has loaded it.
    pub fn is_loaded(&self) -> bool {
        self.files.iter().any(|file| system::loaded(file).is_some())
    }

    /// The library's own definition of a symbol, if the process has loaded it.
    pub fn own_symbol(&self, name: &CStr) -> Option<Address> {
        self.files.iter().find_map(|file| symbol(&system::loaded(file)?, name))
    }

    /// The definition that the host would call, which may be a tracer's; or else the library's own.
    /// Nothing is loaded for it.
    #[track_caller]
    pub fn symbol(&self, name: &CStr) -> Result<Address> {
        match host_symbol(name).or_else(|| self.own_symbol(name)) {
            Some(address) => Ok(address),
            None => Err(Error::unavailable(format!(
                "this process has no {} with {}",
                self.files.join(" or "),
                name.to_string_lossy()
            ))),
        }
    }
}

fn symbol(library: &libloading::Library, name: &CStr) -> Option<Address> {
    // SAFETY: the symbol is taken as a bare address, and system libraries are never unloaded.
    NonNull::new(*unsafe { library.get::<*mut c_void>(name.to_bytes_with_nul()) }.ok()?)
}
