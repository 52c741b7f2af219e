//! The functions whose signature is the same in every flavour.

use std::ffi::{CStr, c_char, c_int, c_uchar, c_void};

use clgl_abi::names::Kind;
use clgl_abi::textures::{Create, Filling, Outputs, format_of};
use clgl_abi::types::{ExplicitType, MTdata};
use clgl_abi::{cxx_twin, report};
use clgl_core::format;
use clgl_core::guard;
use clgl_core::random::Order;
use gl::types::{GLenum, GLuint};

use crate::FLAVOUR;

/// Makes a 2D or rectangle texture, or a cube map if `target` is one of its faces, and leaves it bound.
///
/// Returns its random data, four of `ty` for each texel, which the caller frees with `free`. If
/// `allocateMem` is false it returns NULL, and a cube map holds zeros.
///
/// A failure returns NULL, with `*outTextureID` 0 and `*outError` -1; on the desktop, -2 if GL is out
/// of memory. On GLES, a format or a size that the driver refuses is a skip: the same, with `*outError` 0.
///
/// # Safety
/// - `outTextureID` and `outError` are writable, or NULL.
/// - `d` is from the program's `init_genrand`, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture2D(
    width: usize,
    height: usize,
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
        function: "CreateGLTexture2D",
        target,
        sides: &[width, height],
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// Makes a 3D texture, as `CreateGLTexture2D` does a 2D one. Its data is that of the CTS harness's
/// `create_random_data`. If `allocateMem` is false, it holds zeros.
///
/// # Safety
/// As for `CreateGLTexture2D`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateGLTexture3D(
    width: usize,
    height: usize,
    depth: usize,
    target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    ty: ExplicitType,
    outTextureID: *mut GLuint,
    outError: *mut c_int,
    d: MTdata,
    allocateMem: bool,
) -> *mut c_void {
    let (format, filling) =
        (format_of(glFormat, internalFormat, glType), Filling::Random(d, Order::Packed));
    let sides = &[width, height, depth];
    let call = Create {
        function: "CreateGLTexture3D",
        target,
        sides,
        format,
        ty,
        wanted: allocateMem,
        filling,
    };
    // SAFETY: the caller's promises.
    unsafe { call.run(FLAVOUR, Outputs { names: [outTextureID], error: outError }) }
}

/// Returns `count` values, one per random number: integers over their whole range, floats and
/// halves in 0 to 1. The caller frees them with `free`. A failure returns NULL.
///
/// # Safety
/// `d` is from the program's `init_genrand`, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CreateRandomData(
    ty: ExplicitType,
    count: usize,
    d: MTdata,
) -> *mut c_void {
    // SAFETY: the caller's promise.
    unsafe { FLAVOUR.random_data(ty, count, d) }
}

/// Prints one line for each texel.
///
/// # Safety
/// `buffer` holds four values of `ty` for each texel, or is NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn DumpGLBuffer(
    ty: GLenum,
    width: usize,
    height: usize,
    buffer: *mut c_void,
) {
    // SAFETY: the caller's promise.
    unsafe { clgl_abi::data::dump(ty, [width, height], buffer) }
}

fn name(function: &str, kind: Kind, value: GLenum) -> *const c_char {
    guard(function, c"", || FLAVOUR.name(kind, value)).as_ptr()
}

/// The name of a type. Every name lasts as long as the program, and needs no GL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLTypeName(ty: GLenum) -> *const c_char {
    name("GetGLTypeName", Kind::Type, ty)
}

/// The name of a framebuffer's attachment.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLAttachmentName(attachment: GLenum) -> *const c_char {
    name("GetGLAttachmentName", Kind::Attachment, attachment)
}

/// The name of a texture target.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLTargetName(target: GLenum) -> *const c_char {
    name("GetGLTargetName", Kind::Target, target)
}

/// The name of a base format. On the desktop, the suite's sized formats give that of their base.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLBaseFormatName(baseFormat: GLenum) -> *const c_char {
    name("GetGLBaseFormatName", Kind::BaseFormat, baseFormat)
}

/// The name of a format.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLFormatName(glFormat: GLenum) -> *const c_char {
    name("GetGLFormatName", Kind::Format, glFormat)
}

/// `GL_RGBA`; on the desktop, `GL_RGBA_INTEGER` for the RGBA integer formats.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLFormat(internalFormat: GLenum) -> GLenum {
    FLAVOUR.transfer_format(internalFormat)
}

/// GL's type for `ty`; `GL_INT` if it has none.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLTypeForExplicitType(ty: ExplicitType) -> GLenum {
    FLAVOUR.gl_type_for(ty)
}

/// The size of a type in bytes; 0, with a message, if it is unknown.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetGLTypeSize(ty: GLenum) -> usize {
    report("GetGLTypeSize", format_args!("{ty:#x}"), 0, || FLAVOUR.type_size(ty))
}

/// The `ExplicitType` for a GL type; `kFloat` if it has none.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn GetExplicitTypeForGLType(ty: GLenum) -> ExplicitType {
    FLAVOUR.explicit_type_for(ty)
}

/// `GL_TEXTURE_CUBE_MAP` for one of its faces, otherwise `target`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn get_base_gl_target(target: GLenum) -> GLenum {
    format::base_target(target)
}

/// The name of a GL error, such as `GL_INVALID_ENUM`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn gluErrorString(error: GLenum) -> *const c_uchar {
    guard("gluErrorString", c"", || clgl_abi::names::error_name(error)).as_ptr().cast()
}

/// Whether `extensions` has `name` as a whole word. A program's own definition takes precedence.
///
/// # Safety
/// Each is a C string, or NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gluCheckExtension(
    name: *const c_uchar,
    extensions: *const c_uchar,
) -> c_uchar {
    if name.is_null() || extensions.is_null() {
        return 0;
    }
    // SAFETY: the caller's promise.
    let [name, extensions] =
        [name, extensions].map(|text| unsafe { CStr::from_ptr(text.cast()) }.to_bytes());
    (!name.is_empty() && extensions.split(u8::is_ascii_whitespace).any(|word| word == name)).into()
}

/// Names the program's generator, for a program whose symbols the library cannot see. `create` and
/// `destroy` may be NULL; with them, data may come many times faster. A NULL `next` undoes this.
///
/// # Safety
/// They behave as `genrand_int32`, `init_genrand` and `free_mtdata`, on the type of every later `MTdata`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_set_generator(
    next: Option<unsafe extern "C" fn(d: MTdata) -> u32>,
    create: Option<unsafe extern "C" fn(seed: u32) -> MTdata>,
    destroy: Option<unsafe extern "C" fn(d: MTdata)>,
) {
    // SAFETY: the caller's promise.
    unsafe { clgl_core::sys::mtdata::set_generator(next, create, destroy) }
}
