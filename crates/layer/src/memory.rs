//! The OpenCL half of a shared object, and the commands that move its bytes.

use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::{Arc, Mutex, OnceLock};

use clgl_core::sys::memory::Block;
use opencl_sys::*;

use crate::driver::{self, Declared};
use crate::event::Event;
use crate::handle::{ContextId, EventId, Handle, MemId, QueueId};
use crate::report::{Result, check};
use crate::table::lock;

const ORIGIN: [usize; 3] = [0; 3];

/// Host memory that the queue and the worker take turns to use, in the order that events give.
#[derive(Clone, Copy)]
pub struct HostBytes {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: plain memory, whose users are ordered by events.
unsafe impl Send for HostBytes {}
// SAFETY: likewise.
unsafe impl Sync for HostBytes {}

impl HostBytes {
    /// # Safety
    /// The memory is still there, and it is the caller's turn.
    pub unsafe fn get<'a>(self) -> &'a mut [u8] {
        // SAFETY: as documented above.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

/// The object's bytes on their way, tightly packed.
struct Staging {
    bytes: HostBytes,
    _owner: Block,
}

impl Staging {
    fn new(mut block: Block) -> Self {
        let bytes = HostBytes { len: block.len(), start: NonNull::from(&mut *block).cast() };
        Self { bytes, _owner: block }
    }
}

/// What to make in OpenCL.
#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: cl_mem_object_type,
    /// Channel order and type. Unused for a buffer.
    pub format: [cl_uint; 2],
    /// Width, then height or the layers of a 1D array, then depth or layers. A buffer is one row.
    pub region: [usize; 3],
    /// Bytes in one element of the region.
    pub element: usize,
}

impl Shape {
    pub fn bytes(&self) -> usize {
        self.region.iter().product::<usize>() * self.element
    }

    fn is_linear(&self) -> bool {
        matches!(self.kind, CL_MEM_OBJECT_BUFFER | CL_MEM_OBJECT_IMAGE1D_BUFFER)
    }

    fn image(&self, buffer: cl_mem) -> cl_image_desc {
        let [width, rows, slices] = self.region;
        let (height, depth, layers) = match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => (0, 0, rows),
            CL_MEM_OBJECT_IMAGE2D => (rows, 0, 0),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => (rows, 0, slices),
            CL_MEM_OBJECT_IMAGE3D => (rows, slices, 0),
            _ => (0, 0, 0),
        };
        cl_image_desc {
            image_type: self.kind,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: layers,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer,
        }
    }
}

/// The image formats that a context has, as channel order and type.
pub fn formats(
    context: ContextId,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
) -> Result<Vec<[cl_uint; 2]>> {
    // SAFETY: `enumerate` passes an array of the capacity that it names, laid out as the formats.
    driver::enumerate(|capacity, formats: *mut [cl_uint; 2], count| unsafe {
        next!(clGetSupportedImageFormats)(
            context.raw(),
            flags,
            kind,
            capacity,
            formats.cast(),
            count,
        )
    })
}

/// A mapping of the whole object, which may have gaps between its rows.
pub struct Mapping {
    pub bytes: HostBytes,
    /// The distances between rows and between slices.
    pitches: [usize; 2],
    shape: Shape,
}

impl Mapping {
    pub fn is_tight(&self) -> bool {
        self.bytes.len == self.shape.bytes()
    }

    /// Spreads tightly packed rows over `mapped`.
    pub fn scatter(&self, tight: &[u8], mapped: &mut [u8]) {
        let [width, rows, _] = self.shape.region;
        for (index, row) in tight.chunks_exact(width * self.shape.element).enumerate() {
            let start = index % rows * self.pitches[0] + index / rows * self.pitches[1];
            mapped[start..][..row.len()].copy_from_slice(row);
        }
    }
}

/// A buffer or image whose one reference belongs to the application.
pub struct Memory {
    pub handle: MemId,
    pub shape: Shape,
    /// What the commands address: `handle`, or our own buffer under a 1D buffer image.
    storage: MemId,
    from_gl: OnceLock<Arc<Staging>>,
    last_upload: Mutex<Option<Event>>,
    /// Apart from the other, so that a download which does nothing cannot give GL its old data
    /// back. It is blank whenever a download starts.
    to_gl: OnceLock<Arc<Staging>>,
}

impl Memory {
    pub fn new(context: ContextId, flags: cl_mem_flags, shape: Shape) -> Result<Self> {
        let buffer = || {
            // SAFETY: no host pointer is involved.
            driver::create(|code| unsafe {
                next!(clCreateBuffer)(context.raw(), flags, shape.bytes(), null_mut(), code)
            })
        };
        let format = shape.format.as_ptr().cast();
        let image = |buffer| {
            // SAFETY: the format and the description outlive the call.
            driver::create(|code| unsafe {
                next!(clCreateImage)(
                    context.raw(),
                    flags,
                    format,
                    &shape.image(buffer),
                    null_mut(),
                    code,
                )
            })
        };
        let storage: MemId = if shape.is_linear() { buffer()? } else { image(null_mut())? };
        // Until it is handed over, dropping `memory` releases the storage.
        let (handle, last_upload) = (null_mut::<c_void>().into(), Mutex::new(None));
        let mut memory = Self {
            handle,
            shape,
            storage,
            from_gl: OnceLock::new(),
            last_upload,
            to_gl: OnceLock::new(),
        };
        memory.handle = match shape.kind {
            CL_MEM_OBJECT_IMAGE1D_BUFFER => image(storage.raw())?,
            _ => storage,
        };
        Ok(memory)
    }

    /// The memory that uploads read. Valid while `self` lives, or a command on the object does.
    pub fn staging(&self) -> Result<HostBytes> {
        self.on_first_use(&self.from_gl, Block::zeroed)
    }

    fn on_first_use(
        &self,
        place: &OnceLock<Arc<Staging>>,
        allocate: fn(usize) -> clgl_core::Result<Block>,
    ) -> Result<HostBytes> {
        if place.get().is_none() {
            let staging = Arc::new(Staging::new(allocate(self.shape.bytes())?));
            // A command may still use it after the application's last release.
            outlive(self.storage, &staging)?;
            place.get_or_init(|| staging);
        }
        Ok(place.wait().bytes)
    }

    pub fn has_uploaded(&self) -> bool {
        lock(&self.last_upload).is_some()
    }

    /// Whether a command has yet to read the staging memory.
    pub fn is_uploading(&self) -> bool {
        lock(&self.last_upload).as_ref().is_some_and(|event| !event.handle().has_ended())
    }

    /// Enqueues a copy from the staging memory.
    pub fn upload(&self, queue: QueueId, after: &[EventId]) -> Result<Event> {
        let (queue, mem, region) = (queue.raw(), self.storage.raw(), self.shape.region.as_ptr());
        let (from, size) = (self.staging()?.start.as_ptr().cast(), self.shape.bytes());
        // SAFETY: the staging memory has the object's size, and outlives it.
        Event::enqueue(after, |count, list, event| unsafe {
            if self.shape.is_linear() {
                next!(clEnqueueWriteBuffer)(queue, mem, CL_FALSE, 0, size, from, count, list, event)
            } else {
                let (write, at) = (next!(clEnqueueWriteImage), ORIGIN.as_ptr());
                write(queue, mem, CL_FALSE, at, region, 0, 0, from, count, list, event)
            }
        })
        .inspect(|event| *lock(&self.last_upload) = Some(event.clone()))
    }

    /// Enqueues a copy to host memory, which its reader has to make blank again.
    pub fn download(&self, queue: QueueId, after: &[EventId]) -> Result<(HostBytes, Event)> {
        let bytes = self.on_first_use(&self.to_gl, Block::blank)?;
        let (queue, mem, region) = (queue.raw(), self.storage.raw(), self.shape.region.as_ptr());
        let (to, size) = (bytes.start.as_ptr().cast(), self.shape.bytes());
        // SAFETY: the staging memory has the object's size, and outlives it.
        let event = Event::enqueue(after, |count, list, event| unsafe {
            if self.shape.is_linear() {
                next!(clEnqueueReadBuffer)(queue, mem, CL_FALSE, 0, size, to, count, list, event)
            } else {
                let (read, at) = (next!(clEnqueueReadImage), ORIGIN.as_ptr());
                read(queue, mem, CL_FALSE, at, region, 0, 0, to, count, list, event)
            }
        })?;
        Ok((bytes, event))
    }

    /// Enqueues a mapping, to be overwritten once the event is complete.
    pub fn map(&self, queue: QueueId, after: &[EventId]) -> Result<(Mapping, Event)> {
        let (queue, mem, shape) = (queue.raw(), self.storage.raw(), self.shape);
        let (mut start, mut row, mut slice, mut code) = (null_mut(), 0, 0, CL_SUCCESS);
        let flags = CL_MAP_WRITE_INVALIDATE_REGION;
        // SAFETY: the region is the whole object, and every result has a place.
        let event = Event::enqueue(after, |count, list, event| unsafe {
            start = if shape.is_linear() {
                let map = next!(clEnqueueMapBuffer);
                map(queue, mem, CL_FALSE, flags, 0, shape.bytes(), count, list, event, &mut code)
            } else {
                let (at, region) = (ORIGIN.as_ptr(), shape.region.as_ptr());
                next!(clEnqueueMapImage)(
                    queue, mem, CL_FALSE, flags, at, region, &mut row, &mut slice, count, list,
                    event, &mut code,
                )
            };
            code
        })?;
        // The layers of a 1D array are our rows, and OpenCL's slices.
        let pitches = [if shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY { slice } else { row }, slice];
        let [width, rows, slices] = shape.region;
        let len = width * shape.element + (rows - 1) * pitches[0] + (slices - 1) * pitches[1];
        let Some(start) = NonNull::new(start.cast()) else {
            refuse!(CL_OUT_OF_RESOURCES, "the driver mapped the object to null");
        };
        Ok((Mapping { bytes: HostBytes { start, len }, pitches, shape }, event))
    }

    pub fn migrate(&self, queue: QueueId, after: &[EventId]) -> Result<Event> {
        // SAFETY: a list of one object.
        Event::enqueue(after, |count, list, event| unsafe {
            next!(clEnqueueMigrateMemObjects)(
                queue.raw(),
                1,
                &self.storage.raw(),
                0,
                count,
                list,
                event,
            )
        })
    }

    pub fn unmap(&self, queue: QueueId, mapping: &Mapping, after: &[EventId]) -> Result<Event> {
        let start = mapping.bytes.start.as_ptr().cast();
        // SAFETY: `start` came from mapping this object.
        Event::enqueue(after, |count, list, event| unsafe {
            next!(clEnqueueUnmapMemObject)(
                queue.raw(),
                self.storage.raw(),
                start,
                count,
                list,
                event,
            )
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.storage != self.handle {
            // SAFETY: our own reference.
            unsafe { next!(clReleaseMemObject)(self.storage.raw()) };
        }
    }
}

/// Keeps `staging` until the driver destroys `mem`.
fn outlive(mem: MemId, staging: &Arc<Staging>) -> Result {
    unsafe extern "system" fn destroyed(_: cl_mem, staging: *mut c_void) {
        // SAFETY: the reference that was given up below, taken back once.
        drop(unsafe { Arc::from_raw(staging.cast::<Staging>()) });
    }
    let kept = Arc::into_raw(Arc::clone(staging)).cast_mut().cast();
    let callback = <Option<unsafe extern "C" fn(_, _)>>::of(destroyed);
    // SAFETY: the callback runs once: from the driver, or here if the driver does not take it.
    unsafe {
        check(next!(clSetMemObjectDestructorCallback)(mem.raw(), callback, kept))
            .inspect_err(|_| destroyed(mem.raw(), kept))
    }
}
