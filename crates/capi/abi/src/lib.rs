//! What the C libraries have in common. It exports no symbol itself: the files in `capi/exports` do,
//! compiled into each library with that library's [`Flavour`].

mod call;
pub mod data;
pub mod extension;
pub mod names;
pub mod renderbuffers;
pub mod textures;
pub mod types;

pub use call::report;
pub use clgl_twin::cxx_twin;

/// Which of the original helper libraries is being replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// The GLES helpers, built without `GLES3`.
    Gles2,
    /// The GLES helpers, built with it.
    Gles3,
    /// The desktop helpers.
    Desktop,
}
