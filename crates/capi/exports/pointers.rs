//! The `_ptr` variables of every flavour. A host's copy relocation takes each one over, so they
//! must stay plain exported statics: linking with `-Bsymbolic` would leave the host's copy null.

use std::ffi::c_void;

use clgl_abi::extension::{
    cl_command_queue, cl_context, cl_event, cl_int, cl_mem, cl_mem_flags, cl_uint,
};
use gl::types::{GLenum, GLint, GLuint};

/// The type of `clCreateFromGLBuffer` and `clCreateFromGLRenderbuffer`.
pub type clgl_share_object_fn = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        name: GLuint,
        error: *mut cl_int,
    ) -> cl_mem,
>;

/// The type of `clCreateFromGLTexture`.
pub type clgl_share_texture_fn = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        target: GLenum,
        level: GLint,
        name: GLuint,
        error: *mut cl_int,
    ) -> cl_mem,
>;

/// The type of `clGetGLObjectInfo`.
pub type clgl_object_info_fn = Option<
    unsafe extern "system" fn(memory: cl_mem, kind: *mut cl_uint, name: *mut GLuint) -> cl_int,
>;

/// The type of `clGetGLTextureInfo`.
pub type clgl_texture_info_fn = Option<
    unsafe extern "system" fn(
        memory: cl_mem,
        property: cl_uint,
        room: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> cl_int,
>;

/// The type of `clEnqueueAcquireGLObjects` and `clEnqueueReleaseGLObjects`.
pub type clgl_enqueue_objects_fn = Option<
    unsafe extern "system" fn(
        queue: cl_command_queue,
        count: cl_uint,
        objects: *const cl_mem,
        wait_count: cl_uint,
        wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clCreateFromGLBuffer_ptr: clgl_share_object_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clCreateFromGLTexture_ptr: clgl_share_texture_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clCreateFromGLRenderbuffer_ptr: clgl_share_object_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clGetGLObjectInfo_ptr: clgl_object_info_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clGetGLTextureInfo_ptr: clgl_texture_info_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clEnqueueAcquireGLObjects_ptr: clgl_enqueue_objects_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clEnqueueReleaseGLObjects_ptr: clgl_enqueue_objects_fn = None;

/// All of them, in the order in which they are looked up.
pub fn variables() -> [clgl_abi::extension::Variable; 7] {
    clgl_abi::variables![
        c"clCreateFromGLBuffer" => clCreateFromGLBuffer_ptr,
        c"clCreateFromGLTexture" => clCreateFromGLTexture_ptr,
        c"clCreateFromGLRenderbuffer" => clCreateFromGLRenderbuffer_ptr,
        c"clGetGLObjectInfo" => clGetGLObjectInfo_ptr,
        c"clGetGLTextureInfo" => clGetGLTextureInfo_ptr,
        c"clEnqueueAcquireGLObjects" => clEnqueueAcquireGLObjects_ptr,
        c"clEnqueueReleaseGLObjects" => clEnqueueReleaseGLObjects_ptr,
    ]
}
