//! What the specification leaves optional. Any other refusal is a failure.

use clgl_helpers::sharing::{Access, Object};
use clgl_helpers::{BufferStorage, Error, ErrorKind, Format, Result};
use opencl_sys::*;

use super::data::has_stencil;
use super::spec::{Spec, UNSIZED_RGBA, is_in_the_table};
use super::stop::{Checked, not_in_opencl, not_promised};
use super::trial::Trial;

/// Skips an object that is larger than the device's images or buffers may be.
pub fn need_size(trial: &Trial<'_>, spec: Spec) -> Checked {
    const FLAT: [u32; 2] = [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT];
    let device = trial.device();
    let bytes = spec.format().layout.image_bytes(spec.pixels_size())?;
    if bytes as u64 > device.value(CL_DEVICE_MAX_MEM_ALLOC_SIZE)? {
        return not_in_opencl(format_args!("an object of {bytes} bytes"));
    }
    let limits: &[u32] = match spec.memory_type() {
        CL_MEM_OBJECT_BUFFER => return Ok(()),
        _ if device.value::<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)? == CL_FALSE => {
            return not_in_opencl("images");
        }
        CL_MEM_OBJECT_IMAGE1D_BUFFER => &[CL_DEVICE_IMAGE_MAX_BUFFER_SIZE],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => &[FLAT[0], CL_DEVICE_IMAGE_MAX_ARRAY_SIZE],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => &[FLAT[0], FLAT[1], CL_DEVICE_IMAGE_MAX_ARRAY_SIZE],
        CL_MEM_OBJECT_IMAGE3D => &[
            CL_DEVICE_IMAGE3D_MAX_WIDTH,
            CL_DEVICE_IMAGE3D_MAX_HEIGHT,
            CL_DEVICE_IMAGE3D_MAX_DEPTH,
        ],
        _ => &FLAT,
    };
    for (side, &limit) in spec.size().into_iter().zip(limits) {
        if side > device.value(limit)? {
            return not_in_opencl(format_args!("an image with a side of {side}"));
        }
    }
    Ok(())
}

/// Skips an object that needs an extension or a size which the device lacks.
pub fn need(trial: &Trial<'_>, spec: Spec) -> Checked {
    let layout = spec.format().layout;
    if spec.samples() > 0 {
        trial.need("cl_khr_gl_msaa_sharing")?;
    }
    if layout.is_depth() {
        trial.need("cl_khr_gl_depth_images")?;
        trial.need_gl(0, 30, "depth images, which GLES 2 has only through extensions")?;
        if !matches!(spec.memory_type(), CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY) {
            return not_in_opencl("a depth image that is not 2D");
        }
        if has_stencil(layout) && matches!(spec, Spec::Renderbuffer(_)) {
            return not_in_opencl("a depth-stencil image that is no texture");
        }
    }
    need_size(trial, spec)
}

/// Whether the device lists the OpenCL format of `spec`.
pub fn has_format(trial: &Trial<'_>, spec: Spec, access: Access) -> Result<bool> {
    let formats = trial.context().formats(access.flags(), spec.memory_type())?;
    Ok(spec.format().cl.is_some_and(|format| formats.contains(&format)))
}

/// Every device with images has these, and the depth extension brings its own.
pub fn is_required(format: Format) -> bool {
    let (order, ty) = format.cl.unwrap_or_default();
    order == CL_RGBA && ![CL_SNORM_INT8, CL_SNORM_INT16].contains(&ty) || format.layout.is_depth()
}

/// What it means that `clCreateFromGL*` gave `error`.
pub fn refusal<T>(trial: &Trial<'_>, spec: Spec, access: Access, error: Error) -> Checked<T> {
    let ErrorKind::Cl { code, .. } = error.kind() else { return Err(error.into()) };
    let is_unwritable = access != Access::Read && !trial.kernels_write(spec.memory_type())?;
    match code {
        CL_INVALID_OPERATION | CL_INVALID_MIP_LEVEL
            if matches!(spec.object(0), Object::Texture { level: 1.., .. }) =>
        {
            not_in_opencl("levels above 0")
        }
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR | CL_IMAGE_FORMAT_NOT_SUPPORTED
            if (!is_required(spec.format()) || is_unwritable)
                && !has_format(trial, spec, access)? =>
        {
            not_in_opencl("a format that it lacks for plain images too")
        }
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR | CL_IMAGE_FORMAT_NOT_SUPPORTED
            if !is_in_the_table(spec.format()) =>
        {
            not_promised(Err(error.into()))
        }
        _ => Err(error.into()),
    }
}

/// Whether GL was wrong to refuse the object with `error`. Every GL has buffers and RGBA textures,
/// and desktop GL 3.2 has each colour format of the table in each kind of mutable texture.
pub fn gl_must_make(trial: &Trial<'_>, spec: Spec, error: &Error) -> bool {
    let is_known = match spec {
        Spec::Buffer { storage, .. } => matches!(storage, BufferStorage::Mutable(gl::DYNAMIC_DRAW)),
        Spec::Texture { desc, .. } if desc.is_immutable || desc.samples > 0 => false,
        Spec::Texture { desc, .. } if trial.gl().is_at_least(32, u32::MAX) => {
            desc.target != gl::TEXTURE_BUFFER
                && desc.format != Format::BGRA
                && !desc.format.layout.is_depth()
        }
        Spec::Texture { desc, .. } => desc.target == gl::TEXTURE_2D && desc.format == UNSIZED_RGBA,
        _ => false,
    };
    is_known && error.kind() != ErrorKind::OverLimit
}

/// Whether kernels can write it.
pub fn kernels_write(trial: &Trial<'_>, spec: Spec) -> Result<bool> {
    Ok(trial.kernels_write(spec.memory_type())?
        && (spec.format().internal != gl::SRGB8_ALPHA8
            || trial.device().has_extension("cl_khr_srgb_image_writes")?))
}
