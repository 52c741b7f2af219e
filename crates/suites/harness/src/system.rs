//! The system that the program runs on: its processor, and paths.

use std::env::consts;
use std::ffi::c_char;
use std::path::Path;
use std::ptr::null_mut;

use clgl_core::log;
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, path_to_malloc};

use crate::status::logged;

fn own_path(part: fn(&Path) -> &Path) -> Result<*mut c_char> {
    let file = std::env::current_exe().map_err(|cause| Error::unavailable(cause.to_string()))?;
    path_to_malloc(part(&file))
}

#[unsafe(no_mangle)]
extern "C" fn get_exe_path() -> *mut c_char {
    attempt("get_exe_path", null_mut(), || own_path(|file| file))
}

#[unsafe(no_mangle)]
extern "C" fn get_exe_dir() -> *mut c_char {
    attempt("get_exe_dir", null_mut(), || own_path(|file| file.parent().unwrap_or(file)))
}

#[unsafe(no_mangle)]
extern "C" fn get_temp_filename() -> *mut c_char {
    logged("get_temp_filename", null_mut(), || {
        let file = tempfile::Builder::new().prefix("clgl-").tempfile();
        let kept = file.and_then(|file| Ok(file.into_temp_path().keep()?));
        path_to_malloc(&kept.map_err(|cause| Error::unavailable(cause.to_string()))?)
    })
}

#[unsafe(export_name = "PrintArch")]
extern "C" fn print_architecture() {
    logged("PrintArch", (), || {
        log!("Host: {} on {}, with {}-bit pointers", consts::OS, consts::ARCH, usize::BITS);
        Ok(())
    });
}
