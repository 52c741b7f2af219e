//! Turning numbers into data, in the orders that the original helpers use.

use bytemuck::{Pod, cast_slice_mut};

use super::convert::{Rounding, unit_float, unit_half};
use super::twister::{State, convert_each};
use crate::format::Element;
use crate::sys::mtdata::HostGenerator;
use crate::sys::simd::{HalfConversion, Packing, Path, RUN};

/// How numbers map to elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// One number for each element: `CreateRandomData`, and most textures.
    Plain,
    /// The same, but floats are all generated twice: 2D array textures.
    FloatsTwice,
    /// The CTS harness's `create_random_data`: 3D textures. Small elements share a number, 32-bit ones
    /// start after an unused number, halves are raw bits, and floats are all generated twice.
    Packed,
}

/// Where numbers come from.
pub enum Source<'a> {
    /// A state that we advance ourselves, with the given instructions.
    State(State<'a>, Path),
    /// A generator that we can only call.
    Calls(&'a mut HostGenerator),
}

/// A source of numbers, and how it makes halves.
pub struct Stream<'a> {
    /// Where numbers come from.
    pub source: Source<'a>,
    /// How floats become halves.
    pub rounding: Rounding,
}

impl<'a> Stream<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, rounding: Rounding::NearestEven }
    }

    #[inline(always)]
    fn each<T>(&mut self, out: &mut [T], convert: impl Fn(u32) -> T + Copy) {
        match &mut self.source {
            Source::State(state, path) => path.run(
                #[inline(always)]
                || {
                    state.fill(
                        out,
                        #[inline(always)]
                        |words, out| convert_each(words, out, convert),
                    )
                },
            ),
            Source::Calls(host) => out.fill_with(|| convert(host.call())),
        }
    }

    /// The same as `each` with `convert`. But where the path gives a `proof`, the numbers become
    /// `wide` values, which `narrow` then turns into those results a vector at a time.
    #[inline(always)]
    fn each_narrowed<W: Pod, T, P: Copy>(
        &mut self,
        out: &mut [T],
        convert: impl Fn(u32) -> T + Copy,
        wide: impl Fn(u32) -> W + Copy,
        proof: impl Fn(Path) -> Option<P>,
        narrow: impl Fn(P, &[W; RUN], &mut [T; RUN]),
    ) {
        let Source::State(state, path) = &mut self.source else { return self.each(out, convert) };
        let Some(proof) = proof(*path) else { return self.each(out, convert) };
        path.run(
            #[inline(always)]
            || {
                state.fill(
                    out,
                    #[inline(always)]
                    |words, out| {
                        let ((runs, last_words), (out, last)) =
                            (words.as_chunks::<RUN>(), out.as_chunks_mut());
                        let mut values = [W::zeroed(); RUN];
                        for (words, out) in runs.iter().zip(out) {
                            convert_each(words, &mut values, wide);
                            narrow(proof, &values, out);
                        }
                        convert_each(last_words, last, convert);
                    },
                )
            },
        );
    }

    fn discard(&mut self, count: usize) {
        self.each(&mut vec![(); count], drop);
    }

    /// Fills `out`, which is aligned for `element`.
    pub fn fill(&mut self, order: Order, element: Element, out: &mut [u8]) {
        match (order, element) {
            (Order::Packed, Element::I8) => {
                self.packed(out, |number| number.to_le_bytes().map(|byte| byte.wrapping_sub(127)))
            }
            (Order::Packed, Element::U8) => self.packed(out, u32::to_le_bytes),
            (Order::Packed, Element::I16) => {
                self.packed(out, |number| shorts(number).map(|short| short.wrapping_sub(32767)))
            }
            (Order::Packed, Element::U16 | Element::F16) => self.packed(out, shorts),
            _ => {
                self.discard(usize::from(order == Order::Packed));
                if order != Order::Plain && element == Element::F32 {
                    self.discard(out.len() / 4);
                }
                self.plain(element, out);
            }
        }
    }

    /// Takes the numbers of `count` elements whose values nobody wants. Floats then take one each.
    pub fn skip(&mut self, order: Order, element: Element, count: usize) {
        self.discard(match (order, element.bytes()) {
            (Order::Packed, 4) => 1 + count,
            (Order::Packed, bytes) => count.div_ceil(4 / bytes).max(1),
            _ => count,
        });
    }

    fn plain(&mut self, element: Element, out: &mut [u8]) {
        match (element, self.rounding) {
            (Element::I8 | Element::U8, _) => self.each_narrowed(
                out,
                |number| number as u8,
                |number| number,
                Path::packing,
                Packing::low_bytes,
            ),
            (Element::I16 | Element::U16, _) => self.each_narrowed(
                cast_slice_mut(out),
                |number| number as u16,
                |number| number,
                Path::packing,
                Packing::low_shorts,
            ),
            (Element::I32 | Element::U32, _) => self.each(cast_slice_mut(out), |number| number),
            (Element::F32, _) => self.each(cast_slice_mut(out), unit_float),
            (Element::F16, Rounding::NearestEven) => self.each_narrowed(
                cast_slice_mut(out),
                unit_half::<true>,
                unit_float,
                Path::half_conversion,
                HalfConversion::nearest_halves,
            ),
            (Element::F16, Rounding::TowardZero) => {
                self.each(cast_slice_mut(out), unit_half::<false>)
            }
            (Element::F16, Rounding::Other(convert)) => {
                self.each(cast_slice_mut(out), |number| convert(unit_float(number)))
            }
        }
    }

    /// Four bytes from each number. At least one is taken, and the last may be used in part.
    #[inline(always)]
    fn packed<T: Pod>(&mut self, out: &mut [u8], split: impl Fn(u32) -> T + Copy) {
        let (whole, rest) = out.as_chunks_mut::<4>();
        let bytes = move |number| bytemuck::cast::<T, [u8; 4]>(split(number));
        self.each(whole, bytes);
        if !rest.is_empty() || whole.is_empty() {
            let mut last = [[0; 4]];
            self.each(&mut last, bytes);
            rest.copy_from_slice(&last[0][..rest.len()]);
        }
    }
}

#[inline(always)]
fn shorts(number: u32) -> [u16; 2] {
    [number as u16, (number >> 16) as u16]
}
