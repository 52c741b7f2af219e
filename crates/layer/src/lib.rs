//! An OpenCL loader layer that provides `cl_khr_gl_sharing` and `cl_khr_egl_image` by copying at
//! acquire and release.
//!
//! `api` holds the OpenCL entry points. They work on a `context` and its shared `object`s, which
//! stand on the two drivers: `driver`, `handle` and `event` are the OpenCL below us, and `gl` is a
//! private GL context on a thread of its own. `kernel` gives programs the image types that their
//! device lacks, and `quirks` alone tells drivers apart.

#[macro_use]
mod driver;
#[macro_use]
mod report;

mod alias;
mod api;
mod context;
mod copy;
mod device;
mod event;
mod gl;
mod handle;
mod kernel;
mod memory;
mod object;
mod patience;
mod properties;
mod quirks;
mod spirv;
mod table;
mod user_events;

use std::ffi::c_void;

use clgl_core::provider::Mode;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{
    CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100, CL_LAYER_NAME, cl_layer_properties,
};
use opencl_sys::{CL_INVALID_OPERATION, CL_INVALID_VALUE, cl_int, cl_uint};

use api::reply::{Reply, status, unknown_query};

/// Tells the loader what this layer is.
///
/// # Safety
/// `value` is null or has room for `size` bytes. `size_ret` is null or writable.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetLayerInfo(
    name: cl_uint,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    // SAFETY: as documented above.
    let reply = unsafe { Reply::new(size, value, size_ret) };
    status("clGetLayerInfo", || match name {
        CL_LAYER_API_VERSION => reply.one(CL_LAYER_API_VERSION_100),
        CL_LAYER_NAME => reply.all(c"clgl_sharing".to_bytes_with_nul()),
        _ => unknown_query(name),
    })
}

/// Takes the loader's dispatch table, and hands back the layer's.
///
/// # Safety
/// `target` is null or points to `entries` function pointers. The other two are null or writable.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clInitLayer(
    entries: cl_uint,
    target: *const cl_icd_dispatch,
    entries_ret: *mut cl_uint,
    dispatch_ret: *mut *const cl_icd_dispatch,
) -> cl_int {
    // SAFETY: as documented above.
    unsafe {
        clInitLayerWithProperties(entries, target, entries_ret, dispatch_ret, std::ptr::null())
    }
}

/// The same, for the Khronos loader, which ignores a layer without it. No property is defined.
///
/// # Safety
/// As for [`clInitLayer`].
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clInitLayerWithProperties(
    entries: cl_uint,
    target: *const cl_icd_dispatch,
    entries_ret: *mut cl_uint,
    dispatch_ret: *mut *const cl_icd_dispatch,
    _properties: *const cl_layer_properties,
) -> cl_int {
    clgl_core::log::redirect(report::line);
    status("clInitLayer", || {
        if target.is_null() || entries_ret.is_null() || dispatch_ret.is_null() {
            refuse!(CL_INVALID_VALUE, "an argument is null");
        }
        let entries = (entries as usize).min(size_of::<cl_icd_dispatch>() / size_of::<usize>());
        // SAFETY: the table is all optional function pointers, and `target` has `entries` of them.
        let mut table = unsafe {
            let mut table: cl_icd_dispatch = std::mem::zeroed();
            target.cast::<usize>().copy_to_nonoverlapping((&raw mut table).cast(), entries);
            table
        };
        if driver::is_attached() && api::is_reached_through(&table) {
            refuse!(CL_INVALID_OPERATION, "the layer is listed twice, and would call itself");
        }
        driver::attach(table);
        clgl_core::sys::os::stay_loaded();
        if device::mode() != Mode::Off {
            api::install(&mut table);
        }
        // SAFETY: both are writable, and the table is never freed.
        unsafe {
            entries_ret.write(entries as cl_uint);
            dispatch_ret.write(driver::keep(table));
        }
        Ok(())
    })
}

/// Ends the layer's threads, before the Khronos loader unloads the drivers.
#[unsafe(no_mangle)]
pub extern "system" fn clDeinitLayer() -> cl_int {
    status("clDeinitLayer", || {
        gl::Worker::all().iter().for_each(|worker| worker.stop());
        Ok(())
    })
}
