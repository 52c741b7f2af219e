//! Descriptions of textures.

use std::ops::RangeInclusive;

use clgl_core::format::{CUBE_FACES, Target, base_target};
use clgl_core::texture::create::Request;
use gl::types::GLenum;

use crate::format::{Format, name};
use crate::{Error, Result};

/// A face of a cube map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    /// +X.
    PositiveX,
    /// -X.
    NegativeX,
    /// +Y.
    PositiveY,
    /// -Y.
    NegativeY,
    /// +Z.
    PositiveZ,
    /// -Z.
    NegativeZ,
}

impl Face {
    /// Its target, such as `GL_TEXTURE_CUBE_MAP_POSITIVE_X`.
    pub const fn target(self) -> GLenum {
        *CUBE_FACES.start() + self as GLenum
    }
}

/// The kind, size and format of a texture.
///
/// ```
/// use clgl_helpers::{Format, TextureDesc};
///
/// let desc = TextureDesc::array_2d(16, 4, 3, Format::RGBA16F).with_levels(3).immutable();
/// assert_eq!(desc.level_size(2), [4, 1, 3]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureDesc {
    /// GL's target; for a cube map, the face that reads and writes go to.
    pub target: GLenum,
    /// Width, height, and depth or layers. The layers of a 1D array are its height.
    pub size: [usize; 3],
    /// The format.
    pub format: Format,
    /// How many mip levels it has.
    pub levels: usize,
    /// Samples per texel; 0 unless it is multisampled.
    pub samples: usize,
    /// Whether it is made with `glTexStorage*`.
    pub is_immutable: bool,
}

impl TextureDesc {
    const fn of(target: GLenum, size: [usize; 3], format: Format) -> Self {
        Self { target, size, format, levels: 1, samples: 0, is_immutable: false }
    }

    /// A 1D texture. Desktop GL only.
    pub const fn new_1d(width: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_1D, [width, 1, 1], format)
    }

    /// A 2D texture.
    pub const fn new_2d(width: usize, height: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_2D, [width, height, 1], format)
    }

    /// A 3D texture.
    pub const fn new_3d(width: usize, height: usize, depth: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_3D, [width, height, depth], format)
    }

    /// An array of 1D textures. Desktop GL only.
    pub const fn array_1d(width: usize, layers: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_1D_ARRAY, [width, layers, 1], format)
    }

    /// An array of 2D textures.
    pub const fn array_2d(width: usize, height: usize, layers: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_2D_ARRAY, [width, height, layers], format)
    }

    /// A rectangle texture. Desktop GL only.
    pub const fn rectangle(width: usize, height: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_RECTANGLE, [width, height, 1], format)
    }

    /// A cube map, of which `face` is read and written.
    pub const fn cube(face: Face, side: usize, format: Format) -> Self {
        Self::of(face.target(), [side, side, 1], format)
    }

    /// A buffer texture, with a buffer of its own.
    pub const fn buffer(width: usize, format: Format) -> Self {
        Self::of(gl::TEXTURE_BUFFER, [width, 1, 1], format)
    }

    /// A multisample texture. Desktop GL only.
    pub const fn multisample(width: usize, height: usize, samples: usize, format: Format) -> Self {
        Self { samples, ..Self::of(gl::TEXTURE_2D_MULTISAMPLE, [width, height, 1], format) }
    }

    /// An array of multisample textures. Desktop GL only.
    pub const fn multisample_array(
        width: usize,
        height: usize,
        layers: usize,
        samples: usize,
        format: Format,
    ) -> Self {
        Self {
            samples,
            ..Self::of(gl::TEXTURE_2D_MULTISAMPLE_ARRAY, [width, height, layers], format)
        }
    }

    /// This description with `levels` mip levels. In GLES 2 that is 1 or [`most_levels`](Self::most_levels).
    pub const fn with_levels(self, levels: usize) -> Self {
        Self { levels, ..self }
    }

    /// This description with immutable storage, for which the format must be a sized one.
    pub const fn immutable(self) -> Self {
        Self { is_immutable: true, ..self }
    }

    /// How many of its sides shrink from one level to the next. Layers do not.
    fn shrinking_sides(&self) -> usize {
        match base_target(self.target) {
            gl::TEXTURE_1D | gl::TEXTURE_1D_ARRAY => 1,
            gl::TEXTURE_2D | gl::TEXTURE_2D_ARRAY | gl::TEXTURE_CUBE_MAP => 2,
            gl::TEXTURE_3D => 3,
            _ => 0,
        }
    }

    /// The number of levels down to one texel; 1 for a target without mipmaps.
    pub fn most_levels(&self) -> usize {
        let longest = self.size[..self.shrinking_sides()].iter().max();
        longest.and_then(|side| side.checked_ilog2()).map_or(1, |halvings| halvings as usize + 1)
    }

    /// The size of one level.
    pub fn level_size(&self, level: usize) -> [usize; 3] {
        let mut size = self.size;
        for side in size[..self.shrinking_sides()].iter_mut().filter(|side| **side > 0) {
            *side = (*side >> level.min(usize::BITS as usize - 1)).max(1);
        }
        size
    }

    /// The targets of its images: the six faces, or its own.
    pub(super) fn faces(&self) -> RangeInclusive<GLenum> {
        if CUBE_FACES.contains(&self.target) { CUBE_FACES } else { self.target..=self.target }
    }

    /// Whether it is what the C functions make: one level, one sample, and mutable.
    pub(super) fn is_plain(&self) -> bool {
        *self == Self::of(self.target, self.size, self.format)
    }

    pub(super) fn request(&self) -> Result<Request> {
        let Self { target, size, format, levels, .. } = *self;
        if !(1..=self.most_levels()).contains(&levels) {
            let most = self.most_levels();
            return Err(Error::invalid(format!(
                "the texture can have 1 to {most} levels, not {levels}"
            )));
        }
        let dimensions = Target::find(target)?.dimensions();
        if size[dimensions..].iter().any(|&side| side != 1) {
            return Err(Error::invalid(format!(
                "{} has {dimensions} sides, but the size is {size:?}",
                name(target)
            )));
        }
        Ok(Request { target, dimensions, size, format, alignment: 1 })
    }
}
