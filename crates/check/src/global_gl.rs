//! Making GL's functions global, as they are in a program that links GL. Intel's driver looks for
//! `glGetString` there, and calls what it finds unchecked.

/// Call it once a GL context exists.
#[cfg(unix)]
pub fn link() {
    use libc::{RTLD_GLOBAL, RTLD_LAZY, RTLD_NOLOAD};
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: the name ends in a NUL. These are the system's GL libraries, and stay loaded.
    let open = |name: &std::ffi::CStr, flags| unsafe {
        !libc::dlopen(name.as_ptr(), RTLD_LAZY | flags).is_null()
    };
    ONCE.call_once(|| {
        // Only under glvnd does each of these reach the driver in use, whichever that is.
        let has_glvnd = open(c"libGLdispatch.so.0", RTLD_NOLOAD);
        let flags = if has_glvnd { RTLD_GLOBAL } else { RTLD_GLOBAL | RTLD_NOLOAD };
        let names = [c"libOpenGL.so.0", c"libGL.so.1", c"libGLESv2.so.2"];
        let _ = names.into_iter().any(|name| open(name, flags));
    });
}

/// Windows has no global symbols.
#[cfg(not(unix))]
pub fn link() {}
