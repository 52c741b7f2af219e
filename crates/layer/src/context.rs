//! An OpenCL context in which the layer emulates an extension.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Once, Weak};

use opencl_sys::*;

use crate::device::{self, ImageSupport};
use crate::event::ContextReference;
use crate::gl::{Home, Share, Worker};
use crate::handle::{ContextId, DeviceId};
use crate::patience::Habits;
use crate::quirks::Quirks;
use crate::report::Result;
use crate::table::lock;

static ALL: Mutex<BTreeMap<ContextId, Weak<Context>>> = Mutex::new(BTreeMap::new());

/// Lives while the application holds the context, one of its queues or one of its shared objects.
/// A destructor callback would be later, and on a driver's thread: the private GL context has to
/// be gone when the last release returns, since the application may close its display next.
pub struct Context {
    pub handle: ContextId,
    /// As given, if the driver got others.
    pub properties: Option<Vec<cl_context_properties>>,
    pub devices: Vec<DeviceId>,
    pub images: ImageSupport,
    pub quirks: Quirks,
    pub habits: Habits,
    /// In the share group that the properties name, if the layer shares with one.
    gl_worker: Option<Arc<Worker>>,
    /// One for each display whose images or fences the context has been given.
    egl_workers: Mutex<Vec<Arc<Worker>>>,
    _reference: ContextReference,
}

impl Context {
    /// `devices` is not empty.
    pub fn register(
        handle: ContextId,
        properties: Option<Vec<cl_context_properties>>,
        devices: Vec<DeviceId>,
        gl_worker: Option<Arc<Worker>>,
    ) -> Arc<Self> {
        let context = Arc::new(Self {
            handle,
            properties,
            images: ImageSupport::of(if gl_worker.is_some() { &devices } else { &[] }),
            quirks: Quirks::of(devices[0]),
            habits: Habits::default(),
            devices,
            gl_worker,
            egl_workers: Mutex::default(),
            _reference: ContextReference::new(handle),
        });
        if context.gl_worker.is_some() {
            static ANNOUNCED: Once = Once::new();
            ANNOUNCED.call_once(|| context.announce(device::SHARING));
        }
        lock(&ALL).insert(handle, Arc::downgrade(&context));
        context
    }

    fn announce(&self, extension: &str) {
        let names: Vec<_> = self.devices.iter().map(|&device| device::name(device)).collect();
        say!(
            "emulating {extension} on {} by copying; \
             results are no evidence for the driver's own sharing",
            names.join(", ")
        );
    }

    pub fn find(handle: ContextId) -> Option<Arc<Self>> {
        lock(&ALL).get(&handle)?.upgrade()
    }

    /// The context to share with GL in, or `None` for one that is the driver's own business.
    pub fn for_gl(handle: ContextId) -> Result<Option<Arc<Self>>> {
        if let Some(context) = Self::find(handle).filter(|it| it.gl_worker.is_some()) {
            context.gl_worker()?;
            return Ok(Some(context));
        }
        // Drivers without sharing leave its functions null, or abort in them.
        if devices_of(handle)?.into_iter().all(device::is_native) {
            Ok(None)
        } else {
            not_from_gl()
        }
    }

    /// The context to emulate an EGL extension in, or `None` if the driver has that itself.
    pub fn for_egl(handle: ContextId, extension: &str) -> Result<Option<Arc<Self>>> {
        let devices = devices_of(handle)?;
        if devices.iter().all(|&device| device::has(device, extension)) {
            return Ok(None);
        }
        match Self::find(handle) {
            Some(context) if devices.iter().all(|&it| device::gains(it, extension)) => {
                Ok(Some(context))
            }
            _ => refuse!(CL_INVALID_OPERATION, "a device of the context lacks {extension}"),
        }
    }

    /// The devices of the contexts that share with this GL context.
    pub fn devices_sharing(share: Share) -> Vec<DeviceId> {
        let all: Vec<_> = lock(&ALL).values().filter_map(Weak::upgrade).collect();
        let home = Home::ShareGroup(share);
        let sharing = all.iter().filter(|it| it.gl_worker().is_ok_and(|it| it.home == home));
        sharing.flat_map(|context| context.devices.clone()).collect()
    }

    pub fn gl_worker(&self) -> Result<&Arc<Worker>> {
        let worker = self.gl_worker.as_ref().map_or_else(not_from_gl, Ok)?;
        worker.check_thread().map(|()| worker)
    }

    /// The worker on an EGL display, which the first call starts.
    pub fn egl_worker(&self, display: usize, extension: &str) -> Result<Arc<Worker>> {
        static ANNOUNCED: Once = Once::new();
        let (mut workers, home) = (lock(&self.egl_workers), Home::Display(display));
        if let Some(worker) = workers.iter().find(|worker| worker.home == home) {
            return worker.check_thread().map(|()| Arc::clone(worker));
        }
        let worker = Worker::start(home)?;
        ANNOUNCED.call_once(|| self.announce(extension));
        workers.push(Arc::clone(&worker));
        Ok(worker)
    }
}

fn devices_of(context: ContextId) -> Result<Vec<DeviceId>> {
    context.devices().or_else(|_| refuse!(CL_INVALID_CONTEXT, "that is no valid context"))
}

fn not_from_gl<T>() -> Result<T> {
    refuse!(CL_INVALID_CONTEXT, "the context was not created from a GL context")
}

impl Drop for Context {
    fn drop(&mut self) {
        lock(&ALL).remove(&self.handle);
        self.gl_worker.iter().chain(&*lock(&self.egl_workers)).for_each(|worker| worker.finish());
    }
}
