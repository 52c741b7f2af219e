//! Sharing by copying, so that a Rust test needs no layer. A test waits for each step anyway, which
//! makes this far simpler than the layer's queue commands.

use std::sync::Once;

use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::Block;
use clgl_core::transfer::{self, Object};
use opencl_sys::*;

use crate::format::{self, Layout};
use crate::opencl::{Context, Device, ImageShape, Memory, Queue};
use crate::{Error, Result};

/// The notice is the layer's, so that `clgl run` and readers see one thing.
pub fn announce(device: Device) -> Result<()> {
    static NOTICE: Once = Once::new();
    let name = device.name()?;
    NOTICE.call_once(|| {
        eprintln!("clgl-sharing: emulating cl_khr_gl_sharing on {name} by copying; this does not test the driver's sharing");
    });
    Ok(())
}

/// What it takes to keep a plain OpenCL object equal to a GL one.
#[derive(Debug)]
pub struct Mirror {
    object: Object,
    size: [usize; 3],
    layout: Layout,
}

impl Mirror {
    /// An OpenCL object of the same shape as `object`.
    pub fn new(
        gl: Gl,
        context: &Context,
        object: Object,
        flags: cl_mem_flags,
    ) -> Result<(Memory, Self)> {
        let storage = transfer::describe(gl, object)?;
        let size = storage.size;
        if size.contains(&0) || storage.samples > 0 {
            return Err(Error::invalid(format!("{object} is empty or multisampled")));
        }
        let Some((_, kind)) = object.opencl_types() else {
            return Err(Error::invalid(format!("OpenCL cannot share the target of {object}")));
        };
        if kind == CL_MEM_OBJECT_BUFFER {
            let mirror = Self { object, size, layout: format::Format::R8.layout };
            return Ok((Memory::buffer(context, flags, &Block::blank(size[0])?)?, mirror));
        }
        let Some((layout, format)) =
            storage.format.and_then(|known| Some((known.layout, known.cl?)))
        else {
            let name = format::name(storage.internal_format);
            return Err(Error::unavailable(format!(
                "cl_khr_gl_sharing pairs no OpenCL format with {name}"
            )));
        };
        // New memory may still hold the very data that a test is about to expect in it.
        let blank = Block::blank(layout.image_bytes(size)?)?;
        let image = Memory::image(context, flags, kind, ImageShape { format, size }, &blank)?;
        Ok((image, Self { object, size, layout }))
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
