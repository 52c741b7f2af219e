//! ULPs, half floats and times. None of these can fail, so they have their public names.

use std::ffi::c_int;
use std::sync::LazyLock;

use clgl_core::settings;
use half::f16;

const EXPONENT: u32 = 0x7f80_0000;

/// The gap between floats of this magnitude.
#[unsafe(export_name = "cl_FLT_ULP")]
extern "C" fn float_ulp(value: f32) -> f32 {
    let power_of_two = value.to_bits() & EXPONENT;
    f32::from_bits(power_of_two + 1) - f32::from_bits(power_of_two)
}

/// The tolerance of fast mathematics under `OCL_STRICT_CONFORMANCE=0`, else the strict one.
#[unsafe(no_mangle)]
extern "C" fn select_ulpsize(fast: f32, strict: f32) -> f32 {
    static RELAXED: LazyLock<bool> = LazyLock::new(|| {
        settings::choice("OCL_STRICT_CONFORMANCE", &[("0", true), ("1", false)]) == Some(true)
    });
    if *RELAXED { fast } else { strict }
}

/// The bits of the float that equals a half. `positive` is true for positive infinity alone.
#[unsafe(export_name = "__half_to_float")]
extern "C" fn half_to_float(
    bits: u16,
    infinite: Option<&mut bool>,
    positive: Option<&mut bool>,
) -> u32 {
    let half = f16::from_bits(bits);
    for (out, value) in [(infinite, half.is_infinite()), (positive, half == f16::INFINITY)] {
        if let Some(out) = out {
            *out = value;
        }
    }
    half.to_f32().to_bits() | if half.is_nan() { 0x7fff_ffff } else { 0 }
}

/// The half nearest to the float with these bits. As in Beignet, a tie goes away from zero, and
/// what is below the least half goes to zero.
#[unsafe(export_name = "__float_to_half")]
extern "C" fn float_to_half(bits: u32) -> u16 {
    let value = f32::from_bits(bits);
    let half = if !value.is_finite() {
        f16::from_f32(value)
    } else if value.abs() < f16::MIN_POSITIVE_SUBNORMAL.to_f32() {
        f16::from_f32(0f32.copysign(value))
    } else {
        // With the lowest bit set there is no tie, and nothing else rounds differently.
        f16::from_f32(f32::from_bits(bits | 1))
    };
    half.to_bits()
}

/// `timeval`.
#[repr(C)]
struct Time {
    tv_sec: std::ffi::c_long,
    tv_usec: std::ffi::c_long,
}

/// The milliseconds from `earlier` to `later`, or -1 if they are the wrong way round.
///
/// # Safety
/// Each pointer is null or valid. `difference` may be one of the others.
#[unsafe(no_mangle)]
unsafe extern "C" fn time_subtract(
    later: *const Time,
    earlier: *const Time,
    difference: *mut Time,
) -> f64 {
    // SAFETY: passed on to the caller.
    let microseconds = |time: *const Time| unsafe {
        time.as_ref().map(|time| i128::from(time.tv_sec) * 1_000_000 + i128::from(time.tv_usec))
    };
    let span = microseconds(later).zip(microseconds(earlier)).map(|(end, start)| end - start);
    let Some(span @ 0..) = span else { return -1. };
    // SAFETY: passed on to the caller.
    if let Some(difference) = unsafe { difference.as_mut() } {
        *difference = Time { tv_sec: (span / 1_000_000) as _, tv_usec: (span % 1_000_000) as _ };
    }
    span as f64 / 1000.
}

/// Integer results have no tolerance.
#[unsafe(export_name = "cl_INT_ULP")]
extern "C" fn integer_ulp(_value: c_int) -> c_int {
    0
}
