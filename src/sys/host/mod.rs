//! The host program's generator: an `MTdata` belongs to whoever defines `genrand_int32`.

mod elf;
mod proof;

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

pub use elf::{Create, Destroy, Draw};
use proof::Layout;

use crate::random::{Random, Rounding, Source, Stream};
use crate::{Error, Result, debug, settings};

/// Fewer draws than this are not worth the proof.
const FEW_DRAWS: usize = 64;

/// A generator's functions, and what is known of its state.
struct Functions {
    draw: Draw,
    lifetime: Option<(Create, Destroy)>,
    layout: OnceLock<Option<Layout>>,
}

impl Functions {
    fn new(
        draw: Option<Draw>,
        create: Option<Create>,
        destroy: Option<Destroy>,
    ) -> Option<Arc<Self>> {
        Some(Arc::new(Self { draw: draw?, lifetime: create.zip(destroy), layout: OnceLock::new() }))
    }

    /// Harnesses from before May 2020, and hosts in C, use the plain names.
    fn linked() -> Option<Arc<Self>> {
        Self::new(elf::cxx_draw(), elf::cxx_create(), elf::cxx_destroy())
            .or_else(|| Self::new(elf::c_draw(), elf::c_create(), elf::c_destroy()))
    }

    fn layout(&self) -> Option<Layout> {
        *self.layout.get_or_init(|| {
            let (create, destroy) =
                self.lifetime.filter(|_| !settings::flag("CLGL_CALL_GENERATOR"))?;
            // SAFETY: the three are one generator's, by their names or by the promise to `set_generator`.
            let layout = unsafe { proof::prove(self.draw, create, destroy) };
            debug!(
                "- Host generator: {}",
                if layout.is_some() { "advanced in blocks" } else { "called for each draw" }
            );
            layout
        })
    }
}

static FUNCTIONS: LazyLock<RwLock<Option<Arc<Functions>>>> =
    LazyLock::new(|| RwLock::new(Functions::linked()));

/// Names the generator, for a host that hides its symbols. Without `draw`, the linked one applies again.
///
/// # Safety
/// The functions behave as `genrand_int32`, `init_genrand` and `free_mtdata`, on one type of state.
pub unsafe fn set_generator(draw: Option<Draw>, create: Option<Create>, destroy: Option<Destroy>) {
    *FUNCTIONS.write().unwrap_or_else(PoisonError::into_inner) =
        Functions::new(draw, create, destroy).or_else(Functions::linked);
}

/// A host's state, with the function that draws from it.
#[derive(Clone, Copy)]
pub struct Caller {
    draw: Draw,
    state: NonNull<c_void>,
}

impl Caller {
    /// One draw.
    #[inline]
    pub fn draw(&mut self) -> u32 {
        // SAFETY: whoever made the `HostGenerator` promised that the state suits this function.
        unsafe { (self.draw)(self.state.as_ptr()) }
    }
}

/// The `MTdata` of the C or C++ program that this code is linked into.
pub struct HostGenerator {
    caller: Caller,
    functions: Arc<Functions>,
    rounding: Rounding,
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
                 (-lclgl_random), or name the generator with clgl_set_generator",
            ));
        };
        let state = NonNull::new(state).ok_or_else(|| Error::invalid("the MTdata is NULL"))?;
        Ok(Self {
            caller: Caller { draw: functions.draw, state },
            functions,
            rounding: Rounding::NearestEven,
        })
    }

    /// Makes halves by `rounding` rather than to nearest.
    #[doc(hidden)]
    pub fn with_rounding(self, rounding: Rounding) -> Self {
        Self { rounding, ..self }
    }
}

/// How the host's `convert_float_to_half` rounds now; to nearest if it has none.
pub fn half_rounding() -> Rounding {
    // The CTS's conversion ends the process unless its mode is 1 (nearest even) or 4 (toward zero).
    // SAFETY: the variable is the CTS's enum, which is the size of an `int`.
    let usable =
        elf::rounding_mode().is_none_or(|mode| matches!(unsafe { mode.read_volatile() }, 1 | 4));
    let convert = elf::cxx_float_to_half().or(elf::c_float_to_half()).filter(|_| usable);
    convert.map_or(Rounding::NearestEven, Rounding::of)
}

impl Random for HostGenerator {
    fn stream(&mut self, draws: usize) -> Stream<'_> {
        let layout = if draws < FEW_DRAWS { None } else { self.functions.layout() };
        // SAFETY: the layout was proven for this generator, and the state is ours for the borrow.
        let source = layout.and_then(|layout| unsafe { layout.source(self.caller.state) });
        Stream { source: source.unwrap_or(Source::Calls(self.caller)), rounding: self.rounding }
    }
}
