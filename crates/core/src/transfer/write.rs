//! From host memory to GL.

use gl::types::{GLenum, GLint, GLuint};

use super::draw::{Copier, Output};
use super::framebuffer::{Scratch, attachment_for, copy_image, staging_texture};
use super::{BUFFER_TARGET, Object, backing_buffer, bind, checked_length};
use crate::Result;
use crate::format::{Format, HALF_FLOAT_OES, Layout, Target};
use crate::sys::gl::{Gl, NEVER, Region, State};

/// Overwrites the `size` texels at the origin of `object` with the start of `data`.
pub fn write(gl: Gl, object: Object, size: [usize; 3], layout: Layout, data: &[u8]) -> Result<()> {
    let _bound = bind(gl, object)?;
    match object {
        Object::Buffer(_) => gl.write_buffer(BUFFER_TARGET, 0, data),
        Object::Texture { target: gl::TEXTURE_BUFFER, .. } => {
            let (buffer, offset) = backing_buffer(gl)?;
            let _bound = bind(gl, buffer)?;
            gl.write_buffer(
                BUFFER_TARGET,
                offset,
                &data[..checked_length(size, layout, data.len())?],
            )
        }
        Object::Texture { target, level, .. } => {
            let region = Region {
                target,
                level,
                dimensions: Target::find(target)?.dimensions(),
                origin: [0; 3],
                size,
            };
            gl.update_image(region, layout, data, 1).or_else(|refusal| {
                match layout.with_other_half() {
                    Some(other) => gl.update_image(region, other, data, 1).or(Err(refusal)),
                    None => Err(refusal),
                }
            })
        }
        Object::Renderbuffer(name) => {
            write_renderbuffer(gl, name, [size[0], size[1]], layout, data)
        }
    }
}

/// A renderbuffer takes no uploads, so the data goes through a texture.
fn write_renderbuffer(
    gl: Gl,
    name: GLuint,
    size: [usize; 2],
    layout: Layout,
    data: &[u8],
) -> Result<()> {
    let own = gl.renderbuffer_parameter(gl::RENDERBUFFER_INTERNAL_FORMAT)? as GLenum;
    let staging = staging_format(gl, own, layout);
    let (_texture, source) = staging_texture(gl, size, staging, Some(data))?;
    let object = Object::Renderbuffer(name);
    // No state affects a copy, and on GLES it is slow to learn whether any would affect a blit.
    if gl.since(NEVER, 32)
        && staging.internal == own
        && copy_image(gl, source, object, [size[0], size[1], 1]).is_ok()
    {
        return Ok(());
    }
    gl.isolated(|gl| draw_into(gl, source, object, size, attachment_for(layout)))
}

fn draw_into(
    gl: Gl,
    source: Object,
    object: Object,
    size: [usize; 2],
    attachment: GLenum,
) -> Result<()> {
    let destination = Scratch::new(gl, gl::DRAW_FRAMEBUFFER)?;
    destination.attach(attachment, object, 0)?;
    if !gl.since(0, 30) {
        return Copier::new(gl, source, [size[0], size[1], 1], Output::Color)?.draw(0, 0);
    }

    let origin = Scratch::new(gl, gl::READ_FRAMEBUFFER)?;
    origin.attach(attachment, source, 0)?;
    let mut state = State::new(gl);
    state.disable([gl::SCISSOR_TEST, gl::RASTERIZER_DISCARD])?;
    state.disable(gl.since(30, NEVER).then_some(gl::FRAMEBUFFER_SRGB))?;
    let mask = match attachment {
        gl::COLOR_ATTACHMENT0 => gl::COLOR_BUFFER_BIT,
        gl::DEPTH_ATTACHMENT => gl::DEPTH_BUFFER_BIT,
        _ => gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT,
    };
    let [width, height] = size.map(|side| side as GLint);
    gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, mask, gl::NEAREST)
}

/// The renderbuffer's `own` format, where that can take `layout`: then the blit is a plain copy.
/// GLES converts no data at an upload, so there the blit or the draw does.
fn staging_format(gl: Gl, own: GLenum, layout: Layout) -> Format {
    let has_sized = gl.since(0, 30);
    if !gl.is_gles() || has_sized && Format::find(own).is_some_and(|own| own.layout == layout) {
        Format::new(own, layout)
    } else if let Some(sized) = Format::holding(layout).filter(|_| has_sized) {
        sized
    } else if layout.ty == gl::HALF_FLOAT {
        Format::new(layout.format, Layout::new(layout.format, HALF_FLOAT_OES))
    } else {
        Format::new(layout.format, layout)
    }
}
