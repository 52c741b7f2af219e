//! Random values, made as the conformance suite makes them, so that a seed gives the same data.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::NonNull;

use crate::convert::{Class, Scalar};
use crate::status::{given, logged};

/// An `MTdata` with the `genrand_int32` that the program links, which may be its own.
#[repr(C)]
struct Source {
    next: extern "C" fn(*mut c_void) -> u32,
    state: *mut c_void,
}

impl Source {
    fn word(&self) -> u32 {
        (self.next)(self.state)
    }

    fn pair(&self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }
}

/// # Safety
/// `output` is null or has room for `count` values of the type.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_random_data(
    source: Source,
    explicit_type: c_uint,
    count: usize,
    output: *mut u8,
) {
    logged("generate_random_data", (), || {
        let scalar = Scalar::of(explicit_type)?;
        // One word is taken even where no narrow value uses it.
        let (mut pool, mut pooled) = (source.word(), 32);
        let mut narrow = |width: usize| {
            if pooled == 0 {
                (pool, pooled) = (source.word(), 32);
            }
            let bits = pool & ((1 << width) - 1);
            (pool, pooled) = (pool >> width, pooled - width);
            u64::from(bits)
        };
        for index in 0..count {
            let bits = match (scalar.class, scalar.size) {
                (Class::Bool, _) => narrow(1),
                (Class::Signed, size @ ..4) => {
                    narrow(8 * size).wrapping_sub((1 << (8 * size - 1)) - 1)
                }
                (_, size @ ..4) => narrow(8 * size),
                (Class::Float, 4) => {
                    let (t, end) = (
                        f64::from(source.word()) * (1. / f64::from(u32::MAX)),
                        f64::from(i32::MAX),
                    );
                    (((1. - t) * -end + t * end) as f32).to_bits().into()
                }
                (Class::Float, _) => (source.pair() as i64 as f64 / (1u64 << 32) as f64).to_bits(),
                (_, 4) => source.word().into(),
                _ => source.pair(),
            };
            let output = given(NonNull::new(output), "the buffer")?.as_ptr();
            // SAFETY: passed on to the caller.
            unsafe { scalar.store(bits, output.add(index * scalar.size)) };
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_random_bits(source: Source) -> u64 {
    source.pair()
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_random_float(source: Source, low: f32, high: f32) -> f32 {
    let t = (f64::from(source.word()) / f64::from(u32::MAX)) as f32;
    (1. - t) * low + t * high
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_random_double(source: Source, low: f64, high: f64) -> f64 {
    let t = source.pair() as f64 / (1u128 << 64) as f64;
    (1. - t) * low + t * high
}

/// From `low` to `high`, both included.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_random_int(source: Source, low: c_int, high: c_int) -> c_int {
    let span = i128::from(high) - i128::from(low) + 1;
    low.wrapping_add(((i128::from(source.word()) * span) >> 32) as c_int)
}

/// From `low` up to `high`, which is left out.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_random_size(source: Source, low: usize, high: usize) -> usize {
    let bits = if usize::BITS > 32 { source.pair() as usize } else { source.word() as usize };
    low + bits.wrapping_sub(low).checked_rem(high.saturating_sub(low)).unwrap_or(0)
}
