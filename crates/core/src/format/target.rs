//! The kinds of texture.

use gl::types::GLenum;
use opencl_sys::*;

use super::name;
use crate::{Error, Result};

/// The six faces of a cube map.
pub const CUBE_FACES: std::ops::RangeInclusive<GLenum> =
    gl::TEXTURE_CUBE_MAP_POSITIVE_X..=gl::TEXTURE_CUBE_MAP_NEGATIVE_Z;

/// What `target` is bound as: the cube map for one of its faces, otherwise itself.
pub fn base_target(target: GLenum) -> GLenum {
    if CUBE_FACES.contains(&target) { gl::TEXTURE_CUBE_MAP } else { target }
}

/// What GL needs to be told about one kind of texture.
#[derive(Debug)]
pub struct Target {
    /// What it is bound as.
    pub base: GLenum,
    /// The query for the bound texture.
    pub binding: GLenum,
    /// The query for the limit on each side; as many as the texture has sides.
    pub limits: &'static [GLenum],
    /// What `clGetGLObjectInfo` calls it, and the type of its image; `None` if it cannot be shared.
    pub opencl: Option<(cl_gl_object_type, cl_mem_object_type)>,
}

const fn row(base: GLenum, binding: GLenum, limits: &'static [GLenum]) -> Target {
    let opencl = match base {
        gl::TEXTURE_CUBE_MAP_ARRAY => None,
        gl::TEXTURE_1D => Some((CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D)),
        gl::TEXTURE_1D_ARRAY => Some((CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY)),
        gl::TEXTURE_BUFFER => Some((CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER)),
        gl::TEXTURE_3D => Some((CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D)),
        _ if limits.len() == 3 => Some((CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY)),
        _ => Some((CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D)),
    };
    Target { base, binding, limits, opencl }
}

const FLAT: GLenum = gl::MAX_TEXTURE_SIZE;
const CUBE: GLenum = gl::MAX_CUBE_MAP_TEXTURE_SIZE;
const LAYERS: GLenum = gl::MAX_ARRAY_TEXTURE_LAYERS;

#[rustfmt::skip]
const TARGETS: &[Target] = &[
    row(gl::TEXTURE_2D, gl::TEXTURE_BINDING_2D, &[FLAT, FLAT]),
    row(gl::TEXTURE_CUBE_MAP, gl::TEXTURE_BINDING_CUBE_MAP, &[CUBE, CUBE]),
    row(gl::TEXTURE_3D, gl::TEXTURE_BINDING_3D, &[gl::MAX_3D_TEXTURE_SIZE; 3]),
    row(gl::TEXTURE_1D, gl::TEXTURE_BINDING_1D, &[FLAT]),
    row(gl::TEXTURE_1D_ARRAY, gl::TEXTURE_BINDING_1D_ARRAY, &[FLAT, LAYERS]),
    row(gl::TEXTURE_2D_ARRAY, gl::TEXTURE_BINDING_2D_ARRAY, &[FLAT, FLAT, LAYERS]),
    row(gl::TEXTURE_RECTANGLE, gl::TEXTURE_BINDING_RECTANGLE, &[gl::MAX_RECTANGLE_TEXTURE_SIZE; 2]),
    row(gl::TEXTURE_CUBE_MAP_ARRAY, gl::TEXTURE_BINDING_CUBE_MAP_ARRAY, &[CUBE, CUBE, LAYERS]),
    row(gl::TEXTURE_BUFFER, gl::TEXTURE_BINDING_BUFFER, &[gl::MAX_TEXTURE_BUFFER_SIZE]),
    row(gl::TEXTURE_2D_MULTISAMPLE, gl::TEXTURE_BINDING_2D_MULTISAMPLE, &[FLAT, FLAT]),
    row(gl::TEXTURE_2D_MULTISAMPLE_ARRAY, gl::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, &[FLAT, FLAT, LAYERS]),
];

impl Target {
    /// The row for a target or a cube face.
    #[track_caller]
    pub fn find(target: GLenum) -> Result<&'static Self> {
        match TARGETS.iter().find(|row| row.base == base_target(target)) {
            Some(row) => Ok(row),
            None => Err(Error::invalid(format!("{} is not a texture target", name(target)))),
        }
    }

    /// How many sides it has, layers included.
    pub fn dimensions(&self) -> usize {
        self.limits.len()
    }

    /// Whether its texels have several samples.
    pub fn is_multisample(&self) -> bool {
        matches!(self.base, gl::TEXTURE_2D_MULTISAMPLE | gl::TEXTURE_2D_MULTISAMPLE_ARRAY)
    }
}
