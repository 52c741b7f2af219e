//! The pointers to the functions of `cl_khr_gl_sharing`.

use std::ffi::{CStr, c_int, c_void};

use clgl_core::log;
use clgl_helpers::Result;
use clgl_helpers::opencl::{Choice, Platform};

use crate::report;

pub use opencl_sys::{
    cl_command_queue, cl_context, cl_device_type, cl_event, cl_int, cl_mem, cl_mem_flags,
    cl_platform_id, cl_uint,
};

/// A function's name, and the exported variable for its address.
pub type Variable = (&'static CStr, *mut *mut c_void);

/// Names the variables `NAME_ptr`, each with the function `NAME`.
#[macro_export]
macro_rules! variables {
    ($($name:literal => $variable:path),* $(,)?) => { [$(($name, (&raw mut $variable).cast())),*] };
}

/// The platform of the device that the CTS's variables choose; without them, of the first that can
/// share. If none can, the first that fits still has the last word on its own functions.
pub fn chosen_platform() -> Result<Platform> {
    let choice = Choice::from_env()?;
    choice.sharing_device().and_then(|device| device.platform()).or_else(|error| {
        Platform::all()?.get(choice.platform_index.unwrap_or(0)).copied().ok_or(error)
    })
}

/// `init_clgl_ext`: sets the variables in order, up to the first function that the platform lacks.
///
/// # Safety
/// Each variable is writable, and no other thread uses it meanwhile.
pub unsafe fn initialise(
    platform: impl FnOnce() -> Result<Platform>,
    variables: &[Variable],
) -> c_int {
    report("init_clgl_ext", "", -1, || {
        let platform = platform()?;
        for &(name, variable) in variables {
            let address = platform.extension_function(name)?;
            // SAFETY: the caller's promise. An `Option` of a function is a nullable pointer.
            unsafe {
                variable.write(address.map_or(std::ptr::null_mut(), |address| address.as_ptr()))
            };
            if address.is_none() {
                log!(
                    "clGetExtensionFunctionAddressForPlatform({}) returned NULL.",
                    name.to_string_lossy()
                );
                return Ok(-1);
            }
        }
        Ok(0)
    })
}
