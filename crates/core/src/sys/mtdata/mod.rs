//! The host program's generator: an `MTdata` belongs to whoever defines `genrand_int32`.

mod proof;
#[cfg(test)]
mod tests;

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

pub(crate) use proof::Algorithm;
use proof::Layout;

use super::os::{self, CreateFunction, DestroyFunction, NextFunction};
use crate::{Error, Result, debug, settings};

/// The words in the state of MT19937.
pub(crate) const WORDS: usize = 624;

/// A generator's state, ours or the host's.
pub struct State<'a> {
    /// The current block.
    pub(crate) words: &'a mut [u32; WORDS],
    /// The index of the next number in it; `WORDS` when it is used up.
    pub(crate) next: &'a mut u32,
    /// The block's numbers, where the host keeps them ready.
    pub(crate) cache: Option<&'a mut [u32; WORDS]>,
}

/// A generator's functions, and what is known of its state.
struct Functions {
    next: NextFunction,
    lifetime: Option<(CreateFunction, DestroyFunction)>,
    layout: OnceLock<Option<Layout>>,
}

impl Functions {
    fn new(
        next: Option<NextFunction>,
        create: Option<CreateFunction>,
        destroy: Option<DestroyFunction>,
    ) -> Option<Arc<Self>> {
        Some(Arc::new(Self { next: next?, lifetime: create.zip(destroy), layout: OnceLock::new() }))
    }

    fn linked() -> Option<Arc<Self>> {
        let host = os::HOST.harness;
        Self::new(host.next, host.create, host.destroy)
    }

    fn layout(&self, ours: &Algorithm) -> Option<Layout> {
        *self.layout.get_or_init(|| {
            let (create, destroy) =
                self.lifetime.filter(|_| !settings::flag("CLGL_CALL_GENERATOR"))?;
            // SAFETY: the three are one generator's, by their names or by the promise to `set_generator`.
            let layout = unsafe { proof::prove(self.next, create, destroy, ours) };
            debug!(
                "- Host generator: {}",
                if layout.is_some() { "advanced in blocks" } else { "called for each number" }
            );
            layout
        })
    }
}

static FUNCTIONS: LazyLock<RwLock<Option<Arc<Functions>>>> =
    LazyLock::new(|| RwLock::new(Functions::linked()));

/// Names the generator, for a host that hides its symbols. Without `next`, the linked one applies again.
///
/// # Safety
/// The functions behave as `genrand_int32`, `init_genrand` and `free_mtdata`, on one type of state.
pub unsafe fn set_generator(
    next: Option<NextFunction>,
    create: Option<CreateFunction>,
    destroy: Option<DestroyFunction>,
) {
    *FUNCTIONS.write().unwrap_or_else(PoisonError::into_inner) =
        Functions::new(next, create, destroy).or_else(Functions::linked);
}

/// The `MTdata` of the C or C++ program that this code is linked into.
pub struct HostGenerator {
    state: NonNull<c_void>,
    functions: Arc<Functions>,
}

impl HostGenerator {
    /// Borrows an `MTdata`. Fails if it is null, or if the program has no `genrand_int32`.
    ///
    /// # Safety
    /// `state` is null, or came from the host's `init_genrand`; it outlives the result, and nothing
    /// else uses it while the result does.
    pub unsafe fn borrow(state: *mut c_void) -> Result<Self> {
        let Some(functions) = FUNCTIONS.read().unwrap_or_else(PoisonError::into_inner).clone()
        else {
            return Err(Error::unavailable(
                "this program has no genrand_int32 in reach: link its harness's generator or CLGLHelpers::random \
                 (-lclgl_random); if its symbols are hidden, link CLGLHelpers::glue or call clgl_set_generator",
            ));
        };
        let state = NonNull::new(state).ok_or_else(|| Error::invalid("the MTdata is NULL"))?;
        Ok(Self { state, functions })
    }

    /// One number, from the host's function.
    #[inline]
    pub(crate) fn call(&mut self) -> u32 {
        // SAFETY: the caller of `borrow` promised that the state suits this function.
        unsafe { (self.functions.next)(self.state.as_ptr()) }
    }

    /// Its state, if `ours` is proven to advance that as the host does; or else itself.
    pub(crate) fn state(&mut self, ours: &Algorithm) -> Result<State<'_>, &mut Self> {
        // SAFETY: the layout was proven for this generator, and the state is ours for the borrow.
        let state = self.functions.layout(ours).and_then(|it| unsafe { it.state(self.state) });
        state.ok_or(self)
    }
}

/// The host's `convert_float_to_half`, if it has one that can be called now.
pub(crate) fn float_to_half() -> Option<extern "C" fn(f32) -> u16> {
    let host = os::HOST.harness;
    // The CTS's conversion ends the process unless its mode is 1 (nearest even) or 4 (toward zero).
    let usable = |mode: &AtomicI32| matches!(mode.load(Relaxed), 1 | 4);
    host.float_to_half.filter(|_| host.rounding_mode.is_none_or(usable))
}
