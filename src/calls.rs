//! Watching the GL and OpenCL calls that this crate makes, such as to learn which one crashed.
//!
//! ```
//! use std::sync::Mutex;
//! use clgl_helpers::{Context, Format, Profile, Texture, TextureDesc, calls};
//!
//! static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
//! calls::observe(|call| SEEN.lock().unwrap().push(call.to_string()));
//!
//! Texture::new(&Context::new(Profile::Gles3)?, TextureDesc::new_2d(4, 2, Format::RGBA8))?;
//! let upload = "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, ";
//! assert!(SEEN.lock().unwrap().iter().any(|call| call.starts_with(upload)));
//! # Ok::<(), clgl_helpers::Error>(())
//! ```

pub use clgl_core::calls::{Call, observe, report};
