//! Buffer objects that delete themselves.

use bytemuck::Pod;
use clgl_core::sys::gl::{Kind, Owned, Setting, State};
use clgl_core::transfer::{self, Object};
use gl::types::{GLbitfield, GLenum, GLuint};

use crate::{Context, Error, Format, Result};

/// How a buffer gets its data store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferStorage {
    /// `glBufferData`, with a usage such as `GL_STATIC_DRAW`.
    Mutable(GLenum),
    /// `glBufferStorage`, with its flags. With `GL_MAP_PERSISTENT_BIT`, it stays mapped for its life.
    Immutable(GLbitfield),
}

/// A GL buffer, deleted on drop. No operation changes the context's bindings.
///
/// ```
/// use clgl_helpers::{Buffer, Context, Profile};
///
/// let buffer = Buffer::new(&Context::new(Profile::Gles3)?, &[1.5f32, 2.5])?;
/// assert_eq!(buffer.read::<f32>()?, [1.5, 2.5]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Buffer {
    // This goes before the context does.
    buffer: Owned,
    bytes: usize,
    context: Context,
}

impl Buffer {
    /// A buffer that holds `values`.
    #[track_caller]
    pub fn new<T: Pod>(context: &Context, values: &[T]) -> Result<Self> {
        Self::with_storage(context, values, BufferStorage::Mutable(gl::DYNAMIC_DRAW))
    }

    /// A buffer that holds `values` in that kind of storage. It can be read and written whatever its flags.
    #[track_caller]
    pub fn with_storage<T: Pod>(
        context: &Context,
        values: &[T],
        storage: BufferStorage,
    ) -> Result<Self> {
        context.run("Buffer::new", |gl| {
            let buffer = Owned::new(gl, Kind::Buffer)?;
            let mut state = State::new(gl);
            state.set(Setting::ARRAY_BUFFER, buffer.name())?;
            let (target, data) = (gl::ARRAY_BUFFER, bytemuck::cast_slice(values));
            match storage {
                BufferStorage::Mutable(usage) => gl.define_buffer(target, data, usage),
                BufferStorage::Immutable(flags) => gl.define_immutable_buffer(target, data, flags),
            }?;
            Ok(Self { buffer, bytes: size_of_val(values), context: context.clone() })
        })
    }

    /// GL's name for it.
    pub fn name(&self) -> GLuint {
        self.buffer.name()
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What it holds now.
    #[track_caller]
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        self.context.run("Buffer::read", |gl| {
            if size_of::<T>() == 0 || !self.bytes.is_multiple_of(size_of::<T>()) {
                return Err(Error::invalid(format!(
                    "{} bytes are no whole number of {}",
                    self.bytes,
                    std::any::type_name::<T>()
                )));
            }
            let mut values = vec![T::zeroed(); self.bytes / size_of::<T>()];
            let (object, size) = (Object::Buffer(self.name()), [self.bytes, 1, 1]);
            let out = bytemuck::cast_slice_mut(&mut values);
            transfer::read(gl, object, size, Format::R8.layout, out).map(|()| values)
        })
    }

    /// Overwrites its start with `values`.
    #[track_caller]
    pub fn write<T: Pod>(&self, values: &[T]) -> Result<()> {
        self.context.run("Buffer::write", |gl| {
            let _bound = transfer::bind(gl, Object::Buffer(self.name()))?;
            gl.write_buffer(gl::ARRAY_BUFFER, 0, bytemuck::cast_slice(values))
        })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // Otherwise its name would be deleted in whichever context is current.
        let _ = self.context.make_current();
    }
}
