//! Descriptions of the objects that checks share.

use clgl_helpers::sharing::Object;
use clgl_helpers::{BufferStorage, Face, Format, Layout, RenderbufferDesc, TextureDesc};
use opencl_sys::*;

/// `GL_RGBA` without a size, which is all that GLES 2 has.
pub const UNSIZED_RGBA: Format = Format { internal: gl::RGBA, ..Format::RGBA8 };

/// `GL_RGBA`, given as words of `order`.
pub const fn packed(order: u32) -> Format {
    let cl = if order == gl::BGRA { Format::BGRA.cl } else { Format::RGBA8.cl };
    Format { internal: gl::RGBA, layout: Layout::new(order, gl::UNSIGNED_INT_8_8_8_8_REV), cl }
}

/// A format's name in the names of checks.
pub fn format_word(format: Format) -> String {
    format.to_string().trim_start_matches("GL_").to_lowercase()
}

/// A GL object, and the part of it that is shared.
#[derive(Clone, Copy)]
pub enum Spec {
    /// One level, of a texture whose `GL_TEXTURE_BASE_LEVEL` is `base`.
    Texture {
        desc: TextureDesc,
        level: usize,
        base: usize,
    },
    /// A view of one level of a texture with immutable storage.
    View {
        desc: TextureDesc,
        level: usize,
    },
    /// A buffer texture over the middle of a longer buffer.
    Range(TextureDesc),
    Renderbuffer(RenderbufferDesc),
    Buffer {
        bytes: usize,
        storage: BufferStorage,
    },
}

/// A kind of image, by its name in the names of checks.
#[derive(Clone, Copy)]
pub struct Target {
    pub word: &'static str,
    /// An object of a format. Odd and unequal sides show wrong pitches and swapped axes.
    pub make: fn(Format) -> Spec,
    pub is_desktop_only: bool,
}

const fn target(word: &'static str, is_desktop_only: bool, make: fn(Format) -> Spec) -> Target {
    Target { word, make, is_desktop_only }
}

/// Every single-sample target, in the order of the columns of `clgl info`.
pub const TARGETS: [Target; 9] = [
    target("2d", false, |format| TextureDesc::new_2d(7, 5, format).into()),
    target("cube", false, |format| TextureDesc::cube(Face::NegativeY, 7, format).into()),
    target("3d", false, |format| TextureDesc::new_3d(7, 5, 3, format).into()),
    target("2d_array", false, |format| TextureDesc::array_2d(7, 5, 3, format).into()),
    target("1d", true, |format| TextureDesc::new_1d(7, format).into()),
    target("1d_array", true, |format| TextureDesc::array_1d(7, 5, format).into()),
    target("rectangle", true, |format| TextureDesc::rectangle(7, 5, format).into()),
    target("texture_buffer", false, |format| TextureDesc::buffer(7, format).into()),
    RENDERBUFFER,
];

pub const RENDERBUFFER: Target =
    target("renderbuffer", false, |format| Spec::Renderbuffer(RenderbufferDesc::new(7, 5, format)));

pub const MULTISAMPLE_TARGETS: [Target; 2] = [
    target("2d_multisample", true, |format| TextureDesc::multisample(7, 5, 4, format).into()),
    target("2d_multisample_array", true, |format| {
        TextureDesc::multisample_array(7, 5, 3, 4, format).into()
    }),
];

impl From<TextureDesc> for Spec {
    fn from(desc: TextureDesc) -> Self {
        Self::Texture { desc, level: 0, base: 0 }
    }
}

impl Spec {
    /// An ordinary buffer.
    pub const fn buffer(bytes: usize) -> Self {
        Self::Buffer { bytes, storage: BufferStorage::Mutable(gl::DYNAMIC_DRAW) }
    }

    /// A 2D texture that every GL has.
    pub fn texture(width: usize, height: usize) -> Self {
        TextureDesc::new_2d(width, height, UNSIZED_RGBA).into()
    }

    fn desc(self) -> Option<TextureDesc> {
        match self {
            Self::Texture { desc, .. } | Self::View { desc, .. } | Self::Range(desc) => Some(desc),
            Self::Renderbuffer(_) | Self::Buffer { .. } => None,
        }
    }

    /// A buffer counts as a row of bytes.
    pub fn format(self) -> Format {
        match self {
            Self::Renderbuffer(desc) => desc.format,
            _ => self.desc().map_or(Format::R8UI, |desc| desc.format),
        }
    }

    /// The sides of the shared part, without its samples.
    pub fn size(self) -> [usize; 3] {
        match self {
            Self::Texture { desc, level, .. } | Self::View { desc, level } => {
                desc.level_size(level)
            }
            Self::Range(desc) => desc.size,
            Self::Renderbuffer(desc) => [desc.size[0], desc.size[1], 1],
            Self::Buffer { bytes, .. } => [bytes, 1, 1],
        }
    }

    /// 0 unless it is multisampled.
    pub fn samples(self) -> usize {
        self.desc().map_or(0, |desc| desc.samples)
    }

    /// The size of its pixels, in which samples follow one another like layers.
    pub fn pixels_size(self) -> [usize; 3] {
        let [width, height, layers] = self.size();
        [width, height, layers * self.samples().max(1)]
    }

    /// What `clCreateFromGL*` is given, if the GL object is `name`.
    pub fn object(self, name: u32) -> Object {
        match self {
            Self::Texture { desc, level, .. } => {
                Object::Texture { target: desc.target, name, level: level as i32 }
            }
            Self::View { desc, .. } | Self::Range(desc) => {
                Object::Texture { target: desc.target, name, level: 0 }
            }
            Self::Renderbuffer(_) => Object::Renderbuffer(name),
            Self::Buffer { .. } => Object::Buffer(name),
        }
    }

    /// Its `CL_MEM_TYPE`.
    pub fn memory_type(self) -> cl_mem_object_type {
        self.object(0).opencl_types().expect("checks use targets that can be shared").1
    }

    pub fn is_large(self) -> bool {
        self.size().iter().product::<usize>() >= 1 << 18
    }

    pub fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer { .. })
    }

    /// Whether the specification lets only kernels read it, and nothing write it.
    pub fn is_for_kernels_only(self) -> bool {
        self.samples() > 0 || super::data::has_stencil(self.format().layout)
    }
}
