//! Seeded random data, the same as the OpenCL CTS's helpers make.
//!
//! ```
//! use clgl_helpers::{Generator, Random};
//!
//! let mut generator = Generator::new(5489);
//! assert_eq!(generator.next_u32(), 3_499_211_612);
//! let floats: Vec<f32> = generator.data(1000);
//! assert!(floats.iter().all(|value| (0.0..=1.0).contains(value)));
//! ```

pub use clgl_core::random::Generator;
use clgl_core::random::{Numbers, Order};

use crate::format::Channel;

/// A source of random data: a [`Generator`], or the `MTdata` of a C program as a
/// [`HostGenerator`](crate::HostGenerator).
pub trait Random: Numbers {
    /// `count` values as `CreateRandomData` makes them: integers over their whole range, floats in 0 to 1.
    fn data<T: Channel>(&mut self, count: usize) -> Vec<T>
    where
        Self: Sized,
    {
        let mut values = vec![T::zeroed(); count];
        self.stream(count).fill(Order::Plain, T::ELEMENT, bytemuck::cast_slice_mut(&mut values));
        values
    }
}

impl<T: Numbers> Random for T {}
