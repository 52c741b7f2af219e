//! The functions whose signature is particular to the GLES flavours.

use std::ffi::{c_int, c_void};

use clgl_abi::cxx_twin;
use clgl_abi::extension::{cl_platform_id, initialise};
use clgl_abi::renderbuffers::Call;
use clgl_abi::textures::{self, Outputs, Part, format_of};
use clgl_abi::types::{ExplicitType, MTdata};
use clgl_helpers::opencl::Platform;
use gl::types::{GLenum, GLsizei, GLuint};

use crate::FLAVOUR;

/// Returns the `outWidth` by `outHeight` texels at the origin of a 2D texture or a cube face, as
/// RGBA of `glType`, and leaves the texture bound. The caller frees them with `free`. A failure returns NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn ReadGLTexture(
    glTarget: GLenum,
    glTexture: GLuint,
    glFormat: GLenum,
    glInternalFormat: GLenum,
    glType: GLenum,
    _typeToReadAs: ExplicitType,
    outWidth: usize,
    outHeight: usize,
) -> *mut c_void {
    let format = format_of(glFormat, glInternalFormat, glType);
    textures::read(FLAVOUR, glTarget, glTexture, format, Part::Corner([outWidth, outHeight]))
}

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
    rbFormat: GLenum,
    rbType: GLenum,
    outFramebuffer: *mut GLuint,
    outRenderbuffer: *mut GLuint,
) -> c_int {
    let call = Call::to_create(
        FLAVOUR,
        [width, height],
        attachment,
        format_of(gl::RGBA, rbFormat, rbType),
    );
    // SAFETY: the caller's promise.
    unsafe { call.create_raw([outFramebuffer, outRenderbuffer]) }
}

/// The same, filled with random data of `texFormat` and `texType`; the code goes to `*outError`.
/// Returns what the renderbuffer then holds, which the caller frees with `free`; NULL on a failure,
/// or if `allocateMem` is false.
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
    rbFormat: GLenum,
    _rbType: GLenum,
    texFormat: GLenum,
    texType: GLenum,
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
        format_of(texFormat, rbFormat, texType),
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
/// texels at its origin as RGBA of `texType`. The caller frees them with `free`. A failure returns NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn ReadGLRenderbuffer(
    glFramebuffer: GLuint,
    glRenderbuffer: GLuint,
    attachment: GLenum,
    rbFormat: GLenum,
    _rbType: GLenum,
    texFormat: GLenum,
    texType: GLenum,
    _typeToReadAs: ExplicitType,
    outWidth: usize,
    outHeight: usize,
) -> *mut c_void {
    Call::new(FLAVOUR, [outWidth, outHeight], attachment, format_of(texFormat, rbFormat, texType))
        .read(glFramebuffer, glRenderbuffer)
}

/// Sets the `_ptr` variables to a platform's functions. Returns 0, or -1 with the name of the first
/// that is missing.
///
/// # Safety
/// `platform` is from `clGetPlatformIDs`, and no other thread uses the variables meanwhile.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_clgl_ext(platform: cl_platform_id) -> c_int {
    // SAFETY: the caller's promises.
    unsafe { initialise(|| Ok(Platform::from_raw(platform)), &crate::pointers::variables()) }
}
