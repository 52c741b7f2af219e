//! The GL side: a private context, on a thread of its own.
//!
//! That leaves the application's GL state and error flag alone, and lets any thread call OpenCL.

mod complete;
mod depth;
mod egl_image;
mod fence;
mod home;
mod jobs;
mod setters;
mod source;
mod worker;

pub use depth::depth_carrier;
pub use fence::{Fence, finish_callers_work};
pub use home::{Home, Share};
pub use jobs::Trigger;
pub use source::Source;
pub use worker::Worker;
