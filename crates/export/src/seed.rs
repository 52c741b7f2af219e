//! A test's own generator, seeded as the CTS seeds it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clgl_core::random::{Numbers, Stream};
use clgl_core::sys::os;
use clgl_helpers::Generator;

/// The CTS's `RandomSeed seed(gRandomSeed)`: a [`Random`](clgl_helpers::Random) that starts from the
/// suite's seed. In a randomised run, dropping it leaves the next test's seed behind.
#[derive(Debug)]
pub struct RandomSeed {
    generator: Generator,
    seed: &'static AtomicU32,
    is_reseeding: &'static AtomicU32,
}

impl RandomSeed {
    pub(crate) fn new([seed, is_reseeding]: [&'static AtomicU32; 2]) -> Self {
        let start = seed.load(Relaxed);
        if start != 0 {
            os::write_stdout(format!("(seed = {start:010}) ").as_bytes());
        }
        Self { generator: Generator::new(start), seed, is_reseeding }
    }
}

impl Numbers for RandomSeed {
    fn stream(&mut self, count: usize) -> Stream<'_> {
        self.generator.stream(count)
    }
}

impl Drop for RandomSeed {
    fn drop(&mut self) {
        if self.is_reseeding.load(Relaxed) != 0 {
            self.seed.store(self.generator.next_u32(), Relaxed);
        }
    }
}
