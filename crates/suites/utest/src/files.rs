//! Finding and reading kernels and other files of the tests.

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::ptr::{null_mut, slice_from_raw_parts_mut};
use std::{env, fs};

use clgl_core::{log, settings};
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, c_text, path_to_malloc, required};

/// A C string as a path.
pub fn path(text: &CStr) -> PathBuf {
    clgl_runner::process::from_c(text).into()
}

/// The folders of `OCL_KERNEL_PATH`. Without it, the working folder and the program's, each with
/// its `kernels`.
fn folders() -> Vec<PathBuf> {
    if let Some(list) = settings::text("OCL_KERNEL_PATH") {
        return env::split_paths(&list).collect();
    }
    let program = env::current_exe().ok().and_then(|file| file.parent().map(Path::to_owned));
    let mut bases: Vec<PathBuf> = env::current_dir().into_iter().chain(program).collect();
    bases.dedup();
    bases.iter().flat_map(|base| [base.clone(), base.join("kernels")]).collect()
}

fn locate(name: &Path) -> Result<PathBuf> {
    let folders = folders();
    folders.iter().map(|folder| folder.join(name)).find(|file| file.exists()).ok_or_else(|| {
        let searched: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
        let (name, searched) = (name.display(), searched.join(", "));
        Error::unavailable(format!("no file {name} in {searched} (OCL_KERNEL_PATH sets these)"))
    })
}

fn read_at(file: &Path) -> Result<Vec<u8>> {
    fs::read(file)
        .map_err(|cause| Error::unavailable(format!("cannot read {}: {cause}", file.display())))
}

/// The first file of this name in the kernel folders.
pub fn read(name: &CStr) -> Result<Vec<u8>> {
    read_at(&locate(&path(name))?)
}

/// `cl_do_kiss_path`. A test may be about to write the file, so a missing one only gets a note.
///
/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_path(name: *const c_char) -> *mut c_char {
    attempt("cl_do_kiss_path", null_mut(), || {
        // SAFETY: passed on to the caller.
        let name = path(unsafe { required(name, "the file's name") }?);
        let file = locate(&name).unwrap_or_else(|missing| {
            log!("    Note: {}", missing.message());
            folders().into_iter().next().unwrap_or_default().join(name)
        });
        path_to_malloc(&file)
    })
}

/// `cl_file_map_t`. The contents are a copy with a NUL after it, so there is no descriptor.
#[repr(C)]
struct FileMap {
    start: *mut u8,
    stop: *mut u8,
    size: usize,
    fd: c_int,
    mapped: u32,
    name: *mut c_char,
}

const EMPTY: FileMap =
    FileMap { start: null_mut(), stop: null_mut(), size: 0, fd: 0, mapped: 0, name: null_mut() };
const SUCCESS: c_int = 0;
const NOT_FOUND: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn cl_file_map_new() -> *mut FileMap {
    Box::into_raw(Box::new(EMPTY))
}

/// # Safety
/// `map` is null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn cl_file_map_init(map: *mut FileMap) -> c_int {
    if map.is_null() {
        return opencl_sys::CL_INVALID_VALUE;
    }
    // SAFETY: passed on to the caller.
    unsafe { map.write(EMPTY) };
    SUCCESS
}

/// # Safety
/// `map` is null or has been initialised.
#[unsafe(no_mangle)]
unsafe extern "C" fn cl_file_map_destroy(map: Option<&mut FileMap>) {
    if let Some(FileMap { start, size, name, mapped: 1, .. }) =
        map.map(|map| std::mem::replace(map, EMPTY))
    {
        // SAFETY: `cl_file_map_open` has made both.
        drop(unsafe {
            (Box::from_raw(slice_from_raw_parts_mut(start, size + 1)), CString::from_raw(name))
        });
    }
}

/// # Safety
/// `map` is null or came from [`cl_file_map_new`].
#[unsafe(no_mangle)]
unsafe extern "C" fn cl_file_map_delete(map: *mut FileMap) {
    // SAFETY: passed on to the caller.
    unsafe {
        cl_file_map_destroy(map.as_mut());
        drop((!map.is_null()).then(|| Box::from_raw(map)));
    }
}

/// # Safety
/// `map` is null or has been initialised, and `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn cl_file_map_open(map: Option<&mut FileMap>, name: *const c_char) -> c_int {
    // SAFETY: passed on to the caller.
    let (Some(map), Some(name)) = (map, unsafe { c_text(name) }) else { return NOT_FOUND };
    let Ok(mut bytes) = read_at(&path(name)).inspect_err(|e| log!("    Note: {}", e.message()))
    else {
        return NOT_FOUND;
    };
    if name.to_bytes().ends_with(b".cl") && bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    let size = bytes.len();
    bytes.push(0);
    let (start, name) =
        (Box::into_raw(bytes.into_boxed_slice()).cast::<u8>(), name.to_owned().into_raw());
    // SAFETY: the map has been initialised.
    unsafe { cl_file_map_destroy(Some(map)) };
    *map = FileMap { start, stop: start.wrapping_add(size), size, fd: 0, mapped: 1, name };
    SUCCESS
}
