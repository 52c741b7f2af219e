//! Values of an `ExplicitType`: their names, sizes, conversions and text.

use std::ffi::{c_char, c_uint};
use std::ptr::null;

use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{c_slice, lasting};
use half::f16;

use crate::status::{given, logged};

// `RoundingType`. `cl_half_rounding_mode` agrees with it, and in both 0 is to even.
const TO_ZERO: c_uint = 1;
const UP: c_uint = 2;
const DOWN: c_uint = 3;
const TO_NEAREST: c_uint = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// A scalar type.
#[derive(Clone, Copy)]
pub struct Scalar {
    name: &'static str,
    pub class: Class,
    /// The bytes that a value has in memory.
    pub size: usize,
}

/// In the order of `ExplicitType`.
const SCALARS: [(&str, Class, usize); 16] = [
    ("bool", Class::Bool, 1),
    ("char", Class::Signed, 1),
    ("uchar", Class::Unsigned, 1),
    ("unsigned char", Class::Unsigned, 1),
    ("short", Class::Signed, 2),
    ("ushort", Class::Unsigned, 2),
    ("unsigned short", Class::Unsigned, 2),
    ("int", Class::Signed, 4),
    ("uint", Class::Unsigned, 4),
    ("unsigned int", Class::Unsigned, 4),
    ("long", Class::Signed, 8),
    ("ulong", Class::Unsigned, 8),
    ("unsigned long", Class::Unsigned, 8),
    ("float", Class::Float, 4),
    ("half", Class::Float, 2),
    ("double", Class::Float, 8),
];

/// Any value, without loss.
#[derive(Clone, Copy)]
enum Value {
    Integer(i128),
    Real(f64),
}

impl Scalar {
    pub fn of(explicit_type: c_uint) -> Result<Self> {
        let &(name, class, size) = (SCALARS.get(explicit_type as usize))
            .ok_or_else(|| Error::invalid(format!("{explicit_type} is not an ExplicitType")))?;
        Ok(Self { name, class, size })
    }

    /// Stores the low bytes of `bits`.
    ///
    /// # Safety
    /// `to` is writable for the type's size.
    pub unsafe fn store(self, bits: u64, to: *mut u8) {
        let skip = if cfg!(target_endian = "big") { 8 - self.size } else { 0 };
        // SAFETY: passed on to the caller.
        unsafe { to.copy_from(bits.to_ne_bytes()[skip..].as_ptr(), self.size) };
    }

    /// # Safety
    /// `from` is null or readable for the type's size.
    unsafe fn load(self, from: *const u8) -> Result<Value> {
        // SAFETY: passed on to the caller.
        let bits = match *unsafe { c_slice(from, self.size) } {
            [a] => a.into(),
            [a, b] => u16::from_ne_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
            ref all => u64::from_ne_bytes(given(all.try_into().ok(), "the value")?),
        };
        let spare = 64 - 8 * self.size;
        Ok(match (self.class, self.size) {
            // True is all ones, as in OpenCL's vectors.
            (Class::Bool, _) => Value::Integer(-i128::from(bits != 0)),
            (Class::Unsigned, _) => Value::Integer(bits.into()),
            (Class::Signed, _) => Value::Integer(((bits << spare) as i64 >> spare).into()),
            (Class::Float, 2) => Value::Real(f16::from_bits(bits as u16).into()),
            (Class::Float, 4) => Value::Real(f32::from_bits(bits as u32).into()),
            (Class::Float, _) => Value::Real(f64::from_bits(bits)),
        })
    }

    fn saturate(self, value: i128) -> i128 {
        let span = 1 << (8 * self.size);
        let least = if self.class == Class::Signed { -span / 2 } else { 0 };
        value.clamp(least, least + span - 1)
    }
}

impl Value {
    fn real(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    /// Not through [`Value::real`], which would round twice.
    fn single(self) -> f32 {
        match self {
            Self::Integer(value) => value as f32,
            Self::Real(value) => value as f32,
        }
    }

    fn integer(self, rounding: c_uint) -> i128 {
        match (self, rounding) {
            (Self::Integer(value), _) => value,
            (Self::Real(value), TO_ZERO) => value as i128,
            (Self::Real(value), UP) => value.ceil() as i128,
            (Self::Real(value), DOWN) => value.floor() as i128,
            (Self::Real(value), _) => value.round_ties_even() as i128,
        }
    }
}

fn to_half(value: f64, mode: c_uint) -> u16 {
    let nearest = f16::from_f64(value);
    let (size, near_size) = (value.abs(), nearest.to_f64().abs());
    let away = match mode {
        TO_ZERO => false,
        UP => value > 0.,
        DOWN => value < 0.,
        _ => return nearest.to_bits(),
    };
    // Magnitudes are in the order of their bits.
    nearest.to_bits() + u16::from(away && near_size < size) - u16::from(!away && near_size > size)
}

#[unsafe(no_mangle)]
extern "C" fn get_explicit_type_size(explicit_type: c_uint) -> usize {
    // For kBool this is the size of cl_bool, although values are C++'s bool.
    let size = |scalar: Scalar| if scalar.class == Class::Bool { 4 } else { scalar.size };
    logged("get_explicit_type_size", 0, || Scalar::of(explicit_type).map(size))
}

#[unsafe(no_mangle)]
extern "C" fn get_explicit_type_name(explicit_type: c_uint) -> *const c_char {
    lasting(Scalar::of(explicit_type).map_or("(unknown)", |scalar| scalar.name))
}

/// # Safety
/// Each pointer is null or has room for a value of its type.
#[unsafe(no_mangle)]
unsafe extern "C" fn convert_explicit_value(
    input: *const u8,
    output: *mut u8,
    from: c_uint,
    saturate: bool,
    rounding: c_uint,
    half_rounding: c_uint,
    to: c_uint,
) {
    logged("convert_explicit_value", (), || {
        let (from, to) = (Scalar::of(from)?, Scalar::of(to)?);
        // SAFETY: passed on to the caller.
        let value = unsafe { from.load(input) }?;
        given(std::ptr::NonNull::new(output), "the output")?;
        if (from.class, from.size) == (to.class, to.size) {
            // SAFETY: passed on to the caller. A copy keeps the bits of a NaN.
            unsafe { output.copy_from(input, to.size) };
            return Ok(());
        }
        // Tests compare the default for a half with a kernel's cast, which truncates.
        let from_half = (from.class, from.size) == (Class::Float, 2);
        let rounding = if from_half && rounding == TO_NEAREST { TO_ZERO } else { rounding };
        let bits = match (to.class, to.size) {
            (Class::Bool, _) => (value.real() != 0.).into(),
            (Class::Float, 2) => to_half(value.real(), half_rounding).into(),
            (Class::Float, 4) => value.single().to_bits().into(),
            (Class::Float, _) => value.real().to_bits(),
            _ if saturate && from.class != Class::Bool => {
                to.saturate(value.integer(rounding)) as u64
            }
            // What an x86 cast gives; OpenCL leaves it open.
            _ if !value.real().is_finite() => i64::MIN as u64,
            _ => value.integer(rounding) as u64,
        };
        // SAFETY: passed on to the caller.
        unsafe { to.store(bits, output) };
        Ok(())
    });
}

/// # Safety
/// `input` is null or holds a value of the type, and `text` is null or has room for it in print.
#[unsafe(no_mangle)]
unsafe extern "C" fn print_type_to_string(
    explicit_type: c_uint,
    input: *const u8,
    text: *mut c_char,
) {
    logged("print_type_to_string", (), || {
        let scalar = Scalar::of(explicit_type)?;
        // SAFETY: passed on to the caller.
        let printed = match (unsafe { scalar.load(input) }?, scalar.class, scalar.size) {
            (Value::Integer(value), Class::Bool, _) => (value != 0).to_string(),
            (Value::Integer(value), ..) => value.to_string(),
            (Value::Real(value), _, 8) => format!("{value:?}"),
            (Value::Real(value), ..) => format!("{value:.6}"),
        };
        // SAFETY: passed on to the caller.
        unsafe { put(&printed, text) }.map(drop)
    });
}

/// # Safety
/// `to` is null or has room for the text and a NUL.
unsafe fn put(text: &str, to: *mut c_char) -> Result<*const c_char> {
    let to = given(std::ptr::NonNull::new(to), "the buffer")?.as_ptr();
    // SAFETY: passed on to the caller.
    unsafe { to.copy_from(format!("{text}\0").as_ptr().cast(), text.len() + 1) };
    Ok(to)
}

/// `GetDataVectorString`, with a buffer.
///
/// # Safety
/// `data` is null or holds `count` values of `size` bytes, and `text` is null or has room for them
/// in hexadecimal.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_hexadecimal(
    data: *const u8,
    size: usize,
    count: usize,
    text: *mut c_char,
) -> *const c_char {
    logged("GetDataVectorString", null(), || {
        // SAFETY: passed on to the caller.
        let values = unsafe { c_slice(data, size.saturating_mul(count)) }.chunks(size.max(1));
        let digits = |value: &[u8]| value.iter().rev().map(|byte| format!("{byte:02x}")).collect();
        // SAFETY: passed on to the caller.
        unsafe { put(&values.map(digits).collect::<Vec<String>>().join(" "), text) }
    })
}
