//! Memory from `malloc`, since C callers `free()` what we return.

use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Once;

use crate::{Error, ErrorKind, Result};

const HUGE_PAGE: usize = 2 << 20;

/// From this size up, glibc by default returns freed memory to the kernel.
const LARGE: usize = 128 << 10;

/// glibc keeps up to twice the largest buffer that it has seen freed. An image and the driver's copy
/// are just more than that, so each texture would pay a fault for every page of both. Having seen
/// one buffer of nearly 32 MiB, the most that it learns from, it keeps them. No page is touched.
fn keep_freed_memory() {
    static ONCE: Once = Once::new();
    // SAFETY: it frees what it has just allocated.
    ONCE.call_once(|| unsafe { libc::free(std::hint::black_box(libc::malloc(31 << 20))) });
}

/// Bytes from `malloc`, aligned for any element, and freed on drop.
pub struct Block {
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: a block owns its bytes, as a `Vec` does.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// Bytes of any value, for a caller that overwrites them all.
    #[track_caller]
    pub fn new(length: usize) -> Result<Self> {
        // SAFETY: `malloc` takes any size.
        Self::adopt(unsafe { libc::malloc(Self::room(length)) }, length)
    }

    /// Zeros.
    #[track_caller]
    pub fn zeroed(length: usize) -> Result<Self> {
        // SAFETY: `calloc` takes any size.
        Self::adopt(unsafe { libc::calloc(Self::room(length), 1) }, length)
    }

    /// Never so little that `malloc` may return null, or less alignment than an element needs.
    fn room(length: usize) -> usize {
        if length >= LARGE {
            keep_freed_memory();
        }
        length.max(4)
    }

    #[track_caller]
    fn adopt(start: *mut c_void, length: usize) -> Result<Self> {
        let Some(start) = NonNull::new(start.cast::<u8>()) else {
            return Err(Error::new(
                ErrorKind::OutOfMemory,
                format!("cannot allocate {length} bytes"),
            ));
        };
        let skipped = start.align_offset(HUGE_PAGE);
        if length >= 2 * HUGE_PAGE {
            let whole_pages = (length - skipped) / HUGE_PAGE * HUGE_PAGE;
            // SAFETY: the range lies inside the block, and the advice changes no contents.
            unsafe {
                libc::madvise(start.add(skipped).as_ptr().cast(), whole_pages, libc::MADV_HUGEPAGE)
            };
        }
        // SAFETY: this emits nothing. The compiler must assume that it wrote the block, which turns
        // uninitialised bytes into arbitrary ones without the cost of a pass over them.
        unsafe {
            std::arch::asm!("/* {0} */", in(reg) start.as_ptr(), options(nostack, preserves_flags))
        };
        Ok(Self { start, length })
    }

    /// Hands the bytes to a caller that will `free()` them.
    pub fn into_raw(self) -> *mut c_void {
        std::mem::ManuallyDrop::new(self).start.as_ptr().cast()
    }
}

impl Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the block owns `length` bytes.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the block owns `length` bytes, and is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it came from `malloc`, and was not handed on.
        unsafe { libc::free(self.start.as_ptr().cast()) };
    }
}
