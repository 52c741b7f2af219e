//! OpenCL: devices, programs, memory objects, queues and events.
//!
//! OpenCL is loaded when first used, so a program that never gets here runs without it.
//!
//! ```
//! assert_eq!(clgl_helpers::opencl::error_name(-60), Some("CL_INVALID_GL_OBJECT"));
//! ```

mod call;
mod choice;
mod context;
mod event;
mod from_gl;
mod handle;
mod kernel;
mod memory;
mod parameter;
mod program;
mod queue;
mod read_write;
mod sampler;
#[cfg(test)]
mod tests;

pub use choice::Choice;
pub use clgl_core::sys::cl::{Device, DeviceType, Platform, check, error_name, name};
pub use context::Context;
pub use event::{Event, UserEvent};
pub use from_gl::GlInfo;
pub(crate) use handle::end_leases;
pub use kernel::{Kernel, Value};
pub use memory::{ImageShape, Memory};
pub use program::Program;
pub use queue::Queue;
pub use read_write::Region;
pub use sampler::Sampler;
