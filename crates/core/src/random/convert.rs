//! From a number to a float or a half, without branches.

/// The number as a float in 0 to 1. This equals `(float)(number / 4294967295.0)` for every number,
/// but needs no doubles, which halve a vector.
///
/// The quotient is `number / 2^32` and `2^-32` of that again. The second part decides ties upward,
/// and for the last 1024 numbers the rounding to a double makes it a whole step. `NUDGE` is just so
/// much smaller that the inner sum here does the same.
#[inline(always)]
pub fn unit_float(number: u32) -> f32 {
    const STEP: f32 = 1.0 / (1u64 << 32) as f32;
    const NUDGE: f32 = STEP * (1.0 - 60.0 / (1 << 24) as f32);
    let high = (number >> 8) as i32 as f32 * (256.0 * STEP);
    high + ((number & 0xff) as i32 as f32 * STEP + high * NUDGE)
}

/// Numbers below this give floats under 2^-14, which are exact, and halves that count steps of 2^-24.
const FIRST_NORMAL: u32 = 1 << 18;

/// [`unit_float`] as a half, rounded to nearest even or else toward zero.
#[inline(always)]
pub fn unit_half<const NEAREST: bool>(number: u32) -> u16 {
    let shorten = |bits: u32, dropped: u32| {
        let rounding = if NEAREST { (1 << (dropped - 1)) - 1 + ((bits >> dropped) & 1) } else { 0 };
        bits.wrapping_add(rounding) >> dropped
    };
    let rebiased = unit_float(number).to_bits().wrapping_sub((127 - 15) << 23);
    (if number < FIRST_NORMAL { shorten(number, 8) } else { shorten(rebiased, 13) }) as u16
}

/// How floats become halves.
#[derive(Clone, Copy, Debug)]
pub enum Rounding {
    /// To nearest, ties to even.
    NearestEven,
    /// Toward zero.
    TowardZero,
    /// By a function of the host's.
    Other(extern "C" fn(f32) -> u16),
}

impl Rounding {
    /// The bits of a finite float as a half.
    pub fn half(self, value: f32) -> u16 {
        let nearest = half::f16::from_f32(value);
        match self {
            Self::TowardZero if nearest.to_f32().abs() > value.abs() => nearest.to_bits() - 1,
            Self::NearestEven | Self::TowardZero => nearest.to_bits(),
            Self::Other(convert) => convert(value),
        }
    }

    /// How the host's `convert_float_to_half` rounds now; to nearest if it has none.
    pub fn of_host() -> Self {
        crate::sys::mtdata::float_to_half().map_or(Self::NearestEven, Self::of)
    }

    /// How `convert` rounds, going by values around a tie, with an even and an odd half below it.
    pub(super) fn of(convert: extern "C" fn(f32) -> u16) -> Self {
        const PROBES: [u32; 7] =
            [0x8010_0000, 0x8010_1000, 0x8030_0000, 0x802f_f000, 0x8000_1000, 0x180, 0x0c0];
        let agrees = |ours: fn(u32) -> u16| {
            PROBES.iter().all(|&number| convert(unit_float(number)) == ours(number))
        };
        if agrees(unit_half::<true>) {
            Self::NearestEven
        } else if agrees(unit_half::<false>) {
            Self::TowardZero
        } else {
            Self::Other(convert)
        }
    }
}
