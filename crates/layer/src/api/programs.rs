//! Programs that name an image type which the device lacks. All others pass through untouched.

use std::ffi::{CStr, c_char, c_void};

use opencl_sys::*;

use super::reply::{Reply, StatusOut, created, status};
use crate::device::ImageSupport;
use crate::driver;
use crate::handle::{ContextId, Handle, ProgramId};
use crate::kernel::{self, Needs};
use crate::report::{Refusal, Result, check};

install!(
    clCreateProgramWithSource,
    clCreateProgramWithIL,
    clCreateProgramWithBinary,
    clBuildProgram,
    clGetProgramInfo,
);

/// The images of a context, if the layer has to supply some of these `needs` there.
fn supplied(context: ContextId, needs: Option<Needs>) -> Option<ImageSupport> {
    let needs = needs?;
    let images = ImageSupport::of(&context.devices().ok()?);
    needs.on(images).map(|_| images)
}

pub fn only_from_source(code: cl_int, what: &str) -> Refusal {
    let cause = format!(
        "{what} has depth or multisample images, which the device lacks; \
         the layer supplies them only to a program that is built from source"
    );
    Refusal::new(code, cause)
}

/// The pieces of a program's source as one. `None` if the driver is to refuse them.
///
/// # Safety
/// As for `clCreateProgramWithSource`.
unsafe fn joined(
    count: cl_uint,
    pieces: *const *const c_char,
    lengths: *const usize,
) -> Option<Vec<u8>> {
    let mut source = Vec::new();
    for index in 0..count as usize {
        // SAFETY: both lists have `count` items, and a piece has its length or else a terminator.
        unsafe {
            let piece =
                (!pieces.is_null()).then(|| *pieces.add(index)).filter(|it| !it.is_null())?;
            source.extend_from_slice(
                match if lengths.is_null() { 0 } else { *lengths.add(index) } {
                    0 => CStr::from_ptr(piece).to_bytes(),
                    length => std::slice::from_raw_parts(piece.cast(), length),
                },
            );
        }
    }
    Some(source)
}

unsafe extern "system" fn clCreateProgramWithSource(
    context: cl_context,
    count: cl_uint,
    pieces: *mut *const c_char,
    lengths: *const usize,
    out: StatusOut,
) -> cl_program {
    created("clCreateProgramWithSource", out, || {
        let create = |count, pieces, lengths| {
            driver::create::<ProgramId>(|code| {
                forward!(clCreateProgramWithSource(context, count, pieces, lengths, code))
            })
        };
        // SAFETY: OpenCL demands what `joined` does.
        let source = unsafe { joined(count, pieces, lengths) }.unwrap_or_default();
        let Some(images) = supplied(context.into(), Needs::of_source(&source)) else {
            return create(count, pieces, lengths);
        };
        trace!("adding depth and multisample images to a program that names them");
        let source = kernel::with_built_ins(&source, images);
        create(1, &mut source.as_ptr().cast(), &source.len())
    })
}

/// Refuses `module` with `code` if it is SPIR-V that needs the layer's images.
///
/// # Safety
/// `module` is null, or has `length` bytes.
unsafe fn check_module(
    context: cl_context,
    module: *const u8,
    length: usize,
    code: cl_int,
) -> Result {
    // SAFETY: as documented above.
    let module = (!module.is_null()).then(|| unsafe { std::slice::from_raw_parts(module, length) });
    match supplied(context.into(), module.and_then(Needs::of_spirv)) {
        Some(_) => Err(only_from_source(code, "the SPIR-V module")),
        None => Ok(()),
    }
}

unsafe extern "system" fn clCreateProgramWithIL(
    context: cl_context,
    module: *const c_void,
    length: usize,
    out: StatusOut,
) -> cl_program {
    created("clCreateProgramWithIL", out, || {
        // SAFETY: OpenCL demands what `check_module` does.
        unsafe { check_module(context, module.cast(), length, CL_INVALID_VALUE) }?;
        driver::create::<ProgramId>(|code| {
            forward!(clCreateProgramWithIL(context, module, length, code))
        })
    })
}

/// A driver's own binary of a program that got our functions has them inside, and works. Other
/// formats than SPIR-V cannot be read here, so their kernels are checked when they get an image.
unsafe extern "system" fn clCreateProgramWithBinary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    out: StatusOut,
) -> cl_program {
    created("clCreateProgramWithBinary", out, || {
        for index in (0..count as usize).filter(|_| !lengths.is_null() && !binaries.is_null()) {
            // SAFETY: OpenCL demands lists of `count` items, of which `statuses` may be null.
            unsafe {
                let checked = check_module(
                    context,
                    *binaries.add(index),
                    *lengths.add(index),
                    CL_INVALID_BINARY,
                );
                if checked.is_err() && !statuses.is_null() {
                    statuses.add(index).write(CL_INVALID_BINARY);
                }
                checked?;
            }
        }
        driver::create::<ProgramId>(|code| {
            forward!(clCreateProgramWithBinary(
                context, count, devices, lengths, binaries, statuses, code
            ))
        })
    })
}

unsafe extern "system" fn clBuildProgram(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Option<unsafe extern "C" fn(cl_program, *mut c_void)>,
    data: *mut c_void,
) -> cl_int {
    status("clBuildProgram", || {
        // SAFETY: OpenCL demands null or a string.
        let text = (!options.is_null()).then(|| unsafe { CStr::from_ptr(options) }.to_bytes());
        let handle = ProgramId::from(program);
        if let needs @ Some(_) = text.and_then(Needs::of_source)
            && supplied(handle.info(CL_PROGRAM_CONTEXT)?, needs).is_some()
            && kernel::without_built_ins(&handle.list(CL_PROGRAM_SOURCE)?).is_none()
        {
            refuse!(
                CL_INVALID_BUILD_OPTIONS,
                "only the options name a depth or multisample image type; the layer supplies \
                 those to a program whose source names one, if only in a comment"
            );
        }
        check(forward!(clBuildProgram(program, count, devices, options, notify, data)))
    })
}

query!(clGetProgramInfo => |program: ProgramId, name, reply: Reply| {
    let source = (name == CL_PROGRAM_SOURCE).then(|| program.list(name));
    match source.and_then(|source| kernel::without_built_ins(&source.ok()?)) {
        Some(own) => reply.all(&own),
        None => reply.forward(program, name),
    }
});
