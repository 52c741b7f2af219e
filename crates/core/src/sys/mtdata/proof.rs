//! Proving that the host's state is laid out as the CTS's, before we advance it ourselves.
//!
//! The layout is private, and vendors patch their harness. So it is tried on a state of our own
//! from the host's `init_genrand`: first by calls alone, then word by word, stopping at the first
//! that is not as predicted, and last by taking turns with the host.

use std::ffi::c_void;
use std::ptr::NonNull;

use rand_mt::Mt;

use super::{State, WORDS};
use crate::sys::os::{self, CreateFunction, DestroyFunction, NextFunction};

/// Our own MT19937, which is on trial together with the layout.
pub struct Algorithm {
    /// The number that a word of the state gives.
    pub temper: fn(u32) -> u32,
    /// Takes the next numbers from a state.
    pub fill: fn(State<'_>, &mut [u32]),
}

/// 624 words of state; their tempered values, in builds with SSE2; then the index of the next number.
#[derive(Clone, Copy)]
pub struct Layout {
    cached: bool,
}

impl Layout {
    /// `None` if the index is out of range, which a host may use to mean "not seeded".
    ///
    /// # Safety
    /// `state` has this layout, and nothing else uses it during `'a`.
    pub unsafe fn state<'a>(self, state: NonNull<c_void>) -> Option<State<'a>> {
        let blocks = state.cast::<[u32; WORDS]>();
        // SAFETY: the caller's promise; the three parts do not overlap.
        let state = unsafe {
            State {
                words: &mut *blocks.as_ptr(),
                cache: self.cached.then(|| blocks.add(1).as_mut()),
                next: blocks.add(1 + usize::from(self.cached)).cast().as_mut(),
            }
        };
        (*state.next as usize <= WORDS).then_some(state)
    }
}

/// The layout of this generator's states, if it is one that we know.
///
/// # Safety
/// The functions behave as `genrand_int32`, `init_genrand` and `free_mtdata`, on one type of state.
pub unsafe fn prove(
    next: NextFunction,
    create: CreateFunction,
    destroy: DestroyFunction,
    ours: &Algorithm,
) -> Option<Layout> {
    const SEED: u32 = 0x636c_676c;
    // SAFETY: the caller's promise; the state is destroyed once, after its last use.
    unsafe {
        let state = NonNull::new(create(SEED))?;
        let layout = examine(state, || next(state.as_ptr()), Mt::new(SEED), ours);
        destroy(state.as_ptr());
        layout
    }
}

fn examine(
    state: NonNull<c_void>,
    next: impl Fn() -> u32,
    mut oracle: Mt,
    ours: &Algorithm,
) -> Option<Layout> {
    const INDEX: usize = 7;
    let host_agrees = |oracle: &mut Mt, count: usize| {
        (0..count).all(|_| next() == oracle.next_u32()).then_some(())
    };
    host_agrees(&mut oracle, WORDS)?;
    let block: Vec<u32> = std::iter::repeat_n((), WORDS)
        .scan(oracle.clone(), |ahead, ()| Some(ahead.next_u32()))
        .collect();
    host_agrees(&mut oracle, INDEX)?;

    let mut words = words_at(state.cast());
    block.iter().all(|&number| words.next().map(ours.temper) == Some(number)).then_some(())?;
    let after_state = words.next()?;
    let cached = after_state != INDEX as u32;
    if cached {
        let mut rest = block[1..].iter().copied().chain([INDEX as u32]);
        (after_state == block[0] && rest.all(|expected| words.next() == Some(expected)))
            .then_some(())?;
    }

    let layout = Layout { cached };
    // One turn ends inside a block, and one at its very end.
    for count in [WORDS + 100, 2 * WORDS - 100 - INDEX] {
        let mut numbers = vec![0u32; count];
        // SAFETY: every word of the layout was found above, and the state is the proof's own.
        (ours.fill)(unsafe { layout.state(state) }?, &mut numbers);
        numbers.iter().all(|&number| number == oracle.next_u32()).then_some(())?;
        host_agrees(&mut oracle, 2 * WORDS)?;
    }
    Some(layout)
}

/// The words from `start` on, until memory ends. An `MTdata` need not even be a pointer, so each
/// new page is checked first.
fn words_at(start: NonNull<u32>) -> impl Iterator<Item = u32> {
    const SMALLEST_PAGE: usize = 4096;
    (0..).map_while(move |index| {
        let word = start.as_ptr().wrapping_add(index);
        let page_is_known = index > 0 && word.addr() % SMALLEST_PAGE != 0;
        let readable = page_is_known || (word.is_aligned() && os::is_readable(word.cast()));
        // SAFETY: the word is aligned, and its page is readable.
        readable.then(|| unsafe { word.read_volatile() })
    })
}
