//! Making renderbuffers.

pub mod create;
mod witness;
