//! A memory object that stands for a GL object.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use clgl_core::sys::gl::Gl;
use clgl_core::sys::memory::{Block, PATTERN};
use opencl_sys::*;

use crate::alias::{Merge, Original, Store};
use crate::gl::{Source, Worker};
use crate::handle::ContextId;
use crate::memory::{HostBytes, Mapping, Memory};
use crate::report::Result;
use crate::table::lock;

pub const HOST_FLAGS: cl_mem_flags =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

/// What real drivers punish at random. Each is logged once for an object.
#[derive(Clone, Copy)]
enum Misuse {
    UsedWithoutAcquire,
    AcquiredTwice,
    ReleasedWithoutAcquire,
    NeverReleased,
    ChangedInGl,
    UsedBesideAlias,
    WrittenBesideAlias,
    /// No misuse, but the layer's own limit.
    ReleasedLate,
}

/// How a command touches an object.
#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write,
    /// From the host, which the object's flags may forbid.
    Host {
        reads: bool,
        writes: bool,
    },
    /// As an argument: it may write if the object's flags let kernels do so.
    Kernel,
}

pub struct Object {
    pub context: ContextId,
    pub worker: Arc<Worker>,
    pub source: Source,
    pub memory: Memory,
    /// As given. The driver does not get the host's, which would forbid our own copies.
    pub flags: cl_mem_flags,
    writable: bool,
    // These two follow the order in which commands are enqueued.
    acquired: AtomicBool,
    written: AtomicBool,
    /// Follows the order in which they run: the last acquire did bring GL's data over.
    fetched: AtomicBool,
    has_alias: AtomicBool,
    original: Mutex<Original>,
    reported: AtomicU8,
}

/// Why an object's data goes back to GL.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// We saw a command that writes it.
    Seen,
    /// It is writable, and commands of extensions pass us by.
    Possible,
    /// It was written and flushed, and stays acquired.
    Flushed,
}

impl Object {
    pub fn new(
        context: ContextId,
        worker: Arc<Worker>,
        flags: cl_mem_flags,
        source: Source,
    ) -> Result<Self> {
        Ok(Self {
            memory: Memory::new(context, flags & !HOST_FLAGS, source.carrier)?,
            context,
            worker,
            source,
            flags,
            writable: flags & CL_MEM_READ_ONLY == 0 && source.samples == 0,
            acquired: false.into(),
            written: false.into(),
            fetched: false.into(),
            has_alias: false.into(),
            original: Mutex::default(),
            reported: 0.into(),
        })
    }

    fn is_first(&self, misuse: Misuse) -> bool {
        let bit = 1 << misuse as u8;
        self.reported.fetch_or(bit, SeqCst) & bit == 0
    }

    fn report(&self, misuse: Misuse, what: std::fmt::Arguments<'_>) {
        if self.is_first(misuse) {
            say!("misuse: {} {what}", self.source);
        }
    }

    /// Notes a release that returns before it is complete, although GL is current.
    pub fn note_late_release(&self) {
        if self.is_first(Misuse::ReleasedLate) {
            say!(
                "the release of {} returns early, since it waits for a user event that this thread \
                 may have to set; GL sees the data once this thread has set it, or after clFinish",
                self.source
            );
        }
    }

    /// Refuses a command that the object does not allow.
    pub fn check_access(&self, access: Access) -> Result {
        if let (Some(kind), false) = (self.source.kernel_only(), matches!(access, Access::Kernel)) {
            refuse!(CL_INVALID_OPERATION, "only kernels can use a {kind} image");
        }
        let has = |flag| self.flags & (flag | CL_MEM_HOST_NO_ACCESS) != 0;
        if let Access::Host { reads, writes } = access
            && (reads && has(CL_MEM_HOST_WRITE_ONLY) || writes && has(CL_MEM_HOST_READ_ONLY))
        {
            refuse!(CL_INVALID_OPERATION, "the flags of {} forbid the host that", self.source);
        }
        Ok(())
    }

    /// Notes that another object may have the same bytes. True if that is news to an acquired object,
    /// which has to [keep its original](Self::keep_original) before the other is used.
    pub fn note_alias(&self) -> bool {
        self.tracks_aliases() && !self.has_alias.swap(true, SeqCst) && self.acquired.load(SeqCst)
    }

    /// Many read-only textures only look like views, and would pay for a copy that hardly any
    /// release needs.
    fn tracks_aliases(&self) -> bool {
        self.writable || !matches!(self.source.store, Store::Viewable { .. })
    }

    pub fn keep_original(&self, gl: Gl) -> Result {
        if self.fetched.load(SeqCst) && self.is_intact(gl) {
            let (writes, mut bytes) =
                (Original::writes_so_far(), vec![0; self.memory.shape.bytes()]);
            self.source.read(gl, &mut bytes)?;
            lock(&self.original).keep(&bytes, writes);
        }
        Ok(())
    }

    /// Whether objects with the same store are certain to be made from the same GL object.
    pub fn has_known_alias(&self) -> bool {
        self.has_alias.load(SeqCst) && !matches!(self.source.store, Store::Viewable { .. })
    }

    /// Whether a command has written it since it was acquired.
    pub fn is_written(&self) -> bool {
        self.written.load(SeqCst)
    }

    pub fn note_use_beside_written_alias(&self, function: &str) {
        let what = format_args!(
            "is used by {function} while another memory object on the same GL data is acquired \
             and written; it sees those writes only after a release and a new acquire"
        );
        self.report(Misuse::UsedBesideAlias, what);
    }

    /// Notes a command of the application's.
    pub fn note_use(&self, function: &str, access: Access) {
        if !self.acquired.load(SeqCst) {
            let what = format_args!("is used by {function} without being acquired");
            self.report(Misuse::UsedWithoutAcquire, what);
        }
        let writes = match access {
            Access::Read => false,
            Access::Write => true,
            Access::Host { writes, .. } => writes,
            Access::Kernel => self.writable,
        };
        if writes {
            self.written.store(true, SeqCst);
        }
    }

    /// Notes an acquire. False if a copy would wipe out what an earlier one's commands wrote.
    pub fn note_acquire(&self) -> bool {
        if !self.acquired.swap(true, SeqCst) {
            self.written.store(false, SeqCst);
            return true;
        }
        self.report(Misuse::AcquiredTwice, format_args!("is acquired twice without a release"));
        !self.written.load(SeqCst)
    }

    /// Takes back an acquire that could not be enqueued.
    pub fn forget_acquire(&self) {
        self.acquired.store(false, SeqCst);
    }

    /// Notes a release, and tells whether it needs a copy.
    pub fn note_release(&self) -> Option<Change> {
        let acquired = self.acquired.swap(false, SeqCst);
        if !acquired {
            let what = format_args!("is released without being acquired");
            self.report(Misuse::ReleasedWithoutAcquire, what);
        }
        match self.written.swap(false, SeqCst) {
            true => Some(Change::Seen),
            false => (acquired && self.writable).then_some(Change::Possible),
        }
    }

    /// Notes a flush that stands in for a release, and tells whether it needs a copy.
    pub fn note_flush(&self) -> bool {
        let needed = self.acquired.load(SeqCst) && self.written.swap(false, SeqCst);
        if needed {
            let what =
                format_args!("has flags 0 and is flushed without a release; copying it to GL");
            self.report(Misuse::NeverReleased, what);
        }
        needed
    }

    /// Whether the GL object is still the one that this was made from.
    fn is_intact(&self, gl: Gl) -> bool {
        let change = self.source.change(gl);
        if let Some(change) = &change {
            self.report(Misuse::ChangedInGl, format_args!("{change}; it is no longer copied"));
        }
        change.is_none()
    }

    /// Copies from GL to `bytes`. False if the GL object is gone, and there was nothing to copy.
    pub fn fetch(&self, gl: Gl, bytes: &mut [u8]) -> Result<bool> {
        if !self.is_intact(gl) {
            return Ok(false);
        }
        let start = Instant::now();
        let writes = self.has_alias.load(SeqCst).then(Original::writes_so_far);
        self.source.read(gl, bytes)?;
        if let Some(writes) = writes {
            lock(&self.original).keep(bytes, writes);
        }
        self.fetched.store(true, SeqCst);
        trace!("copying {} from GL took {:.1?}", self.source, start.elapsed());
        Ok(true)
    }

    /// Copies from GL into a mapping of the OpenCL object.
    ///
    /// # Safety
    /// The mapping is complete, and stays until this returns.
    pub unsafe fn fetch_mapped(&self, gl: Gl, mapping: &Mapping) -> Result {
        // SAFETY: as documented above.
        let mapped = unsafe { mapping.bytes.get() };
        if mapping.is_tight() {
            return self.fetch(gl, mapped).map(drop);
        }
        let mut tight = Block::zeroed(self.memory.shape.bytes())?;
        if self.fetch(gl, &mut tight)? {
            mapping.scatter(&tight, mapped);
        }
        Ok(())
    }

    /// Copies downloaded `bytes` to GL, where every context sees it once this returns.
    ///
    /// # Safety
    /// A download has completed, and no later command has started.
    pub unsafe fn store(&self, gl: Gl, bytes: HostBytes, change: Change) -> Result {
        // After an acquire that failed, OpenCL's copy is stale, and must not replace GL's.
        let valid =
            change == Change::Flushed || self.fetched.swap(false, SeqCst) || change == Change::Seen;
        // SAFETY: as documented above.
        let bytes = unsafe { bytes.get() };
        let mut stored = Ok(());
        if valid && self.is_intact(gl) {
            let start = Instant::now();
            stored = self.write(gl, bytes);
            trace!("copying {} to GL took {:.1?}", self.source, start.elapsed());
        }
        bytes.fill(PATTERN);
        stored
    }

    fn write(&self, gl: Gl, bytes: &[u8]) -> Result {
        let write = |bytes: &[u8]| self.source.write(gl, bytes);
        // A read-only texture keeps no original, but a view of it has to learn of this write.
        if !self.has_alias.load(SeqCst) && self.tracks_aliases() {
            return write(bytes);
        }
        let (element, read) =
            (self.memory.shape.element, |out: &mut [u8]| self.source.read(gl, out));
        if lock(&self.original).store_changes(bytes, element, read, write)? == Merge::Conflict {
            let what = format_args!(
                "was written in the same place through two memory objects; the later release replaces it all"
            );
            self.report(Misuse::WrittenBesideAlias, what);
        }
        Ok(())
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        self.worker.close(self.source);
    }
}
