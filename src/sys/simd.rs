//! Running a loop with the widest vector instructions that this processor has.

use std::sync::LazyLock;

use crate::settings;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    /// What the target always has: SSE2 on x86-64, NEON on 64-bit Arm.
    Portable,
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
            #[cfg(target_arch = "x86_64")]
            ("avx2", Set::Avx2, has!("avx2")),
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

    /// Runs `work`, which is compiled once for each set if it is `#[inline(always)]`.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        match self.0 {
            Set::Portable => work(),
            // SAFETY: a `Path` is made only for a set that the processor has.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vbmi")]
fn with_avx512(work: impl FnOnce()) {
    work();
}
