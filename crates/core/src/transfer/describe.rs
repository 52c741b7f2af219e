//! What an object holds.

use gl::types::{GLenum, GLint};

use super::framebuffer::Scratch;
use super::{BUFFER_TARGET, Object, backing_buffer, bind};
use crate::format::{Format, HALF_FLOAT_OES, LUMINANCE, LUMINANCE_ALPHA, Layout, Target};
use crate::sys::gl::{Gl, Region};
use crate::{Error, Result};

/// The size and format of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    /// Width, height and depth or layers; the layers of a 1D array are its height.
    /// The width is 0 if there is no image.
    pub size: [usize; 3],
    /// The internal format as GL reports it, which may be unsized; 0 for a buffer.
    pub internal_format: GLenum,
    /// The row of the format table that it is stored as, if there is one.
    pub format: Option<Format>,
    /// Samples per texel; 0 unless it is multisampled.
    pub samples: usize,
}

impl Storage {
    /// Refuses a read of more than there is.
    pub fn check_holds(&self, size: [usize; 3]) -> Result<()> {
        if size.iter().zip(self.size).all(|(&wanted, side)| wanted <= side) {
            return Ok(());
        }
        let ([width, height, _], [own_width, own_height, _]) = (size, self.size);
        Err(Error::invalid(format!(
            "{width} x {height} is more than the {own_width} x {own_height} that it holds"
        )))
    }
}

/// Measures an object. A name that GL does not know is an [`InvalidArgument`](crate::ErrorKind::InvalidArgument);
/// a texture of another target is a GL error from `glBindTexture`.
pub fn describe(gl: Gl, object: Object) -> Result<Storage> {
    let _bound = bind(gl, object)?;
    match object {
        Object::Buffer(_) => Ok(Storage {
            size: [gl.buffer_size(BUFFER_TARGET)?, 1, 1],
            internal_format: 0,
            format: None,
            samples: 0,
        }),
        Object::Renderbuffer(_) => describe_renderbuffer(gl),
        Object::Texture { target: gl::TEXTURE_CUBE_MAP, .. } => {
            Err(Error::invalid("GL_TEXTURE_CUBE_MAP names no image: give one of its faces"))
        }
        Object::Texture { target, level, .. } if gl.since(0, 31) => {
            describe_level(gl, target, level)
        }
        Object::Texture { target, level, .. } => probe_level(gl, object, target, level),
    }
}

fn describe_renderbuffer(gl: Gl) -> Result<Storage> {
    let query = |name| gl.renderbuffer_parameter(name);
    let internal_format = query(gl::RENDERBUFFER_INTERNAL_FORMAT)? as GLenum;
    let bits = |depth| {
        Ok((
            query(if depth { gl::RENDERBUFFER_DEPTH_SIZE } else { gl::RENDERBUFFER_RED_SIZE })?,
            false,
        ))
    };
    Ok(Storage {
        size: [
            query(gl::RENDERBUFFER_WIDTH)? as usize,
            query(gl::RENDERBUFFER_HEIGHT)? as usize,
            1,
        ],
        internal_format,
        format: stored_as(internal_format, bits)?,
        samples: if gl.since(30, 30) { query(gl::RENDERBUFFER_SAMPLES)? as usize } else { 0 },
    })
}

fn describe_level(gl: Gl, target: GLenum, level: GLint) -> Result<Storage> {
    let query = |name| gl.level_parameter(target, level, name);
    let internal_format = query(gl::TEXTURE_INTERNAL_FORMAT)? as GLenum;
    let format = stored_as(internal_format, |depth| {
        let (bits, ty) = match depth {
            true => (gl::TEXTURE_DEPTH_SIZE, gl::TEXTURE_DEPTH_TYPE),
            false => (gl::TEXTURE_RED_SIZE, gl::TEXTURE_RED_TYPE),
        };
        Ok((query(bits)?, query(ty)? as GLenum == gl::FLOAT))
    })?;
    let mut size = gl.level_size(target, level)?;
    if target == gl::TEXTURE_BUFFER {
        // Drivers disagree on the sides of a buffer texture.
        size = [0, 1, 1];
        let (buffer, offset) = backing_buffer(gl)?;
        if let Some(texel) = format.and_then(|format| format.layout.texel_bytes())
            && buffer != Object::Buffer(0)
        {
            let mut bytes = describe(gl, buffer)?.size[0].saturating_sub(offset);
            if gl.since(43, 32) {
                bytes = bytes.min(query(gl::TEXTURE_BUFFER_SIZE)? as usize);
            }
            size[0] = bytes / texel;
        }
    }
    let samples = if Target::find(target)?.is_multisample() {
        query(gl::TEXTURE_SAMPLES)? as usize
    } else {
        0
    };
    Ok(Storage { size, internal_format, format, samples })
}

/// The table's row for an internal format. For an unsized one, `channel` is asked for the bits of
/// red (or of depth, given `true`), and whether they are a float.
fn stored_as(
    internal: GLenum,
    channel: impl Fn(bool) -> Result<(GLint, bool)>,
) -> Result<Option<Format>> {
    const BGRA8_EXT: GLenum = 0x93A1;
    let order = match internal {
        gl::RGBA | 4 => gl::RGBA,
        BGRA8_EXT => gl::BGRA,
        gl::RED | gl::RG | gl::RGB | gl::DEPTH_COMPONENT | gl::DEPTH_STENCIL => internal,
        _ => return Ok(Format::find(internal)),
    };
    let ty = match (order, channel(Layout::new(order, 0).is_depth())?) {
        (gl::DEPTH_STENCIL, (24, _)) => gl::UNSIGNED_INT_24_8,
        (_, (8, false)) => gl::UNSIGNED_BYTE,
        (_, (16, false)) => gl::UNSIGNED_SHORT,
        (_, (24, false)) => gl::UNSIGNED_INT,
        (_, (16, true)) => gl::HALF_FLOAT,
        (_, (32, true)) => gl::FLOAT,
        _ => return Ok(None),
    };
    Ok(Format::holding(Layout::new(order, ty)))
}

/// Before GLES 3.1 nothing reports a texture's size. But an empty update is refused if it starts
/// outside the image, and changes nothing otherwise.
fn probe_level(gl: Gl, object: Object, target: GLenum, level: GLint) -> Result<Storage> {
    let kind = Target::find(target)?;
    let accepts = |layout, origin| {
        let region = Region { target, level, dimensions: kind.dimensions(), origin, size: [0; 3] };
        gl.update_image(region, layout, &[], 1).is_ok()
    };
    let unsized_layouts =
        [gl::RGBA, gl::RGB, LUMINANCE, LUMINANCE_ALPHA, gl::ALPHA].into_iter().flat_map(|order| {
            [gl::UNSIGNED_BYTE, gl::FLOAT, HALF_FLOAT_OES].map(|ty| Layout::new(order, ty))
        });
    let mut layouts = Format::ALL.iter().map(|format| format.layout).chain(unsized_layouts);
    let Some(accepted) = layouts.find(|&layout| accepts(layout, [0; 3])) else {
        return Ok(Storage { size: [0, 0, 1], internal_format: 0, format: None, samples: 0 });
    };

    let mut size = [1; 3];
    for (axis, &limit) in kind.limits.iter().enumerate() {
        let mut origin = [0; 3];
        for bit in (0..=gl.integer(limit)?.max(1).ilog2()).rev() {
            origin[axis] |= 1 << bit;
            if !accepts(accepted, origin) {
                origin[axis] ^= 1 << bit;
            }
        }
        size[axis] = origin[axis] as usize;
    }

    // An unsized texture accepts updates of several types, but prefers to be read in its own.
    // Among RGBA textures, only float ones cannot be attached.
    let _levels = super::levels::attachable(gl, object)?;
    let framebuffer = Scratch::new(gl, gl::READ_FRAMEBUFFER)?;
    let ty = match framebuffer.attach(gl::COLOR_ATTACHMENT0, object, 0) {
        _ if accepted.is_integer() => accepted.ty,
        Ok(()) => gl.integer(gl::IMPLEMENTATION_COLOR_READ_TYPE)? as GLenum,
        Err(_) if accepted == Format::RGBA8.layout => gl::FLOAT,
        Err(_) => accepted.ty,
    };
    let format = Format::holding(Layout::new(accepted.format, ty));
    Ok(Storage {
        size,
        internal_format: format.map_or(accepted.format, |format| format.internal),
        format,
        samples: 0,
    })
}
