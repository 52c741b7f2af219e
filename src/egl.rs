//! EGL's images and fences, through which `cl_khr_egl_image` and `cl_khr_egl_event` share.

use std::ffi::c_void;

use clgl_core::sys::window::EglObject;
use clgl_core::transfer::Object;
use opencl_sys::cl_mem_flags;

use crate::Result;
use crate::headless::Context;
use crate::opencl::{self, Event, Memory};

fn pointers(object: &EglObject) -> (*mut c_void, *mut c_void) {
    let (display, raw) = object.raw();
    (display as *mut c_void, raw as *mut c_void)
}

/// An EGL image of a renderbuffer, or of one level of a 2D texture, a cube face or a 3D slice. It
/// is destroyed on drop, and keeps its contents when its source is deleted.
///
/// ```
/// use clgl_helpers::sharing::Shareable;
/// use clgl_helpers::{Context, EglImage, Format, Profile, Texture, TextureDesc, cl, opencl};
///
/// let gl = Context::new(Profile::Gles3)?;
/// let texture = Texture::new(&gl, TextureDesc::new_2d(8, 8, Format::RGBA8))?;
/// let image = EglImage::new(&gl, texture.level(0).object())?;
///
/// let device = opencl::Choice::from_env()?.device()?;
/// if device.has_extension("cl_khr_egl_image")? {
///     let context = opencl::Context::new(device)?;
///     let memory = image.share(&context, cl::CL_MEM_READ_ONLY)?;
///     opencl::Queue::new(&context, device)?.acquire_after(&[&memory], &[])?.wait()?;
/// }
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct EglImage {
    image: EglObject,
    _context: Context,
}

impl EglImage {
    /// An image of `object`, which is in `context`; of a 3D texture, slice 0. It waits for GL.
    #[track_caller]
    pub fn new(context: &Context, object: Object) -> Result<Self> {
        Self::of_slice(context, object, 0)
    }

    /// An image of one slice of a 3D texture in `context`. It waits for GL.
    #[track_caller]
    pub fn of_slice(context: &Context, object: Object, slice: usize) -> Result<Self> {
        context.run("EglImage::new", |gl| {
            let image = EglObject::image(context.native()?.handles(), object, slice)?;
            gl.finish().map(|()| Self { image, _context: context.clone() })
        })
    }

    /// OpenCL's view of it, for a [`Queue`](opencl::Queue) to acquire. The device needs
    /// `cl_khr_egl_image`; the context needs no GL properties.
    #[track_caller]
    pub fn share(&self, context: &opencl::Context, flags: cl_mem_flags) -> Result<Memory> {
        // SAFETY: the image is valid. We never terminate a display, and a host keeps its own.
        unsafe { Memory::from_egl(context, flags, self.raw()) }
    }

    /// The `EGLDisplay`, and the `EGLImageKHR`, still owned by `self`.
    pub fn raw(&self) -> (*mut c_void, *mut c_void) {
        pointers(&self.image)
    }
}

/// An EGL fence after a context's commands so far, flushed, and destroyed on drop.
#[derive(Debug)]
pub struct EglFence {
    fence: EglObject,
    _context: Context,
}

impl EglFence {
    /// A new fence in `context`.
    #[track_caller]
    pub fn new(context: &Context) -> Result<Self> {
        context.run("EglFence::new", |gl| {
            let fence = EglObject::fence(context.native()?.handles())?;
            gl.flush().map(|()| Self { fence, _context: context.clone() })
        })
    }

    /// An event that completes with it, for an acquire to wait for. The device needs `cl_khr_egl_event`.
    #[track_caller]
    pub fn event(&self, context: &opencl::Context) -> Result<Event> {
        // SAFETY: the fence is valid.
        unsafe { Event::from_egl(context, self.raw()) }
    }

    /// The `EGLDisplay`, and the `EGLSyncKHR`, still owned by `self`.
    pub fn raw(&self) -> (*mut c_void, *mut c_void) {
        pointers(&self.fence)
    }
}
