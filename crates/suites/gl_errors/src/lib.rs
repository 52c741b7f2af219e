//! GL's and EGL's pending errors in words. `gl_errors.h` turns them into an `absl::Status`.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};

use clgl_core::format::name;
use clgl_core::sys::gl::get_error;
use clgl_core::sys::os::EGL;

// `absl::StatusCode`, whose values are fixed.
const OK: c_int = 0;
const UNKNOWN: c_int = 2;
const INTERNAL: c_int = 13;

/// More than GL has flags. A lost context may repeat its error for ever.
const MOST_ERRORS: usize = 16;

const EGL_SUCCESS: i32 = 0x3000;
/// The codes that follow `EGL_SUCCESS`.
const EGL_ERRORS: [(&str, &str); 14] = [
    ("EGL_NOT_INITIALIZED", "The display is not initialised, or cannot be."),
    ("EGL_BAD_ACCESS", "A resource is out of reach, such as a context of another thread."),
    ("EGL_BAD_ALLOC", "EGL ran out of resources."),
    ("EGL_BAD_ATTRIBUTE", "The attribute list has an unknown name or value."),
    ("EGL_BAD_CONFIG", "The configuration is not valid."),
    ("EGL_BAD_CONTEXT", "The context is not valid."),
    ("EGL_BAD_CURRENT_SURFACE", "This thread's current surface is no longer valid."),
    ("EGL_BAD_DISPLAY", "The display is not valid."),
    ("EGL_BAD_MATCH", "The arguments do not fit one another."),
    ("EGL_BAD_NATIVE_PIXMAP", "The native pixmap is not valid."),
    ("EGL_BAD_NATIVE_WINDOW", "The native window is not valid."),
    ("EGL_BAD_PARAMETER", "An argument is not valid."),
    ("EGL_BAD_SURFACE", "The surface is not valid."),
    ("EGL_CONTEXT_LOST", "Power management lost the context, which must be made again."),
];

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

fn gl_entry(code: u32) -> String {
    let sentence = match code {
        gl::INVALID_ENUM => "An enumerated argument has a value that the call does not take.",
        gl::INVALID_VALUE => "A numeric argument is out of range.",
        gl::INVALID_OPERATION => "The call is not allowed in the current state.",
        gl::STACK_OVERFLOW => "The stack is full.",
        gl::STACK_UNDERFLOW => "The stack is empty.",
        gl::OUT_OF_MEMORY => "There is too little memory for the call.",
        gl::INVALID_FRAMEBUFFER_OPERATION => "The framebuffer is not complete.",
        gl::CONTEXT_LOST => "A reset of the device lost the context.",
        _ => return "[UNKNOWN_GL_ERROR]".into(),
    };
    format!("[{}]: {sentence}", name(code))
}

/// Runs `check`. The message that it leaves at `message` lasts until this thread's next check.
fn answer(message: &mut *const c_char, check: fn() -> Option<(c_int, String)>) -> c_int {
    *message = c"".as_ptr();
    clgl_core::guard("gl_errors", INTERNAL, || {
        let Some((code, text)) = check() else { return OK };
        MESSAGE.with_borrow_mut(|kept| {
            *kept = CString::new(text).unwrap_or_default();
            *message = kept.as_ptr();
        });
        code
    })
}

/// Clears GL's error flags, and returns the status code for them.
#[unsafe(no_mangle)]
extern "C" fn clgl_gl_errors_take_gl(message: &mut *const c_char) -> c_int {
    answer(message, || {
        let codes = std::iter::repeat_with(get_error).take_while(|&code| code != gl::NO_ERROR);
        let mut entries: Vec<String> = codes.take(MOST_ERRORS).map(gl_entry).collect();
        entries.dedup();
        (!entries.is_empty()).then(|| (INTERNAL, entries.join(",")))
    })
}

// Found without EGL's help, since any EGL call would reset the error.
clgl_core::functions! {
    from |name| EGL.symbol(name);
    fn eglGetError() -> i32;
}

/// Clears EGL's error, and returns the status code for it.
#[unsafe(no_mangle)]
extern "C" fn clgl_gl_errors_take_egl(message: &mut *const c_char) -> c_int {
    answer(message, || {
        let Ok(get_error) = eglGetError() else {
            return Some((UNKNOWN, "EGL is not loaded in this process".into()));
        };
        // SAFETY: it takes no arguments.
        let code = Some(unsafe { get_error() }).filter(|&code| code != EGL_SUCCESS)?;
        Some(match (EGL_SUCCESS + 1..).zip(EGL_ERRORS).find(|&(known, _)| known == code) {
            Some((_, (name, sentence))) => (INTERNAL, format!("[{name}]: {sentence}")),
            None => (UNKNOWN, format!("EGL error: {code}")),
        })
    })
}
