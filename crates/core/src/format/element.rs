//! The types that one channel of a texel can have in memory.

use bytemuck::{Pod, pod_read_unaligned as load};
use gl::types::GLenum;
use half::f16;

use super::HALF_FLOAT_OES;

/// The type of one channel in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// `i8`, `GL_BYTE`.
    I8,
    /// `u8`, `GL_UNSIGNED_BYTE`.
    U8,
    /// `i16`, `GL_SHORT`.
    I16,
    /// `u16`, `GL_UNSIGNED_SHORT`.
    U16,
    /// `i32`, `GL_INT`.
    I32,
    /// `u32`, `GL_UNSIGNED_INT`.
    U32,
    /// [`f16`](half::f16), `GL_HALF_FLOAT`.
    F16,
    /// `f32`, `GL_FLOAT`.
    F32,
}

/// A Rust type that can be a channel of a texel.
pub trait Channel: Pod {
    /// The same type, as a value.
    const ELEMENT: Element;
}

macro_rules! elements {
    ($($element:ident $rust:ty = $gl:ident, $max:expr, $from_f64:expr;)*) => {
        $(impl Channel for $rust {
            const ELEMENT: Element = Element::$element;
        })*

        impl Element {
            /// Every element type.
            pub const ALL: [Self; 8] = [$(Self::$element),*];

            /// The size in bytes.
            pub const fn bytes(self) -> usize {
                match self { $(Self::$element => size_of::<$rust>()),* }
            }

            /// GL's name for the type.
            pub const fn gl_type(self) -> GLenum {
                match self { $(Self::$element => gl::$gl),* }
            }

            /// The value that stands for 1.0 in a normalised or float channel.
            pub fn one(self) -> f64 {
                match self { $(Self::$element => f64::from($max)),* }
            }

            /// The value at the start of `bytes`. Panics if there are too few.
            #[inline]
            pub fn load(self, bytes: &[u8]) -> f64 {
                match self { $(Self::$element => load::<$rust>(&bytes[..size_of::<$rust>()]).into()),* }
            }

            /// Puts `value` at the start of `bytes`; an integer is truncated and saturates.
            /// Panics if there are too few.
            #[inline]
            pub fn store(self, value: f64, bytes: &mut [u8]) {
                match self {
                    $(Self::$element => {
                        let value: $rust = $from_f64(value);
                        bytes[..size_of::<$rust>()].copy_from_slice(bytemuck::bytes_of(&value));
                    })*
                }
            }
        }
    };
}

elements! {
    I8 i8 = BYTE, i8::MAX, |v| v as i8;
    U8 u8 = UNSIGNED_BYTE, u8::MAX, |v| v as u8;
    I16 i16 = SHORT, i16::MAX, |v| v as i16;
    U16 u16 = UNSIGNED_SHORT, u16::MAX, |v| v as u16;
    I32 i32 = INT, i32::MAX, |v| v as i32;
    U32 u32 = UNSIGNED_INT, u32::MAX, |v| v as u32;
    F16 f16 = HALF_FLOAT, 1, f16::from_f64;
    F32 f32 = FLOAT, 1, |v| v as f32;
}

impl Element {
    /// The element that a GL type names; `None` for packed and unknown types.
    pub fn of_gl_type(ty: GLenum) -> Option<Self> {
        let ty = if ty == HALF_FLOAT_OES { gl::HALF_FLOAT } else { ty };
        Self::ALL.into_iter().find(|element| element.gl_type() == ty)
    }

    /// Whether this is `F16` or `F32`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }
}
