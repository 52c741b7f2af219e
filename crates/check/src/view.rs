//! A subject as OpenCL sees it, and each way that OpenCL has to read and write it.
//!
//! In GL alone there is no such view, and GL's own reads and writes stand for OpenCL's.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{ImageShape, Memory, Region, Sampler, Value};
use clgl_helpers::sharing::{Access, Shared};
use clgl_helpers::{EglImage, ErrorKind, Pixels, Result, opencl};
use opencl_sys::*;

use super::data::{self, Texel};
use super::kernels::GLOBAL_SIZE;
use super::spec::Spec;
use super::stop::{Checked, Side, equal, not_in_opencl, require_that};
use super::subject::Subject;
use super::{journal, support};

/// The commands that take data into and out of a memory object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// `clEnqueueRead*` and `clEnqueueWrite*`.
    Host,
    Kernel,
    /// A kernel that reads through a sampler.
    Sampler,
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
        ["host", "kernel", "sampler", "map", "copy_buffer", "copy_image", "fill", "part"]
            [self as usize]
    }
}

enum Link<'a> {
    /// One API runs alone.
    None,
    Gl(Shared<'a>),
    /// The memory object goes first.
    Egl {
        memory: Memory,
        _image: Option<EglImage>,
        allows_host: bool,
    },
}

pub struct View<'a> {
    subject: &'a Subject<'a>,
    link: Link<'a>,
    /// Whether OpenCL has red where GL has blue, as the table of formats allows for 8 bits.
    is_swapped: bool,
}

/// OpenCL's view of `image`, and whether the host may use it. A driver need offer only
/// `CL_MEM_READ_ONLY` with `CL_MEM_HOST_NO_ACCESS`, and may refuse any image as a format.
pub fn from_egl(
    context: &opencl::Context,
    image: &EglImage,
    access: Access,
) -> Checked<(Memory, bool)> {
    let mut allows_host = true;
    loop {
        let flags = access.flags() | if allows_host { 0 } else { CL_MEM_HOST_NO_ACCESS };
        let error = match image.share(context, flags) {
            Ok(memory) => return Ok((memory, allows_host)),
            Err(error) => error,
        };
        let ErrorKind::Cl { code, .. } = error.kind() else { return Err(error.into()) };
        match code {
            CL_IMAGE_FORMAT_NOT_SUPPORTED => return not_in_opencl("such an EGL image"),
            CL_INVALID_VALUE | CL_INVALID_OPERATION if allows_host => allows_host = false,
            CL_INVALID_VALUE if access == Access::Read => return Err(error.into()),
            CL_INVALID_VALUE | CL_INVALID_OPERATION => {
                return not_in_opencl("that access to an EGL image");
            }
            _ => return Err(error.into()),
        }
    }
}

impl<'a> View<'a> {
    /// Shares `subject`, and fails unless the result has its size and format.
    pub fn new(subject: &'a Subject<'a>) -> Checked<Self> {
        let Subject { trial, spec, access, .. } = *subject;
        if trial.alone().is_some() {
            return Ok(Self { subject, link: Link::None, is_swapped: false });
        }
        support::need(trial, spec)?;
        let link = match trial.session() {
            Some(session) => match session.share(&subject.object, access) {
                Ok(shared) => Link::Gl(shared),
                Err(error) => return support::refusal(trial, spec, access, error),
            },
            None => return Self::of_egl_image(subject, subject.egl_image()?),
        };
        Self::checked(subject, link)
    }

    /// The same after one acquire and release. An update before the first is a race in some drivers,
    /// which a check of its own provokes, so that it does not fail others now and then.
    pub fn in_use(subject: &'a Subject<'a>) -> Checked<Self> {
        let view = Self::new(subject)?;
        view.acquired(|| Ok(())).map(|()| view)
    }

    /// The same through an `image` that holds what `subject` must.
    pub fn of_egl_image(subject: &'a Subject<'a>, image: EglImage) -> Checked<Self> {
        let (memory, allows_host) = from_egl(subject.trial.context(), &image, subject.access)?;
        equal("CL_MEM_TYPE", memory.value(CL_MEM_TYPE)?, CL_MEM_OBJECT_IMAGE2D)?;
        Self::checked(subject, Link::Egl { memory, _image: Some(image), allows_host })
    }

    pub fn destroy_egl_image(&mut self) {
        if let Link::Egl { _image, .. } = &mut self.link {
            *_image = None;
        }
    }

    fn checked(subject: &'a Subject<'a>, link: Link<'a>) -> Checked<Self> {
        let Subject { trial, spec, .. } = *subject;
        let mut view = Self { subject, link, is_swapped: false };
        equal("the size in OpenCL", view.memory().size()?, spec.size())?;
        if let Some(ImageShape { format, .. }) = view.memory().shape()? {
            const BYTES: [(u32, u32); 2] = [(CL_RGBA, CL_UNORM_INT8), (CL_BGRA, CL_UNORM_INT8)];
            let paired = spec.format().cl.unwrap_or_default();
            let is_paired = format == paired || BYTES.contains(&format) && BYTES.contains(&paired);
            if !is_paired && trial.is_egl() {
                // No table pairs the formats of EGL images.
                return not_in_opencl("the usual format for such an EGL image");
            }
            let [format_name, paired] = [format, paired]
                .map(|(order, ty)| format!("{} {}", opencl::name(order), opencl::name(ty)));
            let detail = format_args!("CL_IMAGE_FORMAT is {format_name}, not {paired}");
            require_that(is_paired, "CL_IMAGE_FORMAT is wrong", detail)?;
            view.is_swapped = (format.0 == CL_BGRA) != (spec.format().layout.format == gl::BGRA);
        }
        Ok(view)
    }

    /// Not in GL alone.
    pub fn memory(&self) -> &Memory {
        match &self.link {
            Link::Gl(shared) => shared.memory(),
            Link::Egl { memory, .. } => memory,
            Link::None => self.subject.plain().expect("the check needs OpenCL"),
        }
    }

    /// Runs `work` between an acquire and a release, with both APIs finished before and after.
    pub fn acquired<T>(&self, work: impl FnOnce() -> Checked<T>) -> Checked<T> {
        let trial = self.subject.trial;
        if let (Link::Gl(shared), Some(session)) = (&self.link, trial.session()) {
            let acquired = session.acquire(&[shared])?;
            let result = work()?;
            acquired.release()?;
            return Ok(result);
        }
        trial.finish_gl()?;
        let Link::Egl { memory, .. } = &self.link else { return work() };
        trial.queue().acquire(&[memory])?;
        let result = work();
        let released = trial.queue().release(&[memory]).and_then(|()| trial.queue().finish());
        result.and_then(|result| Ok(released.map(|()| result)?))
    }

    /// Skips unless the host may read and write it.
    pub fn need_host(&self) -> Checked {
        match self.link {
            Link::Egl { allows_host: false, .. } => not_in_opencl("host access to an EGL image"),
            _ => Ok(()),
        }
    }

    /// `route`, if the host may take it. A copy stands for its plain reads and writes.
    fn open(&self, route: Route) -> Checked<Route> {
        match (route, self.need_host()) {
            (Route::Host | Route::Fill, Err(_)) => Ok(Route::CopyBuffer),
            (Route::Map | Route::Part, Err(skip)) => Err(skip),
            (Route::Map, _) => self.note_a_bad_pitch().map(|()| route),
            _ => Ok(route),
        }
    }

    /// A driver that sizes a mapping by such a pitch may crash before the mapping can show it.
    fn note_a_bad_pitch(&self) -> Checked {
        if !self.subject.spec.is_buffer()
            && self.memory().image_value::<usize>(CL_IMAGE_ROW_PITCH)? == 0
        {
            let symptom = "a map fails where CL_IMAGE_ROW_PITCH is 0";
            journal::note_impossible([symptom; 2]);
        }
        Ok(())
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

    /// The kernels' `size` argument.
    pub fn size(&self) -> [i32; 4] {
        let (spec, [width, height, layers]) = (self.subject.spec, self.subject.spec.size());
        [width, height, layers, spec.samples().max(1)].map(|side| side as i32)
    }

    /// Runs a kernel that takes `objects`, the size, and perhaps a `sampler`.
    fn run(&self, name: &str, objects: [&Memory; 2], sampler: Option<&Sampler>) -> Result<()> {
        let (Subject { trial, spec, .. }, size) = (self.subject, self.size());
        let mut arguments = objects.map(Value::Memory).to_vec();
        arguments.push(Value::Bytes(bytemuck::bytes_of(&size)));
        arguments.extend(sampler.map(Value::Sampler));
        trial.queue().run(&trial.kernel(*spec, name)?, &GLOBAL_SIZE, &arguments, &[]).map(drop)
    }

    fn kernel_name(&self, verb: &str) -> String {
        match self.subject.spec {
            Spec::Buffer { .. } => "copy".into(),
            spec => format!("{verb}_{}", data::built_in_suffix(spec.format().layout)),
        }
    }

    /// Fails unless OpenCL reads what the object must hold.
    pub fn verify(&self, route: Route) -> Checked {
        let Subject { trial, spec, .. } = *self.subject;
        if self.is_in_gl_alone() {
            return self.subject.verify();
        }
        let route = self.open(route)?;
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
                self.run("copy", [memory, &other], None)?;
                queue.read(&other, actual.bytes_mut())?;
            }
            Route::Kernel | Route::Sampler => return self.verify_texels(route),
        }
        self.subject.compare("OpenCL reads", &self.reordered(actual), Tolerance::EXACT)
    }

    fn verify_texels(&self, route: Route) -> Checked {
        let Subject { trial, spec, .. } = *self.subject;
        let mut texels: Vec<Texel> = vec![[0; 4]; spec.pixels_size().iter().product()];
        let seen = trial.plain_buffer(bytemuck::cast_slice(&texels))?;
        let sampler = (route == Route::Sampler)
            .then(|| Sampler::new(trial.context(), false, CL_ADDRESS_NONE, CL_FILTER_NEAREST))
            .transpose()?;
        let name = self.kernel_name(if sampler.is_some() { "sample" } else { "read" });
        self.run(&name, [self.memory(), &seen], sampler.as_ref())?;
        trial.queue().read(&seen, bytemuck::cast_slice_mut(&mut texels))?;
        let actual = data::from_kernel(&texels, spec.format(), self.subject.expected());
        // OpenCL may be 1.5 ulp off in turning 24 bits into a float.
        let rounding = if spec.format().layout.ty == gl::UNSIGNED_INT_24_8 { 2 } else { 0 };
        let tolerance = Tolerance::steps(self.subject.tolerance().steps + rounding);
        self.subject.compare("a kernel reads", &actual, tolerance)
    }

    /// Gives the object new data through OpenCL. The commands may still be running afterwards.
    pub fn write(&self, route: Route) -> Checked {
        let Subject { trial, spec, .. } = *self.subject;
        if self.is_in_gl_alone() {
            return self.subject.upload();
        }
        let route = self.open(route)?;
        let (queue, memory) = (trial.queue(), self.memory());
        let mut pixels = self.subject.fresh()?;
        let swapped = self.is_swapped.then(|| self.reordered(pixels.clone()));
        let stored = swapped.as_ref().unwrap_or(&pixels);
        match route {
            Route::Host => queue.write(memory, stored.bytes())?,
            Route::Map => queue.write_mapped(memory, stored.bytes())?,
            Route::CopyBuffer => {
                drop(queue.copy(&trial.plain_buffer(stored.bytes())?, memory, &[])?)
            }
            Route::CopyImage => drop(queue.copy(&self.plain_image(stored)?, memory, &[])?),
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
            Route::Kernel | Route::Sampler => {
                let source = match spec.is_buffer() {
                    true => trial.plain_buffer(pixels.bytes()),
                    false => trial.plain_buffer(bytemuck::cast_slice(&data::to_kernel(
                        &pixels,
                        spec.format(),
                    ))),
                }?;
                self.run(&self.kernel_name("write"), [&source, memory], None)?;
            }
        }
        self.subject.expect(pixels);
        Ok(())
    }
}
