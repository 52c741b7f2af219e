//! Memory objects and events that are made from GL's and EGL's.

use std::ffi::c_void;
use std::fmt;

use clgl_core::sys::cl::Extensions;
use clgl_core::transfer::Object;
use gl::types::{GLenum, GLint, GLuint};
use opencl_sys::*;

use super::Platform;
use super::call::{access, call, make, value};
use super::context::Context;
use super::event::Event;
use super::handle::Kind;
use super::memory::Memory;
use crate::{Result, format};

/// What OpenCL says of the GL object behind a memory object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlInfo {
    /// Its kind, such as `CL_GL_OBJECT_TEXTURE2D`.
    pub kind: cl_gl_object_type,
    /// GL's name for it.
    pub name: GLuint,
    /// A texture's target or cube face, and its mip level.
    pub texture: Option<(GLenum, GLint)>,
}

impl GlInfo {
    /// The right answers for `object`; `None` for a target that cannot be shared.
    pub fn of(object: Object) -> Option<Self> {
        let (name, texture) = match object {
            Object::Texture { target, name, level } => (name, Some((target, level))),
            Object::Renderbuffer(name) | Object::Buffer(name) => (name, None),
        };
        Some(Self { kind: object.opencl_types()?.0, name, texture })
    }
}

impl fmt::Display for GlInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", super::name(self.kind), self.name)?;
        let texture = |(target, level)| write!(f, " ({}, level {level})", format::name(target));
        self.texture.map_or(Ok(()), texture)
    }
}

impl Context {
    #[track_caller]
    fn platform(&self) -> Result<Platform> {
        self.devices()?[0].platform()
    }
}

impl Memory {
    /// The driver's view of a GL object. GL must have finished making it.
    #[track_caller]
    pub fn from_gl(context: &Context, flags: cl_mem_flags, object: Object) -> Result<Self> {
        let (platform, raw, access) = (context.platform()?, context.raw(), access(flags));
        // SAFETY: the context is valid, and the driver checks GL's names.
        unsafe {
            let made = match object {
                Object::Buffer(name) => {
                    make!([platform] clCreateFromGLBuffer(raw, flags, name), "{access}, {name}")
                }
                Object::Renderbuffer(name) => {
                    make!([platform] clCreateFromGLRenderbuffer(raw, flags, name), "{access}, {name}")
                }
                Object::Texture { target, name, level } => make!(
                    [platform]
                    clCreateFromGLTexture(raw, flags, target, level, name),
                    "{access}, {}, level {level}, {name}",
                    format::name(target)
                ),
            }?;
            Ok(Self::made_from(&context.0, made))
        }
    }

    /// `clCreateFromEGLImageKHR`.
    ///
    /// # Safety
    /// `image` is a valid image of `display`, which stays initialised while the result lasts.
    #[track_caller]
    pub(crate) unsafe fn from_egl(
        context: &Context,
        flags: cl_mem_flags,
        (display, image): (*mut c_void, *mut c_void),
    ) -> Result<Self> {
        // SAFETY: the context is valid, no properties are given, and the caller vouches for the rest.
        unsafe {
            let made = make!(
                [context.platform()?]
                clCreateFromEGLImageKHR(context.raw(), display, image, flags, std::ptr::null()),
                "{image:p}, {}",
                access(flags)
            )?;
            Ok(Self::made_from(&context.0, made).as_egl_image())
        }
    }

    /// Has a queue acquire and release it as an EGL image: for one that a call of your own made.
    #[must_use]
    pub fn as_egl_image(mut self) -> Self {
        self.is_egl = true;
        self
    }

    /// What `clGetGLObjectInfo` and, for a texture, `clGetGLTextureInfo` say of it.
    #[track_caller]
    pub fn gl_info(&self) -> Result<GlInfo> {
        let (raw, mut kind, mut name) = (self.raw(), cl_gl_object_type::MAX, GLuint::MAX);
        // SAFETY: the object is valid and keeps its context, and both answers are writable.
        unsafe {
            let platform =
                Context::borrow_raw(self.value::<usize>(CL_MEM_CONTEXT)? as _).platform()?;
            call!([platform] clGetGLObjectInfo(raw, &mut kind, &mut name), "{self:?}")?;
            if matches!(kind, CL_GL_OBJECT_BUFFER | CL_GL_OBJECT_RENDERBUFFER) {
                return Ok(GlInfo { kind, name, texture: None });
            }
            let query = ("clGetGLTextureInfo", Extensions(platform).clGetGLTextureInfo()? as _);
            let texture =
                (value(query, raw, CL_GL_TEXTURE_TARGET)?, value(query, raw, CL_GL_MIPMAP_LEVEL)?);
            Ok(GlInfo { kind, name, texture: Some(texture) })
        }
    }
}

impl Event {
    /// `clCreateEventFromGLsyncKHR`. The event keeps the fence, even once GL has deleted it.
    ///
    /// # Safety
    /// `sync` is a valid `GLsync`.
    #[track_caller]
    pub(crate) unsafe fn from_gl(context: &Context, sync: *mut c_void) -> Result<Self> {
        // SAFETY: the context is valid, and the caller vouches for the fence.
        unsafe {
            let platform = context.platform()?;
            let made =
                make!([platform] clCreateEventFromGLsyncKHR(context.raw(), sync), "{sync:p}")?;
            Ok(Self(context.0.child(&Kind::EVENT, made)))
        }
    }

    /// `clCreateEventFromEGLSyncKHR`. The event keeps the fence, even once EGL has destroyed it.
    ///
    /// # Safety
    /// `sync` is a valid fence of `display`.
    #[track_caller]
    pub(crate) unsafe fn from_egl(
        context: &Context,
        (display, sync): (*mut c_void, *mut c_void),
    ) -> Result<Self> {
        // SAFETY: the context is valid, and the caller vouches for the fence.
        unsafe {
            let (platform, raw) = (context.platform()?, context.raw());
            let made =
                make!([platform] clCreateEventFromEGLSyncKHR(raw, sync, display), "{sync:p}")?;
            Ok(Self(context.0.child(&Kind::EVENT, made)))
        }
    }
}
