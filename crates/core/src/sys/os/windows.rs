//! Windows.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::LazyLock;

use libloading::os::windows as dll;
use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEMORY_BASIC_INFORMATION, PAGE_EXECUTE, PAGE_GUARD, PAGE_NOACCESS, VirtualQuery,
};
use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::{Address, GlueFunction, HostSymbols, Library, symbol};

/// EGL, which an application brings with it: ANGLE's, Mesa's or a vendor's.
pub const EGL: Library = Library { files: &["libEGL.dll", "EGL.dll"], global: false };
/// Desktop GL, with WGL.
pub const GL: Library = Library { files: &["opengl32.dll"], global: false };
/// The OpenCL loader.
pub const OPENCL: Library = Library { files: &["OpenCL.dll"], global: false };
pub const GLX: Library = Library { files: &[], global: false };
pub const X11: Library = Library { files: &[], global: false };

pub fn load(file: &str, _global: bool) -> Result<(), libloading::Error> {
    // SAFETY: only the system libraries above are named, whose initialisers are sound.
    unsafe { dll::Library::new(file) }?.pin()
}

/// A library that the process has loaded already. It then stays, since we keep its addresses.
pub fn loaded(file: &str) -> Option<libloading::Library> {
    let library = dll::Library::open_already_loaded(file).ok()?;
    library.pin().ok().map(|()| library.into())
}

/// What the program itself exports. A tracer here takes the place of the DLL, and needs no more.
pub fn host_symbol(name: &CStr) -> Option<Address> {
    symbol(&dll::Library::this().ok()?.into(), name)
}

/// The module that `address` lies in, with a reference of its own.
fn module_at(address: *const c_void) -> Option<dll::Library> {
    let mut module = null_mut();
    // SAFETY: the address is only looked up, and the reference goes to the result.
    unsafe {
        (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address.cast(), &mut module)
            != 0)
            .then(|| dll::Library::from_raw(module as _))
    }
}

/// Keeps the DLL that holds this code loaded, for threads and callbacks that outlive a `FreeLibrary`.
pub fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: the address is only looked up.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut null_mut()) };
}

/// `ExitProcess` ends every other thread before it tells any DLL.
pub const THREADS_OUTLAST_EXIT: bool = false;

/// Whether that has happened. What those threads had locked then stays locked.
pub fn threads_are_gone() -> bool {
    static ASK: LazyLock<Option<extern "system" fn() -> u8>> = LazyLock::new(|| {
        // SAFETY: this is its documented signature.
        unsafe { function(&loaded("ntdll.dll")?, c"RtlDllShutdownInProgress") }
    });
    ASK.is_some_and(|ask| ask() != 0)
}

/// The first module that exports `name`: the one with this code, the program, then the DLLs in the
/// order in which they were loaded. It then stays loaded.
fn exporter_of(name: &CStr) -> Option<libloading::Library> {
    let (mut modules, mut bytes): ([HMODULE; 1024], _) = ([null_mut(); 1024], 0);
    let room = size_of_val(&modules) as u32;
    // SAFETY: it is told how much room there is.
    unsafe { K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &mut bytes) };
    let listed = modules.into_iter().take(bytes as usize / size_of::<HMODULE>());
    let addresses = [exporter_of as *mut c_void].into_iter().chain(listed);
    addresses.filter_map(|address| module_at(address)).find_map(|module| {
        // SAFETY: the symbol is not used.
        unsafe { module.get::<*mut c_void>(name.to_bytes_with_nul()) }.ok()?;
        module.pin().ok().map(|()| module.into())
    })
}

/// # Safety
/// The function of that name, if there is one, has the type `F`.
unsafe fn function<F: Copy>(module: &libloading::Library, name: &CStr) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe { module.get::<F>(name.to_bytes_with_nul()) }.ok().map(|found| *found)
}

pub(super) fn glue() -> Option<GlueFunction> {
    // SAFETY: the name stands for this type.
    unsafe { function(&exporter_of(c"clgl_host_v1")?, c"clgl_host_v1") }
}

/// A generator that some module exports under its C names, as `clgl_random.dll` does.
pub(super) fn linked_host() -> HostSymbols {
    let Some(module) = exporter_of(c"genrand_int32") else { return HostSymbols::default() };
    // SAFETY: these are the types that the CTS's harness gives those names.
    unsafe {
        HostSymbols {
            next: function(&module, c"genrand_int32"),
            create: function(&module, c"init_genrand"),
            destroy: function(&module, c"free_mtdata"),
            ..HostSymbols::default()
        }
    }
}

/// It flushes, since the host may have another C runtime, whose lines would overtake ours.
///
/// # Safety
/// `text` is readable for `length` bytes.
pub unsafe extern "C" fn print(text: *const u8, length: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        libc::fwrite(text.cast(), 1, length, c_stdout());
        libc::fflush(c_stdout());
    }
}

pub(super) fn c_stdout() -> *mut libc::FILE {
    unsafe extern "C" {
        safe fn __acrt_iob_func(index: u32) -> *mut libc::FILE;
    }
    __acrt_iob_func(1)
}

/// Whether the byte at `address` can be read.
pub fn is_readable(address: *const c_void) -> bool {
    let mut region = MaybeUninit::<MEMORY_BASIC_INFORMATION>::zeroed();
    // SAFETY: the address is only looked up, and zeros are a valid answer: nothing committed.
    let region = unsafe {
        VirtualQuery(address, region.as_mut_ptr(), size_of_val(&region));
        region.assume_init()
    };
    region.State == MEM_COMMIT && region.Protect & (PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE) == 0
}

/// Windows gives large pages only to a privileged process, and not through `malloc`.
pub fn advise_huge_pages(_start: *mut u8, _length: usize) {}
