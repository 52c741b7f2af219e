//! What the host program lends us: its harness, its allocator and its standard output. A program
//! that has the glue (`include/clgl/glue/host.c`) names them; without it, they are the system's.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::AtomicI32;

use super::system;

/// `genrand_int32`.
pub type NextFunction = unsafe extern "C" fn(*mut c_void) -> u32;
/// `init_genrand`.
pub type CreateFunction = unsafe extern "C" fn(u32) -> *mut c_void;
/// `free_mtdata`.
pub type DestroyFunction = unsafe extern "C" fn(*mut c_void);
/// The glue's `clgl_host_v1`.
pub(super) type GlueFunction = unsafe extern "C" fn(&mut Host);

/// What the host program defines of the CTS's harness.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(crate) struct HostSymbols {
    pub next: Option<NextFunction>,
    pub create: Option<CreateFunction>,
    pub destroy: Option<DestroyFunction>,
    pub float_to_half: Option<extern "C" fn(f32) -> u16>,
    /// `gFloatToHalfRoundingMode`, an enum of the size of an `int`.
    pub rounding_mode: Option<&'static AtomicI32>,
}

/// The glue's `struct clgl_host`.
#[repr(C)]
pub(crate) struct Host {
    pub harness: HostSymbols,
    pub malloc: unsafe extern "C" fn(usize) -> *mut c_void,
    pub calloc: unsafe extern "C" fn(usize, usize) -> *mut c_void,
    pub free: unsafe extern "C" fn(*mut c_void),
    print: unsafe extern "C" fn(*const u8, usize),
    flush: unsafe extern "C" fn(),
}

pub(crate) static HOST: LazyLock<Host> = LazyLock::new(|| {
    let (harness, (malloc, calloc)) = (HostSymbols::default(), (libc::malloc, libc::calloc));
    let mut host = Host { harness, malloc, calloc, free: libc::free, print: system::print, flush };
    // SAFETY: the glue fills this layout with functions of these types.
    system::glue().inspect(|glue| unsafe { glue(&mut host) });
    if host.harness.next.is_none() {
        let (named, found) = (host.harness, system::linked_host());
        host.harness = HostSymbols {
            float_to_half: named.float_to_half.or(found.float_to_half),
            rounding_mode: named.rounding_mode.or(found.rounding_mode),
            ..found
        };
    }
    host
});

extern "C" fn flush() {
    // SAFETY: the C library keeps `stdout` valid.
    unsafe { libc::fflush(system::c_stdout()) };
}

/// Appends to the buffer of C's `stdout`.
pub fn write_stdout(bytes: &[u8]) {
    // SAFETY: `bytes` is readable for its length.
    unsafe { (HOST.print)(bytes.as_ptr(), bytes.len()) }
}

/// Flushes C's `stdout`.
pub fn flush_stdout() {
    // SAFETY: it takes no arguments.
    unsafe { (HOST.flush)() }
}
