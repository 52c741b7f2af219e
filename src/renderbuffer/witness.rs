//! Checking that a fill took effect. The caller gets the read-back as its expected data, so a fill
//! that did nothing would otherwise pass every later comparison.

use gl::types::GLint;

use crate::format::{Element, Layout};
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
    texel: usize,
    /// Each one's offset and bytes.
    texels: Vec<(usize, [u8; 16])>,
}

impl Witness {
    /// Takes them out of `image`, leaving other bytes there in case the read-back does nothing either.
    pub fn take(image: &mut [u8], layout: Layout) -> Self {
        let texel = layout.texel_bytes().unwrap_or(1);
        let all = image.len() / texel;
        let count = all.min(TEXELS);
        let texels = (0..count).map(|index| {
            let offset =
                (index as u64 * (all as u64 - 1) / (count as u64 - 1).max(1)) as usize * texel;
            let mut kept = [0; 16];
            for (kept, byte) in kept.iter_mut().zip(&mut image[offset..offset + texel]) {
                (*kept, *byte) = (*byte, !*byte);
            }
            (offset, kept)
        });
        Self { layout, texel, texels: texels.collect() }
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
        let arrived = match (self.layout.element(), self.layout.channels()) {
            (Some(element), Some(channels)) if !self.layout.is_depth() => {
                let bits = channel_bits(gl)?;
                let is_srgb = gl.renderbuffer_parameter(gl::RENDERBUFFER_INTERNAL_FORMAT)?
                    == gl::SRGB8_ALPHA8 as GLint;
                pairs().all(|(written, read)| {
                    channels.iter().enumerate().all(|(index, &channel)| {
                        let [written, read] = [written, read]
                            .map(|texel| element.load(&texel[index * element.bytes()..]));
                        // Whether a blit encodes sRGB depends on the GL, so only alpha tells.
                        (is_srgb && channel < 3)
                            || self.is_close(element, bits[channel], written, read)
                    })
                })
            }
            // Without taking texels apart, we can still tell random data from a blank, and
            // from what `take` left.
            _ => {
                let unread =
                    pairs().all(|(written, read)| written.iter().zip(read).all(|(&a, &b)| a == !b));
                let varies =
                    pairs().zip(pairs().skip(1)).any(|((_, this), (_, next))| this != next);
                !unread && (varies || self.texels.len() < 8)
            }
        };
        if arrived {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Mismatch,
            "the renderbuffer does not hold the data that was drawn into it",
        ))
    }

    fn is_close(&self, element: Element, bits: GLint, written: f64, read: f64) -> bool {
        let steps = 2f64.powi(bits) - 1.0;
        if bits == 0 {
            true
        } else if self.layout.is_integer() {
            // GL clamps or wraps an integer that does not fit.
            written == read || !(0.0..steps / 2.0).contains(&written)
        } else {
            let difference = (written.max(0.0) - read.max(0.0)).abs() / element.one();
            difference <= (1.0 / steps).max(LEAST_TOLERANCE)
        }
    }
}
