//! Reference pictures: uncompressed BMP files, as pixels with red in the lowest byte. Rows are in
//! the order of an ordinary BMP file, the bottom one first.

use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;

use clgl_core::log;
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, required, to_malloc};

use crate::files;

const HEADER_SIZE: usize = 54;
/// The relative distance in colour above which two pixels differ.
const PIXEL_TOLERANCE: f32 = 0.05;
/// The share of pixels that may differ.
const PICTURE_TOLERANCE: f32 = 0.001;

struct Picture {
    width: c_int,
    height: c_int,
    pixels: Vec<u32>,
}

fn decode(file: &[u8]) -> Option<Picture> {
    let word = |at: usize| Some(i32::from_le_bytes(file.get(at..at + 4)?.try_into().ok()?));
    let (offset, width, height) = (word(10)?, word(18)?, word(22)?);
    // Compression 3, `BI_BITFIELDS`, and 6 put the masks of red, green and blue after the header.
    let (pixel_size, masks) = match (file.starts_with(b"BM"), word(26)? >> 16, word(30)?) {
        (true, 16, 0) => (2, [0x7c00, 0x3e0, 0x1f]),
        (true, bits @ (24 | 32), 0) => (bits as usize / 8, [0xff_0000, 0xff00, 0xff]),
        (true, bits @ (16 | 32), 3 | 6) => (bits as usize / 8, [word(54)?, word(58)?, word(62)?]),
        _ => return None,
    };
    let colour = |bytes: &[u8]| {
        let pixel = bytes.iter().rev().fold(0, |pixel, &byte| pixel << 8 | u64::from(byte));
        let [red, green, blue] = masks
            .map(|mask| u64::from(mask as u32))
            .map(|mask| ((pixel & mask) * 255 + mask / 2).checked_div(mask).unwrap_or(0) as u8);
        u32::from_le_bytes([red, green, blue, 0xff])
    };
    let columns = usize::try_from(width).ok().filter(|&columns| columns > 0)?;
    let pitch = columns.checked_mul(pixel_size)?.next_multiple_of(4);
    let size = pitch.checked_mul(height.unsigned_abs() as usize).filter(|&size| size > 0)?;
    let mut rows: Vec<&[u8]> =
        file.get(offset.try_into().ok()?..)?.get(..size)?.chunks(pitch).collect();
    if height < 0 {
        rows.reverse();
    }
    let pixels =
        (rows.iter().flat_map(|row| row.chunks(pixel_size).take(columns))).map(colour).collect();
    Some(Picture { width, height: height.checked_abs()?, pixels })
}

fn encode(pixels: &[u32], width: usize) -> Result<Vec<u8>> {
    let (height, pitch) = (pixels.len() / width, (3 * width).next_multiple_of(4));
    let (size, planes_and_depth) = (pitch * height, 1 | 24 << 16);
    let header = [HEADER_SIZE + size, 0, HEADER_SIZE, 40, width, height, planes_and_depth, 0, size];
    let mut file = b"BM".to_vec();
    for field in header {
        let field = u32::try_from(field).map_err(|_| Error::invalid("a BMP file holds 4 GiB"))?;
        file.extend(field.to_le_bytes());
    }
    file.resize(HEADER_SIZE, 0);
    for row in pixels.chunks(width) {
        file.extend(row.iter().map(|pixel| pixel.to_le_bytes()).flat_map(|[r, g, b, _]| [b, g, r]));
        file.resize(file.len() + pitch - 3 * width, 0);
    }
    Ok(file)
}

fn read(name: &CStr) -> Result<Picture> {
    decode(&files::read(name)?).ok_or_else(|| {
        let name = name.to_string_lossy();
        Error::invalid(format!("{name} is not a whole, uncompressed BMP file of 16, 24 or 32 bits"))
    })
}

fn differ(first: u32, second: u32) -> bool {
    let channels = first.to_le_bytes().into_iter().zip(second.to_le_bytes()).take(3);
    let relative = |(a, b): (u8, u8)| f32::from(a.abs_diff(b)) / (f32::from(a.max(b)) + 1. / 255.);
    channels.map(relative).map(|part| part * part).sum::<f32>().sqrt() > PIXEL_TOLERANCE
}

/// # Safety
/// `pixels` is null or holds `width * height` values.
unsafe fn borrow<'a>(pixels: *const u32, width: c_int, height: c_int) -> Result<&'a [u32]> {
    if pixels.is_null() || width <= 0 || height <= 0 {
        return Err(Error::invalid(format!(
            "there is no picture of {width} x {height} at {pixels:p}"
        )));
    }
    // SAFETY: passed on to the caller.
    Ok(unsafe { std::slice::from_raw_parts(pixels, width as usize * height as usize) })
}

/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_read_bmp(
    name: *const c_char,
    width: Option<&mut c_int>,
    height: Option<&mut c_int>,
) -> *mut u32 {
    attempt("cl_read_bmp", null_mut(), || {
        // SAFETY: passed on to the caller.
        let picture = read(unsafe { required(name, "the file's name") }?)?;
        for (out, size) in [(width, picture.width), (height, picture.height)] {
            *out.ok_or_else(|| Error::invalid("the address for a size is NULL"))? = size;
        }
        to_malloc(&picture.pixels)
    })
}

/// # Safety
/// `pixels` is null or holds `width * height` values, and `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_write_bmp(
    pixels: *const u32,
    width: c_int,
    height: c_int,
    name: *const c_char,
) {
    attempt("cl_write_bmp", (), || {
        // SAFETY: passed on to the caller.
        let (pixels, name) =
            unsafe { (borrow(pixels, width, height)?, required(name, "the file's name")?) };
        let file = files::path(name);
        std::fs::write(&file, encode(pixels, width as usize)?).map_err(|cause| {
            Error::unavailable(format!("cannot write {}: {cause}", file.display()))
        })
    });
}

/// # Safety
/// As for [`clgl_utest_write_bmp`].
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_matches_bmp(
    pixels: *const u32,
    width: c_int,
    height: c_int,
    name: *const c_char,
) -> bool {
    attempt("cl_check_image", false, || {
        // SAFETY: passed on to the caller.
        let (actual, name) =
            unsafe { (borrow(pixels, width, height)?, required(name, "the file's name")?) };
        let (expected, name) = (read(name)?, name.to_string_lossy());
        if (expected.width, expected.height) != (width, height) {
            log!("    {name} is {} x {}, not {width} x {height}", expected.width, expected.height);
            return Ok(false);
        }
        let wrong = actual.iter().zip(expected.pixels).filter(|&(&a, b)| differ(a, b)).count();
        let matches = wrong as f32 / actual.len() as f32 <= PICTURE_TOLERANCE;
        if !matches {
            log!("    {wrong} of {} pixels differ from {name}", actual.len());
        }
        Ok(matches)
    })
}
