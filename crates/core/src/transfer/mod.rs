//! The one way to measure, read and write a GL object, on GLES 2, GLES 3 and desktop GL.
//! Rows have no padding, and the caller's GL state is as it was afterwards.

mod convert;
mod describe;
pub(crate) mod draw;
pub mod framebuffer;
mod levels;
mod read;
pub(crate) mod samples;
mod write;

use std::fmt;

use gl::types::{GLenum, GLint, GLuint};
use opencl_sys::*;

pub use describe::{Storage, describe};
pub(crate) use read::read_attachment;
pub use read::{hides_errors, read, read_copy, read_new};
pub use samples::{glsl_types, read_samples, write_samples};
pub use write::write;

use crate::format::Target;
use crate::sys::gl::{Gl, Setting, State};
use crate::{Error, Result};

/// Something in GL that holds data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// One level of a texture, or of one face of a cube map.
    Texture {
        /// The target or cube face.
        target: GLenum,
        /// The texture's name.
        name: GLuint,
        /// The mip level.
        level: GLint,
    },
    /// A renderbuffer.
    Renderbuffer(GLuint),
    /// A buffer. Its size is `[bytes, 1, 1]`, and transfers ignore their size and layout.
    Buffer(GLuint),
}

/// Where buffers are bound for a transfer: the one target that every GL has and no vertex array holds.
const BUFFER_TARGET: GLenum = gl::ARRAY_BUFFER;

impl Object {
    /// What `clGetGLObjectInfo` calls it, and its `CL_MEM_TYPE`; `None` for a target that cannot
    /// be shared. A multisample target counts as its plain kind.
    pub fn opencl_types(self) -> Option<(cl_gl_object_type, cl_mem_object_type)> {
        match self {
            Self::Buffer(_) => Some((CL_GL_OBJECT_BUFFER, CL_MEM_OBJECT_BUFFER)),
            Self::Renderbuffer(_) => Some((CL_GL_OBJECT_RENDERBUFFER, CL_MEM_OBJECT_IMAGE2D)),
            Self::Texture { target: gl::TEXTURE_CUBE_MAP, .. } => None,
            Self::Texture { target, .. } => Target::find(target).ok()?.opencl,
        }
    }

    fn is_line(self) -> bool {
        matches!(self, Self::Texture { target: gl::TEXTURE_1D | gl::TEXTURE_1D_ARRAY, .. })
    }
}

/// Binds an object until the result is dropped. A name that GL does not know is an error, and is not
/// bound, which would create it.
pub fn bind(gl: Gl, object: Object) -> Result<State> {
    let (setting, name, exists) = match object {
        Object::Texture { target, name, .. } => {
            (Setting::Texture(Target::find(target)?), name, gl.is_texture(name)?)
        }
        Object::Renderbuffer(name) => (Setting::Renderbuffer, name, gl.is_renderbuffer(name)?),
        Object::Buffer(name) => (Setting::ARRAY_BUFFER, name, gl.is_buffer(name)?),
    };
    if exists == gl::FALSE {
        return Err(Error::invalid(format!("there is no {object}")));
    }
    let mut state = State::new(gl);
    state.set(setting, name)?;
    Ok(state)
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Texture { name, .. } => write!(f, "texture {name}"),
            Self::Renderbuffer(name) => write!(f, "renderbuffer {name}"),
            Self::Buffer(name) => write!(f, "buffer {name}"),
        }
    }
}

/// The buffer behind the bound buffer texture, and the offset of the first texel in it.
fn backing_buffer(gl: Gl) -> Result<(Object, usize)> {
    let query = |name| gl.level_parameter(gl::TEXTURE_BUFFER, 0, name);
    let offset = if gl.since(43, 32) { query(gl::TEXTURE_BUFFER_OFFSET)? } else { 0 };
    Ok((Object::Buffer(query(gl::TEXTURE_BUFFER_DATA_STORE_BINDING)? as GLuint), offset as usize))
}

/// The size of the image in bytes, refused if that is more than `available`.
fn checked_length(
    size: [usize; 3],
    layout: crate::format::Layout,
    available: usize,
) -> Result<usize> {
    let length = layout.image_bytes(size)?;
    if available < length {
        return Err(Error::invalid(format!(
            "the image takes {length} bytes, but there are {available}"
        )));
    }
    Ok(length)
}
