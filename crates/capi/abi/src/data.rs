//! The functions on data in host memory.

use std::ffi::c_void;
use std::ptr::null_mut;

use clgl_core::format::volume;
use clgl_core::random::{Order, Recipe, Rounded, Rounding};
use clgl_core::trace;
use clgl_helpers::format::{Element, name};
use clgl_helpers::{Error, HostGenerator, Layout, Result};
use gl::types::GLenum;

use crate::types::{ExplicitType, MTdata, element};
use crate::{Flavour, report};

impl Flavour {
    /// Only the desktop helpers leave halves to the host.
    pub(crate) fn rounding(self, element: Element) -> Rounding {
        if self == Self::Desktop && element == Element::F16 {
            Rounding::of_host()
        } else {
            Rounding::NearestEven
        }
    }

    /// # Safety
    /// `state` is null, or the host's generator.
    pub(crate) unsafe fn generator(
        self,
        state: MTdata,
        element: Element,
    ) -> Result<Rounded<HostGenerator>> {
        // SAFETY: the caller's promise, and the borrow ends with the exported call.
        Ok(Rounded(unsafe { HostGenerator::borrow(state) }?, self.rounding(element)))
    }

    /// `CreateRandomData`.
    ///
    /// # Safety
    /// `state` is null, or the host's generator.
    pub unsafe fn random_data(self, ty: ExplicitType, count: usize, state: MTdata) -> *mut c_void {
        report("CreateRandomData", format_args!("type {ty}, count {count}"), null_mut(), || {
            let element = element(ty, self == Self::Desktop)?;
            let length = (count
                .checked_mul(element.bytes())
                .filter(|&length| isize::try_from(length).is_ok()))
            .ok_or_else(|| Error::invalid("the count is more than memory can address"))?;
            // SAFETY: the caller's promise.
            let mut generator = unsafe { self.generator(state, element) }?;
            Ok(Recipe { element, per_texel: 1, order: Order::Plain }
                .generate(length, &mut generator)?
                .into_raw())
        })
    }

    /// Puts packed BGRA texels in the order in which a kernel reads them. Desktop only.
    pub(crate) fn reorder(self, layout: Layout, texels: usize, data: &mut [u8]) {
        if self != Self::Desktop || layout.format != gl::BGRA {
            return;
        }
        let texels = data.as_chunks_mut::<4>().0.iter_mut().take(texels);
        match layout.ty {
            gl::UNSIGNED_INT_8_8_8_8_REV => texels.for_each(|texel| texel.swap(0, 2)),
            gl::UNSIGNED_INT_8_8_8_8 => {
                texels.for_each(|texel| *texel = [texel[1], texel[2], texel[3], texel[0]])
            }
            _ => {}
        }
    }
}

fn null_buffer() -> Error {
    Error::invalid("the buffer is NULL")
}

/// `reorder_verification_buffer`.
///
/// # Safety
/// `buffer` is null, or holds `texels` texels of `layout`.
pub unsafe fn reorder_buffer(layout: Layout, buffer: *mut u8, texels: usize) {
    report("reorder_verification_buffer", format_args!("{layout} : {texels}"), (), || {
        let length = volume([texels, 1, 1], layout.texel_bytes().unwrap_or(0))?;
        if length > 0 {
            let buffer = std::ptr::NonNull::new(buffer).ok_or_else(null_buffer)?;
            // SAFETY: the caller's promise.
            Flavour::Desktop.reorder(layout, texels, unsafe {
                std::slice::from_raw_parts_mut(buffer.as_ptr(), length)
            });
        }
        Ok(())
    });
}

/// `DumpGLBuffer`.
///
/// # Safety
/// `buffer` is null, or holds four values of `ty` for each texel.
pub unsafe fn dump(ty: GLenum, [width, height]: [usize; 2], buffer: *const c_void) {
    report("DumpGLBuffer", format_args!("{} : {width} : {height}", name(ty)), (), || {
        let element = Element::of_gl_type(ty)
            .ok_or_else(|| Error::invalid("the type is not that of one channel"))?;
        let length = volume([width, height, 1], 4 * element.bytes())?;
        if buffer.is_null() {
            return Err(null_buffer());
        }
        // SAFETY: the caller's promise.
        trace::list(element, 4, unsafe { std::slice::from_raw_parts(buffer.cast(), length) });
        Ok(())
    });
}
