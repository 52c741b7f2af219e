//! Mip levels, which the originals do not have.

use std::ffi::c_void;
use std::ptr::null_mut;

use clgl_abi::report;
use clgl_abi::textures::format_of;
use clgl_abi::types::MTdata;
use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::Block;
use clgl_core::transfer::{Object, describe, read_new};
use clgl_helpers::format::name;
use clgl_helpers::{Context, Error, HostGenerator, Texture, TextureDesc};
use gl::types::{GLenum, GLint, GLuint};

/// Makes a complete texture whose level 0 is `width` by `height` by `depth`, with 1 for a side that
/// `target` lacks. Each level halves the sides, but not the layers, down to one texel. Every level of
/// every face holds random data of its own, so a driver that shares another does not pass.
///
/// Returns the data of `level` of the face that `target` names, in rows without padding, which the
/// caller frees with `free`. No binding changes. A failure returns NULL, with `*outTextureID` 0.
///
/// # Safety
/// - `outTextureID` is writable, or NULL.
/// - `d` is from the program's `init_genrand`, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_create_texture_level(
    width: usize,
    height: usize,
    depth: usize,
    level: GLint,
    target: GLenum,
    glFormat: GLenum,
    internalFormat: GLenum,
    glType: GLenum,
    outTextureID: *mut GLuint,
    d: MTdata,
) -> *mut c_void {
    let format = format_of(glFormat, internalFormat, glType);
    let arguments =
        format_args!("{} : {format} : {width} : {height} : {depth} : level {level}", name(target));
    report("clgl_create_texture_level", arguments, null_mut(), || {
        // SAFETY: the caller's promise.
        let out = unsafe { outTextureID.as_mut() }
            .ok_or_else(|| Error::invalid("the pointer for the name is NULL"))?;
        *out = 0;
        let mut desc = TextureDesc::new_3d(width, height, depth, format);
        desc.target = target;
        let levels = desc.most_levels();
        if !(0..levels).contains(&(level as usize)) {
            return Err(Error::invalid(format!("the texture has levels 0 to {}", levels - 1)));
        }
        if target == gl::TEXTURE_BUFFER {
            return Err(Error::invalid("this function cannot make a buffer texture"));
        }
        // SAFETY: the caller's promise.
        let mut generator = unsafe { HostGenerator::borrow(d) }?;
        // SAFETY: the texture is handed over before this call returns, and the context is dropped.
        let context = unsafe { Context::borrow_current() }?;
        let texture = Texture::new(&context, desc.with_levels(levels))?;
        let mut data = Block::zeroed(format.layout.image_bytes(desc.level_size(level as usize))?)?;
        for image in texture.images() {
            let pixels = image.write_random(&mut generator)?;
            if (image.target(), image.index()) == (target, level as usize) {
                data.copy_from_slice(pixels.bytes());
            }
        }
        *out = texture.into_name();
        Ok(data.into_raw())
    })
}

/// Returns all of one level of a texture or a cube face, as `glFormat` and `glType` in rows without
/// padding, which the caller frees with `free`. `outSize` gets its width, height and depth. No
/// binding changes. A failure returns NULL.
///
/// # Safety
/// `outSize` has room for three, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_read_texture_level(
    target: GLenum,
    texture: GLuint,
    level: GLint,
    glFormat: GLenum,
    glType: GLenum,
    outSize: *mut usize,
) -> *mut c_void {
    const FUNCTION: &str = "clgl_read_texture_level";
    let arguments = format_args!("{} : texture {texture} : level {level}", name(target));
    report(FUNCTION, arguments, null_mut(), || {
        let (gl, object) = (Gl::enter(FUNCTION)?, Object::Texture { target, name: texture, level });
        let storage = describe(gl, object)?;
        if storage.size[0] == 0 || storage.samples > 0 || target == gl::TEXTURE_BUFFER {
            return Err(Error::invalid("that level has no image that can be read"));
        }
        let format = format_of(glFormat, storage.internal_format, glType);
        let data = read_new(gl, object, storage.size, format, 0)?;
        if !outSize.is_null() {
            // SAFETY: the caller's promise.
            unsafe { outSize.cast::<[usize; 3]>().write(storage.size) };
        }
        Ok(data.into_raw())
    })
}
