//! Reaching a mip level whatever the texture's base and maximum levels are.

use gl::types::{GLenum, GLint, GLuint};

use super::Object;
use crate::Result;
use crate::format::{Target, base_target};
use crate::sys::gl::{Gl, Setting, State};

/// Makes `level` the base level of the texture that is bound to `target`, while `state` lasts.
pub fn set_base(gl: Gl, state: &mut State, target: GLenum, level: GLint) -> Result<()> {
    if is_above_maximum(gl, target, level)? {
        state.set(Setting::TextureParameter(target, gl::TEXTURE_MAX_LEVEL), level as GLuint)?;
    }
    state.set(Setting::TextureParameter(target, gl::TEXTURE_BASE_LEVEL), level as GLuint)
}

/// Whether `object`, which is bound, is a level below the base or above the maximum.
pub fn is_out_of_range(gl: Gl, object: Object) -> Result<bool> {
    let Object::Texture { target, level, .. } = object else { return Ok(false) };
    if !gl.since(0, 30) || Target::find(target)?.is_multisample() {
        return Ok(false);
    }
    let target = base_target(target);
    Ok(level < gl.texture_parameter(target, gl::TEXTURE_BASE_LEVEL)?
        || is_above_maximum(gl, target, level)?)
}

/// State under which `object`, which is bound, can be attached to a framebuffer. GL allows that only
/// from the base level to the maximum. Below the base, NVIDIA's driver reads zeros and reports no error.
pub fn attachable(gl: Gl, object: Object) -> Result<State> {
    let mut state = State::new(gl);
    if let Object::Texture { target, level, .. } = object
        && is_out_of_range(gl, object)?
    {
        set_base(gl, &mut state, base_target(target), level)?;
    }
    Ok(state)
}

fn is_above_maximum(gl: Gl, target: GLenum, level: GLint) -> Result<bool> {
    Ok(level > 0 && level > gl.texture_parameter(target, gl::TEXTURE_MAX_LEVEL)?)
}
