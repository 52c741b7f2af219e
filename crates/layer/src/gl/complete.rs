//! GL's rules on which textures are complete, and which of their levels exist.

use std::ops::RangeInclusive;

use clgl_core::format::{self, CUBE_FACES, Target, base_target};
use clgl_core::sys::gl::{Gl, NEVER};
use clgl_core::transfer::{self, Object, Storage};
use gl::types::{GLenum, GLint, GLuint};
use opencl_sys::{CL_INVALID_GL_OBJECT, CL_INVALID_MIP_LEVEL, CL_INVALID_OPERATION};

use crate::alias::Store;
use crate::memory::Shape;
use crate::report::{Refusal, Result};

const TEXTURE_BORDER: GLenum = 0x1005;

/// Measures an object that the application named.
pub fn describe(gl: Gl, object: Object) -> Result<Storage> {
    transfer::describe(gl, object).map_err(|error| {
        let cause = match object {
            Object::Texture { target, .. } => {
                format!("there is no {object} of target {}", format::name(target))
            }
            _ => error.message().to_owned(),
        };
        Refusal::new(CL_INVALID_GL_OBJECT, cause)
    })
}

/// Measures one level of a texture, which must be complete.
pub fn level(gl: Gl, target: GLenum, name: GLuint, level: GLint) -> Result<Storage> {
    let image = |target, level| Object::Texture { target, name, level };
    let texture = image(target, 0);
    // Such a GLES tells a texture's size only through its errors.
    if !gl.since(0, 31) && transfer::hides_errors(gl) {
        refuse!(CL_INVALID_OPERATION, "a context without errors needs GLES 3.1 to share textures");
    }
    let lowest = describe(gl, texture)?;
    let _bound = clgl_core::transfer::bind(gl, texture)?;
    if target == gl::TEXTURE_BUFFER {
        if level != 0 {
            refuse!(CL_INVALID_MIP_LEVEL, "a buffer texture has level 0 alone");
        }
        if gl.level_parameter(target, 0, gl::TEXTURE_BUFFER_DATA_STORE_BINDING)? == 0 {
            refuse!(CL_INVALID_GL_OBJECT, "{texture} has no buffer");
        }
        return Ok(lowest);
    }

    if Target::find(target)?.is_multisample() {
        if level != 0 {
            refuse!(CL_INVALID_MIP_LEVEL, "a multisample texture has level 0 alone");
        }
        return Ok(lowest);
    }

    let parameter = |name| gl.texture_parameter(base_target(target), name);
    let (base, max) = level_limits(gl, &parameter)?;
    let first = if base == 0 { lowest } else { describe(gl, image(target, base))? };
    if first.size.contains(&0) {
        refuse!(CL_INVALID_GL_OBJECT, "{texture} has no image at its base level, {base}");
    }
    let halved = halved_sides(target);
    let steps = first.size[..halved].iter().max().map_or(0, |side| side.ilog2());
    let last = max.min(base + steps as GLint);
    let allowed = if gl.is_gles() { 0 } else { base }..=last;
    if !allowed.contains(&level) {
        let (from, to) = allowed.into_inner();
        refuse!(CL_INVALID_MIP_LEVEL, "{texture} has levels {from} to {to}, not {level}");
    }
    if !gl.is_gles() && gl.level_parameter(target, level, TEXTURE_BORDER).unwrap_or(0) > 0 {
        refuse!(CL_INVALID_OPERATION, "{texture} has a border");
    }

    let (minify, magnify) =
        (parameter(gl::TEXTURE_MIN_FILTER)?, parameter(gl::TEXTURE_MAG_FILTER)?);
    let is_nearest = |filter| matches!(filter as GLenum, gl::NEAREST | gl::NEAREST_MIPMAP_NEAREST);
    let is_integer = first.format.is_some_and(|format| format.layout.is_integer());
    if is_integer && !(is_nearest(minify) && is_nearest(magnify)) {
        refuse!(CL_INVALID_GL_OBJECT, "{texture} is incomplete: integers need GL_NEAREST filters");
    }
    let has_mipmaps = !matches!(minify as GLenum, gl::NEAREST | gl::LINEAR);
    for needed in base..=if has_mipmaps { last } else { base } {
        let mut expected = first;
        expected.size[..halved]
            .iter_mut()
            .for_each(|side| *side = (*side >> (needed - base)).max(1));
        for face in faces(target).filter(|&face| (face, needed) != (target, base)) {
            if describe(gl, image(face, needed))? != expected {
                let why = match needed == base {
                    true => "a cube map needs",
                    false => "its GL_TEXTURE_MIN_FILTER needs",
                };
                refuse!(
                    CL_INVALID_GL_OBJECT,
                    "{texture} is incomplete: {why} a matching level {needed} of {}",
                    format::name(face)
                );
            }
        }
    }
    if level == base { Ok(first) } else { describe(gl, image(target, level)) }
}

/// The base and the highest level that are in effect.
fn level_limits(
    gl: Gl,
    parameter: &impl Fn(GLenum) -> clgl_core::Result<GLint>,
) -> Result<(GLint, GLint)> {
    if !gl.since(0, 30) {
        return Ok((0, GLint::MAX));
    }
    let (base, max) = (parameter(gl::TEXTURE_BASE_LEVEL)?, parameter(gl::TEXTURE_MAX_LEVEL)?);
    // A view has fewer levels than the texture whose number of immutable ones it reports.
    let count =
        if has_views(gl) { gl::TEXTURE_VIEW_NUM_LEVELS } else { gl::TEXTURE_IMMUTABLE_LEVELS };
    Ok(match parameter(count) {
        Ok(count @ 1..) => (base.min(count - 1), max.max(base).min(count - 1)),
        _ => (base, max),
    })
}

fn has_views(gl: Gl) -> bool {
    let extensions = ["GL_ARB_texture_view", "GL_OES_texture_view", "GL_EXT_texture_view"];
    gl.since(43, NEVER) || extensions.iter().any(|name| gl.has_extension(name))
}

/// What tells the objects that may have their bytes in common with this one.
pub fn store(gl: Gl, object: Object, shape: Shape) -> Result<Store> {
    let _bound = clgl_core::transfer::bind(gl, object)?;
    Ok(match object {
        Object::Buffer(name) => Store::Buffer(name),
        Object::Texture { target: target @ gl::TEXTURE_BUFFER, .. } => Store::Buffer(
            gl.level_parameter(target, 0, gl::TEXTURE_BUFFER_DATA_STORE_BINDING)? as GLuint,
        ),
        Object::Texture { target, .. }
            if has_views(gl)
                && gl.texture_parameter(base_target(target), gl::TEXTURE_IMMUTABLE_FORMAT)?
                    != 0 =>
        {
            let height = if target == gl::TEXTURE_1D_ARRAY { 1 } else { shape.region[1] };
            Store::Viewable { sides: [shape.region[0], height], element: shape.element }
        }
        _ => Store::Image(object),
    })
}

/// How many of a texture's sides shrink from level to level. Layers do not.
fn halved_sides(target: GLenum) -> usize {
    match target {
        gl::TEXTURE_RECTANGLE => 0,
        gl::TEXTURE_1D | gl::TEXTURE_1D_ARRAY => 1,
        gl::TEXTURE_3D => 3,
        _ => 2,
    }
}

fn faces(target: GLenum) -> RangeInclusive<GLenum> {
    if CUBE_FACES.contains(&target) { CUBE_FACES } else { target..=target }
}
