//! What the running case has done so far, which decides its verdict.

use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clgl_runner::{Outcome, Verdict};
use clgl_suites::ffi::c_text;

struct Notes {
    failure: Option<String>,
    /// What the last probe that said no found missing.
    missing: Option<String>,
    measurement: Option<String>,
}

const NO_NOTES: Notes = Notes { failure: None, missing: None, measurement: None };
static NOTES: Mutex<Notes> = Mutex::new(NO_NOTES);
static ASSERTED: AtomicBool = AtomicBool::new(false);
static CALLED_SINCE_PROBE: AtomicBool = AtomicBool::new(false);

fn notes() -> MutexGuard<'static, Notes> {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Forgets the case before.
pub fn begin() {
    *notes() = NO_NOTES;
    ASSERTED.store(false, Relaxed);
}

/// A probe has said no. Tests have no other way to say that they skip: they just return.
pub fn note_missing(what: String) {
    notes().missing = Some(what);
    CALLED_SINCE_PROBE.store(false, Relaxed);
}

/// The verdict. A case that asserted something, or went on after the probe, has not skipped.
pub fn end() -> Verdict {
    let idle = !ASSERTED.load(Relaxed) && !CALLED_SINCE_PROBE.load(Relaxed);
    match std::mem::replace(&mut *notes(), NO_NOTES) {
        Notes { failure: Some(failure), .. } => Verdict::new(Outcome::Failed, failure),
        Notes { missing: Some(missing), .. } if idle => Verdict::new(Outcome::Skipped, missing),
        Notes { measurement, .. } => Verdict::new(Outcome::Passed, measurement.unwrap_or_default()),
    }
}

/// `OCL_ASSERT` is being evaluated.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_note_assertion() {
    ASSERTED.store(true, Relaxed);
}

/// A checked OpenCL call has returned.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_note_call() {
    CALLED_SINCE_PROBE.store(true, Relaxed);
}

/// # Safety
/// `text` is null or a C string.
unsafe fn one_line(text: *const c_char) -> String {
    // SAFETY: passed on to the caller.
    let text = unsafe { c_text(text) }.unwrap_or_default().to_string_lossy();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Fails the case. The first failure is the one that is reported.
///
/// # Safety
/// `message` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_note_failure(message: *const c_char) {
    // SAFETY: passed on to the caller.
    notes().failure.get_or_insert(unsafe { one_line(message) });
}

/// A benchmark's result.
///
/// # Safety
/// `unit` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_note_result(value: f64, unit: *const c_char) {
    // SAFETY: passed on to the caller.
    notes().measurement = Some(format!("Result: {value:.3} {}", unsafe { one_line(unit) }));
}
