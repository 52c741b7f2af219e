//! The renderbuffer functions, with their desktop signatures.

use std::ffi::{c_int, c_void};

use clgl_abi::cxx_twin;
use clgl_abi::renderbuffers::Call;
use clgl_abi::textures::{Outputs, format_of};
use clgl_abi::types::{ExplicitType, MTdata};
use gl::types::{GLenum, GLsizei, GLuint};

use crate::FLAVOUR;

/// Makes a renderbuffer of undefined contents in a new framebuffer, and leaves both bound.
/// Returns 0; on a failure both names are 0, and it returns 1701 if storage was refused, else -1.
///
/// # Safety
/// `outFramebuffer` and `outRenderbuffer` are writable, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLRenderbufferRaw(
    width: GLsizei,
    height: GLsizei,
    attachment: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    outFramebuffer: *mut GLuint,
    outRenderbuffer: *mut GLuint,
) -> c_int {
    let call = Call::to_create(
        FLAVOUR,
        [width, height],
        attachment,
        format_of(glFormat, internalFormat, glType),
    );
    // SAFETY: the caller's promise.
    unsafe { call.create_raw([outFramebuffer, outRenderbuffer]) }
}

/// The same, filled with random data; the code goes to `*outError`. Returns what the renderbuffer
/// then holds, which the caller frees with `free`; NULL on a failure, or if `allocateMem` is false.
///
/// # Safety
/// - `outFramebuffer`, `outRenderbuffer` and `outError` are writable, or NULL.
/// - `d` is from the program's `init_genrand`, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLRenderbuffer(
    width: GLsizei,
    height: GLsizei,
    attachment: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outFramebuffer: *mut GLuint,
    outRenderbuffer: *mut GLuint,
    outError: *mut c_int,
    d: MTdata,
    allocateMem: bool,
) -> *mut c_void {
    let call = Call::to_create(
        FLAVOUR,
        [width, height],
        attachment,
        format_of(glFormat, internalFormat, glType),
    );
    // SAFETY: the caller's promises.
    unsafe {
        call.create(
            ty,
            d,
            allocateMem,
            Outputs { names: [outFramebuffer, outRenderbuffer], error: outError },
        )
    }
}

/// Attaches the renderbuffer, leaves the framebuffer bound, and returns the `outWidth` by `outHeight`
/// texels at its origin as RGBA of `glType`. The caller frees them with `free`. A failure returns NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn ReadGLRenderbuffer(
    glFramebuffer: GLuint,
    glRenderbuffer: GLuint,
    attachment: GLenum,
    glFormat: GLenum,
    glInternalFormat: GLenum,
    glType: GLenum,
    _typeToReadAs: ExplicitType,
    outWidth: usize,
    outHeight: usize,
) -> *mut c_void {
    Call::new(
        FLAVOUR,
        [outWidth, outHeight],
        attachment,
        format_of(glFormat, glInternalFormat, glType),
    )
    .read(glFramebuffer, glRenderbuffer)
}
