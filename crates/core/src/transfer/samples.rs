//! Reading and writing a texture with a fragment shader, which is the only way to its samples.
//! The data is one picture for each layer of sample 0, then of sample 1, and so on.

use std::ffi::CStr;

use gl::types::{GLint, GLuint};

use super::draw::{plain_drawing, unswizzled};
use super::framebuffer::{Scratch, attachment_for, blank_texture, staging_texture};
use super::{Object, bind, checked_length, levels, read};
use crate::format::{Element, Format, Layout};
use crate::sys::gl::{Gl, Program, Setting, State, Triangle};
use crate::{Error, Result};

/// Of a canvas, so that it takes at most 256 MiB.
const LONGEST_SIDE: usize = 4096;

/// Fills `out` with what `texelFetch` gives for a 2D or multisample texture whose sides are `size`,
/// stored as `format`, which GL must be able to draw to. A shader gives no stencil, so that is 0.
pub fn read_samples(
    gl: Gl,
    texture: Object,
    [width, height, layers]: [usize; 3],
    samples: usize,
    format: Format,
    out: &mut [u8],
) -> Result<()> {
    let (kind, target, level) = match texture {
        Object::Texture { target: target @ gl::TEXTURE_2D, level, .. } => ("2D", target, level),
        Object::Texture { target: target @ gl::TEXTURE_2D_MULTISAMPLE, .. } => ("2DMS", target, 0),
        Object::Texture { target: target @ gl::TEXTURE_2D_MULTISAMPLE_ARRAY, .. } => {
            ("2DMSArray", target, 0)
        }
        _ => return Err(Error::invalid(format!("{texture} is neither 2D nor multisample"))),
    };
    let (samples, layout) = (samples.max(1), format.layout);
    let length = checked_length([width, height, layers * samples], layout, out.len())?;
    // A canvas has the bytes of `out` in their order, with `across` rows of pictures in each of its own.
    let most = LONGEST_SIDE.min(gl.integer(gl::MAX_TEXTURE_SIZE)? as usize);
    let across = (2..=samples).rfind(|it| samples % it == 0 && it * width <= most).unwrap_or(1);
    let line = layout.image_bytes([across * width, 1, 1])?.max(1);
    gl.isolated(|gl| {
        let program = copier(gl, kind, layout, 0)?;
        let _bound = bind(gl, texture)?;
        let mut sampling = unswizzled(gl, target)?;
        if target == gl::TEXTURE_2D {
            levels::set_base(gl, &mut sampling, target, level)?;
        }
        // With it on, GL may decode sRGB as it reads the canvas.
        sampling.disable((!gl.is_gles()).then_some(gl::FRAMEBUFFER_SRGB))?;
        if gl.since(43, 31) {
            let mode = Setting::TextureParameter(target, gl::DEPTH_STENCIL_TEXTURE_MODE);
            sampling.set(mode, gl::DEPTH_COMPONENT)?;
        }
        for (index, out) in out[..length].chunks_mut(most * line).enumerate() {
            let size = [across * width, out.len() / line, 1];
            // A new one each time, so that a draw which does nothing leaves it blank.
            let (_texture, canvas) = blank_texture(gl, gl::TEXTURE_2D, size, format)?;
            draw_each_sample(gl, &program, canvas, size, layout, 0, |_, _| {
                bind_source(gl, &program, texture, [width, height, layers, across], index * most)
            })?;
            read::read_attached(gl, canvas, size, layout, out)?;
            clear_stencil(layout, out);
        }
        Ok(())
    })
}

fn clear_stencil(layout: Layout, texels: &mut [u8]) {
    let words = texels.as_chunks_mut::<4>().0.iter_mut();
    match layout.ty {
        gl::UNSIGNED_INT_24_8 => {
            words.for_each(|word| *word = (u32::from_ne_bytes(*word) & !0xFF).to_ne_bytes());
        }
        gl::FLOAT_32_UNSIGNED_INT_24_8_REV => words.skip(1).step_by(2).for_each(|it| *it = [0; 4]),
        _ => {}
    }
}

/// Draws `data`, which is whole, to `texture`, whose sides are `size` and whose format is `format`.
pub fn write_samples(
    gl: Gl,
    texture: Object,
    size: [usize; 3],
    samples: usize,
    format: Format,
    data: &[u8],
) -> Result<()> {
    let ([width, height, layers], layout) = (size, format.layout);
    let length = layout.image_bytes([width, height, 1])?;
    gl.isolated(|gl| {
        let program = copier(gl, "2D", layout, samples)?;
        let _bound = bind(gl, texture)?;
        let _levels = levels::attachable(gl, texture)?;
        draw_each_sample(gl, &program, texture, size, layout, samples, |layer, sample| {
            let index = sample.min(samples.max(1) - 1) * layers + layer;
            let picture = &data[index * length..][..length];
            let (staging, source) = staging_texture(gl, [width, height], format, Some(picture))?;
            let bound = bind_source(gl, &program, source, [width, height, 1, 1], 0)?;
            // An integer texture is not complete without this.
            gl.tex_parameter(gl::TEXTURE_2D, gl::TEXTURE_MAG_FILTER, gl::NEAREST as GLint)?;
            Ok((bound, staging))
        })
    })
}

/// A program that copies the rows of a `sampler{kind}`, texel for texel, as colour and as depth,
/// to a texture of `samples`. See [`bind_source`].
fn copier(gl: Gl, kind: &str, layout: Layout, samples: usize) -> Result<Program> {
    if !gl.since(32, 30) {
        return Err(Error::unavailable("this needs the shaders of GL 3.2 or GLES 3"));
    }
    let version = match kind {
        _ if !gl.is_gles() => "#version 150",
        "2DMSArray" => "#version 320 es",
        "2DMS" => "#version 310 es",
        _ => "#version 300 es",
    };
    let vector = glsl_types(layout)[1].to_string_lossy();
    let prefix = vector.trim_end_matches("vec4");
    let place = if kind.ends_with("Array") { "ivec3" } else { "ivec2" };
    let vertex = "in vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }";
    let selector = sample_selector(gl, samples);
    let fragment = format!(
        "{version}\n{selector}precision highp float; precision highp int;\n\
         uniform highp {prefix}sampler{kind} source;\n\
         uniform ivec4 shape; uniform int first; out highp {vector} result;\n\
         void main() {{ SELECT_SAMPLE\n\
           ivec2 at = ivec2(gl_FragCoord.xy);\n\
           int row = (first + at.y) * shape.w + at.x / shape.x, picture = row / shape.y;\n\
           ivec3 place = ivec3(at.x, row, picture) % shape.xyz;\n\
           result = texelFetch(source, {place}(place), picture / shape.z);\n\
           gl_FragDepth = float(result.x); }}"
    );
    Program::new(gl, [format!("{version}\n{vertex}"), fragment])
}

/// Makes `source` what `program`, which is in use, copies from, until the result is dropped.
/// `shape` is its sides, and then how many of its rows make a line of the target. The first `skipped`
/// lines are left out.
fn bind_source(
    gl: Gl,
    program: &Program,
    source: Object,
    shape: [usize; 4],
    skipped: usize,
) -> Result<State> {
    let [width, height, layers, across] = shape.map(|side| side as GLint);
    gl.uniform_4i(program.uniform(c"shape")?, width, height, layers, across)?;
    gl.uniform_1i(program.uniform(c"first")?, skipped as GLint)?;
    let unit = gl.integer(gl::ACTIVE_TEXTURE)? as GLuint - gl::TEXTURE0;
    let mut state = bind(gl, source)?;
    if gl.since(33, 30) {
        state.set(Setting::Sampler(unit), 0)?;
    }
    if !gl.is_gles() {
        // The fetch decodes sRGB, so the draw must encode it again.
        state.set(Setting::Capability(gl::FRAMEBUFFER_SRGB), 1)?;
    }
    gl.uniform_1i(program.uniform(c"source")?, unit as GLint).map(|()| state)
}

/// The GLSL types of a format's channel and of its texel.
pub fn glsl_types(layout: Layout) -> [&'static CStr; 2] {
    match layout.element().filter(|_| layout.is_integer()) {
        Some(Element::I8 | Element::I16 | Element::I32) => [c"int", c"ivec4"],
        Some(_) => [c"uint", c"uvec4"],
        None => [c"float", c"vec4"],
    }
}

/// NVIDIA's driver ignores the sample mask of a texture with more samples than this.
const MOST_MASKED_SAMPLES: usize = 32;

/// What follows the version in a fragment shader for [`draw_each_sample`], whose `main` starts with
/// `SELECT_SAMPLE`.
pub(crate) fn sample_selector(gl: Gl, samples: usize) -> String {
    if samples <= MOST_MASKED_SAMPLES {
        return "#define SELECT_SAMPLE\n".to_owned();
    }
    let extension = if gl.is_gles() { "GL_OES_sample_variables" } else { "GL_ARB_sample_shading" };
    format!(
        "#extension {extension} : require\nuniform int selected;\n\
         #define SELECT_SAMPLE if (gl_SampleID != selected) discard;\n"
    )
}

/// Draws with `program` to each layer of `texture`, and to each sample unless `samples` is 0. A driver
/// may give more samples than were asked for. What `prepare` returns is kept until after its draw.
pub(crate) fn draw_each_sample<T>(
    gl: Gl,
    program: &Program,
    texture: Object,
    [width, height, layers]: [usize; 3],
    stored: Layout,
    samples: usize,
    mut prepare: impl FnMut(usize, usize) -> Result<T>,
) -> Result<()> {
    let framebuffer = Scratch::new(gl, gl::DRAW_FRAMEBUFFER)?;
    let mut state = plain_drawing(gl, program, [width, height])?;
    let masking: &[_] = if samples > 0 { &[gl::MULTISAMPLE, gl::SAMPLE_MASK] } else { &[] };
    for &capability in masking.iter().chain(&[gl::DEPTH_TEST]) {
        state.set(Setting::Capability(capability), 1)?;
    }
    state.set(Setting::DepthFunction, gl::ALWAYS)?;
    state.set(Setting::DepthMask, 1)?;
    let triangle = Triangle::new(gl)?;
    for layer in 0..layers {
        framebuffer.attach(attachment_for(stored), texture, layer)?;
        let given = (gl.integer(gl::SAMPLES)? as usize).max(samples);
        for sample in 0..given.max(1) {
            for word in 0..given.div_ceil(32) {
                let bit = u32::from(word == sample / 32) << (sample % 32);
                state.set(Setting::SampleMask(word as u32), bit)?;
            }
            if samples > MOST_MASKED_SAMPLES {
                state.set(Setting::Capability(gl::SAMPLE_MASK), 0)?;
                gl.uniform_1i(program.uniform(c"selected")?, sample as GLint)?;
            }
            let _prepared = prepare(layer, sample)?;
            triangle.draw()?;
        }
    }
    Ok(())
}
