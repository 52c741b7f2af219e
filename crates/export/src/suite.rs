//! What a suite in the CTS's shape gives a test, and what the test tells it.

use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::c_int;
use std::fmt::Display;
use std::sync::atomic::AtomicU32;

use cl_sys::{cl_command_queue, cl_context, cl_device_id};
use clgl_core::log;
use clgl_helpers::format::{HALF_FLOAT_OES, name};
use clgl_helpers::gl::{self, types::GLenum};
use clgl_helpers::opencl::{self, Device, Queue};
use clgl_helpers::sharing::Session;
use clgl_helpers::{Context, Error, ErrorKind, Pixels, Random, Result, Texture, TextureDesc};

use crate::seed::RandomSeed;

/// Ends a test as skipped: `return skip("the device has no images")`.
#[track_caller]
pub fn skip<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::Skipped, reason))
}

/// Ends a test, or a [step](Suite::step), as failed: `return fail("sample 3 is wrong")`.
#[track_caller]
pub fn fail<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::Mismatch, reason))
}

#[derive(Clone, Copy, Debug, Default)]
struct Steps {
    passed: usize,
    failed: usize,
    skipped: usize,
}

/// The arguments of a test in [`cts_tests!`](crate::cts_tests), with the suite's GL context and seed.
///
/// ```
/// use clgl_export::{Suite, cl_sys};
/// use clgl_helpers::{Result, opencl};
///
/// fn test_finish(suite: &Suite) -> Result<()> {
///     let (_device, _context, queue) = suite.raw();
///     // SAFETY: the queue is the suite's.
///     opencl::check("clFinish", unsafe { cl_sys::clFinish(queue) })
/// }
/// ```
#[derive(Debug)]
pub struct Suite {
    gl: Result<Context>,
    raw: (cl_device_id, cl_context, cl_command_queue),
    elements: usize,
    seeding: [&'static AtomicU32; 2],
    steps: Cell<Steps>,
}

impl Suite {
    /// # Safety
    /// Each handle is null, or outlasts the result.
    pub(crate) unsafe fn new(
        gl: Result<Context>,
        raw: (cl_device_id, cl_context, cl_command_queue),
        elements: c_int,
        seeding: [&'static AtomicU32; 2],
    ) -> Result<Self> {
        if raw.0.is_null() {
            return Err(Error::invalid("the suite passed no device"));
        }
        let negative = |_| Error::invalid(format!("the suite asks for {elements} elements"));
        let elements = elements.try_into().map_err(negative)?;
        Ok(Self { gl, raw, elements, seeding, steps: Cell::default() })
    }

    /// Runs `test`. A failed step fails it, whatever it returns.
    pub(crate) fn judge(self, test: fn(&Self) -> Result<()>) -> Result<()> {
        match (test(&self), self.steps.get()) {
            (Err(error), _) if error.kind() != ErrorKind::Skipped => Err(error),
            (_, Steps { failed: failed @ 1.., passed, .. }) => {
                fail(format!("{failed} of {} steps failed", failed + passed))
            }
            (Ok(()), Steps { passed: 0, skipped: 1.., .. }) => skip("every step skipped"),
            (result, _) => result,
        }
    }

    /// The device under test.
    pub fn device(&self) -> Device {
        // SAFETY: `new` refused null. A root device is never released, and the suite keeps any other.
        unsafe { Device::from_raw(self.raw.0) }
    }

    /// The suite's `num_elements`.
    pub fn elements(&self) -> usize {
        self.elements
    }

    /// The suite's device, context and queue, for direct calls through [`cl_sys`] or `ocl`. They stay the suite's.
    pub fn raw(&self) -> (cl_device_id, cl_context, cl_command_queue) {
        self.raw
    }

    /// The GL context that was current when the suite called the test.
    pub fn gl(&self) -> Result<&Context> {
        self.gl.as_ref().map_err(Error::clone)
    }

    /// The suite's context and queue, for a test that needs no GL.
    #[track_caller]
    pub fn opencl(&self) -> Result<(opencl::Context, Queue)> {
        let (_, context, queue) = self.raw;
        if context.is_null() || queue.is_null() {
            return Err(Error::invalid("the suite passed no context or no queue"));
        }
        // SAFETY: they are valid, and the suite keeps the GL context that they share with.
        unsafe { Ok((opencl::Context::retain_raw(context)?, Queue::retain_raw(queue)?)) }
    }

    /// A session on the suite's GL context, OpenCL context and queue.
    #[track_caller]
    pub fn session(&self) -> Result<Session> {
        let (context, queue) = self.opencl()?;
        Session::with_queue(self.gl()?, context, queue)
    }

    /// A new generator on the suite's seed: `RandomSeed seed(gRandomSeed)`.
    pub fn random(&self) -> RandomSeed {
        RandomSeed::new(self.seeding)
    }

    /// [`Texture::random`], with the verdict of the C helpers: where GLES refuses the format or the
    /// size, it reports a [skipped format](Self::skip_format) and gives `None`.
    #[track_caller]
    pub fn texture(
        &self,
        desc: TextureDesc,
        random: &mut impl Random,
    ) -> Result<Option<(Texture, Pixels)>> {
        let gl = self.gl()?;
        let dimensions = if desc.target == gl::TEXTURE_3D { 3 } else { 2 };
        match Texture::random(gl, desc, random) {
            Err(error) if gl.is_gles() && error.kind().refuses_texture(dimensions) => {
                self.skip_format(desc, error.message());
                Ok(None)
            }
            made => made.map(Some),
        }
    }

    /// Reports a format that goes untested, in the line that the C helpers print and `clgl run` counts.
    pub fn skip_format(&self, desc: TextureDesc, reason: impl Display) {
        let ([width, height, _], layout) = (desc.size, desc.format.layout);
        let [target, internal, order, ty] =
            [desc.target, desc.format.internal, layout.format, layout.ty].map(as_the_cts_spells);
        log!(
            "Warning: Skipping {target} : {internal} : {width} : {height} : {order} : {ty} : because {reason}"
        );
    }

    /// Takes the result of one step, such as one format, and says whether it passed. An error is
    /// logged, and fails the test at its end, so the test can go on with the next step.
    /// A test whose steps all [`skip`] is skipped.
    pub fn step(&self, result: Result<()>) -> bool {
        let mut steps = self.steps.get();
        match &result {
            Ok(()) => steps.passed += 1,
            Err(skip) if skip.kind() == ErrorKind::Skipped => {
                log!("Skipping test: {}", skip.message());
                steps.skipped += 1;
            }
            Err(error) => {
                log!("ERROR: {error}");
                steps.failed += 1;
            }
        }
        self.steps.set(steps);
        result.is_ok()
    }
}

/// Baselines hold these names, so they must not change with the language of a test.
fn as_the_cts_spells(value: GLenum) -> Cow<'static, str> {
    match value {
        gl::HALF_FLOAT | HALF_FLOAT_OES => "GL_HALF_FLOAT_ARB".into(),
        gl::BGRA => "GL_BGRA_EXT".into(),
        _ => name(value),
    }
}
