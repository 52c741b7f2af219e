//! Where a private GL context is made.

use clgl_core::sys::window::{self, FinishShare, Handles, WindowSystem};
use opencl_sys::{CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, CL_INVALID_VALUE};

use crate::report::{Refusal, Result};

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
            .map_err(|error| Home::ShareGroup(self).refusal(error))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    ShareGroup(Share),
    /// An EGL display, whose images and fences belong to no share group.
    Display(usize),
}

impl Home {
    /// The part of making a context there that is for the application's thread.
    pub fn prepare(self) -> Result<FinishShare> {
        match self {
            Self::ShareGroup(it) => it.validate()?.prepare_share().map_err(|e| self.refusal(e)),
            Self::Display(it) => Ok(Box::new(move || window::Context::on_egl_display(it))),
        }
    }

    /// The refusal of a place where no context can be made.
    pub fn refusal(self, error: clgl_core::Error) -> Refusal {
        let code = match self {
            Self::ShareGroup(_) => CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            Self::Display(_) => CL_INVALID_VALUE,
        };
        Refusal::new(code, error.message())
    }

    /// Whether the application has a GL context current on this thread that may belong here.
    /// No window system tells whether one is in a share group, so any one counts.
    pub fn is_gl_current(self) -> bool {
        window::Context::current().is_some_and(|current| match (self, current.handles().parts()) {
            (Self::ShareGroup(share), (system, ..)) => system == share.system,
            (Self::Display(ours), (system, display, _)) => {
                (system, display) == (WindowSystem::Egl, ours)
            }
        })
    }
}
