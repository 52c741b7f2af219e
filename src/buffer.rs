//! Buffer objects that delete themselves.

use gl::types::GLuint;

use crate::format::Channel;
use crate::sys::gl::{Kind, Owned, Setting, State};
use crate::transfer::Object;
use crate::{Context, Error, Result};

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
    pub fn new<T: Channel>(context: &Context, values: &[T]) -> Result<Self> {
        context.run("Buffer::new", |gl| {
            let buffer = Owned::new(gl, Kind::Buffer)?;
            let mut state = State::new(gl);
            state.set(Setting::ARRAY_BUFFER, buffer.name())?;
            gl.define_buffer(gl::ARRAY_BUFFER, bytemuck::cast_slice(values), gl::DYNAMIC_DRAW)?;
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
    pub fn read<T: Channel>(&self) -> Result<Vec<T>> {
        self.context.run("Buffer::read", |gl| {
            if !self.bytes.is_multiple_of(size_of::<T>()) {
                return Err(Error::invalid(format!(
                    "{} bytes are no whole number of {:?}",
                    self.bytes,
                    T::ELEMENT
                )));
            }
            let mut values = vec![T::zeroed(); self.bytes / size_of::<T>()];
            let _bound = Object::Buffer(self.name()).bind(gl)?;
            gl.read_buffer_bytes(gl::ARRAY_BUFFER, 0, bytemuck::cast_slice_mut(&mut values))
                .map(|()| values)
        })
    }

    /// Overwrites its start with `values`.
    #[track_caller]
    pub fn write<T: Channel>(&self, values: &[T]) -> Result<()> {
        self.context.run("Buffer::write", |gl| {
            let _bound = Object::Buffer(self.name()).bind(gl)?;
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
