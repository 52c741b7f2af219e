//! The one way to make, fill and read a renderbuffer in its framebuffer.

use gl::types::{GLenum, GLint, GLuint};

use super::witness::Witness;
use crate::format::{Format, name, volume};
use crate::random::{Numbers, Recipe};
use crate::sys::gl::{Gl, Kind, Owned, Setting, State};
use crate::sys::memory::{Block, PATTERN};
use crate::transfer::framebuffer::check_complete;
use crate::transfer::{self, Object, read_attachment};
use crate::{Result, debug, settings, trace};

/// What to make, or to read.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Width and height.
    pub size: [usize; 2],
    /// Its format, and the layout of the data.
    pub format: Format,
    /// Where it is attached.
    pub attachment: GLenum,
}

impl Request {
    /// The size as an image's.
    pub fn sides(&self) -> [usize; 3] {
        [self.size[0], self.size[1], 1]
    }
}

/// A new renderbuffer in a new framebuffer, both bound. Dropping this deletes them and restores
/// the caller's bindings.
pub struct Made {
    framebuffer_binding: State,
    renderbuffer_binding: State,
    framebuffer: Owned,
    renderbuffer: Owned,
}

impl Made {
    /// The names of the framebuffer and the renderbuffer, for a C caller to delete. They stay
    /// bound, except the renderbuffer in strict mode.
    pub fn hand_over(self) -> [GLuint; 2] {
        self.framebuffer_binding.keep();
        if !settings::strict() {
            self.renderbuffer_binding.keep();
        }
        [self.framebuffer.release(), self.renderbuffer.release()]
    }

    /// The framebuffer and the renderbuffer, with the caller's bindings restored.
    pub fn unbind(self) -> (Owned, Owned) {
        (self.framebuffer, self.renderbuffer)
    }
}

/// Makes a renderbuffer whose contents are undefined.
pub fn allocate(gl: Gl, request: &Request) -> Result<Made> {
    let Request { size, format, attachment } = *request;
    volume(request.sides(), 1)?;
    gl.check_limit(size[0].max(size[1]), gl::MAX_RENDERBUFFER_SIZE)?;
    let internal = match format.internal {
        // GLES has no unsized renderbuffers.
        gl::RGBA
            if gl.is_gles()
                && format.layout.element().is_some_and(|element| element.is_float()) =>
        {
            Format::holding(format.layout).map_or(gl::RGBA8, |sized| sized.internal)
        }
        gl::RGBA if gl.is_gles() => gl::RGBA8,
        gl::RGB if gl.is_gles() => gl::RGB8,
        sized => sized,
    };

    let (framebuffer, renderbuffer) =
        (Owned::new(gl, Kind::Framebuffer)?, Owned::new(gl, Kind::Renderbuffer)?);
    let mut renderbuffer_binding = State::new(gl);
    renderbuffer_binding.set(Setting::Renderbuffer, renderbuffer.name())?;
    gl.renderbuffer_storage(gl::RENDERBUFFER, internal, size[0] as GLint, size[1] as GLint)?;
    debug!(
        "Renderbuffer internal format requested: {format} actual: {} sizes: {}",
        name(gl.renderbuffer_parameter(gl::RENDERBUFFER_INTERNAL_FORMAT)? as GLenum),
        super::witness::channel_bits(gl).map(|[r, g, b, a]| format!("r={r} g={g} b={b} a={a}"))?,
    );
    let framebuffer_binding = attach(gl, framebuffer.name(), attachment, renderbuffer.name())?;
    Ok(Made { framebuffer_binding, renderbuffer_binding, framebuffer, renderbuffer })
}

/// Binds the framebuffer until the result is dropped, and attaches the renderbuffer.
fn attach(gl: Gl, framebuffer: GLuint, attachment: GLenum, renderbuffer: GLuint) -> Result<State> {
    let mut binding = State::new(gl);
    binding.set(Setting::ReadFramebuffer, framebuffer)?;
    binding.set(Setting::DrawFramebuffer, framebuffer)?;
    gl.framebuffer_renderbuffer(gl::FRAMEBUFFER, attachment, gl::RENDERBUFFER, renderbuffer)?;
    check_complete(gl, gl::FRAMEBUFFER).map(|()| binding)
}

/// Makes a renderbuffer of random data, and returns what it holds: that data at its precision.
pub fn create_random(
    gl: Gl,
    request: &Request,
    recipe: Recipe,
    random: &mut dyn Numbers,
) -> Result<(Made, Block)> {
    let (size, layout) = (request.sides(), request.format.layout);
    let length = recipe.length(size, layout)?;
    let made = allocate(gl, request)?;
    let mut data = recipe.generate(length, random)?;
    let (image, unused) = data.split_at_mut(layout.image_bytes(size)?);
    unused.fill(0);
    transfer::write(gl, Object::Renderbuffer(made.renderbuffer.name()), size, layout, image)?;

    let witness = Witness::take(image, layout)?;
    image.fill(PATTERN);
    read_bound(gl, request, made.renderbuffer.name(), image)?;
    witness.check(gl, image)?;
    Ok((made, data))
}

/// Attaches a C caller's renderbuffer to its framebuffer, which then stays bound, and reads it.
pub fn attach_and_read(
    gl: Gl,
    request: &Request,
    framebuffer: GLuint,
    renderbuffer: GLuint,
) -> Result<Block> {
    let length = request.format.layout.image_bytes(request.sides())?;
    let binding = attach(gl, framebuffer, request.attachment, renderbuffer)?;
    let mut block = Block::blank(length)?;
    read_bound(gl, request, renderbuffer, &mut block)?;
    binding.keep();
    Ok(block)
}

/// Reads through the framebuffer that is bound, where that is faithful: it saves making another.
/// `out` is blank.
fn read_bound(gl: Gl, request: &Request, name: GLuint, out: &mut [u8]) -> Result<()> {
    let mut state = State::new(gl);
    if gl.since(0, 30)
        && (gl::COLOR_ATTACHMENT0..=gl::COLOR_ATTACHMENT31).contains(&request.attachment)
    {
        state.set(Setting::ReadBuffer, request.attachment)?;
    }
    let layout = request.format.layout;
    match layout.is_signed_normalized() {
        true => transfer::read(gl, Object::Renderbuffer(name), request.sides(), layout, out),
        false => read_attachment(gl, request.size, layout, out),
    }?;
    trace::image("glReadPixels", gl::RENDERBUFFER, request.format, request.sides(), out);
    Ok(())
}
