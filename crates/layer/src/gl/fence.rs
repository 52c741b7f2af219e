//! Waiting for the application's own GL work.

use std::ptr::{null, null_mut};

use clgl_core::functions;
use clgl_core::sys::gl::{Gl, get_error};
use clgl_core::sys::window::gl_function;
use clgl_core::sys::window::registry::{
    EGL_SIGNALED, EGL_SYNC_FENCE, EGL_SYNC_STATUS, EGL_SYNC_TYPE,
};
use opencl_sys::CL_INVALID_GL_OBJECT;
use opencl_sys::cl_egl::CL_INVALID_EGL_OBJECT_KHR;

use super::home::Home;
use crate::report::Result;

/// A `GLsync` or an `EGLSync`.
type Sync = usize;

// Bare calls, as the core's checked ones would take the application's error flag.
functions! {
    from gl_function;
    fn glFinish();
    fn glFlush();
    fn glIsSync(Sync) -> u8;
    fn glFenceSync(u32, u32) -> Sync;
    fn glGetSynciv(Sync, u32, i32, *mut i32, *mut u32);
    fn glDeleteSync(Sync);
    fn eglCreateSyncKHR(usize, i32, *const i32) -> Sync;
    fn eglGetSyncAttribKHR(usize, Sync, i32, *mut i32) -> u32;
    fn eglDestroySyncKHR(usize, Sync) -> u32;
}

/// Completes the commands of the context that is current on this thread.
pub fn finish_callers_work() {
    // SAFETY: takes no arguments.
    let _ = glFinish().map(|finish| unsafe { finish() });
}

/// A sync object of the application's, to be polled on the worker: GL's in a share group, and
/// EGL's on a display.
///
/// No call retains one, and the application may delete it at once. So we put a fence of our own
/// behind it, in the calling thread's context, to answer in its place.
pub struct Fence {
    home: Home,
    theirs: Sync,
    ours: Option<Sync>,
}

impl Fence {
    /// Checks that `theirs` is a fence. For the worker's thread.
    pub fn find(gl: Gl, home: Home, theirs: Sync) -> Result<Self> {
        let fence = Self { home, theirs, ours: None };
        let has_syncs = gl.since(32, 30) || gl.has_extension("GL_ARB_sync");
        match home {
            Home::ShareGroup(_) if !has_syncs || fence.is_signalled(theirs).is_none() => {
                refuse!(CL_INVALID_GL_OBJECT, "{theirs:#x} is no sync object of the GL share group")
            }
            Home::Display(it) if attribute(it, theirs, EGL_SYNC_TYPE) != Some(EGL_SYNC_FENCE) => {
                refuse!(CL_INVALID_EGL_OBJECT_KHR, "{theirs:#x} is no fence of that EGL display")
            }
            _ => Ok(fence),
        }
    }

    /// Adds our own fence, if this thread of the application's has a context for it.
    pub fn back_up(&mut self) -> Result {
        if !self.home.is_gl_current() {
            return Ok(());
        }
        // SAFETY: a context is current. One that knows their `GLsync` is in our share group.
        unsafe {
            self.ours = Some(match self.home {
                Home::ShareGroup(_) if glIsSync()?(self.theirs) == 0 => return Ok(()),
                Home::ShareGroup(_) => glFenceSync()?(gl::SYNC_GPU_COMMANDS_COMPLETE, 0),
                Home::Display(display) => eglCreateSyncKHR()?(display, EGL_SYNC_FENCE, null()),
            });
            glFlush()?();
        }
        Ok(())
    }

    /// `None` for a deleted one. This is no wait, on which a context without errors would crash.
    fn is_signalled(&self, sync: Sync) -> Option<bool> {
        if let Home::Display(display) = self.home {
            return attribute(display, sync, EGL_SYNC_STATUS).map(|it| it == EGL_SIGNALED);
        }
        let mut status = 0;
        // SAFETY: the answer is one integer, and the error of a late deletion is taken at once.
        unsafe {
            if glIsSync().ok()?(sync) != 0 {
                glGetSynciv().ok()?(sync, gl::SYNC_STATUS, 1, null_mut(), &mut status);
                get_error();
            }
        }
        (status != 0).then_some(status == gl::SIGNALED)
    }

    /// Whether it has been passed. For the worker's thread, and not again after it said yes.
    pub(super) fn poll(&self) -> bool {
        let ours = || self.is_signalled(self.ours?);
        let done = self.is_signalled(self.theirs).or_else(ours).unwrap_or(true);
        if let (true, Some(ours)) = (done, self.ours) {
            // SAFETY: our own fence, deleted once.
            let _ = unsafe {
                match self.home {
                    Home::ShareGroup(_) => glDeleteSync().map(|delete| delete(ours)),
                    Home::Display(it) => eglDestroySyncKHR().map(|destroy| _ = destroy(it, ours)),
                }
            };
        }
        done
    }
}

fn attribute(display: usize, sync: Sync, name: i32) -> Option<i32> {
    let mut value = 0;
    // SAFETY: EGL checks its handles, and the answer is one integer.
    (unsafe { eglGetSyncAttribKHR().ok()?(display, sync, name, &mut value) } != 0).then_some(value)
}
