//! Sharing through `cl_khr_egl_image`.

use std::collections::BTreeSet;
use std::ffi::{c_int, c_uint};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clgl_abi::extension::{cl_context, cl_device_type, cl_mem, cl_mem_flags};
use clgl_abi::report;
use clgl_core::guard;
use clgl_helpers::opencl::{self, DeviceType, Memory};
use clgl_helpers::sharing::Object;
use clgl_helpers::{Context, EglImage, Error, format, gl};

use crate::handles::{borrow, choice};

/// An EGL image of a GL object, with OpenCL's view of it.
pub struct clgl_egl_image {
    memory: Memory,
    // After the memory object, which must go first.
    _image: EglImage,
}

/// The `cl_mem` of each. OpenCL has no query that tells them from GL's objects.
fn memories() -> MutexGuard<'static, BTreeSet<usize>> {
    static MEMORIES: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    MEMORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn is_one(memory: cl_mem) -> bool {
    memories().contains(&memory.addr())
}

/// Makes an OpenCL context on the first device of `device_type` that has `cl_khr_egl_image`. The
/// caller releases it. A failure returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn clgl_egl_context(device_type: cl_device_type) -> cl_context {
    report("clgl_egl_context", DeviceType(device_type), null_mut(), || {
        Ok(opencl::Context::new(choice(device_type)?.device_with("cl_khr_egl_image")?)?.into_raw())
    })
}

/// Makes an EGL image of an object in the current GL context, and shares it with `context`.
/// `target` is `GL_TEXTURE_2D`, a cube face, `GL_TEXTURE_3D` with its `slice`, or `GL_RENDERBUFFER`.
/// A failure returns NULL.
///
/// # Safety
/// `context` is valid, or NULL. The GL context outlasts the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_egl_image_create(
    context: cl_context,
    flags: cl_mem_flags,
    target: c_uint,
    name: c_uint,
    level: c_int,
    slice: usize,
) -> *mut clgl_egl_image {
    let arguments = format!("{} {name}, level {level}, slice {slice}", format::name(target));
    report("clgl_egl_image_create", arguments, null_mut(), || {
        let object = match (target, level) {
            (gl::RENDERBUFFER, 0) => Object::Renderbuffer(name),
            (gl::RENDERBUFFER, _) => return Err(Error::invalid("a renderbuffer has no levels")),
            _ => Object::Texture { target, name, level },
        };
        // SAFETY: the caller's promises.
        let (context, gl) = unsafe { (borrow(context)?, Context::borrow_current()?) };
        let image = EglImage::of_slice(&gl, object, slice)?;
        let memory = image.share(&context, flags)?;
        memories().insert(memory.raw().addr());
        Ok(Box::into_raw(Box::new(clgl_egl_image { memory, _image: image })))
    })
}

/// The OpenCL image, which stays `image`'s. `clgl_kernel_run` takes it as `shared`; other commands
/// need `clEnqueueAcquireEGLObjectsKHR`. Of NULL, it is NULL.
///
/// # Safety
/// `image` is from `clgl_egl_image_create`, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_egl_image_memory(image: *const clgl_egl_image) -> cl_mem {
    // SAFETY: the caller's promise.
    unsafe { image.as_ref() }.map_or(null_mut(), |image| image.memory.raw())
}

/// Releases the OpenCL image and destroys the EGL image. The GL object stays.
///
/// # Safety
/// `image` is from `clgl_egl_image_create` on this thread and is not used again, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_egl_image_destroy(image: *mut clgl_egl_image) {
    if !image.is_null() {
        guard("clgl_egl_image_destroy", (), || {
            // SAFETY: the caller's promise.
            let image = unsafe { Box::from_raw(image) };
            memories().remove(&image.memory.raw().addr());
        });
    }
}
