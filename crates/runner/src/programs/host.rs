//! The machine that the programs run on. The runner calls no driver itself.

use std::ffi::OsString;

use crate::environment::Environment;
use crate::process::Variables;

/// What a program needs here, and what it will find.
#[derive(Default)]
pub struct Host {
    /// The variables to set for it.
    pub variables: Variables,
    /// The devices. It is expected to take the first.
    pub devices: Vec<Environment>,
    /// Whether that one is emulated, and presented as a GPU.
    pub as_gpu: bool,
    /// What the user should know if the program finds no sharing.
    pub remark: Option<String>,
    /// Why no program can run here.
    pub error: Option<String>,
}

/// Whoever can ask the drivers.
pub trait Drivers {
    /// Looks at this machine, and adds the layer if a program that `may_share` needs it.
    fn prepare(&self, may_share: bool) -> Result<Host, String>;
    /// The devices that a program finds behind a `wrapper`; none if that cannot be told.
    fn devices_behind(&self, wrapper: &[OsString], is_remote: bool) -> Vec<Environment>;
    /// The GL renderer that a program finds here.
    fn gl_renderer(&self) -> Option<String>;
    /// Whether the user has turned emulation off.
    fn never_emulates(&self) -> bool;
    /// The user's options about these things, as they would be typed.
    fn typed(&self) -> Vec<String>;
}
