//! Linux.

use super::Library;
pub use super::unix::*;

/// EGL. Mesa's rusticl looks for it in the global scope.
pub const EGL: Library = Library { files: &["libEGL.so.1"], global: true };
/// Desktop GL.
pub const GL: Library = Library { files: &["libGL.so.1", "libOpenGL.so.0"], global: false };
/// The OpenCL loader.
pub const OPENCL: Library = Library { files: &["libOpenCL.so.1"], global: false };
pub const GLX: Library = Library { files: &["libGLX.so.0", "libGL.so.1"], global: true };
pub const X11: Library = Library { files: &["libX11.so.6"], global: false };

/// Asks for huge pages under a new allocation, if that has a mapping of its own: on the heap, the
/// advice would outlast it. glibc puts such an allocation two words into its first page.
pub fn advise_huge_pages(start: *mut u8, length: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.align_offset(HUGE_PAGE);
    if length >= 2 * HUGE_PAGE && start.addr() % 4096 == 2 * size_of::<usize>() {
        let whole_pages = (length - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the advice changes no contents, and the kernel checks the range.
        unsafe {
            libc::madvise(start.wrapping_add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE)
        };
    }
}
