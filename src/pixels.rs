//! An image in host memory.

use std::fmt;

use clgl_core::sys::memory::Block;

use crate::format::{Channel, Layout};
use crate::{Error, Result};

/// An image in host memory: its size, its layout, and rows without padding, the bottom one first.
///
/// ```
/// use clgl_helpers::{Format, Pixels};
///
/// let pixels = Pixels::new([2, 1, 1], Format::RGBA8.layout, &[1u8, 2, 3, 4, 5, 6, 7, 8])?;
/// assert_eq!(pixels.texels::<u8, 4>()?[1], [5, 6, 7, 8]);
/// assert!(pixels.values::<f32>().is_err());
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
pub struct Pixels {
    size: [usize; 3],
    layout: Layout,
    /// At least `length` bytes.
    block: Block,
    length: usize,
}

impl Pixels {
    /// A copy of `values`, which must be exactly one image of `size` in `layout`.
    #[track_caller]
    pub fn new<T: Channel>(size: [usize; 3], layout: Layout, values: &[T]) -> Result<Self> {
        check_channel::<T>(layout)?;
        let (bytes, length): (&[u8], _) = (bytemuck::cast_slice(values), layout.image_bytes(size)?);
        if bytes.len() != length {
            let wanted = length / size_of::<T>();
            return Err(Error::invalid(format!(
                "the image has {wanted} values, but {} were given",
                values.len()
            )));
        }
        let mut pixels = Self::zeros(size, layout)?;
        pixels.bytes_mut().copy_from_slice(bytes);
        Ok(pixels)
    }

    /// An image of zeros.
    #[track_caller]
    pub fn zeros(size: [usize; 3], layout: Layout) -> Result<Self> {
        Self::in_block(size, layout, Block::zeroed(layout.image_bytes(size)?)?)
    }

    /// The image at the start of `block`.
    #[track_caller]
    pub(crate) fn in_block(size: [usize; 3], layout: Layout, block: Block) -> Result<Self> {
        Ok(Self { size, layout, length: layout.image_bytes(size)?, block })
    }

    pub(crate) fn check_size(&self, size: [usize; 3]) -> Result<()> {
        if self.size == size {
            return Ok(());
        }
        Err(Error::invalid(format!("the pixels have the size {:?}, not {size:?}", self.size)))
    }

    pub(crate) fn check_layout(&self, layout: Layout) -> Result<()> {
        if self.layout == layout {
            return Ok(());
        }
        Err(Error::invalid(format!("the pixels are {}, not {layout}", self.layout)))
    }

    /// Width, height, and depth or layers.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// How the texels lie in memory.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// All of it, as bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.block[..self.length]
    }

    /// All of it, as bytes to change.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.block[..self.length]
    }

    /// Every channel of every texel. `T` must be the layout's type, or a word of a packed one.
    #[track_caller]
    pub fn values<T: Channel>(&self) -> Result<&[T]> {
        check_channel::<T>(self.layout).map(|()| bytemuck::cast_slice(self.bytes()))
    }

    /// Every channel of every texel, to change. `T` is as for [`values`](Self::values).
    #[track_caller]
    pub fn values_mut<T: Channel>(&mut self) -> Result<&mut [T]> {
        check_channel::<T>(self.layout).map(|()| bytemuck::cast_slice_mut(self.bytes_mut()))
    }

    /// Every texel, as `N` channels of `T`.
    #[track_caller]
    pub fn texels<T: Channel, const N: usize>(&self) -> Result<&[[T; N]]> {
        if self.layout.texel_bytes() != Some(size_of::<[T; N]>()) {
            return Err(Error::invalid(format!(
                "a texel of {} is not {N} of {:?}",
                self.layout,
                T::ELEMENT
            )));
        }
        Ok(self.values()?.as_chunks().0)
    }
}

#[track_caller]
fn check_channel<T: Channel>(layout: Layout) -> Result<()> {
    let fits = match layout.element() {
        Some(element) => element == T::ELEMENT,
        None => layout.texel_bytes().is_some_and(|bytes| bytes % size_of::<T>() == 0),
    };
    if fits {
        Ok(())
    } else {
        Err(Error::invalid(format!("{layout} does not hold {:?}", T::ELEMENT)))
    }
}

impl Clone for Pixels {
    fn clone(&self) -> Self {
        let mut block = Block::zeroed(self.length).expect("memory for a copy of the image");
        block.copy_from_slice(self.bytes());
        Self { block, ..*self }
    }
}

/// Equal in size, in layout and in every bit.
impl PartialEq for Pixels {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.layout, self.bytes()) == (other.size, other.layout, other.bytes())
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, depth] = self.size;
        let start = &self.bytes()[..self.length.min(16)];
        write!(f, "{width} x {height} x {depth} of {}, starting {start:02x?}", self.layout)
    }
}
