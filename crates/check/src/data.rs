//! Test data, and the four values that a kernel sees for each texel of it.

use clgl_helpers::format::Element;
use clgl_helpers::opencl::Region;
use clgl_helpers::{Format, Generator, Layout, Pixels, Random, Result};

/// A texel in a kernel: the bits of a `float4`, an `int4` or a `uint4`.
pub type Texel = [u32; 4];

const MAX_24_BITS: f64 = 0xFF_FFFF as f64;

pub fn has_stencil(layout: Layout) -> bool {
    layout.format == gl::DEPTH_STENCIL
}

/// The only packed colour type here is four bytes in their order.
fn element(layout: Layout) -> Element {
    layout.element().unwrap_or(Element::U8)
}

fn words(pixels: &mut Pixels) -> &mut [u32] {
    bytemuck::cast_slice_mut(pixels.bytes_mut())
}

/// Random texels that both APIs must keep as they are: no float is subnormal, infinite or a NaN,
/// and a depth is in 0 to 1.
pub fn random(size: [usize; 3], layout: Layout, generator: &mut Generator) -> Result<Pixels> {
    let mut pixels = Pixels::zeros(size, layout)?;
    let whole = pixels.bytes().len() / 4 * 4;
    let (start, rest) = pixels.bytes_mut().split_at_mut(whole);
    Random::fill::<u32>(generator, bytemuck::cast_slice_mut(start));
    if !rest.is_empty() {
        rest.copy_from_slice(&generator.next_u32().to_ne_bytes()[..rest.len()]);
    }
    let depth = |bits: u32| ((bits >> 8) as f32 / 16_777_216.0).to_bits();
    match layout.ty {
        gl::FLOAT if layout.is_depth() => {
            words(&mut pixels).iter_mut().for_each(|bits| *bits = depth(*bits));
        }
        gl::FLOAT_32_UNSIGNED_INT_24_8_REV => {
            for texel in words(&mut pixels).as_chunks_mut().0 {
                let [bits, stencil] = *texel;
                *texel = [depth(bits), stencil & 0xFF];
            }
        }
        gl::FLOAT => {
            let odd =
                words(&mut pixels).iter_mut().filter(|bits| !f32::from_bits(**bits).is_normal());
            odd.for_each(|bits| *bits ^= 1 << 30);
        }
        gl::HALF_FLOAT => {
            let odd = pixels
                .values_mut::<clgl_helpers::f16>()?
                .iter_mut()
                .filter(|half| !half.is_normal());
            odd.for_each(|half| *half = clgl_helpers::f16::from_bits(half.to_bits() ^ 1 << 14));
        }
        _ => {}
    }
    Ok(pixels)
}

/// Sets every stencil value to 0.
pub fn clear_stencil(pixels: &mut Pixels) {
    match pixels.layout().ty {
        gl::UNSIGNED_INT_24_8 => words(pixels).iter_mut().for_each(|bits| *bits &= !0xFF),
        gl::FLOAT_32_UNSIGNED_INT_24_8_REV => {
            words(pixels).iter_mut().skip(1).step_by(2).for_each(|bits| *bits = 0);
        }
        _ => {}
    }
}

/// The first texel, everywhere.
pub fn uniform(mut pixels: Pixels) -> Pixels {
    let texel = pixels.bytes().len() / pixels.size().iter().product::<usize>();
    let (first, rest) = pixels.bytes_mut().split_at_mut(texel);
    rest.chunks_exact_mut(texel).for_each(|other| other.copy_from_slice(first));
    pixels
}

/// The byte ranges of the rows of `region` in `pixels`.
pub fn rows(
    pixels: &Pixels,
    region: Region,
) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let ([width, height, depth], [x, y, z]) = (pixels.size(), region.origin);
    let texel = pixels.bytes().len() / (width * height * depth);
    (0..region.size[1] * region.size[2]).map(move |row| {
        let (y, z) = (y + row % region.size[1], z + row / region.size[1]);
        let start = ((z * height + y) * width + x) * texel;
        start..start + region.size[0] * texel
    })
}

/// How a channel's value in memory relates to a kernel's.
#[derive(Clone, Copy)]
enum Scale {
    Signed,
    Unsigned,
    Float,
    /// The value that stands for 1.
    Normalized(f64),
    Srgb,
}

impl Scale {
    /// The channels of `format` in the order of memory: the place of each in a [`Texel`], and its scale.
    fn of_channels(format: Format) -> Vec<(usize, Self)> {
        let (layout, element) = (format.layout, element(format.layout));
        let scale = |channel: usize| match layout.is_integer() {
            true if is_signed(layout) => Self::Signed,
            true => Self::Unsigned,
            false if element.is_float() => Self::Float,
            false if format.internal == gl::SRGB8_ALPHA8 && channel < 3 => Self::Srgb,
            false => Self::Normalized(element.one()),
        };
        layout.channels().unwrap_or_default().iter().map(|&it| (it, scale(it))).collect()
    }

    fn to_kernel(self, stored: f64) -> u32 {
        let value = match self {
            Self::Signed | Self::Unsigned => return stored as i64 as u32,
            Self::Float => stored,
            Self::Normalized(one) => stored / one,
            Self::Srgb => match stored / 255.0 {
                value if value <= 0.04045 => value / 12.92,
                value => ((value + 0.055) / 1.055).powf(2.4),
            },
        };
        (value as f32).to_bits()
    }

    /// What to give [`Element::store`], which truncates.
    fn to_store(self, bits: u32) -> f64 {
        let value = f64::from(f32::from_bits(bits));
        let steps = match self {
            Self::Signed => return f64::from(bits as i32),
            Self::Unsigned => return f64::from(bits),
            Self::Float => return value,
            Self::Normalized(one) => value * one,
            Self::Srgb if value <= 0.0031308 => value * 12.92 * 255.0,
            Self::Srgb => (1.055 * value.powf(1.0 / 2.4) - 0.055) * 255.0,
        };
        steps + 0.5_f64.copysign(steps)
    }
}

/// What a kernel must write to leave `pixels` in an image of `format`.
pub fn to_kernel(pixels: &Pixels, format: Format) -> Vec<Texel> {
    let (element, channels) = (element(format.layout), Scale::of_channels(format));
    let stored = pixels.bytes().chunks_exact(channels.len() * element.bytes());
    let mut texels = vec![Texel::default(); stored.len()];
    for (index, (channel, scale)) in channels.into_iter().enumerate() {
        let start = index * element.bytes();
        let convert = |bytes: &[u8]| scale.to_kernel(element.load(bytes));
        let pairs = texels.iter_mut().zip(stored.clone());
        // The largest images have a byte for each channel.
        if element.bytes() == 1 && pairs.len() > 256 {
            let table: [u32; 256] = std::array::from_fn(|byte| convert(&[byte as u8]));
            pairs.for_each(|(texel, stored)| texel[channel] = table[usize::from(stored[start])]);
        } else {
            pairs.for_each(|(texel, stored)| texel[channel] = convert(&stored[start..]));
        }
    }
    texels
}

/// Makes `pixels` those that a kernel's reads stand for. Stencil values, which it cannot see, stay.
pub fn from_kernel(texels: &[Texel], format: Format, mut pixels: Pixels) -> Pixels {
    let (layout, element) = (format.layout, element(format.layout));
    let length = pixels.bytes().len() / texels.len();
    if has_stencil(layout) {
        for (stored, texel) in pixels.bytes_mut().chunks_exact_mut(length).zip(texels) {
            let word = match layout.ty {
                gl::UNSIGNED_INT_24_8 => {
                    let stencil = Element::U32.load(stored) as u32 & 0xFF;
                    let depth = Scale::Normalized(MAX_24_BITS).to_store(texel[0]) as u32;
                    depth.min(0xFF_FFFF) << 8 | stencil
                }
                _ => texel[0],
            };
            stored[..4].copy_from_slice(&word.to_ne_bytes());
        }
        return pixels;
    }
    for (index, (channel, scale)) in Scale::of_channels(format).into_iter().enumerate() {
        let start = index * element.bytes();
        for (stored, texel) in pixels.bytes_mut().chunks_exact_mut(length).zip(texels) {
            element.store(scale.to_store(texel[channel]), &mut stored[start..]);
        }
    }
    pixels
}

fn is_signed(layout: Layout) -> bool {
    matches!(layout.ty, gl::BYTE | gl::SHORT | gl::INT)
}

/// The last letters of the built-in that reads `layout`, as in `read_imageui`.
pub fn built_in_suffix(layout: Layout) -> &'static str {
    match (layout.is_integer(), is_signed(layout)) {
        (false, _) => "f",
        (true, true) => "i",
        (true, false) => "ui",
    }
}

#[cfg(test)]
mod tests {
    use clgl_helpers::compare::{Tolerance, check};

    use super::*;

    #[test]
    fn every_colour_format_comes_back_from_a_kernels_values() -> Result<()> {
        let formats = Format::ALL.iter().filter(|it| it.cl.is_some() && !has_stencil(it.layout));
        for (&format, width) in formats.flat_map(|format| [(format, 7), (format, 64)]) {
            let pixels = random([width, 3, 3], format.layout, &mut Generator::new(1))?;
            let zeros = Pixels::zeros(pixels.size(), format.layout)?;
            let back = from_kernel(&to_kernel(&pixels, format), format, zeros);
            check(&pixels, &back, Tolerance::EXACT)?;
        }
        Ok(())
    }

    #[test]
    fn a_kernels_values_go_to_the_nearest_step() -> Result<()> {
        let texel = [-1.0, -10.6 / 127.0, 10.4 / 127.0, 10.6 / 127.0].map(f32::to_bits);
        let format = Format::RGBA8_SNORM;
        let pixels = from_kernel(&[texel], format, Pixels::zeros([1; 3], format.layout)?);
        assert_eq!(pixels.values::<i8>()?, [-127, -11, 10, 11]);
        Ok(())
    }

    #[test]
    fn a_kernel_sees_channels_in_the_order_red_green_blue_alpha() -> Result<()> {
        let pixels = Pixels::new([1; 3], Format::BGRA.layout, &[0_u8, 51, 255, 102])?;
        assert_eq!(to_kernel(&pixels, Format::BGRA), [[1.0, 0.2, 0.0, 0.4].map(f32::to_bits)]);
        Ok(())
    }
}
