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
    let length = pixels.bytes().len();
    let bits = generator.data::<u32>(length.div_ceil(4));
    pixels.bytes_mut().copy_from_slice(&bytemuck::cast_slice(&bits)[..length]);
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

fn is_srgb(format: Format, channel: usize) -> bool {
    format.internal == gl::SRGB8_ALPHA8 && channel < 3
}

/// What a kernel must write to leave `pixels` in an image of `format`.
pub fn to_kernel(pixels: &Pixels, format: Format) -> Vec<Texel> {
    let (layout, element) = (format.layout, element(format.layout));
    let channels = layout.channels().unwrap_or_default();
    let convert = |stored: &[u8]| {
        let mut texel = Texel::default();
        for (&channel, bytes) in channels.iter().zip(stored.chunks(element.bytes())) {
            let value = element.load(bytes);
            texel[channel] = match value / element.one() {
                _ if layout.is_integer() => value as i64 as u32,
                value if !is_srgb(format, channel) => (value as f32).to_bits(),
                value if value <= 0.04045 => ((value / 12.92) as f32).to_bits(),
                value => (((value + 0.055) / 1.055).powf(2.4) as f32).to_bits(),
            };
        }
        texel
    };
    pixels.bytes().chunks(channels.len() * element.bytes()).map(convert).collect()
}

/// The pixels that a kernel's reads stand for. Stencil values, which it cannot see, are those of `like`.
pub fn from_kernel(texels: &[Texel], format: Format, like: &Pixels) -> Pixels {
    let (layout, element, mut pixels) = (format.layout, element(format.layout), like.clone());
    let length = like.bytes().len() / texels.len();
    for (stored, texel) in pixels.bytes_mut().chunks_mut(length).zip(texels) {
        let float = |channel: usize| f64::from(f32::from_bits(texel[channel]));
        if has_stencil(layout) {
            let word = match layout.ty {
                gl::UNSIGNED_INT_24_8 => {
                    let stencil = Element::U32.load(stored) as u32 & 0xFF;
                    ((float(0) * MAX_24_BITS).round() as u32).min(0xFF_FFFF) << 8 | stencil
                }
                _ => texel[0],
            };
            stored[..4].copy_from_slice(&word.to_ne_bytes());
            continue;
        }
        let channels = layout.channels().unwrap_or_default();
        for (&channel, bytes) in channels.iter().zip(stored.chunks_mut(element.bytes())) {
            let value = match float(channel) {
                _ if layout.is_integer() && is_signed(layout) => f64::from(texel[channel] as i32),
                _ if layout.is_integer() => f64::from(texel[channel]),
                value if element.is_float() => value,
                value if !is_srgb(format, channel) => (value * element.one()).round(),
                value if value <= 0.0031308 => (value * 12.92 * 255.0).round(),
                value => ((1.055 * value.powf(1.0 / 2.4) - 0.055) * 255.0).round(),
            };
            element.store(value, bytes);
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
        for &format in formats {
            let pixels = random([64, 4, 2], format.layout, &mut Generator::new(1))?;
            let zeros = Pixels::zeros(pixels.size(), format.layout)?;
            let back = from_kernel(&to_kernel(&pixels, format), format, &zeros);
            check(&pixels, &back, Tolerance::EXACT)?;
        }
        Ok(())
    }

    #[test]
    fn a_kernel_sees_channels_in_the_order_red_green_blue_alpha() -> Result<()> {
        let pixels = Pixels::new([1; 3], Format::BGRA.layout, &[0_u8, 51, 255, 102])?;
        assert_eq!(to_kernel(&pixels, Format::BGRA), [[1.0, 0.2, 0.0, 0.4].map(f32::to_bits)]);
        Ok(())
    }
}
