//! Memory from `malloc`, since C callers `free()` what we return.

use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::os;
use crate::{Error, ErrorKind, Result};

/// The byte that memory holds before a driver is trusted to fill it. Whatever was there might be
/// the last correct picture, and zeros can be the right answer too.
pub const PATTERN: u8 = 0xCD;

/// Bytes from `malloc`, aligned for any element, and freed on drop.
pub struct Block {
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: a block owns its bytes, as a `Vec` does.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

/// With less, `malloc` may return null, or less alignment than an element needs.
const LEAST: usize = 4;

impl Block {
    /// Zeros.
    #[track_caller]
    pub fn zeroed(length: usize) -> Result<Self> {
        // SAFETY: `calloc` takes any size.
        let start = Self::checked(unsafe { (os::HOST.calloc)(length.max(LEAST), 1) }, length)?;
        Ok(Self { start, length })
    }

    /// Each byte [`PATTERN`], for a driver to fill.
    #[track_caller]
    pub fn blank(length: usize) -> Result<Self> {
        Self::filled(length, PATTERN, |_| ())
    }

    /// Bytes that `fill` writes, part after part. Each part is first set to `byte`, which costs
    /// little while it stays in the cache.
    #[track_caller]
    pub(crate) fn filled(length: usize, byte: u8, mut fill: impl FnMut(&mut [u8])) -> Result<Self> {
        const PART: usize = 128 << 10;
        // SAFETY: `malloc` takes any size.
        let start = Self::checked(unsafe { (os::HOST.malloc)(length.max(LEAST)) }, length)?;
        let mut block = Self { start, length: 0 };
        while block.length < length {
            let done = block.length;
            let part = PART.min(length - done);
            // SAFETY: `malloc` gave `length` bytes, and the part lies within them.
            unsafe { start.add(done).write_bytes(byte, part) };
            block.length += part;
            fill(&mut block[done..]);
        }
        Ok(block)
    }

    #[track_caller]
    fn checked(start: *mut c_void, length: usize) -> Result<NonNull<u8>> {
        let Some(start) = NonNull::new(start.cast::<u8>()) else {
            let message = format!("cannot allocate {length} bytes");
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        };
        os::advise_huge_pages(start.as_ptr(), length);
        Ok(start)
    }

    /// Hands the bytes to a caller that will `free()` them.
    pub fn into_raw(self) -> *mut c_void {
        std::mem::ManuallyDrop::new(self).start.as_ptr().cast()
    }
}

impl Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the block owns `length` initialised bytes.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the block owns `length` initialised bytes, and is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it came from `malloc`, and was not handed on.
        unsafe { (os::HOST.free)(self.start.as_ptr().cast()) };
    }
}
