//! The contexts that a check runs in: both APIs together, or one of them alone.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use clap::ValueEnum;
use clgl_helpers::opencl::{self, Device, Event, Kernel, Memory, Program, Queue};
use clgl_helpers::sharing::Session;
use clgl_helpers::{Buffer, Context, ErrorKind, Generator, Pixels, Result};
use clgl_probe::Profile;
use opencl_sys::*;

use super::outcome::{Outcome, fail, not_in_gl, not_in_opencl};
use super::raw_cl::RawCl;
use super::spec::Spec;
use super::{data, kernels};

/// One API, without the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Side {
    Gl,
    Opencl,
}

/// What lasts from one check to the next, since contexts and programs are slow to make.
pub struct Contexts {
    // The programs go before their context does.
    programs: RefCell<HashMap<String, Program>>,
    /// These use up names, so that a texture and its buffer do not have the same by chance.
    _spare: Vec<Buffer>,
    apis: Apis,
}

enum Apis {
    Both(Session, Context),
    Gl(Context),
    Opencl(Queue, opencl::Context, Device),
}

impl Contexts {
    /// A driver may decline a kind of GL context or a window system, unless it offers the device for it.
    pub fn shared(gl: Context, device: Device) -> Outcome<Self> {
        const DECLINED: [cl_int; 2] =
            [CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, CL_INVALID_OPERATION];
        let error = match Session::with_device(&gl, device) {
            Ok(session) => return Ok(Self::of(Apis::Both(session, gl))),
            Err(error) => error,
        };
        let complaint = format!("sharing with {gl:?}: {}", error.message());
        match error.kind() {
            ErrorKind::Cl { call: "clCreateContext", code } if DECLINED.contains(&code) => {
                match RawCl::without_context(&gl, device)?.lists_device() {
                    Ok(true) => {
                        fail(complaint + ", although clGetGLContextInfoKHR lists the device")
                    }
                    _ => not_in_opencl(complaint),
                }
            }
            _ => Err(error.into()),
        }
    }

    /// Like `shared`, for a kind of GL context that the device has already shared with.
    pub fn shared_again(gl: Context, device: Device) -> Result<Self> {
        Ok(Self::of(Apis::Both(Session::with_device(&gl, device)?, gl)))
    }

    pub fn gl_alone(gl: Context) -> Self {
        Self::of(Apis::Gl(gl))
    }

    pub fn opencl_alone(device: Device) -> Outcome<Self> {
        let context = opencl::Context::new(device)?;
        Ok(Self::of(Apis::Opencl(Queue::new(&context, device)?, context, device)))
    }

    fn of(apis: Apis) -> Self {
        let spare = match &apis {
            Apis::Both(_, gl) | Apis::Gl(gl) => {
                (0..5).flat_map(|_| Buffer::new(gl, &[0_u8])).collect()
            }
            Apis::Opencl(..) => Vec::new(),
        };
        Self { programs: RefCell::default(), _spare: spare, apis }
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
    pub fn new(contexts: &'a Contexts, profile: Profile, seed: impl Hash) -> Outcome<Self> {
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
        match self.contexts.apis {
            Apis::Both(..) => None,
            Apis::Gl(_) => Some(Side::Gl),
            Apis::Opencl(..) => Some(Side::Opencl),
        }
    }

    pub fn gl(&self) -> &'a Context {
        match &self.contexts.apis {
            Apis::Both(_, gl) | Apis::Gl(gl) => gl,
            Apis::Opencl(..) => unreachable!("the check needs GL"),
        }
    }

    /// Makes GL contexts like the trial's, on any thread, each in a share group of its own.
    pub fn gl_maker(&self) -> impl Fn() -> Result<Context> + Sync + use<> {
        let (system, ..) = self.gl().handles().expect("the context is one of ours");
        let profile = self.profile.into();
        move || Context::with_window_system(system, profile)
    }

    pub fn session(&self) -> &'a Session {
        match &self.contexts.apis {
            Apis::Both(session, _) => session,
            _ => unreachable!("the check needs both APIs"),
        }
    }

    fn opencl(&self) -> (&'a Queue, &'a opencl::Context, Device) {
        match &self.contexts.apis {
            Apis::Opencl(queue, context, device) => (queue, context, *device),
            _ => (self.session().queue(), self.session().context(), self.session().device()),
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
    pub fn new_queue(&self, properties: cl_command_queue_properties) -> Outcome<Queue> {
        if properties & !self.device().value::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? != 0 {
            return not_in_opencl("out-of-order queues");
        }
        Ok(Queue::with_properties(self.context(), self.device(), properties)?)
    }

    /// Skips unless the device lists `extension`.
    pub fn need(&self, extension: &str) -> Outcome {
        if self.device().has_extension(extension)? { Ok(()) } else { not_in_opencl(extension) }
    }

    /// Skips unless GL is at least that version of desktop GL, or of GLES.
    pub fn need_gl(&self, desktop: u32, gles: u32, what: &str) -> Outcome {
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

    /// One of the kernels for objects like `spec`.
    pub fn kernel(&self, spec: Spec, name: &str) -> Result<Kernel> {
        let source = kernels::source(spec, self.device().has_extension("cl_khr_3d_image_writes")?);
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
