//! What a run was made on, and how two such records differ.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Who provided `cl_khr_gl_sharing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    /// The driver.
    Native,
    /// This project, by copying: the run says nothing of the driver's own sharing.
    Emulated,
    /// Nobody.
    Unavailable,
}

impl fmt::Display for Sharing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The software under test, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Driver {
    /// `CL_PLATFORM_NAME`.
    pub platform: Option<String>,
    /// `CL_DRIVER_VERSION`.
    pub version: Option<String>,
    /// `GL_RENDERER`.
    pub gl_renderer: Option<String>,
    /// `CL_DEVICE_EXTENSIONS`.
    pub extensions: BTreeSet<String>,
}

impl Driver {
    /// From a device's own words. The layer's mark is left out: a report says whose sharing it was.
    pub fn new(platform: String, version: String, extensions: &str) -> Self {
        let names = extensions.split_whitespace().filter(|name| !name.starts_with("cl_clgl_"));
        let extensions = names.map(str::to_owned).collect();
        Self { platform: Some(platform), version: Some(version), gl_renderer: None, extensions }
    }
}

/// What a run was made on, and when.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    /// The OpenCL device's name.
    pub device: Option<String>,
    /// Who provided sharing.
    pub sharing: Option<Sharing>,
    /// The device's driver.
    pub driver: Driver,
    /// When the run began. A file without one comes from a program that records no driver.
    pub date: Option<String>,
}

impl Environment {
    /// Its known parts by name, as baselines and reports show them.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let Driver { platform, version, gl_renderer, extensions } = self.driver.clone();
        let extensions = (!extensions.is_empty()).then(|| Vec::from_iter(extensions).join(" "));
        let parts = [
            ("platform", platform),
            ("device", self.device.clone()),
            ("driver_version", version),
            ("gl_renderer", gl_renderer),
            ("sharing", self.sharing.map(|sharing| sharing.to_string())),
            ("extensions", extensions),
            ("date", self.date.clone()),
        ];
        parts.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// Sets one of its [parts](Self::parts), and says whether there is such a part.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> bool {
        let text = Some(value.to_owned());
        match &*name.to_lowercase() {
            "platform" => self.driver.platform = text,
            "device" => self.device = text,
            "driver_version" => self.driver.version = text,
            "gl_renderer" => self.driver.gl_renderer = text,
            "sharing" => self.sharing = serde_json::from_value(value.to_lowercase().into()).ok(),
            "extensions" => {
                self.driver.extensions = value.split_whitespace().map(str::to_owned).collect();
            }
            "date" => self.date = text,
            _ => return false,
        }
        true
    }

    pub(crate) fn is_native(&self) -> bool {
        self.sharing == Some(Sharing::Native)
    }

    /// The extensions that it has and `other` lacks, if `other` has any on record.
    pub(crate) fn extensions_beyond(&self, other: &Self) -> Vec<&str> {
        let theirs = &other.driver.extensions;
        let is_beyond = |name: &&String| !theirs.is_empty() && !theirs.contains(*name);
        let beyond = self.driver.extensions.iter().filter(is_beyond);
        beyond.map(String::as_str).collect()
    }

    /// The values here and in `other` of the part called `name`, if both are known and they differ.
    pub(crate) fn difference(&self, other: &Self, name: &str) -> Option<(String, String)> {
        let value = |of: &Self| of.parts().find(|part| part.0 == name).map(|part| part.1);
        // A spreadsheet that saves a list changes the commas and quotes in it.
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| c.is_whitespace() || ",;\"".contains(c))
                .filter(|word| !word.is_empty())
        }
        let differ = |(a, b): &(String, String)| !words(a).eq(words(b));
        value(self).zip(value(other)).filter(differ)
    }
}
