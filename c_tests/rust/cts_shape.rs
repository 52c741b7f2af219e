//! The Rust half of `cts_shape.cpp`.

use std::ptr::null_mut;

use clgl_export::{Suite, cl_sys, fail, log, skip};
use clgl_helpers::{Random, Result, opencl};

clgl_export::cts_tests!(
    test_skips,
    test_skips_each_step,
    test_fails_a_step,
    test_fails_a_step_and_skips,
    test_needs_gl,
    test_calls_directly,
    test_draws_in_rust,
);

fn test_skips(_: &Suite) -> Result<()> {
    skip("not today")
}

fn test_skips_each_step(suite: &Suite) -> Result<()> {
    suite.step(skip("not this"));
    Ok(())
}

fn test_fails_a_step(suite: &Suite) -> Result<()> {
    assert!(!suite.step(fail("the first is wrong")));
    assert!(suite.step(Ok(())));
    Ok(())
}

fn test_fails_a_step_and_skips(suite: &Suite) -> Result<()> {
    suite.step(fail("the first is wrong"));
    skip("the rest")
}

fn test_needs_gl(suite: &Suite) -> Result<()> {
    suite.session().map(drop)
}

fn test_calls_directly(suite: &Suite) -> Result<()> {
    let (device, context, queue) = suite.raw();
    for (property, expected) in
        [(cl_sys::CL_QUEUE_DEVICE, device), (cl_sys::CL_QUEUE_CONTEXT, context)]
    {
        let mut handle: *mut cl_sys::c_void = null_mut();
        let (size, room) = (size_of_val(&handle), (&raw mut handle).cast());
        // SAFETY: the queue is the suite's, and there is room for a handle.
        let status =
            unsafe { cl_sys::clGetCommandQueueInfo(queue, property, size, room, null_mut()) };
        opencl::check("clGetCommandQueueInfo", status)?;
        assert_eq!(expected, handle);
    }
    assert_eq!(suite.opencl()?.1.raw(), queue);
    log!("{} elements", suite.elements());
    Ok(())
}

fn test_draws_in_rust(suite: &Suite) -> Result<()> {
    let mut random = suite.random();
    let (size, offset): (usize, i32) = (random.in_range(16..=512), random.in_range(-1000..=-3));
    let float = random.float_in_range(-1e5..=1e5).to_bits();
    log!("drew {size} {offset} {float:x} {}", random.next_u32());
    Ok(())
}
