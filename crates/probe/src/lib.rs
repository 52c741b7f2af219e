//! What the drivers on this machine offer, and the environment in which a program finds sharing.

pub mod contexts;
pub mod devices;
pub mod layer;
mod profile;
pub mod question;

pub use devices::driver;
pub use profile::Profile;

/// Variables to set for a child, over those it inherits.
pub type Environment = Vec<(&'static str, std::ffi::OsString)>;
