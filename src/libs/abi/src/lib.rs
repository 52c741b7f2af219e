//! What the C libraries have in common. It exports no symbol itself.

mod guard;

pub use guard::guard;
