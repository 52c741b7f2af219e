//! The random data for one image.

use super::{Numbers, Order};
use crate::format::{Element, Layout, name, volume};
use crate::sys::memory::Block;
use crate::{Error, Result};

/// How the data for an image is generated. It may be more than the image takes: the original helpers
/// make four elements for each texel, whatever the layout.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The type that is generated.
    pub element: Element,
    /// How many of them for each texel.
    pub per_texel: usize,
    /// How numbers map to them.
    pub order: Order,
}

impl Recipe {
    /// `element`s for a texture of `layout`, as many as the desktop helpers make.
    pub fn new(layout: Layout, element: Element, order: Order) -> Self {
        let one_word =
            matches!(layout.ty, gl::UNSIGNED_INT_2_10_10_10_REV | gl::UNSIGNED_INT_10_10_10_2);
        Self { element, per_texel: if one_word { 1 } else { 4 }, order }
    }

    /// The same with the element type that a C caller would name for `layout`.
    pub fn natural(layout: Layout, order: Order) -> Self {
        let element = layout.element().unwrap_or(match (layout.ty, layout.texel_bytes()) {
            (gl::UNSIGNED_INT_8_8_8_8 | gl::UNSIGNED_INT_8_8_8_8_REV, _) => Element::U8,
            (_, Some(1)) => Element::U8,
            (_, Some(8)) => Element::F32,
            (_, Some(4)) => Element::U32,
            _ => Element::U16,
        });
        Self::new(layout, element, order)
    }

    /// The size of the data in bytes; refused if GL, reading it as `layout`, would want more.
    pub fn length(self, size: [usize; 3], layout: Layout) -> Result<usize> {
        let made = self.per_texel * self.element.bytes();
        if layout.element().is_some_and(|wanted| wanted.bytes() > self.element.bytes())
            || layout.texel_bytes().is_some_and(|texel| texel > made)
        {
            let (bytes, ty) = (self.element.bytes(), name(layout.ty));
            return Err(Error::invalid(format!(
                "the element type, of {bytes} bytes, is narrower than {ty}"
            )));
        }
        volume(size, made)
    }

    /// Generates `length` bytes.
    pub fn generate(self, length: usize, random: &mut dyn Numbers) -> Result<Block> {
        let mut stream = random.stream(length / self.element.bytes());
        let mut fill = |out: &mut [u8]| stream.fill(self.order, self.element, out);
        // The other orders depend on the length of the whole.
        if self.order == Order::Plain {
            return Block::filled(length, 0, fill);
        }
        let mut block = Block::zeroed(length)?;
        fill(&mut block);
        Ok(block)
    }

    /// Takes the numbers for `length` bytes, and drops them.
    pub fn skip(self, length: usize, random: &mut dyn Numbers) {
        let count = length / self.element.bytes();
        random.stream(count).skip(self.order, self.element, count);
    }
}
