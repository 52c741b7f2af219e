//! The channels of a texel as bit fields, which treats packed and plain types alike.

use bytemuck::pod_read_unaligned as load;
use gl::types::GLenum;
use half::f16;

use crate::format::{Element, Layout};
use crate::{Error, Result};

/// How far a channel may be from the expected value.
///
/// Whatever the tolerance, a NaN matches every NaN and no number, an infinity matches only itself,
/// and stencil values must be equal. Two codes for one value match: +0 and -0, and the two lowest
/// of a signed normalised channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    /// For float channels: units in the last place of the channel's own type.
    pub ulps: u32,
    /// For normalised and integer channels: steps of the stored integer.
    pub steps: u32,
}

impl Tolerance {
    /// Equal values only.
    pub const EXACT: Self = Self { ulps: 0, steps: 0 };

    /// Up to `ulps` in float channels, and exact in the others.
    pub const fn ulps(ulps: u32) -> Self {
        Self { ulps, steps: 0 }
    }

    /// Up to `steps` in normalised and integer channels, and exact in float ones.
    pub const fn steps(steps: u32) -> Self {
        Self { ulps: 0, steps }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Unsigned,
    Signed,
    Stencil,
    /// 32 or 16 bits with a sign, or 11 or 10 without.
    Float,
    /// A mantissa of `GL_RGB9_E5`.
    SharedExponent,
}

/// One channel: `bits` bits, `shift` up in the word of `word` bytes at `offset` in the texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// R, G, B or A; D for depth and S for stencil.
    pub name: char,
    offset: usize,
    word: usize,
    shift: u32,
    bits: u32,
    kind: Kind,
    normalised: bool,
    /// Whether numbers that are a step of a signed byte apart match.
    roughly: bool,
}

/// Each packed colour type's widths in channel order, and whether the first channel is lowest.
const PACKED: &[(GLenum, &[u32], bool, Kind)] = &[
    (gl::UNSIGNED_BYTE_3_3_2, &[3, 3, 2], false, Kind::Unsigned),
    (gl::UNSIGNED_BYTE_2_3_3_REV, &[3, 3, 2], true, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_5_6_5, &[5, 6, 5], false, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_5_6_5_REV, &[5, 6, 5], true, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_4_4_4_4, &[4; 4], false, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_4_4_4_4_REV, &[4; 4], true, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_5_5_5_1, &[5, 5, 5, 1], false, Kind::Unsigned),
    (gl::UNSIGNED_SHORT_1_5_5_5_REV, &[5, 5, 5, 1], true, Kind::Unsigned),
    (gl::UNSIGNED_INT_8_8_8_8, &[8; 4], false, Kind::Unsigned),
    (gl::UNSIGNED_INT_8_8_8_8_REV, &[8; 4], true, Kind::Unsigned),
    (gl::UNSIGNED_INT_10_10_10_2, &[10, 10, 10, 2], false, Kind::Unsigned),
    (gl::UNSIGNED_INT_2_10_10_10_REV, &[10, 10, 10, 2], true, Kind::Unsigned),
    (gl::UNSIGNED_INT_10F_11F_11F_REV, &[11, 11, 10], true, Kind::Float),
    (gl::UNSIGNED_INT_5_9_9_9_REV, &[9; 3], true, Kind::SharedExponent),
];

impl Field {
    /// The channels of a layout, in its order.
    #[track_caller]
    pub fn all(layout: Layout) -> Result<Vec<Self>> {
        match Self::of(layout) {
            Some(fields) => Ok(fields),
            None => Err(Error::invalid(format!("{layout} is no valid pixel format and type"))),
        }
    }

    fn of(layout: Layout) -> Option<Vec<Self>> {
        let field = |name, offset, word, shift, bits, kind| {
            let normalised = !layout.is_integer() && matches!(kind, Kind::Unsigned | Kind::Signed);
            Self { name, offset, word, shift, bits, kind, normalised, roughly: false }
        };
        if layout.format == gl::DEPTH_STENCIL {
            let (depth, stencil_offset) = match layout.ty {
                gl::UNSIGNED_INT_24_8 => (field('D', 0, 4, 8, 24, Kind::Unsigned), 0),
                gl::FLOAT_32_UNSIGNED_INT_24_8_REV => (field('D', 0, 4, 0, 32, Kind::Float), 4),
                _ => return None,
            };
            return Some(vec![depth, field('S', stencil_offset, 4, 0, 8, Kind::Stencil)]);
        }
        let names: Vec<char> = match layout.format {
            gl::DEPTH_COMPONENT => vec!['D'],
            gl::STENCIL_INDEX => vec!['S'],
            _ => layout.channels()?.iter().map(|&channel| b"RGBA"[channel].into()).collect(),
        };
        if let Some(element) = layout.element() {
            let kind = match element {
                Element::F16 | Element::F32 => Kind::Float,
                _ if names == ['S'] => Kind::Stencil,
                Element::I8 | Element::I16 | Element::I32 => Kind::Signed,
                _ => Kind::Unsigned,
            };
            let size = element.bytes();
            let whole = |(i, name)| field(name, i * size, size, 0, 8 * size as u32, kind);
            return Some(names.into_iter().enumerate().map(whole).collect());
        }
        let &(_, widths, reversed, kind) = PACKED.iter().find(|row| row.0 == layout.ty)?;
        let word = layout.texel_bytes()?;
        let packed = |(i, &name): (usize, &char)| {
            let below = if reversed { &widths[..i] } else { &widths[i + 1..] };
            field(name, 0, word, below.iter().sum(), widths[i], kind)
        };
        (names.len() == widths.len()).then(|| names.iter().enumerate().map(packed).collect())
    }

    fn word(&self, texel: &[u8]) -> u32 {
        let bytes = &texel[self.offset..][..self.word];
        match self.word {
            1 => bytes[0].into(),
            2 => load::<u16>(bytes).into(),
            _ => load(bytes),
        }
    }

    fn code(&self, texel: &[u8]) -> u32 {
        (self.word(texel) >> self.shift) & (u32::MAX >> (32 - self.bits))
    }

    /// The stored integer, or the value of a float.
    pub fn value(&self, texel: &[u8]) -> f64 {
        let (code, spare) = (self.code(texel), 32 - self.bits);
        match (self.kind, self.bits) {
            (Kind::Unsigned | Kind::Stencil, _) => code.into(),
            (Kind::Signed, _) => ((code << spare) as i32 >> spare).into(),
            (Kind::Float, 32) => f32::from_bits(code).into(),
            // The unsigned floats have a half's exponent, and less of its mantissa.
            (Kind::Float, bits) => {
                f16::from_bits((code << 15_u32.saturating_sub(bits)) as u16).into()
            }
            (Kind::SharedExponent, _) => {
                f64::from(code) * 2_f64.powi((self.word(texel) >> 27) as i32 - 24)
            }
        }
    }

    /// The value's place among all that the channel can hold.
    fn rank(&self, texel: &[u8], value: f64) -> i64 {
        match self.kind {
            Kind::Float if value.is_sign_negative() => {
                -i64::from(self.code(texel) & !(1 << (self.bits - 1)))
            }
            Kind::Float => self.code(texel).into(),
            Kind::SharedExponent => ((value as f32).to_bits() >> 15).into(),
            Kind::Signed if self.normalised => (value as i64).max(1 - (1 << (self.bits - 1))),
            _ => value as i64,
        }
    }

    /// The steps or ULPs from this channel of `a` to channel `other` of `b`; `None` where a NaN or
    /// an infinity meets something else.
    pub fn distance(&self, a: &[u8], other: &Self, b: &[u8]) -> Option<u64> {
        let (x, y) = (self.value(a), other.value(b));
        if x.is_finite() && y.is_finite() {
            Some(self.rank(a, x).abs_diff(other.rank(b, y)))
        } else {
            (x == y || x.is_nan() && y.is_nan()).then_some(0)
        }
    }

    /// Whether [`distance`](Self::distance) is within the tolerance.
    pub fn matches(&self, a: &[u8], other: &Self, b: &[u8], tolerance: Tolerance) -> bool {
        let allowed = match self.kind {
            Kind::Stencil => 0,
            _ if self.is_float() => tolerance.ulps,
            _ => tolerance.steps,
        };
        self.roughly && ((self.value(a) - other.value(b)).abs() as f32) <= 1.0 / 127.0
            || self.distance(a, other, b).is_some_and(|distance| distance <= allowed.into())
    }

    /// The same channel with the CTS's allowance for 32-bit floats, which is 1/127.
    pub fn with_cts_allowance(self) -> Self {
        Self { roughly: (self.kind, self.bits) == (Kind::Float, 32), ..self }
    }

    /// What the CTS divides this channel by to get a kernel's float.
    pub fn cts_divisor(&self) -> f64 {
        match (self.kind, self.bits) {
            (Kind::Unsigned, 8) | (Kind::Signed, 16) => self.one() + 1.0,
            _ => self.one(),
        }
    }

    /// Whether it holds a floating-point number.
    pub fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Float | Kind::SharedExponent)
    }

    /// The value that stands for 1 in GL.
    pub fn one(&self) -> f64 {
        self.range().filter(|_| self.normalised).map_or(1.0, |(_, highest)| highest)
    }

    /// Whether the two could trade places unchanged.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.bits) == (other.kind, other.bits)
    }

    /// The values for black and white in a picture, unless the data must decide.
    pub fn range(&self) -> Option<(f64, f64)> {
        let codes = 2_f64.powi(self.bits as i32);
        let fixed = self.normalised || self.bits <= 8;
        let lowest = if self.kind == Kind::Signed { -codes / 2.0 } else { 0.0 };
        fixed.then_some((lowest, lowest + codes - 1.0))
    }
}
