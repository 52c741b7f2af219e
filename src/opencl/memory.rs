//! Buffers and images.

use std::ptr::null_mut;

use clgl_core::format::volume;
use clgl_core::sys::cl::{api, name};
use opencl_sys::*;

use super::call::{access, call, make, value};
use super::context::Context;
use super::handle::{Handle, Kind};
use crate::{Error, Format, Layout, Result};

/// An image's format and extent, as OpenCL sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    /// The channel order and type.
    pub format: (u32, u32),
    /// The region that covers it, with array layers as the last side.
    pub size: [usize; 3],
}

impl ImageShape {
    /// How its texels lie in host memory; `None` for a format that GL does not have.
    pub fn layout(&self) -> Option<Layout> {
        Format::ALL.iter().find(|format| format.cl == Some(self.format)).map(|format| format.layout)
    }
}

/// The properties that hold the sides of an image of type `kind`.
fn sides(kind: cl_mem_object_type) -> Option<&'static [cl_image_info]> {
    Some(match kind {
        CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => &[CL_IMAGE_WIDTH],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE],
        CL_MEM_OBJECT_IMAGE2D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE],
        CL_MEM_OBJECT_IMAGE3D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH],
        _ => return None,
    })
}

/// The description of an image. A field that its type does not use is 0, since some drivers read it.
#[track_caller]
fn describe(kind: cl_mem_object_type, size: [usize; 3], buffer: cl_mem) -> Result<cl_image_desc> {
    let Some(used) = sides(kind) else {
        return Err(Error::invalid(format!("{} is no type of image", name(kind))));
    };
    if size.contains(&0) || size[used.len()..].iter().any(|&side| side != 1) {
        let (kind, count) = (name(kind), used.len());
        return Err(Error::invalid(format!(
            "a {kind} has {count} sides above 0 and the rest 1, but the size is {size:?}"
        )));
    }
    let side = |property| used.iter().position(|&it| it == property).map_or(0, |axis| size[axis]);
    Ok(cl_image_desc {
        image_type: kind,
        image_width: side(CL_IMAGE_WIDTH),
        image_height: side(CL_IMAGE_HEIGHT),
        image_depth: side(CL_IMAGE_DEPTH),
        image_array_size: side(CL_IMAGE_ARRAY_SIZE),
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer,
    })
}

/// A buffer or an image, released on drop. Of its `flags`, only the three for access count.
///
/// ```
/// use clgl_helpers::cl::*;
/// use clgl_helpers::opencl::{Choice, Context, ImageShape, Memory};
///
/// let context = Context::new(Choice::from_env()?.device()?)?;
/// let shape = ImageShape { format: (CL_RGBA, CL_UNORM_INT8), size: [2, 3, 1] };
/// let image = Memory::image(&context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, shape, &[0; 24])?;
/// assert_eq!(image.shape()?, Some(shape));
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
pub struct Memory {
    pub(super) handle: Handle,
    /// Whether it is acquired and released as an EGL image.
    pub(super) is_egl: bool,
}

// SAFETY: every OpenCL call on a memory object is thread-safe.
unsafe impl Send for Memory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memory {}

impl Memory {
    /// # Safety
    /// `raw` is one reference to a memory object that was made from `parent`.
    pub(super) unsafe fn made_from(parent: &Handle, raw: cl_mem) -> Self {
        // SAFETY: the caller's promise.
        Self { handle: unsafe { parent.child(&Kind::MEMORY, raw) }, is_egl: false }
    }

    /// A buffer that holds `data`.
    #[track_caller]
    pub fn buffer(context: &Context, flags: cl_mem_flags, data: &[u8]) -> Result<Self> {
        let (flags, size, from) = (access_only(flags), data.len(), data.as_ptr().cast_mut().cast());
        // SAFETY: the context is valid, and `data` is only read, during the call.
        unsafe {
            let raw = make!(
                clCreateBuffer(context.raw(), flags | CL_MEM_COPY_HOST_PTR, size, from),
                "{}, {size} bytes",
                access(flags)
            )?;
            Ok(Self::made_from(&context.0, raw))
        }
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
        let description = describe(kind, shape.size, null_mut())?;
        if shape.layout().map(|layout| layout.image_bytes(shape.size)).transpose()?
            != Some(data.len())
        {
            return Err(Error::invalid(format!("{} bytes do not fill the image", data.len())));
        }
        if kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            let buffer = Self::buffer(context, flags, data)?;
            return buffer.as_image(context, shape.format, shape.size[0]);
        }
        // SAFETY: `data` fills the image that is described.
        unsafe { Self::create_image(context, access_only(flags), shape, description, Some(data)) }
    }

    /// A 1D image of `width` texels over this buffer, with its access. The image keeps the buffer.
    #[track_caller]
    pub fn as_image(&self, context: &Context, format: (u32, u32), width: usize) -> Result<Self> {
        let shape = ImageShape { format, size: [width, 1, 1] };
        let description = describe(CL_MEM_OBJECT_IMAGE1D_BUFFER, shape.size, self.raw())?;
        if self.kind()? != CL_MEM_OBJECT_BUFFER
            || self.value::<usize>(CL_MEM_CONTEXT)? != context.raw() as usize
        {
            return Err(Error::invalid("the object is no buffer of that context"));
        }
        let needed = shape.layout().map(|layout| layout.image_bytes(shape.size)).transpose()?;
        if needed > Some(self.bytes()?) {
            return Err(Error::invalid(format!("the buffer is too small for {width} texels")));
        }
        // SAFETY: the buffer is valid.
        unsafe { Self::create_image(context, 0, shape, description, None) }
    }

    /// A buffer that is `size` bytes of this one from `origin` on, with its access.
    #[track_caller]
    pub fn sub_buffer(&self, origin: usize, size: usize) -> Result<Self> {
        let region = cl_buffer_region { origin, size };
        // SAFETY: the object is valid, and the region outlives the call.
        unsafe {
            let (kind, region) = (CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast());
            let raw = make!(
                clCreateSubBuffer(self.raw(), 0, kind, region),
                "{self:?}, {size} bytes from {origin}"
            )?;
            Ok(Self::made_from(&self.handle, raw))
        }
    }

    /// # Safety
    /// `data` fills the image of `description`, whose buffer is null or valid.
    #[track_caller]
    unsafe fn create_image(
        context: &Context,
        flags: cl_mem_flags,
        ImageShape { format: (order, ty), size }: ImageShape,
        description: cl_image_desc,
        data: Option<&[u8]>,
    ) -> Result<Self> {
        let format = cl_image_format { image_channel_order: order, image_channel_data_type: ty };
        let (copy, from) = data.map_or((0, null_mut()), |data| {
            (CL_MEM_COPY_HOST_PTR, data.as_ptr().cast_mut().cast())
        });
        // SAFETY: the context is valid, the data is only read, and the caller vouches for the rest.
        unsafe {
            let raw = make!(
                clCreateImage(context.raw(), flags | copy, &format, &description, from),
                "{}, {} {}, {} of {size:?}",
                access(flags),
                name(order),
                name(ty),
                name(description.image_type)
            )?;
            Ok(Self::made_from(&context.0, raw))
        }
    }

    /// Takes over one reference to an object from C. If it is shared, a queue acquires it as a GL object.
    ///
    /// # Safety
    /// `raw` is a valid memory object, and a GL context that its own context shares with outlasts it.
    pub unsafe fn from_raw(raw: cl_mem) -> Self {
        // SAFETY: the caller's promise.
        Self { handle: unsafe { Handle::new(&Kind::MEMORY, raw) }, is_egl: false }
    }

    /// The `cl_mem`, still owned by `self`.
    pub fn raw(&self) -> cl_mem {
        self.handle.raw
    }

    /// The `cl_mem`, for the caller to release.
    pub fn into_raw(self) -> cl_mem {
        self.handle.into_raw()
    }

    /// A property, such as `CL_MEM_FLAGS` as a `u64`.
    #[track_caller]
    pub fn value<T: bytemuck::Pod>(&self, property: cl_mem_info) -> Result<T> {
        // SAFETY: the object is valid.
        unsafe { value(("clGetMemObjectInfo", api::clGetMemObjectInfo()?), self.raw(), property) }
    }

    /// A property of an image, such as `CL_IMAGE_WIDTH` as a `usize`.
    #[track_caller]
    pub fn image_value<T: bytemuck::Pod>(&self, property: cl_image_info) -> Result<T> {
        // SAFETY: the object is valid.
        unsafe { value(("clGetImageInfo", api::clGetImageInfo()?), self.raw(), property) }
    }

    /// Its `CL_MEM_TYPE`.
    #[track_caller]
    pub fn kind(&self) -> Result<cl_mem_object_type> {
        self.value(CL_MEM_TYPE)
    }

    /// The format and extent; `None` for a buffer.
    #[track_caller]
    pub fn shape(&self) -> Result<Option<ImageShape>> {
        let kind = self.kind()?;
        let used = match sides(kind) {
            Some(used) => used,
            None if kind == CL_MEM_OBJECT_BUFFER => return Ok(None),
            None => {
                return Err(Error::bad_answer(
                    "clGetMemObjectInfo",
                    format_args!("the type {kind:#x}"),
                ));
            }
        };
        let mut size = [1; 3];
        for (side, &property) in size.iter_mut().zip(used) {
            *side = self.image_value(property)?;
        }
        if size.contains(&0) || volume(size, 1).is_err() {
            return Err(Error::bad_answer("clGetImageInfo", format_args!("the size {size:?}")));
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

    /// The size of a texel of an image of `shape`. Host memory is sized by it, so it must fit the format.
    #[track_caller]
    pub(super) fn texel_bytes(&self, shape: ImageShape) -> Result<usize> {
        let bytes: usize = self.image_value(CL_IMAGE_ELEMENT_SIZE)?;
        match shape.layout().and_then(Layout::texel_bytes) {
            Some(known) if known == bytes => Ok(bytes),
            None if (1..=16).contains(&bytes) => Ok(bytes),
            _ => {
                let (order, ty) = (name(shape.format.0), name(shape.format.1));
                let answer = format_args!("{bytes} bytes for a texel of {order} {ty}");
                Err(Error::bad_answer("clGetImageInfo", answer))
            }
        }
    }

    /// The size of the contents without padding.
    #[track_caller]
    pub fn bytes(&self) -> Result<usize> {
        match self.shape()? {
            Some(shape) => volume(shape.size, self.texel_bytes(shape)?),
            None => self.value(CL_MEM_SIZE),
        }
    }
}

fn access_only(flags: cl_mem_flags) -> cl_mem_flags {
    flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
}

/// A clone is the same OpenCL object, retained.
impl Clone for Memory {
    fn clone(&self) -> Self {
        // SAFETY: the object is valid, and the new reference is the clone's.
        let retained = || unsafe {
            call!(clRetainMemObject(self.raw()), "{self:?}")?;
            Result::<_>::Ok(Self {
                is_egl: self.is_egl,
                ..Self::made_from(&self.handle, self.raw())
            })
        };
        retained().expect("a valid object can be retained")
    }
}

/// Shows its handle.
impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.handle.fmt(f)
    }
}
