//! Finding devices, for applications that ask for a GPU and nothing else.

use std::sync::Once;

use opencl_sys::*;

use super::reply::{put_list, status};
use crate::device;
use crate::handle::PlatformId;
use crate::report::{Refusal, check};

install!(clGetDeviceIDs);

/// Names the option once, when a search for a GPU has failed and would succeed with it.
pub fn suggest_as_gpu(kind: cl_device_type, refusal: &Refusal) {
    static SUGGESTED: Once = Once::new();
    if refusal.code != CL_DEVICE_NOT_FOUND || kind & CL_DEVICE_TYPE_GPU == 0 {
        return;
    }
    let all = |kind| PlatformId::all().into_iter().flat_map(move |it| device::presented(it, kind));
    if all(CL_DEVICE_TYPE_GPU).next().is_none()
        && let Some(emulated) = all(CL_DEVICE_TYPE_ALL).find(|&it| device::is_emulated(it))
    {
        SUGGESTED.call_once(|| {
            say!(
                "the program asks for a GPU, and there is none; CLGL_SHARING_AS_GPU=1 or \
                 clgl run --as-gpu presents {} as one",
                device::name(emulated)
            );
        });
    }
}

unsafe extern "system" fn clGetDeviceIDs(
    platform: cl_platform_id,
    kind: cl_device_type,
    capacity: cl_uint,
    list: *mut cl_device_id,
    count: *mut cl_uint,
) -> cl_int {
    status("clGetDeviceIDs", || {
        // The driver checks the arguments either way.
        let real = check(forward!(clGetDeviceIDs(platform, kind, capacity, list, count)));
        if !device::shows_as_gpu() || real.as_ref().is_err_and(|it| it.code != CL_DEVICE_NOT_FOUND)
        {
            return real.inspect_err(|refusal| suggest_as_gpu(kind, refusal));
        }
        let devices = device::presented(platform.into(), kind);
        // SAFETY: OpenCL demands what `put_list` does.
        unsafe { put_list(&devices, capacity, list.cast(), count) };
        if devices.is_empty() {
            real?;
            refuse!(CL_DEVICE_NOT_FOUND, "CLGL_SHARING_AS_GPU leaves no device of that type");
        }
        Ok(())
    })
}
