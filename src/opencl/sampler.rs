//! Samplers.

use clgl_core::sys::cl::name;
use opencl_sys::*;

use super::call::make;
use super::context::Context;
use super::handle::{Handle, Kind};
use crate::Result;

/// How a kernel reads an image: an argument for a `sampler_t`. It is released on drop.
#[derive(Debug)]
pub struct Sampler(Handle);

impl Sampler {
    /// A sampler with `addressing` such as `CL_ADDRESS_CLAMP`, and a `filter` such as `CL_FILTER_NEAREST`.
    #[track_caller]
    pub fn new(
        context: &Context,
        normalized_coordinates: bool,
        addressing: cl_addressing_mode,
        filter: cl_filter_mode,
    ) -> Result<Self> {
        // SAFETY: the context is valid, and the sampler is made from it.
        unsafe {
            let raw = make!(
                clCreateSampler(context.raw(), normalized_coordinates.into(), addressing, filter),
                "normalized {normalized_coordinates}, {}, {}",
                name(addressing),
                name(filter)
            )?;
            Ok(Self(context.0.child(&Kind::SAMPLER, raw)))
        }
    }

    /// The `cl_sampler`, still owned by `self`.
    pub fn raw(&self) -> cl_sampler {
        self.0.raw
    }
}
