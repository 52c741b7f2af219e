//! One image of a texture: a mip level of it, or of one of its faces.

use clgl_core::format::{CUBE_FACES, base_target};
use clgl_core::random::{Order, Recipe};
use clgl_core::sys::gl::{Gl, Kind, Owned};
use clgl_core::transfer::{self, Object};
use gl::types::{GLenum, GLint};

use super::{Face, Texture, TextureDesc};
use crate::random::Random;
use crate::{Error, Pixels, Result};

/// One mip level of a texture, or of one face of a cube map. It can be shared by itself.
///
/// The pixels of a multisample texture are all its layers for sample 0, then for sample 1, and so
/// on. Their stencil values are not written, and read as 0.
///
/// ```
/// use clgl_helpers::{Context, Format, Pixels, Profile, Texture, TextureDesc};
///
/// let desc = TextureDesc::new_2d(4, 2, Format::R8).with_levels(3);
/// let texture = Texture::new(&Context::new(Profile::Gles3)?, desc)?;
/// texture.level(1).write(&Pixels::new([2, 1, 1], Format::R8.layout, &[7_u8, 8])?)?;
/// assert_eq!(texture.level(1).read()?.bytes(), [7, 8]);
/// assert_eq!(texture.level(2).read()?.bytes(), [0]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Level<'a> {
    texture: &'a Texture,
    target: GLenum,
    index: usize,
}

impl Texture {
    /// A level of the face that its description names. One that it lacks is an error when used.
    pub fn level(&self, index: usize) -> Level<'_> {
        Level { texture: self, target: self.desc.target, index }
    }

    /// Every level of every face.
    pub fn images(&self) -> impl Iterator<Item = Level<'_>> {
        let levels = move |target| {
            (0..self.desc.levels).map(move |index| Level { texture: self, target, index })
        };
        self.desc.faces().flat_map(levels)
    }
}

impl<'a> Level<'a> {
    /// The same level of another face of a cube map.
    pub fn face(self, face: Face) -> Self {
        Self { target: face.target(), ..self }
    }

    /// The texture that it is a part of.
    pub fn texture(self) -> &'a Texture {
        self.texture
    }

    /// GL's target or cube face.
    pub fn target(self) -> GLenum {
        self.target
    }

    /// Its number; 0 is the largest.
    pub fn index(self) -> usize {
        self.index
    }

    /// The size of its pixels.
    pub fn size(self) -> [usize; 3] {
        let [width, height, layers] = self.texture.desc.level_size(self.index);
        [width, height, layers.saturating_mul(self.texture.desc.samples.max(1))]
    }

    pub(crate) fn object(self) -> Object {
        let level = self.index.try_into().unwrap_or(GLint::MAX);
        Object::Texture { target: self.target, name: self.texture.name(), level }
    }

    #[track_caller]
    fn run<T>(self, name: &str, operation: impl FnOnce(Gl, TextureDesc) -> Result<T>) -> Result<T> {
        let desc = self.texture.desc;
        self.texture.context.run(name, |gl| {
            if self.index >= desc.levels {
                let (index, last) = (self.index, desc.levels - 1);
                return Err(Error::invalid(format!(
                    "the texture has levels 0 to {last}, not {index}"
                )));
            }
            if base_target(self.target) != base_target(desc.target) {
                return Err(Error::invalid("only a cube map has faces"));
            }
            operation(gl, desc)
        })
    }

    /// What it holds now, in its format's layout.
    #[track_caller]
    pub fn read(self) -> Result<Pixels> {
        if self.texture.desc.samples > 0 {
            return self.sample();
        }
        self.run("Texture::read", |gl, TextureDesc { format, .. }| {
            let block = transfer::read_new(gl, self.object(), self.size(), format, 0)?;
            Pixels::in_block(self.size(), format.layout, block)
        })
    }

    /// Replaces what it holds.
    #[track_caller]
    pub fn write(self, pixels: &Pixels) -> Result<()> {
        if self.texture.desc.samples > 0 {
            return self.draw(pixels);
        }
        self.run("Texture::write", |gl, desc| {
            pixels.check_size(self.size())?;
            if desc.target == gl::TEXTURE_BUFFER {
                // Its bytes are copied, with no conversion.
                pixels.check_layout(desc.format.layout)?;
            }
            transfer::write(gl, self.object(), pixels.size(), pixels.layout(), pixels.bytes())
        })
    }

    /// Replaces what it holds with random data, and returns that.
    #[track_caller]
    pub fn write_random(self, random: &mut impl Random) -> Result<Pixels> {
        let (size, layout) = (self.size(), self.texture.desc.format.layout);
        let recipe = Recipe::natural(layout, Order::Plain);
        let data = recipe.generate(recipe.length(size, layout)?, random)?;
        let pixels = Pixels::in_block(size, layout, data)?;
        self.write(&pixels).map(|()| pixels)
    }

    /// [`write`](Self::write) by a fragment shader, as an application renders. From GL 3.2 and GLES 3.
    #[track_caller]
    pub fn draw(self, pixels: &Pixels) -> Result<()> {
        self.run("Level::draw", |gl, desc| {
            pixels.check_size(self.size())?;
            pixels.check_layout(desc.format.layout)?;
            let (object, size) = (self.object(), desc.level_size(self.index));
            transfer::write_samples(gl, object, size, desc.samples, desc.format, pixels.bytes())
        })
    }

    /// [`read`](Self::read) by a fragment shader, for a 2D or multisample texture.
    #[track_caller]
    pub fn sample(self) -> Result<Pixels> {
        self.run("Level::sample", |gl, desc| {
            let mut pixels = Pixels::zeros(self.size(), desc.format.layout)?;
            let (object, size) = (self.object(), desc.level_size(self.index));
            transfer::read_samples(
                gl,
                object,
                size,
                desc.samples,
                desc.format,
                pixels.bytes_mut(),
            )?;
            Ok(pixels)
        })
    }

    /// A texture of one level that shares this one's storage, which must be immutable. From GL 4.3.
    #[track_caller]
    pub fn view(self) -> Result<Texture> {
        self.run("Level::view", |gl, desc| {
            if !gl.since(43, clgl_core::sys::gl::NEVER) {
                return Err(Error::unavailable("texture views need desktop GL 4.3"));
            }
            let size = desc.level_size(self.index);
            let (target, first, layers) = match self.target {
                face if CUBE_FACES.contains(&face) => {
                    (gl::TEXTURE_2D, face - CUBE_FACES.start(), 1)
                }
                gl::TEXTURE_1D_ARRAY => (self.target, 0, size[1]),
                gl::TEXTURE_2D_ARRAY => (self.target, 0, size[2]),
                target => (target, 0, 1),
            };
            let (view, whole) = (Owned::new(gl, Kind::Texture)?, self.texture.name());
            let (internal, level) = (desc.format.internal, self.index as u32);
            gl.texture_view(view.name(), target, whole, internal, level, 1, first, layers as u32)?;
            let (desc, context) =
                (TextureDesc { target, size, levels: 1, ..desc }, self.texture.context.clone());
            let view = Texture { texture: view, _buffer: None, desc, context };
            view.set_parameter(gl::TEXTURE_MIN_FILTER, gl::NEAREST as GLint)?;
            view.set_parameter(gl::TEXTURE_MAG_FILTER, gl::NEAREST as GLint).map(|()| view)
        })
    }
}
