//! The `unsafe` that needs no driver. These are small enough for Miri.

use std::ffi::c_void;

use rand_mt::Mt;

use super::{HostGenerator, set_generator};
use crate::format::Element;
use crate::random::{Generator, Order, Recipe};
use crate::sys::memory::Block;

unsafe extern "C" fn create(seed: u32) -> *mut c_void {
    Box::into_raw(Box::new(Generator::new(seed))).cast()
}

unsafe extern "C" fn next(state: *mut c_void) -> u32 {
    // SAFETY: it is from `create`.
    unsafe { (*state.cast::<Generator>()).next_u32() }
}

unsafe extern "C" fn destroy(state: *mut c_void) {
    // SAFETY: it is from `create`, and is not used again.
    drop(unsafe { Box::from_raw(state.cast::<Generator>()) });
}

#[test]
fn we_and_the_host_take_turns_on_its_state() {
    let mut oracle = Mt::new(5);
    // SAFETY: the three are one generator's, and the state outlives its borrow.
    unsafe {
        set_generator(Some(next), Some(create), Some(destroy));
        let state = create(5);
        for count in [3, 700, 64] {
            let mut host = HostGenerator::borrow(state).unwrap();
            let recipe = Recipe { element: Element::U32, per_texel: 1, order: Order::Plain };
            let data = recipe.generate(4 * count, &mut host).unwrap();
            let numbers: &[u32] = bytemuck::cast_slice(&data);
            assert!(numbers.iter().all(|&number| number == oracle.next_u32()));
            assert_eq!(host.call(), oracle.next_u32());
            assert_eq!(next(state), oracle.next_u32());
            assert_eq!(host.functions.layout.get().is_some_and(Option::is_some), count > 3);
        }
        destroy(state);
    }
}

#[test]
fn a_block_is_filled_in_parts_that_cover_it() {
    for length in [0, 5, (256 << 10) + 1] {
        let mut covered = 0;
        let fill = |part: &mut [u8]| {
            assert_eq!((part[0], part[part.len() - 1]), (7, 7));
            covered += part.len();
            part.fill(9);
        };
        let block = Block::filled(length, 7, fill).unwrap();
        assert!(covered == length && *block == *vec![9; length]);
    }
}
