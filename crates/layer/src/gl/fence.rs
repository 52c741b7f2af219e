//! Waiting for the application's own GL work.

use clgl_core::functions;
use clgl_core::sys::gl::{Gl, get_error};
use clgl_core::sys::window::gl_function;
use opencl_sys::CL_INVALID_GL_OBJECT;

use super::Worker;
use crate::report::Result;

/// A `GLsync`.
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
}

/// Completes the commands of the context that is current on this thread.
pub fn finish_callers_work() {
    // SAFETY: takes no arguments.
    let _ = glFinish().map(|finish| unsafe { finish() });
}

/// A sync object of the application's, to be polled on the worker.
///
/// GL has no call that retains one, and the application may delete it at once. So we put a fence
/// of our own behind it, in the calling thread's context, to answer in its place.
pub struct Fence {
    theirs: Sync,
    ours: Option<Sync>,
}

impl Fence {
    pub fn new(worker: &Worker, theirs: Sync) -> Result<Self> {
        // SAFETY: GL checks its handles.
        let is_known = move || glIsSync().is_ok_and(|is_sync| unsafe { is_sync(theirs) } != 0);
        let has_syncs = |gl: Gl| gl.since(32, 30) || gl.has_extension("GL_ARB_sync");
        if !worker.call(move |private| Ok(has_syncs(private) && is_known()))? {
            refuse!(CL_INVALID_GL_OBJECT, "{theirs:#x} is no sync object of the GL share group");
        }
        let mut ours = None;
        if worker.share.is_gl_current() && is_known() {
            // SAFETY: a context is current, and it knows their fence, so it is in our share group.
            unsafe {
                ours = Some(glFenceSync()?(gl::SYNC_GPU_COMMANDS_COMPLETE, 0));
                glFlush()?();
            }
        }
        Ok(Self { theirs, ours })
    }

    /// Whether it has been passed. For the worker's thread, and not again after it said yes.
    pub(super) fn poll(&self) -> bool {
        // Asked first, and in a way that is no wait: a context without errors crashes on a wait
        // for a deleted one.
        let passed = |sync| {
            let (mut status, no_length) = (0, std::ptr::null_mut());
            // SAFETY: the answer is one integer, and the error of a late deletion is taken at once.
            unsafe {
                if glIsSync().ok()?(sync) != 0 {
                    glGetSynciv().ok()?(sync, gl::SYNC_STATUS, 1, no_length, &mut status);
                    get_error();
                }
            }
            (status != 0).then_some(status == gl::SIGNALED)
        };
        let done = passed(self.theirs).or_else(|| self.ours.and_then(passed)).unwrap_or(true);
        if let (true, Some(ours), Ok(delete)) = (done, self.ours, glDeleteSync()) {
            // SAFETY: our own fence, deleted once.
            unsafe { delete(ours) };
        }
        done
    }
}
