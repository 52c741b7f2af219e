//! How texels lie in host memory.

use std::fmt;

use gl::types::GLenum;

use super::{Element, HALF_FLOAT_OES, LUMINANCE, LUMINANCE_ALPHA, name};
use crate::{Error, Result};

/// How texels lie in host memory: the `format` and `type` of `glTexImage2D` or `glReadPixels`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The channels and their order, such as `GL_RGBA`.
    pub format: GLenum,
    /// The type of a channel, such as `GL_FLOAT`, or of a packed texel.
    pub ty: GLenum,
}

/// Each set of channels: its format, its integer format, and which of R, G, B, A come in which order.
const ORDERS: &[(GLenum, Option<GLenum>, &[usize])] = &[
    (gl::RGBA, Some(gl::RGBA_INTEGER), &[0, 1, 2, 3]),
    (gl::BGRA, Some(gl::BGRA_INTEGER), &[2, 1, 0, 3]),
    (gl::RGB, Some(gl::RGB_INTEGER), &[0, 1, 2]),
    (gl::BGR, Some(gl::BGR_INTEGER), &[2, 1, 0]),
    (gl::RG, Some(gl::RG_INTEGER), &[0, 1]),
    (gl::RED, Some(gl::RED_INTEGER), &[0]),
    (gl::GREEN, Some(gl::GREEN_INTEGER), &[1]),
    (gl::BLUE, Some(gl::BLUE_INTEGER), &[2]),
    (gl::ALPHA, None, &[3]),
    (LUMINANCE, None, &[0]),
    (LUMINANCE_ALPHA, None, &[0, 3]),
    (gl::SRGB, None, &[0, 1, 2]),
    (gl::SRGB_ALPHA, None, &[0, 1, 2, 3]),
    (gl::DEPTH_COMPONENT, None, &[0]),
    (gl::STENCIL_INDEX, None, &[0]),
    (gl::DEPTH_STENCIL, None, &[0, 1]),
];

/// The size of a texel of each packed type.
const PACKED: &[(GLenum, usize)] = &[
    (gl::UNSIGNED_BYTE_3_3_2, 1),
    (gl::UNSIGNED_BYTE_2_3_3_REV, 1),
    (gl::UNSIGNED_SHORT_5_6_5, 2),
    (gl::UNSIGNED_SHORT_5_6_5_REV, 2),
    (gl::UNSIGNED_SHORT_4_4_4_4, 2),
    (gl::UNSIGNED_SHORT_4_4_4_4_REV, 2),
    (gl::UNSIGNED_SHORT_5_5_5_1, 2),
    (gl::UNSIGNED_SHORT_1_5_5_5_REV, 2),
    (gl::UNSIGNED_INT_8_8_8_8, 4),
    (gl::UNSIGNED_INT_8_8_8_8_REV, 4),
    (gl::UNSIGNED_INT_10_10_10_2, 4),
    (gl::UNSIGNED_INT_2_10_10_10_REV, 4),
    (gl::UNSIGNED_INT_10F_11F_11F_REV, 4),
    (gl::UNSIGNED_INT_5_9_9_9_REV, 4),
    (gl::UNSIGNED_INT_24_8, 4),
    (gl::FLOAT_32_UNSIGNED_INT_24_8_REV, 8),
];

impl Layout {
    /// A layout from GL's two enums.
    pub const fn new(format: GLenum, ty: GLenum) -> Self {
        Self { format, ty }
    }

    /// Which of red (0), green, blue and alpha (3) a texel holds, in memory order. Depth counts as red.
    pub fn channels(self) -> Option<&'static [usize]> {
        let named = |row: &&(_, _, _)| row.0 == self.format || row.1 == Some(self.format);
        ORDERS.iter().find(named).map(|row| row.2)
    }

    /// The type of each channel; `None` if they are packed into one word.
    pub fn element(self) -> Option<Element> {
        Element::of_gl_type(self.ty)
    }

    /// Whether values are integers as they stand, rather than normalised.
    pub fn is_integer(self) -> bool {
        ORDERS.iter().any(|row| row.1 == Some(self.format))
    }

    /// Whether values are normalised to -1 to 1.
    pub fn is_signed_normalized(self) -> bool {
        matches!(self.ty, gl::BYTE | gl::SHORT) && !self.is_integer()
    }

    /// Whether it holds depth, with or without stencil.
    pub fn is_depth(self) -> bool {
        matches!(self.format, gl::DEPTH_COMPONENT | gl::DEPTH_STENCIL)
    }

    /// The size of a texel; `None` if the format or the type is unknown.
    pub fn texel_bytes(self) -> Option<usize> {
        let channels = self.channels()?.len();
        match self.element() {
            Some(element) => Some(channels * element.bytes()),
            None => PACKED.iter().find(|row| row.0 == self.ty).map(|row| row.1),
        }
    }

    /// The size of an image without padding.
    #[track_caller]
    pub fn image_bytes(self, size: [usize; 3]) -> Result<usize> {
        match self.texel_bytes() {
            Some(texel) => volume(size, texel),
            None => Err(Error::invalid(format!("{self} is no known pixel format and type"))),
        }
    }

    /// The same with the other name for half floats: GLES wants its own for unsized formats.
    pub(crate) fn with_other_half(self) -> Option<Self> {
        match self.ty {
            gl::HALF_FLOAT => Some(Self::new(self.format, HALF_FLOAT_OES)),
            HALF_FLOAT_OES => Some(Self::new(self.format, gl::HALF_FLOAT)),
            _ => None,
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : {}", name(self.format), name(self.ty))
    }
}

/// `per_texel` times the texels in `size`, refused if a side is beyond `GLsizei` or the product wraps.
#[track_caller]
pub fn volume(size: [usize; 3], per_texel: usize) -> Result<usize> {
    let [width, height, depth] = size.map(|side| side as isize);
    if size.iter().any(|&side| i32::try_from(side).is_err()) {
        let most = i32::MAX;
        return Err(Error::invalid(format!(
            "the size {width} x {height} x {depth} has a side outside 0 to {most}"
        )));
    }
    match size.into_iter().try_fold(per_texel, usize::checked_mul) {
        Some(total) if isize::try_from(total).is_ok() => Ok(total),
        _ => Err(Error::invalid(format!(
            "the size {width} x {height} x {depth} is more than memory can address"
        ))),
    }
}
