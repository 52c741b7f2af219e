//! The renderbuffer functions: their arguments and their error codes.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use clgl_core::random::{Order, Recipe};
use clgl_core::renderbuffer::create::{Request, allocate, attach_and_read, create_random};
use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::Block;
use clgl_core::transfer::{Object, describe};
use clgl_helpers::{Error, ErrorKind, Format, Result};
use gl::types::{GLenum, GLsizei, GLuint};

use crate::call::{Lazy, Outputs, log_failure};
use crate::names::Kind;
use crate::textures::read_layout;
use crate::types::{ExplicitType, MTdata, element};
use crate::{Flavour, report};

/// The originals' code for storage that cannot be had.
const NO_STORAGE: c_int = 1701;

/// The arguments that all the renderbuffer functions share.
#[derive(Clone, Copy)]
pub struct Call {
    flavour: Flavour,
    request: Request,
}

impl Call {
    /// For a creator. A negative side becomes one that no check lets through.
    pub fn to_create(
        flavour: Flavour,
        size: [GLsizei; 2],
        attachment: GLenum,
        format: Format,
    ) -> Self {
        Self::new(flavour, size.map(|side| side as usize), attachment, format)
    }

    /// For a read.
    pub fn new(flavour: Flavour, size: [usize; 2], attachment: GLenum, format: Format) -> Self {
        Self { flavour, request: Request { size, format, attachment } }
    }

    fn describe(self) -> String {
        let Request { size, format, attachment } = self.request;
        let [width, height] = size.map(|side| side as isize);
        format!(
            "{} : {format} : {width} : {height} : {}",
            self.flavour.text(Kind::Attachment, attachment),
            format.layout
        )
    }

    fn verdict(self, function: &str, error: &Error) -> c_int {
        log_failure(function, self.describe(), error);
        match error.kind() {
            ErrorKind::OverLimit | ErrorKind::Gl { call: "glRenderbufferStorage", .. } => {
                NO_STORAGE
            }
            ErrorKind::InvalidArgument
                if self.request.size.iter().any(|&side| (side as isize) < 0) =>
            {
                NO_STORAGE
            }
            _ => -1,
        }
    }

    /// `CreateGLRenderbufferRaw`.
    ///
    /// # Safety
    /// Each of `names` (framebuffer, renderbuffer) is null or writable.
    pub unsafe fn create_raw(self, names: [*mut GLuint; 2]) -> c_int {
        const FUNCTION: &str = "CreateGLRenderbufferRaw";
        let make = || Ok((allocate(Gl::enter(FUNCTION)?, &self.request)?.hand_over(), None));
        let mut code = 0;
        // SAFETY: the caller's promise, and `code` is writable.
        unsafe {
            Outputs { names, error: &mut code }
                .fill(FUNCTION, || make().map_err(|error| self.verdict(FUNCTION, &error)))
        };
        code
    }

    /// `CreateGLRenderbuffer`.
    ///
    /// # Safety
    /// Each output is null or writable, and `state` is null or the host's generator.
    pub unsafe fn create(
        self,
        ty: ExplicitType,
        state: MTdata,
        wanted: bool,
        outputs: Outputs<2>,
    ) -> *mut c_void {
        const FUNCTION: &str = "CreateGLRenderbuffer";
        let Self { flavour, request } = self;
        let make = || -> Result<([GLuint; 2], Option<Block>)> {
            let gl = Gl::enter(FUNCTION)?;
            let element = element(ty, flavour == Flavour::Desktop)?;
            // SAFETY: the caller's promise.
            let mut generator = unsafe { flavour.generator(state, element) }?;
            let recipe = Recipe { element, per_texel: 4, order: Order::Plain };
            let (made, mut data) = create_random(gl, &request, recipe, &mut generator)?;
            flavour.reorder(request.format.layout, request.size[0] * request.size[1], &mut data);
            Ok((made.hand_over(), wanted.then_some(data)))
        };
        // SAFETY: the caller's promise.
        unsafe { outputs.fill(FUNCTION, || make().map_err(|error| self.verdict(FUNCTION, &error))) }
    }

    /// `ReadGLRenderbuffer`.
    pub fn read(self, framebuffer: GLuint, renderbuffer: GLuint) -> *mut c_void {
        const FUNCTION: &str = "ReadGLRenderbuffer";
        report(FUNCTION, Lazy(|| self.describe()), null_mut(), || {
            let (gl, mut request) = (Gl::enter(FUNCTION)?, self.request);
            let storage = describe(gl, Object::Renderbuffer(renderbuffer))?;
            storage.check_holds(request.sides())?;
            request.format.layout = read_layout(request.format.layout, storage.format);
            Ok(attach_and_read(gl, &request, framebuffer, renderbuffer)?.into_raw())
        })
    }
}
