//! The environment that turns the sharing layer on.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use clgl_core::{layer_file, settings};
use clgl_runner::Sharing;
use clgl_runner::process::Variables;

use crate::devices::{self, Device};
use crate::question;

pub use clgl_helpers::sharing::Mode;

const MODE: &str = "CLGL_SHARING";
const AS_GPU: &str = "CLGL_SHARING_AS_GPU";

/// The options of every subcommand that uses a device.
#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// When to emulate sharing: cpu (on a CPU device that has none), auto (on any), force or off
    /// [default: $CLGL_SHARING, or cpu]
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| text.parse::<Mode>().map_err(message))]
    sharing: Option<Mode>,
    /// The sharing layer [default: $CLGL_LAYER, or the one installed with this command]
    #[arg(long, value_name = "FILE")]
    layer: Option<PathBuf>,
    /// Present an emulated device as a GPU, for programs that take nothing else
    #[arg(long)]
    as_gpu: bool,
    /// The mode where neither `--sharing` nor `CLGL_SHARING` gives one.
    #[arg(skip)]
    default: Mode,
}

/// What a program needs here, and what it will find.
#[derive(Default)]
pub struct Prepared {
    /// The variables to set for it.
    pub environment: Variables,
    /// The name of the device that it will take.
    pub device: Option<String>,
    /// Whose sharing that device lists.
    pub sharing: Option<Sharing>,
    /// Whether that device is emulated, and presented as a GPU.
    pub as_gpu: bool,
    /// Every device.
    pub devices: Vec<Device>,
    /// What the user should know if the program then finds no sharing.
    pub remark: Option<String>,
}

fn message(error: clgl_helpers::Error) -> String {
    error.message().to_owned()
}

impl Options {
    /// Makes `mode` the one that holds where the user has given none.
    pub fn default_to(&mut self, mode: Mode) {
        self.default = mode;
    }

    /// The mode, and the variables that pass it on to a layer that the user has loaded.
    pub fn mode(&self) -> Result<(Mode, Variables), String> {
        let mode = match (self.sharing, settings::text(MODE)) {
            (Some(mode), _) => mode,
            (None, Some(_)) => Mode::from_env().map_err(message)?,
            (None, None) => self.default,
        };
        // No layer is built for Android, so only one that the user names can emulate there.
        let has_layer = !cfg!(target_os = "android")
            || self.layer.is_some()
            || settings::text("CLGL_LAYER").is_some();
        let mode = if has_layer || mode == Mode::Force { mode } else { Mode::Off };
        let variable = self.sharing.map(|mode| (MODE, mode.to_string().into()));
        Ok((mode, variable.into_iter().chain(self.as_gpu.then(|| (AS_GPU, "1".into()))).collect()))
    }

    /// These options, as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let sharing = self.sharing.map(|mode| ["--sharing".into(), mode.to_string()]);
        let layer = self.layer.as_ref().map(|file| ["--layer".into(), file.display().to_string()]);
        [sharing, layer]
            .into_iter()
            .flatten()
            .flatten()
            .chain(self.as_gpu.then(|| "--as-gpu".into()))
            .collect()
    }

    /// The layer's absolute path.
    pub fn find(&self) -> Result<PathBuf, String> {
        layer_file::find(self.layer.as_deref(), &env::current_exe().unwrap_or_default())
            .map_err(message)
    }

    /// Looks at the devices, and adds the layer if the one that a program will take needs it.
    pub fn prepare(&self) -> Result<Prepared, String> {
        self.prepare_for(true)
    }

    /// As [`prepare`](Self::prepare). A program that does not share gets the layer only on request:
    /// it is to test the driver as it is.
    pub fn prepare_for(&self, may_share: bool) -> Result<Prepared, String> {
        let (mode, mut environment) = self.mode()?;
        environment.extend(headless());
        let look =
            |environment: &Variables| question::ask::<Vec<Device>>(&["devices"], environment);
        let needs_layer = |devices: &[Device]| {
            devices::preferred(devices)
                .is_some_and(|device| mode.emulates_on(device.provider(), device.is_cpu()))
        };
        let as_gpu = self.as_gpu || settings::flag(AS_GPU);
        let mut found = look(&environment);
        // Without the layer, CL_DEVICE_TYPE=gpu may leave no device at all.
        let is_wanted = may_share || as_gpu || mode == Mode::Force;
        if is_wanted && found.as_deref().map_or(as_gpu && mode != Mode::Off, needs_layer) {
            let layer = (self.find()).map_err(|why| {
                format!("{why}. To run without emulated sharing, use --sharing off")
            })?;
            environment.extend(variables(&layer, mode)?);
            let without = std::mem::replace(&mut found, look(&environment)).unwrap_or_default();
            if found.as_deref().is_ok_and(needs_layer) {
                return Err(had_no_effect(&layer));
            }
            // What the layer adds is no part of the driver, and only some programs get it.
            for (device, own) in found.iter_mut().flatten().zip(without) {
                device.extensions = own.extensions;
            }
        }
        let devices = found?;
        let device = devices::preferred(&devices);
        let lacks = |device: &&Device| device.sharing == Sharing::Unavailable && mode == Mode::Cpu;
        let remark = device.filter(lacks).filter(|_| is_wanted).map(|device| {
            format!(
                "{} has no cl_khr_gl_sharing. It is no CPU, so only --sharing auto emulates that",
                device.name
            )
        });
        let (device, sharing) = device.map(|device| (device.name.clone(), device.sharing)).unzip();
        let as_gpu = as_gpu && sharing == Some(Sharing::Emulated);
        Ok(Prepared { environment, device, sharing, as_gpu, devices, remark })
    }
}

/// The variable that lets EGL work, where there is no display.
pub(crate) fn headless() -> Option<(&'static str, OsString)> {
    let is_unset = |name: &&str| settings::text(name).is_none();
    let has_none = ["EGL_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"].iter().all(is_unset);
    has_none.then(|| ("EGL_PLATFORM", "surfaceless".into()))
}

/// The variables that add our layer to the user's own. Loaded with no `mode`, it would take `auto`.
pub fn variables(layer: &Path, mode: Mode) -> Result<Variables, String> {
    let layers = layer_file::with_users_layers(layer).map_err(message)?;
    Ok(vec![(layer_file::VARIABLE, layers), (MODE, mode.to_string().into())])
}

/// Why a device has no sharing although `layer` was listed.
pub fn had_no_effect(layer: &Path) -> String {
    let cause = clgl_runner::process::layer_remedy(layer).unwrap_or(
        "either that is no sharing layer, or the loader ignores OPENCL_LAYERS (ocl-icd honours it from \
         2.3, the Khronos loader from 2020.12)"
            .into(),
    );
    format!("the OpenCL loader did not load {}: {cause}", layer.display())
}
