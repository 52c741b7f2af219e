//! Image formats: those that a device has and must have, and their pixels.

use std::ffi::c_int;
use std::ptr::null_mut;

use clgl_core::sys::cl::{api, check};
use clgl_helpers::opencl::Device;
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, c_slice, to_malloc};
use opencl_sys::*;

use crate::device::{self, ContextArgument, DeviceArgument};
use crate::names::{channel_order, channel_type};
use crate::status::{given, logged, own_status};

/// `cl_image_format`: the channels' order, then their type.
type Format = [u32; 2];

fn supported(
    context: ContextArgument,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
) -> Result<Vec<Format>> {
    let get = api::clGetSupportedImageFormats()?;
    let get = |n, formats, count| {
        // SAFETY: the context is null or valid, and both calls below pass room for `n` formats.
        check("clGetSupportedImageFormats", unsafe {
            get(context.raw(), flags, kind, n, formats, count)
        })
    };
    let mut count = 0;
    get(0, null_mut(), &raw mut count)?;
    let mut formats = vec![Format::default(); count as usize];
    if count > 0 {
        get(count, formats.as_mut_ptr().cast(), null_mut())?;
    }
    Ok(formats)
}

#[unsafe(no_mangle)]
extern "C" fn is_image_format_supported(
    context: ContextArgument,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    format: Option<&Format>,
) -> c_int {
    logged("is_image_format_supported", 0, || {
        Ok(supported(context, flags, kind)?.contains(given(format, "the format")?).into())
    })
}

#[unsafe(no_mangle)]
extern "C" fn get_8_bit_image_format(
    context: ContextArgument,
    kind: cl_mem_object_type,
    flags: cl_mem_flags,
    channels: usize,
    found: Option<&mut Format>,
) -> c_int {
    own_status("get_8_bit_image_format", || {
        let fits = |&[order, kind]: &Format| {
            channel_type(kind).is_some_and(|kind| kind.bytes == 1)
                && (channels == 0 || channel_order(order).is_some_and(|it| it.channels == channels))
        };
        let Some(format) = supported(context, flags, kind)?.into_iter().find(fits) else {
            return Ok(-1);
        };
        *given(found, "the address for the format")? = format;
        Ok(CL_SUCCESS)
    })
}

/// The API specification's "Minimum list of supported image formats" for this use of the device.
fn required(flags: cl_mem_flags, kind: cl_mem_object_type, device: Device) -> Result<Vec<Format>> {
    const READ_AND_WRITE: &[cl_channel_type] = &[
        CL_UNORM_INT8,
        CL_SIGNED_INT8,
        CL_SIGNED_INT16,
        CL_SIGNED_INT32,
        CL_UNSIGNED_INT8,
        CL_UNSIGNED_INT16,
        CL_UNSIGNED_INT32,
        CL_HALF_FLOAT,
        CL_FLOAT,
    ];
    let all = |orders: &[cl_channel_order], more: &[cl_channel_type]| -> Vec<Format> {
        let kinds = || READ_AND_WRITE.iter().chain(more);
        orders.iter().flat_map(|&order| kinds().map(move |&kind| [order, kind])).collect()
    };
    if device::is_embedded(device)? {
        return Ok(all(&[CL_RGBA], &[CL_UNORM_INT16]));
    }
    if flags & CL_MEM_KERNEL_READ_AND_WRITE != 0 {
        return Ok(all(&[CL_R, CL_RGBA], &[]));
    }
    let mut formats = vec![[CL_BGRA, CL_UNORM_INT8]];
    if device::version(device)?.0 != 2 {
        formats.extend(all(&[CL_RGBA], &[CL_UNORM_INT16]));
        return Ok(formats);
    }
    formats.extend(all(&[CL_R, CL_RG, CL_RGBA], &[CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16]));
    if matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        formats.extend([[CL_DEPTH, CL_UNORM_INT16], [CL_DEPTH, CL_FLOAT]]);
    }
    if kind != CL_MEM_OBJECT_IMAGE1D_BUFFER && flags == CL_MEM_READ_ONLY {
        formats.push([CL_sRGBA, CL_UNORM_INT8]);
    }
    Ok(formats)
}

/// [`required`], for the caller to `free`. A format of zeros ends the list.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_required_formats(
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    device: DeviceArgument,
) -> *mut Format {
    attempt("build_required_image_formats", null_mut(), || {
        to_malloc(&[required(flags, kind, device.get())?, vec![[0, 0]]].concat())
    })
}

/// The bytes of a pixel, and of each word in it.
fn sizes([order, kind]: Format) -> Result<(usize, usize)> {
    match channel_type(kind).zip(channel_order(order)) {
        Some((kind, _)) if kind.packed => Ok((kind.bytes, kind.bytes)),
        Some((kind, order)) => Ok((kind.bytes * order.channels, kind.bytes)),
        None => Err(Error::invalid(format!("unknown format {order:#x}, {kind:#x}"))),
    }
}

#[unsafe(no_mangle)]
extern "C" fn get_pixel_bytes(format: Option<&Format>) -> usize {
    logged("get_pixel_bytes", 0, || Ok(sizes(*given(format, "the format")?)?.0))
}

/// A word of a pixel without its undefined bits, and with one of the two ways to write -1.
fn meaning(kind: cl_channel_type, word: &[u8]) -> u32 {
    let bits = match *word {
        [a] => a.into(),
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        _ => bytemuck::pod_read_unaligned(word),
    };
    match (kind, bits) {
        (CL_SNORM_INT8, 0x80) | (CL_SNORM_INT16, 0x8000) => bits + 1,
        (CL_UNORM_SHORT_555, _) => bits & 0x7fff,
        (CL_UNORM_INT_101010, _) => bits & 0x3fff_ffff,
        (CL_UNORM_INT10X6_EXT | CL_UNSIGNED_INT10X6_EXT, _) => bits >> 6,
        (CL_UNORM_INT12X4_EXT | CL_UNSIGNED_INT12X4_EXT, _) => bits >> 4,
        (CL_UNORM_INT14X2_EXT | CL_UNSIGNED_INT14X2_EXT, _) => bits >> 2,
        _ => bits,
    }
}

/// The first column in which two rows differ, or `width`.
///
/// # Safety
/// Each row is null or holds `width` pixels.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_compare_rows(
    format: Option<&Format>,
    width: usize,
    a: *const u8,
    b: *const u8,
) -> usize {
    attempt("compare_scanlines", 0, || {
        let format = *given(format, "the format")?;
        let (pixel, word) = sizes(format)?;
        let words = |row: *const u8| {
            // SAFETY: passed on to the caller.
            let row = (!row.is_null()).then(|| unsafe { c_slice(row, width * pixel) });
            given(row, "a row").map(|row| row.chunks(word).map(|word| meaning(format[1], word)))
        };
        let first = words(a)?.zip(words(b)?).position(|(a, b)| a != b);
        Ok(first.map_or(width, |index| index * word / pixel))
    })
}
