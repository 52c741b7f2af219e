//! The application's other commands. We watch which shared objects they touch and which events they
//! wait for, and refuse what the specification forbids them.

#![allow(clippy::too_many_arguments)]

use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;

use opencl_sys::*;

use super::contexts::QUEUES;
use super::reply::{StatusOut, created, handles, status};
use super::{events, kernels, objects};
use crate::driver::{self, Handle};
use crate::object::Access::{self, Kernel, Read, Write};
use crate::report::{Result, check};
use crate::user_events;

/// Enqueues a command with `call`. `touched` has its memory objects, or its kernel.
///
/// # Safety
/// `wait_list` is null, or has `waits` events.
unsafe fn watch<T>(
    function: &str,
    queue: cl_command_queue,
    touched: &[(Access, *mut c_void)],
    (waits, wait_list): (cl_uint, *const cl_event),
    call: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // SAFETY: as documented above.
    let wait_list = unsafe { handles(waits, wait_list) }.unwrap_or_default();
    events::refuse_fences(wait_list)?;
    let mut uses = Vec::new();
    for &(access, handle) in touched {
        let handle = Handle::from(handle);
        if let Kernel = access {
            uses.extend(kernels::shared_arguments(handle).into_iter().map(|it| (it, access)));
        } else if let Some(object) = objects::underlying(handle) {
            if let Some(kind) = object.source.kernel_only() {
                refuse!(CL_INVALID_OPERATION, "only kernels can use a {kind} image");
            }
            uses.push((object, access));
        }
    }
    user_events::note_awaited(queue.into(), wait_list);
    let result = call()?;
    for (object, _) in &uses {
        if object.has_known_alias()
            && objects::aliases(object)
                .iter()
                .any(|it| it.context == object.context && it.is_written())
        {
            object.note_use_beside_written_alias(function);
        }
    }
    uses.into_iter().for_each(|(object, access)| object.note_use(function, access));
    if function == "clEnqueueNativeKernel"
        && let Some(context) = QUEUES.get(queue.into())
    {
        context.has_run_native_kernels.store(true, SeqCst);
    }
    Ok(result)
}

fn mapping(flags: cl_map_flags) -> Access {
    if flags == CL_MAP_READ { Read } else { Write }
}

/// Each row is a function without its queue and its last three arguments, and what it touches.
macro_rules! commands {
    ($($function:ident($($argument:ident: $ty:ty),*) $touched:expr;)*) => {
        install!($($function,)* clEnqueueMapBuffer, clEnqueueMapImage, clEnqueueWaitForEvents);

        $(unsafe extern "system" fn $function(
            queue: cl_command_queue,
            $($argument: $ty,)*
            waits: cl_uint,
            wait_list: *const cl_event,
            event: *mut cl_event,
        ) -> cl_int {
            let call = || check(forward!($function(queue, $($argument,)* waits, wait_list, event)));
            let name = stringify!($function);
            // SAFETY: OpenCL demands what `watch` does.
            status(name, || unsafe { watch(name, queue, &$touched, (waits, wait_list), call) })
        })*
    };
}

type In = *const c_void;
type Out = *mut c_void;
type Sizes = *const usize;
type Native = Option<unsafe extern "C" fn(Out)>;
type FreeSvm = Option<unsafe extern "C" fn(cl_command_queue, cl_uint, *mut Out, Out)>;

commands! {
    clEnqueueNDRangeKernel(kernel: cl_kernel, sides: cl_uint, at: Sizes, all: Sizes, group: Sizes)
        [(Kernel, kernel)];
    clEnqueueTask(kernel: cl_kernel) [(Kernel, kernel)];
    clEnqueueReadBuffer(from: cl_mem, block: cl_bool, at: usize, size: usize, to: Out)
        [(Read, from)];
    clEnqueueWriteBuffer(to: cl_mem, block: cl_bool, at: usize, size: usize, from: In)
        [(Write, to)];
    clEnqueueCopyBuffer(from: cl_mem, to: cl_mem, from_at: usize, to_at: usize, size: usize)
        [(Read, from), (Write, to)];
    clEnqueueFillBuffer(to: cl_mem, pattern: In, pattern_size: usize, at: usize, size: usize)
        [(Write, to)];
    clEnqueueReadBufferRect(from: cl_mem, block: cl_bool, from_at: Sizes, to_at: Sizes, size: Sizes,
        from_row: usize, from_slice: usize, to_row: usize, to_slice: usize, to: Out)
        [(Read, from)];
    clEnqueueWriteBufferRect(to: cl_mem, block: cl_bool, to_at: Sizes, from_at: Sizes, size: Sizes,
        to_row: usize, to_slice: usize, from_row: usize, from_slice: usize, from: In)
        [(Write, to)];
    clEnqueueCopyBufferRect(from: cl_mem, to: cl_mem, from_at: Sizes, to_at: Sizes, size: Sizes,
        from_row: usize, from_slice: usize, to_row: usize, to_slice: usize)
        [(Read, from), (Write, to)];
    clEnqueueReadImage(from: cl_mem, block: cl_bool, at: Sizes, size: Sizes, row: usize,
        slice: usize, to: Out)
        [(Read, from)];
    clEnqueueWriteImage(to: cl_mem, block: cl_bool, at: Sizes, size: Sizes, row: usize,
        slice: usize, from: In)
        [(Write, to)];
    clEnqueueCopyImage(from: cl_mem, to: cl_mem, from_at: Sizes, to_at: Sizes, size: Sizes)
        [(Read, from), (Write, to)];
    clEnqueueFillImage(to: cl_mem, colour: In, at: Sizes, size: Sizes) [(Write, to)];
    clEnqueueCopyImageToBuffer(from: cl_mem, to: cl_mem, from_at: Sizes, size: Sizes, to_at: usize)
        [(Read, from), (Write, to)];
    clEnqueueCopyBufferToImage(from: cl_mem, to: cl_mem, from_at: usize, to_at: Sizes, size: Sizes)
        [(Read, from), (Write, to)];
    clEnqueueUnmapMemObject(mem: cl_mem, mapped: Out) [(Read, mem)];
    clEnqueueNativeKernel(function: Native, data: Out, size: usize, count: cl_uint,
        mems: *const cl_mem, places: *mut In) [];
    clEnqueueMigrateMemObjects(count: cl_uint, mems: *const cl_mem, flags: cl_mem_migration_flags) [];
    clEnqueueMarkerWithWaitList() [];
    clEnqueueBarrierWithWaitList() [];
    clEnqueueSVMFree(count: cl_uint, pointers: *mut Out, free: FreeSvm, data: Out) [];
    clEnqueueSVMMemcpy(block: cl_bool, to: Out, from: In, size: usize) [];
    clEnqueueSVMMemFill(to: Out, pattern: In, pattern_size: usize, size: usize) [];
    clEnqueueSVMMap(block: cl_bool, flags: cl_map_flags, at: Out, size: usize) [];
    clEnqueueSVMUnmap(at: Out) [];
    clEnqueueSVMMigrateMem(count: cl_uint, pointers: *mut In, sizes: Sizes,
        flags: cl_mem_migration_flags) [];
}

macro_rules! map {
    ($function:ident($($argument:ident: $ty:ty),*)) => {
        unsafe extern "system" fn $function(
            queue: cl_command_queue,
            mem: cl_mem,
            block: cl_bool,
            flags: cl_map_flags,
            $($argument: $ty,)*
            waits: cl_uint,
            wait_list: *const cl_event,
            event: *mut cl_event,
            out: StatusOut,
        ) -> Out {
            let call = || driver::create(|code| {
                forward!($function(queue, mem, block, flags, $($argument,)* waits, wait_list, event, code))
            });
            let (name, touched) = (stringify!($function), [(mapping(flags), mem)]);
            // SAFETY: OpenCL demands what `watch` does.
            created(name, out, || unsafe { watch(name, queue, &touched, (waits, wait_list), call) })
        }
    };
}

map!(clEnqueueMapBuffer(at: usize, size: usize));
map!(clEnqueueMapImage(at: Sizes, size: Sizes, row: *mut usize, slice: *mut usize));

unsafe extern "system" fn clEnqueueWaitForEvents(
    queue: cl_command_queue,
    waits: cl_uint,
    wait_list: *const cl_event,
) -> cl_int {
    let call = || check(forward!(clEnqueueWaitForEvents(queue, waits, wait_list)));
    let name = "clEnqueueWaitForEvents";
    // SAFETY: OpenCL demands what `watch` does.
    status(name, || unsafe { watch(name, queue, &[], (waits, wait_list), call) })
}
