//! Platforms and devices.

use std::ffi::{CStr, c_void};
use std::fmt;
use std::ptr::{NonNull, null_mut};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use opencl_sys::*;

use super::{api, check};
use crate::sys::os::Address;
use crate::{Error, Result};

/// A kind of device to ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceType(pub cl_device_type);

impl DeviceType {
    /// Each platform's default device.
    pub const DEFAULT: Self = Self(CL_DEVICE_TYPE_DEFAULT);
    /// Host processors.
    pub const CPU: Self = Self(CL_DEVICE_TYPE_CPU);
    /// Graphics processors.
    pub const GPU: Self = Self(CL_DEVICE_TYPE_GPU);
    /// Dedicated accelerators.
    pub const ACCELERATOR: Self = Self(CL_DEVICE_TYPE_ACCELERATOR);
    /// Devices that run only built-in kernels.
    pub const CUSTOM: Self = Self(CL_DEVICE_TYPE_CUSTOM);
    /// Every device but the custom ones.
    pub const ALL: Self = Self(CL_DEVICE_TYPE_ALL);
}

const TYPES: [(&str, DeviceType); 6] = [
    ("default", DeviceType::DEFAULT),
    ("cpu", DeviceType::CPU),
    ("gpu", DeviceType::GPU),
    ("accelerator", DeviceType::ACCELERATOR),
    ("custom", DeviceType::CUSTOM),
    ("all", DeviceType::ALL),
];

/// Reads `gpu` or `CL_DEVICE_TYPE_GPU` and their kin, in any letter case.
impl FromStr for DeviceType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let word = lower.strip_prefix("cl_device_type_").unwrap_or(&lower);
        TYPES.iter().find(|(name, _)| *name == word).map(|&(_, kind)| kind).ok_or_else(|| {
            let names = TYPES.map(|(name, _)| name).join(", ");
            Error::invalid(format!("{text} is not a device type: those are {names}"))
        })
    }
}

impl fmt::Display for DeviceType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A device may report the default bit beside its real type.
        let real = Self(self.0 & !Self::DEFAULT.0);
        match TYPES.iter().find(|(_, kind)| kind == self || *kind == real) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{:#x}", self.0),
        }
    }
}

/// One installed OpenCL driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform(cl_platform_id);

/// An OpenCL device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device(cl_device_id);

// SAFETY: any thread may query a platform.
unsafe impl Send for Platform {}
// SAFETY: as for `Send`.
unsafe impl Sync for Platform {}
// SAFETY: any thread may query a device.
unsafe impl Send for Device {}
// SAFETY: as for `Send`.
unsafe impl Sync for Device {}

/// The handles that `clGetPlatformIDs` or `clGetDeviceIDs` lists; `none` is its status for none.
#[track_caller]
fn list(
    call: &'static str,
    none: cl_int,
    get: impl Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int,
) -> Result<Vec<*mut c_void>> {
    let mut count = 0;
    let status = get(0, null_mut(), &mut count);
    if status == none || (status == CL_SUCCESS && count == 0) {
        return Ok(Vec::new());
    }
    check(call, status)?;
    if count > 1 << 16 {
        return Err(Error::bad_answer(call, format_args!("a count of {count}")));
    }
    let mut handles = vec![null_mut(); count as usize];
    check(call, get(count, handles.as_mut_ptr(), null_mut()))?;
    match handles.contains(&null_mut()) {
        true => Err(Error::bad_answer(call, "a null handle")),
        false => Ok(handles),
    }
}

impl Platform {
    /// The platforms, in the order that `CL_PLATFORM_INDEX` counts them.
    #[track_caller]
    pub fn all() -> Result<Vec<Self>> {
        let get = api::clGetPlatformIDs()?;
        // SAFETY: `list` passes room for `n` handles.
        let get = |n, handles, count| unsafe { get(n, handles, count) };
        let handles = list("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, get)?;
        Ok(handles.into_iter().map(Self).collect())
    }

    /// Wraps a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid platform.
    pub unsafe fn from_raw(raw: cl_platform_id) -> Self {
        Self(raw)
    }

    /// The `cl_platform_id`.
    pub fn raw(self) -> cl_platform_id {
        self.0
    }

    /// The devices of one type, in the order that `CL_DEVICE_INDEX` counts them.
    #[track_caller]
    pub fn devices(self, kind: DeviceType) -> Result<Vec<Device>> {
        // While PoCL 3.1 starts its devices for one thread, it tells any other that it has none.
        static LISTING: Mutex<()> = Mutex::new(());
        let _alone = LISTING.lock().unwrap_or_else(PoisonError::into_inner);
        let get = api::clGetDeviceIDs()?;
        // SAFETY: the platform is valid, and `list` passes room for `n` handles.
        let get = |n, handles, count| unsafe { get(self.0, kind.0, n, handles, count) };
        Ok(list("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, get)?.into_iter().map(Device).collect())
    }

    /// A string property, such as `CL_PLATFORM_VERSION`.
    #[track_caller]
    pub fn text(self, property: cl_platform_info) -> Result<String> {
        let get = api::clGetPlatformInfo()?;
        // SAFETY: the platform is valid, and `query_text` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query_text("clGetPlatformInfo", get)
    }

    /// `CL_PLATFORM_NAME`.
    #[track_caller]
    pub fn name(self) -> Result<String> {
        self.text(CL_PLATFORM_NAME)
    }

    /// The address of an extension's function, if the platform has it.
    pub fn extension_function(self, name: &CStr) -> Result<Option<Address>> {
        let find = api::clGetExtensionFunctionAddressForPlatform()?;
        // SAFETY: the platform is valid, and the name ends in a NUL.
        Ok(NonNull::new(unsafe { find(self.0, name.as_ptr()) }))
    }

    /// The address of any OpenCL function, for calls of your own: the platform's, or else the loader's,
    /// through which alone some drivers offer those of an extension.
    #[track_caller]
    pub fn function(self, name: &CStr) -> Result<Address> {
        self.extension_function(name)?.map_or_else(|| api::address(name), Ok)
    }
}

impl Device {
    /// Wraps a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid device for as long as the result is used.
    pub unsafe fn from_raw(raw: cl_device_id) -> Self {
        Self(raw)
    }

    /// The `cl_device_id`.
    pub fn raw(self) -> cl_device_id {
        self.0
    }

    /// A property of fixed size, such as `CL_DEVICE_IMAGE_SUPPORT` as a `u32`.
    #[track_caller]
    pub fn value<T: Pod>(self, property: cl_device_info) -> Result<T> {
        let get = api::clGetDeviceInfo()?;
        // SAFETY: the device is valid, and `query_value` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query_value("clGetDeviceInfo", get)
    }

    /// An array property, such as `CL_DEVICE_MAX_WORK_ITEM_SIZES`.
    #[track_caller]
    pub fn values<T: Pod>(self, property: cl_device_info) -> Result<Vec<T>> {
        let get = api::clGetDeviceInfo()?;
        // SAFETY: the device is valid, and `query` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query("clGetDeviceInfo", get)
    }

    /// A string property, such as `CL_DEVICE_VERSION`.
    #[track_caller]
    pub fn text(self, property: cl_device_info) -> Result<String> {
        let get = api::clGetDeviceInfo()?;
        // SAFETY: the device is valid, and `query_text` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query_text("clGetDeviceInfo", get)
    }

    /// `CL_DEVICE_NAME`.
    #[track_caller]
    pub fn name(self) -> Result<String> {
        self.text(CL_DEVICE_NAME)
    }

    /// The platform that the device belongs to.
    #[track_caller]
    pub fn platform(self) -> Result<Platform> {
        let address = self.value::<usize>(CL_DEVICE_PLATFORM)?;
        Ok(Platform(std::ptr::with_exposed_provenance_mut(address)))
    }

    /// Whether it runs on the host's processor. The layer may list such a device as a GPU.
    #[track_caller]
    pub fn is_cpu(self) -> Result<bool> {
        Ok(self.value::<cl_device_type>(CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_CPU != 0)
    }

    /// Whether the device lists an extension.
    #[track_caller]
    pub fn has_extension(self, name: &str) -> Result<bool> {
        Ok(self.text(CL_DEVICE_EXTENSIONS)?.split_whitespace().any(|listed| listed == name))
    }
}
