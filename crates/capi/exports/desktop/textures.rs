//! The texture functions that only the desktop flavour has, or has with its own signature.

use std::ffi::{c_char, c_int, c_void};

use clgl_abi::cxx_twin;
use clgl_abi::textures::{self, Create, Filling, Outputs, Part, format_of};
use clgl_abi::types::{ExplicitType, MTdata};
use clgl_core::random::Order;
use clgl_helpers::Layout;
use gl::types::{GLenum, GLint, GLuint};

use crate::FLAVOUR;

/// Makes a 1D texture, as `CreateGLTexture2D` does a 2D one.
///
/// # Safety
/// As for `CreateGLTexture2D`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture1D(
    width: usize,
    target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    d: MTdata,
) -> *mut c_void {
    let (format, filling) =
        (format_of(glFormat, internalFormat, glType), Filling::Random(d, Order::Plain));
    let call = Create {
        function: "CreateGLTexture1D",
        target,
        sides: &[width],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// Makes an array of `length` 1D textures, as `CreateGLTexture2D` does a 2D one.
///
/// # Safety
/// As for `CreateGLTexture2D`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture1DArray(
    width: usize,
    length: usize,
    target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    d: MTdata,
) -> *mut c_void {
    let (format, filling) =
        (format_of(glFormat, internalFormat, glType), Filling::Random(d, Order::Plain));
    let call = Create {
        function: "CreateGLTexture1DArray",
        target,
        sides: &[width, length],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// Makes an array of `length` 2D textures, as `CreateGLTexture2D` does one. Floats are generated twice.
/// If `allocateMem` is false, it holds zeros.
///
/// # Safety
/// As for `CreateGLTexture2D`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture2DArray(
    width: usize,
    height: usize,
    length: usize,
    target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    d: MTdata,
) -> *mut c_void {
    let (format, filling) =
        (format_of(glFormat, internalFormat, glType), Filling::Random(d, Order::FloatsTwice));
    let call = Create {
        function: "CreateGLTexture2DArray",
        target,
        sides: &[width, height, length],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// Makes a buffer of random data and a texture on it, and leaves both bound to `GL_TEXTURE_BUFFER`.
/// Returns as `CreateGLTexture2D` does.
///
/// # Safety
/// As for `CreateGLTexture2D`, with `outTex` and `outBuf` for `outTextureID`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTextureBuffer(
    width: usize,
    _target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTex: *mut GLuint,
    outBuf: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    d: MTdata,
) -> *mut c_void {
    let (format, filling) =
        (format_of(glFormat, internalFormat, glType), Filling::Random(d, Order::Plain));
    let call = Create {
        function: "CreateGLTextureBuffer",
        target: gl::TEXTURE_BUFFER,
        sides: &[width],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTex, outBuf], error: outError }) }
}

/// Returns all of a texture or a cube face, as RGBA (or depth, if `glFormat` says so) of `glType`,
/// and leaves the texture bound. Of a buffer texture, it returns `width` texels of four
/// `typeToReadAs` from `glBuf`. The caller frees them with `free`. A failure returns NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn ReadGLTexture(
    glTarget: GLenum,
    glTexture: GLuint,
    glBuf: GLuint,
    width: GLint,
    glFormat: GLenum,
    glInternalFormat: GLenum,
    glType: GLenum,
    typeToReadAs: ExplicitType,
    _outWidth: usize,
    _outHeight: usize,
) -> *mut c_void {
    let format = format_of(glFormat, glInternalFormat, glType);
    textures::read(
        FLAVOUR,
        glTarget,
        glTexture,
        format,
        Part::Whole { buffer: glBuf, width, ty: typeToReadAs },
    )
}

/// Puts `GL_BGRA` texels of the two `8_8_8_8` types in RGBA order, as a kernel reads them.
/// The creators do this to the data that they return.
///
/// # Safety
/// `buffer` holds `num_pixels` texels, or is NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reorder_verification_buffer(
    glFormat: GLenum,
    glType: GLenum,
    buffer: *mut c_char,
    num_pixels: usize,
) {
    // SAFETY: the caller's promise.
    unsafe {
        clgl_abi::data::reorder_buffer(Layout::new(glFormat, glType), buffer.cast(), num_pixels)
    }
}
