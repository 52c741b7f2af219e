//! Running a loop with the widest vector instructions that this processor has.

use std::sync::LazyLock;

use crate::settings;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    /// What the compiler makes of the loops for any processor of the target.
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Path {
    /// Those that this processor has, each with its name; the fastest last.
    pub fn available() -> Vec<(&'static str, Self)> {
        #[cfg(target_arch = "x86_64")]
        use std::is_x86_feature_detected as has;
        let sets = [
            ("portable", Set::Portable, true),
            #[cfg(target_arch = "aarch64")]
            ("neon", Set::Neon, true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Set::Avx2, has!("avx2") && has!("f16c")),
            // VBMI leaves out the first AVX-512 processors, which lower their clock for it.
            #[cfg(target_arch = "x86_64")]
            (
                "avx512",
                Set::Avx512,
                has!("avx512bw") && has!("avx512dq") && has!("avx512vl") && has!("avx512vbmi"),
            ),
        ];
        sets.into_iter().filter(|set| set.2).map(|(name, set, _)| (name, Self(set))).collect()
    }

    /// The fastest, or the one that `CLGL_VECTORS` names.
    pub fn best() -> Self {
        static BEST: LazyLock<Path> = LazyLock::new(|| {
            let available = Path::available();
            settings::choice("CLGL_VECTORS", &available).unwrap_or(available[available.len() - 1].1)
        });
        *BEST
    }

    /// The instructions that shorten integers, where the compiler does not find them by itself.
    #[inline(always)]
    pub fn packing(self) -> Option<Packing> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => Some(Packing(())),
            _ => None,
        }
    }

    /// The instructions that make halves, where they beat the portable arithmetic.
    #[inline(always)]
    pub fn half_conversion(self) -> Option<HalfConversion> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => Some(HalfConversion(())),
            #[cfg(target_arch = "aarch64")]
            Set::Neon => Some(HalfConversion(())),
            _ => None,
        }
    }

    /// Runs `work`, which is compiled once for each set if it is `#[inline(always)]`.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        match self.0 {
            // SAFETY: a `Path` is made only for a set that the processor has.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { with_avx512(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,f16c")]
fn with_avx2(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vbmi")]
fn with_avx512(work: impl FnOnce()) {
    work();
}

/// How many values [`Packing`] and [`HalfConversion`] take at a time.
pub const RUN: usize = 192;

/// Proof that the processor has the instructions of these methods.
#[derive(Clone, Copy)]
pub struct Packing(());

impl Packing {
    /// The lowest byte of each value.
    #[inline]
    pub fn low_bytes(self, values: &[u32; RUN], out: &mut [u8; RUN]) {
        // SAFETY: `self` is the proof.
        unsafe { narrow::low_bytes(values, out) }
    }

    /// The low half of each value.
    #[inline]
    pub fn low_shorts(self, values: &[u32; RUN], out: &mut [u16; RUN]) {
        // SAFETY: `self` is the proof.
        unsafe { narrow::low_shorts(values, out) }
    }
}

/// Proof that the processor has the instructions of this method.
#[derive(Clone, Copy)]
pub struct HalfConversion(());

impl HalfConversion {
    /// The bits of the half that is nearest to each value.
    #[inline]
    pub fn nearest_halves(self, values: &[f32; RUN], out: &mut [u16; RUN]) {
        // SAFETY: `self` is the proof.
        unsafe { narrow::nearest_halves(values, out) }
    }
}

#[cfg(target_arch = "x86_64")]
mod narrow {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::RUN;

    #[target_feature(enable = "avx2")]
    pub fn low_bytes(values: &[u32; RUN], out: &mut [u8; RUN]) {
        let low = |vector| _mm256_and_si256(vector, _mm256_set1_epi32(0xff));
        // Packing works within each half of a vector.
        let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        for (values, out) in values.as_chunks::<32>().0.iter().zip(out.as_chunks_mut::<32>().0) {
            let [a, b, c, d]: [__m256i; 4] = cast(*values);
            let (first, second) =
                (_mm256_packus_epi32(low(a), low(b)), _mm256_packus_epi32(low(c), low(d)));
            *out = cast(_mm256_permutevar8x32_epi32(_mm256_packus_epi16(first, second), order));
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn low_shorts(values: &[u32; RUN], out: &mut [u16; RUN]) {
        let low = |vector| _mm256_and_si256(vector, _mm256_set1_epi32(0xffff));
        for (values, out) in values.as_chunks::<16>().0.iter().zip(out.as_chunks_mut::<16>().0) {
            let [a, b]: [__m256i; 2] = cast(*values);
            *out = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(
                low(a),
                low(b),
            )));
        }
    }

    #[target_feature(enable = "f16c")]
    pub fn nearest_halves(values: &[f32; RUN], out: &mut [u16; RUN]) {
        for (values, out) in values.as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0) {
            *out = cast(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(*values)));
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod narrow {
    use std::arch::aarch64::*;
    use std::arch::asm;

    use super::RUN;
    pub(super) use super::{absent as low_bytes, absent as low_shorts};

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn nearest_halves(values: &[f32; RUN], out: &mut [u16; RUN]) {
        for (values, out) in values.as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0) {
            let halves: uint16x8_t;
            // SAFETY: the load and the store are the size of their arrays, and the two instructions,
            // which have no stable intrinsic in Rust 1.89, touch only the named registers.
            unsafe {
                let float32x4x2_t(low, high) = vld1q_f32_x2(values.as_ptr());
                asm!(
                    "fcvtn {halves:v}.4h, {low:v}.4s",
                    "fcvtn2 {halves:v}.8h, {high:v}.4s",
                    halves = out(vreg) halves,
                    low = in(vreg) low,
                    high = in(vreg) high,
                    options(pure, nomem, nostack),
                );
                vst1q_u16(out.as_mut_ptr(), halves);
            }
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod narrow {
    pub(super) use super::{absent as low_bytes, absent as low_shorts, absent as nearest_halves};
}

/// Stands for a method whose proof is never made on this processor.
#[cfg(not(target_arch = "x86_64"))]
unsafe fn absent<A, B>(_: &A, _: &mut B) {
    unreachable!()
}
