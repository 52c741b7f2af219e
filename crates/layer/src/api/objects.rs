//! Creating memory objects from GL objects and EGL images, and asking about them.

use std::ffi::c_void;
use std::sync::Arc;

use clgl_core::format::{CUBE_FACES, Target, name};
use clgl_core::transfer::Object as GlObject;
use opencl_sys::cl_egl::*;
use opencl_sys::*;

use super::reply::{Reply, StatusOut, created, put, status, unknown_query};
use crate::context::Context;
use crate::device::{Depth, EGL_IMAGE};
use crate::driver;
use crate::gl::{Source, Worker, finish_callers_work};
use crate::handle::{ContextId, Handle, MemId};
use crate::memory::{self, Shape};
use crate::object::{HOST_FLAGS, Object};
use crate::report::{Refusal, Result, check};
use crate::table::Table;

const KERNEL_ACCESS: [cl_mem_flags; 4] =
    [0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY];

/// The shared objects, and the sub-buffers and images that were made on them.
static OBJECTS: Table<MemId, Arc<Object>> = Table::new();
/// The shared objects with flags of 0 that no release has named yet.
pub static FLAGLESS: Table<MemId, Arc<Object>> = Table::new();
/// What keeps their contexts. A copy in flight holds its object, and must not hold the context.
static CONTEXTS: Table<MemId, Arc<Context>> = Table::new();
/// The colour images that stand for `CL_DEPTH` ones, shared or not.
pub static DEPTH_IMAGES: Table<MemId, ()> = Table::new();

install!(
    clCreateFromGLBuffer,
    clCreateFromGLTexture,
    clCreateFromGLTexture2D,
    clCreateFromGLTexture3D,
    clCreateFromGLRenderbuffer,
    clCreateFromEGLImageKHR,
    clCreateSubBuffer,
    clGetGLObjectInfo,
    clGetGLTextureInfo,
    clGetMemObjectInfo,
    clRetainMemObject,
    clReleaseMemObject,
);

counted!(DEPTH_IMAGES, FLAGLESS, OBJECTS, CONTEXTS: clRetainMemObject, clReleaseMemObject);

/// The shared object whose bytes `mem` addresses.
pub fn underlying(mem: MemId) -> Option<Arc<Object>> {
    OBJECTS.get(mem)
}

/// The shared object that `mem` is.
pub fn shared(mem: MemId) -> Option<Arc<Object>> {
    underlying(mem).filter(|object| object.memory.handle == mem)
}

/// The other shared objects that may have bytes in common with `object`.
pub fn aliases(object: &Arc<Object>) -> Vec<Arc<Object>> {
    OBJECTS.select(|other| other.source.store == object.source.store && !Arc::ptr_eq(other, object))
}

pub fn context_of(mem: MemId) -> Result<ContextId> {
    mem.info(CL_MEM_CONTEXT)
        .map_err(|_| Refusal::new(CL_INVALID_MEM_OBJECT, "that is no valid memory object"))
}

/// Shares a GL object, or leaves that to the driver's own function, `native`.
fn create(
    context: cl_context,
    flags: cl_mem_flags,
    request: Result<GlObject>,
    native: impl FnOnce(*mut cl_int) -> cl_mem,
) -> Result<MemId> {
    let Some(context) = Context::for_gl(context.into())? else {
        return driver::create(native);
    };
    if !KERNEL_ACCESS.contains(&flags) {
        refuse!(CL_INVALID_VALUE, "flags {flags:#x} are not read-only, write-only or read-write");
    }
    let request = request?;
    if let GlObject::Texture { target, .. } = request
        && Target::find(target)?.is_multisample()
        && !context.images.multisample
    {
        refuse!(CL_INVALID_VALUE, "{} needs cl_khr_gl_msaa_sharing", name(target));
    }
    let worker = Arc::clone(context.gl_worker()?);
    // Programs share what they have only just made, which another context may not see yet.
    if worker.home.is_gl_current() {
        finish_callers_work();
    }
    let images = context.images;
    let source = worker.call(move |gl| Source::inspect(gl, request, images))?;
    share(context, &worker, flags, source)
}

/// Makes the memory object for `source`, which belongs to `worker`.
fn share(
    context: Arc<Context>,
    worker: &Arc<Worker>,
    flags: cl_mem_flags,
    source: Source,
) -> Result<MemId> {
    let (Shape { kind, format, .. }, is_gl) = (source.carrier, source.egl_image.is_none());
    // Asked first, since some drivers abort on a format that they do not know.
    let is_known = kind == CL_MEM_OBJECT_BUFFER
        || memory::formats(context.handle, CL_MEM_READ_ONLY, kind)
            .is_ok_and(|it| it.contains(&format));
    let made = match is_known {
        true => Object::new(context.handle, Arc::clone(worker), flags, source),
        false => Err(Refusal { code: CL_IMAGE_FORMAT_NOT_SUPPORTED, cause: None }),
    };
    let object = match made.inspect_err(|_| worker.close(source)) {
        Ok(object) => Arc::new(object),
        Err(Refusal { code: CL_IMAGE_FORMAT_NOT_SUPPORTED, .. }) => {
            let code = if is_gl {
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
            } else {
                CL_IMAGE_FORMAT_NOT_SUPPORTED
            };
            refuse!(code, "the device lacks the OpenCL format of {source}")
        }
        Err(Refusal { code, .. }) => {
            refuse!(code, "the device has no room for {source}, of size {:?}", source.shape.region)
        }
    };
    for other in aliases(&object) {
        object.note_alias();
        if other.note_alias()
            && let Err(refusal) = Arc::clone(&other.worker).call(move |gl| other.keep_original(gl))
        {
            refusal.logged("an acquired object could not be read");
        }
    }
    let mem = object.memory.handle;
    if flags == 0 && is_gl {
        FLAGLESS.enter(mem, Arc::clone(&object));
    }
    if source.shape.format[0] == CL_DEPTH && context.images.depth == Depth::Layer {
        DEPTH_IMAGES.enter(mem, ());
    }
    OBJECTS.enter(mem, object);
    CONTEXTS.enter(mem, context);
    Ok(mem)
}

pub unsafe extern "system" fn clCreateFromEGLImageKHR(
    context: cl_context,
    display: CLeglDisplayKHR,
    image: CLeglImageKHR,
    flags: cl_mem_flags,
    list: *const cl_egl_image_properties_khr,
    out: StatusOut,
) -> cl_mem {
    created("clCreateFromEGLImageKHR", out, || {
        let Some(ours) = Context::for_egl(context.into(), EGL_IMAGE)? else {
            return driver::create(|code| {
                forward!(clCreateFromEGLImageKHR(context, display, image, flags, list, code))
            });
        };
        if !KERNEL_ACCESS.contains(&(flags & !HOST_FLAGS)) || (flags & HOST_FLAGS).count_ones() > 1
        {
            refuse!(
                CL_INVALID_VALUE,
                "flags {flags:#x} are more than one access for kernels and one for the host"
            );
        }
        // SAFETY: OpenCL demands null, or a list that ends with 0.
        if let Some(name) = unsafe { list.as_ref() }.filter(|&&name| name != 0) {
            refuse!(CL_INVALID_VALUE, "the property {name:#x} is not defined for EGL images");
        }
        let (display, image) = (display as usize, image as usize);
        let worker = ours.egl_worker(display, EGL_IMAGE)?;
        let source = worker.call(move |gl| Source::open(gl, display, image))?;
        share(ours, &worker, flags, source)
    })
}

macro_rules! from_name {
    ($function:ident, $request:path) => {
        pub unsafe extern "system" fn $function(
            context: cl_context,
            flags: cl_mem_flags,
            name: cl_GLuint,
            out: StatusOut,
        ) -> cl_mem {
            let native = |code| forward!($function(context, flags, name, code));
            created(stringify!($function), out, || {
                create(context, flags, Ok($request(name)), native)
            })
        }
    };
}

from_name!(clCreateFromGLBuffer, GlObject::Buffer);
from_name!(clCreateFromGLRenderbuffer, GlObject::Renderbuffer);

macro_rules! from_texture {
    ($function:ident, $takes:expr) => {
        pub unsafe extern "system" fn $function(
            context: cl_context,
            flags: cl_mem_flags,
            target: cl_GLenum,
            level: cl_GLint,
            texture: cl_GLuint,
            out: StatusOut,
        ) -> cl_mem {
            let native = |code| forward!($function(context, flags, target, level, texture, code));
            let request = || match $takes(target) {
                true => Ok(GlObject::Texture { name: texture, target, level }),
                false => refuse!(CL_INVALID_VALUE, "{} is no target to share", name(target)),
            };
            created(stringify!($function), out, || create(context, flags, request(), native))
        }
    };
}

from_texture!(clCreateFromGLTexture, |target| {
    GlObject::Texture { target, name: 0, level: 0 }.opencl_types().is_some()
});
from_texture!(clCreateFromGLTexture2D, |target| {
    matches!(target, gl::TEXTURE_2D | gl::TEXTURE_RECTANGLE) || CUBE_FACES.contains(&target)
});
from_texture!(clCreateFromGLTexture3D, |target| target == gl::TEXTURE_3D);

/// Notes that `mem` addresses the bytes of `parent`, if that is shared.
pub fn derive(mem: MemId, parent: cl_mem) -> MemId {
    if let Some((object, context)) = underlying(parent.into()).zip(CONTEXTS.get(parent.into())) {
        OBJECTS.enter(mem, object);
        CONTEXTS.enter(mem, context);
    }
    mem
}

/// To the driver a multisample image is a buffer, on which it would make other objects.
pub fn check_parent(parent: cl_mem, code: cl_int) -> Result {
    if shared(parent.into()).is_some_and(|object| object.source.samples > 0) {
        refuse!(code, "no object can be made on a multisample image");
    }
    Ok(())
}

unsafe extern "system" fn clCreateSubBuffer(
    buffer: cl_mem,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: *const c_void,
    out: StatusOut,
) -> cl_mem {
    created("clCreateSubBuffer", out, || {
        check_parent(buffer, CL_INVALID_MEM_OBJECT)?;
        let call = |code| forward!(clCreateSubBuffer(buffer, flags, kind, region, code));
        Ok(derive(driver::create(call)?, buffer))
    })
}

/// The shared object that a query is about, or `None` if the driver's own sharing should answer.
fn queried(mem: MemId) -> Result<Option<Arc<Object>>> {
    match shared(mem) {
        Some(object) if object.source.egl_image.is_none() => Ok(Some(object)),
        None if matches!(Context::for_gl(context_of(mem)?), Ok(None)) => Ok(None),
        _ => refuse!(CL_INVALID_GL_OBJECT, "the memory object was not created from a GL object"),
    }
}

pub unsafe extern "system" fn clGetGLObjectInfo(
    mem: cl_mem,
    kind: *mut cl_gl_object_type,
    name: *mut cl_GLuint,
) -> cl_int {
    status("clGetGLObjectInfo", || {
        let Some(object) = queried(mem.into())? else {
            return check(forward!(clGetGLObjectInfo(mem, kind, name)));
        };
        let (GlObject::Buffer(number)
        | GlObject::Renderbuffer(number)
        | GlObject::Texture { name: number, .. }) = object.source.object;
        // SAFETY: OpenCL demands that each is null or writable.
        unsafe {
            put(kind, object.source.kind);
            put(name, number);
        }
        Ok(())
    })
}

query!(clGetGLTextureInfo => |mem: MemId, name, reply: Reply| {
    let Some(source) = queried(mem)?.map(|object| object.source) else {
        return reply.forward_to(next!(clGetGLTextureInfo), mem, name);
    };
    let GlObject::Texture { target, level, .. } = source.object else {
        refuse!(CL_INVALID_GL_OBJECT, "{source} is no texture");
    };
    let has_samples = || CONTEXTS.get(mem).is_some_and(|context| context.images.multisample);
    match name {
        _ if reply.asks_for_nothing() => refuse!(CL_INVALID_VALUE, "the answer has no place to go"),
        CL_GL_TEXTURE_TARGET => reply.one(target),
        CL_GL_MIPMAP_LEVEL => reply.one(level),
        CL_GL_NUM_SAMPLES if has_samples() => reply.one(source.samples.max(1) as cl_int),
        _ => unknown_query(name),
    }
});

query!(clGetMemObjectInfo => |mem: MemId, name, reply: Reply| {
    match (shared(mem).as_deref(), name) {
        (Some(Object { flags, .. }), CL_MEM_FLAGS) if flags & HOST_FLAGS != 0 => reply.one(*flags),
        (Some(Object { source, .. }), CL_MEM_TYPE) => reply.one(source.shape.kind),
        (Some(Object { source, .. }), CL_MEM_SIZE) if source.kernel_only().is_some() => {
            reply.one(source.shape.bytes() * source.samples.max(1))
        }
        // The buffer under a buffer texture is the layer's own. Intel's runtime would give its address.
        (Some(_), CL_MEM_ASSOCIATED_MEMOBJECT | CL_MEM_HOST_PTR) => reply.one(0usize),
        _ => reply.forward(mem, name),
    }
});
