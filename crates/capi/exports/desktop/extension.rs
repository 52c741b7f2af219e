//! `init_clgl_ext`, and the two variables that only the desktop flavour has.

use std::ffi::c_int;

use clgl_abi::cxx_twin;
use clgl_abi::extension::{chosen_platform, initialise};

use crate::pointers::{self, clgl_share_texture_fn};

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clCreateFromGLTexture2D_ptr: clgl_share_texture_fn = None;

/// Set by `init_clgl_ext`.
#[unsafe(no_mangle)]
pub static mut clCreateFromGLTexture3D_ptr: clgl_share_texture_fn = None;

/// Sets the `_ptr` variables to the functions of the platform that `CL_PLATFORM_INDEX`,
/// `CL_DEVICE_INDEX` and `CL_DEVICE_TYPE` choose; without them, of the first device that can share.
/// Returns 0, or -1 with the name of the first function that is missing.
///
/// # Safety
/// No other thread uses the variables meanwhile.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_clgl_ext() -> c_int {
    let [buffer, rest @ ..] = pointers::variables();
    let own = clgl_abi::variables![
        c"clCreateFromGLTexture2D" => clCreateFromGLTexture2D_ptr,
        c"clCreateFromGLTexture3D" => clCreateFromGLTexture3D_ptr,
    ];
    // SAFETY: the caller's promise.
    unsafe { initialise(chosen_platform, &[&[buffer][..], &own, &rest].concat()) }
}
