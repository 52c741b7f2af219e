//! What the layer adds to programs, so that kernels see the images that the application sees.

mod source;
mod stencil;

pub use source::{
    Needs, declared_type, is_in_use, multisample_type, with_built_ins, without_built_ins,
};
pub use stencil::Variants;
