//! The GL side: a private context in the application's share group, on a thread of its own.
//!
//! That leaves the application's GL state and error flag alone, and lets any thread call OpenCL.

mod complete;
mod depth;
mod fence;
mod jobs;
mod source;
mod worker;

use clgl_core::sys::window::{self, Handles, WindowSystem};
use opencl_sys::CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;

use crate::report::{Refusal, Result};

pub use depth::{CL_DEPTH_STENCIL, depth_carrier};
pub use fence::{Fence, finish_callers_work};
pub use jobs::Trigger;
pub use source::Source;
pub use worker::Worker;

/// The application's GL context, as its properties name it.
#[derive(Clone, Copy, PartialEq)]
pub struct Share {
    pub system: WindowSystem,
    pub display: usize,
    pub context: usize,
}

impl Share {
    /// Checks that the display and the context exist.
    pub fn validate(self) -> Result<Handles> {
        // SAFETY: the application vouches for its display, and a worker stops when that closes.
        unsafe { Handles::new(self.system, self.display, self.context) }
            .map_err(|error| bad_share(error.message()))
    }

    /// Whether the application has a GL context current on this thread. No window system tells
    /// whether it is in our share group, so any one counts.
    pub fn is_gl_current(self) -> bool {
        !worker::is_this_thread()
            && window::Context::current().is_some_and(|it| it.handles().parts().0 == self.system)
    }
}

fn bad_share(cause: impl Into<String>) -> Refusal {
    Refusal::new(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, cause)
}
