//! Framebuffers that exist for one transfer.

use gl::types::{GLenum, GLint};

use super::Object;
use crate::format::{CUBE_FACES, Format, Layout, Target, base_target, name};
use crate::sys::gl::{Gl, Kind, Owned, Region, Setting, State};
use crate::sys::memory::Block;
use crate::{Error, ErrorKind, Result};

/// The attachment point for data of `layout`.
pub fn attachment_for(layout: Layout) -> GLenum {
    match layout.format {
        gl::DEPTH_COMPONENT => gl::DEPTH_ATTACHMENT,
        gl::DEPTH_STENCIL => gl::DEPTH_STENCIL_ATTACHMENT,
        _ => gl::COLOR_ATTACHMENT0,
    }
}

/// Refuses the framebuffer that is bound to `target` unless it is complete.
#[track_caller]
pub fn check_complete(gl: Gl, target: GLenum) -> Result<()> {
    match gl.check_framebuffer_status(target)? {
        gl::FRAMEBUFFER_COMPLETE => Ok(()),
        status => Err(Error::new(
            ErrorKind::IncompleteFramebuffer { status },
            format!("the framebuffer is not complete: {}", name(status)),
        )),
    }
}

/// A new framebuffer, bound until it is dropped.
pub struct Scratch {
    gl: Gl,
    target: GLenum,
    // The caller's binding comes back before the framebuffer goes.
    _binding: State,
    _framebuffer: Owned,
}

impl Scratch {
    /// `target` is `GL_READ_FRAMEBUFFER`, `GL_DRAW_FRAMEBUFFER`, or `GL_FRAMEBUFFER` for both.
    pub fn new(gl: Gl, target: GLenum) -> Result<Self> {
        let framebuffer = Owned::new(gl, Kind::Framebuffer)?;
        let mut binding = State::new(gl);
        if target != gl::DRAW_FRAMEBUFFER {
            binding.set(Setting::ReadFramebuffer, framebuffer.name())?;
        }
        if target != gl::READ_FRAMEBUFFER {
            binding.set(Setting::DrawFramebuffer, framebuffer.name())?;
        }
        Ok(Self {
            gl,
            target: gl.framebuffer_target(target),
            _binding: binding,
            _framebuffer: framebuffer,
        })
    }

    /// Attaches one layer of an image, and checks that the framebuffer is complete.
    pub fn attach(&self, attachment: GLenum, object: Object, layer: usize) -> Result<()> {
        let (gl, at, layer) = (self.gl, self.target, layer as GLint);
        match object {
            Object::Texture { target, name, level } => match Target::find(target)?.dimensions() {
                1 => gl.framebuffer_texture_1d(at, attachment, target, name, level),
                3 if gl.since(0, 30) => {
                    gl.framebuffer_texture_layer(at, attachment, name, level, layer)
                }
                3 => gl.framebuffer_texture_3d_oes(at, attachment, target, name, level, layer),
                _ => gl.framebuffer_texture_2d(at, attachment, target, name, level),
            },
            Object::Renderbuffer(name) => {
                gl.framebuffer_renderbuffer(at, attachment, gl::RENDERBUFFER, name)
            }
            Object::Buffer(_) => {
                Err(Error::invalid("a buffer cannot be attached to a framebuffer"))
            }
        }?;
        check_complete(gl, at)
    }
}

/// A 2D texture that exists for one transfer. It is not left bound. Without data it is blank,
/// since a driver may hand out the memory of the last one, with the last correct picture.
pub fn staging_texture(
    gl: Gl,
    size: [usize; 2],
    format: Format,
    data: Option<&[u8]>,
) -> Result<(Owned, Object)> {
    let texture = Owned::new(gl, Kind::Texture)?;
    let (target, name) = (gl::TEXTURE_2D, texture.name());
    let mut state = State::new(gl);
    state.set(Setting::Texture(Target::find(target)?), name)?;
    gl.tex_parameter(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST as GLint)?;
    let region =
        Region { target, level: 0, dimensions: 2, origin: [0; 3], size: [size[0], size[1], 1] };
    let blank =
        Block::blank(if data.is_some() { 0 } else { format.layout.image_bytes(region.size)? })?;
    gl.define_images(target..=target, region, format, Some(data.unwrap_or(&blank)), 1)?;
    Ok((texture, Object::Texture { target, name, level: 0 }))
}

/// A blank texture of any `target` that has levels, for a copy or a draw to fill. It is not left bound.
pub fn blank_texture(
    gl: Gl,
    target: GLenum,
    size: [usize; 3],
    format: Format,
) -> Result<(Owned, Object)> {
    let (kind, texture, layout) =
        (Target::find(target)?, Owned::new(gl, Kind::Texture)?, format.layout);
    let mut state = State::new(gl);
    state.set(Setting::Texture(kind), texture.name())?;
    gl.tex_parameter(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST as GLint)?;
    gl.tex_parameter(target, gl::TEXTURE_MAG_FILTER, gl::NEAREST as GLint)?;
    let region = Region { target, level: 0, dimensions: kind.dimensions(), origin: [0; 3], size };
    gl.define_images(target..=target, region, format, None, 1)?;
    let object = Object::Texture { target, name: texture.name(), level: 0 };
    // On NVIDIA's driver this takes a small part of the time of an upload or `glClearTexImage`.
    let mut clear = || {
        state.disable([gl::SCISSOR_TEST, gl::RASTERIZER_DISCARD])?;
        state.set_all(Setting::ColorMask, [1; 4])?;
        let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER)?;
        (0..size[2]).try_for_each(|layer| {
            framebuffer.attach(gl::COLOR_ATTACHMENT0, object, layer)?;
            gl.blank_color(layout)
        })
    };
    if layout.element().is_none() || layout.is_depth() || object.is_line() || clear().is_err() {
        gl.update_image(region, layout, &Block::blank(layout.image_bytes(size)?)?, 1)?;
    }
    Ok((texture, object))
}

/// Copies the texels at the origin of a texture or a renderbuffer to another of its format.
pub fn copy_image(gl: Gl, from: Object, to: Object, size: [usize; 3]) -> Result<()> {
    let [(from, from_target, from_level, from_z), (to, to_target, to_level, to_z)] = [from, to]
        .map(|object| match object {
            Object::Texture { target, name, level } => {
                let face = CUBE_FACES.clone().position(|face| face == target).unwrap_or(0);
                (name, base_target(target), level, face as GLint)
            }
            Object::Renderbuffer(name) => (name, gl::RENDERBUFFER, 0, 0),
            Object::Buffer(name) => (name, gl::BUFFER, 0, 0),
        });
    let [width, height, depth] = size.map(|side| side as GLint);
    #[rustfmt::skip]
    return gl.copy_image_sub_data(
        from, from_target, from_level, 0, 0, from_z, to, to_target, to_level, 0, 0, to_z, width, height, depth,
    );
}
