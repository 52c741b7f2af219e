//! What a kernel can be given.

use bytemuck::{Pod, bytes_of};
use half::f16;

use super::session::DeviceBuffer;
use super::shared::Shared;
use crate::opencl::{Sampler, Value};

/// A kernel's argument: a [`Shared`] object, a [`DeviceBuffer`], a [`Sampler`], [`Local`] memory,
/// a number, or an array of numbers for a vector.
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

impl Sealed for Sampler {
    fn value(&self) -> Value<'_> {
        Value::Sampler(self)
    }
}

/// The argument for a `local` pointer: this many bytes for each work-group.
#[derive(Clone, Copy, Debug)]
pub struct Local(pub usize);

impl Sealed for Local {
    fn value(&self) -> Value<'_> {
        Value::Local(self.0)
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
