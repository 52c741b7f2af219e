//! What a device is and has. Every handle that C passes is null or valid.

use std::ffi::{CString, c_char, c_int};
use std::fmt;
use std::ptr::null_mut;

use clgl_core::log;
use clgl_core::sys::cl::api;
use clgl_helpers::opencl::{Device, DeviceType, Platform};
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, required, to_malloc};
use opencl_sys::*;

use crate::status::{logged, status};

/// `Version`: major and minor.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// The first number in a string such as `OpenCL C 1.2 PoCL`.
    fn find(text: &str) -> Result<Self> {
        let read = |word: &str| {
            let mut numbers = word.split(|c: char| !c.is_ascii_digit()).map(str::parse);
            Some(Self(numbers.next()?.ok()?, numbers.next()?.ok()?))
        };
        let found = text.split_whitespace().find_map(read);
        found.ok_or_else(|| Error::invalid(format!("there is no OpenCL version in '{text}'")))
    }

    fn unpack(packed: cl_version) -> Self {
        Self(packed >> 22, packed >> 12 & 0x3ff)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// A `cl_device_id` argument: null or valid, by the contract of every exported function.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct DeviceArgument(cl_device_id);

impl DeviceArgument {
    pub fn get(self) -> Device {
        // SAFETY: only C makes values of this type, and OpenCL answers a null handle with an error.
        unsafe { Device::from_raw(self.0) }
    }
}

/// A `cl_context` argument, under the same contract.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ContextArgument(cl_context);

impl ContextArgument {
    pub fn raw(self) -> cl_context {
        self.0
    }

    pub fn devices(self) -> Result<Vec<Device>> {
        let get = api::clGetContextInfo()?;
        // SAFETY: the context is null or valid, and `query` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, CL_CONTEXT_DEVICES, n, value, size) };
        let handles = api::query::<usize>("clGetContextInfo", get)?;
        Ok(handles.into_iter().map(|handle| DeviceArgument(handle as _).get()).collect())
    }
}

pub fn version(device: Device) -> Result<Version> {
    Version::find(&device.text(CL_DEVICE_VERSION)?)
}

pub fn is_embedded(device: Device) -> Result<bool> {
    Ok(device.text(CL_DEVICE_PROFILE)? == "EMBEDDED_PROFILE")
}

/// A list of `cl_name_version`; empty before OpenCL 3.0, unless the device has the query anyway.
fn named_versions(device: Device, property: cl_device_info) -> Result<Vec<(String, cl_version)>> {
    let entries = match device.values::<[u32; 17]>(property) {
        Err(_) if version(device)? < Version(3, 0) => Vec::new(),
        entries => entries?,
    };
    let read = |[version, name @ ..]: [u32; 17]| {
        let name = bytemuck::cast_slice::<_, u8>(&name).split(|&byte| byte == 0).next();
        (String::from_utf8_lossy(name.unwrap_or_default()).into_owned(), version)
    };
    Ok(entries.into_iter().map(read).collect())
}

/// The newest OpenCL C that keeps everything of the older ones.
fn c_version(device: Device) -> Result<Version> {
    match version(device)? {
        first @ Version(1, 0) => Ok(first),
        _ => Version::find(&device.text(CL_DEVICE_OPENCL_C_VERSION)?),
    }
}

fn c_versions(device: Device) -> Result<Vec<Version>> {
    let listed = named_versions(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS)?;
    let listed = listed.into_iter().map(|(_, packed)| Version::unpack(packed));
    Ok(listed.chain([c_version(device)?]).collect())
}

fn latest_c_version(device: Device) -> Result<Version> {
    Ok(c_versions(device)?.into_iter().max().unwrap_or_default())
}

/// The newest OpenCL C that all devices of a context have. Neither of 2 and 3 includes the other.
pub fn common_c_version(context: ContextArgument) -> Result<Version> {
    let latest =
        context.devices()?.into_iter().map(latest_c_version).collect::<Result<Vec<_>>>()?;
    let has = |major| latest.iter().any(|version| version.0 == major);
    let least = latest.iter().min().copied().unwrap_or_default();
    Ok(if has(2) && has(3) { least.min(Version(1, 2)) } else { least })
}

pub fn print_header(device: Device) -> Result<()> {
    let (name, vendor) = (device.name()?, device.text(CL_DEVICE_VENDOR)?);
    let (version, language) =
        (device.text(CL_DEVICE_VERSION)?, device.text(CL_DEVICE_OPENCL_C_VERSION)?);
    log!(
        "Compute Device Name = {name}, Compute Device Vendor = {vendor}, \
         Compute Device Version = {version}, CL C Version = {language}"
    );
    Ok(())
}

fn text_to_c(text: String) -> Result<*mut c_char> {
    Ok(to_malloc(CString::new(text).unwrap_or_default().as_bytes_with_nul())?.cast())
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_device_text(
    device: DeviceArgument,
    property: cl_device_info,
) -> *mut c_char {
    attempt("get_device_info_string", null_mut(), || text_to_c(device.get().text(property)?))
}

/// # Safety
/// `platform` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_platform_text(
    platform: cl_platform_id,
    property: cl_platform_info,
) -> *mut c_char {
    // SAFETY: passed on to the caller.
    let platform = unsafe { Platform::from_raw(platform) };
    attempt("get_platform_info_string", null_mut(), || text_to_c(platform.text(property)?))
}

/// A property of 64 bits, divided.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_device_size(
    device: DeviceArgument,
    property: cl_device_info,
    divisor: u32,
) -> u64 {
    attempt("get_device_info", 0, || {
        let size = match property {
            CL_DEVICE_MAX_PARAMETER_SIZE => device.get().value::<usize>(property)? as u64,
            _ => device.get().value(property)?,
        };
        size.checked_div(divisor.into()).ok_or_else(|| Error::invalid("the divisor is 0"))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_platform(device: DeviceArgument) -> cl_platform_id {
    attempt("getPlatformFromDevice", null_mut(), || Ok(device.get().platform()?.raw()))
}

/// # Safety
/// Each string is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_lists(list: *const c_char, word: *const c_char) -> bool {
    attempt("is_extension_available", false, || {
        // SAFETY: passed on to the caller.
        let (list, word) = unsafe { (required(list, "the list")?, required(word, "the name")?) };
        Ok(list.to_bytes().split(u8::is_ascii_whitespace).any(|listed| listed == word.to_bytes()))
    })
}

/// The version of `name` in a list of `cl_name_version`, or -1.
///
/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_named_version(
    device: DeviceArgument,
    list: cl_device_info,
    name: *const c_char,
) -> i64 {
    attempt("get_extension_version", -1, || {
        // SAFETY: passed on to the caller.
        let name = unsafe { required(name, "the name") }?.to_string_lossy();
        let found =
            named_versions(device.get(), list)?.into_iter().find(|(listed, _)| *listed == name);
        Ok(found.map_or(-1, |(_, version)| version.into()))
    })
}

/// The version that `CL_PLATFORM_VERSION`'s or `CL_DEVICE_VERSION`'s string has.
///
/// # Safety
/// `text` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_version_in(text: *const c_char) -> Version {
    // SAFETY: passed on to the caller.
    let text = unsafe { required(text, "the version") };
    attempt("get_device_cl_version", Version(0, 0), || Version::find(&text?.to_string_lossy()))
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_c_version(device: DeviceArgument, latest: bool) -> Version {
    let ask = if latest { latest_c_version } else { c_version };
    attempt("get_device_cl_c_version", Version(0, 0), || ask(device.get()))
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_common_c_version(context: ContextArgument) -> Version {
    attempt("get_max_OpenCL_C_for_context", Version(0, 0), || common_c_version(context))
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_has_c_version(device: DeviceArgument, major: u32, minor: u32) -> bool {
    let (device, wanted) = (device.get(), Version(major, minor));
    attempt("device_supports_cl_c_version", false, || {
        Ok(wanted <= c_version(device)? || c_versions(device)?.contains(&wanted))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_has_double(device: DeviceArgument) -> bool {
    let device = device.get();
    attempt("device_supports_double", false, || {
        Ok(device.has_extension("cl_khr_fp64")?
            || (version(device)? >= Version(1, 2)
                && device.value::<u64>(CL_DEVICE_DOUBLE_FP_CONFIG)? != 0))
    })
}

#[unsafe(export_name = "printDeviceHeader")]
extern "C" fn print_device_header(device: DeviceArgument) -> c_int {
    status("printDeviceHeader", || print_header(device.get()))
}

#[unsafe(export_name = "GetDeviceType")]
extern "C" fn device_type(device: DeviceArgument) -> cl_device_type {
    logged("GetDeviceType", !0, || device.get().value(CL_DEVICE_TYPE))
}

#[unsafe(export_name = "GetOpposingDevice")]
extern "C" fn opposing_device(device: DeviceArgument) -> cl_device_id {
    let device = device.get();
    logged("GetOpposingDevice", null_mut(), || {
        let all = device.platform()?.devices(DeviceType::ALL)?;
        Ok(all.into_iter().find(|&other| other != device).unwrap_or(device).raw())
    })
}

#[unsafe(export_name = "checkDeviceForQueueSupport")]
extern "C" fn has_queue_property(
    device: DeviceArgument,
    property: cl_command_queue_properties,
) -> c_int {
    logged("checkDeviceForQueueSupport", 0, || {
        Ok((device.get().value::<u64>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)? & property != 0).into())
    })
}

#[unsafe(no_mangle)]
extern "C" fn get_min_alignment(context: ContextArgument) -> usize {
    logged("get_min_alignment", 0, || {
        context.devices()?.into_iter().try_fold(0, |bytes: usize, device| {
            Ok(bytes.max(device.value::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn get_default_rounding_mode(
    device: DeviceArgument,
    property: cl_device_info,
) -> cl_device_fp_config {
    logged("get_default_rounding_mode", 0, || {
        let modes: cl_device_fp_config = device.get().value(property)?;
        if modes & CL_FP_ROUND_TO_NEAREST != 0 {
            Ok(CL_FP_ROUND_TO_NEAREST)
        } else if modes & CL_FP_ROUND_TO_ZERO != 0 && is_embedded(device.get())? {
            Ok(CL_FP_ROUND_TO_ZERO)
        } else {
            Err(Error::invalid("the device lacks the rounding mode that its profile requires"))
        }
    })
}
