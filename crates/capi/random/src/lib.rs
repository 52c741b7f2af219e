//! `libclgl_random`: the CTS harness's generator, for programs that have none.

use clgl_abi::cxx_twin;
use clgl_abi::types::MTdata;
use clgl_core::log;
use clgl_core::random::Generator;

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// A new MT19937 generator. The caller frees it with `free_mtdata`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub extern "C" fn init_genrand(seed: u32) -> MTdata {
    Box::into_raw(Box::new(Generator::new(seed))).cast()
}

/// Frees a generator.
///
/// # Safety
/// `d` is from `init_genrand` and is not used again, or is NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn free_mtdata(d: MTdata) {
    if !d.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(d.cast::<Generator>()) });
    }
}

/// `N` numbers; zeros, with a message, from NULL.
///
/// # Safety
/// `d` is from `init_genrand` and in no other thread's use, or is NULL.
#[inline]
unsafe fn numbers<const N: usize>(function: &str, d: MTdata) -> [u32; N] {
    // SAFETY: the caller's promise.
    match unsafe { d.cast::<Generator>().as_mut() } {
        Some(generator) => std::array::from_fn(|_| generator.next_u32()),
        None => {
            log!("ERROR: {function}: the MTdata is NULL");
            [0; N]
        }
    }
}

/// One 32-bit number.
///
/// # Safety
/// `d` is from `init_genrand` and in no other thread's use, or is NULL.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_int32(d: MTdata) -> u32 {
    // SAFETY: the caller's promise.
    let [number] = unsafe { numbers("genrand_int32", d) };
    number
}

/// Two 32-bit numbers, the first as the high half.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_int64(d: MTdata) -> u64 {
    // SAFETY: the caller's promise.
    let [high, low] = unsafe { numbers("genrand_int64", d) };
    u64::from(high) << 32 | u64::from(low)
}

/// One 32-bit number, from 0 to 1 with both ends.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_real1(d: MTdata) -> f64 {
    // SAFETY: the caller's promise.
    let [number] = unsafe { numbers("genrand_real1", d) };
    f64::from(number) * (1.0 / (TWO_TO_THE_32 - 1.0))
}

/// One 32-bit number, from 0 to below 1.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_real2(d: MTdata) -> f64 {
    // SAFETY: the caller's promise.
    let [number] = unsafe { numbers("genrand_real2", d) };
    f64::from(number) / TWO_TO_THE_32
}

/// One 32-bit number, between 0 and 1 with neither end.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_real3(d: MTdata) -> f64 {
    // SAFETY: the caller's promise.
    let [number] = unsafe { numbers("genrand_real3", d) };
    (f64::from(number) + 0.5) / TWO_TO_THE_32
}

/// Two 32-bit numbers, from 0 to below 1 in steps of 2^-53.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_res53(d: MTdata) -> f64 {
    // SAFETY: the caller's promise.
    let [high, low] = unsafe { numbers("genrand_res53", d) };
    (u64::from(high >> 5) << 26 | u64::from(low >> 6)) as f64 / (1u64 << 53) as f64
}

/// The lowest bit of one number.
///
/// # Safety
/// As for `genrand_int32`.
#[cxx_twin]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn genrand_bool(d: MTdata) -> bool {
    // SAFETY: the caller's promise.
    let [number] = unsafe { numbers("genrand_bool", d) };
    number & 1 == 1
}
