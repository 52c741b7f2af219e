//! GL calls that the Rust API rules out: unfinished objects, and bindings that stay.

use std::ffi::CString;
use std::marker::PhantomData;
use std::ptr::null;

use clgl_helpers::format::name;
use clgl_helpers::sharing::Object;
use clgl_helpers::{Context, Result};

use super::data::Texel;
use super::outcome::{Outcome, not_in_gl, require};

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

/// The calls, in a context that stays current while they are used.
pub struct RawGl<'a> {
    is_desktop: bool,
    has_gles3: bool,
    context: PhantomData<&'a Context>,
}

/// Undoes something in GL when it is dropped.
pub struct Undo<F: FnMut()>(F);

impl<F: FnMut()> Drop for Undo<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// # Safety
/// A context is current.
unsafe fn bind(object: Object, bound: bool) {
    let or_none = |name| if bound { name } else { 0 };
    // SAFETY: these take no pointers.
    unsafe {
        match object {
            Object::Texture { target: gl::TEXTURE_CUBE_MAP_POSITIVE_X, name, .. } => {
                gl::BindTexture(gl::TEXTURE_CUBE_MAP, or_none(name))
            }
            Object::Texture { target, name, .. } => gl::BindTexture(target, or_none(name)),
            Object::Renderbuffer(name) => gl::BindRenderbuffer(gl::RENDERBUFFER, or_none(name)),
            Object::Buffer(name) => gl::BindBuffer(gl::ARRAY_BUFFER, or_none(name)),
        }
    }
}

impl<'a> RawGl<'a> {
    pub fn new(context: &'a Context) -> Result<Self> {
        context.make_current()?;
        gl::load_with(|name| {
            let address = CString::new(name).ok().and_then(|name| context.function(&name).ok());
            address.map_or(null(), |address| address.as_ptr().cast_const())
        });
        let (is_desktop, has_gles3) = (!context.is_gles(), context.is_at_least(30, 30));
        Ok(Self { is_desktop, has_gles3, context: PhantomData })
    }

    /// Clears the error flags, and gives those that were set.
    pub fn errors(&self) -> Vec<u32> {
        // SAFETY: it takes no arguments.
        std::iter::repeat_with(|| unsafe { gl::GetError() })
            .take_while(|&code| code != gl::NO_ERROR)
            .take(8)
            .collect()
    }

    fn no_error(&self, step: &str) -> Outcome {
        let errors: Vec<_> = self.errors().into_iter().map(name).collect();
        require(errors.is_empty(), format_args!("{step} raised {}", errors.join(" and ")))
    }

    pub fn raise_invalid_value(&self) {
        // SAFETY: it takes no pointers.
        unsafe { gl::LineWidth(-1.0) };
    }

    pub fn exists(&self, object: Object) -> bool {
        // SAFETY: these take no pointers.
        let answer = unsafe {
            match object {
                Object::Texture { name, .. } => gl::IsTexture(name),
                Object::Renderbuffer(name) => gl::IsRenderbuffer(name),
                Object::Buffer(name) => gl::IsBuffer(name),
            }
        };
        answer != gl::FALSE
    }

    pub fn is_sync(&self, sync: *mut std::ffi::c_void) -> bool {
        // SAFETY: GL takes any value here.
        unsafe { gl::IsSync(sync.cast()) != gl::FALSE }
    }

    /// An object with `defect`, and what deletes it.
    pub fn make(&self, defect: Defect) -> Outcome<(Object, Undo<impl FnMut() + use<>>)> {
        use Defect::*;
        if defect == MultisampleRenderbuffer && !self.has_gles3 {
            return not_in_gl("multisample renderbuffers");
        }
        let (mut number, mut border) = (0, 0);
        // SAFETY: one name is asked for and later deleted, one integer is asked for, and no data is given.
        let (object, delete) = unsafe {
            let texture = |target, name: &mut u32| {
                gl::GenTextures(1, name);
                Object::Texture { target, name: *name, level: 0 }
            };
            let object = match defect {
                BufferNeverBound | BufferWithoutStore | EmptyBuffer => {
                    gl::GenBuffers(1, &mut number);
                    Object::Buffer(number)
                }
                RenderbufferWithoutStorage | MultisampleRenderbuffer => {
                    gl::GenRenderbuffers(1, &mut number);
                    Object::Renderbuffer(number)
                }
                MissingFace => texture(gl::TEXTURE_CUBE_MAP_POSITIVE_X, &mut number),
                TextureWithoutBuffer => texture(gl::TEXTURE_BUFFER, &mut number),
                _ => texture(gl::TEXTURE_2D, &mut number),
            };
            let delete = Undo(move || match object {
                Object::Texture { name, .. } => gl::DeleteTextures(1, &name),
                Object::Renderbuffer(name) => gl::DeleteRenderbuffers(1, &name),
                Object::Buffer(name) => gl::DeleteBuffers(1, &name),
            });
            bind(object, defect != BufferNeverBound);
            let define = |target, level, side, border| {
                gl::TexImage2D(
                    target,
                    level,
                    gl::RGBA as i32,
                    side,
                    side,
                    border,
                    gl::RGBA,
                    gl::UNSIGNED_BYTE,
                    null(),
                );
            };
            let without_mipmaps =
                |target| gl::TexParameteri(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST as i32);
            match defect {
                EmptyBuffer => gl::BufferData(gl::ARRAY_BUFFER, 0, null(), gl::STATIC_DRAW),
                TextureWithoutImage => without_mipmaps(gl::TEXTURE_2D),
                EmptyTexture => {
                    without_mipmaps(gl::TEXTURE_2D);
                    define(gl::TEXTURE_2D, 0, 0, 0);
                }
                MissingFace => {
                    without_mipmaps(gl::TEXTURE_CUBE_MAP);
                    (gl::TEXTURE_CUBE_MAP_POSITIVE_X..gl::TEXTURE_CUBE_MAP_NEGATIVE_Z)
                        .for_each(|face| define(face, 0, 8, 0));
                }
                WrongLevelSize => (0..)
                    .zip([8, 4, 8, 1])
                    .for_each(|(level, side)| define(gl::TEXTURE_2D, level, side, 0)),
                Border => {
                    without_mipmaps(gl::TEXTURE_2D);
                    define(gl::TEXTURE_2D, 0, 10, 1);
                    const TEXTURE_BORDER: u32 = 0x1005;
                    gl::GetTexLevelParameteriv(gl::TEXTURE_2D, 0, TEXTURE_BORDER, &mut border);
                }
                MultisampleRenderbuffer => {
                    gl::RenderbufferStorageMultisample(gl::RENDERBUFFER, 4, gl::RGBA8, 8, 8)
                }
                BufferNeverBound
                | BufferWithoutStore
                | TextureWithoutBuffer
                | RenderbufferWithoutStorage => {}
            }
            bind(object, false);
            (object, delete)
        };
        if !self.errors().is_empty() || defect == Border && border == 0 {
            return not_in_gl("such an object");
        }
        Ok((object, delete))
    }

    /// Binds `object`, and sets state under which a plain read, upload or blit would go wrong.
    pub fn set_awkward_state(&self, object: Object) -> Undo<impl FnMut() + use<>> {
        // SAFETY: these take no pointers, and no transfer is made here under that state.
        let set = move |is_awkward: bool| unsafe {
            bind(object, is_awkward);
            for alignment in [gl::PACK_ALIGNMENT, gl::UNPACK_ALIGNMENT] {
                gl::PixelStorei(alignment, if is_awkward { 8 } else { 4 });
            }
            gl::Scissor(0, 0, 1, 1);
            if is_awkward { gl::Enable(gl::SCISSOR_TEST) } else { gl::Disable(gl::SCISSOR_TEST) }
        };
        set(true);
        Undo(move || set(false))
    }

    /// The state that a driver which shares through the program's context would be tempted to change.
    pub fn state(&self) -> [(u32, i32); 9] {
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
        names.map(|name| {
            let mut value = -1;
            // SAFETY: each of these is one integer.
            unsafe { gl::GetIntegerv(name, &mut value) };
            (name, value)
        })
    }

    /// Binds a new framebuffer that draws to a 2D texture.
    pub fn bind_framebuffer(&self, texture: Object) -> Outcome<Undo<impl FnMut() + use<>>> {
        let Object::Texture { target, name, level } = texture else {
            return not_in_gl("that attachment");
        };
        let mut framebuffer = 0;
        // SAFETY: one name is asked for, and later deleted.
        unsafe {
            gl::GenFramebuffers(1, &mut framebuffer);
            let delete = Undo(move || gl::DeleteFramebuffers(1, &framebuffer));
            gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
            gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, target, name, level);
            match gl::CheckFramebufferStatus(gl::FRAMEBUFFER) {
                gl::FRAMEBUFFER_COMPLETE => Ok(delete),
                _ => not_in_gl("drawing to that format"),
            }
        }
    }

    /// Clears the bound framebuffer to `color`, whose type is `suffix`: `f`, `i` or `ui`.
    pub fn clear(&self, suffix: &str, color: Texel) -> Outcome {
        // SAFETY: each of these reads four values of 32 bits.
        unsafe {
            match suffix {
                "f" => gl::ClearBufferfv(gl::COLOR, 0, color.as_ptr().cast()),
                "i" => gl::ClearBufferiv(gl::COLOR, 0, color.as_ptr().cast()),
                _ => gl::ClearBufferuiv(gl::COLOR, 0, color.as_ptr()),
            }
        }
        self.no_error("glClearBuffer")
    }

    /// Binds a compute shader for [`store`](Self::store), and 35 words of `object` for it to write.
    pub fn bind_storing_program(&self, object: Object) -> Outcome<Undo<impl FnMut() + use<>>> {
        let version = if self.is_desktop { c"#version 430\n" } else { c"#version 310 es\n" };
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
        // SAFETY: the three strings end in a NUL, and the other calls take no pointers.
        let undo = unsafe {
            let sources = [version, head, body].map(|text| text.as_ptr());
            let program = gl::CreateShaderProgramv(gl::COMPUTE_SHADER, 3, sources.as_ptr());
            gl::UseProgram(program);
            match object {
                Object::Buffer(name) => gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 0, name),
                Object::Texture { name, .. } | Object::Renderbuffer(name) => {
                    gl::BindImageTexture(0, name, 0, gl::FALSE, 0, gl::WRITE_ONLY, gl::RGBA8);
                }
            }
            Undo(move || {
                gl::UseProgram(0);
                gl::DeleteProgram(program);
            })
        };
        self.no_error("making a compute shader").map(|()| undo)
    }

    /// Has the bound shader count up from `first` through its object.
    pub fn store(&self, first: u32) -> Outcome {
        // SAFETY: these take no pointers.
        unsafe {
            gl::Uniform1ui(0, first);
            gl::DispatchCompute(1, 1, 1);
            gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
        }
        self.no_error("glDispatchCompute")
    }
}
