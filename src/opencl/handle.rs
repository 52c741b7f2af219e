//! One reference to an OpenCL object, which keeps the GL context beneath it alive.
//!
//! Using an OpenCL object whose GL share group is gone may end the process. But a GL context stays
//! on its thread, while queues, memory objects and events travel. So those hold a lease, and the
//! thread keeps the context for as long as any lease on it lasts.

use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use clgl_core::sys::cl::api;
use clgl_core::sys::window;
use opencl_sys::cl_int;

use super::call::status;
use crate::Result;

/// A context is leaked, not destroyed, if its thread ends while another holds a lease.
type Leased = (Weak<Lease>, ManuallyDrop<Rc<window::Context>>);

thread_local! {
    static LEASED: RefCell<Vec<Leased>> = const { RefCell::new(Vec::new()) };
}

struct Lease;

/// Lets go of this thread's contexts whose leases have ended, here or on another thread.
pub(crate) fn end_leases() {
    let _ = LEASED.try_with(|leased| {
        let has_ended = |(lease, _): &mut Leased| lease.strong_count() == 0;
        let ended: Vec<_> = leased.borrow_mut().extract_if(.., has_ended).collect();
        ended.into_iter().for_each(|(_, context)| drop(ManuallyDrop::into_inner(context)));
    });
}

impl Drop for Lease {
    fn drop(&mut self) {
        end_leases();
    }
}

type Counter = fn() -> Result<unsafe extern "C" fn(*mut c_void) -> cl_int>;

/// A kind of object: the name and the address of its `clRelease*`.
pub(super) struct Kind(&'static str, Counter);

impl Kind {
    pub const CONTEXT: Self = Self("clReleaseContext", api::clReleaseContext);
    pub const EVENT: Self = Self("clReleaseEvent", api::clReleaseEvent);
    pub const KERNEL: Self = Self("clReleaseKernel", api::clReleaseKernel);
    pub const MEMORY: Self = Self("clReleaseMemObject", api::clReleaseMemObject);
    pub const PROGRAM: Self = Self("clReleaseProgram", api::clReleaseProgram);
    pub const QUEUE: Self = Self("clReleaseCommandQueue", api::clReleaseCommandQueue);
    pub const SAMPLER: Self = Self("clReleaseSampler", api::clReleaseSampler);
}

pub(super) struct Handle {
    pub raw: *mut c_void,
    kind: &'static Kind,
    lease: Option<Arc<Lease>>,
}

impl Handle {
    /// # Safety
    /// `raw` is one reference to an object of that kind, and a GL context that it shares with
    /// outlasts it.
    pub unsafe fn new(kind: &'static Kind, raw: *mut c_void) -> Self {
        Self { raw, kind, lease: None }
    }

    /// The same, keeping `gl` alive.
    pub fn keeping(mut self, gl: &Rc<window::Context>) -> Self {
        let lease = Arc::downgrade(self.lease.insert(Arc::new(Lease)));
        LEASED.with_borrow_mut(|leased| leased.push((lease, ManuallyDrop::new(Rc::clone(gl)))));
        self
    }

    /// Another object of the same OpenCL context.
    ///
    /// # Safety
    /// `raw` is one reference to an object of that kind, which was made from this one.
    pub unsafe fn child(&self, kind: &'static Kind, raw: *mut c_void) -> Self {
        Self { raw, kind, lease: self.lease.clone() }
    }

    pub fn into_raw(mut self) -> *mut c_void {
        std::mem::take(&mut self.raw)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let (raw, Kind(name, release)) = (self.raw, self.kind);
        if let (false, Ok(release)) = (raw.is_null(), release()) {
            // SAFETY: `self` holds one reference to an object of this kind. The lease ends after it.
            let _ = status(name, format_args!("{raw:p}"), || unsafe { release(raw) });
        }
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.raw, f)
    }
}
