//! EGL's images and fences.

use gl::types::GLenum;

use super::egl::{checked, extension};
use super::registry::*;
use super::{Handles, WindowSystem};
use crate::format::CUBE_FACES;
use crate::transfer::Object;
use crate::{Error, Result, calls, functions};

functions! {
    from extension;
    fn eglCreateImageKHR(usize, usize, i32, usize, *const i32) -> usize;
    fn eglDestroyImageKHR(usize, usize) -> u32;
    fn eglCreateSyncKHR(usize, i32, *const i32) -> usize;
    fn eglDestroySyncKHR(usize, usize) -> u32;
}

/// An `EGLImageKHR` or an `EGLSyncKHR`, destroyed on drop.
#[derive(Debug)]
pub struct EglObject {
    display: usize,
    raw: usize,
    destroy: unsafe extern "system" fn(usize, usize) -> u32,
}

#[track_caller]
fn display_of(handles: Handles) -> Result<usize> {
    (handles.system == WindowSystem::Egl)
        .then_some(handles.display)
        .ok_or(Error::unavailable("the GL context is not EGL's"))
}

/// What `eglCreateImageKHR` calls a texture target or cube face.
fn egl_target(target: GLenum) -> Option<i32> {
    match target {
        gl::TEXTURE_2D => Some(EGL_GL_TEXTURE_2D_KHR),
        gl::TEXTURE_3D => Some(EGL_GL_TEXTURE_3D_KHR),
        face if CUBE_FACES.contains(&face) => {
            Some(EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X_KHR + (face - CUBE_FACES.start()) as i32)
        }
        _ => None,
    }
}

impl EglObject {
    /// An image of an object in the context of `handles`, which keeps its contents. Only a 3D
    /// texture has a `slice` other than 0.
    #[track_caller]
    pub fn image(handles: Handles, object: Object, slice: usize) -> Result<Self> {
        let (display, mut list) = (display_of(handles)?, vec![EGL_IMAGE_PRESERVED_KHR, EGL_TRUE]);
        let (target, name) = match object {
            Object::Renderbuffer(name) => (Some(EGL_GL_RENDERBUFFER_KHR), name),
            Object::Texture { target, name, level } => {
                list.extend([EGL_GL_TEXTURE_LEVEL_KHR, level]);
                (egl_target(target), name)
            }
            Object::Buffer(name) => (None, name),
        };
        let Some(target) = target else {
            return Err(Error::invalid(format!("EGL makes no image of the kind of {object}")));
        };
        match (target, i32::try_from(slice)) {
            (EGL_GL_TEXTURE_3D_KHR, Ok(z)) => list.extend([EGL_GL_TEXTURE_ZOFFSET_KHR, z]),
            (_, Ok(0)) => (),
            _ => return Err(Error::invalid(format!("{object} has no slice {slice}"))),
        }
        list.push(EGL_NONE);
        let (create, destroy) = (eglCreateImageKHR()?, eglDestroyImageKHR()?);
        let raw = calls::report(
            "eglCreateImageKHR",
            format_args!("target {target:#x}, {object}, attributes {list:x?}"),
            // SAFETY: the list is terminated, and EGL checks the handles and the name.
            || unsafe { create(display, handles.context, target, name as usize, list.as_ptr()) },
            |raw| format!("{raw:#x}"),
        );
        Ok(Self { display, raw: checked("eglCreateImageKHR", raw)?, destroy })
    }

    /// A fence after the commands so far of the context of `handles`, which is current.
    #[track_caller]
    pub fn fence(handles: Handles) -> Result<Self> {
        let (display, create) = (display_of(handles)?, eglCreateSyncKHR()?);
        let destroy = eglDestroySyncKHR()?;
        let raw = calls::report(
            "eglCreateSyncKHR",
            "EGL_SYNC_FENCE_KHR",
            // SAFETY: the list is terminated, and EGL checks the display.
            || unsafe { create(display, EGL_SYNC_FENCE_KHR, &EGL_NONE) },
            |raw| format!("{raw:#x}"),
        );
        Ok(Self { display, raw: checked("eglCreateSyncKHR", raw)?, destroy })
    }

    /// Its `EGLDisplay`, and its own handle.
    pub fn raw(&self) -> (usize, usize) {
        (self.display, self.raw)
    }
}

impl Drop for EglObject {
    fn drop(&mut self) {
        // SAFETY: the function is the one for this kind of object, and EGL checks both handles.
        unsafe { (self.destroy)(self.display, self.raw) };
    }
}
