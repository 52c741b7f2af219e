//! Random data from the generator of the host program.

use super::twister::temper;
use super::{Numbers, Order, Rounding, Source, Stream};
use crate::format::Element;
use crate::sys::mtdata::{Algorithm, HostGenerator};
use crate::sys::simd::Path;

/// Fewer numbers than this are not worth proving the layout of the host's state.
const FEW: usize = 64;

const OURS: Algorithm = Algorithm {
    temper,
    fill: |state, out| {
        let mut stream = Stream::new(Source::State(state, Path::best()));
        stream.fill(Order::Plain, Element::U32, bytemuck::cast_slice_mut(out));
    },
};

impl Numbers for HostGenerator {
    fn stream(&mut self, count: usize) -> Stream<'_> {
        let state = if count < FEW { Err(self) } else { self.state(&OURS) };
        Stream::new(state.map_or_else(Source::Calls, |state| Source::State(state, Path::best())))
    }
}

/// A source of random data that makes halves by another rule than to nearest.
pub struct Rounded<R>(pub R, pub Rounding);

impl<R: Numbers> Numbers for Rounded<R> {
    fn stream(&mut self, count: usize) -> Stream<'_> {
        Stream { rounding: self.1, ..self.0.stream(count) }
    }
}
