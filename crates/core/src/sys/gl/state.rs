//! Changing GL state for a while, and putting the caller's back.

use gl::types::{GLenum, GLint, GLuint};

use super::{Gl, NEVER};
use crate::Result;
use crate::format::Target;

/// One piece of context state. Its value is up to four integers; floats go as their bits.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// What `glEnable` switches.
    Capability(GLenum),
    /// The buffer bound to a target, with the query for it.
    Buffer(GLenum, GLenum),
    /// The texture bound on the active unit.
    Texture(&'static Target),
    /// A parameter of the texture that is bound to a target.
    TextureParameter(GLenum, GLenum),
    /// The framebuffer for reading; in GLES 2, the only one.
    ReadFramebuffer,
    /// The framebuffer for drawing; in GLES 2, the only one.
    DrawFramebuffer,
    /// The attachment that the bound framebuffer reads from.
    ReadBuffer,
    /// The bound renderbuffer.
    Renderbuffer,
    /// The sampler object of a unit, which must be the active one.
    Sampler(GLuint),
    /// The program in use.
    Program,
    /// The bound vertex array.
    VertexArray,
    /// The viewport.
    Viewport,
    /// The colour mask of the first draw buffer.
    ColorMask,
    /// Whether depth is written.
    DepthMask,
    /// The depth comparison.
    DepthFunction,
    /// One word of the sample mask.
    SampleMask(GLuint),
    /// How front and back faces are filled.
    PolygonMode,
    /// What `glClampColor` sets.
    Clamp(GLenum),
    /// What `glPixelTransfer` sets.
    PixelTransfer(GLenum),
    /// What `glPixelStore` sets.
    PixelStore(GLenum),
}

type Value = [GLint; 4];

impl Setting {
    /// The buffer on `GL_ARRAY_BUFFER`.
    pub const ARRAY_BUFFER: Self = Self::Buffer(gl::ARRAY_BUFFER, gl::ARRAY_BUFFER_BINDING);

    #[inline]
    fn get(self, gl: Gl) -> Result<Value> {
        let one = |value: GLint| [value, 0, 0, 0];
        let query = match self {
            Self::Capability(name) => return gl.is_enabled(name).map(|on| one(on.into())),
            Self::TextureParameter(target, name) => {
                return gl.texture_parameter(target, name).map(one);
            }
            Self::SampleMask(word) => {
                return gl.indexed_integer(gl::SAMPLE_MASK_VALUE, word).map(one);
            }
            Self::PixelTransfer(name) => return Ok(gl.peek(name, true)),
            Self::Buffer(_, name) | Self::Clamp(name) | Self::PixelStore(name) => name,
            Self::Texture(target) => target.binding,
            Self::ReadFramebuffer if gl.since(0, 30) => gl::READ_FRAMEBUFFER_BINDING,
            Self::ReadFramebuffer | Self::DrawFramebuffer => gl::DRAW_FRAMEBUFFER_BINDING,
            Self::ReadBuffer => gl::READ_BUFFER,
            Self::Renderbuffer => gl::RENDERBUFFER_BINDING,
            Self::Sampler(_) => gl::SAMPLER_BINDING,
            Self::Program => gl::CURRENT_PROGRAM,
            Self::VertexArray => gl::VERTEX_ARRAY_BINDING,
            Self::Viewport => gl::VIEWPORT,
            Self::ColorMask => gl::COLOR_WRITEMASK,
            Self::DepthMask => gl::DEPTH_WRITEMASK,
            Self::DepthFunction => gl::DEPTH_FUNC,
            Self::PolygonMode => gl::POLYGON_MODE,
        };
        Ok(gl.peek(query, false))
    }

    #[track_caller]
    fn put(self, gl: Gl, value: Value) -> Result<()> {
        let [first, second, ..] = value.map(|number| number as GLuint);
        let [r, g, b, a] = value.map(|number| number as u8);
        // Where state is kept per draw buffer or viewport, the plain call would flatten the others.
        let indexed = |name| match name {
            gl::BLEND => gl.since(30, 32),
            gl::SCISSOR_TEST => gl.since(41, NEVER),
            _ => false,
        };
        match self {
            Self::Capability(name) => match (indexed(name), first != 0) {
                (true, true) => gl.enable_indexed(name, 0),
                (true, false) => gl.disable_indexed(name, 0),
                (false, true) => gl.enable(name),
                (false, false) => gl.disable(name),
            },
            Self::Buffer(target, _) => gl.bind_buffer(target, first),
            Self::Texture(target) => gl.bind_texture(target.base, first),
            Self::TextureParameter(target, name) => gl.tex_parameter(target, name, value[0]),
            Self::ReadFramebuffer => {
                gl.bind_framebuffer(gl.framebuffer_target(gl::READ_FRAMEBUFFER), first)
            }
            Self::DrawFramebuffer => {
                gl.bind_framebuffer(gl.framebuffer_target(gl::DRAW_FRAMEBUFFER), first)
            }
            Self::ReadBuffer => gl.read_buffer(first),
            Self::Renderbuffer => gl.bind_renderbuffer(gl::RENDERBUFFER, first),
            Self::Sampler(unit) => gl.bind_sampler(unit, first),
            Self::Program => gl.use_program(first),
            Self::VertexArray => gl.bind_vertex_array(first),
            Self::Viewport => gl.viewport(value[0], value[1], value[2], value[3]),
            Self::ColorMask if gl.since(30, 32) => gl.color_mask_indexed(0, r, g, b, a),
            Self::ColorMask => gl.color_mask(r, g, b, a),
            Self::DepthMask => gl.depth_mask(r),
            Self::DepthFunction => gl.depth_func(first),
            Self::SampleMask(word) => gl.sample_mask(word, first),
            Self::PolygonMode if second == 0 || second == first => {
                gl.polygon_mode(gl::FRONT_AND_BACK, first)
            }
            Self::PolygonMode => {
                gl.polygon_mode(gl::FRONT, first).and(gl.polygon_mode(gl::BACK, second))
            }
            Self::Clamp(name) => gl.clamp_color(name, first),
            Self::PixelTransfer(name) => gl.pixel_transfer(name, f32::from_bits(first)),
            Self::PixelStore(name) => gl.pixel_store(name, value[0]),
        }
    }
}

impl Gl {
    /// `GL_READ_FRAMEBUFFER` or `GL_DRAW_FRAMEBUFFER` as given; in GLES 2, the one target for both.
    pub(crate) fn framebuffer_target(self, target: GLenum) -> GLenum {
        if self.since(0, 30) { target } else { gl::FRAMEBUFFER }
    }
}

/// Changes to GL state that are undone on drop, last first.
#[must_use]
pub struct State {
    gl: Gl,
    saved: Vec<(Setting, Value)>,
}

impl State {
    /// No changes yet.
    pub fn new(gl: Gl) -> Self {
        Self { gl, saved: Vec::new() }
    }

    /// Changes a setting of one number.
    #[track_caller]
    #[inline]
    pub fn set(&mut self, setting: Setting, value: GLuint) -> Result<()> {
        self.set_all(setting, [value as GLint, 0, 0, 0])
    }

    /// Changes a setting of several numbers.
    #[track_caller]
    #[inline]
    pub(crate) fn set_all(&mut self, setting: Setting, value: Value) -> Result<()> {
        let old = setting.get(self.gl)?;
        // GL shows another context's changes to an object only once that is bound again.
        let rebinds = value[0] != 0
            && matches!(setting, Setting::Texture(_) | Setting::Renderbuffer | Setting::Buffer(..));
        if old != value || rebinds {
            setting.put(self.gl, value)?;
        }
        if old != value {
            self.saved.push((setting, old));
        }
        Ok(())
    }

    /// Switches capabilities off.
    pub(crate) fn disable(&mut self, capabilities: impl IntoIterator<Item = GLenum>) -> Result<()> {
        capabilities.into_iter().try_for_each(|name| self.set(Setting::Capability(name), 0))
    }

    /// Lets the changes stand.
    pub fn keep(mut self) {
        self.saved.clear();
    }
}

impl Drop for State {
    fn drop(&mut self) {
        for (setting, old) in self.saved.drain(..).rev() {
            // This fails only for an object that the caller deleted while it was in use.
            let _ = setting.put(self.gl, old);
        }
    }
}
