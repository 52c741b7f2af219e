//! An EGL image, as a renderbuffer of the private context. A texture would do on some drivers, but
//! Mesa's uploads and reads ignore which level or layer of its source such a texture stands for.

use clgl_core::format::{Element, Format, Layout};
use clgl_core::sys::gl::{Gl, Kind, Owned, Setting, State};
use clgl_core::sys::window::gl_function;
use clgl_core::sys::window::registry::{EGL_BAD_PARAMETER, EGL_OBJECT_IMAGE_KHR};
use clgl_core::transfer::framebuffer::Scratch;
use clgl_core::transfer::{self, Object};
use clgl_core::{ErrorKind, functions};
use gl::types::{GLenum, GLint, GLuint};
use opencl_sys::CL_IMAGE_FORMAT_NOT_SUPPORTED;
use opencl_sys::cl_egl::CL_INVALID_EGL_OBJECT_KHR;

use crate::quirks::trusts_egl_images;
use crate::report::Result;

functions! {
    from gl_function;
    fn glGetFramebufferAttachmentParameteriv(GLenum, GLenum, GLenum, *mut GLint);
    fn eglLabelObjectKHR(usize, i32, usize, usize) -> i32;
    fn glDeleteRenderbuffers(GLint, *const GLuint);
}

/// A renderbuffer on the storage of `image`, and its format, which OpenCL has too.
pub fn open(gl: Gl, display: usize, image: usize) -> Result<(Owned, Format)> {
    if !gl.has_extension("GL_OES_EGL_image") {
        refuse!(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the display's GLES lacks GL_OES_EGL_image");
    }
    let (renderbuffer, mut state) = (Owned::new(gl, Kind::Renderbuffer)?, State::new(gl));
    state.set(Setting::Renderbuffer, renderbuffer.name())?;
    // SAFETY: EGL checks both handles. It has no other call that does so and keeps the image.
    let is_unknown = |label: unsafe extern "system" fn(_, _, _, _) -> i32| unsafe {
        label(display, EGL_OBJECT_IMAGE_KHR, image, 0) == EGL_BAD_PARAMETER
    };
    let is_gone = image == 0 || trusts_egl_images(gl) && eglLabelObjectKHR().is_ok_and(is_unknown);
    // SAFETY: GL checks the handle, or else EGL just has.
    let target = || unsafe { gl.egl_image_target_renderbuffer(gl::RENDERBUFFER, image as _) };
    let bound = (!is_gone).then(target).map(|it| it.map_err(|error| error.kind()));
    if let None | Some(Err(ErrorKind::Gl { code: gl::INVALID_VALUE, .. })) = bound {
        refuse!(CL_INVALID_EGL_OBJECT_KHR, "{image:#x} is no image of that EGL display");
    }
    let object = Object::Renderbuffer(renderbuffer.name());
    match bound.and_then(|bound| bound.ok()).and_then(|()| format_of(gl, object)) {
        Some(format) if format.cl.is_some() => Ok((renderbuffer, format)),
        _ => refuse!(
            CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "EGL image {image:#x} has no colour format that GLES draws to and OpenCL has"
        ),
    }
}

pub fn close(_: Gl, renderbuffer: GLuint) {
    // SAFETY: one name is passed.
    let _ = glDeleteRenderbuffers().map(|delete| unsafe { delete(1, &renderbuffer) });
}

/// A framebuffer tells it exactly, where the renderbuffer may call anything `GL_RGBA`.
fn format_of(gl: Gl, object: Object) -> Option<Format> {
    let framebuffer = Scratch::new(gl, gl::FRAMEBUFFER).ok()?;
    framebuffer.attach(gl::COLOR_ATTACHMENT0, object, 0).ok()?;
    if !gl.since(0, 30) {
        return transfer::describe(gl, object).ok()?.format;
    }
    let get = glGetFramebufferAttachmentParameteriv().ok()?;
    let query = |name| {
        let mut value = 0;
        // SAFETY: the answer is one integer.
        unsafe { get(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, name, &mut value) };
        value as GLenum
    };
    let bits = [0, 1, 2, 3].map(|channel| query(gl::FRAMEBUFFER_ATTACHMENT_RED_SIZE + channel));
    let kind = query(gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    let is_srgb = query(gl::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == gl::SRGB;
    Format::ALL.iter().copied().find(|format| {
        channels_of(format.layout) == Some((bits, kind))
            && (format.internal == gl::SRGB8_ALPHA8) == is_srgb
    })
}

/// The bits of each channel, and their type, as a framebuffer reports them.
fn channels_of(layout: Layout) -> Option<([GLenum; 4], GLenum)> {
    let (element, channels) = (layout.element()?, layout.channels()?);
    let is_signed = matches!(element, Element::I8 | Element::I16 | Element::I32);
    let kind = match (layout.is_integer(), is_signed) {
        // Mesa clamps signed normalised values on the way out of a framebuffer.
        _ if layout.is_depth() || layout.is_signed_normalized() => return None,
        (true, true) => gl::INT,
        (true, false) => gl::UNSIGNED_INT,
        _ if matches!(element, Element::F16 | Element::F32) => gl::FLOAT,
        _ => gl::UNSIGNED_NORMALIZED,
    };
    let bits = |channel| if channels.contains(&channel) { 8 * element.bytes() as u32 } else { 0 };
    Some(([0, 1, 2, 3].map(bits), kind))
}

/// Draws `data`, since Mesa's blits go to the first layer of the image's source.
pub fn write(gl: Gl, image: Object, size: [usize; 3], format: Format, data: &[u8]) -> Result {
    Ok(match gl.since(0, 30) {
        true => transfer::write_samples(gl, image, size, 0, format, data),
        false => transfer::write(gl, image, size, format.layout, data),
    }?)
}
