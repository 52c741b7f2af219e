//! What `clgl info` finds.

use clgl_check::table::Trip;
use clgl_probe::Profile;
use clgl_probe::contexts::GlContext;
use clgl_probe::devices::Device;
use serde::Serialize;

/// All that was found, as the JSON has it.
#[derive(Serialize)]
pub struct Info {
    pub format_version: u32,
    pub gl_contexts: Vec<GlContext>,
    /// The layer that was loaded.
    pub layer: Option<String>,
    pub opencl_error: Option<String>,
    pub devices: Vec<DeviceInfo>,
}

#[derive(Serialize)]
pub struct DeviceInfo {
    #[serde(flatten)]
    pub device: Device,
    /// Why its sharing is what it is.
    pub reason: String,
    pub round_trip_profile: Option<Profile>,
    pub round_trip_error: Option<String>,
    pub round_trips: Vec<Trip>,
}
