//! The bytes of the buffer object that is bound to a target.

use gl::types::GLenum;

use super::Gl;
use crate::{Error, Result};

impl Gl {
    /// Its size in bytes.
    #[track_caller]
    pub fn buffer_size(self, target: GLenum) -> Result<usize> {
        if !self.since(32, 30) {
            return self.buffer_parameter(target, gl::BUFFER_SIZE).map(|size| size as usize);
        }
        let mut size = 0;
        // SAFETY: the answer is one integer.
        unsafe { self.get_buffer_parameter_64(target, gl::BUFFER_SIZE, &mut size) }
            .map(|()| size as usize)
    }

    /// Gives it new storage that holds `data`.
    #[track_caller]
    pub fn define_buffer(self, target: GLenum, data: &[u8], usage: GLenum) -> Result<()> {
        // SAFETY: `data` is readable for its length.
        unsafe { self.buffer_data(target, data.len() as isize, data.as_ptr().cast(), usage) }
    }

    /// Overwrites its bytes from `offset` on.
    #[track_caller]
    pub fn write_buffer(self, target: GLenum, offset: usize, data: &[u8]) -> Result<()> {
        // SAFETY: `data` is readable for its length.
        unsafe {
            self.buffer_sub_data(target, offset as isize, data.len() as isize, data.as_ptr().cast())
        }
    }

    /// Fills `out` with its bytes from `offset` on.
    #[track_caller]
    pub fn read_buffer_bytes(self, target: GLenum, offset: usize, out: &mut [u8]) -> Result<()> {
        let (offset, length) = (offset as isize, out.len() as isize);
        if out.is_empty() {
            return Ok(());
        }
        if !self.is_gles() {
            // SAFETY: `out` is writable for its length.
            return unsafe {
                self.get_buffer_sub_data(target, offset, length, out.as_mut_ptr().cast())
            };
        }
        let mapped = self.map_buffer_range(target, offset, length, gl::MAP_READ_BIT)?;
        if mapped.is_null() {
            return Err(Error::unavailable("this GLES cannot map a buffer for reading"));
        }
        // SAFETY: GL has mapped `length` readable bytes, until the call below.
        out.copy_from_slice(unsafe { std::slice::from_raw_parts(mapped.cast(), out.len()) });
        self.unmap_buffer(target).map(drop)
    }
}
