//! Making textures.

pub mod create;
pub mod multisample;
