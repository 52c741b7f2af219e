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
    /// An immutable texture or an EGL image. Nothing tells whose storage it has.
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
#[derive(Debug, PartialEq)]
pub enum Merge {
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
    ) -> Result<Merge> {
        let mut writes = lock(&WRITES);
        let may_be_stale = self.writes.take().is_some_and(|seen| seen != *writes);
        if may_be_stale && data == self.bytes {
            return Ok(Merge::Stored);
        }
        *writes += 1;
        if !may_be_stale {
            return write(data).map(|()| Merge::Stored);
        }
        let mut current = vec![0; data.len()];
        read(&mut current)?;
        if current == self.bytes {
            return write(data).map(|()| Merge::Stored);
        }
        let texels = data.chunks_exact(element).zip(self.bytes.chunks_exact(element));
        for (theirs, (ours, original)) in current.chunks_exact_mut(element).zip(texels) {
            if ours != original {
                // A merge would mix the two, wherever ours happens to equal the original.
                if theirs != original && theirs != ours {
                    return write(data).map(|()| Merge::Conflict);
                }
                theirs.copy_from_slice(ours);
            }
        }
        write(&current).map(|()| Merge::Stored)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Two objects acquire `aaaaaa`, of two bytes a texel, and release `first` and `second` in turn.
    fn released(first: &str, second: &str) -> (String, Merge) {
        let gl = RefCell::new(b"aaaaaa".to_vec());
        let mut originals = [Original::default(), Original::default()];
        originals.iter_mut().for_each(|it| it.keep(&gl.borrow(), Original::writes_so_far()));
        let mut merge = Merge::Stored;
        for (original, data) in originals.iter_mut().zip([first, second]) {
            let read = |out: &mut [u8]| {
                out.copy_from_slice(&gl.borrow());
                Ok(())
            };
            let write = |data: &[u8]| {
                gl.borrow_mut().copy_from_slice(data);
                Ok(())
            };
            assert_eq!(merge, Merge::Stored);
            merge = original.store_changes(data.as_bytes(), 2, read, write).unwrap();
        }
        (String::from_utf8(gl.into_inner()).unwrap(), merge)
    }

    #[test]
    fn changes_to_different_texels_both_arrive() {
        assert_eq!(released("Xaaaaa", "aaaaaY"), ("XaaaaY".into(), Merge::Stored));
    }

    #[test]
    fn an_unchanged_object_undoes_nothing_in_either_order() {
        assert_eq!(released("XXaaaa", "aaaaaa"), ("XXaaaa".into(), Merge::Stored));
        assert_eq!(released("aaaaaa", "XXaaaa"), ("XXaaaa".into(), Merge::Stored));
    }

    #[test]
    fn the_same_change_twice_is_no_conflict() {
        assert_eq!(released("XXYYaa", "XXaaZZ"), ("XXYYZZ".into(), Merge::Stored));
    }

    #[test]
    fn after_different_changes_to_one_texel_the_later_release_stands_whole() {
        assert_eq!(released("XaYYaa", "aZaaaa"), ("aZaaaa".into(), Merge::Conflict));
    }

    #[test]
    fn without_an_original_all_is_written_and_nothing_is_read() {
        let mut written = Vec::<u8>::new();
        let write = |data: &[u8]| {
            written.extend(data);
            Ok(())
        };
        Original::default().store_changes(b"ab", 1, |_| panic!("a read"), write).unwrap();
        assert_eq!(written, b"ab");
    }
}
