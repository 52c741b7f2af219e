//! Textures that are made from a description and delete themselves.

mod desc;
mod level;

use clgl_core::format::{Target, base_target};
use clgl_core::random::{Order, Recipe};
use clgl_core::sys::gl::{Gl, Owned, Region};
use clgl_core::texture::create::{self, Made};
use clgl_core::texture::multisample::{self, Samples};
use gl::types::{GLenum, GLint, GLuint};

use crate::format::Format;
use crate::random::Random;
use crate::{Buffer, Context, Error, Pixels, Result};

pub use desc::{Face, TextureDesc};
pub use level::Level;

/// A complete texture with nearest filtering, deleted on drop. No operation changes the context's
/// bindings. Its own reads and writes are those of [`level`](Self::level) 0.
///
/// ```
/// use clgl_helpers::{Context, Format, Generator, Profile, Texture, TextureDesc};
///
/// let context = Context::new(Profile::Gles3)?;
/// let desc = TextureDesc::new_2d(16, 16, Format::RGBA8);
/// let (texture, pixels) = Texture::random(&context, desc, &mut Generator::new(1))?;
/// assert_eq!(texture.read()?, pixels);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Texture {
    // These go before the context does.
    texture: Owned,
    _buffer: Option<Owned>,
    desc: TextureDesc,
    context: Context,
}

impl Texture {
    /// A texture of zeros.
    #[track_caller]
    pub fn new(context: &Context, desc: TextureDesc) -> Result<Self> {
        context.run("Texture::new", |gl| Self::holding(gl, context, desc, None))
    }

    /// A texture that holds `pixels`; a cube map, on every face. Other levels hold zeros.
    #[track_caller]
    pub fn with_pixels(context: &Context, desc: TextureDesc, pixels: &Pixels) -> Result<Self> {
        context.run("Texture::with_pixels", |gl| {
            pixels.check_layout(desc.format.layout)?;
            if !desc.is_plain() {
                let texture = Self::holding(gl, context, desc, None)?;
                texture
                    .images()
                    .filter(|image| image.index() == 0)
                    .try_for_each(|image| image.write(pixels))?;
                return Ok(texture);
            }
            pixels.check_size(desc.size)?;
            Self::holding(gl, context, desc, Some(pixels.bytes()))
        })
    }

    /// A texture of random data, and that data: the same bytes, from the same numbers, as the C
    /// function for this target gives.
    #[track_caller]
    pub fn random(
        context: &Context,
        desc: TextureDesc,
        random: &mut impl Random,
    ) -> Result<(Self, Pixels)> {
        context.run("Texture::random", |gl| {
            let order = match desc.target {
                gl::TEXTURE_3D => Order::Packed,
                gl::TEXTURE_2D_ARRAY => Order::FloatsTwice,
                _ => Order::Plain,
            };
            let recipe = Recipe::natural(desc.format.layout, order);
            // A buffer texture takes the image alone, since all that is in its buffer counts as texels.
            if desc.target == gl::TEXTURE_BUFFER || !desc.is_plain() {
                let ([width, height, layers], layout) = (desc.size, desc.format.layout);
                let size = [width, height, layers.saturating_mul(desc.samples.max(1))];
                let data = recipe.generate(recipe.length(size, layout)?, random)?;
                let pixels = Pixels::in_block(size, layout, data)?;
                return Ok((Self::with_pixels(context, desc, &pixels)?, pixels));
            }
            let (made, data) = create::create_random(gl, &desc.request()?, recipe, random, true)?;
            let pixels = Pixels::in_block(
                desc.size,
                desc.format.layout,
                data.expect("the data was wanted"),
            )?;
            Ok((Self::owning(made, context, desc), pixels))
        })
    }

    fn holding(gl: Gl, context: &Context, desc: TextureDesc, data: Option<&[u8]>) -> Result<Self> {
        desc.format.layout.image_bytes(desc.size)?;
        create::check_limits(gl, desc.target, desc.size)?;
        let request = desc.request()?;
        if desc.is_plain() {
            return Ok(Self::owning(create::create(gl, &request, data)?, context, desc));
        }
        let samples = Samples { count: desc.samples, fixed_locations: true };
        let made = match desc.samples {
            0 => allocate_levels(gl, desc, request.dimensions),
            _ => multisample::allocate(gl, &request, samples),
        };
        let texture = Self::owning(made?, context, desc);
        // New storage may still hold the data that a test is about to expect in it.
        let clear =
            |image: Level<'_>| image.write(&Pixels::zeros(image.size(), desc.format.layout)?);
        texture.images().try_for_each(clear)?;
        Ok(texture)
    }

    /// A buffer texture over `width` texels of `buffer`, from the byte `offset` on. From GL 4.3 and GLES 3.2.
    #[track_caller]
    pub fn over_buffer(
        buffer: &Buffer,
        offset: usize,
        width: usize,
        format: Format,
    ) -> Result<Self> {
        buffer.context().run("Texture::over_buffer", |gl| {
            if !gl.since(43, 32) {
                return Err(Error::unavailable("a range of a buffer needs GL 4.3 or GLES 3.2"));
            }
            let desc = TextureDesc::buffer(width, format);
            let (made, bytes) = (
                Made::bind_new(gl, Target::find(desc.target)?)?,
                format.layout.image_bytes(desc.size)?,
            );
            gl.tex_buffer_range(
                desc.target,
                format.internal,
                buffer.name(),
                offset as isize,
                bytes as isize,
            )?;
            Ok(Self::owning(made, buffer.context(), desc))
        })
    }

    fn owning(made: Made, context: &Context, desc: TextureDesc) -> Self {
        let (texture, _buffer) = made.unbind();
        Self { texture, _buffer, desc, context: context.clone() }
    }

    /// GL's name for it.
    pub fn name(&self) -> GLuint {
        self.texture.name()
    }

    /// GL's name for it, which the caller then deletes.
    pub fn into_name(mut self) -> GLuint {
        self.texture.disown()
    }

    /// What it was made from.
    pub fn desc(&self) -> TextureDesc {
        self.desc
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// `glTexParameteri`, such as `GL_TEXTURE_BASE_LEVEL`.
    #[track_caller]
    pub fn set_parameter(&self, name: GLenum, value: GLint) -> Result<()> {
        self.context.run("Texture::set_parameter", |gl| {
            let _bound = clgl_core::transfer::bind(gl, self.level(0).object())?;
            gl.tex_parameter(base_target(self.desc.target), name, value)
        })
    }

    /// What it holds now, in its format's layout.
    #[track_caller]
    pub fn read(&self) -> Result<Pixels> {
        self.level(0).read()
    }

    /// Replaces what it holds.
    #[track_caller]
    pub fn write(&self, pixels: &Pixels) -> Result<()> {
        self.level(0).write(pixels)
    }
}

/// Makes a texture with every level of every face, and undefined contents.
fn allocate_levels(gl: Gl, desc: TextureDesc, dimensions: usize) -> Result<Made> {
    let (base, internal) = (base_target(desc.target), desc.format.internal);
    let (levels, [width, height, depth]) =
        (desc.levels as GLint, desc.size.map(|side| side as GLint));
    let made = Made::bind_new(gl, Target::find(base)?)?;
    let smaller = if levels > 1 { gl::NEAREST_MIPMAP_NEAREST } else { gl::NEAREST };
    gl.tex_parameter(base, gl::TEXTURE_MIN_FILTER, smaller as GLint)?;
    gl.tex_parameter(base, gl::TEXTURE_MAG_FILTER, gl::NEAREST as GLint)?;
    if !desc.is_immutable && desc.levels < desc.most_levels() {
        gl.tex_parameter(base, gl::TEXTURE_MAX_LEVEL, levels - 1)?;
    }
    match dimensions {
        _ if !desc.is_immutable => (0..levels).try_for_each(|level| {
            let size = desc.level_size(level as usize);
            let region = Region { target: desc.target, level, dimensions, origin: [0; 3], size };
            gl.define_images(desc.faces(), region, desc.format, None, 1)
        }),
        1 => gl.tex_storage_1d(base, levels, internal, width),
        2 => gl.tex_storage_2d(base, levels, internal, width, height),
        _ => gl.tex_storage_3d(base, levels, internal, width, height, depth),
    }?;
    Ok(made)
}

impl Drop for Texture {
    fn drop(&mut self) {
        // Otherwise its name would be deleted in whichever context is current.
        let _ = self.context.make_current();
    }
}
