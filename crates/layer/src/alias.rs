//! Memory objects that have their bytes in common in GL. Each has a copy of its own in OpenCL, so
//! the release of one must not undo what was written through another.

use std::sync::Mutex;

use clgl_core::transfer::Object;
use gl::types::GLuint;

use crate::report::Result;
use crate::table::lock;

/// Objects can overlap only if these are equal. Those of other share groups may be equal by chance,
/// which costs time alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Store {
    /// A buffer, or a texture on it.
    Buffer(GLuint),
    Image(Object),
    /// An immutable texture. GL does not tell whether it is a view, or of what.
    Viewable {
        sides: [usize; 2],
        element: usize,
    },
}

/// How many releases of objects with aliases have written to GL. It is locked while one does.
static WRITES: Mutex<u64> = Mutex::new(0);

/// An object's bytes as its acquire found them.
#[derive(Default)]
pub struct Original {
    bytes: Vec<u8>,
    /// `WRITES` before they were read; `None` while there are none.
    writes: Option<u64>,
}

/// How a release went.
#[derive(PartialEq)]
pub enum Outcome {
    Stored,
    /// Another object had changed some of the same bytes, and all its changes are overwritten.
    Conflict,
}

impl Original {
    pub fn writes_so_far() -> u64 {
        *lock(&WRITES)
    }

    pub fn keep(&mut self, bytes: &[u8], writes: u64) {
        self.bytes.clear();
        self.bytes.extend_from_slice(bytes);
        self.writes = Some(writes);
    }

    /// Gives GL those texels of `data`, of `element` bytes each, that differ from the original.
    pub fn store_changes(
        &mut self,
        data: &[u8],
        element: usize,
        read: impl FnOnce(&mut [u8]) -> Result,
        write: impl FnOnce(&[u8]) -> Result,
    ) -> Result<Outcome> {
        let mut writes = lock(&WRITES);
        let may_be_stale = self.writes.take().is_some_and(|seen| seen != *writes);
        if may_be_stale && data == self.bytes {
            return Ok(Outcome::Stored);
        }
        *writes += 1;
        if !may_be_stale {
            return write(data).map(|()| Outcome::Stored);
        }
        let mut current = vec![0; data.len()];
        read(&mut current)?;
        if current == self.bytes {
            return write(data).map(|()| Outcome::Stored);
        }
        let texels = data.chunks_exact(element).zip(self.bytes.chunks_exact(element));
        for (theirs, (ours, original)) in current.chunks_exact_mut(element).zip(texels) {
            if ours != original {
                // A merge would mix the two, wherever ours happens to equal the original.
                if theirs != original && theirs != ours {
                    return write(data).map(|()| Outcome::Conflict);
                }
                theirs.copy_from_slice(ours);
            }
        }
        write(&current).map(|()| Outcome::Stored)
    }
}
