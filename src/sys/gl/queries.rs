//! Queries of fixed size: state, limits and the properties of bound objects.

use gl::types::{GLenum, GLint};

use super::Gl;
use crate::{Error, Result};

/// Room for the longest answer of fixed size, a matrix.
type Answer<T> = [T; 16];

/// The queries whose answer is a list of any length.
const LISTS: [GLenum; 3] =
    [gl::COMPRESSED_TEXTURE_FORMATS, gl::PROGRAM_BINARY_FORMATS, gl::SHADER_BINARY_FORMATS];

macro_rules! scalar_queries {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $ty:ty),*) = $call:ident($($passed:expr),*);)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[inline]
        pub fn $name(self, $($arg: $ty),*) -> Result<GLint> {
            let mut answer = Answer::default();
            // SAFETY: no answer of this query is longer than `Answer`.
            unsafe { self.$call($($passed,)* answer.as_mut_ptr()) }.map(|()| answer[0])
        }
    )*};
}

impl Gl {
    /// The first values of `glGetIntegerv`.
    #[track_caller]
    #[inline]
    pub fn integers(self, name: GLenum) -> Result<[GLint; 4]> {
        if LISTS.contains(&name) {
            return Err(Error::invalid("glGetIntegerv of a list"));
        }
        let mut answer = Answer::default();
        // SAFETY: lists were refused, and no other answer is longer than `Answer`.
        unsafe { self.get_integers(name, answer.as_mut_ptr()) }?;
        Ok([answer[0], answer[1], answer[2], answer[3]])
    }

    /// The first value of `glGetIntegerv`.
    #[track_caller]
    #[inline]
    pub fn integer(self, name: GLenum) -> Result<GLint> {
        self.integers(name).map(|answer| answer[0])
    }

    /// The first values of `glGetFloatv`, as bits.
    #[inline]
    pub(super) fn float_bits(self, name: GLenum) -> Result<[GLint; 4]> {
        let mut answer = Answer::<f32>::default();
        // SAFETY: only `State` asks, and never for a list.
        unsafe { self.get_floats(name, answer.as_mut_ptr()) }?;
        Ok(bytemuck::cast([answer[0], answer[1], answer[2], answer[3]]))
    }

    scalar_queries! {
        /// `glGetIntegeri_v`.
        indexed_integer(name: GLenum, index: u32) = get_indexed(name, index);
        /// A property of one level of the bound texture. Not before GLES 3.1.
        level_parameter(target: GLenum, level: GLint, name: GLenum) = get_level_parameter(target, level, name);
        /// A parameter of the bound texture.
        texture_parameter(target: GLenum, name: GLenum) = get_tex_parameter(target, name);
        /// A property of the bound renderbuffer.
        renderbuffer_parameter(name: GLenum) = get_renderbuffer_parameter(gl::RENDERBUFFER, name);
        /// A property of a vertex attribute.
        attribute_parameter(index: u32, name: GLenum) = get_attribute(index, name);
        /// A property of a bound buffer.
        buffer_parameter(target: GLenum, name: GLenum) = get_buffer_parameter(target, name);
        /// The first answer of `glGetInternalformativ`.
        format_parameter(target: GLenum, internal: GLenum, name: GLenum) =
            get_internal_format(target, internal, name, 1);
    }

    /// Whether `glGetInternalformativ` is there.
    pub fn has_format_queries(self) -> bool {
        self.since(42, 30) || self.has_extension("GL_ARB_internalformat_query")
    }
}
