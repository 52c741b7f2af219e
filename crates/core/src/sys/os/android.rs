//! Android, whose libraries have no versions in their names.

use super::Library;
pub use super::unix::*;

/// EGL, which also hands out the core functions of GLES.
pub const EGL: Library = Library { files: &["libEGL.so"], global: true };
/// OpenCL, which only vendors supply. For a program in `/data/local/tmp`, the linker looks for a bare
/// name in `/vendor` and `/odm` too, but not in the folder of the GL drivers.
pub const OPENCL: Library =
    Library { files: &["libOpenCL.so", "libGLES_mali.so", MALI, "libPVROCL.so"], global: false };
const MALI: &str = if cfg!(target_pointer_width = "64") {
    "/vendor/lib64/egl/libGLES_mali.so"
} else {
    "/vendor/lib/egl/libGLES_mali.so"
};

/// Desktop GL. Android has none of these three, and a request for one fails by naming it.
pub const GL: Library = Library { files: &["libGL.so"], global: false };
pub const GLX: Library = Library { files: &["libGLX.so"], global: true };
pub const X11: Library = Library { files: &["libX11.so"], global: false };

/// Bionic's allocators do not show which allocations have a mapping of their own, so none is advised.
pub fn advise_huge_pages(_start: *mut u8, _length: usize) {}
