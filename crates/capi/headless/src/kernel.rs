//! Building a kernel and running it on shared objects.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use clgl_abi::extension::{cl_context, cl_mem, cl_platform_id};
use clgl_abi::report;
use clgl_core::guard;
use clgl_core::sys::gl::Gl;
use clgl_helpers::cl::CL_MEM_READ_WRITE;
use clgl_helpers::opencl::{Context, Kernel, Memory, Queue, Value};
use clgl_helpers::{Error, Result};

use crate::egl_image;
use crate::handles::borrow;

/// A built kernel, with a queue of its own.
pub struct clgl_kernel {
    kernel: Kernel,
    queue: Queue,
    /// The queue keeps it alive.
    context: ManuallyDrop<Context>,
}

/// One argument of a kernel. Exactly one of its pointers is set: `{.shared = image}`.
#[repr(C)]
pub struct clgl_argument {
    /// An object from GL, or from `clgl_egl_image_memory`. It is acquired for the run.
    pub shared: cl_mem,
    /// Any other buffer or image.
    pub memory: cl_mem,
    /// `size` bytes that go into a buffer, and come back from it after the run.
    pub array: *mut c_void,
    /// A scalar or a vector of `size` bytes.
    pub number: *const c_void,
    /// For `array` and `number`.
    pub size: usize,
}

/// The platform of an OpenCL context, as the GLES `init_clgl_ext` takes it. A failure returns NULL.
///
/// # Safety
/// `context` is valid, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_platform_of(context: cl_context) -> cl_platform_id {
    // SAFETY: the caller's promise.
    let platform = || Ok(unsafe { borrow(context) }?.devices()?[0].platform()?.raw());
    report("clgl_platform_of", "", null_mut(), platform)
}

/// Builds OpenCL C `source`, and takes the kernel `name` from it, to run on the context's first
/// device. A failure returns NULL, and prints the build log.
///
/// # Safety
/// `context` is valid, and `source` and `name` are strings; or any is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_kernel_build(
    context: cl_context,
    source: *const c_char,
    name: *const c_char,
) -> *mut clgl_kernel {
    report("clgl_kernel_build", "", null_mut(), || {
        if source.is_null() || name.is_null() {
            return Err(Error::invalid("the source or the name is NULL"));
        }
        // SAFETY: the caller's promises.
        let (context, [source, name]) =
            unsafe { (borrow(context)?, [source, name].map(|text| CStr::from_ptr(text))) };
        let kernel = Kernel::build(&context, &source.to_string_lossy(), &name.to_string_lossy())?;
        let queue = Queue::new(&context, context.devices()?[0])?;
        Ok(Box::into_raw(Box::new(clgl_kernel { kernel, queue, context })))
    })
}

/// Runs a kernel over `width` by `height` by `depth` work-items, and waits for it. It finishes the
/// current GL context's work first, and acquires and releases the shared arguments. Returns 0; or
/// -1 with the cause, such as an argument that does not fit its parameter.
///
/// # Safety
/// - `kernel` is from `clgl_kernel_build` and in no other thread's use, or is NULL.
/// - `arguments` has `count` entries, whose pointers are NULL or as `clgl_argument` describes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_kernel_run(
    kernel: *mut clgl_kernel,
    width: usize,
    height: usize,
    depth: usize,
    count: usize,
    arguments: *const clgl_argument,
) -> c_int {
    report("clgl_kernel_run", format_args!("{width} x {height} x {depth}"), -1, || {
        if kernel.is_null() || arguments.is_null() && count > 0 {
            return Err(Error::invalid("the kernel or the arguments are NULL"));
        }
        // SAFETY: the caller's promises.
        unsafe {
            let arguments =
                if count > 0 { std::slice::from_raw_parts(arguments, count) } else { &[] };
            (*kernel).run([width, height, depth], arguments).map(|()| 0)
        }
    })
}

/// Frees a kernel.
///
/// # Safety
/// `kernel` is from `clgl_kernel_build` and is not used again, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_kernel_destroy(kernel: *mut clgl_kernel) {
    if !kernel.is_null() {
        // SAFETY: the caller's promise.
        guard("clgl_kernel_destroy", (), || drop(unsafe { Box::from_raw(kernel) }));
    }
}

enum Argument<'a> {
    Shared(ManuallyDrop<Memory>),
    Memory(ManuallyDrop<Memory>),
    Array(Memory, *mut u8, usize),
    Number(&'a [u8]),
}

impl clgl_kernel {
    /// # Safety
    /// The pointers of `given` are null, or as their descriptions say.
    unsafe fn take<'a>(&self, given: &'a clgl_argument) -> Result<Argument<'a>> {
        let clgl_argument { shared, memory, array, number, size } = *given;
        let bytes = |start: *const c_void| {
            // SAFETY: the caller's promise.
            unsafe { std::slice::from_raw_parts(start.cast::<u8>(), size) }
        };
        // SAFETY: the caller's promise, and the reference stays the caller's.
        let borrowed = |raw| ManuallyDrop::new(unsafe { Memory::from_raw(raw) });
        let has_size = (1..=isize::MAX as usize).contains(&size);
        Ok(match [shared, memory, array, number.cast_mut()].map(|pointer| !pointer.is_null()) {
            [true, false, false, false] if egl_image::is_one(shared) => {
                let memory = ManuallyDrop::into_inner(borrowed(shared));
                Argument::Shared(ManuallyDrop::new(memory.as_egl_image()))
            }
            [true, false, false, false] => Argument::Shared(borrowed(shared)),
            [false, true, false, false] => Argument::Memory(borrowed(memory)),
            [false, false, true, false] if has_size => {
                let buffer = Memory::buffer(&self.context, CL_MEM_READ_WRITE, bytes(array))?;
                Argument::Array(buffer, array.cast(), size)
            }
            [false, false, false, true] if has_size => Argument::Number(bytes(number)),
            _ => {
                return Err(Error::invalid(
                    "an argument must have one of shared, memory, array and number; the last two with a size",
                ));
            }
        })
    }

    /// # Safety
    /// As for [`take`](Self::take), of each argument.
    unsafe fn run(&self, size: [usize; 3], arguments: &[clgl_argument]) -> Result<()> {
        // SAFETY: the caller's promise.
        let arguments: Result<Vec<_>> =
            arguments.iter().map(|it| unsafe { self.take(it) }).collect();
        let (arguments, mut values, mut shared) = (arguments?, Vec::new(), Vec::<&Memory>::new());
        for argument in &arguments {
            values.push(match argument {
                Argument::Shared(memory) | Argument::Memory(memory) => Value::Memory(memory),
                Argument::Array(memory, ..) => Value::Memory(memory),
                Argument::Number(bytes) => Value::Bytes(bytes),
            });
            if let Argument::Shared(memory) = argument
                && shared.iter().all(|earlier| earlier.raw() != memory.raw())
            {
                shared.push(memory);
            }
        }
        if !shared.is_empty() {
            Gl::enter("clgl_kernel_run")?.finish()?;
        }
        self.queue.acquire(&shared)?;
        let ran = self.queue.run(&self.kernel, &size, &values, &[]);
        self.queue.release(&shared)?;
        self.queue.finish()?;
        ran?.wait()?;
        for argument in &arguments {
            if let &Argument::Array(ref buffer, start, size) = argument {
                // SAFETY: the caller's promise, and nothing else refers to these bytes now.
                self.queue.read(buffer, unsafe { std::slice::from_raw_parts_mut(start, size) })?;
            }
        }
        Ok(())
    }
}
