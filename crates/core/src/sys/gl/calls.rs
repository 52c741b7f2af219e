//! The GL functions that we call. Each is checked: an error names the call, the file and the line.

#![allow(clippy::too_many_arguments, clippy::missing_safety_doc)]

use std::ffi::{c_char, c_void};

use gl::types::{GLboolean, GLenum, GLfloat, GLint, GLintptr, GLsizei, GLsizeiptr, GLuint};

use super::Gl;
use super::shown::show;
use crate::sys::window::{function_owner, gl_function};
use crate::{calls, functions};

macro_rules! returned {
    () => {
        ()
    };
    ($ret:ty) => {
        $ret
    };
}

macro_rules! checked {
    ($($vis:vis $($declaration:ident)+ = $c:ident($($arg:ident: $ty:ty),*) $(-> $ret:ty)?;)*) => {
        functions! {
            pub(super) struct Functions from gl_function;
            $($c: unsafe extern "system" fn($($ty),*) $(-> $ret)?;)*
        }

        impl Gl {$(
            #[doc = concat!("`", stringify!($c), "`.")]
            #[track_caller]
            #[inline]
            $vis $($declaration)+(self, $($arg: $ty),*) -> crate::Result<returned!($($ret)?)> {
                let function = self.driver.functions.$c()?;
                let is_observed = calls::is_observed();
                if is_observed {
                    show(stringify!($c), &[$((&{ $arg }, stringify!($arg: $ty))),*], None);
                }
                // SAFETY: a function that takes pointers is itself `unsafe`; GL validates the rest.
                let result = unsafe { function($($arg),*) };
                let checked = self.check(stringify!($c));
                if is_observed {
                    let result = Some(((&result as _, stringify!($($ret)?)), &checked));
                    show(stringify!($c), &[$((&{ $arg }, stringify!($arg: $ty))),*], result);
                }
                checked.map(|()| result)
            }
        )*}
    };
}

type In = *const c_void;
type Out = *mut c_void;

checked! {
    pub fn attach_shader = glAttachShader(program: GLuint, shader: GLuint);
    pub fn begin_conditional_render = glBeginConditionalRender(query: GLuint, mode: GLenum);
    pub fn begin_query = glBeginQuery(target: GLenum, query: GLuint);
    pub fn bind_buffer = glBindBuffer(target: GLenum, name: GLuint);
    pub fn bind_framebuffer = glBindFramebuffer(target: GLenum, name: GLuint);
    pub fn bind_renderbuffer = glBindRenderbuffer(target: GLenum, name: GLuint);
    pub fn bind_sampler = glBindSampler(unit: GLuint, name: GLuint);
    pub fn bind_texture = glBindTexture(target: GLenum, name: GLuint);
    pub fn bind_vertex_array = glBindVertexArray(name: GLuint);
    pub fn blit_framebuffer = glBlitFramebuffer(
        x0: GLint, y0: GLint, x1: GLint, y1: GLint, to_x0: GLint, to_y0: GLint, to_x1: GLint, to_y1: GLint,
        mask: GLenum, filter: GLenum);
    pub fn check_framebuffer_status = glCheckFramebufferStatus(target: GLenum) -> GLenum;
    pub fn clamp_color = glClampColor(target: GLenum, clamp: GLenum);
    pub fn color_mask = glColorMask(r: GLboolean, g: GLboolean, b: GLboolean, a: GLboolean);
    pub fn color_mask_indexed = glColorMaski(index: GLuint, r: GLboolean, g: GLboolean, b: GLboolean, a: GLboolean);
    pub fn compile_shader = glCompileShader(shader: GLuint);
    pub fn copy_image_sub_data = glCopyImageSubData(
        name: GLuint, target: GLenum, level: GLint, x: GLint, y: GLint, z: GLint,
        to_name: GLuint, to_target: GLenum, to_level: GLint, to_x: GLint, to_y: GLint, to_z: GLint,
        width: GLsizei, height: GLsizei, depth: GLsizei);
    pub fn copy_buffer_sub_data = glCopyBufferSubData(
        from: GLenum, to: GLenum, from_offset: GLintptr, to_offset: GLintptr, bytes: GLsizeiptr);
    pub fn create_program = glCreateProgram() -> GLuint;
    pub fn create_shader = glCreateShader(stage: GLenum) -> GLuint;
    pub fn delete_program = glDeleteProgram(program: GLuint);
    pub fn delete_shader = glDeleteShader(shader: GLuint);
    pub fn depth_func = glDepthFunc(function: GLenum);
    pub fn depth_mask = glDepthMask(write: GLboolean);
    pub fn disable = glDisable(capability: GLenum);
    pub fn disable_indexed = glDisablei(capability: GLenum, index: GLuint);
    pub fn enable = glEnable(capability: GLenum);
    pub fn enable_indexed = glEnablei(capability: GLenum, index: GLuint);
    pub fn end_conditional_render = glEndConditionalRender();
    pub fn end_query = glEndQuery(target: GLenum);
    pub fn finish = glFinish();
    pub fn flush = glFlush();
    pub fn framebuffer_renderbuffer = glFramebufferRenderbuffer(
        target: GLenum, attachment: GLenum, kind: GLenum, name: GLuint);
    pub fn framebuffer_texture_1d = glFramebufferTexture1D(
        target: GLenum, attachment: GLenum, kind: GLenum, name: GLuint, level: GLint);
    pub fn framebuffer_texture_2d = glFramebufferTexture2D(
        target: GLenum, attachment: GLenum, kind: GLenum, name: GLuint, level: GLint);
    pub fn framebuffer_texture_3d_oes = glFramebufferTexture3DOES(
        target: GLenum, attachment: GLenum, kind: GLenum, name: GLuint, level: GLint, layer: GLint);
    pub fn framebuffer_texture_layer = glFramebufferTextureLayer(
        target: GLenum, attachment: GLenum, name: GLuint, level: GLint, layer: GLint);
    pub fn is_buffer = glIsBuffer(name: GLuint) -> GLboolean;
    pub fn is_enabled = glIsEnabled(capability: GLenum) -> GLboolean;
    pub fn is_renderbuffer = glIsRenderbuffer(name: GLuint) -> GLboolean;
    pub fn is_texture = glIsTexture(name: GLuint) -> GLboolean;
    pub fn link_program = glLinkProgram(program: GLuint);
    pub fn pixel_transfer = glPixelTransferf(name: GLenum, value: GLfloat);
    pub fn polygon_mode = glPolygonMode(face: GLenum, mode: GLenum);
    pub fn read_buffer = glReadBuffer(attachment: GLenum);
    pub fn renderbuffer_storage = glRenderbufferStorage(
        target: GLenum, internal: GLenum, width: GLsizei, height: GLsizei);
    pub fn sample_mask = glSampleMaski(word: GLuint, mask: GLuint);
    pub fn tex_buffer = glTexBuffer(target: GLenum, internal: GLenum, buffer: GLuint);
    pub fn tex_buffer_range = glTexBufferRange(
        target: GLenum, internal: GLenum, buffer: GLuint, offset: GLintptr, bytes: GLsizeiptr);
    pub fn tex_image_2d_multisample = glTexImage2DMultisample(
        target: GLenum, samples: GLsizei, internal: GLenum, width: GLsizei, height: GLsizei, fixed: GLboolean);
    pub fn tex_image_3d_multisample = glTexImage3DMultisample(
        target: GLenum, samples: GLsizei, internal: GLenum, width: GLsizei, height: GLsizei, depth: GLsizei,
        fixed: GLboolean);
    pub fn tex_parameter = glTexParameteri(target: GLenum, name: GLenum, value: GLint);
    pub fn tex_storage_1d = glTexStorage1D(target: GLenum, levels: GLsizei, internal: GLenum, width: GLsizei);
    pub fn tex_storage_2d = glTexStorage2D(
        target: GLenum, levels: GLsizei, internal: GLenum, width: GLsizei, height: GLsizei);
    pub fn tex_storage_3d = glTexStorage3D(
        target: GLenum, levels: GLsizei, internal: GLenum, width: GLsizei, height: GLsizei, depth: GLsizei);
    pub fn texture_view = glTextureView(
        name: GLuint, target: GLenum, of: GLuint, internal: GLenum,
        level: GLuint, levels: GLuint, layer: GLuint, layers: GLuint);
    pub fn uniform_1f = glUniform1f(at: GLint, x: GLfloat);
    pub fn uniform_1i = glUniform1i(at: GLint, x: GLint);
    pub fn uniform_4f = glUniform4f(at: GLint, x: GLfloat, y: GLfloat, z: GLfloat, w: GLfloat);
    pub fn uniform_4i = glUniform4i(at: GLint, x: GLint, y: GLint, z: GLint, w: GLint);
    pub fn uniform_4ui = glUniform4ui(at: GLint, x: GLuint, y: GLuint, z: GLuint, w: GLuint);
    pub fn use_program = glUseProgram(program: GLuint);
    pub fn viewport = glViewport(x: GLint, y: GLint, width: GLsizei, height: GLsizei);

    // These decide which memory a later call touches, so they stay in this module.
    pub(super) fn pixel_store = glPixelStorei(name: GLenum, value: GLint);
    pub(super) fn disable_attribute = glDisableVertexAttribArray(index: GLuint);
    pub(super) fn enable_attribute = glEnableVertexAttribArray(index: GLuint);
    pub(super) fn fence_sync = glFenceSync(condition: GLenum, flags: GLenum) -> Out;
    pub(super) fn unmap_buffer = glUnmapBuffer(target: GLenum) -> GLboolean;
    pub(super) fn map_buffer_range = glMapBufferRange(
        target: GLenum, offset: GLintptr, bytes: GLsizeiptr, access: GLenum) -> *mut c_void;
    pub(super) fn get_string_indexed = glGetStringi(name: GLenum, index: GLuint) -> *const c_char;

    pub(super) unsafe fn attribute_pointer = glVertexAttribPointer(
        index: GLuint, size: GLint, ty: GLenum, normalized: GLboolean, stride: GLsizei, at: In);
    pub(super) unsafe fn bind_attribute = glBindAttribLocation(program: GLuint, index: GLuint, name: *const c_char);
    pub(super) unsafe fn buffer_data = glBufferData(target: GLenum, bytes: GLsizeiptr, data: In, usage: GLenum);
    pub(super) unsafe fn buffer_storage = glBufferStorage(target: GLenum, bytes: GLsizeiptr, data: In, flags: GLenum);
    pub(super) unsafe fn buffer_storage_ext = glBufferStorageEXT(target: GLenum, bytes: GLsizeiptr, data: In, flags: GLenum);
    pub(super) unsafe fn buffer_sub_data = glBufferSubData(
        target: GLenum, offset: GLintptr, bytes: GLsizeiptr, data: In);
    pub(super) unsafe fn clear_float = glClearBufferfv(buffer: GLenum, index: GLint, value: In);
    pub(super) unsafe fn clear_signed = glClearBufferiv(buffer: GLenum, index: GLint, value: In);
    pub(super) unsafe fn clear_unsigned = glClearBufferuiv(buffer: GLenum, index: GLint, value: In);
    pub(super) unsafe fn clear_tex_image = glClearTexImage(
        name: GLuint, level: GLint, format: GLenum, ty: GLenum, texel: In);
    pub(super) unsafe fn create_queries = glCreateQueries(target: GLenum, count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn client_wait_sync = glClientWaitSync(sync: Out, flags: GLenum, nanoseconds: u64) -> GLenum;
    pub(super) unsafe fn delete_buffers = glDeleteBuffers(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn delete_framebuffers = glDeleteFramebuffers(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn delete_queries = glDeleteQueries(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn delete_renderbuffers = glDeleteRenderbuffers(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn delete_sync = glDeleteSync(sync: Out);
    pub(super) unsafe fn delete_textures = glDeleteTextures(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn delete_vertex_arrays = glDeleteVertexArrays(count: GLsizei, names: *const GLuint);
    pub(super) unsafe fn draw_arrays = glDrawArrays(mode: GLenum, first: GLint, count: GLsizei);
    pub unsafe fn egl_image_target_texture = glEGLImageTargetTexture2DOES(target: GLenum, image: Out);
    pub unsafe fn egl_image_target_renderbuffer = glEGLImageTargetRenderbufferStorageOES(target: GLenum, image: Out);
    pub(super) unsafe fn gen_buffers = glGenBuffers(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn gen_framebuffers = glGenFramebuffers(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn gen_queries = glGenQueries(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn gen_renderbuffers = glGenRenderbuffers(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn gen_textures = glGenTextures(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn gen_vertex_arrays = glGenVertexArrays(count: GLsizei, names: *mut GLuint);
    pub(super) unsafe fn get_attribute = glGetVertexAttribiv(index: GLuint, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_attribute_pointer = glGetVertexAttribPointerv(index: GLuint, name: GLenum, out: *mut In);
    pub(super) unsafe fn get_buffer_parameter = glGetBufferParameteriv(target: GLenum, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_buffer_parameter_64 = glGetBufferParameteri64v(target: GLenum, name: GLenum, out: *mut i64);
    pub(super) unsafe fn get_buffer_sub_data = glGetBufferSubData(
        target: GLenum, offset: GLintptr, bytes: GLsizeiptr, out: Out);
    pub(super) unsafe fn get_indexed = glGetIntegeri_v(name: GLenum, index: GLuint, out: *mut GLint);
    pub(super) unsafe fn get_internal_format = glGetInternalformativ(
        target: GLenum, internal: GLenum, name: GLenum, count: GLsizei, out: *mut GLint);
    pub(super) unsafe fn get_level_parameter = glGetTexLevelParameteriv(
        target: GLenum, level: GLint, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_program_log = glGetProgramInfoLog(
        program: GLuint, room: GLsizei, length: *mut GLsizei, out: *mut c_char);
    pub(super) unsafe fn get_program_parameter = glGetProgramiv(program: GLuint, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_query_parameter = glGetQueryiv(target: GLenum, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_renderbuffer_parameter = glGetRenderbufferParameteriv(
        target: GLenum, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_tex_image = glGetTexImage(target: GLenum, level: GLint, format: GLenum, ty: GLenum, out: Out);
    pub(super) unsafe fn get_tex_parameter = glGetTexParameteriv(target: GLenum, name: GLenum, out: *mut GLint);
    pub(super) unsafe fn get_uniform_location = glGetUniformLocation(program: GLuint, name: *const c_char) -> GLint;
    pub(super) unsafe fn read_pixels = glReadPixels(
        x: GLint, y: GLint, width: GLsizei, height: GLsizei, format: GLenum, ty: GLenum, out: Out);
    pub(super) unsafe fn shader_source = glShaderSource(
        shader: GLuint, count: GLsizei, texts: *const *const c_char, lengths: *const GLint);
    pub(super) unsafe fn tex_image_1d = glTexImage1D(
        target: GLenum, level: GLint, internal: GLenum, width: GLsizei, border: GLint,
        format: GLenum, ty: GLenum, data: In);
    pub(super) unsafe fn tex_image_2d = glTexImage2D(
        target: GLenum, level: GLint, internal: GLenum, width: GLsizei, height: GLsizei, border: GLint,
        format: GLenum, ty: GLenum, data: In);
    pub(super) unsafe fn tex_image_3d = glTexImage3D(
        target: GLenum, level: GLint, internal: GLenum, width: GLsizei, height: GLsizei, depth: GLsizei,
        border: GLint, format: GLenum, ty: GLenum, data: In);
    pub(super) unsafe fn tex_sub_image_1d = glTexSubImage1D(
        target: GLenum, level: GLint, x: GLint, width: GLsizei, format: GLenum, ty: GLenum, data: In);
    pub(super) unsafe fn tex_sub_image_2d = glTexSubImage2D(
        target: GLenum, level: GLint, x: GLint, y: GLint, width: GLsizei, height: GLsizei,
        format: GLenum, ty: GLenum, data: In);
    pub(super) unsafe fn tex_sub_image_3d = glTexSubImage3D(
        target: GLenum, level: GLint, x: GLint, y: GLint, z: GLint, width: GLsizei, height: GLsizei,
        depth: GLsizei, format: GLenum, ty: GLenum, data: In);
}

functions! {
    pub(super) struct Unchecked from gl_function;
    glGetError: unsafe extern "system" fn() -> GLenum;
    glGetFloatv: unsafe extern "system" fn(GLenum, Out);
    glGetIntegerv: unsafe extern "system" fn(GLenum, Out);
    glGetString: unsafe extern "system" fn(GLenum) -> *const c_char;
}

/// `glGetError`; no error where there is no GL.
pub fn get_error() -> GLenum {
    Unchecked::of(function_owner()).error()
}

impl Unchecked {
    /// GL 1.1 is the same for all contexts that own their functions, and for all that do not.
    pub(super) fn of(owner: usize) -> &'static Self {
        static TABLES: [Unchecked; 2] = [Unchecked::new(), Unchecked::new()];
        &TABLES[usize::from(owner != 0)]
    }

    #[inline]
    pub(super) fn error(&self) -> GLenum {
        // SAFETY: it takes no arguments.
        self.glGetError().map_or(gl::NO_ERROR, |get| unsafe { get() })
    }

    /// `glGetString`, which runs before the caller's pending errors are collected.
    pub(super) fn string(&self, name: GLenum) -> *const c_char {
        // SAFETY: it takes no pointers.
        self.glGetString().map_or(std::ptr::null(), |get| unsafe { get(name) })
    }

    /// `glGetIntegerv`, or else `glGetFloatv` as bits, unchecked: a small transfer asks some thirty of
    /// these, and a check would double their cost. An error stays pending for the next checked call.
    ///
    /// # Safety
    /// The answer is no longer than `out`.
    #[inline]
    pub(super) unsafe fn peek(&self, name: GLenum, as_floats: bool, out: &mut [GLint]) {
        if let Ok(get) = if as_floats { self.glGetFloatv() } else { self.glGetIntegerv() } {
            // SAFETY: the caller's promise.
            unsafe { get(name, out.as_mut_ptr().cast()) };
        }
    }
}
