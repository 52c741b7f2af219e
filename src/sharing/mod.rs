//! Sharing GL objects with OpenCL.
//!
//! ```
//! use clgl_helpers::sharing::{Access, Session};
//! use clgl_helpers::{Buffer, Context, Profile};
//!
//! let gl = Context::new(Profile::Gles3)?;
//! let buffer = Buffer::new(&gl, &[1, 2, 3])?;
//!
//! let cl = Session::new(&gl)?;
//! let source = "kernel void scale(global int *data, int by) { data[get_global_id(0)] *= by; }";
//! let scale = cl.kernel(source, "scale")?;
//! let shared = cl.share(&buffer, Access::ReadWrite)?;
//! {
//!     let acquired = cl.acquire(&[&shared])?;
//!     acquired.run(&scale, &[3], &[&shared, &10])?;
//! } // Released here, so GL sees the result.
//! assert_eq!(buffer.read::<i32>()?, [10, 20, 30]);
//! # Ok::<(), clgl_helpers::Error>(())
//! ```

mod acquired;
mod argument;
mod copy;
mod shared;
#[cfg(test)]
mod tests;

use std::ffi::c_void;
use std::panic::Location;

use bytemuck::Pod;
use clgl_core::log;
use opencl_sys::CL_MEM_READ_WRITE;

use crate::opencl::{self, Choice, Device, Event, Memory, Queue};
use crate::{Context, Error, Fence, Result};

pub use acquired::Acquired;
pub use argument::Argument;
pub use clgl_core::provider::{EMULATED_EXTENSION, Mode, Provider};
pub use shared::{Access, Shareable, Shared};

pub use crate::opencl::Kernel;
pub use clgl_core::transfer::Object;

/// An OpenCL context and queue that share with one GL context.
///
/// It uses the device's `cl_khr_gl_sharing`, whether the driver or the sharing layer provides it.
/// With neither, it copies at acquire and release by itself and says so once, unless
/// `CLGL_SHARING=off`. `CLGL_SHARING=force` copies although the driver could share.
#[derive(Debug)]
pub struct Session {
    queue: Queue,
    context: opencl::Context,
    device: Device,
    /// `Nobody` if the session copies by itself.
    provider: Provider,
    // Last, since the OpenCL objects must go first.
    gl: Context,
}

impl Session {
    /// A session on the first device that can share, or else the first device, among those that
    /// `CL_PLATFORM_INDEX`, `CL_DEVICE_INDEX` and `CL_DEVICE_TYPE` allow.
    #[track_caller]
    pub fn new(gl: &Context) -> Result<Self> {
        let choice = Choice::from_env()?;
        let device = match choice.sharing_device() {
            Ok(device) => device,
            Err(_) => choice.device()?,
        };
        Self::with_device(gl, device)
    }

    /// A session on `device`.
    #[track_caller]
    pub fn with_device(gl: &Context, device: Device) -> Result<Self> {
        let mode = Mode::from_env().unwrap_or_else(|error| {
            log!("Warning: {}, and is ignored", error.message());
            Mode::Auto
        });
        gl.run("Session::new", |_| {
            let provider = match Provider::of(device)? {
                listed if mode.emulates(listed) => Provider::Nobody,
                Provider::Nobody => {
                    let name = device.name()?;
                    return Err(Error::unavailable(format!(
                        "{name} has no cl_khr_gl_sharing, and CLGL_SHARING is off"
                    )));
                }
                listed => listed,
            };
            let context = match provider {
                Provider::Nobody => copy::context(device)?,
                _ => gl.share_with(device)?,
            };
            Ok(Self {
                queue: Queue::new(&context, device)?,
                context,
                device,
                provider,
                gl: gl.clone(),
            })
        })
    }

    /// The device.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Whether sharing is done by copying. If so, a pass is no evidence for the driver's own sharing.
    pub fn is_emulated(&self) -> bool {
        self.provider != Provider::Driver
    }

    /// Its OpenCL context.
    pub fn context(&self) -> &opencl::Context {
        &self.context
    }

    /// Its in-order queue, for commands that do not wait. These are the driver's or the layer's
    /// own: where the session copies by itself, only [`acquire`](Self::acquire) does so.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// An event that completes with `fence`, for an acquire to wait for. It needs `cl_khr_gl_event`.
    #[track_caller]
    pub fn event(&self, fence: &Fence) -> Result<Event> {
        if self.provider == Provider::Nobody || !self.device.has_extension("cl_khr_gl_event")? {
            return Err(Error::unavailable("the session has no cl_khr_gl_event"));
        }
        Event::from_gl(self.device.platform()?, &self.context, fence.raw())
    }

    /// The `cl_context` and the `cl_command_queue`, for OpenCL calls of your own.
    pub fn raw(&self) -> (*mut c_void, *mut c_void) {
        (self.context.raw(), self.queue.raw())
    }

    /// Builds OpenCL C `source`, and takes the kernel `name` from it. An error holds the build log.
    #[track_caller]
    pub fn kernel(&self, source: &str, name: &str) -> Result<Kernel> {
        located(|| Kernel::build(&self.context, source, name))
    }

    /// A buffer that only OpenCL sees, holding `data`.
    #[track_caller]
    pub fn buffer<T: Pod>(&self, data: &[T]) -> Result<DeviceBuffer<'_>> {
        let memory = Memory::buffer(&self.context, CL_MEM_READ_WRITE, bytemuck::cast_slice(data))?;
        Ok(DeviceBuffer { session: self, memory })
    }

    #[track_caller]
    fn read<T: Pod>(&self, memory: &Memory) -> Result<Vec<T>> {
        let bytes = memory.bytes()?;
        if size_of::<T>() == 0 || bytes % size_of::<T>() != 0 {
            let name = std::any::type_name::<T>();
            return Err(Error::invalid(format!("{bytes} bytes are no whole number of {name}")));
        }
        let mut values = vec![T::zeroed(); bytes / size_of::<T>()];
        self.queue.read(memory, bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }
}

/// An OpenCL buffer that is not shared, such as a kernel's output. See [`Session::buffer`].
#[derive(Debug)]
pub struct DeviceBuffer<'a> {
    session: &'a Session,
    memory: Memory,
}

impl DeviceBuffer<'_> {
    /// Its contents.
    #[track_caller]
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        self.session.read(&self.memory)
    }
}

/// Runs `operation`, with an error located at the caller.
#[track_caller]
fn located<T>(operation: impl FnOnce() -> Result<T>) -> Result<T> {
    let caller = Location::caller();
    operation().map_err(|error| error.at(caller))
}
