//! Reference pictures: BMP files, as pixels with red in the lowest byte. Rows are in
//! the order of an ordinary BMP file, the bottom one first.

use std::ffi::{CStr, c_char, c_int};
use std::io::Cursor;
use std::ptr::null_mut;

use clgl_core::log;
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, required, to_malloc};
use image::{ImageFormat, Rgb, RgbImage};

use crate::files;

/// The relative distance in colour above which two pixels differ.
const PIXEL_TOLERANCE: f32 = 0.05;
/// The share of pixels that may differ.
const PICTURE_TOLERANCE: f32 = 0.001;

struct Picture {
    width: c_int,
    height: c_int,
    pixels: Vec<u32>,
}

fn read(name: &CStr) -> Result<Picture> {
    let file = files::read(name)?;
    let picture =
        image::load_from_memory_with_format(&file, ImageFormat::Bmp).map_err(|cause| {
            Error::invalid(format!("{} is not a whole BMP file: {cause}", name.to_string_lossy()))
        })?;
    let picture = picture.into_rgb8();
    let colour = |&Rgb([red, green, blue]): &Rgb<u8>| u32::from_le_bytes([red, green, blue, 0xff]);
    let pixels = picture.rows().rev().flatten().map(colour).collect();
    Ok(Picture { width: picture.width() as c_int, height: picture.height() as c_int, pixels })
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
        let picture = RgbImage::from_fn(width as u32, height as u32, |x, y| {
            let row = (height as u32 - 1 - y) as usize;
            let [red, green, blue, _] = pixels[row * width as usize + x as usize].to_le_bytes();
            Rgb([red, green, blue])
        });
        // A failure of the last buffered write would be lost in `save`.
        let mut bytes = Cursor::new(Vec::new());
        picture
            .write_to(&mut bytes, ImageFormat::Bmp)
            .map_err(|it| Error::invalid(it.to_string()))?;
        std::fs::write(&file, bytes.into_inner()).map_err(|cause| {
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
