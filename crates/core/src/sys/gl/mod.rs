//! GL and GLES, behind checked and safe calls.

mod buffers;
mod calls;
mod driver;
mod isolation;
mod objects;
mod pixels;
mod program;
mod queries;
mod shown;
mod state;

use std::marker::PhantomData;

use gl::types::GLenum;

pub use calls::get_error;
pub use driver::{Api, Driver};
pub use objects::{Kind, Owned, Sync};
pub use pixels::Region;
pub use program::{Program, Triangle};
pub use state::{Setting, State};

use crate::format::name;
use crate::{Error, ErrorKind, Result, log};

/// The context that is current on this thread.
#[derive(Clone, Copy)]
pub struct Gl {
    driver: &'static Driver,
    on_this_thread: PhantomData<*const ()>,
}

impl Gl {
    /// The current context. Call [`Gl::take_errors`] first if someone else may have used it.
    #[track_caller]
    pub fn current() -> Result<Self> {
        match Driver::current() {
            Some(driver) => Ok(Self { driver, on_this_thread: PhantomData }),
            None => {
                Err(Error::new(ErrorKind::NoContext, "no GL context is current on this thread"))
            }
        }
    }

    /// The same, for the use of `function`. Errors that its caller left pending are logged as such.
    #[track_caller]
    pub fn enter(function: &str) -> Result<Self> {
        let gl = Self::current()?;
        for code in gl.take_errors().map(name) {
            log!("Warning: {function}: the caller left {code} pending from an earlier GL call");
        }
        Ok(gl)
    }

    /// Its version and renderer.
    pub fn driver(self) -> &'static Driver {
        self.driver
    }

    /// Whether it is GLES.
    pub fn is_gles(self) -> bool {
        self.driver.api == Api::Gles
    }

    /// Whether it is at least desktop GL `desktop`, or GLES `gles`; 31 means 3.1.
    pub fn since(self, desktop: u32, gles: u32) -> bool {
        self.driver.version >= if self.is_gles() { gles } else { desktop }
    }

    /// Whether it has desktop GL's fixed-function state.
    pub(crate) fn is_compatibility(self) -> bool {
        let profile = || self.integer(gl::CONTEXT_PROFILE_MASK).unwrap_or(0) as GLenum;
        !self.is_gles()
            && match self.driver.version {
                ..31 => true,
                31 => self.has_extension("GL_ARB_compatibility"),
                _ => profile() & gl::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0,
            }
    }

    /// Clears the error flags, and yields those that were set. Bounded: a lost context repeats for ever.
    pub(crate) fn take_errors(self) -> impl Iterator<Item = GLenum> {
        std::iter::repeat_with(|| self.driver.unchecked.error())
            .take_while(|&code| code != gl::NO_ERROR)
            .take(8)
    }

    #[track_caller]
    #[inline]
    fn check(self, call: &'static str) -> Result<()> {
        match self.driver.unchecked.error() {
            gl::NO_ERROR => Ok(()),
            code => Err(self.raised(call, code)),
        }
    }

    #[track_caller]
    #[cold]
    fn raised(self, call: &'static str, code: GLenum) -> Error {
        self.take_errors().for_each(drop);
        Error::new(ErrorKind::Gl { call, code }, format!("{call} returned {}", name(code)))
    }
}

impl std::fmt::Debug for Gl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.driver.version_text)
    }
}

/// For [`Gl::since`]: in no version of that API.
pub const NEVER: u32 = u32::MAX;
