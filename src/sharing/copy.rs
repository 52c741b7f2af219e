//! Sharing by copying, so that a Rust test needs no layer. A test waits for each step anyway, which
//! makes this far simpler than the layer's queue commands.

use std::sync::Once;

use opencl_sys::*;

use super::{Access, Object};
use crate::format::{Layout, base_target};
use crate::opencl::{Context, Device};
use crate::sys::cl::{ImageShape, Memory, Queue};
use crate::sys::gl::Gl;
use crate::{Error, Result, format, transfer};

/// A context with no GL in it. The notice is the layer's, so that `clgl run` and readers see one thing.
pub fn context(device: Device) -> Result<Context> {
    static NOTICE: Once = Once::new();
    let name = device.name()?;
    NOTICE.call_once(|| {
        eprintln!("clgl-sharing: emulating cl_khr_gl_sharing on {name} by copying; this does not test the driver's sharing");
    });
    Context::new(device)
}

/// What it takes to keep a plain OpenCL object equal to a GL one.
#[derive(Debug)]
pub struct Twin {
    object: Object,
    size: [usize; 3],
    layout: Layout,
    /// The store of a buffer image.
    _buffer: Option<Memory>,
}

impl Twin {
    /// An OpenCL object of the same shape as `object`.
    pub fn new(
        gl: Gl,
        context: &Context,
        object: Object,
        access: Access,
    ) -> Result<(Memory, Self)> {
        let storage = transfer::describe(gl, object)?;
        let (size, flags) = (storage.size, access.flags());
        if size.contains(&0) || storage.samples > 0 {
            return Err(Error::invalid(format!("{object} is empty or multisampled")));
        }
        let kind = match object {
            Object::Buffer(_) => {
                let twin = Self { object, size, layout: format::Format::R8.layout, _buffer: None };
                return Ok((Memory::buffer(context, flags, size[0])?, twin));
            }
            Object::Renderbuffer(_) => CL_MEM_OBJECT_IMAGE2D,
            Object::Texture { target, .. } => match base_target(target) {
                gl::TEXTURE_2D | gl::TEXTURE_RECTANGLE | gl::TEXTURE_CUBE_MAP => {
                    CL_MEM_OBJECT_IMAGE2D
                }
                gl::TEXTURE_3D => CL_MEM_OBJECT_IMAGE3D,
                gl::TEXTURE_2D_ARRAY => CL_MEM_OBJECT_IMAGE2D_ARRAY,
                gl::TEXTURE_1D => CL_MEM_OBJECT_IMAGE1D,
                gl::TEXTURE_1D_ARRAY => CL_MEM_OBJECT_IMAGE1D_ARRAY,
                gl::TEXTURE_BUFFER => CL_MEM_OBJECT_IMAGE1D_BUFFER,
                _ => {
                    return Err(Error::invalid(format!(
                        "OpenCL cannot share a {}",
                        format::name(target)
                    )));
                }
            },
        };
        let Some((layout, format)) =
            storage.format.and_then(|known| Some((known.layout, known.cl?)))
        else {
            let name = format::name(storage.internal_format);
            return Err(Error::unavailable(format!(
                "cl_khr_gl_sharing pairs no OpenCL format with {name}"
            )));
        };
        let store = || Memory::buffer(context, flags, layout.image_bytes(size)?);
        let buffer = (kind == CL_MEM_OBJECT_IMAGE1D_BUFFER).then(store).transpose()?;
        let image =
            Memory::image(context, flags, kind, ImageShape { format, size }, buffer.as_ref())?;
        Ok((image, Self { object, size, layout, _buffer: buffer }))
    }

    /// Copies from GL.
    pub fn fetch(&self, gl: Gl, queue: &Queue, memory: &Memory) -> Result<()> {
        self.check_size(gl)?;
        let mut bytes = vec![0; self.layout.image_bytes(self.size)?];
        transfer::read(gl, self.object, self.size, self.layout, &mut bytes)?;
        queue.write(memory, &bytes)
    }

    /// Copies to GL.
    pub fn store(&self, gl: Gl, queue: &Queue, memory: &Memory) -> Result<()> {
        self.check_size(gl)?;
        let mut bytes = vec![0; self.layout.image_bytes(self.size)?];
        queue.read(memory, &mut bytes)?;
        transfer::write(gl, self.object, self.size, self.layout, &bytes)
    }

    fn check_size(&self, gl: Gl) -> Result<()> {
        match transfer::describe(gl, self.object)?.size == self.size {
            true => Ok(()),
            false => {
                Err(Error::invalid(format!("{} was resized after it was shared", self.object)))
            }
        }
    }
}
