//! Sharing GL objects with OpenCL.
//!
//! ```
//! use clgl_helpers::sharing::{Access, Session};
//! use clgl_helpers::{Buffer, Context, Profile};
//!
//! let gl = Context::new(Profile::Gles3)?;
//! let buffer = Buffer::new(&gl, &[1, 2, 3])?;
//!
//! let cl = Session::new(&gl)?;
//! let source = "kernel void scale(global int *data, int by) { data[get_global_id(0)] *= by; }";
//! let scale = cl.kernel(source, "scale")?;
//! let shared = cl.share(&buffer, Access::ReadWrite)?;
//! {
//!     let acquired = cl.acquire(&[&shared])?;
//!     acquired.run(&scale, &[3], &[&shared, &10])?;
//! } // Released here, so GL sees the result.
//! assert_eq!(buffer.read::<i32>()?, [10, 20, 30]);
//! # Ok::<(), clgl_helpers::Error>(())
//! ```

mod acquired;
mod argument;
mod copy;
mod routes;
mod session;
mod shared;
#[cfg(test)]
mod tests;

pub use acquired::Acquired;
pub use argument::{Argument, Local};
pub use clgl_core::provider::{EMULATED_EGL_IMAGE, EMULATED_EXTENSION, Mode, Provider};
pub use clgl_core::transfer::Object;
pub use session::{DeviceBuffer, Session};
pub use shared::{Access, Shareable, Shared};

pub use crate::opencl::Kernel;
