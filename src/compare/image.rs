//! A view of texels in memory.

use std::fmt;

use bytemuck::Pod;

use crate::format::Layout;
use crate::{Error, Pixels, Result};

/// Borrowed texels, with their size and layout.
///
/// ```
/// use clgl_helpers::Format;
/// use clgl_helpers::compare::{Image, Tolerance, check};
///
/// let (layout, size) = (Format::R8.layout, [1, 2, 1]);
/// let padded = Image::with_pitches(layout, size, [4, 0], &[1_u8, 0, 0, 0, 2])?;
/// check(Image::new(layout, size, &[1_u8, 2])?, padded, Tolerance::EXACT)?;
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub(super) layout: Layout,
    pub(super) size: [usize; 3],
    pub(super) bytes: &'a [u8],
    pub(super) texel_bytes: usize,
    pub(super) row_pitch: usize,
    pub(super) slice_pitch: usize,
}

impl<'a> Image<'a> {
    /// An image of `[width, height, depth]` texels with no padding. `data` holds exactly those.
    #[track_caller]
    pub fn new<T: Pod>(layout: Layout, size: [usize; 3], data: &'a [T]) -> Result<Self> {
        let image = Self::with_pitches(layout, size, [0, 0], data)?;
        let (given, used) = (size_of_val(data), image.bytes.len());
        if given != used {
            return Err(Error::invalid(format!("{image} takes {used} bytes, not {given}")));
        }
        Ok(image)
    }

    /// An image whose rows and slices start `[row, slice]` bytes apart, as a mapped OpenCL image's
    /// do. A pitch of 0 means no padding.
    #[track_caller]
    pub fn with_pitches<T: Pod>(
        layout: Layout,
        size: [usize; 3],
        pitches: [usize; 2],
        data: &'a [T],
    ) -> Result<Self> {
        let (shape, used) = Self::shape(layout, size, pitches)?;
        match bytemuck::cast_slice(data).get(..used) {
            Some(bytes) => Ok(Self { bytes, ..shape }),
            None => Err(Error::invalid(format!(
                "{shape} takes {used} bytes, not {}",
                size_of_val(data)
            ))),
        }
    }

    /// The bytes that an image with these pitches covers, from its first texel to the end of its last.
    #[track_caller]
    pub fn span(layout: Layout, size: [usize; 3], pitches: [usize; 2]) -> Result<usize> {
        Ok(Self::shape(layout, size, pitches)?.1)
    }

    #[track_caller]
    fn shape(layout: Layout, size: [usize; 3], pitches: [usize; 2]) -> Result<(Self, usize)> {
        let [width, height, depth] = size;
        if layout.image_bytes(size)? == 0 {
            // Comparing nothing would pass.
            return Err(Error::invalid(format!(
                "an image of {width} x {height} x {depth} is empty"
            )));
        }
        let texel_bytes = layout.image_bytes([1; 3])?;
        let row = width * texel_bytes;
        let row_pitch = if pitches[0] == 0 { row } else { pitches[0] };
        let slice = row_pitch.saturating_mul(height);
        let slice_pitch = if pitches[1] == 0 { slice } else { pitches[1] };
        for (what, pitch, least) in [("row", row_pitch, row), ("slice", slice_pitch, slice)] {
            if pitch < least {
                let message =
                    format!("the {what} pitch of {pitch} is less than a {what}'s {least} bytes");
                return Err(Error::invalid(message));
            }
        }
        if isize::try_from(slice_pitch.saturating_mul(depth)).is_err() {
            return Err(Error::invalid("the pitches are more than memory can address"));
        }
        let used = (depth - 1) * slice_pitch + (height - 1) * row_pitch + row;
        Ok((Self { layout, size, bytes: &[], texel_bytes, row_pitch, slice_pitch }, used))
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.size[0] * self.texel_bytes
    }

    /// A row, counting through all slices.
    pub(super) fn row(&self, index: usize) -> &'a [u8] {
        let (z, y) = (index / self.size[1], index % self.size[1]);
        &self.bytes[z * self.slice_pitch + y * self.row_pitch..][..self.row_bytes()]
    }

    pub(super) fn rows(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.size[1] * self.size[2]).map(move |index| self.row(index))
    }

    pub(super) fn texels(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.rows().flat_map(move |row| row.chunks_exact(self.texel_bytes))
    }
}

impl fmt::Display for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, depth] = self.size;
        let depth = if depth > 1 { format!(" x {depth}") } else { String::new() };
        write!(f, "{width} x {height}{depth} of {}", self.layout)
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<'a> From<&'a Pixels> for Image<'a> {
    fn from(pixels: &'a Pixels) -> Self {
        let (layout, size) = (pixels.layout(), pixels.size());
        let texel_bytes = layout.texel_bytes().expect("pixels have a known layout");
        let row_pitch = size[0] * texel_bytes;
        Self {
            layout,
            size,
            bytes: pixels.bytes(),
            texel_bytes,
            row_pitch,
            slice_pitch: row_pitch * size[1],
        }
    }
}
