//! The bytes of the buffer object that is bound to a target.

use gl::types::GLenum;

use super::{Gl, Kind, NEVER, Owned, Setting, State};
use crate::{Error, Result};

/// Where a staging buffer is bound. The query for the binding has the target's own name.
const STAGING: GLenum = gl::COPY_WRITE_BUFFER;

impl Gl {
    /// Its size in bytes.
    #[track_caller]
    pub(crate) fn buffer_size(self, target: GLenum) -> Result<usize> {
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

    fn has_buffer_storage(self) -> bool {
        self.since(44, NEVER)
            || self.has_extension("GL_ARB_buffer_storage")
            || self.has_extension("GL_EXT_buffer_storage")
    }

    /// Gives it immutable storage that holds `data`. If `flags` allow a persistent mapping, it gets one.
    #[track_caller]
    pub fn define_immutable_buffer(self, target: GLenum, data: &[u8], flags: GLenum) -> Result<()> {
        if !self.has_buffer_storage() {
            return Err(Error::unavailable("this GL has no immutable buffers"));
        }
        let define = if self.is_gles() { Self::buffer_storage_ext } else { Self::buffer_storage };
        // SAFETY: `data` is readable for its length.
        unsafe { define(self, target, data.len() as isize, data.as_ptr().cast(), flags) }?;
        if flags & gl::MAP_PERSISTENT_BIT != 0 {
            let access = flags & !(gl::DYNAMIC_STORAGE_BIT | gl::CLIENT_STORAGE_BIT);
            self.map_buffer_range(target, 0, data.len() as isize, access)?;
        }
        Ok(())
    }

    /// Immutable storage may forbid uploads and mappings, or be mapped already, but always allows
    /// a copy. For such a buffer this gives another that holds `data`, bound to `STAGING`.
    fn staging(self, target: GLenum, data: &[u8]) -> Result<Option<(State, Owned)>> {
        if !self.has_buffer_storage()
            || self.buffer_parameter(target, gl::BUFFER_IMMUTABLE_STORAGE)? == 0
        {
            return Ok(None);
        }
        let (buffer, mut state) = (Owned::new(self, Kind::Buffer)?, State::new(self));
        state.set(Setting::Buffer(STAGING, STAGING), buffer.name())?;
        self.define_buffer(STAGING, data, gl::STREAM_COPY).map(|()| Some((state, buffer)))
    }

    /// Overwrites its bytes from `offset` on.
    #[track_caller]
    pub fn write_buffer(self, target: GLenum, offset: usize, data: &[u8]) -> Result<()> {
        if let Some(_staging) = self.staging(target, data)? {
            return self.copy_buffer_sub_data(
                STAGING,
                target,
                0,
                offset as isize,
                data.len() as isize,
            );
        }
        // SAFETY: `data` is readable for its length.
        unsafe {
            self.buffer_sub_data(target, offset as isize, data.len() as isize, data.as_ptr().cast())
        }
    }

    /// Fills `out` with its bytes from `offset` on.
    #[track_caller]
    pub(crate) fn read_buffer_bytes(
        self,
        target: GLenum,
        offset: usize,
        out: &mut [u8],
    ) -> Result<()> {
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
        if let Some(_staging) = self.staging(target, out)? {
            self.copy_buffer_sub_data(target, STAGING, offset, 0, length)?;
            return self.read_buffer_bytes(STAGING, 0, out);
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
