//! What a kernel can be given.

use bytemuck::{Pod, bytes_of};
use half::f16;

use super::{DeviceBuffer, Shared};
use crate::opencl::Value;

/// A kernel's argument: a [`Shared`] object, a [`DeviceBuffer`], a number, or an array of numbers
/// for a vector. Samplers and local memory are declared inside the kernel.
pub trait Argument: Sealed {}

impl<T: Sealed> Argument for T {}

/// Cannot be named outside the crate, so only this file says what an argument is.
pub trait Sealed {
    fn value(&self) -> Value<'_>;

    fn shared(&self) -> Option<&Shared<'_>> {
        None
    }
}

impl Sealed for Shared<'_> {
    fn value(&self) -> Value<'_> {
        Value::Memory(&self.memory)
    }

    fn shared(&self) -> Option<&Shared<'_>> {
        Some(self)
    }
}

impl Sealed for DeviceBuffer<'_> {
    fn value(&self) -> Value<'_> {
        Value::Memory(&self.memory)
    }
}

impl<T: Argument + Pod, const N: usize> Sealed for [T; N]
where
    Self: Pod,
{
    fn value(&self) -> Value<'_> {
        Value::Bytes(bytes_of(self))
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Sealed for $number {
            fn value(&self) -> Value<'_> {
                Value::Bytes(bytes_of(self))
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64);
