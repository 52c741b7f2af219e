//! Buffers and images, our own or shared with GL.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use clgl_core::sys::cl::api;
use clgl_core::transfer::Object;
use gl::types::{GLenum, GLint, GLuint};
use opencl_sys::*;

use super::{Context, Platform};
use crate::{Error, Format, Result};

type FromName = unsafe extern "system" fn(cl_context, cl_mem_flags, GLuint, *mut cl_int) -> cl_mem;
type FromTexture = unsafe extern "system" fn(
    cl_context,
    cl_mem_flags,
    GLenum,
    GLint,
    GLuint,
    *mut cl_int,
) -> cl_mem;

/// A function of `cl_khr_gl_sharing`.
///
/// # Safety
/// `F` is the type that the extension gives the function `name`.
#[track_caller]
pub(super) unsafe fn sharing_function<F: Copy>(platform: Platform, name: &CStr) -> Result<F> {
    // SAFETY: the caller vouches for the type, which is a pointer like the address.
    Ok(unsafe { std::mem::transmute_copy(&platform.function(name)?) })
}

/// An image's format and extent, as OpenCL sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    /// The channel order and type.
    pub format: (u32, u32),
    /// The region that covers it, with array layers as the last side.
    pub size: [usize; 3],
}

/// A buffer or an image, released on drop. Of its `flags`, only the three for access count.
#[derive(Debug)]
pub struct Memory(cl_mem);

// SAFETY: every OpenCL call on a memory object is thread-safe.
unsafe impl Send for Memory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memory {}

impl Memory {
    /// A buffer that holds `data`.
    #[track_caller]
    pub fn buffer(context: &Context, flags: cl_mem_flags, data: &[u8]) -> Result<Self> {
        let (create, from) = (api::clCreateBuffer()?, data.as_ptr().cast_mut().cast());
        let flags = access_only(flags) | CL_MEM_COPY_HOST_PTR;
        // SAFETY: the context is valid, and `data` is only read, during the call.
        let make = |status| unsafe { create(context.raw(), flags, data.len(), from, status) };
        api::create("clCreateBuffer", make).map(Self)
    }

    /// An image of type `kind` that holds `data`, which has no padding.
    #[track_caller]
    pub fn image(
        context: &Context,
        flags: cl_mem_flags,
        kind: cl_mem_object_type,
        shape: ImageShape,
        data: &[u8],
    ) -> Result<Self> {
        let known = Format::ALL.iter().find(|format| format.cl == Some(shape.format));
        if known.map(|format| format.layout.image_bytes(shape.size)).transpose()?
            != Some(data.len())
        {
            return Err(Error::invalid(format!("{} bytes do not fill the image", data.len())));
        }
        if kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            return Self::buffer(context, flags, data)?.as_image(
                context,
                shape.format,
                shape.size[0],
            );
        }
        let flags = access_only(flags) | CL_MEM_COPY_HOST_PTR;
        // SAFETY: `data` fills the image, and is only read.
        unsafe {
            Self::create_image(context, flags, kind, shape, data.as_ptr().cast_mut(), null_mut())
        }
    }

    /// A 1D image of `width` texels over this buffer, with its access. The image keeps the buffer.
    #[track_caller]
    pub fn as_image(&self, context: &Context, format: (u32, u32), width: usize) -> Result<Self> {
        let (kind, shape) =
            (CL_MEM_OBJECT_IMAGE1D_BUFFER, ImageShape { format, size: [width, 1, 1] });
        // SAFETY: the flags ask for no host memory.
        unsafe { Self::create_image(context, 0, kind, shape, null_mut(), self.0) }
    }

    /// A buffer that is `size` bytes of this one from `origin` on, with its access.
    #[track_caller]
    pub fn sub_buffer(&self, origin: usize, size: usize) -> Result<Self> {
        let (create, region) = (api::clCreateSubBuffer()?, cl_buffer_region { origin, size });
        // SAFETY: the object is valid, and the region outlives the call.
        let raw = api::create("clCreateSubBuffer", |status| unsafe {
            create(self.0, 0, CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast(), status)
        });
        raw.map(Self)
    }

    /// # Safety
    /// `data` is what `flags` make of it, and `buffer` is null or valid.
    #[track_caller]
    unsafe fn create_image(
        context: &Context,
        flags: cl_mem_flags,
        kind: cl_mem_object_type,
        shape: ImageShape,
        data: *mut u8,
        buffer: cl_mem,
    ) -> Result<Self> {
        let [width, height, depth] = shape.size;
        let format = cl_image_format {
            image_channel_order: shape.format.0,
            image_channel_data_type: shape.format.1,
        };
        let description = cl_image_desc {
            image_type: kind,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: if kind == CL_MEM_OBJECT_IMAGE1D_ARRAY { height } else { depth },
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer,
        };
        let create = api::clCreateImage()?;
        // SAFETY: the context is valid, both structures outlive the call, and the caller vouches for the rest.
        let raw = api::create("clCreateImage", |status| unsafe {
            create(context.raw(), flags, &format, &description, data.cast(), status)
        });
        raw.map(Self)
    }

    /// The driver's view of a GL object. GL must have finished making it.
    #[track_caller]
    pub fn from_gl(context: &Context, flags: cl_mem_flags, object: Object) -> Result<Self> {
        let platform = context.devices()?[0].platform()?;
        let (target, name, level) = match object {
            Object::Texture { target, name, level } => (Some(target), name, level),
            Object::Renderbuffer(name) | Object::Buffer(name) => (None, name, 0),
        };
        let (context, call) = (
            context.raw(),
            match object {
                Object::Buffer(_) => c"clCreateFromGLBuffer",
                Object::Renderbuffer(_) => c"clCreateFromGLRenderbuffer",
                Object::Texture { .. } => c"clCreateFromGLTexture",
            },
        );
        let label = call.to_str().expect("the name is ASCII");
        // SAFETY: the types are the extension's, the context is valid, and the driver checks GL names.
        let raw = unsafe {
            if let Some(target) = target {
                let create: FromTexture = sharing_function(platform, call)?;
                api::create(label, |status| create(context, flags, target, level, name, status))
            } else {
                let create: FromName = sharing_function(platform, call)?;
                api::create(label, |status| create(context, flags, name, status))
            }
        }?;
        match raw.is_null() {
            true => Err(Error::unavailable(format!("{label} succeeded, but gave no object"))),
            false => Ok(Self(raw)),
        }
    }

    /// Takes over one reference to an object from C.
    ///
    /// # Safety
    /// `raw` is a valid memory object.
    pub unsafe fn from_raw(raw: cl_mem) -> Self {
        Self(raw)
    }

    /// The `cl_mem`, still owned by `self`.
    pub fn raw(&self) -> cl_mem {
        self.0
    }

    /// A property, such as `CL_MEM_FLAGS` as a `u64`.
    #[track_caller]
    pub fn value<T: bytemuck::Pod>(&self, property: cl_mem_info) -> Result<T> {
        let get = api::clGetMemObjectInfo()?;
        // SAFETY: the object is valid, and `query_value` passes room for `n` bytes.
        let get = |n, value: *mut c_void, size| unsafe { get(self.0, property, n, value, size) };
        api::query_value("clGetMemObjectInfo", get)
    }

    /// A property of an image, such as `CL_IMAGE_WIDTH` as a `usize`.
    #[track_caller]
    pub fn image_value<T: bytemuck::Pod>(&self, property: cl_image_info) -> Result<T> {
        let get = api::clGetImageInfo()?;
        // SAFETY: the object is valid, and `query_value` passes room for `n` bytes.
        api::query_value("clGetImageInfo", |n, value, size| unsafe {
            get(self.0, property, n, value, size)
        })
    }

    /// The format and extent; `None` for a buffer.
    #[track_caller]
    pub fn shape(&self) -> Result<Option<ImageShape>> {
        let kind: cl_mem_object_type = self.value(CL_MEM_TYPE)?;
        let sides: &[_] = match kind {
            CL_MEM_OBJECT_BUFFER => return Ok(None),
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => &[CL_IMAGE_WIDTH],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE],
            CL_MEM_OBJECT_IMAGE2D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE],
            CL_MEM_OBJECT_IMAGE3D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH],
            _ => {
                return Err(Error::invalid(format!(
                    "memory of type {kind:#x} is no buffer or image"
                )));
            }
        };
        let mut size = [1; 3];
        for (side, &property) in size.iter_mut().zip(sides) {
            *side = self.image_value(property)?;
        }
        Ok(Some(ImageShape { format: self.image_value::<[u32; 2]>(CL_IMAGE_FORMAT)?.into(), size }))
    }

    /// An image's sides, or a buffer's bytes by 1 by 1.
    #[track_caller]
    pub fn size(&self) -> Result<[usize; 3]> {
        match self.shape()? {
            Some(shape) => Ok(shape.size),
            None => Ok([self.value(CL_MEM_SIZE)?, 1, 1]),
        }
    }

    /// The size of the contents without padding.
    #[track_caller]
    pub fn bytes(&self) -> Result<usize> {
        match self.shape()? {
            Some(shape) => {
                clgl_core::format::volume(shape.size, self.image_value(CL_IMAGE_ELEMENT_SIZE)?)
            }
            None => self.value(CL_MEM_SIZE),
        }
    }
}

fn access_only(flags: cl_mem_flags) -> cl_mem_flags {
    flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
}

/// The same object, retained.
impl Clone for Memory {
    fn clone(&self) -> Self {
        // SAFETY: the object is valid.
        let status = api::clRetainMemObject().map(|retain| unsafe { retain(self.0) });
        status.and_then(|status| super::check("clRetainMemObject", status)).expect("it is valid");
        Self(self.0)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the object.
        let _ = api::clReleaseMemObject().map(|release| unsafe { release(self.0) });
    }
}
