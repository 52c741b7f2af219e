//! Depth-stencil images on a device with depth images of its own. There they are `CL_DEPTH`,
//! `CL_FLOAT` ones, and nothing in the image can tell a kernel otherwise. So a kernel that asks for
//! formats, and is given such an image, runs from a second build of its program that has the answers.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr::{null, null_mut};

use clgl_core::format::CL_DEPTH_STENCIL;
use opencl_sys::*;

use super::source::{names_any, split_mark, with_built_ins, without_built_ins};
use crate::device::{Depth, ImageSupport};
use crate::driver;
use crate::handle::{ContextId, DeviceId, Handle, KernelId, ProgramId};
use crate::report::{Result, check};

const QUERIES: [&str; 2] = ["get_image_channel_order", "get_image_channel_data_type"];

/// The channel type of each depth-stencil argument, by its index.
type Stencils = BTreeMap<cl_uint, cl_channel_type>;

/// The arguments of one kernel of the application's, and the kernels that stand in for it.
pub struct Variants {
    images: ImageSupport,
    /// The size and the bytes of each.
    arguments: BTreeMap<cl_uint, (usize, Option<Vec<u8>>)>,
    /// By the macros that they were built with. `None` for one that cannot be had.
    built: BTreeMap<String, Option<Kernel>>,
}

/// A clone of a kernel may be in use on another thread, so it gets variants of its own.
impl Clone for Variants {
    fn clone(&self) -> Self {
        Self { images: self.images, arguments: self.arguments.clone(), built: BTreeMap::new() }
    }
}

struct Kernel(KernelId);

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: our own reference.
        unsafe { next!(clReleaseKernel)(self.0.raw()) };
    }
}

impl Variants {
    /// `None` for a kernel that can never need one.
    pub fn of(kernel: KernelId, images: ImageSupport) -> Option<Self> {
        (images.depth == Depth::Devices).then_some(())?;
        let source =
            kernel.info::<ProgramId>(CL_KERNEL_PROGRAM).ok()?.list(CL_PROGRAM_SOURCE).ok()?;
        let asks = names_any(&without_built_ins(&source).unwrap_or(source), &QUERIES);
        asks.then(|| Self { images, arguments: BTreeMap::new(), built: BTreeMap::new() })
    }

    pub fn note_argument(&mut self, index: cl_uint, size: usize, bytes: Option<Vec<u8>>) {
        self.arguments.insert(index, (size, bytes));
    }

    /// The kernel to launch, with the arguments of `kernel`.
    pub fn choose(&mut self, kernel: KernelId, stencils: &Stencils) -> KernelId {
        let Some(&first) = stencils.values().next() else { return kernel };
        let name = |&index| Some((kernel.parameter(index, CL_KERNEL_ARG_NAME)?, index));
        let named = self.arguments.keys().filter_map(name);
        let types: Vec<_> = named.map(|(name, it)| (name, stencils.get(&it).copied())).collect();
        let variant = self.built.entry(macros(&types, first)).or_insert_with_key(|macros| {
            let subject = "a kernel sees a depth-stencil image as plain depth";
            let built = build(kernel, macros, self.images, self.arguments.len());
            built.map_err(|it| it.or_because("its program failed to build").logged(subject)).ok()
        });
        let Some(&Kernel(variant)) = variant.as_ref() else { return kernel };
        let set = |(&index, (size, bytes)): (_, &(_, Option<Vec<u8>>))| {
            let value = bytes.as_ref().map_or(null(), |bytes| bytes.as_ptr().cast());
            // SAFETY: a value that the driver has taken for the same parameter.
            unsafe { next!(clSetKernelArg)(variant.raw(), index, *size, value) == CL_SUCCESS }
        };
        if self.arguments.iter().all(set) { variant } else { kernel }
    }
}

/// Redefines both queries. An image is known by the name of its parameter, and has that one's
/// type in `types`, or no stencil. A float depth image of any other name has the type `otherwise`.
fn macros(types: &[(String, Option<cl_channel_type>)], otherwise: cl_channel_type) -> String {
    let case = |(name, ty): &(String, Option<_>)| {
        let letter = |(at, byte)| format!(" && text[{at} % sizeof(text)] == {}", byte as i8);
        let letters: String = name.bytes().enumerate().map(letter).collect();
        format!("sizeof(text) == {}{letters} ? {} : ", name.len() + 1, ty.unwrap_or(0))
    };
    let (cases, [order, ty]) = (types.iter().map(case).collect::<String>(), QUERIES);
    format!(
        "#define CLGL_STENCIL(text) ({cases}{otherwise})\n\
         #define CLGL_HAS_STENCIL(image, text) \
         (({order})(image) == CLK_DEPTH && ({ty})(image) == CLK_FLOAT && CLGL_STENCIL(text) != 0)\n\
         #define {order}(image) \
         (CLGL_HAS_STENCIL(image, #image) ? {CL_DEPTH_STENCIL} : ({order})(image))\n\
         #define {ty}(image) \
         (CLGL_HAS_STENCIL(image, #image) ? CLGL_STENCIL(#image) : ({ty})(image))\n\
         #line 1\n"
    )
}

/// `kernel`, of whose arguments `known` have come through the layer, with `macros` before its source.
fn build(kernel: KernelId, macros: &str, images: ImageSupport, known: usize) -> Result<Kernel> {
    let program: ProgramId = kernel.info(CL_KERNEL_PROGRAM)?;
    let devices: Vec<DeviceId> = program.list(CL_PROGRAM_DEVICES)?;
    if kernel.info::<cl_uint>(CL_KERNEL_NUM_ARGS)? as usize != known
        || devices.iter().any(|&device| program.global_bytes(device) > 0)
    {
        refuse!(CL_INVALID_OPERATION, "it has SVM arguments or global variables");
    }
    let whole = program.list(CL_PROGRAM_SOURCE)?;
    let own = without_built_ins(&whole);
    let (mark, text) = split_mark(own.as_ref().unwrap_or(&whole));
    let source = [mark, macros.as_bytes(), text, &[0]].concat();
    let source = if own.is_some() { with_built_ins(&source, images) } else { source };
    let options = [program.build_options(devices[0])?, vec![0]].concat();
    let name = CString::new(kernel.text(CL_KERNEL_FUNCTION_NAME)?).unwrap_or_default();
    let context: ContextId = program.info(CL_PROGRAM_CONTEXT)?;
    // SAFETY: the three strings are terminated, and the kernel keeps the program that we let go.
    unsafe {
        let create = next!(clCreateProgramWithSource);
        let second: cl_program = driver::create(|code| {
            create(context.raw(), 1, &mut source.as_ptr().cast(), null(), code)
        })?;
        let options = options.as_ptr().cast();
        let made = check(next!(clBuildProgram)(second, 0, null(), options, None, null_mut()))
            .and_then(|()| driver::create(|it| next!(clCreateKernel)(second, name.as_ptr(), it)));
        next!(clReleaseProgram)(second);
        made.map(Kernel)
    }
}
