//! Formats of GL images, and how their texels lie in host memory.
//!
//! ```
//! use clgl_helpers::format::{Format, name};
//!
//! assert_eq!(Format::RGBA16F.layout.texel_bytes(), Some(8));
//! assert_eq!(name(0x8058), "GL_RGBA8");
//! assert_eq!(name(0xdead_beef), "0xdeadbeef");
//! ```

pub use clgl_core::format::{
    Channel, Element, Format, HALF_FLOAT_OES, Layout, name, registry_name,
};
