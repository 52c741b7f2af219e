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

use std::ops::RangeInclusive;

pub use clgl_core::random::Generator;
use clgl_core::random::{Numbers, Order};

use crate::format::{Channel, Element};

/// A source of random data: a [`Generator`], or the `MTdata` of a C program as a
/// [`HostGenerator`](crate::HostGenerator). Each method takes the same numbers as the CTS's function,
/// and gives the same result.
///
/// ```
/// use clgl_helpers::{Generator, Random};
///
/// let mut random = Generator::new(0);
/// let size: [usize; 2] = [random.in_range(16..=512), random.in_range(16..=512)];
/// assert_eq!(size, [288, 310]);
/// ```
pub trait Random: Numbers {
    /// `count` values as `CreateRandomData` makes them: integers over their whole range, floats in 0 to 1.
    fn data<T: Channel>(&mut self, count: usize) -> Vec<T>
    where
        Self: Sized,
    {
        let mut values = vec![T::zeroed(); count];
        self.fill(&mut values);
        values
    }

    /// The same values as [`data`](Self::data), in memory that is already there.
    fn fill<T: Channel>(&mut self, values: &mut [T])
    where
        Self: Sized,
    {
        self.stream(values.len()).fill(Order::Plain, T::ELEMENT, bytemuck::cast_slice_mut(values));
    }

    /// One number: `genrand_int32`.
    fn next_u32(&mut self) -> u32 {
        let mut number = 0_u32;
        self.stream(1).fill(Order::Plain, Element::U32, bytemuck::bytes_of_mut(&mut number));
        number
    }

    /// An integer in `range`: `random_in_range`.
    ///
    /// # Panics
    /// If the range is empty, or holds more than 2³² values.
    #[track_caller]
    fn in_range<T>(&mut self, range: RangeInclusive<T>) -> T
    where
        Self: Sized,
        T: TryInto<i128> + TryFrom<i128>,
    {
        let (low, high) = range.into_inner();
        let drawn = || {
            let (low, high): (i128, i128) = (low.try_into().ok()?, high.try_into().ok()?);
            let steps = u32::try_from(high.checked_sub(low)?).ok()?;
            T::try_from(low + ((i128::from(self.next_u32()) * (i128::from(steps) + 1)) >> 32)).ok()
        };
        drawn().expect("the range must hold 1 to 2^32 values")
    }

    /// A float in `range`: `get_random_float`.
    fn float_in_range(&mut self, range: RangeInclusive<f32>) -> f32 {
        let share = (f64::from(self.next_u32()) / f64::from(u32::MAX)) as f32;
        (1.0 - share) * range.start() + share * range.end()
    }
}

impl<T: Numbers> Random for T {}
