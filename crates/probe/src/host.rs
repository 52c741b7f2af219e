//! The drivers, as the runner asks about them.

use std::ffi::OsString;
use std::process::Command;

use clgl_runner::{Drivers, Environment, Host, Sharing};

use crate::devices::Device;
use crate::layer::{self, Mode, Options, Prepared};
use crate::question;

/// The device that a suite will take comes first.
fn in_order(mut devices: Vec<Device>) -> Vec<Environment> {
    devices.sort_by_key(|device| (!device.chosen, device.sharing == Sharing::Unavailable));
    devices.iter().map(Device::environment).collect()
}

impl Drivers for Options {
    fn prepare(&self, may_share: bool) -> Result<Host, String> {
        let Prepared { environment, as_gpu, devices, remark, .. } = self.prepare_for(may_share)?;
        Ok(Host { variables: environment, devices: in_order(devices), as_gpu, remark, error: None })
    }

    fn devices_behind(&self, wrapper: &[OsString], is_remote: bool) -> Vec<Environment> {
        let clgl =
            if is_remote { "clgl".into() } else { std::env::current_exe().unwrap_or_default() };
        let mut command = Command::new(&wrapper[0]);
        command.args(&wrapper[1..]).arg(clgl);
        in_order(question::ask_of(command, &["devices"]).unwrap_or_default())
    }

    fn gl_renderer(&self) -> Option<String> {
        let variables = Vec::from_iter(layer::headless());
        let ask =
            |profile| question::ask::<(String, String)>(&["context", profile], &variables).ok();
        ["gles2", "core"].into_iter().find_map(ask).map(|(_, renderer)| renderer)
    }

    fn never_emulates(&self) -> bool {
        self.mode().is_ok_and(|(mode, _)| mode == Mode::Off)
    }

    fn typed(&self) -> Vec<String> {
        self.words()
    }
}
