//! What the drivers on this machine offer, and the environment in which a program finds sharing.

pub mod contexts;
pub mod devices;
mod host;
pub mod layer;
mod profile;
pub mod question;

pub use devices::driver;
pub use profile::Profile;
