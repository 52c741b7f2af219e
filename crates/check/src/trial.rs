//! The contexts that a check runs in: both APIs together, or one of them alone.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::CStr;
use std::hash::{DefaultHasher, Hash, Hasher};

use clgl_helpers::opencl::{self, Device, Event, Kernel, Memory, Program, Queue};
use clgl_helpers::sharing::{Provider, Session};
use clgl_helpers::{Buffer, Context, ErrorKind, Generator, Pixels, Place, Result, WindowSystem};
use clgl_probe::Profile;
use opencl_sys::*;

use super::raw_cl::RawCl;
use super::spec::Spec;
use super::stop::{Checked, Failure, Kind, Side, Stop, not_in_gl, not_in_opencl, require};
use super::{data, global_gl, kernels};

/// How an object is handed from GL to OpenCL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Way {
    Gl,
    /// As an EGL image, to a context without GL.
    EglImage,
    /// The same with EGL fences, for which a driver may want a context that shares with GL.
    EglEvent,
}

impl Way {
    pub fn extension(self) -> &'static str {
        ["cl_khr_gl_sharing", "cl_khr_egl_image", "cl_khr_egl_event"][self as usize]
    }

    pub fn provider(self, device: Device) -> Result<Provider> {
        let emulated = self.extension().replace("cl_khr", "cl_clgl_emulated");
        Ok(match self {
            Self::Gl => Provider::of(device)?,
            _ if device.has_extension(&emulated)? => Provider::Layer,
            _ if device.has_extension(self.extension())? => Provider::Driver,
            _ => Provider::Nobody,
        })
    }
}

/// Where GL contexts of `profile` may be had, on one window `system` or on any.
pub fn places(profile: Profile, system: Option<WindowSystem>) -> Vec<Place> {
    let mut places = Place::all(profile.into());
    places.retain(|place| system.is_none_or(|system| place.system() == system));
    places
}

/// One on `cl_khr_gl_sharing`. Only `clgl info` has a device without that, where the session copies.
fn session(gl: &Context, device: Device) -> Result<Session> {
    if Provider::of(device)? == Provider::Nobody {
        return Session::with_device(gl, device);
    }
    let context = gl.share_with(device)?;
    let queue = Queue::new(&context, device)?;
    Session::with_queue(gl, context, queue)
}

/// What lasts from one check to the next, since contexts and programs are slow to make.
pub struct Contexts {
    // The programs go before their context does.
    programs: RefCell<HashMap<String, Program>>,
    /// These use up names, so that a texture and its buffer do not have the same by chance.
    _spare: Vec<Buffer>,
    opencl: Opencl,
    gl: Option<(Context, Place)>,
}

enum Opencl {
    None,
    Session(Session),
    /// For EGL images, or alone.
    Own(Queue, opencl::Context, Device),
}

impl Opencl {
    fn own(context: opencl::Context, device: Device) -> Result<Self> {
        Ok(Self::Own(Queue::new(&context, device)?, context, device))
    }

    /// A driver may decline a kind of GL context, a window system or a GPU, unless it offers the
    /// device for it.
    fn sharing(gl: &Context, place: &Place, device: Device) -> Checked<Self> {
        const DECLINED: [cl_int; 3] =
            [CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, CL_INVALID_OPERATION, CL_INVALID_PROPERTY];
        global_gl::link();
        let error = match session(gl, device) {
            Ok(session) => return Ok(Self::Session(session)),
            Err(error) => error,
        };
        let complaint = format!("sharing with {gl:?} ({place}): {}", error.message());
        match error.kind() {
            ErrorKind::Cl { call: "clCreateContext", code } if DECLINED.contains(&code) => {
                if !RawCl::new(gl, device)?.sharing_devices().is_ok_and(|all| all.contains(&device))
                {
                    return not_in_opencl(complaint);
                }
                let symptom = "clCreateContext declines a device that clGetGLContextInfoKHR lists";
                Err(Failure::new(symptom, format_args!("{complaint}: {symptom}")).into())
            }
            _ => Err(error.into()),
        }
    }

    fn for_egl(gl: &Context, device: Device, way: Way) -> Checked<Self> {
        if gl.egl_handles().is_none() {
            return not_in_gl("an EGL context");
        }
        let may_share = way == Way::EglEvent && device.has_extension(Way::Gl.extension())?;
        let shared = may_share.then(|| gl.share_with(device).ok()).flatten();
        Ok(Self::own(shared.map_or_else(|| opencl::Context::new(device), Ok)?, device)?)
    }
}

impl Contexts {
    /// On the first of `places` that the device shares with.
    pub fn shared(places: &[Place], profile: Profile, device: Device, way: Way) -> Checked<Self> {
        Self::first(places, profile, |gl, place| match way {
            Way::Gl => Opencl::sharing(gl, place, device),
            _ => Opencl::for_egl(gl, device, way),
        })
    }

    /// Like `shared`, at a place that the device has already shared with.
    pub fn shared_again(place: &Place, profile: Profile, device: Device) -> Result<Self> {
        let gl = Context::at(place, profile.into())?;
        Ok(Self::of(Opencl::Session(session(&gl, device)?), Some((gl, place.clone()))))
    }

    pub fn gl_alone(places: &[Place], profile: Profile) -> Checked<Self> {
        Self::first(places, profile, |_, _| Ok(Opencl::None))
    }

    pub fn opencl_alone(device: Device) -> Checked<Self> {
        Ok(Self::of(Opencl::own(opencl::Context::new(device)?, device)?, None))
    }

    /// Where no place will do, the one that got furthest tells why.
    fn first(
        places: &[Place],
        profile: Profile,
        join: impl Fn(&Context, &Place) -> Checked<Opencl>,
    ) -> Checked<Self> {
        let mut stops = Vec::new();
        for place in places {
            let gl = Context::at(place, profile.into()).or_else(|error| match error.kind() {
                ErrorKind::Unavailable => not_in_gl(error.message()),
                _ => Err(error.into()),
            });
            match gl.and_then(|gl| Ok((join(&gl, place)?, gl))) {
                Ok((opencl, gl)) => return Ok(Self::of(opencl, Some((gl, place.clone())))),
                Err(stop) => stops.push(stop),
            }
        }
        let rank = |stop: &Stop| match stop {
            Stop::Fail(failure) => u8::from(failure.kind == Kind::Ours),
            Stop::Skip(Side::Opencl, _) => 2,
            Stop::Skip(Side::Gl, _) => 3,
        };
        stops.into_iter().min_by_key(rank).map_or(not_in_gl("that window system"), Err)
    }

    fn of(opencl: Opencl, gl: Option<(Context, Place)>) -> Self {
        let spare = gl.iter().flat_map(|(gl, _)| (0..5).flat_map(|_| Buffer::new(gl, &[0_u8])));
        Self { programs: RefCell::default(), _spare: spare.collect(), opencl, gl }
    }

    /// Not in OpenCL alone.
    pub fn gl(&self) -> Option<&(Context, Place)> {
        self.gl.as_ref()
    }
}

/// One run of one check. A check asks only for the APIs that it is listed as repeatable without.
pub struct Trial<'a> {
    contexts: &'a Contexts,
    pub profile: Profile,
    generator: RefCell<Generator>,
}

impl<'a> Trial<'a> {
    /// The data depends on `seed` alone, so a check that is run by itself gets the same.
    pub fn new(contexts: &'a Contexts, profile: Profile, seed: impl Hash) -> Checked<Self> {
        let mut hasher = DefaultHasher::new();
        seed.hash(&mut hasher);
        let trial =
            Self { contexts, profile, generator: Generator::new(hasher.finish() as u32).into() };
        if trial.alone() != Some(Side::Opencl) {
            trial.gl().make_current()?;
        }
        Ok(trial)
    }

    /// A seed for another trial within this one.
    pub fn seed(&self) -> u32 {
        self.generator.borrow_mut().next_u32()
    }

    /// The only API in use, unless both are.
    pub fn alone(&self) -> Option<Side> {
        match (&self.contexts.opencl, &self.contexts.gl) {
            (Opencl::None, _) => Some(Side::Gl),
            (_, None) => Some(Side::Opencl),
            _ => None,
        }
    }

    pub fn gl(&self) -> &'a Context {
        &self.contexts.gl().expect("the check needs GL").0
    }

    pub fn place(&self) -> &'a Place {
        &self.contexts.gl().expect("the check needs GL").1
    }

    /// Where objects are shared through `cl_khr_gl_sharing`.
    pub fn session(&self) -> Option<&'a Session> {
        if let Opencl::Session(session) = &self.contexts.opencl { Some(session) } else { None }
    }

    /// Whether they are shared as EGL images.
    pub fn is_egl(&self) -> bool {
        self.alone().is_none() && self.session().is_none()
    }

    /// Fails unless the platform has the `functions` of an `extension` that the device lists.
    pub fn has_functions(&self, extension: &str, functions: &[&CStr]) -> Checked {
        let platform = self.device().platform()?;
        functions.iter().try_for_each(|function| {
            let has_it = platform.extension_function(function)?.is_some();
            require(has_it, format_args!("{extension} is listed, but {function:?} has no address"))
        })
    }

    /// Calls that the Rust API rules out, in its contexts.
    pub fn raw(&self) -> Result<RawCl> {
        Ok(RawCl::new(self.gl(), self.device())?.in_context(Some(self.context())))
    }

    fn opencl(&self) -> (&'a Queue, &'a opencl::Context, Device) {
        match &self.contexts.opencl {
            Opencl::Own(queue, context, device) => (queue, context, *device),
            Opencl::Session(session) => (session.queue(), session.context(), session.device()),
            Opencl::None => unreachable!("the check needs OpenCL"),
        }
    }

    pub fn queue(&self) -> &'a Queue {
        self.opencl().0
    }

    pub fn context(&self) -> &'a opencl::Context {
        self.opencl().1
    }

    pub fn device(&self) -> Device {
        self.opencl().2
    }

    /// A queue of the check's own, which it may leave in any state.
    pub fn new_queue(&self, properties: cl_command_queue_properties) -> Checked<Queue> {
        if properties & !self.device().value::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? != 0 {
            return not_in_opencl("out-of-order queues");
        }
        Ok(Queue::with_properties(self.context(), self.device(), properties)?)
    }

    /// Skips unless the device lists `extension`.
    pub fn need(&self, extension: &str) -> Checked {
        if self.device().has_extension(extension)? { Ok(()) } else { not_in_opencl(extension) }
    }

    /// Skips unless GL is at least that version of desktop GL, or of GLES.
    pub fn need_gl(&self, desktop: u32, gles: u32, what: &str) -> Checked {
        if self.gl().is_at_least(desktop, gles) { Ok(()) } else { not_in_gl(what) }
    }

    /// Waits for GL, as a portable program does before OpenCL takes an object.
    pub fn finish_gl(&self) -> Result<()> {
        if self.alone() == Some(Side::Opencl) { Ok(()) } else { self.gl().finish() }
    }

    /// New data for the object that `spec` describes.
    pub fn random(&self, spec: Spec) -> Result<Pixels> {
        let (size, layout) = (spec.pixels_size(), spec.format().layout);
        let mut pixels = data::random(size, layout, &mut self.generator.borrow_mut())?;
        if spec.samples() > 0 {
            data::clear_stencil(&mut pixels);
        }
        Ok(pixels)
    }

    /// A buffer that only OpenCL sees.
    pub fn plain_buffer(&self, data: &[u8]) -> Result<Memory> {
        Memory::buffer(self.context(), CL_MEM_READ_WRITE, data)
    }

    /// Whether kernels can write memory objects of type `kind`.
    pub fn kernels_write(&self, kind: cl_mem_object_type) -> Result<bool> {
        let device = self.device();
        match kind {
            CL_MEM_OBJECT_IMAGE3D => device.has_extension("cl_khr_3d_image_writes"),
            CL_MEM_OBJECT_IMAGE2D_ARRAY if device.text(CL_DEVICE_PROFILE)? != "FULL_PROFILE" => {
                device.has_extension("cles_khr_2d_image_array_writes")
            }
            _ => Ok(true),
        }
    }

    /// One of the kernels for objects like `spec`.
    pub fn kernel(&self, spec: Spec, name: &str) -> Result<Kernel> {
        let source = kernels::source(spec, self.kernels_write(spec.memory_type())?);
        let mut programs = self.contexts.programs.borrow_mut();
        if !programs.contains_key(&source) {
            let program = Program::from_source(self.context(), source.as_bytes())?;
            program.build(Kernel::BUILD_OPTIONS)?;
            programs.insert(source.clone(), program);
        }
        Kernel::new(&programs[&source], name)
    }

    /// Acquire and release, for any thread.
    pub fn hand_over(&self) -> HandOver {
        HandOver { is_real: self.alone().is_none() }
    }
}

/// Acquire and release as commands. In OpenCL alone, a marker stands for each.
#[derive(Clone, Copy)]
pub struct HandOver {
    is_real: bool,
}

impl HandOver {
    pub fn acquire(self, queue: &Queue, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        if self.is_real { queue.acquire_after(objects, after) } else { queue.marker(after) }
    }

    pub fn release(self, queue: &Queue, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        if self.is_real { queue.release_after(objects, after) } else { queue.marker(after) }
    }
}

/// Runs `work` on a thread that has no GL context.
pub fn without_gl<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let result = std::thread::scope(|scope| scope.spawn(work).join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
