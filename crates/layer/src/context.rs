//! An OpenCL context that shares with GL through the layer.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Once, Weak};

use opencl_sys::*;

use crate::device::{self, ImageSupport};
use crate::driver::{ContextReference, Handle};
use crate::gl::{Share, Worker};
use crate::report::Result;
use crate::table::lock;

static ALL: Mutex<BTreeMap<Handle, Weak<Context>>> = Mutex::new(BTreeMap::new());

/// Lives while the application holds the context, one of its queues or one of its shared objects.
/// A destructor callback would be later, and on a driver's thread: the private GL context has to
/// be gone when the last release returns, since the application may close its display next.
pub struct Context {
    pub handle: Handle,
    /// As given, for `CL_CONTEXT_PROPERTIES`.
    pub properties: Vec<cl_context_properties>,
    pub devices: Vec<Handle>,
    pub images: ImageSupport,
    pub is_on_nvidia: bool,
    pub is_on_rusticl: bool,
    /// Such a kernel is the application's own code, which may wait for the application.
    pub has_run_native_kernels: AtomicBool,
    /// `None` when the GL properties were all at their defaults.
    worker: Option<Arc<Worker>>,
    reference: Option<ContextReference>,
}

impl Context {
    pub fn register(
        handle: Handle,
        properties: Vec<cl_context_properties>,
        devices: Vec<Handle>,
        worker: Option<Arc<Worker>>,
    ) -> Arc<Self> {
        static ANNOUNCED: Once = Once::new();
        if worker.is_some() {
            ANNOUNCED.call_once(|| {
                let names: Vec<_> = devices.iter().map(|&device| device::name(device)).collect();
                say!(
                    "emulating cl_khr_gl_sharing on {} by copying; \
                     results are no evidence for the driver's own sharing",
                    names.join(", ")
                );
            });
        }
        let reference = Some(ContextReference::new(handle));
        let images = ImageSupport::of(if worker.is_some() { &devices } else { &[] });
        let has_run_native_kernels = false.into();
        let context = Arc::new(Self {
            handle,
            properties,
            is_on_nvidia: devices.iter().copied().any(device::has_nvidias_driver),
            is_on_rusticl: devices.iter().copied().any(device::has_rusticl),
            devices,
            images,
            has_run_native_kernels,
            worker,
            reference,
        });
        lock(&ALL).insert(handle, Arc::downgrade(&context));
        context
    }

    pub fn find(handle: Handle) -> Option<Arc<Self>> {
        lock(&ALL).get(&handle)?.upgrade()
    }

    /// The context to share in, or `None` for one that is the driver's own business.
    pub fn for_sharing(handle: Handle) -> Result<Option<Arc<Self>>> {
        if let Some(context) = Self::find(handle) {
            context.worker()?;
            return Ok(Some(context));
        }
        // Drivers without sharing leave its functions null, or abort in them.
        let Ok(devices) = device::of_context(handle) else {
            refuse!(CL_INVALID_CONTEXT, "that is no valid context");
        };
        if devices.into_iter().all(device::is_native) { Ok(None) } else { not_from_gl() }
    }

    /// Whether any context shares through the layer.
    pub fn any() -> bool {
        !lock(&ALL).is_empty()
    }

    /// The devices of the contexts that share with this GL context.
    pub fn devices_sharing(share: Share) -> Vec<Handle> {
        let all: Vec<_> = lock(&ALL).values().filter_map(Weak::upgrade).collect();
        let sharing = all.iter().filter(|it| it.worker().is_ok_and(|it| it.share == share));
        sharing.flat_map(|context| context.devices.clone()).collect()
    }

    pub fn worker(&self) -> Result<&Worker> {
        match self.worker.as_deref() {
            Some(worker) if worker.has_lost_its_thread() => {
                refuse!(CL_OUT_OF_RESOURCES, "the layer's GL context does not survive a fork")
            }
            Some(worker) => Ok(worker),
            None => not_from_gl(),
        }
    }
}

fn not_from_gl<T>() -> Result<T> {
    refuse!(CL_INVALID_CONTEXT, "the context was not created from a GL context")
}

impl Drop for Context {
    fn drop(&mut self) {
        lock(&ALL).remove(&self.handle);
        if let Some(worker) = &self.worker {
            worker.finish(self.reference.take());
        }
    }
}
