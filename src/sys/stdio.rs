//! The C library's standard output.

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Appends to C's `stdout` buffer.
pub fn write(bytes: &[u8]) {
    // SAFETY: `bytes` is readable for its length, and the C library keeps `stdout` valid.
    unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), stdout) };
}

/// Flushes C's `stdout`.
pub fn flush() {
    // SAFETY: the C library keeps `stdout` valid.
    unsafe { libc::fflush(stdout) };
}
