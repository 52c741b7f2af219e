//! MT19937 a block at a time. The loops are written so that the compiler vectorises them, for
//! whichever instruction set they are inlined into.

pub(super) use crate::sys::mtdata::{State, WORDS};

const OFFSET: usize = 397;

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
    advance::<(), { 2 * WORDS }, 208>(words, &mut [(); WORDS], &|_, _| ());
}

#[repr(align(64))]
struct Aligned<T>(T);

/// Fills `out`, whose length is a multiple of `LENGTH - WORDS`, from the block after `words` on.
///
/// The sequence is laid out in a line of `LENGTH` words, where each follows from those 624, 623 and
/// 227 places before it. So a `STEP` of up to 227 words reads only words that are complete, and is
/// a loop without dependencies or remainder. Twisting in place gets half the vector width.
#[inline(always)]
fn advance<T, const LENGTH: usize, const STEP: usize>(
    words: &mut [u32; WORDS],
    out: &mut [T],
    emit: &impl Fn(&[u32], &mut [T]),
) {
    const { assert!(STEP <= WORDS - OFFSET && (LENGTH - WORDS).is_multiple_of(STEP)) };
    let Aligned(line) = &mut Aligned([0; LENGTH]);
    line[..WORDS].copy_from_slice(words);
    for out in out.chunks_exact_mut(LENGTH - WORDS) {
        for start in (0..LENGTH - WORDS).step_by(STEP) {
            let (before, after) = line[start..].split_at_mut(WORDS);
            step::<STEP>(before, after);
        }
        emit(&line[WORDS..], out);
        line.copy_within(LENGTH - WORDS.., 0);
    }
    words.copy_from_slice(&line[..WORDS]);
}

#[inline(always)]
fn step<const STEP: usize>(before: &[u32], after: &mut [u32]) {
    for (i, word) in after[..STEP].iter_mut().enumerate() {
        *word = mix(before[i], before[i + 1], before[i + OFFSET]);
    }
}

/// The number that a word of the state gives.
#[inline(always)]
pub fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

impl State<'_> {
    /// Fills `out` with one number each, and leaves the state as that many single numbers would.
    /// `emit` turns words of the state into as many elements.
    #[inline(always)]
    pub(super) fn fill<T>(&mut self, out: &mut [T], emit: impl Fn(&[u32], &mut [T])) {
        let next = *self.next as usize;
        let (head, rest) = out.split_at_mut(out.len().min(WORDS - next));
        emit(&self.words[next..][..head.len()], head);
        if rest.is_empty() {
            *self.next += head.len() as u32;
            return;
        }
        // Four blocks are 13 steps of 192 words, which every vector width divides.
        let (bulk, tail) = rest.split_at_mut(rest.len() / (4 * WORDS) * (4 * WORDS));
        if !bulk.is_empty() {
            advance::<T, { 5 * WORDS }, 192>(self.words, bulk, &emit);
            *self.next = WORDS as u32;
        }
        for part in tail.chunks_mut(WORDS) {
            twist(self.words);
            emit(&self.words[..part.len()], part);
            *self.next = part.len() as u32;
        }
        if let Some(cache) = self.cache.as_deref_mut() {
            convert_each(self.words, cache, |number| number);
        }
    }
}

/// Converts the number of each word.
#[inline(always)]
pub fn convert_each<T>(words: &[u32], out: &mut [T], convert: impl Fn(u32) -> T) {
    for (out, &word) in out.iter_mut().zip(words) {
        *out = convert(temper(word));
    }
}
