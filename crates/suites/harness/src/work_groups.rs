//! Work-group sizes that a kernel can have.

use std::ffi::c_int;

use clgl_core::sys::cl::api;
use clgl_helpers::Result;
use clgl_helpers::opencl::Device;
use opencl_sys::*;

use crate::device::{ContextArgument, DeviceArgument};
use crate::status::{given, status};

/// A `cl_kernel` argument: null or valid, by the contract of every exported function.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct KernelArgument(cl_kernel);

/// The most work-items of a group, in all and along each axis.
struct Limits {
    total: usize,
    axes: [usize; 3],
}

fn limits(devices: &[Device], kernel: KernelArgument) -> Result<Limits> {
    let mut limits = Limits { total: usize::MAX, axes: [usize::MAX; 3] };
    let get = api::clGetKernelWorkGroupInfo()?;
    for device in devices {
        // SAFETY: the handles are null or valid, and `query_value` passes room for `n` bytes.
        let for_kernel = api::query_value("clGetKernelWorkGroupInfo", |n, value, size| unsafe {
            get(kernel.0, device.raw(), CL_KERNEL_WORK_GROUP_SIZE, n, value, size)
        })?;
        limits.total =
            limits.total.min(for_kernel).min(device.value(CL_DEVICE_MAX_WORK_GROUP_SIZE)?);
        let axes = device.values::<usize>(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        for (axis, limit) in limits.axes.iter_mut().enumerate() {
            *limit = axes.get(axis).copied().unwrap_or(1).min(*limit);
        }
    }
    Ok(limits)
}

/// For each axis in turn, the largest divisor of the global size that still fits.
fn fit<const N: usize>(
    context: ContextArgument,
    kernel: KernelArgument,
    global: [usize; N],
) -> Result<[usize; N]> {
    let Limits { mut total, axes } = limits(&context.devices()?, kernel)?;
    Ok(std::array::from_fn(|axis| {
        let mut sizes = (1..=total.min(axes[axis])).rev();
        let size = sizes.find(|&size| global[axis].is_multiple_of(size)).unwrap_or(1);
        total /= size;
        size
    }))
}

/// # Safety
/// Each pointer is null or holds `N` sizes. They may be the same.
unsafe fn fit_into<const N: usize>(
    context: ContextArgument,
    kernel: KernelArgument,
    global: *const [usize; N],
    local: *mut [usize; N],
) -> c_int {
    status("get_max_common_work_group_size", || {
        // SAFETY: passed on to the caller.
        unsafe {
            let global = *given(global.as_ref(), "the global size")?;
            *given(local.as_mut(), "the address for the size")? = fit(context, kernel, global)?;
        }
        Ok(())
    })
}

/// # Safety
/// `local` is null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn get_max_common_work_group_size(
    context: ContextArgument,
    kernel: KernelArgument,
    global: usize,
    local: *mut [usize; 1],
) -> c_int {
    // SAFETY: passed on to the caller.
    unsafe { fit_into(context, kernel, &[global], local) }
}

/// # Safety
/// As for [`fit_into`].
#[unsafe(export_name = "get_max_common_2D_work_group_size")]
unsafe extern "C" fn fit_2d(
    context: ContextArgument,
    kernel: KernelArgument,
    global: *const [usize; 2],
    local: *mut [usize; 2],
) -> c_int {
    // SAFETY: passed on to the caller.
    unsafe { fit_into(context, kernel, global, local) }
}

/// # Safety
/// As for [`fit_into`].
#[unsafe(export_name = "get_max_common_3D_work_group_size")]
unsafe extern "C" fn fit_3d(
    context: ContextArgument,
    kernel: KernelArgument,
    global: *const [usize; 3],
    local: *mut [usize; 3],
) -> c_int {
    // SAFETY: passed on to the caller.
    unsafe { fit_into(context, kernel, global, local) }
}

#[unsafe(no_mangle)]
extern "C" fn get_max_allowed_work_group_size(
    context: ContextArgument,
    kernel: KernelArgument,
    total: Option<&mut usize>,
    axes: Option<&mut [usize; 3]>,
) -> c_int {
    status("get_max_allowed_work_group_size", || {
        let limits = limits(&context.devices()?, kernel)?;
        *given(total, "the address for the size")? = limits.total;
        if let Some(axes) = axes {
            *axes = limits.axes;
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn get_max_allowed_1d_work_group_size_on_device(
    device: DeviceArgument,
    kernel: KernelArgument,
    size: Option<&mut usize>,
) -> c_int {
    status("get_max_allowed_1d_work_group_size_on_device", || {
        let limits = limits(&[device.get()], kernel)?;
        *given(size, "the address for the size")? = limits.total.min(limits.axes[0]);
        Ok(())
    })
}
