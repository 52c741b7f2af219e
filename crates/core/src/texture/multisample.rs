//! Multisample textures. They take no uploads, so each sample is drawn.

use gl::types::{GLenum, GLint};

use super::create::{Made, Request, check_limits};
use crate::format::{Element, Format, Layout, Target, volume};
use crate::random::{Recipe, Rounding};
use crate::sys::gl::{Gl, NEVER, Program};
use crate::sys::memory::Block;
use crate::transfer::Object;
use crate::transfer::samples::{draw_each_sample, glsl_types, sample_selector};
use crate::{Error, ErrorKind, Result, settings};

/// The samples of each texel.
#[derive(Clone, Copy, Debug)]
pub struct Samples {
    /// How many.
    pub count: usize,
    /// Whether they lie in the same places in every texel.
    pub fixed_locations: bool,
}

/// The most samples that the driver takes for a format.
pub fn max_samples(gl: Gl, target: GLenum, internal: GLenum) -> Result<GLint> {
    if gl.has_format_queries() {
        return gl.format_parameter(target, internal, gl::SAMPLES);
    }
    gl.integer(match Format::find(internal).map(|format| format.layout) {
        Some(layout) if layout.is_integer() => gl::MAX_INTEGER_SAMPLES,
        Some(layout) if layout.is_depth() => gl::MAX_DEPTH_TEXTURE_SAMPLES,
        _ => gl::MAX_COLOR_TEXTURE_SAMPLES,
    })
}

/// Sample `s` of layer `l` is a ramp from 0 to 1 in the order `l`, `s`, the same in every texel.
#[derive(Clone, Copy)]
struct Ramp {
    samples: usize,
    layers: usize,
}

impl Ramp {
    fn value(self, layer: usize, sample: usize) -> f64 {
        let step = 1.0 / (self.layers * self.samples) as f64;
        step + step * (layer * self.samples + sample) as f64
    }

    /// The channels are equal, except in strict mode, where a driver that swaps two must not pass.
    fn color(self, layer: usize, sample: usize) -> [f64; 4] {
        let weights = if settings::strict() { [1.0, 0.5, 0.25, 0.125] } else { [1.0; 4] };
        weights.map(|weight| weight * self.value(layer, sample))
    }
}

/// Makes the texture, and returns what a kernel should read from it, if that is `wanted`: all
/// layers of sample 0, then of sample 1, and so on.
pub fn create_multisample(
    gl: Gl,
    request: &Request,
    samples: Samples,
    recipe: Recipe,
    rounding: Rounding,
    wanted: bool,
) -> Result<(Made, Option<Block>)> {
    let Request { target, size, format, .. } = *request;
    let stored = Format::find(format.internal).map_or(format.layout, |known| known.layout);
    let per_texel = match stored.is_depth() {
        true => 1 + usize::from(format.layout.ty == gl::FLOAT_32_UNSIGNED_INT_24_8_REV),
        false => recipe.per_texel,
    };
    let recipe = Recipe { per_texel, ..recipe };
    let length = volume([samples.count, 1, 1], recipe.length(size, format.layout)?)?;
    let made = allocate(gl, request, samples)?;
    let mut expected = wanted.then(|| Block::zeroed(length)).transpose()?;
    let ramp = Ramp { samples: samples.count, layers: size[2] };
    let texture = Object::Texture { target, name: made.name(), level: 0 };
    gl.isolated(|gl| draw_ramp(gl, texture, [size[0], size[1]], stored, ramp))?;
    if let Some(expected) = expected.as_deref_mut().filter(|expected| !expected.is_empty()) {
        write_ramp(expected, ramp, recipe, format.layout, rounding);
    }
    Ok((made, expected))
}

/// Makes the texture, with undefined contents.
pub fn allocate(gl: Gl, request: &Request, samples: Samples) -> Result<Made> {
    let Request { target, size, format, .. } = *request;
    check_limits(gl, target, size)?;
    let most = max_samples(gl, target, format.internal)?;
    if !(1..=most as usize).contains(&samples.count) {
        let message =
            format!("{} samples are asked for, but {format} takes 1 to {most}", samples.count);
        return Err(Error::new(ErrorKind::OverLimit, message));
    }
    let made = Made::bind_new(gl, Target::find(target)?)?;
    let ([width, height, layers], count) = (size.map(|side| side as GLint), samples.count as GLint);
    let (internal, fixed) = (format.internal, samples.fixed_locations.into());
    match request.dimensions {
        2 => gl.tex_image_2d_multisample(target, count, internal, width, height, fixed),
        _ => gl.tex_image_3d_multisample(target, count, internal, width, height, layers, fixed),
    }?;
    Ok(made)
}

fn draw_ramp(gl: Gl, texture: Object, size: [usize; 2], stored: Layout, ramp: Ramp) -> Result<()> {
    if !gl.since(32, NEVER) {
        return Err(Error::unavailable("multisample textures need desktop GL 3.2"));
    }
    let [scalar, vector] = glsl_types(stored);
    type SendColor = fn(Gl, GLint, [f64; 4]) -> Result<()>;
    let send: SendColor = match scalar.to_bytes() {
        b"int" => |gl, at, [r, g, b, a]| gl.uniform_4i(at, r as _, g as _, b as _, a as _),
        b"uint" => |gl, at, [r, g, b, a]| gl.uniform_4ui(at, r as _, g as _, b as _, a as _),
        _ => |gl, at, [r, g, b, a]| gl.uniform_4f(at, r as _, g as _, b as _, a as _),
    };
    let ty = vector.to_string_lossy();
    let vertex =
        "#version 140\nin vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }";
    let selector = sample_selector(gl, ramp.samples);
    let fragment = format!(
        "#version 140\n{selector}uniform {ty} color; uniform float depth; out {ty} result;\n\
         void main() {{ SELECT_SAMPLE result = color; gl_FragDepth = depth; }}"
    );
    let program = Program::new(gl, [vertex.to_owned(), fragment])?;
    let (color_at, depth_at) = (program.uniform(c"color")?, program.uniform(c"depth")?);
    let scale = stored.element().filter(|_| stored.is_integer()).map_or(1.0, Element::one);

    let size = [size[0], size[1], ramp.layers];
    draw_each_sample(gl, &program, texture, size, stored, ramp.samples, |layer, sample| {
        // The samples that were not asked for are cleared.
        let asked = sample < ramp.samples;
        let color = ramp.color(layer, sample).map(|value| if asked { value * scale } else { 0.0 });
        send(gl, color_at, color)?;
        gl.uniform_1f(depth_at, if asked { ramp.value(layer, sample) as f32 } else { 1.0 })
    })?;
    gl.flush()
}

fn write_ramp(out: &mut [u8], ramp: Ramp, recipe: Recipe, layout: Layout, rounding: Rounding) {
    let Recipe { element, per_texel, .. } = recipe;
    for (index, image) in out.chunks_exact_mut(out.len() / (ramp.samples * ramp.layers)).enumerate()
    {
        let (sample, layer) = (index / ramp.layers, index % ramp.layers);
        let values = if layout.is_depth() {
            [ramp.value(layer, sample); 4]
        } else {
            ramp.color(layer, sample)
        };
        let mut done = per_texel * element.bytes();
        for (channel, value) in image[..done].chunks_exact_mut(element.bytes()).zip(values) {
            match element {
                Element::F16 => channel.copy_from_slice(&rounding.half(value as f32).to_ne_bytes()),
                _ => element.store(value * element.one(), channel),
            }
        }
        // In doubling steps, up to what stays in the cache.
        let most = done << 10;
        while done < image.len() {
            let step = done.min(most).min(image.len() - done);
            image.copy_within(..step, done);
            done += step;
        }
    }
}
