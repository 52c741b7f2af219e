//! Queries of fixed size: state, limits and the properties of bound objects.

use gl::types::{GLenum, GLint};

use super::Gl;
use crate::format::name;
use crate::{Error, ErrorKind, Result};

/// Room for the longest answer of fixed size, a matrix.
type Answer = [GLint; 16];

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
    /// The first values of a piece of state that this context is known to have; floats as their bits.
    #[inline]
    pub(super) fn peek(self, name: GLenum, as_floats: bool) -> [GLint; 4] {
        assert!(!LISTS.contains(&name), "the answer has no fixed size");
        let mut answer = Answer::default();
        // SAFETY: lists were refused, and no other answer is longer than `Answer`.
        unsafe { self.driver.unchecked.peek(name, as_floats, &mut answer) };
        [answer[0], answer[1], answer[2], answer[3]]
    }

    /// The first value of `glGetIntegerv`.
    #[track_caller]
    #[inline]
    pub fn integer(self, name: GLenum) -> Result<GLint> {
        let [value, ..] = self.peek(name, false);
        self.check("glGetIntegerv").map(|()| value)
    }

    /// Refuses a side above `limit`. Where the driver lacks that limit, the verdict is left to it.
    #[track_caller]
    pub(crate) fn check_limit(self, side: usize, limit: GLenum) -> Result<()> {
        match self.integer(limit) {
            Ok(most) if side > most as usize => Err(Error::new(
                ErrorKind::OverLimit,
                format!("{side} is above {}, which is {most}", name(limit)),
            )),
            _ => Ok(()),
        }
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
        /// A property of a program.
        program_parameter(program: u32, name: GLenum) = get_program_parameter(program, name);
        /// A property of a query target.
        query_parameter(target: GLenum, name: GLenum) = get_query_parameter(target, name);
        /// A property of a bound buffer.
        buffer_parameter(target: GLenum, name: GLenum) = get_buffer_parameter(target, name);
        /// The first answer of `glGetInternalformativ`.
        format_parameter(target: GLenum, internal: GLenum, name: GLenum) =
            get_internal_format(target, internal, name, 1);
    }

    /// Whether `glGetInternalformativ` is there.
    pub(crate) fn has_format_queries(self) -> bool {
        self.since(42, 30) || self.has_extension("GL_ARB_internalformat_query")
    }
}
