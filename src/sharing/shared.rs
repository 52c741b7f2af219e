//! OpenCL's view of a GL object.

use std::cell::Cell;
use std::ffi::c_void;

use clgl_core::format::CUBE_FACES;
use clgl_core::provider::Provider;
use clgl_core::transfer::Object;
use opencl_sys::*;

use super::copy::{self, Mirror};
use super::session::{Session, no_sharing};
use crate::opencl::{GlInfo, Memory};
use crate::texture::Level;
use crate::{Buffer, Context, EglImage, Error, ErrorKind, Layout, Renderbuffer, Result, Texture};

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

/// How an object gets to OpenCL.
#[derive(Debug)]
pub(super) enum Route {
    Sharing,
    Egl { _image: EglImage },
    Copies(Mirror),
}

fn can_be_egl_image(object: Object) -> bool {
    match object {
        Object::Texture { target, .. } => target == gl::TEXTURE_2D || CUBE_FACES.contains(&target),
        Object::Renderbuffer(_) => true,
        Object::Buffer(_) => false,
    }
}

/// A GL object as an OpenCL image or buffer. The GL object stays borrowed, so it cannot go first.
///
/// ```
/// use clgl_helpers::sharing::{Access, Session};
/// use clgl_helpers::{Context, Format, Profile, Texture, TextureDesc};
///
/// let gl = Context::new(Profile::Gles3)?;
/// let texture = Texture::new(&gl, TextureDesc::new_2d(8, 8, Format::RGBA8).with_levels(2))?;
/// let (cl, level) = (Session::new(&gl)?, texture.level(1));
/// let shared = cl.share(&level, Access::Read)?;
/// assert_eq!(shared.memory().size()?, [4, 4, 1]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Shared<'a> {
    pub(super) session: &'a Session,
    pub(super) object: Object,
    pub(super) access: Access,
    pub(super) memory: Memory,
    // After the memory object, which must go first.
    pub(super) route: Route,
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
            let (routes, flags) = (self.routes, access.flags());
            let (memory, route) = if routes.egl_images && can_be_egl_image(object) {
                let image = EglImage::new(&self.gl, object)?;
                (image.share(&self.context, flags)?, Route::Egl { _image: image })
            } else if routes.sharing != Provider::Nobody {
                gl.finish()?;
                self.is_emulated.set(routes.sharing == Provider::Layer);
                (Memory::from_gl(&self.context, flags, object)?, Route::Sharing)
            } else if routes.copies {
                copy::announce(self.device())?;
                self.is_emulated.set(true);
                let (memory, mirror) = Mirror::new(gl, &self.context, object, flags)?;
                (memory, Route::Copies(mirror))
            } else {
                return Err(no_sharing(self.device())
                    .about(format_args!("{object} cannot be an EGL image")));
            };
            Ok(Shared { session: self, object, access, memory, route, acquired: Cell::new(false) })
        })
    }
}

impl Shared<'_> {
    /// How [`Acquired::read`](super::Acquired::read) lays out an image's texels. A driver may share
    /// `GL_RGBA8` as BGRA.
    #[track_caller]
    pub fn layout(&self) -> Result<Layout> {
        let Some(shape) = self.memory.shape()? else {
            return Err(Error::invalid(format!("{} is no image", self.object)));
        };
        let (order, ty) =
            (crate::opencl::name(shape.format.0), crate::opencl::name(shape.format.1));
        shape.layout().ok_or(Error::unavailable(format!("{order} {ty} has no GL layout")))
    }

    /// What OpenCL says of its GL object. It needs `cl_khr_gl_sharing`, the driver's or the layer's.
    #[track_caller]
    pub fn info(&self) -> Result<GlInfo> {
        match self.route {
            Route::Sharing => self.memory.gl_info(),
            _ => Err(Error::unavailable("only cl_khr_gl_sharing has queries of the GL object")),
        }
    }

    /// Fails with [`ErrorKind::Mismatch`] unless [`info`](Self::info) names the object that was shared.
    #[track_caller]
    pub fn check_info(&self) -> Result<()> {
        match (GlInfo::of(self.object), self.info()?) {
            (Some(expected), actual) if expected != actual => {
                let message = format!("OpenCL describes {expected} as {actual}");
                Err(Error::new(ErrorKind::Mismatch, message))
            }
            (None, _) => {
                Err(Error::invalid(format!("the target of {} cannot be shared", self.object)))
            }
            _ => Ok(()),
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
