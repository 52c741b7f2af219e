//! GL calls that the Rust API rules out: unfinished objects, and bindings that stay.

use std::ptr::null;

use clgl_helpers::format::name;
use clgl_helpers::sharing::Object;
use clgl_helpers::{Context, Result};

use super::data::Texel;
use super::gl_calls::Calls;
use super::stop::{Checked, not_in_gl, require};

/// What is wrong with an object that GL accepts and OpenCL must not.
#[derive(Clone, Copy, PartialEq)]
pub enum Defect {
    BufferNeverBound,
    BufferWithoutStore,
    EmptyBuffer,
    TextureWithoutImage,
    EmptyTexture,
    MissingFace,
    WrongLevelSize,
    TextureWithoutBuffer,
    Border,
    RenderbufferWithoutStorage,
    MultisampleRenderbuffer,
}

#[derive(Clone, Copy)]
pub struct RawGl<'a>(pub &'a Context);

/// Undoes something in GL when it is dropped.
pub struct Undo<'a>(Box<dyn Fn() -> Result<()> + 'a>);

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        let _ = (self.0)();
    }
}

impl<'a> RawGl<'a> {
    fn bind(self, object: Object, bound: bool) -> Result<()> {
        let (gl, or_none) = (Calls(self.0), |name| if bound { name } else { 0 });
        // SAFETY: every GL has these, and they take no pointers.
        unsafe {
            match object {
                Object::Texture { target: gl::TEXTURE_CUBE_MAP_POSITIVE_X, name, .. } => {
                    gl.glBindTexture(gl::TEXTURE_CUBE_MAP, or_none(name))
                }
                Object::Texture { target, name, .. } => gl.glBindTexture(target, or_none(name)),
                Object::Renderbuffer(name) => {
                    gl.glBindRenderbuffer(gl::RENDERBUFFER, or_none(name))
                }
                Object::Buffer(name) => gl.glBindBuffer(gl::ARRAY_BUFFER, or_none(name)),
            }
        }
    }

    /// Clears the error flags, and gives those that were set.
    pub fn errors(self) -> Result<Vec<u32>> {
        // SAFETY: it takes no arguments.
        std::iter::repeat_with(|| unsafe { Calls(self.0).glGetError() })
            .take_while(|code| !matches!(code, Ok(gl::NO_ERROR)))
            .take(8)
            .collect()
    }

    fn no_error(self, step: &str) -> Checked {
        let errors: Vec<_> = self.errors()?.into_iter().map(name).collect();
        require(errors.is_empty(), format_args!("{step} raised {}", errors.join(" and ")))
    }

    pub fn raise_invalid_value(self) -> Result<()> {
        // SAFETY: it takes no pointers.
        unsafe { Calls(self.0).glLineWidth(-1.0) }
    }

    pub fn exists(self, object: Object) -> Result<bool> {
        // SAFETY: these take no pointers.
        let answer = unsafe {
            match object {
                Object::Texture { name, .. } => Calls(self.0).glIsTexture(name),
                Object::Renderbuffer(name) => Calls(self.0).glIsRenderbuffer(name),
                Object::Buffer(name) => Calls(self.0).glIsBuffer(name),
            }
        };
        Ok(answer? != gl::FALSE)
    }

    /// In a context that has fences.
    pub fn is_sync(self, sync: *mut std::ffi::c_void) -> Result<bool> {
        // SAFETY: GL takes any value here.
        Ok(unsafe { Calls(self.0).glIsSync(sync) }? != gl::FALSE)
    }

    /// A new name of the kind that `defect` is about, and what deletes it.
    fn generate(self, defect: Defect) -> Result<(Object, Undo<'a>)> {
        use Defect::*;
        let (gl, mut name) = (Calls(self.0), 0);
        // SAFETY: one name is asked for, and later deleted.
        unsafe {
            let object = match defect {
                BufferNeverBound | BufferWithoutStore | EmptyBuffer => {
                    gl.glGenBuffers(1, &mut name).map(|()| Object::Buffer(name))
                }
                RenderbufferWithoutStorage | MultisampleRenderbuffer => {
                    gl.glGenRenderbuffers(1, &mut name).map(|()| Object::Renderbuffer(name))
                }
                _ => {
                    let target = match defect {
                        MissingFace => gl::TEXTURE_CUBE_MAP_POSITIVE_X,
                        TextureWithoutBuffer => gl::TEXTURE_BUFFER,
                        _ => gl::TEXTURE_2D,
                    };
                    gl.glGenTextures(1, &mut name).map(|()| Object::Texture {
                        target,
                        name,
                        level: 0,
                    })
                }
            }?;
            let delete = move || match object {
                Object::Texture { .. } => gl.glDeleteTextures(1, &name),
                Object::Renderbuffer(_) => gl.glDeleteRenderbuffers(1, &name),
                Object::Buffer(_) => gl.glDeleteBuffers(1, &name),
            };
            Ok((object, Undo(Box::new(delete))))
        }
    }

    /// An object with `defect`, and what deletes it. A texture's images have the format `internal`.
    pub fn make(self, defect: Defect, internal: u32) -> Checked<(Object, Undo<'a>)> {
        use Defect::*;
        if defect == MultisampleRenderbuffer && !self.0.is_at_least(30, 30) {
            return not_in_gl("multisample renderbuffers");
        }
        let ((object, delete), gl, mut border) = (self.generate(defect)?, Calls(self.0), 0);
        self.bind(object, defect != BufferNeverBound)?;
        // SAFETY: one integer is asked for, in desktop GL, and no data is given.
        unsafe {
            let define = |target, level, side, border| {
                let (order, ty) = (gl::RGBA, gl::UNSIGNED_BYTE);
                gl.glTexImage2D(target, level, internal, side, side, border, order, ty, null())
            };
            let without_mipmaps =
                |target| gl.glTexParameteri(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST);
            match defect {
                EmptyBuffer => gl.glBufferData(gl::ARRAY_BUFFER, 0, null(), gl::STATIC_DRAW),
                TextureWithoutImage => without_mipmaps(gl::TEXTURE_2D),
                EmptyTexture => {
                    without_mipmaps(gl::TEXTURE_2D).and(define(gl::TEXTURE_2D, 0, 0, 0))
                }
                MissingFace => {
                    without_mipmaps(gl::TEXTURE_CUBE_MAP)?;
                    (gl::TEXTURE_CUBE_MAP_POSITIVE_X..gl::TEXTURE_CUBE_MAP_NEGATIVE_Z)
                        .try_for_each(|face| define(face, 0, 8, 0))
                }
                WrongLevelSize => (0..)
                    .zip([8, 4, 8, 1])
                    .try_for_each(|(level, side)| define(gl::TEXTURE_2D, level, side, 0)),
                Border => {
                    const TEXTURE_BORDER: u32 = 0x1005;
                    without_mipmaps(gl::TEXTURE_2D).and(define(gl::TEXTURE_2D, 0, 10, 1))?;
                    gl.glGetTexLevelParameteriv(gl::TEXTURE_2D, 0, TEXTURE_BORDER, &mut border)
                }
                MultisampleRenderbuffer => {
                    gl.glRenderbufferStorageMultisample(gl::RENDERBUFFER, 4, gl::RGBA8, 8, 8)
                }
                BufferNeverBound
                | BufferWithoutStore
                | TextureWithoutBuffer
                | RenderbufferWithoutStorage => Ok(()),
            }?;
        }
        self.bind(object, false)?;
        if !self.errors()?.is_empty() || defect == Border && border == 0 {
            return not_in_gl("such an object");
        }
        Ok((object, delete))
    }

    /// Binds `object`, and sets state under which a plain read, upload or blit would go wrong.
    pub fn set_awkward_state(self, object: Object) -> Result<Undo<'a>> {
        let gl = Calls(self.0);
        // SAFETY: these take no pointers, and no transfer is made here under that state.
        let set = move |is_awkward: bool| unsafe {
            self.bind(object, is_awkward)?;
            for alignment in [gl::PACK_ALIGNMENT, gl::UNPACK_ALIGNMENT] {
                gl.glPixelStorei(alignment, if is_awkward { 8 } else { 4 })?;
            }
            gl.glScissor(0, 0, 1, 1)?;
            if is_awkward { gl.glEnable(gl::SCISSOR_TEST) } else { gl.glDisable(gl::SCISSOR_TEST) }
        };
        set(true).map(|()| Undo(Box::new(move || set(false))))
    }

    /// The state that a driver which shares through the program's context would be tempted to change.
    pub fn state(self) -> Result<Vec<(u32, i32)>> {
        let names = [
            gl::ACTIVE_TEXTURE,
            gl::TEXTURE_BINDING_2D,
            gl::ARRAY_BUFFER_BINDING,
            gl::RENDERBUFFER_BINDING,
            gl::FRAMEBUFFER_BINDING,
            gl::CURRENT_PROGRAM,
            gl::PACK_ALIGNMENT,
            gl::UNPACK_ALIGNMENT,
            gl::SCISSOR_TEST,
        ];
        let value = |name| {
            let mut value = -1;
            // SAFETY: each of these is one integer.
            unsafe { Calls(self.0).glGetIntegerv(name, &mut value) }.map(|()| (name, value))
        };
        names.into_iter().map(value).collect()
    }

    /// Binds a new framebuffer that draws to a 2D texture.
    pub fn bind_framebuffer(self, texture: Object) -> Checked<Undo<'a>> {
        let Object::Texture { target, name, level } = texture else {
            unreachable!("only textures are cleared");
        };
        let (gl, mut framebuffer) = (Calls(self.0), 0);
        // SAFETY: one name is asked for, and later deleted.
        unsafe {
            gl.glGenFramebuffers(1, &mut framebuffer)?;
            let delete = Undo(Box::new(move || gl.glDeleteFramebuffers(1, &framebuffer)));
            gl.glBindFramebuffer(gl::FRAMEBUFFER, framebuffer)?;
            gl.glFramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, target, name, level)?;
            match gl.glCheckFramebufferStatus(gl::FRAMEBUFFER)? {
                gl::FRAMEBUFFER_COMPLETE => Ok(delete),
                _ => not_in_gl("drawing to that format"),
            }
        }
    }

    /// Clears the bound framebuffer to `color`, whose type is `suffix`: `f`, `i` or `ui`. From GL 3.
    pub fn clear(self, suffix: &str, color: Texel) -> Checked {
        // SAFETY: each of these reads four values of 32 bits.
        unsafe {
            match suffix {
                "f" => Calls(self.0).glClearBufferfv(gl::COLOR, 0, color.as_ptr().cast()),
                "i" => Calls(self.0).glClearBufferiv(gl::COLOR, 0, color.as_ptr().cast()),
                _ => Calls(self.0).glClearBufferuiv(gl::COLOR, 0, color.as_ptr()),
            }
        }?;
        self.no_error("glClearBuffer")
    }

    /// Binds a compute shader for [`store`](Self::store), and 35 words of `object` for it to write.
    /// The context has compute shaders.
    pub fn bind_storing_program(self, object: Object) -> Checked<Undo<'a>> {
        let version = if self.0.is_gles() { c"#version 310 es\n" } else { c"#version 430\n" };
        let head = c"layout(local_size_x = 7, local_size_y = 5) in;
            layout(location = 0) uniform highp uint first;
            #define WORD (first + gl_LocalInvocationIndex)\n";
        let body = match object {
            Object::Buffer(_) => {
                c"layout(binding = 0, std430) buffer Words { uint words[]; };
                void main() { words[gl_LocalInvocationIndex] = WORD; }"
            }
            _ => {
                c"layout(binding = 0, rgba8) writeonly uniform highp image2D image;
                void main() { imageStore(image, ivec2(gl_LocalInvocationID.xy), unpackUnorm4x8(WORD)); }"
            }
        };
        let (gl, sources) = (Calls(self.0), [version, head, body].map(|text| text.as_ptr()));
        // SAFETY: the three strings end in a NUL, and the other calls take no pointers.
        unsafe {
            let program = gl.glCreateShaderProgramv(gl::COMPUTE_SHADER, 3, sources.as_ptr())?;
            let undo = Undo(Box::new(move || gl.glUseProgram(0).and(gl.glDeleteProgram(program))));
            gl.glUseProgram(program)?;
            match object {
                Object::Buffer(name) => gl.glBindBufferBase(gl::SHADER_STORAGE_BUFFER, 0, name),
                Object::Texture { name, .. } | Object::Renderbuffer(name) => {
                    gl.glBindImageTexture(0, name, 0, gl::FALSE, 0, gl::WRITE_ONLY, gl::RGBA8)
                }
            }?;
            self.no_error("making a compute shader").map(|()| undo)
        }
    }

    /// Has the bound shader count up from `first` through its object.
    pub fn store(self, first: u32) -> Checked {
        let gl = Calls(self.0);
        // SAFETY: these take no pointers.
        unsafe {
            gl.glUniform1ui(0, first)?;
            gl.glDispatchCompute(1, 1, 1)?;
            gl.glMemoryBarrier(gl::ALL_BARRIER_BITS)?;
        }
        self.no_error("glDispatchCompute")
    }
}
