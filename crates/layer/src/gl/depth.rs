//! How depth lies in an OpenCL image. No driver lets the host fill a depth-stencil image, and kernels
//! cannot see the stencil, so the image holds the depth alone. `kernel/depth.cl` is the other half.

use clgl_core::format::{CL_DEPTH_STENCIL, Layout};
use opencl_sys::*;

use crate::device::Depth;

const MAX_24_BITS: f64 = 0xFF_FFFF as f64;

/// The format that the driver is asked for in place of `format`, and its texel size if that differs.
pub fn depth_carrier(format: [cl_uint; 2], depth: Depth) -> ([cl_uint; 2], Option<usize>) {
    match (format, depth) {
        ([CL_DEPTH, ty], Depth::Layer) => ([CL_R, ty], None),
        ([CL_DEPTH_STENCIL, CL_FLOAT], Depth::Layer) => ([CL_RGBA, CL_FLOAT], Some(16)),
        ([CL_DEPTH_STENCIL, _], Depth::Layer) => ([CL_RGBA, CL_UNORM_INT16], Some(8)),
        ([CL_DEPTH_STENCIL, _], _) => ([CL_DEPTH, CL_FLOAT], Some(4)),
        _ => (format, None),
    }
}

/// The word of each of GL's depth-stencil texels that holds its depth.
fn depth_words(layout: Layout, texels: &mut [u8]) -> impl Iterator<Item = &mut [u8; 4]> {
    let words = if layout.ty == gl::UNSIGNED_INT_24_8 { 1 } else { 2 };
    texels.as_chunks_mut().0.iter_mut().step_by(words)
}

/// Fills the OpenCL texels in `out`, of `element` bytes each, from GL's.
pub fn extract(layout: Layout, texels: &mut [u8], element: usize, out: &mut [u8]) {
    out.fill(0);
    for (texel, word) in out.chunks_exact_mut(element).zip(depth_words(layout, texels)) {
        let bits = u32::from_ne_bytes(*word) >> 8;
        texel[..4].copy_from_slice(&match (layout.ty, element) {
            (gl::UNSIGNED_INT_24_8, 4) => ((f64::from(bits) / MAX_24_BITS) as f32).to_ne_bytes(),
            (gl::UNSIGNED_INT_24_8, _) => bytemuck::cast([(bits >> 8) as u16, bits as u16 & 0xFF]),
            _ => *word,
        });
    }
}

/// Puts the depth of the OpenCL texels in `data` into GL's, and leaves their stencil.
pub fn insert(layout: Layout, texels: &mut [u8], element: usize, data: &[u8]) {
    for (texel, word) in data.chunks_exact(element).zip(depth_words(layout, texels)) {
        let first: [u8; 4] = bytemuck::pod_read_unaligned(&texel[..4]);
        let with_stencil = |bits: u32| (bits << 8 | u32::from_ne_bytes(*word) & 0xFF).to_ne_bytes();
        *word = match (layout.ty, element) {
            (gl::UNSIGNED_INT_24_8, 4) => {
                let depth = f64::from(f32::from_ne_bytes(first)).clamp(0.0, 1.0);
                with_stencil((depth * MAX_24_BITS).round() as u32)
            }
            (gl::UNSIGNED_INT_24_8, _) => {
                let [high, low] = bytemuck::cast::<_, [u16; 2]>(first).map(u32::from);
                with_stencil(high << 8 | low & 0xFF)
            }
            _ => first,
        };
    }
}

#[cfg(test)]
mod tests {
    use clgl_core::format::Format;

    use super::*;

    #[test]
    fn each_carrier_gives_24_bits_back_exactly_and_leaves_the_stencil() {
        let layout = Format::DEPTH24_STENCIL8.layout;
        let depths = || (0..=0xFF_FFFFu32).step_by(4099).chain([0x7F_FFFF, 0xFF_FFFE, 0xFF_FFFF]);
        let texels =
            |stencil: u32| depths().flat_map(|it| (it << 8 | stencil).to_ne_bytes()).collect();
        for element in [4, 8] {
            let (mut from, expected): (Vec<u8>, Vec<u8>) = (texels(0x11), texels(0x77));
            let mut carried = vec![0; from.len() / 4 * element];
            extract(layout, &mut from, element, &mut carried);
            let mut to: Vec<u8> = depths().flat_map(|_| 0xABCD_EF77u32.to_ne_bytes()).collect();
            insert(layout, &mut to, element, &carried);
            assert_eq!(to, expected);
        }
    }
}
