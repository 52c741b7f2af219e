//! An OpenCL context and queue on a GL context.

use std::cell::Cell;
use std::ffi::c_void;
use std::panic::Location;

use bytemuck::Pod;
use clgl_core::log;
use clgl_core::provider::{Mode, Provider};
use opencl_sys::*;

use super::copy;
use super::routes::Routes;
use crate::opencl::{self, Choice, Device, Event, Kernel, Memory, Queue, Sampler};
use crate::{Context, Error, Fence, Result};

/// An OpenCL context and queue that share with one GL context. [The module](super) has an example.
///
/// It takes the first of these that the device has:
///
/// 1. The driver's `cl_khr_gl_sharing`.
/// 2. The driver's `cl_khr_egl_image`, for renderbuffers, 2D textures and cube faces.
/// 3. The sharing layer's `cl_khr_gl_sharing`.
/// 4. Copies of its own at acquire and release, which it announces once. That is the default on a
///    CPU device only; any other needs `CLGL_SHARING=auto`.
///
/// `CLGL_SHARING=off` never copies, and `CLGL_SHARING=force` copies although the driver could share.
///
/// ```
/// use clgl_helpers::sharing::Session;
/// use clgl_helpers::{Context, Profile};
///
/// let cl = Session::new(&Context::new(Profile::Gles3)?)?;
/// println!("testing {}; emulated: {}", cl.device().name()?, cl.is_emulated());
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Session {
    pub(super) queue: Queue,
    pub(super) context: opencl::Context,
    pub(super) routes: Routes,
    pub(super) is_emulated: Cell<bool>,
    // Last, since the OpenCL objects must go first.
    pub(super) gl: Context,
}

#[track_caller]
fn routes(device: Device, may_use_egl: bool) -> Result<Routes> {
    let mode = Mode::from_env().unwrap_or_else(|error| {
        log!("Warning: {}, and is ignored", error.message());
        Mode::default()
    });
    let extensions = device.text(CL_DEVICE_EXTENSIONS)?;
    match Routes::choose(&extensions, device.is_cpu()?, may_use_egl, mode) {
        Some(routes) => Ok(routes),
        None => Err(no_sharing(device)),
    }
}

#[track_caller]
pub(super) fn no_sharing(device: Device) -> Error {
    let name = device.name().unwrap_or_else(|_| "the device".into());
    Error::unavailable(match Mode::from_env() {
        Ok(Mode::Off) => format!("{name} has no cl_khr_gl_sharing, and CLGL_SHARING is off"),
        _ => format!("{name} has no cl_khr_gl_sharing; CLGL_SHARING=auto would emulate it"),
    })
}

impl Session {
    /// A session on the first device that can share, or else the first device, among those that
    /// `CL_PLATFORM_INDEX`, `CL_DEVICE_INDEX` and `CL_DEVICE_TYPE` allow.
    #[track_caller]
    pub fn new(gl: &Context) -> Result<Self> {
        let devices = Choice::from_env()?.devices()?;
        let with = |name| devices.iter().find(|device| device.has_extension(name).unwrap_or(false));
        let device = with("cl_khr_gl_sharing").or_else(|| with("cl_khr_egl_image"));
        Self::with_device(gl, *device.unwrap_or(&devices[0]))
    }

    /// A session on `device`.
    #[track_caller]
    pub fn with_device(gl: &Context, device: Device) -> Result<Self> {
        gl.run("Session::new", |_| {
            let routes = routes(device, gl.egl_handles().is_some())?;
            let context = match routes.sharing {
                Provider::Nobody => opencl::Context::new(device)?,
                _ => gl.share_with(device)?,
            };
            let queue = Queue::new(&context, device)?;
            Self::taking(routes, gl, context, queue)
        })
    }

    /// A session on a context and its in-order queue that exist already, such as a suite's. If the
    /// device lists `cl_khr_gl_sharing`, the context shares with `gl`, and the session uses that alone.
    #[track_caller]
    pub fn with_queue(gl: &Context, context: opencl::Context, queue: Queue) -> Result<Self> {
        located(|| {
            let device = queue.device();
            let routes = match Provider::of(device)? {
                Provider::Nobody => routes(device, gl.egl_handles().is_some())?,
                sharing => Routes { egl_images: false, sharing, copies: false },
            };
            Self::taking(routes, gl, context, queue)
        })
    }

    fn taking(
        routes: Routes,
        gl: &Context,
        context: opencl::Context,
        queue: Queue,
    ) -> Result<Self> {
        if routes.copies && !routes.egl_images {
            copy::announce(queue.device())?;
        }
        let is_emulated = Cell::new(routes.sharing != Provider::Driver && !routes.egl_images);
        Ok(Self { queue, context, routes, is_emulated, gl: gl.clone() })
    }

    /// The device.
    pub fn device(&self) -> Device {
        self.queue.device()
    }

    /// Whether sharing is done by copying. If so, a pass is no evidence for the driver's own sharing.
    /// A session on EGL images is emulated once it has shared an object that cannot be one.
    pub fn is_emulated(&self) -> bool {
        self.is_emulated.get()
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
        if self.routes.sharing == Provider::Nobody
            || !self.device().has_extension("cl_khr_gl_event")?
        {
            return Err(Error::unavailable("the session has no cl_khr_gl_event"));
        }
        fence.event(&self.context)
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

    /// A sampler for integer coordinates, with `addressing` such as `CL_ADDRESS_NONE`, and a `filter`
    /// such as `CL_FILTER_NEAREST`. [`Sampler::new`] makes one for normalised coordinates.
    #[track_caller]
    pub fn sampler(
        &self,
        addressing: cl_addressing_mode,
        filter: cl_filter_mode,
    ) -> Result<Sampler> {
        Sampler::new(&self.context, false, addressing, filter)
    }

    /// A buffer of `count` values for a kernel's results. It holds the byte `0xCD`, so that what a
    /// kernel leaves unwritten shows.
    #[track_caller]
    pub fn output<T: Pod>(&self, count: usize) -> Result<DeviceBuffer<'_>> {
        let bytes = clgl_core::format::volume([count, 1, 1], size_of::<T>())?;
        self.buffer(&clgl_core::sys::memory::Block::blank(bytes)?[..])
    }

    #[track_caller]
    pub(super) fn read<T: Pod>(&self, memory: &Memory) -> Result<Vec<T>> {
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
    pub(super) memory: Memory,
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
pub(super) fn located<T>(operation: impl FnOnce() -> Result<T>) -> Result<T> {
    let caller = Location::caller();
    operation().map_err(|error| error.at(caller))
}
