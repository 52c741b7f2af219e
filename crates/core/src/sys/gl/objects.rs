//! GL objects that delete themselves.

use std::ffi::c_void;

use gl::types::GLuint;

use super::Gl;
use crate::Result;

/// The kinds of object that `glGen*` makes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Kind {
    Buffer,
    Framebuffer,
    Renderbuffer,
    Texture,
    VertexArray,
}

/// An object that is deleted on drop, in the context that is current then.
#[derive(Debug)]
pub struct Owned {
    gl: Gl,
    kind: Kind,
    name: GLuint,
}

impl Owned {
    /// A new object, not yet bound.
    #[track_caller]
    pub fn new(gl: Gl, kind: Kind) -> Result<Self> {
        let mut name = 0;
        // SAFETY: one name is asked for, and `name` has room for it.
        unsafe {
            match kind {
                Kind::Buffer => gl.gen_buffers(1, &mut name),
                Kind::Framebuffer => gl.gen_framebuffers(1, &mut name),
                Kind::Renderbuffer => gl.gen_renderbuffers(1, &mut name),
                Kind::Texture => gl.gen_textures(1, &mut name),
                Kind::VertexArray => gl.gen_vertex_arrays(1, &mut name),
            }
        }?;
        Ok(Self { gl, kind, name })
    }

    /// GL's name for it.
    pub fn name(&self) -> GLuint {
        self.name
    }

    /// Leaves the deleting to someone else.
    pub fn release(mut self) -> GLuint {
        self.disown()
    }

    /// The same in place. What stays is the name 0, which GL does not delete.
    pub fn disown(&mut self) -> GLuint {
        std::mem::take(&mut self.name)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let (gl, name @ 1..) = (self.gl, &self.name) else { return };
        // SAFETY: one name is passed. Deleting fails only in a lost context, which took the object with it.
        let _ = unsafe {
            match self.kind {
                Kind::Buffer => gl.delete_buffers(1, name),
                Kind::Framebuffer => gl.delete_framebuffers(1, name),
                Kind::Renderbuffer => gl.delete_renderbuffers(1, name),
                Kind::Texture => gl.delete_textures(1, name),
                Kind::VertexArray => gl.delete_vertex_arrays(1, name),
            }
        };
    }
}

/// A fence that is deleted on drop, in the context that is current then.
#[derive(Debug)]
pub struct Sync {
    gl: Gl,
    raw: *mut c_void,
}

impl Sync {
    /// One after the commands so far. It is flushed, or another thread could wait for it for ever.
    #[track_caller]
    pub fn new(gl: Gl) -> Result<Self> {
        let sync = Self { gl, raw: gl.fence_sync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0)? };
        gl.flush().map(|()| sync)
    }

    /// Whether those commands have finished.
    #[track_caller]
    pub fn is_signalled(&self) -> Result<bool> {
        // SAFETY: the sync is valid.
        let answer = unsafe { self.gl.client_wait_sync(self.raw, 0, 0) }?;
        Ok(answer == gl::ALREADY_SIGNALED || answer == gl::CONDITION_SATISFIED)
    }

    /// The `GLsync`.
    pub fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Sync {
    fn drop(&mut self) {
        // SAFETY: the sync is valid, and is used no more.
        let _ = unsafe { self.gl.delete_sync(self.raw) };
    }
}
