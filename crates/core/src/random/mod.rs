//! The seeded generator: MT19937, with the same numbers and the same data as the CTS's `MTdata`.

mod convert;
mod from_mtdata;
mod recipe;
mod stream;
#[cfg(test)]
mod tests;
mod twister;

use std::fmt;

pub use convert::Rounding;
pub use from_mtdata::Rounded;
pub use recipe::Recipe;
pub use stream::{Order, Source, Stream};

use crate::sys::simd::Path;
use twister::{State, WORDS};

/// A seeded generator. With the same seed it gives what `init_genrand` does in C.
// The layout of the CTS's state without its cache, so that a pointer to this serves as an `MTdata`.
#[repr(C)]
#[derive(Clone)]
pub struct Generator {
    words: [u32; WORDS],
    next: u32,
}

impl Generator {
    /// A generator at the start of the sequence for `seed`.
    pub fn new(seed: u32) -> Self {
        Self { words: twister::seeded(seed), next: WORDS as u32 }
    }

    /// One number, as `genrand_int32` gives it.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        if self.next as usize >= WORDS {
            twister::twist(&mut self.words);
            self.next = 0;
        }
        self.next += 1;
        twister::temper(self.words[self.next as usize - 1])
    }
}

/// What gives the numbers of MT19937: a [`Generator`], or the `MTdata` of a C host.
pub trait Numbers {
    /// Its numbers, given that about `count` are wanted.
    fn stream(&mut self, count: usize) -> Stream<'_>;
}

impl Numbers for Generator {
    fn stream(&mut self, _count: usize) -> Stream<'_> {
        let state = State { words: &mut self.words, next: &mut self.next, cache: None };
        Stream::new(Source::State(state, Path::best()))
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").finish_non_exhaustive()
    }
}
