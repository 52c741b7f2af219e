//! Which kinds of image a device has.

use std::ffi::c_int;

use clgl_core::log;
use clgl_helpers::Result;
use clgl_helpers::opencl::Device;
use opencl_sys::*;

use crate::device::{self, DeviceArgument, Version};
use crate::status::{FAIL, PASS, SKIP, own_status};

/// 0 if the device has images and `also` holds, else the status that says why not.
fn support(function: &str, device: DeviceArgument, also: fn(Device) -> Result<bool>) -> c_int {
    own_status(function, || {
        let present =
            device.get().value::<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)? != 0 && also(device.get())?;
        Ok(if present { CL_SUCCESS } else { CL_IMAGE_FORMAT_NOT_SUPPORTED })
    })
}

#[unsafe(export_name = "checkForImageSupport")]
extern "C" fn check_images(device: DeviceArgument) -> c_int {
    support("checkForImageSupport", device, |_| Ok(true))
}

#[unsafe(export_name = "checkFor3DImageSupport")]
extern "C" fn check_3d_images(device: DeviceArgument) -> c_int {
    support("checkFor3DImageSupport", device, |device| {
        Ok(!device::is_embedded(device)? || device.value::<usize>(CL_DEVICE_IMAGE3D_MAX_WIDTH)? > 0)
    })
}

#[unsafe(export_name = "checkForReadWriteImageSupport")]
extern "C" fn check_read_write_images(device: DeviceArgument) -> c_int {
    support("checkForReadWriteImageSupport", device, |device| {
        Ok(match device::version(device)? {
            Version(3.., _) => device.value::<u32>(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)? > 0,
            Version(major, _) => major == 2,
        })
    })
}

#[unsafe(export_name = "verifyImageSupport")]
extern "C" fn verify_images(device: DeviceArgument) -> c_int {
    match check_images(device) {
        CL_SUCCESS => PASS,
        CL_IMAGE_FORMAT_NOT_SUPPORTED => {
            log!("SKIPPED: the device has no images");
            SKIP
        }
        _ => FAIL,
    }
}
