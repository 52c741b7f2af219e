//! OpenCL's view of a GL object.

use std::cell::Cell;
use std::ffi::c_void;

use opencl_sys::*;

use super::copy::Mirror;
use super::{Object, Provider, Session};
use crate::opencl::Memory;
use crate::texture::Level;
use crate::{Buffer, Context, Error, Format, Layout, Renderbuffer, Result, Texture};

/// What kernels may do with a shared object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// `CL_MEM_READ_ONLY`.
    Read,
    /// `CL_MEM_WRITE_ONLY`.
    Write,
    /// `CL_MEM_READ_WRITE`.
    ReadWrite,
}

impl Access {
    /// Its `cl_mem_flags`.
    pub fn flags(self) -> cl_mem_flags {
        match self {
            Self::Read => CL_MEM_READ_ONLY,
            Self::Write => CL_MEM_WRITE_ONLY,
            Self::ReadWrite => CL_MEM_READ_WRITE,
        }
    }
}

/// What [`Session::share`] takes: this crate's textures, their levels, renderbuffers and buffers,
/// or an [`Object`] for a name that C code made.
pub trait Shareable {
    /// The GL object.
    fn object(&self) -> Object;

    /// The context that owns it, if known.
    fn context(&self) -> Option<&Context> {
        None
    }
}

impl Shareable for Object {
    fn object(&self) -> Object {
        *self
    }
}

impl Shareable for Texture {
    fn object(&self) -> Object {
        self.level(0).object()
    }

    fn context(&self) -> Option<&Context> {
        Some(self.context())
    }
}

impl Shareable for Level<'_> {
    fn object(&self) -> Object {
        Level::object(*self)
    }

    fn context(&self) -> Option<&Context> {
        Some(self.texture().context())
    }
}

impl Shareable for Renderbuffer {
    fn object(&self) -> Object {
        Object::Renderbuffer(self.name())
    }

    fn context(&self) -> Option<&Context> {
        Some(self.context())
    }
}

impl Shareable for Buffer {
    fn object(&self) -> Object {
        Object::Buffer(self.name())
    }

    fn context(&self) -> Option<&Context> {
        Some(self.context())
    }
}

/// A GL object as an OpenCL image or buffer. The GL object stays borrowed, so it cannot go first.
#[derive(Debug)]
pub struct Shared<'a> {
    pub(super) session: &'a Session,
    pub(super) object: Object,
    pub(super) access: Access,
    pub(super) memory: Memory,
    /// How to copy, when nothing provides sharing.
    pub(super) mirror: Option<Mirror>,
    pub(super) acquired: Cell<bool>,
}

impl Session {
    /// Gives OpenCL a view of a GL object, to be used between [`acquire`](Self::acquire) and release.
    #[track_caller]
    pub fn share<'a>(&'a self, source: &'a dyn Shareable, access: Access) -> Result<Shared<'a>> {
        let object = source.object();
        self.gl.run("Session::share", |gl| {
            // Its name would mean some other object here.
            if source.context().is_some_and(|owner| owner.handles() != self.gl.handles()) {
                return Err(Error::invalid(format!("{object} belongs to another GL context")));
            }
            let (memory, mirror) = if self.provider == Provider::Nobody {
                Mirror::new(gl, &self.context, object, access)
                    .map(|(memory, mirror)| (memory, Some(mirror)))?
            } else {
                gl.finish()?;
                (Memory::from_gl(&self.context, access.flags(), object)?, None)
            };
            Ok(Shared { session: self, object, access, memory, mirror, acquired: Cell::new(false) })
        })
    }
}

impl Shared<'_> {
    /// How [`Acquired::read`](super::Acquired::read) lays out an image's texels. A driver may share
    /// `GL_RGBA8` as BGRA.
    #[track_caller]
    pub fn layout(&self) -> Result<Layout> {
        match self.memory.shape()?.map(|shape| shape.format) {
            None => Err(Error::invalid(format!("{} is no image", self.object))),
            Some(pair) => match Format::ALL.iter().find(|format| format.cl == Some(pair)) {
                Some(format) => Ok(format.layout),
                None => {
                    Err(Error::unavailable(format!("the OpenCL format {pair:x?} has no GL layout")))
                }
            },
        }
    }

    /// The memory object, for the commands of a [`Queue`](crate::opencl::Queue).
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The `cl_mem`, for OpenCL calls of your own.
    pub fn raw(&self) -> *mut c_void {
        self.memory.raw()
    }
}
