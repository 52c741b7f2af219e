//! Descriptions of the objects that checks share.

use clgl_helpers::sharing::Object;
use clgl_helpers::{BufferStorage, Face, Format, Layout, RenderbufferDesc, TextureDesc};
use clgl_probe::Profile;
use opencl_sys::*;

/// `GL_RGBA` without a size, which is all that GLES 2 has.
pub const UNSIZED_RGBA: Format = Format { internal: gl::RGBA, ..Format::RGBA8 };

/// `GL_RGBA`, given as words of `order`.
pub const fn packed(order: u32) -> Format {
    let cl = if order == gl::BGRA { Format::BGRA.cl } else { Format::RGBA8.cl };
    Format { internal: gl::RGBA, layout: Layout::new(order, gl::UNSIGNED_INT_8_8_8_8_REV), cl }
}

pub const FACES: [(&str, Face); 6] = [
    ("positive_x", Face::PositiveX),
    ("negative_x", Face::NegativeX),
    ("positive_y", Face::PositiveY),
    ("negative_y", Face::NegativeY),
    ("positive_z", Face::PositiveZ),
    ("negative_z", Face::NegativeZ),
];

/// The format of the checks that are not about formats. The table lacks the only one of GLES 2.
pub fn usual_format(profile: Profile) -> Format {
    if profile == Profile::Gles2 { UNSIZED_RGBA } else { Format::RGBA8 }
}

/// Whether the specification's table has `format`.
pub fn is_in_the_table(format: Format) -> bool {
    match format.internal {
        gl::RGBA => format.layout.ty == gl::UNSIGNED_INT_8_8_8_8_REV,
        internal => internal != gl::BGRA && format.cl.is_some(),
    }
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
    /// One slice of a 3D texture, as an EGL image can be.
    Slice {
        desc: TextureDesc,
        slice: usize,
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

    /// An ordinary 2D texture.
    pub fn texture(profile: Profile, width: usize, height: usize) -> Self {
        TextureDesc::new_2d(width, height, usual_format(profile)).into()
    }

    pub fn desc(self) -> Option<TextureDesc> {
        match self {
            Self::Texture { desc, .. } | Self::View { desc, .. } => Some(desc),
            Self::Slice { desc, .. } | Self::Range(desc) => Some(desc),
            Self::Renderbuffer(_) | Self::Buffer { .. } => None,
        }
    }

    /// The kind of object, as in the names of checks.
    pub fn target_word(self) -> &'static str {
        let kind = |spec: Self| match spec.object(0) {
            Object::Texture { target, .. } if spec.face().is_none() => Some(target),
            Object::Texture { .. } => Some(gl::TEXTURE_CUBE_MAP),
            Object::Renderbuffer(_) => Some(gl::RENDERBUFFER),
            Object::Buffer(_) => None,
        };
        let mut targets = TARGETS.iter().chain(&MULTISAMPLE_TARGETS);
        let found = targets.find(|target| kind((target.make)(Format::RGBA8)) == kind(self));
        found.map_or("buffer", |target| target.word)
    }

    /// The name of a cube map's face.
    pub fn face(self) -> Option<&'static str> {
        let target = self.desc()?.target;
        FACES.iter().find(|(_, face)| face.target() == target).map(|(word, _)| *word)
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
            Self::Slice { desc, .. } => [desc.size[0], desc.size[1], 1],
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
            Self::View { desc, .. } | Self::Slice { desc, .. } | Self::Range(desc) => {
                Object::Texture { target: desc.target, name, level: 0 }
            }
            Self::Renderbuffer(_) => Object::Renderbuffer(name),
            Self::Buffer { .. } => Object::Buffer(name),
        }
    }

    /// Its `CL_MEM_TYPE`.
    pub fn memory_type(self) -> cl_mem_object_type {
        match self {
            Self::Slice { .. } => CL_MEM_OBJECT_IMAGE2D,
            _ => self.object(0).opencl_types().expect("checks use targets that can be shared").1,
        }
    }

    pub fn can_be_egl_image(self) -> bool {
        let is_flat = match self {
            Self::Texture { desc, base: 0, .. } => {
                desc.target == gl::TEXTURE_2D || self.face().is_some()
            }
            Self::Slice { .. } | Self::Renderbuffer(_) => true,
            _ => false,
        };
        is_flat && !self.format().layout.is_depth()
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
