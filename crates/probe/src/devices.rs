//! The OpenCL devices, as one process sees them.

use std::collections::BTreeSet;

use clgl_helpers::Result;
use clgl_helpers::opencl::{self, Choice, DeviceType, Platform};
use clgl_helpers::sharing::Provider;
use clgl_runner::{Driver, Environment, Sharing};
use opencl_sys::{CL_DEVICE_EXTENSIONS, CL_DEVICE_TYPE, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
use serde::{Deserialize, Serialize};

/// One device.
#[derive(Clone, Serialize, Deserialize)]
pub struct Device {
    /// Its platform's place among the platforms.
    pub platform_index: usize,
    /// Its place among all of that platform's devices.
    pub device_index: usize,
    /// `CL_PLATFORM_NAME`.
    pub platform: String,
    /// `CL_DEVICE_NAME`.
    pub name: String,
    /// `cpu`, `gpu` and so on.
    pub device_type: String,
    /// `CL_DEVICE_VERSION`.
    pub version: String,
    /// `CL_DRIVER_VERSION`.
    pub driver_version: String,
    /// Whether the `CL_*` variables allow it.
    pub chosen: bool,
    /// Whose sharing it lists.
    pub sharing: Sharing,
    /// `CL_DEVICE_EXTENSIONS`.
    pub extensions: BTreeSet<String>,
}

impl Device {
    /// Whether it is a CPU.
    pub fn is_cpu(&self) -> bool {
        self.device_type.parse::<DeviceType>().is_ok_and(|kind| kind == DeviceType::CPU)
    }

    /// What a report records of it.
    pub fn environment(&self) -> Environment {
        let (platform, version) = (Some(self.platform.clone()), Some(self.driver_version.clone()));
        let driver =
            Driver { platform, version, gl_renderer: None, extensions: self.extensions.clone() };
        Environment {
            device: Some(self.name.clone()),
            sharing: Some(self.sharing),
            driver,
            date: None,
        }
    }

    /// Whose sharing it lists.
    pub fn provider(&self) -> Provider {
        match self.sharing {
            Sharing::Native => Provider::Driver,
            Sharing::Emulated => Provider::Layer,
            Sharing::Unavailable => Provider::Nobody,
        }
    }
}

/// What a report records of a device's driver, but for the GL renderer.
pub fn driver(device: opencl::Device) -> Result<Driver> {
    let extensions = device.text(CL_DEVICE_EXTENSIONS)?;
    Ok(Driver::new(device.platform()?.name()?, device.text(CL_DRIVER_VERSION)?, &extensions))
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
                extensions: driver(device)?.extensions,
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
