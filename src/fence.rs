//! GL fences that delete themselves.

use std::ffi::c_void;

use clgl_core::sys::gl::Sync;

use crate::opencl::{self, Event};
use crate::{Context, Result};

/// A fence after the GL commands so far, flushed, and deleted on drop. From GL 3.2 and GLES 3.
///
/// ```
/// use clgl_helpers::{Context, Fence, Profile};
///
/// let context = Context::new(Profile::Gles3)?;
/// let fence = Fence::new(&context)?;
/// context.finish()?;
/// assert!(fence.is_signalled()?);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Fence {
    // This goes before the context does.
    sync: Sync,
    context: Context,
}

impl Fence {
    /// A new fence in `context`.
    #[track_caller]
    pub fn new(context: &Context) -> Result<Self> {
        context.run("Fence::new", |gl| Ok(Self { sync: Sync::new(gl)?, context: context.clone() }))
    }

    /// Whether the commands before it have finished.
    #[track_caller]
    pub fn is_signalled(&self) -> Result<bool> {
        self.context.run("Fence::is_signalled", |_| self.sync.is_signalled())
    }

    /// An event that completes with it, for an acquire to wait for. `context` shares with the
    /// fence's own, on a device with `cl_khr_gl_event`.
    #[track_caller]
    pub fn event(&self, context: &opencl::Context) -> Result<Event> {
        // SAFETY: the fence is valid.
        unsafe { Event::from_gl(context, self.raw()) }
    }

    /// The `GLsync`, still owned by `self`.
    pub fn raw(&self) -> *mut c_void {
        self.sync.raw()
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        // Otherwise it would be deleted in whichever context is current.
        let _ = self.context.make_current();
    }
}
