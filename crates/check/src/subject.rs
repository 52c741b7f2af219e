//! The object that a check works on, as GL sees it, and what it must hold.
//!
//! In OpenCL alone it is a plain memory object, and host commands stand for GL's reads and writes.

use std::cell::RefCell;

use clgl_helpers::compare::{Cause, Comparison, Tolerance, check};
use clgl_helpers::format::name;
use clgl_helpers::opencl::{ImageShape, Memory};
use clgl_helpers::sharing::{Access, Object};
use clgl_helpers::texture::Level;
use clgl_helpers::{Buffer, EglImage, Error, ErrorKind, Pixels, Renderbuffer, Result, Texture};
use clgl_runner::Picture;

use super::spec::Spec;
use super::stop::{Checked, Failure, Side, Stop, during, known_as, not_in_gl, not_in_opencl};
use super::support;
use super::trial::Trial;

/// The bytes on each side of a buffer texture's range. GL may ask for no larger alignment.
const MARGIN: usize = 256;

enum Store {
    Texture(Texture, usize),
    View { view: Texture, parent: Texture, level: usize },
    Slice(Texture, usize),
    Range(Texture, Buffer),
    Renderbuffer(Renderbuffer),
    Buffer(Buffer),
    Plain(Memory),
}

pub struct Subject<'a> {
    pub trial: &'a Trial<'a>,
    pub spec: Spec,
    pub access: Access,
    /// What `clCreateFromGL*` is given.
    pub object: Object,
    store: Store,
    expected: RefCell<Pixels>,
    previous: RefCell<Option<Pixels>>,
    /// What the rest of the GL object was given, in the order of `read_others`.
    others: Vec<Pixels>,
}

/// Sharing is promised only for what GL has made, so GL may refuse a target, a format or a size.
/// An error in any other call is a failure.
pub fn made<T>(result: Result<T>) -> Checked<T> {
    const MAY_REFUSE: [&str; 9] = [
        "glBindTexture",
        "glBufferData",
        "glBufferStorage",
        "glReadPixels",
        "glRenderbufferStorage",
        "glTexBuffer",
        "glTexImage",
        "glTexParameter",
        "glTexStorage",
    ];
    result.or_else(|error| match error.kind() {
        ErrorKind::Gl { call, code }
            if code != gl::OUT_OF_MEMORY && MAY_REFUSE.iter().any(|it| call.starts_with(it)) =>
        {
            not_in_gl(error.message())
        }
        ErrorKind::IncompleteFramebuffer { .. } | ErrorKind::OverLimit | ErrorKind::Unavailable => {
            not_in_gl(error.message())
        }
        _ => Err(error.into()),
    })
}

impl<'a> Subject<'a> {
    /// An object of random data. Every other level and face has data of its own.
    pub fn new(trial: &'a Trial<'a>, spec: Spec, access: Access) -> Checked<Self> {
        let pixels = trial.random(spec)?;
        let mut others = Vec::new();
        let store = match trial.alone() {
            Some(Side::Opencl) => Store::Plain(plain(trial, spec, access, &pixels)?),
            _ => match Store::new(trial, spec, &pixels, &mut others) {
                Err(error) if support::gl_must_make(trial, spec, &error) => {
                    return Err(error.into());
                }
                store => made(store)?,
            },
        };
        let object = spec.object(match &store {
            Store::Texture(texture, _) | Store::Slice(texture, _) | Store::Range(texture, _) => {
                texture.name()
            }
            Store::View { view, .. } => view.name(),
            Store::Renderbuffer(renderbuffer) => renderbuffer.name(),
            Store::Buffer(buffer) => buffer.name(),
            Store::Plain(_) => 0,
        });
        Ok(Self {
            trial,
            spec,
            access,
            object,
            store,
            expected: pixels.into(),
            previous: None.into(),
            others,
        })
    }

    /// The memory object itself, in OpenCL alone.
    pub fn plain(&self) -> Option<&Memory> {
        if let Store::Plain(memory) = &self.store { Some(memory) } else { None }
    }

    pub fn texture(&self) -> Option<&Texture> {
        if let Store::Texture(texture, _) = &self.store { Some(texture) } else { None }
    }

    /// EGL need not make an image of every kind of object.
    pub fn egl_image(&self) -> Checked<EglImage> {
        let slice = if let Store::Slice(_, slice) = self.store { slice } else { 0 };
        made(EglImage::of_slice(self.trial.gl(), self.object, slice))
    }

    pub fn expected(&self) -> Pixels {
        self.expected.borrow().clone()
    }

    /// Notes that it has been given `pixels`.
    pub fn expect(&self, pixels: Pixels) {
        self.previous.replace(Some(self.expected.replace(pixels)));
    }

    /// Data that it does not hold, so that a write which is lost cannot pass.
    pub fn fresh(&self) -> Result<Pixels> {
        loop {
            let pixels = self.trial.random(self.spec)?;
            if pixels.bytes()[0] != self.expected.borrow().bytes()[0]
                || self.spec.format().layout.is_depth()
            {
                return Ok(pixels);
            }
        }
    }

    /// Gives it new data through GL.
    pub fn upload(&self) -> Checked {
        let pixels = self.fresh()?;
        self.write(&pixels)?;
        self.expect(pixels);
        Ok(())
    }

    pub fn write(&self, pixels: &Pixels) -> Result<()> {
        match &self.store {
            Store::Texture(texture, level) => texture.level(*level).write(pixels),
            Store::View { parent, level, .. } => parent.level(*level).write(pixels),
            Store::Slice(texture, slice) => {
                let (mut whole, bytes) = (texture.read()?, pixels.bytes());
                whole.bytes_mut()[slice * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
                texture.write(&whole)
            }
            Store::Range(texture, _) => texture.write(pixels),
            Store::Renderbuffer(renderbuffer) => renderbuffer.write(pixels),
            Store::Buffer(buffer) => buffer.write(pixels.bytes()),
            Store::Plain(memory) => self.trial.queue().write(memory, pixels.bytes()),
        }
    }

    pub fn read(&self) -> Checked<Pixels> {
        self.read_store().or_else(|error| {
            // GLES need not be able to read all that it has, but sharing must not be what stops it.
            if self.plain().is_none() && self.trial.gl().is_gles() {
                made(Self::new(self.trial, self.spec, self.access)?.read_store())?;
            }
            Err(error.into())
        })
    }

    fn read_store(&self) -> Result<Pixels> {
        let (size, layout) = (self.spec.pixels_size(), self.spec.format().layout);
        match &self.store {
            Store::Texture(texture, level) => texture.level(*level).read(),
            Store::View { parent, level, .. } => parent.level(*level).read(),
            Store::Slice(texture, slice) => Ok(slices(&texture.read()?)?.swap_remove(*slice)),
            Store::Range(texture, _) => texture.read(),
            Store::Renderbuffer(renderbuffer) => renderbuffer.read(),
            Store::Buffer(buffer) => Pixels::new(size, layout, &buffer.read::<u8>()?),
            Store::Plain(memory) => {
                let mut pixels = Pixels::zeros(size, layout)?;
                self.trial.queue().read(memory, pixels.bytes_mut())?;
                Ok(pixels)
            }
        }
    }

    /// Gives a texture new data by drawing, and does not wait for that.
    pub fn draw(&self) -> Checked {
        let pixels = self.fresh()?;
        let draw = |subject: &Self| {
            subject.texture().expect("the spec is of a texture").level(0).draw(&pixels)
        };
        if let Err(error) = draw(self) {
            // GL need not draw to every format, but sharing must not be what stops it.
            made(draw(&Self::new(self.trial, self.spec, self.access)?))?;
            return Err(error.into());
        }
        self.expect(pixels);
        Ok(())
    }

    /// The error that GL's own conversions may bring.
    pub fn tolerance(&self) -> Tolerance {
        let format = self.spec.format();
        let is_drawn = self.spec.samples() > 0;
        let is_rounded =
            format.layout.ty == gl::UNSIGNED_INT_24_8 || format.internal == gl::SRGB8_ALPHA8;
        Tolerance::steps(if is_drawn && is_rounded { 2 } else { 0 })
    }

    /// Fails unless `actual`, which `reader` got, is what the object must hold.
    pub fn compare(&self, reader: &str, actual: &Pixels, tolerance: Tolerance) -> Checked {
        let (expected, previous) = (self.expected.borrow(), self.previous.borrow());
        let mut comparison = Comparison::new(&*expected, actual).tolerance(tolerance);
        if comparison.run()?.is_none() {
            return Ok(());
        }
        if let Some(previous) = &*previous {
            comparison = comparison.previous_frame(previous);
        }
        if let Store::Texture(texture, level) | Store::View { parent: texture, level, .. } =
            &self.store
        {
            for (image, pixels) in other_images(texture, *level).zip(&self.others) {
                comparison =
                    match (image.target() == texture.desc().target, image.index() == *level) {
                        (true, _) => comparison.mip_level(image.index() as u32, pixels),
                        (false, true) => comparison.cube_face(image.target(), pixels),
                        (false, false) => comparison,
                    };
            }
        }
        let mismatch = comparison.run()?.expect("they have just differed");
        // A report has no room for a large picture.
        let is_small = !self.spec.is_large() && self.spec.size().iter().all(|&side| side <= 2048);
        let sheet = (is_small && self.trial.alone().is_none())
            .then(|| comparison.sheet(&mismatch))
            .flatten();
        let pictures = sheet.iter().map(|png| Picture::new(reader, png)).collect();
        // One wrong pitch looks like a shift, another face or noise, depending on the object.
        let symptom = match mismatch.cause {
            Some(Cause::AllZeros | Cause::Unwritten) => "no data",
            Some(Cause::PreviousFrame) => "the previous frame's data",
            Some(Cause::SwappedChannels(_)) => "swapped channels",
            Some(Cause::WrongMipLevel(_)) => "the data of another level",
            _ => "wrong data",
        };
        Err(Failure { pictures, ..Failure::new(symptom, format_args!("{reader}: {mismatch}")) }
            .into())
    }

    /// Fails unless GL reads what the object must hold.
    pub fn verify(&self) -> Checked {
        let reader = if self.plain().is_some() { "the host reads" } else { "GL reads" };
        self.compare(reader, &self.read()?, self.tolerance())
    }

    /// Fails if anything has changed in the GL object outside the shared part.
    pub fn verify_others(&self) -> Checked {
        for (expected, (part, actual)) in self.others.iter().zip(self.store.read_others()?) {
            let unchanged = check(expected, &actual, Tolerance::EXACT).map_err(Stop::from);
            let unchanged = known_as("a part that was not shared has changed", unchanged);
            during(format_args!("{part}, which was not shared, has changed"), unchanged)?;
        }
        Ok(())
    }
}

impl Store {
    fn new(
        trial: &Trial<'_>,
        spec: Spec,
        pixels: &Pixels,
        others: &mut Vec<Pixels>,
    ) -> Result<Self> {
        let gl = trial.gl();
        let mut filled = |desc, level| {
            let texture = Texture::new(gl, desc)?;
            texture.level(level).write(pixels)?;
            for image in other_images(&texture, level) {
                others.push(trial.random(Spec::Texture { desc, level: image.index(), base: 0 })?);
                image.write(&others[others.len() - 1])?;
            }
            Ok::<_, Error>(texture)
        };
        Ok(match spec {
            Spec::Texture { desc, level, base } => {
                let texture = filled(desc, level)?;
                if base > 0 {
                    // Unless it has read them, NVIDIA's GLES can lose the levels below, shared or not.
                    (0..base).try_for_each(|level| texture.level(level).read().map(drop))?;
                    texture.set_parameter(gl::TEXTURE_BASE_LEVEL, base as i32)?;
                }
                Self::Texture(texture, level)
            }
            Spec::View { desc, level } => {
                let parent = filled(desc, level)?;
                Self::View { view: parent.level(level).view()?, parent, level }
            }
            Spec::Slice { desc, slice } => {
                let (mut whole, bytes) = (trial.random(desc.into())?, pixels.bytes());
                whole.bytes_mut()[slice * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
                *others = slices(&whole)?;
                others.remove(slice);
                Self::Slice(Texture::with_pixels(gl, desc, &whole)?, slice)
            }
            Spec::Range(desc) => {
                others.extend([
                    trial.random(Spec::buffer(MARGIN))?,
                    trial.random(Spec::buffer(MARGIN))?,
                ]);
                let bytes = [others[0].bytes(), pixels.bytes(), others[1].bytes()].concat();
                let buffer = Buffer::new(gl, &bytes)?;
                Self::Range(
                    Texture::over_buffer(&buffer, MARGIN, desc.size[0], desc.format)?,
                    buffer,
                )
            }
            Spec::Renderbuffer(desc) => {
                let renderbuffer = Renderbuffer::new(gl, desc)?;
                renderbuffer.write(pixels)?;
                Self::Renderbuffer(renderbuffer)
            }
            Spec::Buffer { storage, .. } => {
                Self::Buffer(Buffer::with_storage(gl, pixels.bytes(), storage)?)
            }
        })
    }

    /// The parts that are not shared, each with its name.
    fn read_others(&self) -> Result<Vec<(String, Pixels)>> {
        match self {
            Self::Texture(texture, level) | Self::View { parent: texture, level, .. } => {
                let read = |image: Level<'_>| {
                    Ok((
                        format!("level {} of {}", image.index(), name(image.target())),
                        image.read()?,
                    ))
                };
                other_images(texture, *level).map(read).collect()
            }
            Self::Slice(texture, shared) => {
                let all = slices(&texture.read()?)?.into_iter().enumerate();
                let others = all.filter(|(slice, _)| slice != shared);
                Ok(others.map(|(slice, pixels)| (format!("slice {slice}"), pixels)).collect())
            }
            Self::Range(_, buffer) => {
                let (bytes, spec) = (buffer.read::<u8>()?, Spec::buffer(MARGIN));
                let part = |side, bytes| {
                    let pixels = Pixels::new(spec.size(), spec.format().layout, bytes)?;
                    Ok((format!("the buffer {side} the range"), pixels))
                };
                let after = &bytes[bytes.len() - MARGIN..];
                [part("before", &bytes[..MARGIN]), part("after", after)].into_iter().collect()
            }
            _ => Ok(Vec::new()),
        }
    }
}

fn slices(whole: &Pixels) -> Result<Vec<Pixels>> {
    let ([width, height, depth], bytes) = (whole.size(), whole.bytes());
    let slice = |bytes| {
        let mut pixels = Pixels::zeros([width, height, 1], whole.layout())?;
        pixels.bytes_mut().copy_from_slice(bytes);
        Ok(pixels)
    };
    bytes.chunks(bytes.len() / depth).map(slice).collect()
}

fn other_images(texture: &Texture, level: usize) -> impl Iterator<Item = Level<'_>> {
    let shared = (texture.desc().target, level);
    texture.images().filter(move |image| (image.target(), image.index()) != shared)
}

/// An object like `spec` that only OpenCL sees.
fn plain(trial: &Trial<'_>, spec: Spec, access: Access, pixels: &Pixels) -> Checked<Memory> {
    let (context, flags) = (trial.context(), access.flags());
    let Some(format) = spec.format().cl.filter(|_| !spec.is_buffer()) else {
        return Ok(Memory::buffer(context, flags, pixels.bytes())?);
    };
    support::need_size(trial, spec)?;
    if spec.format().layout.is_depth() {
        // Without this, any depth images come with sharing.
        trial.need("cl_khr_depth_images")?;
    }
    if spec.is_for_kernels_only() || !support::has_format(trial, spec, access)? {
        return not_in_opencl("such an image without GL");
    }
    let shape = ImageShape { format, size: spec.size() };
    Ok(Memory::image(context, flags, spec.memory_type(), shape, pixels.bytes())?)
}
