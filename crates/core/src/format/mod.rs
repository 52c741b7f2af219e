//! One table of formats, and the layouts, targets and names around it.

mod element;
mod field;
mod layout;
mod names;
mod target;

use std::fmt;

use gl::types::GLenum;
use opencl_sys::*;

pub use crate::sys::cl::CL_DEPTH_STENCIL;
use crate::sys::cl::CL_UNORM_INT24;
pub use element::{Channel, Element};
pub use field::{Field, Tolerance};
pub use layout::{Layout, volume};
pub use names::{name, registry_name};
pub use target::{CUBE_FACES, Target, base_target};

/// The half-float type of GLES 2, which later versions still want for unsized formats.
pub const HALF_FLOAT_OES: GLenum = 0x8D61;
pub(crate) const LUMINANCE: GLenum = 0x1909;
pub(crate) const LUMINANCE_ALPHA: GLenum = 0x190A;

/// How GL stores an image, and how its texels lie in host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// GL's internal format, such as `GL_RGBA8`.
    pub internal: GLenum,
    /// The layout in which data goes to GL and comes back.
    pub layout: Layout,
    /// The OpenCL channel order and type that `cl_khr_gl_sharing` pairs with it.
    pub cl: Option<(u32, u32)>,
}

macro_rules! formats {
    ($($internal:ident: $format:ident, $ty:ident => $cl:expr;)*) => {
        impl Format {
            $(
                #[doc = concat!("`GL_", stringify!($internal), "`.")]
                pub const $internal: Self =
                    Self { internal: gl::$internal, layout: Layout::new(gl::$format, gl::$ty), cl: $cl };
            )*

            /// Every format that has a constant here.
            pub const ALL: &'static [Self] = &[$(Self::$internal),*];
        }
    };
}

formats! {
    RGBA8: RGBA, UNSIGNED_BYTE => Some((CL_RGBA, CL_UNORM_INT8));
    RGBA16: RGBA, UNSIGNED_SHORT => Some((CL_RGBA, CL_UNORM_INT16));
    RGBA8_SNORM: RGBA, BYTE => Some((CL_RGBA, CL_SNORM_INT8));
    RGBA16_SNORM: RGBA, SHORT => Some((CL_RGBA, CL_SNORM_INT16));
    RGBA16F: RGBA, HALF_FLOAT => Some((CL_RGBA, CL_HALF_FLOAT));
    RGBA32F: RGBA, FLOAT => Some((CL_RGBA, CL_FLOAT));
    RGBA8I: RGBA_INTEGER, BYTE => Some((CL_RGBA, CL_SIGNED_INT8));
    RGBA16I: RGBA_INTEGER, SHORT => Some((CL_RGBA, CL_SIGNED_INT16));
    RGBA32I: RGBA_INTEGER, INT => Some((CL_RGBA, CL_SIGNED_INT32));
    RGBA8UI: RGBA_INTEGER, UNSIGNED_BYTE => Some((CL_RGBA, CL_UNSIGNED_INT8));
    RGBA16UI: RGBA_INTEGER, UNSIGNED_SHORT => Some((CL_RGBA, CL_UNSIGNED_INT16));
    RGBA32UI: RGBA_INTEGER, UNSIGNED_INT => Some((CL_RGBA, CL_UNSIGNED_INT32));
    RG8: RG, UNSIGNED_BYTE => Some((CL_RG, CL_UNORM_INT8));
    RG16: RG, UNSIGNED_SHORT => Some((CL_RG, CL_UNORM_INT16));
    RG8_SNORM: RG, BYTE => Some((CL_RG, CL_SNORM_INT8));
    RG16_SNORM: RG, SHORT => Some((CL_RG, CL_SNORM_INT16));
    RG16F: RG, HALF_FLOAT => Some((CL_RG, CL_HALF_FLOAT));
    RG32F: RG, FLOAT => Some((CL_RG, CL_FLOAT));
    RG8I: RG_INTEGER, BYTE => Some((CL_RG, CL_SIGNED_INT8));
    RG16I: RG_INTEGER, SHORT => Some((CL_RG, CL_SIGNED_INT16));
    RG32I: RG_INTEGER, INT => Some((CL_RG, CL_SIGNED_INT32));
    RG8UI: RG_INTEGER, UNSIGNED_BYTE => Some((CL_RG, CL_UNSIGNED_INT8));
    RG16UI: RG_INTEGER, UNSIGNED_SHORT => Some((CL_RG, CL_UNSIGNED_INT16));
    RG32UI: RG_INTEGER, UNSIGNED_INT => Some((CL_RG, CL_UNSIGNED_INT32));
    R8: RED, UNSIGNED_BYTE => Some((CL_R, CL_UNORM_INT8));
    R16: RED, UNSIGNED_SHORT => Some((CL_R, CL_UNORM_INT16));
    R8_SNORM: RED, BYTE => Some((CL_R, CL_SNORM_INT8));
    R16_SNORM: RED, SHORT => Some((CL_R, CL_SNORM_INT16));
    R16F: RED, HALF_FLOAT => Some((CL_R, CL_HALF_FLOAT));
    R32F: RED, FLOAT => Some((CL_R, CL_FLOAT));
    R8I: RED_INTEGER, BYTE => Some((CL_R, CL_SIGNED_INT8));
    R16I: RED_INTEGER, SHORT => Some((CL_R, CL_SIGNED_INT16));
    R32I: RED_INTEGER, INT => Some((CL_R, CL_SIGNED_INT32));
    R8UI: RED_INTEGER, UNSIGNED_BYTE => Some((CL_R, CL_UNSIGNED_INT8));
    R16UI: RED_INTEGER, UNSIGNED_SHORT => Some((CL_R, CL_UNSIGNED_INT16));
    R32UI: RED_INTEGER, UNSIGNED_INT => Some((CL_R, CL_UNSIGNED_INT32));
    SRGB8_ALPHA8: RGBA, UNSIGNED_BYTE => Some((CL_sRGBA, CL_UNORM_INT8));
    BGRA: BGRA, UNSIGNED_BYTE => Some((CL_BGRA, CL_UNORM_INT8));
    DEPTH_COMPONENT16: DEPTH_COMPONENT, UNSIGNED_SHORT => Some((CL_DEPTH, CL_UNORM_INT16));
    DEPTH_COMPONENT32F: DEPTH_COMPONENT, FLOAT => Some((CL_DEPTH, CL_FLOAT));
    DEPTH24_STENCIL8: DEPTH_STENCIL, UNSIGNED_INT_24_8 => Some((CL_DEPTH_STENCIL, CL_UNORM_INT24));
    DEPTH32F_STENCIL8: DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV => Some((CL_DEPTH_STENCIL, CL_FLOAT));
    DEPTH_COMPONENT24: DEPTH_COMPONENT, UNSIGNED_INT => None;
    RGB8: RGB, UNSIGNED_BYTE => None;
    RGB565: RGB, UNSIGNED_SHORT_5_6_5 => None;
    RGBA4: RGBA, UNSIGNED_SHORT_4_4_4_4 => None;
    RGB5_A1: RGBA, UNSIGNED_SHORT_5_5_5_1 => None;
    RGB10_A2: RGBA, UNSIGNED_INT_2_10_10_10_REV => None;
}

impl Format {
    /// Any pair that GL may accept, such as unsized `GL_RGBA` with `GL_FLOAT`.
    pub fn new(internal: GLenum, layout: Layout) -> Self {
        Self { internal, layout, cl: Self::find(internal).and_then(|known| known.cl) }
    }

    /// The row of a sized internal format.
    pub fn find(internal: GLenum) -> Option<Self> {
        Self::ALL.iter().copied().find(|row| row.internal == internal)
    }

    /// The sized format that holds data of `layout` as it is.
    pub fn holding(layout: Layout) -> Option<Self> {
        let layouts = [Some(layout), layout.with_other_half()];
        Self::ALL.iter().copied().find(|row| layouts.contains(&Some(row.layout)))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name(self.internal))
    }
}
