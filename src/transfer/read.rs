//! From GL to host memory.

use gl::types::{GLenum, GLint, GLuint};

use super::draw::{Output, draw_texture};
use super::framebuffer::{Scratch, attachment_for, staging_texture};
use super::{BUFFER_TARGET, Object, backing_buffer, checked_length, convert, describe};
use crate::format::{Element, Format, Layout};
use crate::sys::gl::{Gl, Pack};
use crate::{ErrorKind, Result};

/// How much is read at a time for conversion on the host.
const STRIP_BYTES: usize = 1 << 18;

/// Reads the `size` texels at the origin of `object` into the start of `out`. The caller has made
/// sure, with [`describe()`], that they are there.
pub fn read(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let _bound = object.bind(gl)?;
    if let Object::Buffer(_) = object {
        return gl.read_buffer_bytes(BUFFER_TARGET, 0, out);
    }
    let length = checked_length(size, layout, out.len())?;
    let out = &mut out[..length];
    match object {
        _ if length == 0 => Ok(()),
        Object::Texture { target: gl::TEXTURE_BUFFER, .. } => {
            let (buffer, offset) = backing_buffer(gl)?;
            let _bound = buffer.bind(gl)?;
            gl.read_buffer_bytes(BUFFER_TARGET, offset, out)
        }
        Object::Texture { target, level, .. }
            if !gl.is_gles() && gl.level_size(target, level)? == size =>
        {
            Pack::new(gl)?.read_level(target, level, layout, out)
        }
        Object::Renderbuffer(name) if layout.is_signed_normalized() && gl.since(43, 32) => {
            read_signed_renderbuffer(gl, name, size, layout, out)
        }
        _ => read_layers(gl, object, size, layout, out),
    }
}

/// Mesa clamps what it reads from a signed normalised attachment, so that goes through a texture.
fn read_signed_renderbuffer(
    gl: Gl,
    name: GLuint,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let object = Object::Renderbuffer(name);
    let Some(format) = describe(gl, object)?.format.filter(|own| own.layout.is_signed_normalized())
    else {
        return read_layers(gl, object, size, layout, out);
    };
    let (texture, copy) = staging_texture(gl, [size[0], size[1]], format, None)?;
    let (to, [width, height, _]) = (texture.name(), size.map(|side| side as GLint));
    #[rustfmt::skip]
    gl.copy_image_sub_data(name, gl::RENDERBUFFER, 0, 0, 0, 0, to, gl::TEXTURE_2D, 0, 0, 0, 0, width, height, 1)?;
    read(gl, copy, size, layout, out)
}

fn read_layers(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let [width, height, depth] = size;
    // For drawing too: without a complete draw framebuffer, NVIDIA reads texel by texel on the CPU.
    let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER)?;
    let can_be_sampled =
        matches!(object, Object::Texture { .. }) && !layout.is_integer() && !layout.is_depth();
    for (layer, out) in out.chunks_exact_mut(out.len() / depth).enumerate() {
        match framebuffer.attach(attachment_for(layout), object, layer) {
            // Mesa clamps what it reads from a signed normalised attachment to 0 and above.
            _ if can_be_sampled && layout.is_signed_normalized() => {
                read_by_sampling(gl, object, layer, [width, height], layout, out)
            }
            Err(error)
                if can_be_sampled
                    && matches!(error.kind(), ErrorKind::IncompleteFramebuffer { .. }) =>
            {
                read_by_sampling(gl, object, layer, [width, height], layout, out)
            }
            attached => attached.and_then(|()| read_attachment(gl, [width, height], layout, out)),
        }?;
    }
    Ok(())
}

/// Reads from the bound framebuffer. GLES reads each format in one or two layouts only; for any
/// other, one of those is converted.
pub(crate) fn read_attachment(
    gl: Gl,
    size: [usize; 2],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    if size.contains(&0) {
        return Ok(());
    }
    let pack = Pack::new(gl)?;
    let refusal = match pack.read_rows(0, size, layout, out) {
        Err(refusal) if gl.is_gles() && layout.element().is_some() && !layout.is_depth() => refusal,
        outcome => return outcome,
    };
    if layout.with_other_half().is_some_and(|other| pack.read_rows(0, size, other, out).is_ok()) {
        return Ok(());
    }
    let (order, widest_first): (GLenum, &[Element]) = match layout.is_integer() {
        true => (gl::RGBA_INTEGER, &[Element::I32, Element::U32]),
        false => (gl::RGBA, &[Element::F32, Element::U16, Element::I16, Element::U8, Element::I8]),
    };
    let native = |element: Element| Layout::new(order, element.gl_type());
    let readable =
        |&&element: &&Element| pack.read_rows(0, [1, 1], native(element), &mut [0; 16]).is_ok();
    let Some(&element) = widest_first.iter().find(readable) else {
        return Err(refusal);
    };

    let [width, height] = size;
    let (row_in, row_out) = (width * 4 * element.bytes(), layout.image_bytes([width, 1, 1])?);
    let rows = STRIP_BYTES.div_ceil(row_in).min(height);
    let mut strip = vec![0; rows * row_in];
    for (index, out) in out[..row_out * height].chunks_mut(rows * row_out).enumerate() {
        pack.read_rows(index * rows, [width, out.len() / row_out], native(element), &mut strip)?;
        convert::from_rgba(&strip, element, layout, out).ok_or_else(|| refusal.clone())?;
    }
    Ok(())
}

/// Reads a texture that cannot be attached, such as an unsized float one, by drawing it into one that can.
fn read_by_sampling(
    gl: Gl,
    object: Object,
    layer: usize,
    size: [usize; 2],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let whole = describe(gl, object)?.size;
    let has_float_targets = gl.since(30, 32) || gl.has_extension("GL_EXT_color_buffer_float");
    let format = if has_float_targets {
        Format::RGBA32F
    } else {
        Format::new(gl::RGBA, Format::RGBA8.layout)
    };
    let (_texture, canvas) = staging_texture(gl, size, format, None)?;
    let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER)?;
    framebuffer.attach(gl::COLOR_ATTACHMENT0, canvas, 0)?;
    if has_float_targets {
        draw_texture(gl, object, whole, layer, Output::Color)?;
        return read_attachment(gl, size, layout, out);
    }

    let mut texels = vec![[[0u8; 4]; 4]; size[0] * size[1]];
    let mut floats = vec![[0u8; 4]; texels.len()];
    for channel in 0..4 {
        draw_texture(gl, object, whole, layer, Output::FloatBytes { channel })?;
        read_attachment(gl, size, format.layout, floats.as_flattened_mut())?;
        for (texel, &float) in texels.iter_mut().zip(&floats) {
            texel[channel] = u32::from_le_bytes(float).to_ne_bytes();
        }
    }
    convert::from_rgba(texels.as_flattened().as_flattened(), Element::F32, layout, out).ok_or_else(
        || crate::Error::unavailable(format!("this GLES cannot read {object} as {layout}")),
    )
}
