//! The multisample functions.

use std::ffi::{CStr, c_char, c_int, c_void};

use clgl_abi::textures::{Create, Filling, Outputs, format_of};
use clgl_abi::types::{ExplicitType, MTdata};
use clgl_abi::{cxx_twin, report};
use clgl_core::sys::gl::Gl;
use clgl_core::texture::multisample::{Samples, max_samples};
use clgl_core::transfer::glsl_types;
use clgl_helpers::format::name;
use clgl_helpers::{Error, Format};
use gl::types::{GLenum, GLint, GLuint};

use crate::FLAVOUR;

/// Makes a multisample texture in which sample `s` of every texel is `(s + 1) / samples` of full scale,
/// and leaves it bound. It does not advance the generator.
///
/// Returns the image of each sample in turn, which the caller frees with `free`; NULL on a failure, or
/// if `allocateMem` is false. `*outError` is 0, -1 for bad arguments, or a framebuffer status.
///
/// # Safety
/// `outTextureID` and `outError` are writable, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture2DMultisample(
    width: usize,
    height: usize,
    samples: usize,
    _target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    _d: MTdata,
    fixedSampleLocations: bool,
) -> *mut c_void {
    let (format, filling) = (
        format_of(glFormat, internalFormat, glType),
        Filling::Ramp(Samples { count: samples, fixed_locations: fixedSampleLocations }),
    );
    let call = Create {
        function: "CreateGLTexture2DMultisample",
        target: gl::TEXTURE_2D_MULTISAMPLE,
        sides: &[width, height],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// The same for an array. The values rise through the samples of layer 0, then of layer 1, and so on.
/// The returned data has all layers of sample 0 first.
///
/// # Safety
/// `outTextureID` and `outError` are writable, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture2DArrayMultisample(
    width: usize,
    height: usize,
    length: usize,
    samples: usize,
    _target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    allocateMem: bool,
    _d: MTdata,
    fixedSampleLocations: bool,
) -> *mut c_void {
    let (format, filling) = (
        format_of(glFormat, internalFormat, glType),
        Filling::Ramp(Samples { count: samples, fixed_locations: fixedSampleLocations }),
    );
    let call = Create {
        function: "CreateGLTexture2DArrayMultisample",
        target: gl::TEXTURE_2D_MULTISAMPLE_ARRAY,
        sides: &[width, height, length],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// The most samples that the driver takes for a format; 0 on a failure.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn get_gl_max_samples(target: GLenum, internalFormat: GLenum) -> GLint {
    const FUNCTION: &str = "get_gl_max_samples";
    report(FUNCTION, format_args!("{} : {}", name(target), name(internalFormat)), 0, || {
        max_samples(Gl::enter(FUNCTION)?, target, internalFormat)
    })
}

fn types_of(function: &str, internal: GLenum) -> [&'static CStr; 2] {
    report(function, name(internal), [c""; 2], || {
        Format::find(internal)
            .map(|format| glsl_types(format.layout))
            .ok_or_else(|| Error::invalid("unsupported data type"))
    })
}

/// The GLSL type of a texel of a sized format: `vec4`, `ivec4` or `uvec4`; empty if it is unknown.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn get_gl_vector_type(internalFormat: GLenum) -> *const c_char {
    types_of("get_gl_vector_type", internalFormat)[1].as_ptr()
}

/// The GLSL type of one of its channels: `float`, `int` or `uint`; empty if it is unknown.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn get_gl_data_type(internalFormat: GLenum) -> *const c_char {
    types_of("get_gl_data_type", internalFormat)[0].as_ptr()
}
