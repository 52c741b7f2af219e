//! `clgl info`.

mod found;
mod text;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use clgl_check::table;
use clgl_helpers::sharing::Mode;
use clgl_probe::contexts;
use clgl_probe::devices::Device;
use clgl_probe::{Profile, layer, question};
use clgl_runner::process::Variables;
use clgl_runner::{OUR_FAILURE, Sharing, say};

use found::{DeviceInfo, Info};

/// The command line.
#[derive(Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The context for the round trips [default: the first of these that exists]
    #[arg(long, ignore_case = true)]
    profile: Option<Profile>,
    #[command(flatten)]
    layer: layer::Options,
}

/// Prints the findings. What is missing here is a finding, not a failure.
pub fn main(options: &Options) -> ExitCode {
    let printed = gather(options).and_then(|info| {
        let text = match options.json {
            true => serde_json::to_string_pretty(&info).expect("it has only string keys") + "\n",
            false => info.to_string(),
        };
        match stdout().write_all(text.as_bytes()) {
            Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => Err(cause.to_string()),
            _ => Ok(()),
        }
    });
    printed
        .inspect_err(|error| say(format_args!("error: {error}")))
        .map_or(OUR_FAILURE, |()| 0)
        .into()
}

fn gather(options: &Options) -> Result<Info, String> {
    let (mode, mut environment) = options.layer.mode()?;
    let gl_contexts: Vec<_> =
        Profile::value_variants().iter().map(|&profile| contexts::ask(profile)).collect();
    let working = gl_contexts.iter().find(|context| context.error.is_none());
    let profile = working.map(|context| options.profile.unwrap_or(context.profile));

    let look = |environment: &Variables| question::ask::<Vec<Device>>(&["devices"], environment);
    let mut devices = look(&environment);
    let mut layer = Err("emulation is off".to_owned());
    if devices.iter().flatten().any(|device| mode.emulates_on(device.provider(), device.is_cpu())) {
        layer = options.layer.find();
        if let Ok(layer) = &layer {
            environment.extend(layer::variables(layer, mode)?);
            devices = look(&environment);
        }
    }

    let opencl_error = devices.as_ref().err().cloned();
    let examine = |device| examine(device, mode, &layer, profile, &environment);
    let devices = devices.into_iter().flatten().map(examine).collect();
    let layer = layer.ok().map(|path| path.display().to_string());
    Ok(Info { format_version: 1, gl_contexts, layer, opencl_error, devices })
}

fn examine(
    mut device: Device,
    mode: Mode,
    layer: &Result<PathBuf, String>,
    profile: Option<Profile>,
    environment: &Variables,
) -> DeviceInfo {
    let lacks = "the driver has no cl_khr_gl_sharing";
    let reason = match (device.sharing, layer) {
        _ if profile.is_none() => {
            device.sharing = Sharing::Unavailable;
            "there is no GL context to share with".into()
        }
        (Sharing::Native, _) => "the driver lists cl_khr_gl_sharing".into(),
        (Sharing::Emulated, _) if mode == Mode::Force => "emulation is forced".into(),
        (Sharing::Emulated, _) => format!("{lacks}, so the layer copies at acquire and release"),
        (Sharing::Unavailable, _) if mode == Mode::Cpu && !device.is_cpu() => {
            format!("{lacks}, and only --sharing auto emulates it on a device that is no CPU")
        }
        (Sharing::Unavailable, Ok(layer)) => {
            format!("{lacks}, and {}", layer::had_no_effect(layer))
        }
        (Sharing::Unavailable, Err(why)) => format!("{lacks}, and {why}"),
    };
    // With no layer the Rust API still copies, which shows the formats that a layer would share.
    let possible = device.chosen && (device.sharing != Sharing::Unavailable || mode != Mode::Off);
    let profile = profile.filter(|_| possible);
    let trips = profile.map_or(Ok(Vec::new()), |profile| {
        let choice = [
            ("CL_PLATFORM_INDEX", device.platform_index.to_string().into()),
            ("CL_DEVICE_INDEX", device.device_index.to_string().into()),
            ("CL_DEVICE_TYPE", "all".into()),
        ];
        table::trips(profile, &[&environment[..], &choice].concat())
    });
    let round_trip_error = trips.as_ref().err().cloned();
    DeviceInfo {
        device,
        reason,
        round_trip_profile: profile,
        round_trip_error,
        round_trips: trips.unwrap_or_default(),
    }
}
