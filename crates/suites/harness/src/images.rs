//! The little about images that tests of other things need.

use std::ffi::c_int;
use std::ptr::null_mut;

use clgl_core::log;
use clgl_core::sys::cl::{api, check};
use clgl_helpers::opencl::Device;
use clgl_helpers::{Error, Result};
use opencl_sys::*;

use crate::device::{self, ContextArgument, DeviceArgument, Version};
use crate::{FAIL, PASS, SKIP, given, logged, names, own_status};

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

#[unsafe(no_mangle)]
extern "C" fn is_image_format_supported(
    context: ContextArgument,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    format: Option<&[u32; 2]>,
) -> c_int {
    logged("is_image_format_supported", 0, || {
        let (format, get) = (given(format, "the format")?, api::clGetSupportedImageFormats()?);
        let get = |n, formats, count| {
            // SAFETY: the context is null or valid, and both calls below pass room for `n` formats.
            check("clGetSupportedImageFormats", unsafe {
                get(context.raw(), flags, kind, n, formats, count)
            })
        };
        let mut count = 0;
        get(0, null_mut(), &raw mut count)?;
        let mut formats = vec![[0u32; 2]; count as usize];
        if count > 0 {
            get(count, formats.as_mut_ptr().cast(), null_mut())?;
        }
        Ok(formats.contains(format).into())
    })
}

#[unsafe(no_mangle)]
extern "C" fn get_pixel_bytes(format: Option<&[u32; 2]>) -> usize {
    logged("get_pixel_bytes", 0, || {
        let &[order, kind] = given(format, "the format")?;
        let size = match names::channel_type(kind).zip(names::channel_order(order)) {
            Some((kind, _)) if kind.packed => kind.bytes,
            Some((kind, order)) => kind.bytes * order.channels,
            None => {
                return Err(Error::invalid(format!("unknown format {order:#x}, {kind:#x}")));
            }
        };
        Ok(size)
    })
}
