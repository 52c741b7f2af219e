//! The findings, for people.

use std::fmt::{self, Display, Formatter};

use clgl_check::table::{HEADINGS, Trip, Verdict};
use clgl_runner::Sharing;

use crate::found::{DeviceInfo, Info};

/// Failed round trips that are explained; the JSON explains them all.
const EXPLAINED: usize = 3;

fn indented(text: &str) -> String {
    text.replace('\n', "\n    ")
}

impl Display for Info {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "GL contexts")?;
        for context in &self.gl_contexts {
            write!(f, "  {:14} ", context.profile.word())?;
            match (&context.version, &context.renderer) {
                (Some(version), Some(renderer)) => writeln!(f, "{version} on {renderer}")?,
                _ => writeln!(f, "{}", indented(context.error.as_deref().unwrap_or_default()))?,
            }
        }
        if let Some(layer) = &self.layer {
            writeln!(f, "\nLayer: {layer}")?;
        }
        if let Some(error) = &self.opencl_error {
            writeln!(f, "\nSharing is impossible: {error}")?;
        }
        self.devices.iter().try_for_each(|device| write!(f, "\n{device}"))
    }
}

impl Display for DeviceInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let device = &self.device;
        writeln!(
            f,
            "OpenCL platform {}, device {}: {}",
            device.platform_index, device.device_index, device.name
        )?;
        writeln!(
            f,
            "  {} of {}, driver {}",
            device.device_type, device.platform, device.driver_version
        )?;
        writeln!(f, "  {}", device.version)?;
        let sharing = match device.sharing {
            Sharing::Native => "native",
            Sharing::Emulated => "emulated",
            Sharing::Unavailable => "impossible",
        };
        writeln!(f, "  Sharing is {sharing}: {}", self.reason)?;
        match (self.round_trip_profile, &self.round_trip_error) {
            (None, _) => Ok(()),
            (_, Some(error)) => writeln!(f, "  No round trips: {}", indented(error)),
            (Some(profile), None) => {
                let how =
                    if device.sharing == Sharing::Unavailable { ", by plain copies" } else { "" };
                writeln!(
                    f,
                    "\n  Round trips from GL ({}) to OpenCL and back{how}",
                    profile.word()
                )?;
                table(f, &self.round_trips)
            }
        }
    }
}

fn table(f: &mut Formatter<'_>, trips: &[Trip]) -> fmt::Result {
    let mut row = |label: &str, cells: &mut dyn Iterator<Item = &str>| {
        let cells =
            cells.zip(HEADINGS).map(|(cell, heading)| format!("{cell:0$}", heading.len().max(4)));
        writeln!(f, "  {label:22} {}", cells.collect::<Vec<_>>().join(" ").trim_end())
    };
    row("", &mut HEADINGS.into_iter())?;
    for trips in trips.chunks(HEADINGS.len()) {
        let mut cells = trips.iter().map(|trip| match trip.result {
            Verdict::Passed => "ok",
            Verdict::Failed => "FAIL",
            Verdict::NotInGl => "-",
            Verdict::NotInOpencl => "no",
        });
        row(&trips[0].format, &mut cells)?;
    }
    writeln!(f, "  ok: the same data both ways   no: OpenCL lacks it   -: GL has no such object")?;
    let mut failed = trips.iter().filter(|trip| trip.result == Verdict::Failed).take(EXPLAINED);
    failed.try_for_each(|trip| {
        writeln!(f, "  FAIL {} {}: {}", trip.format, trip.target, indented(&trip.detail))
    })
}
