//! A subject as OpenCL sees it, and each way that OpenCL has to read and write it.
//!
//! In GL alone there is no such view, and GL's own reads and writes stand for OpenCL's.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{Event, ImageShape, Memory, Queue, Region, Value};
use clgl_helpers::sharing::{Access, Shared};
use clgl_helpers::{Pixels, Result};
use opencl_sys::*;

use super::data::{self, Texel};
use super::kernels::GLOBAL_SIZE;
use super::outcome::{Outcome, equal, require};
use super::spec::Spec;
use super::subject::Subject;
use super::support;
use super::trial::Side;

/// The commands that take data into and out of a memory object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// `clEnqueueRead*` and `clEnqueueWrite*`.
    Host,
    Kernel,
    Map,
    /// Copies to and from a buffer.
    CopyBuffer,
    /// Copies to and from another image.
    CopyImage,
    Fill,
    /// The host commands, on a part away from the origin.
    Part,
}

impl Route {
    pub fn word(self) -> &'static str {
        ["host", "kernel", "map", "copy_buffer", "copy_image", "fill", "part"][self as usize]
    }
}

pub struct View<'a> {
    subject: &'a Subject<'a>,
    shared: Option<Shared<'a>>,
    /// Whether OpenCL has red where GL has blue, as the table of formats allows for 8 bits.
    is_swapped: bool,
}

impl<'a> View<'a> {
    /// Shares `subject`, and fails unless the result has its size and format.
    pub fn new(subject: &'a Subject<'a>) -> Outcome<Self> {
        let Subject { trial, spec, access, .. } = *subject;
        if trial.alone().is_some() {
            return Ok(Self { subject, shared: None, is_swapped: false });
        }
        support::need(trial, spec)?;
        let shared = match trial.session().share(&subject.object, access) {
            Ok(shared) => shared,
            Err(error) => return support::refusal(trial, spec, access, error),
        };
        equal("the size in OpenCL", shared.memory().size()?, spec.size())?;
        let mut is_swapped = false;
        if let Some(ImageShape { format, .. }) = shared.memory().shape()? {
            const BYTES: [(u32, u32); 2] = [(CL_RGBA, CL_UNORM_INT8), (CL_BGRA, CL_UNORM_INT8)];
            let paired = spec.format().cl.unwrap_or_default();
            require(
                format == paired || BYTES.contains(&format) && BYTES.contains(&paired),
                format_args!("CL_IMAGE_FORMAT is {format:x?} in hexadecimal, not {paired:x?}"),
            )?;
            is_swapped = (format.0 == CL_BGRA) != (spec.format().layout.format == gl::BGRA);
        }
        Ok(Self { subject, shared: Some(shared), is_swapped })
    }

    /// Not in GL alone.
    pub fn memory(&self) -> &Memory {
        let shared = self.shared.as_ref().map(Shared::memory);
        shared.or(self.subject.plain()).expect("the check needs OpenCL")
    }

    /// Runs `work` between an acquire and a release, with both APIs finished before and after.
    pub fn acquired<T>(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let Some(shared) = &self.shared else {
            self.subject.trial.finish_gl()?;
            return work();
        };
        let acquired = self.subject.trial.session().acquire(&[shared])?;
        let result = work()?;
        acquired.release()?;
        Ok(result)
    }

    /// From GL's order of channels to OpenCL's, or back.
    pub fn reordered(&self, mut pixels: Pixels) -> Pixels {
        if self.is_swapped {
            pixels.bytes_mut().chunks_exact_mut(4).for_each(|texel| texel.swap(0, 2));
        }
        pixels
    }

    fn is_in_gl_alone(&self) -> bool {
        self.subject.trial.alone() == Some(Side::Gl)
    }

    /// Whether its access flag and the device let `route` write it.
    pub fn is_writable(&self, route: Route) -> Result<bool> {
        let Subject { trial, spec, access, .. } = *self.subject;
        Ok(access != Access::Read
            && (route != Route::Kernel
                || self.is_in_gl_alone()
                || support::kernels_write(trial, spec)?))
    }

    fn part(&self) -> Region {
        let size = self.subject.spec.size();
        Region { origin: size.map(|side| side / 3), size: size.map(|side| side.div_ceil(2)) }
    }

    /// Another image of its shape, which holds `pixels`.
    fn plain_image(&self, pixels: &Pixels) -> Result<Memory> {
        let (context, kind) = (self.subject.trial.context(), self.subject.spec.memory_type());
        let shape = self.memory().shape()?.expect("only images take this route");
        Memory::image(context, CL_MEM_READ_WRITE, kind, shape, pixels.bytes())
    }

    /// Runs a kernel that takes `objects`, and then the size.
    pub fn run(&self, queue: &Queue, name: &str, objects: &[&Memory]) -> Result<Event> {
        let Subject { trial, spec, .. } = *self.subject;
        let [width, height, layers] = spec.size();
        let size = [width, height, layers, spec.samples().max(1)].map(|side| side as i32);
        let mut arguments: Vec<_> = objects.iter().map(|&memory| Value::Memory(memory)).collect();
        arguments.push(Value::Bytes(bytemuck::bytes_of(&size)));
        queue.run(&trial.kernel(spec, name)?, &GLOBAL_SIZE, &arguments, &[])
    }

    fn kernel_name(&self, verb: &str) -> String {
        match self.subject.spec {
            Spec::Buffer { .. } => "copy".into(),
            spec => format!("{verb}_{}", data::built_in_suffix(spec.format().layout)),
        }
    }

    /// Fails unless OpenCL reads what the object must hold.
    pub fn verify(&self, route: Route) -> Outcome {
        let Subject { trial, spec, .. } = *self.subject;
        if self.is_in_gl_alone() {
            return self.subject.verify();
        }
        let (queue, memory) = (trial.queue(), self.memory());
        // Whatever is to be filled holds other data first, so that a read which does nothing fails.
        let mut actual = self.subject.fresh()?;
        match route {
            Route::Host | Route::Fill => queue.read(memory, actual.bytes_mut())?,
            Route::Map => queue.read_mapped(memory, actual.bytes_mut())?,
            Route::CopyBuffer | Route::CopyImage => {
                let other = match route {
                    Route::CopyImage => self.plain_image(&actual)?,
                    _ => trial.plain_buffer(actual.bytes())?,
                };
                queue.copy(memory, &other, &[])?;
                queue.read(&other, actual.bytes_mut())?;
            }
            Route::Part => {
                actual = self.reordered(self.subject.expected());
                let rows: Vec<_> = data::rows(&actual, self.part()).collect();
                let mut bytes = vec![0; rows.len() * rows[0].len()];
                queue.read_region(memory, self.part(), &mut bytes)?;
                for (row, bytes) in rows.iter().zip(bytes.chunks(rows[0].len())) {
                    actual.bytes_mut()[row.clone()].copy_from_slice(bytes);
                }
            }
            Route::Kernel if spec.is_buffer() => {
                let other = trial.plain_buffer(actual.bytes())?;
                self.run(queue, "copy", &[memory, &other])?;
                queue.read(&other, actual.bytes_mut())?;
            }
            Route::Kernel => return self.verify_texels(),
        }
        self.subject.compare("OpenCL reads", &self.reordered(actual), Tolerance::EXACT)
    }

    fn verify_texels(&self) -> Outcome {
        let Subject { trial, spec, .. } = *self.subject;
        let mut texels: Vec<Texel> = vec![[0; 4]; spec.pixels_size().iter().product()];
        let seen = trial.plain_buffer(bytemuck::cast_slice(&texels))?;
        self.run(trial.queue(), &self.kernel_name("read"), &[self.memory(), &seen])?;
        trial.queue().read(&seen, bytemuck::cast_slice_mut(&mut texels))?;
        let actual = data::from_kernel(&texels, spec.format(), &self.subject.expected());
        // OpenCL may be 1.5 ulp off in turning 24 bits into a float.
        let rounding = if spec.format().layout.ty == gl::UNSIGNED_INT_24_8 { 2 } else { 0 };
        let tolerance = Tolerance::steps(self.subject.tolerance().steps + rounding);
        self.subject.compare("a kernel reads", &actual, tolerance)
    }

    /// Gives the object new data through OpenCL. The commands may still be running afterwards.
    pub fn write(&self, route: Route) -> Outcome {
        let Subject { trial, spec, .. } = *self.subject;
        if self.is_in_gl_alone() {
            return self.subject.upload();
        }
        let (queue, memory) = (trial.queue(), self.memory());
        let mut pixels = self.subject.fresh()?;
        let stored = self.reordered(pixels.clone());
        match route {
            Route::Host => queue.write(memory, stored.bytes())?,
            Route::Map => queue.write_mapped(memory, stored.bytes())?,
            Route::CopyBuffer => {
                drop(queue.copy(&trial.plain_buffer(stored.bytes())?, memory, &[])?)
            }
            Route::CopyImage => drop(queue.copy(&self.plain_image(&stored)?, memory, &[])?),
            Route::Fill => {
                pixels = data::uniform(pixels);
                let color = data::to_kernel(&pixels, spec.format())[0];
                let pattern = if spec.is_buffer() {
                    &pixels.bytes()[..1]
                } else {
                    bytemuck::bytes_of(&color)
                };
                queue.fill(memory, pattern, &[])?;
            }
            Route::Part => {
                let (mut whole, mut bytes) = (self.subject.expected(), Vec::new());
                for row in data::rows(&pixels, self.part()) {
                    bytes.extend_from_slice(&stored.bytes()[row.clone()]);
                    whole.bytes_mut()[row.clone()].copy_from_slice(&pixels.bytes()[row]);
                }
                queue.write_region(memory, self.part(), &bytes)?;
                pixels = whole;
            }
            Route::Kernel => {
                let source = match spec.is_buffer() {
                    true => trial.plain_buffer(pixels.bytes()),
                    false => trial.plain_buffer(bytemuck::cast_slice(&data::to_kernel(
                        &pixels,
                        spec.format(),
                    ))),
                }?;
                self.run(queue, &self.kernel_name("write"), &[&source, memory])?;
            }
        }
        self.subject.expect(pixels);
        Ok(())
    }
}
