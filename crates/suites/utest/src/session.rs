//! The process's device, context and queue, and the GL context that they share with.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use clgl_core::sys::cl::{api, check};
use clgl_core::sys::{os, window};
use clgl_core::{layer_file, log, settings};
use clgl_helpers::headless::{self, Profile};
use clgl_helpers::opencl::{Choice, Context, Device};
use clgl_helpers::sharing::{Mode, Provider};
use clgl_helpers::{Error, ErrorKind, Result};
use clgl_runner::process::{own_file, with_variable};
use clgl_runner::{Setup, Sharing};
use clgl_suites::ffi::{attempt, release, required};
use opencl_sys::*;

macro_rules! handles {
    ($($symbol:literal $name:ident,)*) => {$(
        #[unsafe(export_name = $symbol)]
        static $name: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    )*};
}

// Tests read these, and may put valid handles of their own there.
handles! {
    "platform" PLATFORM,
    "device" DEVICE,
    "ctx" CONTEXT,
    "queue" QUEUE,
    "eglDisplay" EGL_DISPLAY,
    "eglContext" EGL_CONTEXT,
    "eglSurface" EGL_SURFACE,
}

thread_local! {
    /// Not dropped at exit, when the GL driver may be gone.
    static GL: RefCell<ManuallyDrop<Option<headless::Context>>> =
        const { RefCell::new(ManuallyDrop::new(None)) };
}

fn opened(handle: &AtomicPtr<c_void>) -> Result<*mut c_void> {
    let handle = Some(handle.load(Relaxed)).filter(|handle| !handle.is_null());
    handle.ok_or_else(|| Error::invalid("there is no device: cl_ocl_init has not succeeded"))
}

pub fn device() -> Result<Device> {
    // SAFETY: the variable holds a valid handle.
    opened(&DEVICE).map(|raw| unsafe { Device::from_raw(raw) })
}

pub fn context() -> Result<ManuallyDrop<Context>> {
    // SAFETY: the variable holds a valid handle.
    opened(&CONTEXT).map(|raw| unsafe { Context::borrow_raw(raw) })
}

pub fn queue() -> cl_command_queue {
    QUEUE.load(Relaxed)
}

/// Waits for the queue, unless a test has destroyed it.
pub fn finish() -> Result<()> {
    let Ok(queue) = opened(&QUEUE) else { return Ok(()) };
    // SAFETY: the variable holds a valid handle.
    check("clFinish", unsafe { api::clFinish()?(queue) })
}

/// A program that calls no GL is spared the GL context, and the layer between it and the driver.
fn uses_gl() -> bool {
    os::GL.is_loaded()
}

/// The chosen device, seen through the sharing layer unless the user has listed that already. The
/// loader reads its layers at the first OpenCL call, so the variable is needed only for that.
fn device_with_layer() -> Result<Device> {
    let choose = || Choice::from_env()?.device();
    let is_listed =
        settings::text(layer_file::VARIABLE).is_some_and(|list| list.contains("clgl_sharing"));
    let found = layer_file::find(None, &own_file().unwrap_or_default()).ok().filter(|_| !is_listed);
    let Some(file) = found else { return choose() };
    let layers = layer_file::with_users_layers(&file)?;
    // A layer without this variable would emulate on any device.
    let mode = Mode::from_env()?.to_string();
    with_variable("CLGL_SHARING", mode.as_ref(), || {
        with_variable(layer_file::VARIABLE, &layers, choose)
    })
}

fn sharing_context(device: Device) -> Result<Context> {
    if Provider::of(device)? == Provider::Nobody {
        let is_unasked = Mode::from_env()? == Mode::Cpu && !device.is_cpu()?;
        return Err(Error::unavailable(match is_unasked {
            true => "the device has no cl_khr_gl_sharing; CLGL_SHARING=auto would emulate it",
            false => "the device has no cl_khr_gl_sharing, and no layer gave it",
        }));
    }
    let gl = headless::Context::new(Profile::Compatibility)?;
    let (display, handle) = gl.egl_handles().unwrap_or_default();
    let context = gl.share_with(device)?;
    log!("gl_renderer \"{}\"", gl.renderer());
    EGL_DISPLAY.store(display, Relaxed);
    EGL_CONTEXT.store(handle, Relaxed);
    EGL_SURFACE
        .store(window::Context::current().map_or(0, |it| it.surface()) as *mut c_void, Relaxed);
    GL.with_borrow_mut(|slot| **slot = Some(gl));
    Ok(context)
}

fn connect() -> Result<()> {
    let uses_gl = uses_gl();
    let device = if uses_gl { device_with_layer() } else { Choice::from_env()?.device() }?;
    let platform = device.platform()?;
    log!("platform_name \"{}\"", platform.name()?);
    log!("platform_version \"{}\"", platform.text(CL_PLATFORM_VERSION)?);
    for (label, property) in [
        ("name", CL_DEVICE_NAME),
        ("vendor", CL_DEVICE_VENDOR),
        ("version", CL_DEVICE_VERSION),
        ("extensions", CL_DEVICE_EXTENSIONS),
        ("opencl_c_version", CL_DEVICE_OPENCL_C_VERSION),
    ] {
        log!("device_{label} \"{}\"", device.text(property)?);
    }
    let context = match uses_gl.then(|| sharing_context(device)) {
        Some(Ok(context)) => context,
        Some(Err(error)) => {
            log!("Warning: tests that share with GL will fail: {}", error.message());
            Context::new(device)?
        }
        None => Context::new(device)?,
    };
    let create = api::clCreateCommandQueue()?;
    // SAFETY: the handles are valid.
    let queue = api::create("clCreateCommandQueue", |status| unsafe {
        create(context.raw(), device.raw(), 0, status)
    })?;
    PLATFORM.store(platform.raw(), Relaxed);
    DEVICE.store(device.raw(), Relaxed);
    CONTEXT.store(context.into_raw(), Relaxed);
    QUEUE.store(queue, Relaxed);
    Ok(())
}

/// Sets the variables, unless that has been done.
pub fn open() -> Result<Setup> {
    if opened(&CONTEXT).is_err() {
        connect()?;
    }
    let device = device()?;
    let sharing = match (opened(&EGL_CONTEXT), Provider::of(device)? == Provider::Layer) {
        (Ok(_), true) => Some(Sharing::Emulated),
        (Ok(_), false) => Some(Sharing::Native),
        (Err(_), _) => uses_gl().then_some(Sharing::Unavailable),
    };
    let as_gpu = sharing == Some(Sharing::Emulated) && settings::flag("CLGL_SHARING_AS_GPU");
    let (version, extensions) =
        (device.text(CL_DRIVER_VERSION)?, device.text(CL_DEVICE_EXTENSIONS)?);
    let mut driver = clgl_runner::Driver::new(device.platform()?.name()?, version, &extensions);
    driver.gl_renderer = GL.with_borrow(|gl| gl.as_ref().map(|gl| gl.renderer().to_owned()));
    Ok(Setup { device: device.name()?, sharing, as_gpu, driver })
}

/// `cl_ocl_init`.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_open() -> cl_int {
    attempt("cl_ocl_init", CL_DEVICE_NOT_FOUND, || {
        let Err(error) = open() else { return Ok(CL_SUCCESS) };
        log!("ERROR: {}", error.message());
        Ok(if let ErrorKind::Cl { code, .. } = error.kind() { code } else { CL_DEVICE_NOT_FOUND })
    })
}

/// `cl_ocl_destroy`.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_close() {
    attempt("cl_ocl_destroy", (), || {
        // SAFETY: each variable holds null or a valid handle.
        unsafe {
            release(api::clReleaseCommandQueue(), QUEUE.swap(null_mut(), Relaxed));
            release(api::clReleaseContext(), CONTEXT.swap(null_mut(), Relaxed));
        }
        for handle in [&EGL_DISPLAY, &EGL_CONTEXT, &EGL_SURFACE] {
            handle.store(null_mut(), Relaxed);
        }
        GL.with_borrow_mut(|slot| **slot = None);
        Ok(())
    });
}

/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_extension_function(name: *const c_char) -> *mut c_void {
    attempt("cl_check_subgroups", null_mut(), || {
        // SAFETY: passed on to the caller.
        let name = unsafe { required(name, "the function's name") }?;
        let missing =
            || Error::unavailable(format!("the platform has no {}", name.to_string_lossy()));
        Ok(device()?.platform()?.extension_function(name)?.ok_or_else(missing)?.as_ptr())
    })
}
