//! `<clgl/compare.h>`: comparing expected and actual pixels. It needs neither GL nor OpenCL.

#![allow(non_camel_case_types)]

use std::ffi::{CStr, c_char, c_int, c_void};

use clgl_core::{guard, log};
use clgl_helpers::compare::{Cause, Comparison, Image, Mismatch, Tolerance};
use clgl_helpers::{Error, Layout, Result};

/// Texels in host memory.
#[repr(C)]
pub struct clgl_image {
    /// The first texel. It needs no alignment.
    pub data: *const c_void,
    /// The channels, as for glReadPixels: GL_RGBA, GL_RG_INTEGER, GL_DEPTH_STENCIL and so on.
    pub format: u32,
    /// Their type, as for glReadPixels: GL_FLOAT, GL_UNSIGNED_SHORT_5_6_5 and so on.
    pub r#type: u32,
    /// Texels in a row.
    pub width: usize,
    /// Rows in a slice.
    pub height: usize,
    /// Slices or layers; 1 for a 2D image.
    pub depth: usize,
    /// Bytes from one row to the next; 0 for no padding.
    pub row_pitch: usize,
    /// Bytes from one slice to the next; 0 for no padding.
    pub slice_pitch: usize,
}

/// How far a channel may be from the expected value. Whatever the tolerance, a NaN matches every
/// NaN and no number, an infinity matches only itself, and stencil values must be equal.
#[repr(C)]
pub struct clgl_tolerance {
    /// For float channels: units in the last place of the channel's own type.
    pub ulps: u32,
    /// For normalised and integer channels: steps of the stored integer.
    pub steps: u32,
}

/// A fault that would turn the expected image into the actual one. Later releases may add more.
#[repr(C)]
#[derive(Default)]
pub enum clgl_cause {
    /// None was recognised.
    #[default]
    CLGL_CAUSE_UNKNOWN = 0,
    /// Every byte is zero.
    CLGL_CAUSE_ALL_ZEROS = 1,
    /// The channels are in another order.
    CLGL_CAUSE_SWAPPED_CHANNELS = 2,
    /// The rows are in reverse order.
    CLGL_CAUSE_FLIPPED_ROWS = 3,
    /// The rows were written or read with another pitch.
    CLGL_CAUSE_ROW_PITCH = 4,
    /// It is the data that CLGL_STRICT=1 puts on another face of a cube map.
    CLGL_CAUSE_WRONG_CUBE_FACE = 5,
    /// Every byte is the pattern that CLGL_STRICT=1 puts where a driver is to write.
    CLGL_CAUSE_UNWRITTEN = 6,
    /// The image has moved by some texels.
    CLGL_CAUSE_SHIFTED = 7,
    /// The slices are in another order.
    CLGL_CAUSE_SLICE_ORDER = 8,
    /// It is another mip level's data.
    CLGL_CAUSE_WRONG_MIP_LEVEL = 9,
    /// It is the previous frame's data.
    CLGL_CAUSE_PREVIOUS_FRAME = 10,
}

/// Other images that the actual one might turn out to be.
#[repr(C)]
pub struct clgl_other_images {
    /// What the object held before, or NULL.
    pub previous_frame: *const clgl_image,
    /// The texture's mip levels from 0 on. One whose `data` is NULL is passed over.
    pub levels: *const clgl_image,
    /// How many `levels` there are.
    pub level_count: u32,
}

/// How two images differ.
#[repr(C)]
#[derive(Default)]
pub struct clgl_mismatch {
    /// The number of texels that differ.
    pub count: usize,
    /// The lowest x, y and z among them.
    pub lowest: [usize; 3],
    /// The highest x, y and z among them.
    pub highest: [usize; 3],
    /// The likely cause.
    pub cause: clgl_cause,
}

/// Compares two images of one size, format and type.
///
/// Returns 0 if they match, 1 if they differ, and -1 if they cannot be compared. Anything but a
/// match is described on stdout under `label`, and with CLGL_DUMP_DIR set a difference is also
/// written there as PNG pictures.
///
/// # Safety
/// - `label` is NULL or a string.
/// - `expected` and `actual` point to images whose `data` is readable for the size that they state.
/// - `tolerance` is NULL, for an exact comparison, or readable.
/// - `mismatch` is NULL or writable. It is zeroed unless the result is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_compare(
    label: *const c_char,
    expected: *const clgl_image,
    actual: *const clgl_image,
    tolerance: *const clgl_tolerance,
    mismatch: *mut clgl_mismatch,
) -> c_int {
    // SAFETY: the caller's promises.
    unsafe { clgl_compare_with(label, expected, actual, tolerance, std::ptr::null(), mismatch) }
}

/// The same, and it can name the previous frame or the wrong mip level as the cause.
///
/// # Safety
/// As for `clgl_compare`. `others` is NULL or readable, and so are the images in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clgl_compare_with(
    label: *const c_char,
    expected: *const clgl_image,
    actual: *const clgl_image,
    tolerance: *const clgl_tolerance,
    others: *const clgl_other_images,
    mismatch: *mut clgl_mismatch,
) -> c_int {
    guard("clgl_compare", -1, || {
        let label = if label.is_null() { c"clgl_compare".as_ptr() } else { label };
        // SAFETY: the caller's promise.
        let label = unsafe { CStr::from_ptr(label) }.to_string_lossy();
        // SAFETY: the caller's promises, one for each pointer.
        let compare = || unsafe {
            let mut comparison =
                Comparison::new(view("expected", expected)?, view("actual", actual)?);
            if let Some(&clgl_tolerance { ulps, steps }) = tolerance.as_ref() {
                comparison = comparison.tolerance(Tolerance { ulps, steps });
            }
            if let Some(&clgl_other_images { previous_frame, levels, level_count }) =
                others.as_ref()
            {
                if !previous_frame.is_null() {
                    comparison = comparison.previous_frame(view("previous", previous_frame)?);
                }
                for level in 0..level_count {
                    let image = if levels.is_null() { levels } else { levels.add(level as usize) };
                    if image.as_ref().is_none_or(|image| !image.data.is_null()) {
                        comparison = comparison.mip_level(level, view("level's", image)?);
                    }
                }
            }
            comparison.pictures(&label, None).run()
        };
        let (status, details) = match compare() {
            Ok(None) => (0, clgl_mismatch::default()),
            Ok(Some(found)) => {
                log!("ERROR: {label}: {found}");
                (1, found.into())
            }
            Err(error) => {
                log!("ERROR: {label}: {}", error.message());
                (-1, clgl_mismatch::default())
            }
        };
        if !mismatch.is_null() {
            // SAFETY: the caller promises that it is writable.
            unsafe { mismatch.write(details) };
        }
        status
    })
}

/// # Safety
/// `image` is null, or as [`clgl_compare`] requires.
unsafe fn view<'a>(which: &str, image: *const clgl_image) -> Result<Image<'a>> {
    // SAFETY: the caller's promise.
    let Some(image) = unsafe { image.as_ref() }.filter(|image| !image.data.is_null()) else {
        return Err(Error::invalid(format!("the {which} image or its data is NULL")));
    };
    let (layout, size) =
        (Layout::new(image.format, image.r#type), [image.width, image.height, image.depth]);
    let pitches = [image.row_pitch, image.slice_pitch];
    let length = Image::span(layout, size, pitches)?;
    // SAFETY: the data is readable for the stated size, which `span` keeps within `isize`.
    let bytes = unsafe { std::slice::from_raw_parts(image.data.cast::<u8>(), length) };
    Image::with_pitches(layout, size, pitches, bytes)
}

impl From<Mismatch> for clgl_mismatch {
    fn from(found: Mismatch) -> Self {
        let cause = match found.cause {
            Some(Cause::AllZeros) => clgl_cause::CLGL_CAUSE_ALL_ZEROS,
            Some(Cause::SwappedChannels(_)) => clgl_cause::CLGL_CAUSE_SWAPPED_CHANNELS,
            Some(Cause::FlippedRows) => clgl_cause::CLGL_CAUSE_FLIPPED_ROWS,
            Some(Cause::RowPitch(_)) => clgl_cause::CLGL_CAUSE_ROW_PITCH,
            Some(Cause::WrongCubeFace(_)) => clgl_cause::CLGL_CAUSE_WRONG_CUBE_FACE,
            Some(Cause::Unwritten) => clgl_cause::CLGL_CAUSE_UNWRITTEN,
            Some(Cause::Shifted(_)) => clgl_cause::CLGL_CAUSE_SHIFTED,
            Some(Cause::SliceOrder(_)) => clgl_cause::CLGL_CAUSE_SLICE_ORDER,
            Some(Cause::WrongMipLevel(_)) => clgl_cause::CLGL_CAUSE_WRONG_MIP_LEVEL,
            Some(Cause::PreviousFrame) => clgl_cause::CLGL_CAUSE_PREVIOUS_FRAME,
            _ => clgl_cause::CLGL_CAUSE_UNKNOWN,
        };
        Self { count: found.count, lowest: found.min, highest: found.max, cause }
    }
}
