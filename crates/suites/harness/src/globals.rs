//! The variables that tests read and write. To C each is a plain integer.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicU64};

use clgl_helpers::Result;
use clgl_helpers::opencl::Device;
use opencl_sys::*;

use crate::status::{given, logged};

macro_rules! variables {
    ($($symbol:literal $name:ident: $ty:ident = $value:expr;)*) => {$(
        #[unsafe(export_name = $symbol)]
        pub static $name: $ty = $ty::new($value);
    )*};
}

variables! {
    "gRandomSeed" RANDOM_SEED: AtomicU32 = 0;
    "gReSeed" RESEED: AtomicU32 = 0;
    "gTestCount" SUB_TESTS: AtomicI32 = 0;
    "gFailCount" FAILED_SUB_TESTS: AtomicI32 = 0;
    "gWimpyMode" WIMPY: AtomicBool = false;
    "gTestRounding" TEST_ROUNDING: AtomicBool = false;
    "gListTests" LISTING: AtomicBool = false;
    "gInvalidObject" INVALID_OBJECTS: AtomicI32 = 1;
    "gCoreILProgram" CORE_IL_PROGRAM: AtomicBool = true;
    "gDeviceType" DEVICE_TYPE: AtomicU64 = CL_DEVICE_TYPE_DEFAULT;
    "gFlushDenormsToZero" FLUSHES_DENORMALS: AtomicI32 = 0;
    "gInfNanSupport" HAS_INF_NAN: AtomicI32 = 1;
    "gIsEmbedded" EMBEDDED: AtomicI32 = 0;
    "gHasLong" HAS_LONG: AtomicI32 = 1;
}

/// Adds to a counter that threads share, and returns its value before.
#[unsafe(export_name = "ThreadPool_AtomicAdd")]
extern "C" fn atomic_add(counter: Option<&AtomicI32>, step: i32) -> i32 {
    logged("ThreadPool_AtomicAdd", 0, || Ok(given(counter, "the counter")?.fetch_add(step, SeqCst)))
}

/// Sets the variables that describe the device.
pub fn describe(device: Device) -> Result<()> {
    let floats: cl_device_fp_config = device.value(CL_DEVICE_SINGLE_FP_CONFIG)?;
    let embedded = crate::device::is_embedded(device)?;
    DEVICE_TYPE.store(device.value(CL_DEVICE_TYPE)?, Relaxed);
    FLUSHES_DENORMALS.store((floats & CL_FP_DENORM == 0).into(), Relaxed);
    EMBEDDED.store(embedded.into(), Relaxed);
    HAS_INF_NAN.store((!embedded || floats & CL_FP_INF_NAN != 0).into(), Relaxed);
    HAS_LONG.store((!embedded || device.has_extension("cles_khr_int64")?).into(), Relaxed);
    Ok(())
}
