//! Which devices the layer serves, and the extensions that they gain.

use std::sync::{LazyLock, Once};

use clgl_core::provider::{EMULATED_EGL_IMAGE, EMULATED_EXTENSION, Mode, Provider};
use clgl_core::settings;
use opencl_sys::*;

use crate::handle::{DeviceId, Handle, PlatformId};
use crate::quirks::Quirks;

pub const SHARING: &str = "cl_khr_gl_sharing";
const EVENT: &str = "cl_khr_gl_event";
const DEPTH: &str = "cl_khr_gl_depth_images";
const MULTISAMPLE: &str = "cl_khr_gl_msaa_sharing";
pub const EGL_IMAGE: &str = "cl_khr_egl_image";
pub const EGL_EVENT: &str = "cl_khr_egl_event";
/// Each EGL extension, and the one that tells that it is emulated.
const EGL: [[&str; 2]; 2] =
    [[EGL_IMAGE, EMULATED_EGL_IMAGE], [EGL_EVENT, "cl_clgl_emulated_egl_event"]];

/// `CLGL_SHARING`. Whoever loads the layer has chosen emulation, so unset it means `auto`.
pub fn mode() -> Mode {
    static MODE: LazyLock<Mode> = LazyLock::new(|| {
        let read = |_| Mode::from_env().inspect_err(|it| say!("ignoring {}", it.message())).ok();
        settings::text("CLGL_SHARING").and_then(read).unwrap_or(Mode::Auto)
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

fn text(device: DeviceId, name: cl_uint) -> String {
    device.text(name).unwrap_or_default()
}

pub fn has(device: DeviceId, extension: &str) -> bool {
    text(device, CL_DEVICE_EXTENSIONS).split_whitespace().any(|name| name == extension)
}

pub fn name(device: DeviceId) -> String {
    text(device, CL_DEVICE_NAME)
}

fn is_true(device: DeviceId, name: cl_uint) -> bool {
    device.info(name).is_ok_and(|it: cl_bool| it != 0)
}

/// The layer needs the markers and images of OpenCL 1.2.
fn is_recent(device: DeviceId) -> bool {
    text(device, CL_DEVICE_VERSION).strip_prefix("OpenCL ").is_some_and(|number| number >= "1.2")
}

/// Whether the layer shares with GL for this device.
pub fn is_emulated(device: DeviceId) -> bool {
    let provider = Provider::listed_in(&text(device, CL_DEVICE_EXTENSIONS));
    is_recent(device) && mode().emulates_on(provider, device.is_cpu())
}

/// Whether the layer gives this device an EGL extension. It never replaces the driver's.
pub fn gains(device: DeviceId, extension: &str) -> bool {
    mode().emulates_on(Provider::Nobody, device.is_cpu())
        && is_recent(device)
        && is_true(device, CL_DEVICE_IMAGE_SUPPORT)
        && !has(device, extension)
}

pub fn gains_egl(device: DeviceId) -> bool {
    EGL.iter().any(|[extension, _]| gains(device, extension))
}

/// Whether the driver's own sharing is what the application sees.
pub fn is_native(device: DeviceId) -> bool {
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
    pub fn of(devices: &[DeviceId]) -> Self {
        let all = |test: &dyn Fn(DeviceId) -> bool| {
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

fn takes_built_ins(device: DeviceId) -> bool {
    Quirks::of(device).takes_built_ins
        && is_emulated(device)
        && is_true(device, CL_DEVICE_IMAGE_SUPPORT)
        && is_true(device, CL_DEVICE_COMPILER_AVAILABLE)
}

/// The type that `CLGL_SHARING_AS_GPU` gives a device, if that is not its own.
pub fn presented_type(device: DeviceId) -> Option<cl_device_type> {
    static ANNOUNCED: Once = Once::new();
    let real = shows_as_gpu().then(|| device.real_type())?;
    (real & CL_DEVICE_TYPE_GPU == 0 && is_emulated(device)).then(|| {
        ANNOUNCED.call_once(|| say!("presenting {} as a GPU", name(device)));
        CL_DEVICE_TYPE_GPU | real & CL_DEVICE_TYPE_DEFAULT
    })
}

/// A platform's devices of one type, as the application sees them.
pub fn presented(platform: PlatformId, kind: cl_device_type) -> Vec<DeviceId> {
    let real = platform.devices(kind);
    if !shows_as_gpu() || kind == CL_DEVICE_TYPE_ALL {
        return real;
    }
    let default = platform.devices(CL_DEVICE_TYPE_DEFAULT);
    let is_wanted = |device: &DeviceId| match presented_type(*device) {
        Some(_) => {
            kind & CL_DEVICE_TYPE_GPU != 0
                || kind & CL_DEVICE_TYPE_DEFAULT != 0 && default.contains(device)
        }
        None => real.contains(device),
    };
    platform.devices(CL_DEVICE_TYPE_ALL).into_iter().filter(is_wanted).collect()
}

/// The GL extensions that all of `devices` have through the layer, or `None` to leave a list alone.
pub fn gained_gl_extensions(devices: &[DeviceId]) -> Option<Vec<&'static str>> {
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

/// The EGL extensions that all of `devices` have, some of them through the layer.
pub fn gained_egl_extensions(devices: &[DeviceId]) -> impl Iterator<Item = &'static str> {
    let is_gained = |&[name, _]: &[&str; 2]| {
        devices.iter().any(|&it| gains(it, name))
            && devices.iter().all(|&it| gains(it, name) || has(it, name))
    };
    EGL.into_iter().filter(is_gained).flatten()
}
