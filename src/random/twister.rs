//! MT19937 a block at a time. The loops are written so that the compiler vectorises them, for
//! whichever instruction set they are inlined into.

/// The words in the state.
pub const WORDS: usize = 624;
const OFFSET: usize = 397;
const GAP: usize = WORDS - OFFSET;

/// The state from a seed.
pub fn seeded(seed: u32) -> [u32; WORDS] {
    let mut word = seed;
    std::array::from_fn(|index| {
        let this = word;
        word = (word ^ (word >> 30)).wrapping_mul(1_812_433_253).wrapping_add(index as u32 + 1);
        this
    })
}

#[inline(always)]
fn mix(this: u32, next: u32, far: u32) -> u32 {
    let joined = (this & 0x8000_0000) | (next & 0x7fff_ffff);
    far ^ (joined >> 1) ^ ((next & 1).wrapping_neg() & 0x9908_b0df)
}

/// Advances the state by one block.
#[inline(always)]
pub fn twist(words: &mut [u32; WORDS]) {
    // Each long loop covers a whole number of the widest vectors.
    const FIRST: usize = GAP / 16 * 16;
    const SECOND: usize = GAP + (OFFSET - 1) / 16 * 16;
    for range in [0..FIRST, FIRST..GAP] {
        for i in range {
            words[i] = mix(words[i], words[i + 1], words[i + OFFSET]);
        }
    }
    for range in [GAP..SECOND, SECOND..WORDS - 1] {
        for i in range {
            words[i] = mix(words[i], words[i + 1], words[i - GAP]);
        }
    }
    words[WORDS - 1] = mix(words[WORDS - 1], words[0], words[OFFSET - 1]);
}

/// The draw that a word of the state gives.
#[inline(always)]
pub fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

/// A generator's state, ours or the host's.
pub struct State<'a> {
    /// The current block.
    pub words: &'a mut [u32; WORDS],
    /// The index of the next draw in it; `WORDS` when it is used up.
    pub next: &'a mut u32,
    /// The block's draws, where the host keeps them ready.
    pub cache: Option<&'a mut [u32; WORDS]>,
}

impl State<'_> {
    /// Fills `out` with one converted draw each, and leaves the state as that many single draws would.
    #[inline(always)]
    pub fn fill<T>(&mut self, mut out: &mut [T], convert: impl Fn(u32) -> T) {
        let mut next = *self.next as usize;
        let twists = next + out.len() > WORDS;
        while !out.is_empty() {
            if next == WORDS {
                twist(self.words);
                next = 0;
            }
            let count = out.len().min(WORDS - next);
            let (now, later) = out.split_at_mut(count);
            emit(&self.words[next..next + count], now, &convert);
            (out, next) = (later, next + count);
        }
        *self.next = next as u32;
        if let Some(cache) = self.cache.as_deref_mut().filter(|_| twists) {
            emit(self.words, cache, |draw| draw);
        }
    }
}

#[inline(always)]
fn emit<T>(words: &[u32], out: &mut [T], convert: impl Fn(u32) -> T) {
    for (out, &word) in out.iter_mut().zip(words) {
        *out = convert(temper(word));
    }
}
