//! Proving that the host's state is laid out as the CTS's, before we advance it ourselves.
//!
//! The layout is private, and vendors patch their harness. So it is tried on a state of our own
//! from the host's `init_genrand`: first by calls alone, then word by word, stopping at the first
//! that is not as predicted, and last by taking turns with the host.

use std::ffi::c_void;
use std::os::fd::AsRawFd;
use std::ptr::NonNull;

use rand_mt::Mt;

use super::{Create, Destroy, Draw};
use crate::format::Element;
use crate::random::twister::{State, WORDS, temper};
use crate::random::{Order, Rounding, Source, Stream};
use crate::sys::simd::Path;

/// 624 words of state; their tempered values, in builds with SSE2; then the index of the next draw.
#[derive(Clone, Copy)]
pub struct Layout {
    cached: bool,
}

impl Layout {
    /// `None` if the index is out of range, which a host may use to mean "not seeded".
    ///
    /// # Safety
    /// `state` has this layout, and nothing else uses it during `'a`.
    pub unsafe fn source<'a>(self, state: NonNull<c_void>) -> Option<Source<'a>> {
        let blocks = state.cast::<[u32; WORDS]>();
        // SAFETY: the caller's promise; the three parts do not overlap.
        let state = unsafe {
            State {
                words: &mut *blocks.as_ptr(),
                cache: self.cached.then(|| blocks.add(1).as_mut()),
                next: blocks.add(1 + usize::from(self.cached)).cast().as_mut(),
            }
        };
        (*state.next as usize <= WORDS).then(|| Source::State(state, Path::best()))
    }
}

/// The layout of this generator's states, if it is one that we know.
///
/// # Safety
/// The functions behave as `genrand_int32`, `init_genrand` and `free_mtdata`, on one type of state.
pub unsafe fn prove(draw: Draw, create: Create, destroy: Destroy) -> Option<Layout> {
    const SEED: u32 = 0x636c_676c;
    // SAFETY: the caller's promise; the state is destroyed once, after its last use.
    unsafe {
        let state = NonNull::new(create(SEED))?;
        let layout = examine(state, || draw(state.as_ptr()), Mt::new(SEED));
        destroy(state.as_ptr());
        layout
    }
}

fn examine(state: NonNull<c_void>, draw: impl Fn() -> u32, mut oracle: Mt) -> Option<Layout> {
    const INDEX: usize = 7;
    let host_agrees = |oracle: &mut Mt, draws: usize| {
        (0..draws).all(|_| draw() == oracle.next_u32()).then_some(())
    };
    host_agrees(&mut oracle, WORDS)?;
    let block: Vec<u32> = std::iter::repeat_n((), WORDS)
        .scan(oracle.clone(), |ahead, ()| Some(ahead.next_u32()))
        .collect();
    host_agrees(&mut oracle, INDEX)?;

    let mut words = words_at(state.cast())?;
    block.iter().all(|&draw| words.next().map(temper) == Some(draw)).then_some(())?;
    let after_state = words.next()?;
    let cached = after_state != INDEX as u32;
    if cached {
        let mut rest = block[1..].iter().copied().chain([INDEX as u32]);
        (after_state == block[0] && rest.all(|expected| words.next() == Some(expected)))
            .then_some(())?;
    }

    let layout = Layout { cached };
    // One turn ends inside a block, and one at its very end.
    for draws in [WORDS + 100, 2 * WORDS - 100 - INDEX] {
        let mut ours = vec![0u32; draws];
        // SAFETY: every word of the layout was found above, and the state is the proof's own.
        let source = unsafe { layout.source(state) }?;
        Stream { source, rounding: Rounding::NearestEven }.fill(
            Order::Plain,
            Element::U32,
            bytemuck::cast_slice_mut(&mut ours),
        );
        ours.iter().all(|&draw| draw == oracle.next_u32()).then_some(())?;
        host_agrees(&mut oracle, 2 * WORDS)?;
    }
    Some(layout)
}

/// The words from `start` on, until memory ends. An `MTdata` need not even be a pointer, so the
/// kernel is asked to read each new page first: it answers with an error where we would crash.
fn words_at(start: NonNull<u32>) -> Option<impl Iterator<Item = u32>> {
    const SMALLEST_PAGE: usize = 4096;
    let pipe = std::io::pipe().ok().filter(|_| start.is_aligned())?;
    Some((0..).map_while(move |index| {
        let (word, (_reader, writer)) = (start.as_ptr().wrapping_add(index), &pipe);
        // SAFETY: the kernel checks the address. The bare system call, because sanitizers intercept `write`.
        let readable =
            || unsafe { libc::syscall(libc::SYS_write, writer.as_raw_fd(), word, 4usize) } == 4;
        let page_is_known = index > 0 && word.addr() % SMALLEST_PAGE != 0;
        // SAFETY: the word is aligned, and its page is readable.
        (page_is_known || readable()).then(|| unsafe { word.read_volatile() })
    }))
}
