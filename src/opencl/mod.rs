//! OpenCL: devices, programs, memory objects, queues and events.
//!
//! OpenCL is loaded when first used, so a program that never gets here runs without it.
//!
//! ```
//! assert_eq!(clgl_helpers::opencl::error_name(-60), Some("CL_INVALID_GL_OBJECT"));
//! ```

mod choice;
mod context;
mod event;
mod kernel;
mod memory;
mod program;
mod queue;
mod read_write;

pub use choice::Choice;
pub use clgl_core::sys::cl::{Device, DeviceType, Platform, check, error_name};
pub use context::Context;
pub use event::{Event, UserEvent};
pub use kernel::{Kernel, Value};
pub use memory::{ImageShape, Memory};
pub use program::Program;
pub use queue::Queue;
pub use read_write::Region;
