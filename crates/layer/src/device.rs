//! Which devices the layer serves, and the extensions that they gain.

use std::sync::{LazyLock, Once};

use clgl_core::provider::{EMULATED_EXTENSION, Mode, Provider};
use clgl_core::settings;
use opencl_sys::*;

use crate::driver::{self, Handle};
use crate::report::Result;

const SHARING: &str = "cl_khr_gl_sharing";
const EVENT: &str = "cl_khr_gl_event";
const DEPTH: &str = "cl_khr_gl_depth_images";
const MULTISAMPLE: &str = "cl_khr_gl_msaa_sharing";

/// `CLGL_SHARING`.
pub fn mode() -> Mode {
    static MODE: LazyLock<Mode> = LazyLock::new(|| {
        Mode::from_env()
            .inspect_err(|error| say!("ignoring {}", error.message()))
            .unwrap_or_default()
    });
    *MODE
}

/// Whether we offer `cl_khr_gl_event`, whose promise makes some releases wait.
pub fn offers_gl_event() -> bool {
    static OFFERED: LazyLock<bool> = LazyLock::new(|| !settings::flag("CLGL_SHARING_NO_GL_EVENT"));
    *OFFERED
}

/// `CLGL_SHARING_AS_GPU`.
pub fn shows_as_gpu() -> bool {
    static AS_GPU: LazyLock<bool> = LazyLock::new(|| settings::flag("CLGL_SHARING_AS_GPU"));
    *AS_GPU
}

/// Whether an extension of the driver's belongs to its own GL sharing, which emulation hides.
/// NVIDIA lists `cl_khr_gl_event` even where it cannot share.
pub fn is_gl_extension(name: &[u8]) -> bool {
    name.starts_with(b"cl_khr_gl_")
}

fn text(device: Handle, name: cl_uint) -> String {
    driver::text(next!(clGetDeviceInfo), device, name).unwrap_or_default()
}

fn has(device: Handle, extension: &str) -> bool {
    text(device, CL_DEVICE_EXTENSIONS).split_whitespace().any(|name| name == extension)
}

pub fn name(device: Handle) -> String {
    text(device, CL_DEVICE_NAME)
}

/// Whether the layer shares for this device. It needs the markers and images of OpenCL 1.2.
pub fn is_emulated(device: Handle) -> bool {
    let version = text(device, CL_DEVICE_VERSION);
    let recent = version.strip_prefix("OpenCL ").is_some_and(|number| number >= "1.2");
    recent && mode().emulates_on(Provider::listed_in(&text(device, CL_DEVICE_EXTENSIONS)), true)
}

/// Whether the driver's own sharing is what the application sees.
pub fn is_native(device: Handle) -> bool {
    has(device, SHARING) && !is_emulated(device)
}

/// Where the depth images of a context come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Missing,
    Devices,
    /// Colour images, and built-in functions of the layer's own.
    Layer,
}

/// The kinds of image that all of some devices have through the layer.
#[derive(Clone, Copy)]
pub struct ImageSupport {
    pub depth: Depth,
    pub multisample: bool,
}

impl ImageSupport {
    pub fn of(devices: &[Handle]) -> Self {
        let all = |test: &dyn Fn(Handle) -> bool| {
            !devices.is_empty() && devices.iter().all(|&it| test(it))
        };
        let has_depth = |device| has(device, "cl_khr_depth_images");
        let depth = match all(&has_depth) {
            true => Depth::Devices,
            false if all(&|device| !has_depth(device) && takes_built_ins(device)) => Depth::Layer,
            false => Depth::Missing,
        };
        Self { depth, multisample: depth != Depth::Missing && all(&takes_built_ins) }
    }
}

/// Whether the built-in functions in `kernel` are known to work with the device's compiler. Trying
/// them would cost every program that asks for the extensions a build, and any crash of the compiler.
fn takes_built_ins(device: Handle) -> bool {
    let is_true =
        |name| driver::info(next!(clGetDeviceInfo), device, name).is_ok_and(|it: cl_bool| it != 0);
    let is_known = match platform_name(device).as_str() {
        "Portable Computing Language" | "Intel(R) OpenCL" => {
            real_type(device) & CL_DEVICE_TYPE_CPU != 0
        }
        "NVIDIA CUDA" => true,
        // Later versions of LLVM cannot cast between SPIR-V's image types.
        "rusticl" => text(device, CL_DRIVER_VERSION).starts_with("22."),
        _ => false,
    };
    is_known
        && is_emulated(device)
        && is_true(CL_DEVICE_IMAGE_SUPPORT)
        && is_true(CL_DEVICE_COMPILER_AVAILABLE)
}

fn platform_name(device: Handle) -> String {
    driver::info(next!(clGetDeviceInfo), device, CL_DEVICE_PLATFORM)
        .and_then(|platform| driver::text(next!(clGetPlatformInfo), platform, CL_PLATFORM_NAME))
        .unwrap_or_default()
}

pub fn has_intels_runtime(device: Handle) -> bool {
    platform_name(device).starts_with("Intel(R) ")
}

pub fn has_rusticl(device: Handle) -> bool {
    platform_name(device) == "rusticl"
}

fn real_type(device: Handle) -> cl_device_type {
    driver::info(next!(clGetDeviceInfo), device, CL_DEVICE_TYPE).unwrap_or(0)
}

/// The type that `CLGL_SHARING_AS_GPU` gives a device, if that is not its own.
pub fn presented_type(device: Handle) -> Option<cl_device_type> {
    static ANNOUNCED: Once = Once::new();
    let real = shows_as_gpu().then(|| real_type(device))?;
    (real & CL_DEVICE_TYPE_GPU == 0 && is_emulated(device)).then(|| {
        ANNOUNCED.call_once(|| say!("presenting {} as a GPU", name(device)));
        CL_DEVICE_TYPE_GPU | real & CL_DEVICE_TYPE_DEFAULT
    })
}

/// A platform's devices of one type, as the application sees them.
pub fn presented(platform: Handle, kind: cl_device_type) -> Vec<Handle> {
    let real = of_platform(platform, kind);
    if !shows_as_gpu() || kind == CL_DEVICE_TYPE_ALL {
        return real;
    }
    let default = of_platform(platform, CL_DEVICE_TYPE_DEFAULT);
    let is_wanted = |device: &Handle| match presented_type(*device) {
        Some(_) => {
            kind & CL_DEVICE_TYPE_GPU != 0
                || kind & CL_DEVICE_TYPE_DEFAULT != 0 && default.contains(device)
        }
        None => real.contains(device),
    };
    of_platform(platform, CL_DEVICE_TYPE_ALL).into_iter().filter(is_wanted).collect()
}

pub fn has_nvidias_driver(device: Handle) -> bool {
    text(device, CL_DEVICE_VERSION).split_whitespace().nth(2) == Some("CUDA")
}

/// The GL extensions that all of `devices` have through the layer, or `None` to leave a list alone.
pub fn gained_extensions(devices: &[Handle]) -> Option<Vec<&'static str>> {
    if !devices.iter().any(|&device| is_emulated(device)) {
        return None;
    }
    let offers = |device, name| match name {
        _ if !is_emulated(device) => has(device, name),
        EVENT => offers_gl_event(),
        DEPTH => ImageSupport::of(&[device]).depth != Depth::Missing,
        MULTISAMPLE => ImageSupport::of(&[device]).multisample,
        _ => true,
    };
    let names = [SHARING, EVENT, DEPTH, MULTISAMPLE, EMULATED_EXTENSION].into_iter();
    Some(names.filter(|name| devices.iter().all(|&device| offers(device, name))).collect())
}

/// A platform's devices of one real type.
pub fn of_platform(platform: Handle, kind: cl_device_type) -> Vec<Handle> {
    // SAFETY: `enumerate` passes an array of the capacity that it names.
    driver::enumerate(|capacity, devices: *mut Handle, count| unsafe {
        next!(clGetDeviceIDs)(platform.raw(), kind, capacity, devices.cast(), count)
    })
    .unwrap_or_default()
}

pub fn platforms() -> Vec<Handle> {
    // SAFETY: `enumerate` passes an array of the capacity that it names.
    driver::enumerate(|capacity, platforms: *mut Handle, count| unsafe {
        next!(clGetPlatformIDs)(capacity, platforms.cast(), count)
    })
    .unwrap_or_default()
}

pub fn of_context(context: Handle) -> Result<Vec<Handle>> {
    driver::list(next!(clGetContextInfo), context, CL_CONTEXT_DEVICES)
}
