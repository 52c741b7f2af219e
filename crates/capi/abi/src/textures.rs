//! The texture functions: their arguments, and the verdict that each flavour gives on a failure.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use clgl_core::format::volume;
use clgl_core::log;
use clgl_core::random::{Order, Recipe};
use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::Block;
use clgl_core::texture::create::{Request, create_random};
use clgl_core::texture::multisample::{Samples, create_multisample};
use clgl_core::transfer::{Object, bind, describe, read_new};
use clgl_helpers::{Error, ErrorKind, Format, Layout, Result};
use gl::types::{GLenum, GLint, GLuint};

use crate::call::{Lazy, log_failure};
use crate::names::Kind;
use crate::types::{ExplicitType, MTdata, element};
use crate::{Flavour, report};

pub use crate::call::Outputs;

/// The format that a C caller gives as three arguments.
pub fn format_of(order: GLenum, internal: GLenum, ty: GLenum) -> Format {
    Format { internal, layout: Layout::new(order, ty), cl: None }
}

/// What a creator fills a texture with.
#[derive(Clone, Copy)]
pub enum Filling {
    /// Random data from the host's generator.
    Random(MTdata, Order),
    /// A different value for each sample.
    Ramp(Samples),
}

/// The arguments of a texture creator.
pub struct Create<'a> {
    /// Its name.
    pub function: &'static str,
    /// The target or cube face.
    pub target: GLenum,
    /// The sides, as many as the function takes.
    pub sides: &'a [usize],
    /// The format, and the layout of the data.
    pub format: Format,
    /// The type of the data that is generated.
    pub ty: ExplicitType,
    /// `allocateMem`.
    pub wanted: bool,
    /// Where the data comes from.
    pub filling: Filling,
}

impl Create<'_> {
    /// Makes the texture, and reports as `flavour` does.
    ///
    /// # Safety
    /// Each output is null or writable, and the generator is null or the host's.
    pub unsafe fn run<const N: usize>(self, flavour: Flavour, outputs: Outputs<N>) -> *mut c_void {
        // SAFETY: the caller's promises.
        unsafe {
            outputs.fill(self.function, || {
                let made = match (self.target, N) {
                    // Nobody would learn the name of its buffer.
                    (gl::TEXTURE_BUFFER, 1) => {
                        Err(Error::invalid("this function cannot make a buffer texture"))
                    }
                    _ => self.make(flavour),
                };
                made.map_err(|error| self.verdict(flavour, &error))
            })
        }
    }

    fn size(&self) -> [usize; 3] {
        std::array::from_fn(|axis| self.sides.get(axis).copied().unwrap_or(1))
    }

    /// # Safety
    /// The generator is null or the host's.
    unsafe fn make(&self, flavour: Flavour) -> Result<([GLuint; 2], Option<Block>)> {
        let Self { target, format, wanted, .. } = *self;
        let gl = Gl::enter(self.function)?;
        let (size, desktop) = (self.size(), flavour == Flavour::Desktop);
        let request = Request {
            target,
            dimensions: self.sides.len(),
            size,
            format,
            alignment: self.alignment(gl)?,
        };
        let element = element(self.ty, desktop || self.sides.len() == 3)?;
        let recipe = |order| match desktop {
            true => Recipe::new(format.layout, element, order),
            false => Recipe { element, per_texel: 4, order },
        };
        let (made, mut data) = match self.filling {
            Filling::Random(state, order) => {
                // SAFETY: the caller's promise.
                let mut generator = unsafe { flavour.generator(state, element) }?;
                create_random(gl, &request, recipe(order), &mut generator, wanted)
            }
            Filling::Ramp(samples) => create_multisample(
                gl,
                &request,
                samples,
                recipe(Order::Plain),
                flavour.rounding(element),
                wanted,
            ),
        }?;
        // A ramp is drawn, not uploaded, so it is in a kernel's order already.
        if let (Some(data), Filling::Random(..)) = (&mut data, self.filling) {
            flavour.reorder(format.layout, volume(size, 1)?, data);
        }
        Ok((made.hand_over(), data))
    }

    /// The originals upload with the caller's row alignment, which is 4 by default, and suites with
    /// narrow texels count on that. Any more would run past the data.
    fn alignment(&self, gl: Gl) -> Result<usize> {
        Ok(match self.format.layout.texel_bytes() {
            _ if self.format.internal == gl::DEPTH_COMPONENT16 => 1,
            Some(texel) if !texel.is_multiple_of(4) => {
                (gl.integer(gl::UNPACK_ALIGNMENT)? as usize).min(4)
            }
            _ => 4,
        })
    }

    fn describe(&self, flavour: Flavour, sides: &[usize]) -> String {
        let sides: String = sides.iter().map(|&side| format!("{} : ", side as isize)).collect();
        let Format { internal, layout, .. } = self.format;
        format!(
            "{} : {} : {sides}{} : {}",
            flavour.text(Kind::Target, self.target),
            flavour.text(Kind::Format, internal),
            flavour.text(Kind::Format, layout.format),
            flavour.text(Kind::Type, layout.ty),
        )
    }

    /// Logs a failure, and gives its code.
    fn verdict(&self, flavour: Flavour, error: &Error) -> c_int {
        let (kind, arguments) = (error.kind(), self.describe(flavour, self.sides));
        let is_refusal = kind.refuses_texture(self.sides.len());
        let code = match (self.filling, kind) {
            _ if flavour != Flavour::Desktop && is_refusal => {
                log!(
                    "Warning: Skipping {} : because {}",
                    self.describe(flavour, &self.sides[..2]),
                    error.message()
                );
                return 0;
            }
            (Filling::Ramp(_), ErrorKind::IncompleteFramebuffer { status }) => status as c_int,
            // The original goes on to attach the texture that it could not make.
            (Filling::Ramp(_), _) if is_refusal => gl::FRAMEBUFFER_INCOMPLETE_ATTACHMENT as c_int,
            (_, ErrorKind::Gl { code: gl::OUT_OF_MEMORY, .. }) if is_refusal => -2,
            _ => -1,
        };
        // The desktop suite takes these two for skips.
        if code == -2 || code == gl::FRAMEBUFFER_UNSUPPORTED as c_int {
            log!("WARNING: {}({arguments}): {}", self.function, error.message());
        } else {
            log_failure(self.function, arguments, error);
        }
        code
    }
}

/// The layout in which the read functions return an object: RGBA, whatever order the caller names.
pub(crate) fn read_layout(asked: Layout, stored: Option<Format>) -> Layout {
    let is_integer = stored.map_or(asked.is_integer(), |stored| stored.layout.is_integer());
    match asked.is_depth() {
        true => asked,
        false => Layout::new(if is_integer { gl::RGBA_INTEGER } else { gl::RGBA }, asked.ty),
    }
}

/// Which part of a texture `ReadGLTexture` returns.
#[derive(Clone, Copy)]
pub enum Part {
    /// This many texels at the origin of a 2D image: GLES.
    Corner([usize; 2]),
    /// All of it; of a buffer texture, `width` texels of `ty` from `buffer`: desktop.
    #[allow(missing_docs)]
    Whole { buffer: GLuint, width: GLint, ty: ExplicitType },
}

/// `ReadGLTexture`. As with the originals, the texture stays bound.
pub fn read(
    flavour: Flavour,
    target: GLenum,
    name: GLuint,
    asked: Format,
    part: Part,
) -> *mut c_void {
    const FUNCTION: &str = "ReadGLTexture";
    let arguments = Lazy(|| {
        format!("{} : texture {name} : {}", flavour.text(Kind::Target, target), asked.layout)
    });
    report(FUNCTION, arguments, null_mut(), || {
        let gl = Gl::enter(FUNCTION)?;
        let object = Object::Texture { target, name, level: 0 };
        let binding = bind(gl, object)?;
        let block = match part {
            Part::Whole { buffer, width, ty } if target == gl::TEXTURE_BUFFER => read_buffer(
                gl,
                buffer,
                width,
                Format { layout: Layout::new(gl::RGBA, element(ty, true)?.gl_type()), ..asked },
            ),
            _ => read_image(flavour, gl, object, asked, part),
        }?;
        binding.keep();
        Ok(block.into_raw())
    })
}

fn read_image(
    flavour: Flavour,
    gl: Gl,
    object: Object,
    asked: Format,
    part: Part,
) -> Result<Block> {
    let storage = describe(gl, object)?;
    let layout = read_layout(asked.layout, storage.format);
    let (size, room) = match (part, object) {
        (
            Part::Corner(_),
            Object::Texture { target: gl::TEXTURE_3D | gl::TEXTURE_2D_ARRAY, .. },
        ) => {
            return Err(Error::invalid(
                "this function has no depth argument, so it cannot read a 3D texture",
            ));
        }
        _ if storage.samples > 0 => {
            return Err(Error::invalid("only a shader can read a multisample texture"));
        }
        _ if storage.size[0] == 0 => return Err(Error::invalid("the texture has no image")),
        (Part::Corner([width, height]), _) => ([width, height, 1], 0),
        // Suites index a depth image as if it had four channels, so it comes with that much room.
        (Part::Whole { .. }, _) if layout.is_depth() => {
            (storage.size, volume(storage.size, 4 * flavour.type_size(layout.ty)?)?)
        }
        (Part::Whole { .. }, _) => (storage.size, 0),
    };
    storage.check_holds(size)?;
    read_new(gl, object, size, Format { layout, ..asked }, room)
}

fn read_buffer(gl: Gl, buffer: GLuint, width: GLint, format: Format) -> Result<Block> {
    let (object, size) = (Object::Buffer(buffer), [width as usize, 1, 1]);
    let (wanted, held) = (format.layout.image_bytes(size)?, describe(gl, object)?.size[0]);
    if wanted > held {
        return Err(Error::invalid(format!(
            "{width} texels take {wanted} bytes, but {object} holds {held}"
        )));
    }
    read_new(gl, object, size, format, 0)
}
