//! The constants of EGL, GLX and WGL, from the Khronos registry.

#![allow(dead_code, missing_docs, non_upper_case_globals)]

include!(concat!(env!("OUT_DIR"), "/window_constants.rs"));
