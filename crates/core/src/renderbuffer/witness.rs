//! Checking that a fill took effect. The caller gets the read-back as its expected data, so a fill
//! that did nothing would otherwise pass every later comparison.

use gl::types::GLint;

use crate::format::{Field, Layout};
use crate::sys::gl::Gl;
use crate::{Error, ErrorKind, Result};

/// How many texels are checked, spread from the first to the last. Keeping them all would double the memory.
const TEXELS: usize = 61;

/// The error that the coarsest float format, with five bits of mantissa, makes below 1.
const LEAST_TOLERANCE: f64 = 1.0 / 32.0;

/// The bits of red, green, blue and alpha in the bound renderbuffer.
pub fn channel_bits(gl: Gl) -> Result<[GLint; 4]> {
    let bits = |channel| gl.renderbuffer_parameter(gl::RENDERBUFFER_RED_SIZE + channel);
    Ok([bits(0)?, bits(1)?, bits(2)?, bits(3)?])
}

/// Some texels of the data that went in.
pub struct Witness {
    layout: Layout,
    fields: Vec<Field>,
    texel: usize,
    /// Each one's offset and bytes.
    texels: Vec<(usize, [u8; 16])>,
}

impl Witness {
    /// Copies them from `image`.
    pub fn take(image: &[u8], layout: Layout) -> Result<Self> {
        let texel = layout.texel_bytes().unwrap_or(1);
        let all = image.len() / texel;
        let count = all.min(TEXELS);
        let texels = (0..count).map(|index| {
            let offset =
                (index as u64 * (all as u64 - 1) / (count as u64 - 1).max(1)) as usize * texel;
            let mut kept = [0; 16];
            kept[..texel].copy_from_slice(&image[offset..][..texel]);
            (offset, kept)
        });
        Ok(Self { layout, fields: Field::all(layout)?, texel, texels: texels.collect() })
    }

    /// Refuses `image`, read from the bound renderbuffer, unless it has them, to that one's precision.
    pub fn check(&self, gl: Gl, image: &[u8]) -> Result<()> {
        let pairs = || {
            self.texels
                .iter()
                .map(|(offset, kept)| (&kept[..self.texel], &image[*offset..][..self.texel]))
        };
        if pairs().all(|(written, read)| written == read) {
            return Ok(());
        }
        let internal = gl.renderbuffer_parameter(gl::RENDERBUFFER_INTERNAL_FORMAT)?;
        for field in &self.fields {
            // GL has the sizes of the channels in this order.
            let channel = "RGBADS".find(field.name).unwrap_or(0) as u32;
            let bits = gl.renderbuffer_parameter(gl::RENDERBUFFER_RED_SIZE + channel)?;
            // Whether a blit encodes sRGB depends on the GL, so only alpha tells.
            let can_tell = bits > 0 && (internal != gl::SRGB8_ALPHA8 as GLint || channel == 3);
            if can_tell && !pairs().all(|(written, read)| self.is_close(field, bits, written, read))
            {
                let message = "the renderbuffer does not hold the data that was drawn into it";
                return Err(Error::new(ErrorKind::Mismatch, message));
            }
        }
        Ok(())
    }

    fn is_close(&self, field: &Field, bits: GLint, written: &[u8], read: &[u8]) -> bool {
        let (written, read, steps) =
            (field.value(written), field.value(read), 2f64.powi(bits) - 1.0);
        if self.layout.is_integer() || field.name == 'S' {
            // GL clamps or wraps an integer that does not fit.
            return written == read || !(0.0..steps / 2.0).contains(&written);
        }
        // Random bits make floats of any size, which GL may clamp, and which may be no numbers.
        let [written, read] = [written, read].map(|value| (value / field.one()).clamp(0.0, 1.0));
        written.is_nan() || (written - read).abs() <= (1.0 / steps).max(LEAST_TOLERANCE)
    }
}
