//! An image against the values that a kernel read from it or wrote to it, by the CTS's rule.

use clgl_core::format::{Element, Field};

use super::{Comparison, Image};
use crate::format::{Channel, Layout};
use crate::{Error, Result};

/// How a kernel's values of type `T` for an image of `layout` lie in a buffer.
#[track_caller]
fn layout_of_values<T: Channel>(layout: Layout) -> Result<Layout> {
    let is_signed = |element| matches!(element, Element::I8 | Element::I16 | Element::I32);
    // The packed integer types are unsigned, and have at most 10 bits in a channel.
    let stored = layout.element().unwrap_or(Element::U16);
    let order = match (layout.is_integer(), T::ELEMENT.is_float()) {
        (false, true) if layout.is_depth() => gl::DEPTH_COMPONENT,
        (false, true) => gl::RGBA,
        (true, false)
            if is_signed(stored) == is_signed(T::ELEMENT) && stored.bytes() <= size_of::<T>() =>
        {
            gl::RGBA_INTEGER
        }
        _ => {
            let values = std::any::type_name::<T>();
            return Err(Error::invalid(format!("a kernel cannot hold {layout} as {values}")));
        }
    };
    Ok(Layout::new(order, T::ELEMENT.gl_type()))
}

/// What a kernel should read from `image`: R, G, B and A of each texel, or its depth alone. `T` is
/// a float for `read_imagef` and `read_imageh`, and an integer for `read_imagei` and `read_imageui`.
///
/// This is the CTS's `convert_to_expected`, so it divides unsigned bytes by 256 and signed shorts
/// by 32768: compare its floats as [`check_read`] does, not exactly.
///
/// ```
/// use clgl_helpers::compare::kernel_values;
/// use clgl_helpers::{Format, Pixels};
///
/// let red = Pixels::new([1, 1, 1], Format::R8.layout, &[128_u8])?;
/// assert_eq!(kernel_values::<f32>(&red)?, [0.5, 0.0, 0.0, 1.0]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[track_caller]
pub fn kernel_values<'a, T: Channel>(image: impl Into<Image<'a>>) -> Result<Vec<T>> {
    let image: Image<'_> = image.into();
    let is_depth = layout_of_values::<T>(image.layout)?.is_depth();
    let fields = Field::all(image.layout)?;
    let channels: Vec<(Option<(&Field, f64)>, f64)> = (if is_depth { "D" } else { "RGBA" }.chars())
        .map(|name| {
            let field = fields.iter().find(|field| field.name == name);
            let is_scaled = |field: &Field| !field.is_float() && !image.layout.is_integer();
            let divisor = |field: &Field| if is_scaled(field) { field.cts_divisor() } else { 1.0 };
            (field.map(|field| (field, divisor(field))), f64::from(name == 'A'))
        })
        .collect();
    let mut values = vec![T::zeroed(); image.size.iter().product::<usize>() * channels.len()];
    for (texel, values) in image.texels().zip(values.chunks_exact_mut(channels.len())) {
        for (&(source, absent), value) in channels.iter().zip(values) {
            let number = source.map_or(absent, |(field, divisor)| match divisor {
                1.0 => field.value(texel),
                _ => (field.value(texel) / divisor).max(-1.0),
            });
            T::ELEMENT.store(number, bytemuck::bytes_of_mut(value));
        }
    }
    Ok(values)
}

#[track_caller]
fn check_values<T: Channel>(of: Image<'_>, expected: &[T], actual: &[T]) -> Result<()> {
    let layout = layout_of_values::<T>(of.layout)?;
    let (expected, actual) =
        (Image::new(layout, of.size, expected)?, Image::new(layout, of.size, actual)?);
    Comparison { has_cts_allowance: true, ..Comparison::new(expected, actual) }.check()
}

/// Fails unless `values` are the [`kernel_values`] of the `expected` image. As in the CTS, an `f32`
/// may be off by 1/127, and every other type is exact. Unlike there, a NaN matches no number.
///
/// ```
/// use clgl_helpers::compare::check_read;
/// use clgl_helpers::{Format, Pixels};
///
/// let texel = Pixels::new([1, 1, 1], Format::RGBA8.layout, &[255_u8, 51, 0, 255])?;
/// check_read(&texel, &[1.0_f32, 0.2, 0.0, 1.0])?;
/// assert!(check_read(&texel, &[0.0_f32, 0.2, 1.0, 1.0]).is_err());
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[track_caller]
pub fn check_read<'a, T: Channel>(expected: impl Into<Image<'a>>, values: &[T]) -> Result<()> {
    let expected: Image<'_> = expected.into();
    check_values(expected, &kernel_values(expected)?, values)
}

/// Fails unless the `actual` image holds the `values` that a kernel wrote, by the rule of [`check_read`].
#[track_caller]
pub fn check_written<'a, T: Channel>(values: &[T], actual: impl Into<Image<'a>>) -> Result<()> {
    let actual: Image<'_> = actual.into();
    check_values(actual, values, &kernel_values(actual)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Format, f16};

    fn texel<T: Channel>(layout: Layout, channels: &[T]) -> Image<'_> {
        Image::new(layout, [1; 3], channels).unwrap()
    }

    #[test]
    fn each_type_is_scaled_as_the_suite_scales_it() -> Result<()> {
        let floats = kernel_values::<f32>;
        let bgra = Layout::new(gl::BGRA, gl::UNSIGNED_BYTE);
        assert_eq!(floats(texel(bgra, &[64_u8, 128, 192, 0]))?, [0.75, 0.5, 0.25, 0.0]);
        let bytes = [127_i8, -127, -128, 0];
        assert_eq!(floats(texel(Format::RGBA8_SNORM.layout, &bytes))?, [1.0, -1.0, -1.0, 0.0]);
        let shorts = [16384_i16, -32768, 0, 0];
        assert_eq!(floats(texel(Format::RGBA16_SNORM.layout, &shorts))?, [0.5, -1.0, 0.0, 0.0]);
        assert_eq!(floats(texel(Format::DEPTH_COMPONENT16.layout, &[65535_u16]))?, [1.0]);
        assert_eq!(floats(texel(Format::R32F.layout, &[-7.5_f32]))?, [-7.5, 0.0, 0.0, 1.0]);
        let integers = kernel_values::<i32>(texel(Format::RGBA8I.layout, &bytes))?;
        assert_eq!(integers, [127, -127, -128, 0]);
        Ok(())
    }

    #[test]
    fn only_floats_have_an_allowance_and_a_nan_has_none() {
        let floats = texel(Format::RGBA32F.layout, &[0.5_f32; 4]);
        for (green, passes) in [(0.507, true), (0.509, false), (0.491, false), (f32::NAN, false)] {
            assert_eq!(check_read(floats, &[0.5, green, 0.5, 0.5]).is_ok(), passes, "{green}");
            assert_eq!(check_written(&[0.5, green, 0.5, 0.5], floats).is_ok(), passes, "{green}");
        }
        let near = check_read(
            texel(Format::R16F.layout, &[f16::ZERO]),
            &[1, 0, 0, 0x3c00].map(f16::from_bits),
        );
        assert_eq!(near.unwrap_err().kind(), ErrorKind::Mismatch);
        let integers = texel(Format::RGBA16UI.layout, &[300_u16; 4]);
        assert!(check_read(integers, &[300_u32; 4]).is_ok());
        assert!(check_read(integers, &[300_u32, 301, 300, 300]).is_err());
    }

    #[test]
    fn values_that_cannot_be_the_images_are_refused() {
        let integers = texel(Format::RGBA16UI.layout, &[300_u16; 4]);
        for result in [
            check_read(integers, &[255_u8; 4]),
            check_read(integers, &[300_i32; 4]),
            check_read(integers, &[300_f32; 4]),
            check_read(integers, &[300_u32; 3]),
            check_read::<u32>(integers, &[]),
        ] {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidArgument);
        }
    }
}
