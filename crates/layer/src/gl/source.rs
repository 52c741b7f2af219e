//! The GL half of a shared object. Its methods are for the worker's thread.

use std::fmt;

use clgl_core::format::{CL_DEPTH_STENCIL, Format, name, volume};
use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::Block;
use clgl_core::transfer::{self, Object, Storage};
use opencl_sys::*;

use super::depth::{self, depth_carrier};
use super::{complete, egl_image};
use crate::alias::Store;
use crate::device::ImageSupport;
use crate::memory::Shape;
use crate::quirks::shows_changes_only_to_copies;
use crate::report::Result;

/// What the buffer of a multisample image starts with: `clgl_samples_t` of `kernel/multisample.cl`.
type Description = [u32; 8];

/// A GL object, as it was when it was shared.
#[derive(Clone, Copy)]
pub struct Source {
    pub object: Object,
    pub kind: cl_gl_object_type,
    /// What the application is told that it has.
    pub shape: Shape,
    /// What the driver is asked for, which differs for depth and multisample images.
    pub carrier: Shape,
    /// Samples per texel; 0 unless it is multisampled.
    pub samples: usize,
    pub store: Store,
    /// The EGL image whose storage `object` has. Such an object is the layer's own.
    pub egl_image: Option<usize>,
    storage: Storage,
    format: Format,
}

impl Source {
    /// Checks that `object` can be shared, with the specification's error code for each way it cannot.
    pub fn inspect(gl: Gl, object: Object, images: ImageSupport) -> Result<Self> {
        let Some((kind, memory)) = object.opencl_types() else {
            refuse!(CL_INVALID_VALUE, "{object} has a target that cannot be shared");
        };
        let storage = match object {
            Object::Texture { target, name, level } => complete::level(gl, target, name, level)?,
            _ => complete::describe(gl, object)?,
        };
        let (size, samples) = (storage.size, storage.samples);
        let format = storage.format.filter(|format| format.cl.is_some());
        // A buffer texture of an unknown format has no width either.
        if storage.size.contains(&0) && (format.is_some() || memory != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        {
            refuse!(CL_INVALID_GL_OBJECT, "{object} has no storage");
        }
        if samples > 0 && kind == CL_GL_OBJECT_RENDERBUFFER {
            refuse!(CL_INVALID_OPERATION, "{object} is multisampled");
        }
        // A buffer is a row of bytes.
        let format = if memory == CL_MEM_OBJECT_BUFFER { Some(Format::R8UI) } else { format };
        let Some((format, (order, ty))) = format.and_then(|format| Some((format, format.cl?)))
        else {
            let internal = name(storage.internal_format);
            refuse!(
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "{object} is {internal}, which OpenCL lacks"
            );
        };
        if order == CL_DEPTH_STENCIL && kind == CL_GL_OBJECT_RENDERBUFFER {
            refuse!(
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "only textures can share depth with stencil"
            );
        }
        // GLES reads depth only by extensions. Better to say so now than at the first acquire.
        if gl.is_gles()
            && samples == 0
            && format.layout.is_depth()
            && transfer::read(gl, object, [1; 3], format.layout, &mut [0; 8]).is_err()
        {
            refuse!(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "this GLES cannot read {format} back");
        }
        let element = format.layout.image_bytes([1; 3])?;
        let shape = Shape { kind: memory, format: [order, ty], region: size, element };
        let carrier = if samples > 0 {
            let picture = sample_format(format).layout.image_bytes(size)?;
            let bytes = size_of::<Description>() + volume([samples, 1, 1], picture)?;
            Shape { kind: CL_MEM_OBJECT_BUFFER, region: [bytes, 1, 1], element: 1, ..shape }
        } else {
            let (format, own_element) = depth_carrier(shape.format, images.depth);
            Shape { format, element: own_element.unwrap_or(element), ..shape }
        };
        let store = complete::store(gl, object, shape)?;
        let source =
            Self { object, kind, shape, carrier, samples, store, egl_image: None, storage, format };
        // Until its first copy, such a driver hides what other contexts do to a mutable texture
        // from a context that has bound it, as ours now has.
        if shows_changes_only_to_copies(gl)
            && samples == 0
            && matches!(store, Store::Image(Object::Texture { .. }))
        {
            let corner = Storage { size: [1; 3], ..storage };
            transfer::read_copy(gl, object, corner, format.layout, &mut [0; 16][..element])?;
        }
        Ok(source)
    }

    /// Opens an EGL image. The caller has to [`close`](Self::close) the result.
    pub fn open(gl: Gl, display: usize, image: usize) -> Result<Self> {
        let (renderbuffer, format) = egl_image::open(gl, display, image)?;
        let storage = transfer::describe(gl, Object::Renderbuffer(renderbuffer.name()))?;
        let (region, element) = (storage.size, format.layout.image_bytes([1; 3])?);
        let kind = CL_MEM_OBJECT_IMAGE2D;
        let shape = Shape { kind, format: format.cl.unwrap_or_default().into(), region, element };
        Ok(Self {
            object: Object::Renderbuffer(renderbuffer.release()),
            kind: CL_GL_OBJECT_RENDERBUFFER,
            shape,
            carrier: shape,
            samples: 0,
            store: Store::Viewable { sides: [region[0], region[1]], element },
            egl_image: Some(image),
            storage,
            format,
        })
    }

    /// Lets go of an EGL image.
    pub fn close(self, gl: Gl) {
        if let (Some(_), Object::Renderbuffer(name)) = (self.egl_image, self.object) {
            egl_image::close(gl, name);
        }
    }

    pub fn has_stencil(&self) -> bool {
        self.shape.format[0] == CL_DEPTH_STENCIL
    }

    /// What kind of image it is, if only kernels may use it.
    pub fn kernel_only(&self) -> Option<&'static str> {
        (self.samples > 0)
            .then_some("multisample")
            .or(self.has_stencil().then_some("CL_DEPTH_STENCIL"))
    }

    /// Its type in OpenCL C, if it is a multisample image.
    pub fn multisample_type(&self) -> Option<&'static str> {
        let is_array = self.shape.kind == CL_MEM_OBJECT_IMAGE2D_ARRAY;
        (self.samples > 0)
            .then(|| crate::kernel::multisample_type(is_array, self.format.layout.is_depth()))
    }

    /// What has happened to the GL object since, if anything.
    pub fn change(&self, gl: Gl) -> Option<String> {
        let sides = |[width, height, depth]: [usize; 3]| format!("{width} x {height} x {depth}");
        match transfer::describe(gl, self.object) {
            Ok(now) if now == self.storage => None,
            Ok(now) if now.size == self.storage.size => {
                Some(format!("was given the format {} in GL", name(now.internal_format)))
            }
            Ok(now) => Some(format!(
                "was resized in GL from {} to {}",
                sides(self.storage.size),
                sides(now.size)
            )),
            Err(_) => Some("was deleted in GL".into()),
        }
    }

    /// Fills `out` with the bytes of the OpenCL object.
    pub fn read(&self, gl: Gl, out: &mut [u8]) -> Result {
        self.check_unmapped(gl)?;
        if self.samples > 0 {
            self.read_samples(gl, out)
        } else if self.has_stencil() {
            let mut texels = self.read_with_stencil(gl)?;
            depth::extract(self.format.layout, &mut texels, self.carrier.element, out);
            Ok(())
        } else {
            self.read_texels(gl, out)
        }
    }

    /// Stores the bytes of the OpenCL object, and waits until other contexts can see them.
    pub fn write(&self, gl: Gl, data: &[u8]) -> Result {
        self.check_unmapped(gl)?;
        let mut texels = self.has_stencil().then(|| self.read_with_stencil(gl)).transpose()?;
        if let Some(texels) = &mut texels {
            depth::insert(self.format.layout, texels, self.carrier.element, data);
        }
        let data = texels.as_deref().unwrap_or(data);
        match self.egl_image {
            Some(_) => egl_image::write(gl, self.object, self.storage.size, self.format, data)?,
            None => transfer::write(gl, self.object, self.storage.size, self.format.layout, data)?,
        }
        Ok(gl.finish()?)
    }

    /// No call reaches a buffer with an ordinary mapping, and a context without errors would not say so.
    fn check_unmapped(&self, gl: Gl) -> Result {
        let Store::Buffer(buffer) = self.store else { return Ok(()) };
        let _bound = transfer::bind(gl, Object::Buffer(buffer))?;
        let query = |name| gl.buffer_parameter(gl::ARRAY_BUFFER, name).unwrap_or(0) as u32;
        if query(gl::BUFFER_MAPPED) != 0
            && query(gl::BUFFER_ACCESS_FLAGS) & gl::MAP_PERSISTENT_BIT == 0
        {
            refuse!(CL_INVALID_GL_OBJECT, "GL buffer {buffer} is mapped, and not persistently");
        }
        Ok(())
    }

    fn read_texels(&self, gl: Gl, out: &mut [u8]) -> Result {
        let (object, layout) = (self.object, self.format.layout);
        Ok(match shows_changes_only_to_copies(gl) {
            true => transfer::read_copy(gl, object, self.storage, layout, out),
            false => transfer::read(gl, object, self.storage.size, layout, out),
        }?)
    }

    fn read_with_stencil(&self, gl: Gl) -> Result<Block> {
        let mut texels = Block::zeroed(self.shape.bytes())?;
        self.read_texels(gl, &mut texels)?;
        Ok(texels)
    }

    fn read_samples(&self, gl: Gl, out: &mut [u8]) -> Result {
        let stored = sample_format(self.format);
        let channels = stored.layout.channels().map_or(0, <[_]>::len) as u32;
        let ([order, ty], [width, height, layers]) =
            (self.shape.format, self.shape.region.map(|side| side as u32));
        let stored_type = stored.cl.map_or(0, |(_, ty)| ty);
        let description: Description =
            [width, height, layers, self.samples as u32, order, ty, channels, stored_type];
        let (start, pictures) = out.split_at_mut(size_of::<Description>());
        start.copy_from_slice(bytemuck::bytes_of(&description));
        Ok(transfer::read_samples(
            gl,
            self.object,
            self.storage.size,
            self.samples,
            stored,
            pictures,
        )?)
    }
}

/// How a sample is stored: as in GL, where a draw keeps it exactly and a kernel can convert it.
fn sample_format(format: Format) -> Format {
    match format.cl {
        _ if format.layout.is_depth() => Format::R32F,
        Some((CL_R | CL_RG | CL_RGBA, _)) if !format.layout.is_signed_normalized() => format,
        _ => Format::RGBA32F,
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(image) = self.egl_image {
            return write!(f, "EGL image {image:#x} ({})", self.format);
        }
        write!(f, "GL {}", self.object)?;
        match self.object {
            Object::Texture { target, level, .. } => {
                write!(f, " ({}, level {level}, {})", name(target), self.format)
            }
            Object::Renderbuffer(_) => write!(f, " ({})", self.format),
            Object::Buffer(_) => Ok(()),
        }
    }
}
