//! OpenCL's handles and device types, as C passes them.

use std::mem::ManuallyDrop;

use clgl_abi::extension::{cl_context, cl_device_type};
use clgl_helpers::opencl::{Choice, Context, DeviceType};
use clgl_helpers::{Error, Result};

/// # Safety
/// `context` is null, or valid while the result is used.
pub unsafe fn borrow(context: cl_context) -> Result<ManuallyDrop<Context>> {
    // SAFETY: the caller's promise.
    (!context.is_null())
        .then(|| unsafe { Context::borrow_raw(context) })
        .ok_or_else(|| Error::invalid("the context is NULL"))
}

/// A type that the caller names outranks `CL_DEVICE_TYPE`, as on the CTS's command line.
pub fn choice(device_type: cl_device_type) -> Result<Choice> {
    let mut choice = Choice::from_env()?;
    if DeviceType(device_type) != DeviceType::DEFAULT {
        choice.device_type = Some(DeviceType(device_type));
    }
    Ok(choice)
}
