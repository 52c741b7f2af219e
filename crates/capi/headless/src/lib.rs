//! `libclgl_headless`: a GL context with no display, and an OpenCL context that shares with it.

#![allow(non_camel_case_types)]

mod egl_image;
mod handles;
mod kernel;

use std::ffi::c_int;
use std::ptr::null_mut;

use clgl_abi::extension::{cl_context, cl_device_type};
use clgl_abi::report;
use clgl_core::{guard, log};
use clgl_helpers::opencl::DeviceType;
use clgl_helpers::{Context, Error, Place, Profile, Result};

use crate::handles::choice;

/// OpenGL ES 2.0, or a later version.
pub const CLGL_PROFILE_GLES2: c_int = 0;
/// OpenGL ES 3.0, or a later version.
pub const CLGL_PROFILE_GLES3: c_int = 1;
/// Desktop OpenGL with the fixed-function calls.
pub const CLGL_PROFILE_COMPATIBILITY: c_int = 2;
/// Desktop OpenGL 3.2 or later, core profile.
pub const CLGL_PROFILE_CORE: c_int = 3;

/// A GL context that needs no display.
pub struct clgl_headless(Context);

fn profile_of(profile: c_int) -> Result<Profile> {
    match profile {
        CLGL_PROFILE_GLES2 => Ok(Profile::Gles2),
        CLGL_PROFILE_GLES3 => Ok(Profile::Gles3),
        CLGL_PROFILE_COMPATIBILITY => Ok(Profile::Compatibility),
        CLGL_PROFILE_CORE => Ok(Profile::Core),
        _ => Err(Error::invalid("the profile is no CLGL_PROFILE_ value")),
    }
}

/// Makes a context of a `CLGL_PROFILE_`, with an RGBA8 default framebuffer, current on this thread.
/// It uses the display if there is one, else a device, else Mesa's surfaceless platform.
/// A failure returns NULL, and prints what was tried.
#[unsafe(no_mangle)]
pub extern "C" fn clgl_headless_create(
    profile: c_int,
    width: c_int,
    height: c_int,
) -> *mut clgl_headless {
    report(
        "clgl_headless_create",
        format_args!("profile {profile}, {width} x {height}"),
        null_mut(),
        || {
            let profile = profile_of(profile)?;
            let side = |side| {
                u16::try_from(side).map_err(|_| Error::invalid("a side is outside 0 to 65535"))
            };
            Ok(Box::into_raw(Box::new(clgl_headless(Context::with_size(
                profile,
                side(width)?,
                side(height)?,
            )?))))
        },
    )
}

/// # Safety
/// `gl` is null, or from `clgl_headless_create` and alive during `'a`.
unsafe fn context<'a>(gl: *const clgl_headless) -> Result<&'a Context> {
    // SAFETY: the caller's promise.
    unsafe { gl.as_ref() }.map(|gl| &gl.0).ok_or_else(|| Error::invalid("the context is NULL"))
}

/// Makes a context current on this thread. Returns 0, or -1.
///
/// # Safety
/// `gl` is from `clgl_headless_create`, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_headless_make_current(gl: *const clgl_headless) -> c_int {
    report("clgl_headless_make_current", "", -1, || {
        // SAFETY: the caller's promise.
        unsafe { context(gl) }?.make_current().map(|()| 0)
    })
}

/// Destroys a context, and every GL object in it.
///
/// # Safety
/// `gl` is from `clgl_headless_create` and is not used again, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_headless_destroy(gl: *mut clgl_headless) {
    if !gl.is_null() {
        // SAFETY: the caller's promise.
        guard("clgl_headless_destroy", (), || drop(unsafe { Box::from_raw(gl) }));
    }
}

/// Whether a device of `device_type` has `cl_khr_gl_sharing`, among those that `CL_PLATFORM_INDEX`,
/// `CL_DEVICE_INDEX` and `CL_DEVICE_TYPE` allow. Returns 1 or 0, or -1 if there is no such device at all.
#[unsafe(no_mangle)]
pub extern "C" fn clgl_headless_can_share(device_type: cl_device_type) -> c_int {
    report("clgl_headless_can_share", DeviceType(device_type), -1, || {
        let choice = choice(device_type)?;
        choice.devices()?;
        match choice.sharing_device() {
            Ok(device) => {
                log!("Device {} supports required extension cl_khr_gl_sharing.", device.name()?)
            }
            Err(none) => {
                log!("{}", none.message());
                return Ok(0);
            }
        }
        Ok(1)
    })
}

/// Makes an OpenCL context that shares with `gl`, on the first such device. The caller releases it.
/// A failure returns NULL.
///
/// # Safety
/// `gl` is from `clgl_headless_create`, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_headless_share(
    gl: *const clgl_headless,
    device_type: cl_device_type,
) -> cl_context {
    report("clgl_headless_share", DeviceType(device_type), null_mut(), || {
        // SAFETY: the caller's promise.
        let gl = unsafe { context(gl) }?;
        Ok(gl.share_with(choice(device_type)?.sharing_device()?)?.into_raw())
    })
}

/// Makes both contexts, on the first window system and GPU that the device shares with. The GL
/// context has a 256x256 default framebuffer, and is current. The caller releases `*shared`.
/// A failure returns NULL, and prints what was tried.
///
/// # Safety
/// `shared` is writable, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_headless_create_sharing(
    profile: c_int,
    device_type: cl_device_type,
    shared: *mut cl_context,
) -> *mut clgl_headless {
    report("clgl_headless_create_sharing", format_args!("profile {profile}"), null_mut(), || {
        // SAFETY: the caller's promise.
        let shared = unsafe { shared.as_mut() }.ok_or_else(|| Error::invalid("shared is NULL"))?;
        *shared = null_mut();
        let (profile, device) = (profile_of(profile)?, choice(device_type)?.sharing_device()?);
        let mut tried = String::new();
        for place in Place::all(profile) {
            match Context::at(&place, profile).and_then(|gl| Ok((gl.share_with(device)?, gl))) {
                Ok((context, gl)) => {
                    *shared = context.into_raw();
                    return Ok(Box::into_raw(Box::new(clgl_headless(gl))));
                }
                Err(error) => tried += &format!("\n  {place}: {}", error.message()),
            }
        }
        Err(Error::unavailable(format!(
            "{} shares with no {profile} context{tried}",
            device.name()?
        )))
    })
}
