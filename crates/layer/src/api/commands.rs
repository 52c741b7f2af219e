//! The application's other commands. We watch which shared objects they touch and which events they
//! wait for, and refuse what the specification forbids them.

#![allow(clippy::too_many_arguments)]

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl_sys::*;

use super::reply::{StatusOut, created, handles, status};
use super::{events, kernels, objects};
use crate::driver;
use crate::handle::{EventId, KernelId, MemId};
use crate::object::Access::{self, Kernel, Read, Write};
use crate::report::{Result, check};
use crate::user_events::{Dependent, Order};

const TO_HOST: Access = Access::Host { reads: true, writes: false };
const FROM_HOST: Access = Access::Host { reads: false, writes: true };

/// Enqueues a command with `call`. `touched` has its memory objects, or its kernel.
///
/// # Safety
/// `wait_list` is null, or has `waits` events. `event` is null, or where the call puts its event.
unsafe fn watch<T>(
    function: &str,
    (queue, order): (cl_command_queue, Order),
    touched: &[(Access, *mut c_void)],
    (waits, wait_list, event): (cl_uint, *const cl_event, *mut cl_event),
    call: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // SAFETY: as documented above.
    let wait_list = unsafe { handles(waits, wait_list) }.unwrap_or_default();
    events::refuse_fences(wait_list, None)?;
    let mut uses = Vec::new();
    for &(access, handle) in touched {
        if let Kernel = access {
            let arguments = kernels::shared_arguments(KernelId::from(handle));
            uses.extend(arguments.into_iter().map(|it| (it, access)));
        } else if let Some(object) = objects::underlying(MemId::from(handle)) {
            object.check_access(access)?;
            uses.push((object, access));
        }
    }
    let dependent = Dependent::new(queue.into(), wait_list, order);
    let result = call()?;
    // SAFETY: as documented above.
    dependent.enqueued(unsafe { event.as_ref() }.map(|&event| EventId::from(event)));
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
    Ok(result)
}

fn mapping(flags: cl_map_flags) -> Access {
    Access::Host { reads: flags & CL_MAP_READ != 0, writes: flags != CL_MAP_READ }
}

/// Each row is a function without its queue and its last three arguments, and what it touches.
/// Then may come its order, and an argument that the driver gets in place of the application's.
macro_rules! commands {
    ($($function:ident($($argument:ident: $ty:ty),*) [$($touched:expr),*]
        $(as $order:ident)? $(with $replaced:ident = $value:expr)?;)*) => {
        install!($($function,)* clEnqueueMapBuffer, clEnqueueMapImage, clEnqueueWaitForEvents,
            clEnqueueMarker, clEnqueueBarrier);

        $(unsafe extern "system" fn $function(
            queue: cl_command_queue,
            $($argument: $ty,)*
            waits: cl_uint,
            wait_list: *const cl_event,
            event: *mut cl_event,
        ) -> cl_int {
            let call = || {
                $(let $replaced = $value;)?
                check(forward!($function(queue, $($argument,)* waits, wait_list, event)))
            };
            let (name, place) = (stringify!($function), (queue, [$(Order::$order,)? Order::Free][0]));
            let events = (waits, wait_list, event);
            // SAFETY: OpenCL demands what `watch` does.
            status(name, || unsafe { watch(name, place, &[$($touched),*], events, call) })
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
        [(Kernel, kernel)] with kernel = kernels::to_launch(kernel.into()).into();
    clEnqueueTask(kernel: cl_kernel) [(Kernel, kernel)] with kernel = kernels::to_launch(kernel.into()).into();
    clEnqueueReadBuffer(from: cl_mem, block: cl_bool, at: usize, size: usize, to: Out)
        [(TO_HOST, from)];
    clEnqueueWriteBuffer(to: cl_mem, block: cl_bool, at: usize, size: usize, from: In)
        [(FROM_HOST, to)];
    clEnqueueCopyBuffer(from: cl_mem, to: cl_mem, from_at: usize, to_at: usize, size: usize)
        [(Read, from), (Write, to)];
    clEnqueueFillBuffer(to: cl_mem, pattern: In, pattern_size: usize, at: usize, size: usize)
        [(Write, to)];
    clEnqueueReadBufferRect(from: cl_mem, block: cl_bool, from_at: Sizes, to_at: Sizes, size: Sizes,
        from_row: usize, from_slice: usize, to_row: usize, to_slice: usize, to: Out)
        [(TO_HOST, from)];
    clEnqueueWriteBufferRect(to: cl_mem, block: cl_bool, to_at: Sizes, from_at: Sizes, size: Sizes,
        to_row: usize, to_slice: usize, from_row: usize, from_slice: usize, from: In)
        [(FROM_HOST, to)];
    clEnqueueCopyBufferRect(from: cl_mem, to: cl_mem, from_at: Sizes, to_at: Sizes, size: Sizes,
        from_row: usize, from_slice: usize, to_row: usize, to_slice: usize)
        [(Read, from), (Write, to)];
    clEnqueueReadImage(from: cl_mem, block: cl_bool, at: Sizes, size: Sizes, row: usize,
        slice: usize, to: Out)
        [(TO_HOST, from)];
    clEnqueueWriteImage(to: cl_mem, block: cl_bool, at: Sizes, size: Sizes, row: usize,
        slice: usize, from: In)
        [(FROM_HOST, to)];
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
    clEnqueueMarkerWithWaitList() [] as Marker;
    clEnqueueBarrierWithWaitList() [] as Barrier;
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
            let call = || driver::create::<Out>(|code| {
                forward!($function(queue, mem, block, flags, $($argument,)* waits, wait_list, event, code))
            });
            let (name, touched) = (stringify!($function), [(mapping(flags), mem)]);
            let (place, events) = ((queue, Order::Free), (waits, wait_list, event));
            // SAFETY: OpenCL demands what `watch` does.
            created(name, out, || unsafe { watch(name, place, &touched, events, call) })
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
    let (name, events) = ("clEnqueueWaitForEvents", (waits, wait_list, null_mut()));
    // SAFETY: OpenCL demands what `watch` does.
    status(name, || unsafe { watch(name, (queue, Order::Barrier), &[], events, call) })
}

unsafe extern "system" fn clEnqueueMarker(queue: cl_command_queue, event: *mut cl_event) -> cl_int {
    let (name, call) = ("clEnqueueMarker", || check(forward!(clEnqueueMarker(queue, event))));
    // SAFETY: OpenCL demands what `watch` does.
    status(name, || unsafe { watch(name, (queue, Order::Marker), &[], (0, null(), event), call) })
}

unsafe extern "system" fn clEnqueueBarrier(queue: cl_command_queue) -> cl_int {
    let (name, call) = ("clEnqueueBarrier", || check(forward!(clEnqueueBarrier(queue))));
    let events = (0, null(), null_mut());
    // SAFETY: there is no list and no event.
    status(name, || unsafe { watch(name, (queue, Order::Barrier), &[], events, call) })
}
