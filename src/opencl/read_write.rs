//! Between memory objects and host memory. Every command here has finished when it returns.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use clgl_core::format::volume;
use clgl_core::sys::cl::api;
use clgl_core::sys::memory::PATTERN;
use opencl_sys::*;

use super::call::{call, make};
use super::memory::Memory;
use super::queue::{Queue, enqueue};
use crate::{Error, Result};

/// A box of texels in an image, or of bytes in a buffer, whose other two sides are 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its first corner.
    pub origin: [usize; 3],
    /// Its sides, with array layers as the last one in use.
    pub size: [usize; 3],
}

impl Region {
    #[track_caller]
    fn whole(memory: &Memory) -> Result<Self> {
        Ok(Self { origin: [0; 3], size: memory.size()? })
    }

    /// Refuses host memory that is not exactly this part of `memory`.
    #[track_caller]
    fn check(self, memory: &Memory, host: &[u8]) -> Result<()> {
        let whole = Self::whole(memory)?;
        let fits = |axis: usize| {
            (1..=whole.size[axis].saturating_sub(self.origin[axis])).contains(&self.size[axis])
        };
        let (bytes, what) = match memory.shape()? {
            _ if !(0..3).all(fits) => {
                let (Self { origin, size }, whole) = (self, whole.size);
                return Err(Error::invalid(format!(
                    "the region of {size:?} at {origin:?} is empty, or outside {whole:?}"
                )));
            }
            Some(shape) => (volume(self.size, memory.texel_bytes(shape)?)?, "image"),
            None => (self.size[0], "buffer"),
        };
        if bytes == host.len() {
            return Ok(());
        }
        let part = if self == whole { what } else { "region" };
        Err(Error::invalid(format!("the {part} holds {bytes} bytes, not {}", host.len())))
    }
}

impl Queue {
    /// Copies the whole of `memory` to `to`, which has its size.
    #[track_caller]
    pub fn read(&self, memory: &Memory, to: &mut [u8]) -> Result<()> {
        self.read_region(memory, Region::whole(memory)?, to)
    }

    /// Fills `memory` from `from`, which has its size.
    #[track_caller]
    pub fn write(&self, memory: &Memory, from: &[u8]) -> Result<()> {
        self.write_region(memory, Region::whole(memory)?, from)
    }

    /// Copies a part of `memory` to `to`, which is first filled with the byte `0xCD`.
    #[track_caller]
    pub fn read_region(&self, memory: &Memory, region: Region, to: &mut [u8]) -> Result<()> {
        region.check(memory, to)?;
        // What a driver leaves unwritten must not pass for its answer.
        to.fill(PATTERN);
        let (Region { origin, size }, to) = (region, to.as_mut_ptr().cast());
        let (queue, raw, waits, event) = (self.raw(), memory.raw(), null(), null_mut());
        let shown = format_args!("{memory:?}, {size:?} at {origin:?}");
        // SAFETY: the handles are valid, `to` has room for the region, and the call blocks.
        unsafe {
            if memory.kind()? == CL_MEM_OBJECT_BUFFER {
                let (origin, size) = (origin[0], size[0]);
                call!(
                    clEnqueueReadBuffer(queue, raw, CL_TRUE, origin, size, to, 0, waits, event),
                    "{shown}"
                )
            } else {
                let (origin, size) = (origin.as_ptr(), size.as_ptr());
                call!(
                    clEnqueueReadImage(
                        queue, raw, CL_TRUE, origin, size, 0, 0, to, 0, waits, event
                    ),
                    "{shown}"
                )
            }
        }
    }

    /// Fills a part of `memory` from `from`.
    #[track_caller]
    pub fn write_region(&self, memory: &Memory, region: Region, from: &[u8]) -> Result<()> {
        region.check(memory, from)?;
        let (Region { origin, size }, from) = (region, from.as_ptr().cast_mut().cast());
        let (queue, raw, waits, event) = (self.raw(), memory.raw(), null(), null_mut());
        let shown = format_args!("{memory:?}, {size:?} at {origin:?}");
        // SAFETY: the handles are valid, `from` covers the region and is only read, and the call blocks.
        unsafe {
            if memory.kind()? == CL_MEM_OBJECT_BUFFER {
                let (origin, size) = (origin[0], size[0]);
                call!(
                    clEnqueueWriteBuffer(queue, raw, CL_TRUE, origin, size, from, 0, waits, event),
                    "{shown}"
                )
            } else {
                let (origin, size) = (origin.as_ptr(), size.as_ptr());
                call!(
                    clEnqueueWriteImage(
                        queue, raw, CL_TRUE, origin, size, 0, 0, from, 0, waits, event
                    ),
                    "{shown}"
                )
            }
        }
    }

    /// Copies the whole of `memory` to `to` through a mapping, whose pitches are checked first.
    #[track_caller]
    pub fn read_mapped(&self, memory: &Memory, to: &mut [u8]) -> Result<()> {
        Region::whole(memory)?.check(memory, to)?;
        self.for_each_mapped_row(memory, CL_MAP_READ, to.len(), |range, row| {
            // SAFETY: the mapped row is as long as its range.
            unsafe { row.copy_to_nonoverlapping(to[range.clone()].as_mut_ptr(), range.len()) }
        })
    }

    /// Fills `memory` from `from` through a mapping, whose pitches are checked first.
    #[track_caller]
    pub fn write_mapped(&self, memory: &Memory, from: &[u8]) -> Result<()> {
        Region::whole(memory)?.check(memory, from)?;
        self.for_each_mapped_row(memory, CL_MAP_WRITE, from.len(), |range, row| {
            // SAFETY: the mapped row is as long as its range, and is mapped for writing.
            unsafe { row.copy_from_nonoverlapping(from[range.clone()].as_ptr(), range.len()) }
        })
    }

    /// Gives `visit` each row's place among the `bytes` without padding, and its mapped address.
    #[track_caller]
    fn for_each_mapped_row(
        &self,
        memory: &Memory,
        flags: cl_map_flags,
        bytes: usize,
        mut visit: impl FnMut(std::ops::Range<usize>, *mut u8),
    ) -> Result<()> {
        let (queue, raw, size) = (self.raw(), memory.raw(), memory.size()?);
        let (kind, mut pitches, waits, event) = (memory.kind()?, [0; 2], null(), null_mut());
        let shown = format_args!("{memory:?}, flags {flags}, {size:?}");
        // SAFETY: the handles are valid, the region has three sides, and both pitches are writable.
        let start: *mut c_void = unsafe {
            if kind == CL_MEM_OBJECT_BUFFER {
                make!(
                    clEnqueueMapBuffer(queue, raw, CL_TRUE, flags, 0, bytes, 0, waits, event),
                    "{shown}"
                )
            } else {
                let (zero, [row, slice]) = ([0; 3], pitches.each_mut());
                let (zero, size) = (zero.as_ptr(), size.as_ptr());
                make!(
                    clEnqueueMapImage(
                        queue, raw, CL_TRUE, flags, zero, size, row, slice, 0, waits, event
                    ),
                    "{shown}"
                )
            }
        }?;
        let (rows, row) = (size[1] * size[2], bytes / (size[1] * size[2]));
        let Some([row_step, slice_step]) = mapped_steps(kind, size, row, pitches) else {
            // It stays mapped: Mesa has by now written outside the mapping, and aborts as it frees that.
            let [row_pitch, slice_pitch] = pitches;
            let answer = format_args!(
                "a row pitch of {row_pitch} and a slice pitch of {slice_pitch}, for rows of {row} bytes"
            );
            return Err(Error::bad_answer("clEnqueueMapImage", answer));
        };
        for index in 0..rows {
            let offset = index % size[1] * row_step + index / size[1] * slice_step;
            visit(index * row..(index + 1) * row, start.cast::<u8>().wrapping_add(offset));
        }
        // SAFETY: the mapping is this object's, and is used no more.
        unsafe { enqueue!(self, &[], clEnqueueUnmapMemObject(raw, start), "{memory:?}") }?.wait()
    }
}

/// The bytes between the rows and between the slices of a mapping, whose rows have `row` bytes;
/// `None` if its `pitches` cannot be true.
pub(super) fn mapped_steps(
    kind: cl_mem_object_type,
    [_, height, depth]: [usize; 3],
    row: usize,
    [row_pitch, slice_pitch]: [usize; 2],
) -> Option<[usize; 2]> {
    /// Far more than any driver aligns to, and far less than a stray number.
    const MOST_PADDING: usize = 1 << 26;
    let holds = |pitch: usize, least: usize| {
        pitch.checked_sub(least).is_some_and(|more| more <= MOST_PADDING)
    };
    match kind {
        CL_MEM_OBJECT_BUFFER => Some([0, 0]),
        _ if !holds(row_pitch, row) => None,
        CL_MEM_OBJECT_IMAGE1D_ARRAY => holds(slice_pitch, row).then_some([slice_pitch, 0]),
        CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D => {
            (holds(slice_pitch, row_pitch.checked_mul(height)?)
                && slice_pitch.checked_mul(depth).is_some())
            .then_some([row_pitch, slice_pitch])
        }
        _ => row_pitch.checked_mul(height).map(|_| [row_pitch, 0]),
    }
}
