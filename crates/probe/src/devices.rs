//! The OpenCL devices, as one process sees them.

use clgl_helpers::Result;
use clgl_helpers::opencl::{Choice, DeviceType, Platform};
use clgl_helpers::sharing::Provider;
use clgl_runner::Sharing;
use opencl_sys::{CL_DEVICE_TYPE, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
use serde::{Deserialize, Serialize};

/// One device.
#[derive(Serialize, Deserialize)]
pub struct Device {
    pub platform_index: usize,
    pub device_index: usize,
    pub platform: String,
    pub name: String,
    pub device_type: String,
    pub version: String,
    pub driver_version: String,
    /// Whether the `CL_*` variables allow it.
    pub chosen: bool,
    pub sharing: Sharing,
}

impl Device {
    /// Whose sharing it lists.
    pub fn provider(&self) -> Provider {
        match self.sharing {
            Sharing::Native => Provider::Driver,
            Sharing::Emulated => Provider::Layer,
            Sharing::Unavailable => Provider::Nobody,
        }
    }
}

/// Every device of every platform; at least one is chosen.
pub fn list() -> Result<Vec<Device>> {
    let chosen = Choice::from_env()?.devices()?;
    let mut devices = Vec::new();
    for (platform_index, platform) in Platform::all()?.into_iter().enumerate() {
        for (device_index, device) in platform.devices(DeviceType::ALL)?.into_iter().enumerate() {
            let sharing = match Provider::of(device)? {
                Provider::Driver => Sharing::Native,
                Provider::Layer => Sharing::Emulated,
                Provider::Nobody => Sharing::Unavailable,
            };
            devices.push(Device {
                platform_index,
                device_index,
                platform: platform.name()?,
                name: device.name()?,
                device_type: DeviceType(device.value(CL_DEVICE_TYPE)?).to_string(),
                version: device.text(CL_DEVICE_VERSION)?,
                driver_version: device.text(CL_DRIVER_VERSION)?,
                chosen: chosen.contains(&device),
                sharing,
            });
        }
    }
    Ok(devices)
}

/// The device that a suite will take: the first chosen one that shares, else the first chosen one.
pub fn preferred(devices: &[Device]) -> Option<&Device> {
    let chosen = devices.iter().filter(|device| device.chosen);
    chosen.min_by_key(|device| device.sharing == Sharing::Unavailable)
}
