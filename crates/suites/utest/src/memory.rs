//! The thread's `buf` and `buf_data`, and samplers.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use clgl_core::log;
use clgl_core::sys::cl::{api, check};
use clgl_helpers::Result;
use clgl_suites::ffi::{attempt, release};
use opencl_sys::*;

use crate::session;

/// Maps the whole of a buffer or an image. Beignet's driver takes either for the other, and its
/// tests rely on that.
///
/// # Safety
/// `memory` is null or valid.
unsafe fn map(queue: cl_command_queue, memory: cl_mem) -> Result<*mut c_void> {
    const ACCESS: cl_map_flags = CL_MAP_READ | CL_MAP_WRITE;
    let get = api::clGetMemObjectInfo()?;
    // SAFETY: passed on to the caller; the queries pass room for `n` bytes.
    let info = |name| move |n, value, size| unsafe { get(memory, name, n, value, size) };
    let kind: cl_mem_object_type = api::query_value("clGetMemObjectInfo", info(CL_MEM_TYPE))?;
    if kind == CL_MEM_OBJECT_BUFFER {
        let size = api::query_value("clGetMemObjectInfo", info(CL_MEM_SIZE))?;
        let map = api::clEnqueueMapBuffer()?;
        // SAFETY: the handles are valid.
        return api::create("clEnqueueMapBuffer", |status| unsafe {
            map(queue, memory, CL_TRUE, ACCESS, 0, size, 0, null(), null_mut(), status)
        });
    }

    let get = api::clGetImageInfo()?;
    let extent = |name| {
        // SAFETY: the image is valid, and `query_value` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(memory, name, n, value, size) };
        api::query_value::<usize>("clGetImageInfo", get).map(|extent| extent.max(1))
    };
    let (rows, slices) = match kind {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (CL_IMAGE_ARRAY_SIZE, CL_IMAGE_DEPTH),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE),
        _ => (CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH),
    };
    let (origin, region) = ([0; 3], [extent(CL_IMAGE_WIDTH)?, extent(rows)?, extent(slices)?]);
    let (map, origin, region) = (api::clEnqueueMapImage()?, origin.as_ptr(), region.as_ptr());
    let (row, slice) = (&mut 0, &mut 0);
    // SAFETY: the handles are valid, and the origin and the region have three values each.
    api::create("clEnqueueMapImage", |status| unsafe {
        map(
            queue,
            memory,
            CL_TRUE,
            ACCESS,
            origin,
            region,
            row,
            slice,
            0,
            null(),
            null_mut(),
            status,
        )
    })
}

/// # Safety
/// `memory` is null or valid.
unsafe fn unmap(memory: cl_mem, data: &mut *mut c_void) -> Result<()> {
    let data = std::mem::replace(data, null_mut());
    if memory.is_null() || data.is_null() {
        return Ok(());
    }
    let unmap = api::clEnqueueUnmapMemObject()?;
    // SAFETY: the handles are valid, and the driver checks the address.
    let status = unsafe { unmap(session::queue(), memory, data, 0, null(), null_mut()) };
    check("clEnqueueUnmapMemObject", status)
}

/// # Safety
/// `memory` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_map(queue: cl_command_queue, memory: cl_mem) -> *mut c_void {
    // SAFETY: passed on to the caller.
    attempt("OCL_MAP_BUFFER", null_mut(), || unsafe { map(queue, memory) })
}

/// Does nothing to what is not mapped.
///
/// # Safety
/// `memory` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_unmap(memory: cl_mem, data: &mut *mut c_void) {
    // SAFETY: passed on to the caller.
    attempt("OCL_UNMAP_BUFFER", (), || unsafe { unmap(memory, data) });
}

/// Unmaps and releases one of `buf`. The case is over, so errors are of no interest.
///
/// # Safety
/// `memory` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_release_memory(memory: &mut cl_mem, data: &mut *mut c_void) {
    let memory = std::mem::replace(memory, null_mut());
    // SAFETY: passed on to the caller.
    unsafe {
        let _ = unmap(memory, data);
        release(api::clReleaseMemObject(), memory);
    }
}

/// A sampler with unnormalised coordinates. OpenCL forbids repeating those; Beignet allows it.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_sampler(mode: cl_addressing_mode, filter: cl_filter_mode) -> cl_sampler {
    attempt("OCL_CREATE_SAMPLER", null_mut(), || {
        let (context, create) = (session::context()?, api::clCreateSampler()?);
        let create = |mode| {
            // SAFETY: the context is valid.
            api::create("clCreateSampler", |status| unsafe {
                create(context.raw(), CL_FALSE, mode, filter, status)
            })
        };
        create(mode).or_else(|refusal| {
            if !matches!(mode, CL_ADDRESS_REPEAT | CL_ADDRESS_MIRRORED_REPEAT) {
                return Err(refusal);
            }
            let sampler = create(CL_ADDRESS_CLAMP_TO_EDGE)?;
            log!("    Note: the device cannot repeat unnormalised coordinates; using CL_ADDRESS_CLAMP_TO_EDGE");
            Ok(sampler)
        })
    })
}

/// Prints 48 counters of 32 bits from the start of a buffer, and from 512 bytes into it.
///
/// # Safety
/// `memory` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_report_counters(memory: cl_mem) {
    const COUNTERS: usize = 48;
    const AFTER: usize = 128;
    attempt("cl_report_perf_counters", (), || {
        if memory.is_null() {
            return Ok(());
        }
        let (read, queue) = (api::clEnqueueReadBuffer()?, session::queue());
        let mut words = [0u32; AFTER + COUNTERS];
        let (size, data) = (size_of_val(&words), words.as_mut_ptr().cast());
        // SAFETY: the handles are valid, and the read is over when the call returns.
        let status = unsafe { read(queue, memory, CL_TRUE, 0, size, data, 0, null(), null_mut()) };
        check("clEnqueueReadBuffer", status)?;
        log!("\n{:>7} {:>10} {:>10} {:>11}", "counter", "BEFORE", "AFTER", "DIFF");
        for (index, (before, after)) in words.iter().zip(&words[AFTER..]).enumerate() {
            log!(
                "{index:7} {before:#010x} {after:#010x} {:11}",
                after.wrapping_sub(*before) as i32
            );
        }
        Ok(())
    });
}
