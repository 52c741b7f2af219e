//! Moving texels between host memory and GL. The pixel-store state decides which bytes a transfer
//! touches, so each function here puts that state in order for its own call alone.

use std::ffi::c_void;
use std::ops::RangeInclusive;

use gl::types::{GLenum, GLint, GLuint};

use super::{Gl, NEVER, Setting, State};
use crate::format::{Format, Layout, volume};
use crate::sys::memory::PATTERN;
use crate::{Error, Result};

/// A box in one level of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The target or cube face.
    pub target: GLenum,
    /// The mip level.
    pub level: GLint,
    /// Which of `glTexImage1D`, `2D` and `3D` addresses it.
    pub dimensions: usize,
    /// Its first corner.
    pub origin: [GLint; 3],
    /// Its sides; 1 beyond `dimensions`.
    pub size: [usize; 3],
}

/// The state of one direction of transfer.
struct Direction {
    alignment: GLenum,
    buffer: Setting,
    /// Row length and skips, and the extension that brings them to GLES 2.
    rows: ([GLenum; 3], &'static str),
    /// Image height and skip, and the first GLES that has them.
    images: ([GLenum; 2], u32),
    swap_bytes: GLenum,
}

const UNPACK: Direction = Direction {
    alignment: gl::UNPACK_ALIGNMENT,
    buffer: Setting::Buffer(gl::PIXEL_UNPACK_BUFFER, gl::PIXEL_UNPACK_BUFFER_BINDING),
    rows: (
        [gl::UNPACK_ROW_LENGTH, gl::UNPACK_SKIP_ROWS, gl::UNPACK_SKIP_PIXELS],
        "GL_EXT_unpack_subimage",
    ),
    images: ([gl::UNPACK_IMAGE_HEIGHT, gl::UNPACK_SKIP_IMAGES], 30),
    swap_bytes: gl::UNPACK_SWAP_BYTES,
};

const PACK: Direction = Direction {
    alignment: gl::PACK_ALIGNMENT,
    buffer: Setting::Buffer(gl::PIXEL_PACK_BUFFER, gl::PIXEL_PACK_BUFFER_BINDING),
    rows: ([gl::PACK_ROW_LENGTH, gl::PACK_SKIP_ROWS, gl::PACK_SKIP_PIXELS], "GL_NV_pack_subimage"),
    images: ([gl::PACK_IMAGE_HEIGHT, gl::PACK_SKIP_IMAGES], NEVER),
    swap_bytes: gl::PACK_SWAP_BYTES,
};

/// The extensions that read rows upside down, each with its switch.
const ROW_FLIPS: [(&str, GLenum); 2] =
    [("GL_MESA_pack_invert", 0x8758), ("GL_ANGLE_pack_reverse_row_order", 0x93A4)];

/// `GL_RED_SCALE` and its kin for green, blue, alpha and depth; each bias is the next enum.
const SCALES: [GLenum; 5] = [0x0D14, 0x0D18, 0x0D1A, 0x0D1C, 0x0D1E];
/// `GL_MAP_COLOR`, `GL_MAP_STENCIL`, `GL_INDEX_SHIFT` and `GL_INDEX_OFFSET`.
const MAPS: std::ops::RangeInclusive<GLenum> = 0x0D10..=0x0D13;

impl Direction {
    fn reset(&self, gl: Gl, alignment: usize) -> Result<State> {
        let mut state = State::new(gl);
        let mut zero = |names: &[GLenum]| {
            names.iter().try_for_each(|&name| state.set(Setting::PixelStore(name), 0))
        };
        if gl.since(0, 30) || gl.has_extension(self.rows.1) {
            zero(&self.rows.0)?;
        }
        if gl.since(0, self.images.1) {
            zero(&self.images.0)?;
        }
        if !gl.is_gles() {
            zero(&[self.swap_bytes])?;
        }
        state.set(Setting::PixelStore(self.alignment), alignment as GLuint)?;
        if gl.since(21, 30) || gl.has_extension("GL_NV_pixel_buffer_object") {
            state.set(self.buffer, 0)?;
        }
        if gl.is_compatibility() {
            for scale in SCALES {
                state.set(Setting::PixelTransfer(scale), 1f32.to_bits())?;
            }
            for name in SCALES.into_iter().map(|scale| scale + 1).chain(MAPS) {
                state.set(Setting::PixelTransfer(name), 0)?;
            }
        }
        Ok(state)
    }
}

/// Refuses a transfer that would leave `available` bytes.
#[track_caller]
fn check_room(
    available: usize,
    size: [usize; 3],
    layout: Layout,
    alignment: usize,
) -> Result<[GLint; 3]> {
    let [width, height, depth] = size;
    let row = layout.image_bytes([width, 1, 1])?;
    let pitch = row.next_multiple_of(alignment);
    let needed = volume([1, height, depth], pitch)?.saturating_sub(pitch - row);
    if available < needed {
        return Err(Error::invalid(format!(
            "{width} x {height} x {depth} texels of {layout} take {needed} bytes, but there are {available}"
        )));
    }
    Ok(size.map(|side| side as GLint))
}

/// Rows of uploaded data start at multiples of `alignment`: 1, 2, 4 or 8. Downloads have no padding,
/// and a driver may leave `out` as it is: see [`PATTERN`].
impl Gl {
    /// `glTexImage*` of the bound texture, on each of `targets`. Without data, the texels are undefined.
    #[track_caller]
    pub fn define_images(
        self,
        targets: RangeInclusive<GLenum>,
        Region { level, dimensions, size, .. }: Region,
        Format { internal, layout, .. }: Format,
        data: Option<&[u8]>,
        alignment: usize,
    ) -> Result<()> {
        volume(size, 1)?;
        let _state = UNPACK.reset(self, alignment)?;
        if let Some(data) = data {
            check_room(data.len(), size, layout, alignment)?;
        }
        let ([w, h, d], Layout { format, ty }) = (size.map(|side| side as GLint), layout);
        let data = data.map_or(std::ptr::null(), |data| data.as_ptr().cast::<c_void>());
        for target in targets {
            // SAFETY: `data` is null or long enough under the unpack state that was just set.
            unsafe {
                match dimensions {
                    1 => self.tex_image_1d(target, level, internal, w, 0, format, ty, data),
                    2 => self.tex_image_2d(target, level, internal, w, h, 0, format, ty, data),
                    _ => self.tex_image_3d(target, level, internal, w, h, d, 0, format, ty, data),
                }
            }?;
        }
        Ok(())
    }

    /// `glTexSubImage*` of the bound texture.
    #[track_caller]
    pub(crate) fn update_image(
        self,
        Region { target, level, dimensions, origin: [x, y, z], size }: Region,
        layout: Layout,
        data: &[u8],
        alignment: usize,
    ) -> Result<()> {
        let _state = UNPACK.reset(self, alignment)?;
        let [w, h, d] = check_room(data.len(), size, layout, alignment)?;
        let (Layout { format, ty }, data) = (layout, data.as_ptr().cast());
        // SAFETY: `data` is long enough under the unpack state that was just set.
        unsafe {
            match dimensions {
                1 => self.tex_sub_image_1d(target, level, x, w, format, ty, data),
                2 => self.tex_sub_image_2d(target, level, x, y, w, h, format, ty, data),
                _ => self.tex_sub_image_3d(target, level, x, y, z, w, h, d, format, ty, data),
            }
        }
    }

    /// Sets level 0 of a texture to zeros on the device. From desktop GL 4.4.
    #[track_caller]
    pub(crate) fn zero_texture(self, name: GLuint, layout: Layout) -> Result<()> {
        // SAFETY: a null texel stands for zeros, and is not read.
        unsafe { self.clear_tex_image(name, 0, layout.format, layout.ty, std::ptr::null()) }
    }

    /// Clears the first draw buffer, which holds texels of `layout`, so that it reads as the [`PATTERN`].
    #[track_caller]
    pub(crate) fn blank_color(self, layout: Layout) -> Result<()> {
        let element = layout.element().ok_or_else(|| Error::invalid("the texels are packed"))?;
        let value = element.load(&[PATTERN; 4]);
        let (clear, bits): (unsafe fn(Self, _, _, _) -> _, _) = match layout.is_integer() {
            false => (Self::clear_float, ((value / element.one()) as f32).to_bits()),
            true if value < 0.0 => (Self::clear_signed, value as i32 as u32),
            true => (Self::clear_unsigned, value as u32),
        };
        // SAFETY: a colour is four values of 32 bits.
        unsafe { clear(self, gl::COLOR, 0, [bits; 4].as_ptr().cast()) }
    }

    fn plain_packing(self, layout: Layout) -> Result<State> {
        let mut state = PACK.reset(self, 1)?;
        for (extension, switch) in ROW_FLIPS {
            if self.has_extension(extension) {
                state.set(Setting::PixelStore(switch), 0)?;
            }
        }
        if self.since(30, NEVER) {
            // Signed normalised texels would lose their sign.
            let clamp = if layout.is_signed_normalized() { 0 } else { gl::FIXED_ONLY };
            state.set(Setting::Clamp(gl::CLAMP_READ_COLOR), clamp)?;
        }
        Ok(state)
    }

    /// `glReadPixels` of `rows` rows from row `y` on.
    #[track_caller]
    pub(crate) fn read_rows(
        self,
        y: usize,
        [width, rows]: [usize; 2],
        layout: Layout,
        out: &mut [u8],
    ) -> Result<()> {
        let _state = self.plain_packing(layout)?;
        let [width, rows, _] = check_room(out.len(), [width, rows, 1], layout, 1)?;
        let (Layout { format, ty }, out) = (layout, out.as_mut_ptr().cast());
        // SAFETY: `out` is long enough under the pack state that was just set.
        unsafe { self.read_pixels(0, y as GLint, width, rows, format, ty, out) }
    }

    /// `glGetTexImage` of the bound texture.
    #[track_caller]
    pub(crate) fn read_level(
        self,
        target: GLenum,
        level: GLint,
        layout: Layout,
        out: &mut [u8],
    ) -> Result<()> {
        let _state = self.plain_packing(layout)?;
        check_room(out.len(), self.level_size(target, level)?, layout, 1)?;
        // SAFETY: `out` has room for the level as GL has just measured it.
        unsafe {
            self.get_tex_image(target, level, layout.format, layout.ty, out.as_mut_ptr().cast())
        }
    }

    /// The sides of one level of the bound texture. Not before GLES 3.1.
    #[track_caller]
    pub fn level_size(self, target: GLenum, level: GLint) -> Result<[usize; 3]> {
        let side = |name| self.level_parameter(target, level, name).map(|side| side as usize);
        Ok([side(gl::TEXTURE_WIDTH)?, side(gl::TEXTURE_HEIGHT)?, side(gl::TEXTURE_DEPTH)?.max(1)])
    }
}
