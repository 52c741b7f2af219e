//! From GL to host memory. Whatever a driver is trusted to fill is made blank first.

use gl::types::{GLenum, GLint, GLuint};

use super::draw::{Copier, Output};
use super::framebuffer::{Scratch, attachment_for, blank_texture, copy_image, staging_texture};
use super::levels::{attachable, is_out_of_range};
use super::{
    BUFFER_TARGET, Object, Storage, backing_buffer, bind, checked_length, convert, describe,
};
use crate::format::{CUBE_FACES, Element, Format, HALF_FLOAT_OES, Layout};
use crate::sys::gl::{Gl, NEVER};
use crate::sys::memory::{Block, PATTERN};
use crate::{Error, ErrorKind, Result, trace};

/// How much is read at a time for conversion on the host.
const STRIP_BYTES: usize = 1 << 18;
const RED_BITS: GLenum = 0x0D52;

/// Reads the `size` texels at the origin of `object` into the start of `out`. The caller has made
/// sure, with [`describe()`], that they are there.
pub fn read(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    out.fill(PATTERN);
    read_into_blank(gl, object, size, layout, out)
}

/// The same into new memory of at least `room` bytes; those after the image are zeros.
pub fn read_new(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    format: Format,
    room: usize,
) -> Result<Block> {
    let length = format.layout.image_bytes(size)?;
    let mut block = Block::blank(room.max(length))?;
    block[length..].fill(0);
    read_into_blank(gl, object, size, format.layout, &mut block[..length])?;
    let (call, target) = match object {
        Object::Texture { target, .. } => ("glGetTexImage", target),
        Object::Renderbuffer(_) => ("glReadPixels", gl::RENDERBUFFER),
        Object::Buffer(_) => ("glGetBufferSubData", gl::TEXTURE_BUFFER),
    };
    trace::image(call, target, format, size, &block);
    Ok(block)
}

/// Reads a whole texture through a copy of it on the device, where GL can make one.
///
/// That is for a context in its default state, and a texture which another one changes. There NVIDIA's `glGetTexImage` misses
/// drawing in a framebuffer that has stayed bound, and attaching the texture for `glReadPixels`
/// makes it miss later stores through an image unit that has stayed bound.
pub fn read_copy(
    gl: Gl,
    object: Object,
    storage: Storage,
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let size = storage.size;
    let own = match object {
        Object::Texture { target, .. } if CUBE_FACES.contains(&target) => gl::TEXTURE_2D,
        Object::Texture { target, .. } if target != gl::TEXTURE_BUFFER => target,
        _ => return read(gl, object, size, layout, out),
    };
    let copy = || {
        let format = Format::new(storage.internal_format, layout);
        let (texture, copy) = blank_texture(gl, own, size, format)?;
        copy_image(gl, object, copy, size).map(|()| (texture, copy))
    };
    let _bound = bind(gl, object)?;
    // From a level below the base, that driver's copy can give zeros even once the base is lowered.
    match (gl.since(43, 32) && !is_out_of_range(gl, object)?).then(copy) {
        Some(Ok((_texture, copy))) => read_attached(gl, copy, size, layout, out),
        _ => read_attached(gl, object, size, layout, out),
    }
}

/// As [`read`] of a whole texture, but with `glReadPixels` where that is exact, as it is faster on a GPU.
pub(super) fn read_attached(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    if gl.is_gles() || object.is_line() || layout.is_signed_normalized() || layout.is_depth() {
        return read(gl, object, size, layout, out);
    }
    out.fill(PATTERN);
    let length = checked_length(size, layout, out.len())?;
    let _bound = bind(gl, object)?;
    read_layers(gl, object, size, layout, &mut out[..length])
}

fn read_into_blank(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let _bound = bind(gl, object)?;
    if let Object::Buffer(_) = object {
        return gl.read_buffer_bytes(BUFFER_TARGET, 0, out);
    }
    let length = checked_length(size, layout, out.len())?;
    let out = &mut out[..length];
    match object {
        _ if length == 0 => Ok(()),
        Object::Texture { target: gl::TEXTURE_BUFFER, .. } => {
            let (buffer, offset) = backing_buffer(gl)?;
            let _bound = bind(gl, buffer)?;
            gl.read_buffer_bytes(BUFFER_TARGET, offset, out)
        }
        Object::Texture { target, level, .. }
            if !gl.is_gles() && gl.level_size(target, level)? == size =>
        {
            gl.read_level(target, level, layout, out)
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
    let (_texture, copy) = staging_texture(gl, [size[0], size[1]], format, None)?;
    copy_image(gl, object, copy, size)?;
    read_into_blank(gl, copy, size, layout, out)
}

/// Reads `object`, which is bound, through a framebuffer.
fn read_layers(
    gl: Gl,
    object: Object,
    size: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let [width, height, depth] = size;
    let _levels = attachable(gl, object)?;
    let mut read_attached = || {
        // For drawing too: without a complete draw framebuffer, NVIDIA reads texel by texel on the CPU.
        let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER)?;
        out.chunks_exact_mut(out.len() / depth).enumerate().try_for_each(|(layer, out)| {
            framebuffer.attach(attachment_for(layout), object, layer)?;
            read_attachment(gl, [width, height], layout, out)
        })
    };
    if !matches!(object, Object::Texture { .. }) || layout.is_integer() || layout.is_depth() {
        return read_attached();
    }
    // Mesa clamps what it reads from a signed normalised attachment to 0 and above.
    if !layout.is_signed_normalized() {
        match read_attached().map_err(|error| (error.kind(), error)) {
            Err((ErrorKind::IncompleteFramebuffer { .. } | ErrorKind::Unavailable, _)) => {}
            outcome => return outcome.map_err(|(_, error)| error),
        }
    }
    gl.isolated(|gl| read_by_sampling(gl, object, size, layout, out))
}

/// Reads from the bound framebuffer into `out`, which is blank. GLES reads each format in one or
/// two layouts only; for any other, one of those is converted.
pub(crate) fn read_attachment(
    gl: Gl,
    size: [usize; 2],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    if size.contains(&0) {
        return Ok(());
    }
    let promised = (gl.since(NEVER, 31) && hides_errors(gl)).then(|| promised_layouts(gl));
    let promised = promised.transpose()?;
    let try_read = |size, layout: Layout, out: &mut [u8]| match promised {
        Some(promised) if !layout.is_depth() && !promised.contains(&layout) => {
            Err(Error::unavailable(format!("this GLES does not read {layout}")))
        }
        _ => gl.read_rows(0, size, layout, out),
    };
    let (refusal, wanted) = match (try_read(size, layout, out), layout.element()) {
        (Err(refusal), Some(wanted)) if gl.is_gles() && !layout.is_depth() => (refusal, wanted),
        (outcome, _) => return outcome,
    };
    if layout.with_other_half().is_some_and(|other| try_read(size, other, out).is_ok()) {
        return Ok(());
    }
    let (order, widest_first): (GLenum, &[Element]) = match layout.is_integer() {
        true => (gl::RGBA_INTEGER, &[Element::I32, Element::U32]),
        false => (gl::RGBA, &[Element::F32, Element::U16, Element::I16, Element::U8, Element::I8]),
    };
    let native = |element: Element| Layout::new(order, element.gl_type());
    let readable = |&&element: &&Element| try_read([1, 1], native(element), &mut [0; 16]).is_ok();
    let &element = widest_first.iter().find(readable).ok_or_else(|| refusal.clone())?;
    let (stored, given) = (gl.integer(RED_BITS)? as usize, 8 * element.bytes());
    if given < stored.min(8 * wanted.bytes()) {
        return Err(Error::unavailable(format!(
            "this GLES refuses to read {layout}, and offers only {given} of the {stored} bits"
        )));
    }

    let [width, height] = size;
    let (row_in, row_out) = (width * 4 * element.bytes(), layout.image_bytes([width, 1, 1])?);
    let rows = STRIP_BYTES.div_ceil(row_in).min(height);
    for (index, out) in out[..row_out * height].chunks_mut(rows * row_out).enumerate() {
        let mut strip = Block::blank(rows * row_in)?;
        gl.read_rows(index * rows, [width, out.len() / row_out], native(element), &mut strip)?;
        convert::from_rgba(&strip, element, layout, out).ok_or_else(|| refusal.clone())?;
    }
    Ok(())
}

/// Whether the context is one of `KHR_no_error`.
pub fn hides_errors(gl: Gl) -> bool {
    const NO_ERROR_BIT: GLint = 0x8;
    match gl.since(30, 32) {
        true => gl.integer(gl::CONTEXT_FLAGS).is_ok_and(|flags| flags & NO_ERROR_BIT != 0),
        // No query has the name 0.
        false => gl.integer(0).is_ok(),
    }
}

/// The layouts in which GLES has to read the bound framebuffer. Without errors it takes any other
/// too, and gives what it likes.
fn promised_layouts(gl: Gl) -> Result<[Layout; 2]> {
    let own = Layout::new(
        gl.integer(gl::IMPLEMENTATION_COLOR_READ_FORMAT)? as GLenum,
        gl.integer(gl::IMPLEMENTATION_COLOR_READ_TYPE)? as GLenum,
    );
    let standard = match (own.is_integer(), own.ty) {
        (true, gl::BYTE | gl::SHORT | gl::INT) => Layout::new(gl::RGBA_INTEGER, gl::INT),
        (true, _) => Layout::new(gl::RGBA_INTEGER, gl::UNSIGNED_INT),
        (_, gl::FLOAT | gl::HALF_FLOAT | HALF_FLOAT_OES | gl::UNSIGNED_INT_10F_11F_11F_REV) => {
            Layout::new(gl::RGBA, gl::FLOAT)
        }
        (_, gl::BYTE | gl::SHORT | gl::UNSIGNED_SHORT) => Layout::new(gl::RGBA, own.ty),
        _ => Layout::new(gl::RGBA, gl::UNSIGNED_BYTE),
    };
    Ok([own, standard])
}

/// Reads a texture that cannot be attached, such as an unsized float one, by drawing it into one that can.
fn read_by_sampling(
    gl: Gl,
    object: Object,
    [width, height, depth]: [usize; 3],
    layout: Layout,
    out: &mut [u8],
) -> Result<()> {
    let as_floats =
        gl.since(30, 32) || gl.since(0, 30) && gl.has_extension("GL_EXT_color_buffer_float");
    let (output, format) = match as_floats {
        true => (Output::Color, Format::RGBA32F),
        false => (Output::FloatBytes, Format::new(gl::RGBA, Format::RGBA8.layout)),
    };
    let copier = Copier::new(gl, object, describe(gl, object)?.size, output)?;
    let draw_and_read = |layer, channel, layout, out: &mut [u8]| {
        let (_texture, canvas) = staging_texture(gl, [width, height], format, None)?;
        let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER)?;
        framebuffer.attach(gl::COLOR_ATTACHMENT0, canvas, 0)?;
        copier.draw(layer, channel)?;
        read_attachment(gl, [width, height], layout, out)
    };
    for (layer, out) in out.chunks_exact_mut(out.len() / depth).enumerate() {
        if as_floats {
            draw_and_read(layer, 0, layout, out)?;
            continue;
        }
        let mut texels = vec![[[0u8; 4]; 4]; width * height];
        for channel in 0..4 {
            let mut floats = Block::blank(4 * texels.len())?;
            draw_and_read(layer, channel, format.layout, &mut floats)?;
            for (texel, &float) in texels.iter_mut().zip(floats.as_chunks().0) {
                texel[channel] = u32::from_le_bytes(float).to_ne_bytes();
            }
        }
        convert::from_rgba(texels.as_flattened().as_flattened(), Element::F32, layout, out)
            .ok_or_else(|| {
                Error::unavailable(format!("this GLES cannot read {object} as {layout}"))
            })?;
    }
    Ok(())
}
