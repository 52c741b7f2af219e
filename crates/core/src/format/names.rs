//! The names of GL's enums, from the Khronos registry.

use std::borrow::Cow;
use std::ffi::CStr;

use gl::types::GLenum;

include!(concat!(env!("OUT_DIR"), "/gl_names.rs"));

/// The registry's name for `value`, if it has one. A core name is preferred to an extension's.
pub fn registry_name(value: GLenum) -> Option<&'static CStr> {
    let row = INDEX.binary_search_by_key(&value, |&(value, _)| value).ok()?;
    CStr::from_bytes_until_nul(&TEXT.as_bytes()[INDEX[row].1 as usize..]).ok()
}

/// The name of `value` for a message: the registry's, or else the number.
pub fn name(value: GLenum) -> Cow<'static, str> {
    registry_name(value).map_or_else(|| format!("{value:#06x}").into(), CStr::to_string_lossy)
}
