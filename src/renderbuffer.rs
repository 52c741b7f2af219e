//! Renderbuffers that are made from a description and delete themselves.

use clgl_core::random::{Order, Recipe};
use clgl_core::renderbuffer::create::{self, Made, Request};
use clgl_core::sys::gl::Owned;
use clgl_core::transfer::framebuffer::attachment_for;
use clgl_core::transfer::{self, Object};
use gl::types::GLuint;

use crate::random::Random;
use crate::{Context, Format, Pixels, Result};

/// The size and format of a renderbuffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderbufferDesc {
    /// Width and height.
    pub size: [usize; 2],
    /// The format.
    pub format: Format,
}

impl RenderbufferDesc {
    /// A colour, depth or depth-stencil renderbuffer, as `format` has it.
    pub const fn new(width: usize, height: usize, format: Format) -> Self {
        Self { size: [width, height], format }
    }

    fn request(self) -> Request {
        Request {
            size: self.size,
            format: self.format,
            attachment: attachment_for(self.format.layout),
        }
    }
}

/// A renderbuffer in a framebuffer of its own, both deleted on drop. No operation changes the
/// context's bindings.
///
/// ```
/// use clgl_helpers::{Context, Format, Generator, Profile, Renderbuffer, RenderbufferDesc};
///
/// let context = Context::new(Profile::Core)?;
/// let desc = RenderbufferDesc::new(16, 16, Format::RGBA32UI);
/// let (renderbuffer, pixels) = Renderbuffer::random(&context, desc, &mut Generator::new(1))?;
/// assert_eq!(renderbuffer.read()?, pixels);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Renderbuffer {
    // These go before the context does.
    framebuffer: Owned,
    renderbuffer: Owned,
    desc: RenderbufferDesc,
    context: Context,
}

impl Renderbuffer {
    /// A renderbuffer of zeros.
    #[track_caller]
    pub fn new(context: &Context, desc: RenderbufferDesc) -> Result<Self> {
        context.run("Renderbuffer::new", |gl| {
            let made = Self::owning(create::allocate(gl, &desc.request())?, context, desc);
            // New storage may still hold the data that a test is about to expect in it. What
            // cannot be written, such as a stencil buffer, cannot be read or shared either.
            let _ = Pixels::zeros(desc.request().sides(), desc.format.layout)
                .and_then(|zeros| made.write(&zeros));
            Ok(made)
        })
    }

    /// A renderbuffer of random data, and that data: the same bytes, from the same numbers, as
    /// `CreateGLRenderbuffer` gives.
    #[track_caller]
    pub fn random(
        context: &Context,
        desc: RenderbufferDesc,
        random: &mut impl Random,
    ) -> Result<(Self, Pixels)> {
        context.run("Renderbuffer::random", |gl| {
            let (request, layout) = (desc.request(), desc.format.layout);
            let recipe = Recipe { per_texel: 4, ..Recipe::natural(layout, Order::Plain) };
            let (made, data) = create::create_random(gl, &request, recipe, random)?;
            Ok((
                Self::owning(made, context, desc),
                Pixels::in_block(request.sides(), layout, data)?,
            ))
        })
    }

    fn owning(made: Made, context: &Context, desc: RenderbufferDesc) -> Self {
        let (framebuffer, renderbuffer) = made.unbind();
        Self { framebuffer, renderbuffer, desc, context: context.clone() }
    }

    /// GL's name for it.
    pub fn name(&self) -> GLuint {
        self.renderbuffer.name()
    }

    /// GL's name for the framebuffer that it is attached to.
    pub fn framebuffer(&self) -> GLuint {
        self.framebuffer.name()
    }

    /// What it was made from.
    pub fn desc(&self) -> RenderbufferDesc {
        self.desc
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What it holds now, in its format's layout.
    #[track_caller]
    pub fn read(&self) -> Result<Pixels> {
        let (size, format) = (self.desc.request().sides(), self.desc.format);
        self.context.run("Renderbuffer::read", |gl| {
            Pixels::in_block(
                size,
                format.layout,
                transfer::read_new(gl, Object::Renderbuffer(self.name()), size, format, 0)?,
            )
        })
    }

    /// Replaces what it holds.
    #[track_caller]
    pub fn write(&self, pixels: &Pixels) -> Result<()> {
        self.context.run("Renderbuffer::write", |gl| {
            pixels.check_size(self.desc.request().sides())?;
            transfer::write(
                gl,
                Object::Renderbuffer(self.name()),
                pixels.size(),
                pixels.layout(),
                pixels.bytes(),
            )
        })
    }
}

impl Drop for Renderbuffer {
    fn drop(&mut self) {
        // Otherwise its names would be deleted in whichever context is current.
        let _ = self.context.make_current();
    }
}
