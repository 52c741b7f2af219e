//! Between memory objects and host memory. Every command here has finished when it returns.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use clgl_core::format::volume;
use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::{Event, Memory, Queue, check};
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
        let (bytes, what) = match memory.shape()? {
            Some(_) => (volume(self.size, memory.image_value(CL_IMAGE_ELEMENT_SIZE)?)?, "image"),
            None if self.size[1..] == [1, 1] => (self.size[0], "buffer"),
            None => return Err(Error::invalid("a buffer has one side")),
        };
        if bytes == host.len() {
            return Ok(());
        }
        let part = if self == Self::whole(memory)? { what } else { "region" };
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

    /// Copies a part of `memory` to `to`, which is cleared first.
    #[track_caller]
    pub fn read_region(&self, memory: &Memory, region: Region, to: &mut [u8]) -> Result<()> {
        region.check(memory, to)?;
        // What a driver leaves unwritten must not pass for its answer.
        to.fill(clgl_core::sys::memory::blank());
        let (Region { origin, size }, to) = (region, to.as_mut_ptr().cast());
        let (queue, raw, waits, event) = (self.raw(), memory.raw(), null(), null_mut());
        if memory.shape()?.is_none() {
            let read = api::clEnqueueReadBuffer()?;
            // SAFETY: the handles are valid, `to` has room for the region, and the call blocks.
            let status =
                unsafe { read(queue, raw, CL_TRUE, origin[0], size[0], to, 0, waits, event) };
            return check("clEnqueueReadBuffer", status);
        }
        // SAFETY: as above.
        check("clEnqueueReadImage", unsafe {
            let (read, origin, size) = (api::clEnqueueReadImage()?, origin.as_ptr(), size.as_ptr());
            read(queue, raw, CL_TRUE, origin, size, 0, 0, to, 0, waits, event)
        })
    }

    /// Fills a part of `memory` from `from`.
    #[track_caller]
    pub fn write_region(&self, memory: &Memory, region: Region, from: &[u8]) -> Result<()> {
        region.check(memory, from)?;
        let (Region { origin, size }, from) = (region, from.as_ptr().cast_mut().cast());
        let (queue, raw, waits, event) = (self.raw(), memory.raw(), null(), null_mut());
        if memory.shape()?.is_none() {
            let write = api::clEnqueueWriteBuffer()?;
            // SAFETY: the handles are valid, `from` covers the region and is only read, and the call blocks.
            let status =
                unsafe { write(queue, raw, CL_TRUE, origin[0], size[0], from, 0, waits, event) };
            return check("clEnqueueWriteBuffer", status);
        }
        // SAFETY: as above.
        check("clEnqueueWriteImage", unsafe {
            let (write, origin, size) =
                (api::clEnqueueWriteImage()?, origin.as_ptr(), size.as_ptr());
            write(queue, raw, CL_TRUE, origin, size, 0, 0, from, 0, waits, event)
        })
    }

    /// [`read`](Self::read) through a mapping.
    #[track_caller]
    pub fn read_mapped(&self, memory: &Memory, to: &mut [u8]) -> Result<()> {
        Region::whole(memory)?.check(memory, to)?;
        self.for_each_mapped_row(memory, CL_MAP_READ, to.len(), |range, row| {
            // SAFETY: the mapped row is as long as its range.
            unsafe { row.copy_to_nonoverlapping(to[range.clone()].as_mut_ptr(), range.len()) }
        })
    }

    /// [`write`](Self::write) through a mapping.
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
        let (mut row_pitch, mut slice_pitch, waits, event) = (0, 0, null(), null_mut());
        let start: *mut c_void = if memory.shape()?.is_none() {
            let map = api::clEnqueueMapBuffer()?;
            // SAFETY: the handles are valid.
            api::create("clEnqueueMapBuffer", |status| unsafe {
                map(queue, raw, CL_TRUE, flags, 0, bytes, 0, waits, event, status)
            })
        } else {
            let (map, zero) = (api::clEnqueueMapImage()?, [0; 3]);
            // SAFETY: the handles are valid, and both pitches are writable.
            api::create("clEnqueueMapImage", |status| unsafe {
                let (zero, size, row, slice) =
                    (zero.as_ptr(), size.as_ptr(), &raw mut row_pitch, &raw mut slice_pitch);
                map(queue, raw, CL_TRUE, flags, zero, size, row, slice, 0, waits, event, status)
            })
        }?;
        if start.is_null() {
            return Err(Error::unavailable("the mapping succeeded, but gave no address"));
        }
        if memory.value::<cl_mem_object_type>(CL_MEM_TYPE)? == CL_MEM_OBJECT_IMAGE1D_ARRAY {
            row_pitch = slice_pitch;
        }
        let rows = size[1] * size[2];
        for index in 0..rows {
            let offset = index % size[1] * row_pitch + index / size[1] * slice_pitch;
            let first = index * (bytes / rows);
            visit(first..first + bytes / rows, start.cast::<u8>().wrapping_add(offset));
        }
        let mut unmapped = null_mut();
        // SAFETY: the mapping is this object's and is used no more. The call makes the event.
        unsafe {
            let status =
                api::clEnqueueUnmapMemObject()?(queue, raw, start, 0, waits, &mut unmapped);
            check("clEnqueueUnmapMemObject", status)?;
            Event::from_raw(unmapped).wait()
        }
    }
}
