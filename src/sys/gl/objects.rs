//! GL objects that delete themselves.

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
    pub fn release(self) -> GLuint {
        std::mem::ManuallyDrop::new(self).name
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let (gl, name) = (self.gl, &self.name);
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
