//! Images: those on a shared buffer, and those that are something else to the driver.

use std::ffi::c_void;

use clgl_core::format::{CL_DEPTH_STENCIL, Format};
use opencl_sys::*;

use super::objects::{self, DEPTH_IMAGES};
use super::reply::{Reply, StatusOut, created, put_list, status, unknown_query};
use crate::context::Context;
use crate::device::Depth;
use crate::driver;
use crate::gl::{Source, depth_carrier};
use crate::handle::{Handle, MemId};
use crate::memory::{self, Shape};
use crate::report::{Result, check};

install!(clCreateImage, clCreateImageWithProperties, clGetImageInfo, clGetSupportedImageFormats);

fn depth_of(context: cl_context) -> Depth {
    Context::find(context.into()).map_or(Depth::Missing, |context| context.images.depth)
}

/// Creates an image with `call`, which gets the format for the driver.
///
/// # Safety
/// `format` and `description` are null or readable.
unsafe fn create(
    context: cl_context,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    call: impl FnOnce(*const cl_image_format, *mut cl_int) -> cl_mem,
) -> Result<MemId> {
    // SAFETY: as documented above, and a format is an order and a type.
    let (Some(&given), Some(description)) =
        (unsafe { (format.cast::<[cl_uint; 2]>().as_ref(), description.as_ref()) })
    else {
        return driver::create(|code| call(format, code));
    };
    objects::check_parent(description.buffer, CL_INVALID_IMAGE_DESCRIPTOR)?;
    if given[0] == CL_DEPTH_STENCIL && depth_of(context) != Depth::Missing {
        refuse!(CL_IMAGE_FORMAT_NOT_SUPPORTED, "a CL_DEPTH_STENCIL image can only come from GL");
    }
    let is_emulated = matches!(given, [CL_DEPTH, CL_FLOAT | CL_UNORM_INT16])
        && matches!(description.image_type, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY)
        && depth_of(context) == Depth::Layer;
    let format = if is_emulated { depth_carrier(given, Depth::Layer).0 } else { given };
    let image = driver::create(|code| call(format.as_ptr().cast(), code))?;
    if is_emulated {
        DEPTH_IMAGES.enter(image, ());
    }
    Ok(objects::derive(image, description.buffer))
}

macro_rules! create_image {
    ($function:ident($($properties:ident)?)) => {
        unsafe extern "system" fn $function(
            context: cl_context,
            $($properties: *const cl_mem_properties,)?
            flags: cl_mem_flags,
            format: *const cl_image_format,
            description: *const cl_image_desc,
            host: *mut c_void,
            out: StatusOut,
        ) -> cl_mem {
            let call = |format, code| {
                forward!($function(context, $($properties,)? flags, format, description, host, code))
            };
            // SAFETY: OpenCL demands what `create` does.
            created(stringify!($function), out, || unsafe { create(context, format, description, call) })
        }
    };
}

create_image!(clCreateImage());
create_image!(clCreateImageWithProperties(properties));

query!(clGetImageInfo => |mem: MemId, name, reply: Reply| {
    let info = next!(clGetImageInfo);
    match objects::shared(mem).map(|object| object.source) {
        Some(source) if source.kernel_only().is_some() => describe(source, name, reply),
        // The buffer under a buffer texture is the layer's own.
        Some(_) if name == CL_IMAGE_BUFFER => {
            mem.info_from::<MemId>(info, name).and_then(|_| reply.one(0usize))
        }
        _ if name == CL_IMAGE_FORMAT && DEPTH_IMAGES.get(mem).is_some() => {
            let [_, ty] = mem.info_from::<[cl_uint; 2]>(info, name)?;
            reply.one([CL_DEPTH, ty])
        }
        _ => reply.forward_to(info, mem, name),
    }
});

/// Answers for an image whose texels the driver holds in another form.
fn describe(source: Source, name: cl_image_info, reply: Reply) -> Result {
    let Shape { kind, format, region: [width, height, layers], element } = source.shape;
    let if_array = |value: usize| if kind == CL_MEM_OBJECT_IMAGE2D_ARRAY { value } else { 0 };
    match name {
        CL_IMAGE_FORMAT => reply.one(format),
        CL_IMAGE_ELEMENT_SIZE => reply.one(element),
        CL_IMAGE_ROW_PITCH => reply.one(element * width),
        CL_IMAGE_SLICE_PITCH => reply.one(if_array(element * width * height)),
        CL_IMAGE_WIDTH => reply.one(width),
        CL_IMAGE_HEIGHT => reply.one(height),
        CL_IMAGE_ARRAY_SIZE => reply.one(if_array(layers)),
        CL_IMAGE_DEPTH | CL_IMAGE_BUFFER => reply.one(0usize),
        CL_IMAGE_NUM_MIP_LEVELS => reply.one(0u32),
        CL_IMAGE_NUM_SAMPLES => reply.one(source.samples as cl_uint),
        _ => unknown_query(name),
    }
}

unsafe extern "system" fn clGetSupportedImageFormats(
    context: cl_context,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    capacity: cl_uint,
    list: *mut cl_image_format,
    count: *mut cl_uint,
) -> cl_int {
    status("clGetSupportedImageFormats", || {
        check(forward!(clGetSupportedImageFormats(context, flags, kind, capacity, list, count)))?;
        let depth = depth_of(context);
        if depth == Depth::Missing
            || !matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY)
        {
            return Ok(());
        }
        let real = memory::formats(context.into(), flags, kind)?;
        let is_ours = |&[order, _]: &[cl_uint; 2]| {
            order == CL_DEPTH_STENCIL || order == CL_DEPTH && depth == Depth::Layer
        };
        let known = Format::ALL.iter().filter_map(|format| format.cl).map(<[_; 2]>::from);
        let ours = known.filter(|it| is_ours(it) && real.contains(&depth_carrier(*it, depth).0));
        let formats: Vec<_> = real.iter().copied().filter(|it| !is_ours(it)).chain(ours).collect();
        // SAFETY: OpenCL demands what `put_list` does.
        unsafe { put_list(&formats, capacity, list.cast(), count) };
        Ok(())
    })
}
