//! The boundary that no panic crosses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::log;

/// Runs the body of the exported `function`. A panic is logged, and gives `on_panic`.
pub fn guard<T>(function: &str, on_panic: T, body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let cause = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        log!("ERROR: {function}: internal error in clgl-helpers: {cause}");
        on_panic
    })
}
