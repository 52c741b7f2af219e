//! Choosing a device as the OpenCL conformance suite does.

use clgl_core::settings;

use super::{Device, DeviceType, Platform};
use crate::{Error, Result};

/// Which device to use. A field that is `None` leaves that part open.
///
/// ```
/// let device = clgl_helpers::opencl::Choice::from_env()?.device()?;
/// println!("testing {}", device.name()?);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// The platform's place in [`Platform::all`].
    pub platform_index: Option<usize>,
    /// The device's place among the platform's devices of `device_type`.
    pub device_index: Option<usize>,
    /// The kind of device.
    pub device_type: Option<DeviceType>,
}

impl Choice {
    /// What `CL_PLATFORM_INDEX`, `CL_DEVICE_INDEX` and `CL_DEVICE_TYPE` ask for. A value that makes
    /// no sense is an error, since a guess would test the wrong device.
    #[track_caller]
    pub fn from_env() -> Result<Self> {
        let device_type = match settings::text("CL_DEVICE_TYPE").map(|text| text.parse()) {
            Some(Err::<_, Error>(error)) => {
                return Err(Error::invalid(format!("CL_DEVICE_TYPE: {}", error.message())));
            }
            parsed => parsed.transpose()?,
        };
        let (platform_index, device_index) =
            (index("CL_PLATFORM_INDEX")?, index("CL_DEVICE_INDEX")?);
        Ok(Self { platform_index, device_index, device_type })
    }

    /// The first device that fits. With an index, that is the conformance suite's choice.
    #[track_caller]
    pub fn device(self) -> Result<Device> {
        Ok(self.devices()?[0])
    }

    /// The first device that fits and lists `cl_khr_gl_sharing`. If there is none, the error is
    /// [`Unavailable`](crate::ErrorKind::Unavailable) and names the devices tried.
    #[track_caller]
    pub fn sharing_device(self) -> Result<Device> {
        self.device_with("cl_khr_gl_sharing")
    }

    /// The first device that fits and lists `extension`, with the error of [`sharing_device`](Self::sharing_device).
    #[track_caller]
    pub fn device_with(self, extension: &str) -> Result<Device> {
        let mut tried = Vec::new();
        for device in self.devices()? {
            if device.has_extension(extension)? {
                return Ok(device);
            }
            tried.push(device.name()?);
        }
        Err(Error::unavailable(format!(
            "no OpenCL device has {extension} (tried {}); `clgl run` can emulate it",
            tried.join(", ")
        )))
    }

    /// Every device that fits, best first; never none.
    #[track_caller]
    pub fn devices(self) -> Result<Vec<Device>> {
        let mut platforms = Platform::all()?;
        let count = platforms.len();
        if count == 0 {
            return Err(Error::unavailable(why_no_platform()));
        }
        // As in the conformance suite, a device index alone counts within platform 0.
        if let Some(index) = self.platform_index.or(self.device_index.map(|_| 0)) {
            let Some(&platform) = platforms.get(index) else {
                let message = format!("no OpenCL platform has index {index}: there are {count}");
                return Err(Error::unavailable(message));
            };
            platforms = vec![platform];
        }
        let kind = self.device_type.unwrap_or(DeviceType::DEFAULT);
        let (mut found, mut names) = (Vec::new(), Vec::new());
        for platform in platforms {
            // A driver whose hardware is absent or broken must not hide the others.
            let mut devices = match platform.devices(kind) {
                Ok(devices) => devices,
                Err(error) => {
                    names.push(format!("{} ({})", platform.name()?, error.message()));
                    continue;
                }
            };
            if kind == DeviceType::DEFAULT {
                // The default device is a preference, and most platforms list only one.
                let mut others = platform.devices(DeviceType::ALL)?;
                others.retain(|device| !devices.contains(device));
                devices.extend(others);
            }
            match self.device_index {
                Some(index) => found.extend(devices.get(index)),
                None => found.extend(devices),
            }
            names.push(platform.name()?);
        }
        if found.is_empty() {
            let index = self.device_index.map(|i| format!(" and index {i}")).unwrap_or_default();
            let message = format!("no OpenCL device of type {kind}{index} in {}", names.join(", "));
            return Err(Error::unavailable(message));
        }
        Ok(found)
    }
}

#[track_caller]
fn index(variable: &str) -> Result<Option<usize>> {
    let Some(text) = settings::text(variable) else { return Ok(None) };
    match text.parse() {
        Ok(index) => Ok(Some(index)),
        Err(_) => Err(Error::invalid(format!("{variable}: {text} is not a number from 0 up"))),
    }
}

/// The loader reports a driver that is not chosen, or that fails to load, like one that is absent.
fn why_no_platform() -> String {
    let variables = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"];
    let set = variables.iter().find_map(|name| Some(format!("{name}={}", settings::text(name)?)));
    let files = std::fs::read_dir("/etc/OpenCL/vendors").into_iter().flatten().flatten();
    let files: Vec<_> = files.map(|file| file.path().display().to_string()).collect();
    match (set, files.join(", ")) {
        (Some(set), _) => format!("no OpenCL driver loaded: {set} names none that works"),
        (None, files) if !files.is_empty() => {
            format!("no OpenCL driver loaded: none of {files} works")
        }
        _ => {
            "no OpenCL driver loaded: install one (Debian's pocl-opencl-icd runs on any CPU)".into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn device_types_are_read_in_both_spellings_and_any_case() {
        for text in ["gpu", " GPU ", "CL_DEVICE_TYPE_GPU", "cl_device_type_gpu"] {
            assert_eq!(text.parse::<DeviceType>().unwrap(), DeviceType::GPU);
        }
        assert!("fpga".parse::<DeviceType>().unwrap_err().message().contains("accelerator"));
    }

    #[test]
    fn an_index_past_the_end_is_named() {
        let platform = Choice { platform_index: Some(99), ..Choice::default() };
        let device = Choice { device_index: Some(99), ..Choice::default() };
        for choice in [platform, device] {
            let error = choice.device().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unavailable);
            assert!(error.message().contains("index 99"), "{error}");
            assert_eq!(error.location().line(), line!() - 3);
        }
    }
}
