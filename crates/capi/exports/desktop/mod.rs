//! The functions that only the desktop flavour has, or has with its own signature.

mod extension;
mod multisample;
mod renderbuffers;
mod textures;
