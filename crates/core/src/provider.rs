//! Who provides sharing, and when it is emulated. The layer and the command decide by this too.

use std::fmt;
use std::str::FromStr;

use crate::sys::cl::Device;
use crate::{Error, Result, settings};

/// The extension that the layer lists, so that emulation can be told from a driver's own sharing.
pub const EMULATED_EXTENSION: &str = "cl_clgl_emulated_sharing";

/// The same for `cl_khr_egl_image`.
pub const EMULATED_EGL_IMAGE: &str = "cl_clgl_emulated_egl_image";

/// Whose `cl_khr_gl_sharing` a device lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// The driver's own.
    Driver,
    /// The sharing layer's, which copies.
    Layer,
    /// It lists none.
    Nobody,
}

impl Provider {
    /// The provider for `device`, as this process sees it.
    #[track_caller]
    pub fn of(device: Device) -> Result<Self> {
        Ok(Self::listed_in(&device.text(opencl_sys::CL_DEVICE_EXTENSIONS)?))
    }

    /// The provider that the text of `CL_DEVICE_EXTENSIONS` shows.
    pub fn listed_in(extensions: &str) -> Self {
        let lists = |name| extensions.split_whitespace().any(|listed| listed == name);
        match (lists(EMULATED_EXTENSION), lists("cl_khr_gl_sharing")) {
            (true, _) => Self::Layer,
            (false, true) => Self::Driver,
            (false, false) => Self::Nobody,
        }
    }
}

/// When sharing is emulated: the values of `CLGL_SHARING`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Only on a CPU device whose driver has no sharing, so that it never stands in for a GPU's driver.
    #[default]
    Cpu,
    /// Wherever the driver has no sharing.
    Auto,
    /// Even where it has.
    Force,
    /// Never.
    Off,
}

impl Mode {
    const WORDS: [(&str, Self); 4] =
        [("cpu", Self::Cpu), ("auto", Self::Auto), ("force", Self::Force), ("off", Self::Off)];

    /// What `CLGL_SHARING` says; `Cpu` if it is unset.
    pub fn from_env() -> Result<Self> {
        let named = |error: Error| Error::invalid(format!("CLGL_SHARING={}", error.message()));
        settings::text("CLGL_SHARING").map_or(Ok(Self::Cpu), |text| text.parse().map_err(named))
    }

    /// Whether emulation is to be added for a device that has `provider` so far.
    pub fn emulates_on(self, provider: Provider, is_cpu: bool) -> bool {
        match provider {
            Provider::Nobody if self == Self::Cpu => is_cpu,
            Provider::Driver => self == Self::Force,
            Provider::Layer => false,
            Provider::Nobody => self != Self::Off,
        }
    }
}

/// Reads `cpu`, `auto`, `force` or `off`, in any letter case.
impl FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        let unknown = || Error::invalid(format!("{text} is none of cpu, auto, force and off"));
        found.map(|&(_, mode)| mode).ok_or_else(unknown)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::WORDS[*self as usize].0)
    }
}
