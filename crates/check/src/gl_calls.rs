//! The GL functions of [`raw_gl`](super::raw_gl), each looked up in its context. Unlike those of the
//! Rust API, they leave GL's error flags alone.

use std::ffi::{CString, c_char, c_void};
use std::fmt::Debug;
use std::ptr::NonNull;

use clgl_helpers::calls::report;
use clgl_helpers::{Context, Result, format};
use gl::types::{GLbitfield, GLboolean, GLenum, GLint, GLsizei, GLuint};

/// Each call makes the context current.
#[derive(Clone, Copy)]
pub struct Calls<'a>(pub &'a Context);

fn shown(value: &dyn Debug, ty: &str) -> String {
    let text = format!("{value:?}");
    match text.parse() {
        Ok(constant) if ty == "GLenum" && constant != 0 => format::name(constant).into(),
        _ if ty == "()" => String::new(),
        _ => text,
    }
}

macro_rules! functions {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::unused_unit)]
        impl Calls<'_> {$(
            /// # Safety
            /// The context's version has the function, and each pointer is as the function needs it.
            pub unsafe fn $name(self, $($argument: $ty),*) -> Result<$result> {
                type Function = unsafe extern "system" fn($($ty),*) -> $result;
                let name = stringify!($name);
                let address = self.0.function(&CString::new(name).expect("it has no NUL"))?;
                let arguments: &[String] = &[$(shown(&$argument, stringify!($ty))),*];
                // SAFETY: the type is that of the registry, and the caller vouches for the rest.
                let call = || unsafe { std::mem::transmute::<NonNull<c_void>, Function>(address)($($argument),*) };
                Ok(report(name, arguments.join(", "), call, |it| shown(it, stringify!($result))))
            }
        )*}
    };
}

functions! {
    glBindBuffer(target: GLenum, name: GLuint) -> ();
    glBindBufferBase(target: GLenum, index: GLuint, name: GLuint) -> ();
    glBindFramebuffer(target: GLenum, name: GLuint) -> ();
    glBindImageTexture(unit: GLuint, name: GLuint, level: GLint, layered: GLboolean, layer: GLint,
        access: GLenum, format: GLenum) -> ();
    glBindRenderbuffer(target: GLenum, name: GLuint) -> ();
    glBindTexture(target: GLenum, name: GLuint) -> ();
    glBufferData(target: GLenum, bytes: isize, data: *const c_void, usage: GLenum) -> ();
    glCheckFramebufferStatus(target: GLenum) -> GLenum;
    glClearBufferfv(buffer: GLenum, index: GLint, value: *const f32) -> ();
    glClearBufferiv(buffer: GLenum, index: GLint, value: *const GLint) -> ();
    glClearBufferuiv(buffer: GLenum, index: GLint, value: *const GLuint) -> ();
    glCreateShaderProgramv(stage: GLenum, count: GLsizei, sources: *const *const c_char) -> GLuint;
    glDeleteBuffers(count: GLsizei, names: *const GLuint) -> ();
    glDeleteFramebuffers(count: GLsizei, names: *const GLuint) -> ();
    glDeleteProgram(program: GLuint) -> ();
    glDeleteRenderbuffers(count: GLsizei, names: *const GLuint) -> ();
    glDeleteTextures(count: GLsizei, names: *const GLuint) -> ();
    glDisable(capability: GLenum) -> ();
    glDispatchCompute(x: GLuint, y: GLuint, z: GLuint) -> ();
    glEnable(capability: GLenum) -> ();
    glFramebufferTexture2D(target: GLenum, attachment: GLenum, kind: GLenum, name: GLuint, level: GLint) -> ();
    glGenBuffers(count: GLsizei, names: *mut GLuint) -> ();
    glGenFramebuffers(count: GLsizei, names: *mut GLuint) -> ();
    glGenRenderbuffers(count: GLsizei, names: *mut GLuint) -> ();
    glGenTextures(count: GLsizei, names: *mut GLuint) -> ();
    glGetError() -> GLenum;
    glGetIntegerv(name: GLenum, value: *mut GLint) -> ();
    glGetTexLevelParameteriv(target: GLenum, level: GLint, name: GLenum, value: *mut GLint) -> ();
    glIsBuffer(name: GLuint) -> GLboolean;
    glIsRenderbuffer(name: GLuint) -> GLboolean;
    glIsSync(sync: *mut c_void) -> GLboolean;
    glIsTexture(name: GLuint) -> GLboolean;
    glLineWidth(width: f32) -> ();
    glMemoryBarrier(barriers: GLbitfield) -> ();
    glPixelStorei(name: GLenum, value: GLint) -> ();
    glRenderbufferStorageMultisample(target: GLenum, samples: GLsizei, format: GLenum, width: GLsizei,
        height: GLsizei) -> ();
    glScissor(x: GLint, y: GLint, width: GLsizei, height: GLsizei) -> ();
    glTexImage2D(target: GLenum, level: GLint, internal: GLenum, width: GLsizei, height: GLsizei,
        border: GLint, format: GLenum, ty: GLenum, data: *const c_void) -> ();
    glTexParameteri(target: GLenum, name: GLenum, value: GLenum) -> ();
    glUniform1ui(location: GLint, value: GLuint) -> ();
    glUseProgram(program: GLuint) -> ();
}
