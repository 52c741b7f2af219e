//! Conversion on the host, for layouts that GLES will not read.

use crate::format::{Element, Layout};

/// Converts RGBA texels of `from` into `layout`, by GL's rules. `None` if that layout is packed.
pub fn from_rgba(source: &[u8], from: Element, layout: Layout, out: &mut [u8]) -> Option<()> {
    let (to, channels) = (layout.element()?, layout.channels()?);
    let scale = if layout.is_integer() { 1.0 } else { to.one() / from.one() };
    let texels = source
        .chunks_exact(4 * from.bytes())
        .zip(out.chunks_exact_mut(channels.len() * to.bytes()));
    for (texel, out) in texels {
        for (&channel, out) in channels.iter().zip(out.chunks_exact_mut(to.bytes())) {
            let value = from.load(&texel[channel * from.bytes()..]) * scale;
            to.store(if to.is_float() { value } else { value.round() }, out);
        }
    }
    Some(())
}
