//! The drivers of this process: which device is tested, for what, and in which contexts.

use std::collections::HashMap;

use clgl_helpers::opencl::{Choice, Device};
use clgl_helpers::sharing::{Mode, Provider};
use clgl_helpers::{Error, Result, WindowSystem};
use clgl_probe::Profile;
use clgl_runner::Sharing;

use super::catalog::Check;
use super::journal;
use super::notes::Notes;
use super::stop::{Checked, Side, Stop, not_in_opencl};
use super::trial::{self, Contexts, Trial, Way};

/// The key of the note with `GL_RENDERER` of a context that shares.
pub const RENDERER: &str = "renderer";

/// A device, and who provides each way of sharing that is tested on it.
pub struct Tested {
    pub device: Device,
    ways: Vec<(Way, Provider)>,
}

impl Tested {
    fn on(device: Device, mode: Mode) -> Result<Self> {
        let mut ways = Vec::new();
        for way in [Way::Gl, Way::EglImage, Way::EglEvent] {
            match way.provider(device)? {
                Provider::Layer if mode == Mode::Off => {}
                Provider::Nobody => {}
                // Fences are tested on images.
                _ if way == Way::EglEvent
                    && !ways.iter().any(|it: &(_, _)| it.0 == Way::EglImage) => {}
                provider => ways.push((way, provider)),
            }
        }
        Ok(Self { device, ways })
    }

    /// The first chosen device with `cl_khr_gl_sharing`, or else with EGL images. With `any_will_do`,
    /// or else the first of all.
    pub fn find(mode: Mode, any_will_do: bool) -> Result<Self> {
        let devices = Choice::from_env()?.devices()?;
        let all = devices.iter().map(|&device| Self::on(device, mode));
        let rank = |it: &Self| (!it.has(Way::Gl), it.ways.is_empty());
        let best = all.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(rank);
        let mut best = best.expect("a choice is never empty");
        if any_will_do {
            best.ways.push((Way::Gl, Provider::of(best.device)?));
        } else if best.ways.is_empty() {
            let names = devices.iter().map(|device| device.name()).collect::<Result<Vec<_>>>()?;
            return Err(Error::unavailable(format!(
                "no OpenCL device has cl_khr_gl_sharing or cl_khr_egl_image of its own (tried {}); \
                 --sharing auto would test the emulation instead",
                names.join(", ")
            )));
        } else if mode == Mode::Force && best.ways.contains(&(Way::Gl, Provider::Driver)) {
            return Err(Error::unavailable("emulation is forced, but the layer is not loaded"));
        }
        Ok(best)
    }

    fn has(&self, way: Way) -> bool {
        self.ways.iter().any(|(tested, _)| *tested == way)
    }

    /// Native only if all that is tested is the driver's.
    pub fn sharing(&self) -> Sharing {
        let is_native = self.ways.iter().all(|(_, provider)| *provider == Provider::Driver);
        if is_native { Sharing::Native } else { Sharing::Emulated }
    }
}

/// What contexts are for, and the side that is alone. OpenCL alone has no profile and no way.
type Key = (Option<(Profile, Way)>, Option<Side>);

pub struct Bench {
    /// None where only GL runs.
    pub tested: Option<Tested>,
    pub system: Option<WindowSystem>,
    /// Made when first needed.
    contexts: HashMap<Key, Checked<Contexts>>,
}

impl Bench {
    pub fn new(system: Option<WindowSystem>) -> Self {
        Self { tested: None, system, contexts: HashMap::new() }
    }

    /// Runs `work` in the contexts for `check`: with both APIs, or on one `side` alone.
    pub fn run(
        &mut self,
        check: &Check,
        side: Option<Side>,
        notes: &Notes,
        work: impl FnOnce(&Trial<'_>) -> Checked,
    ) -> Checked {
        let (profile, way) = (check.profile, check.way);
        let tested = || self.tested.as_ref().expect("set-up has found a device");
        let open = || {
            // Each process, and GL alone, starts where the device has been found to share.
            let key = (profile, way);
            let mut places = trial::places(profile, self.system);
            let known = notes.get(key);
            places.sort_by_key(|place| Some(place.to_string()) != known);
            match side {
                Some(Side::Opencl) => Contexts::opencl_alone(tested().device),
                Some(Side::Gl) => Contexts::gl_alone(&places, profile),
                None if !tested().has(way) => not_in_opencl(way.extension()),
                None => Contexts::shared(&places, profile, tested().device, way).inspect(|found| {
                    let (gl, place) = found.gl().expect("both APIs are there");
                    notes.set(key, &place.to_string());
                    notes.set(RENDERER, gl.renderer());
                }),
            }
        };
        let key = ((side != Some(Side::Opencl)).then_some((profile, way)), side);
        let contexts = self.contexts.entry(key).or_insert_with(open);
        let trial = Trial::new(contexts.as_ref().map_err(Stop::clone)?, profile, &check.name)?;
        journal::forget_calls();
        work(&trial)
    }
}
