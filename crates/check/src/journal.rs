//! The GL and OpenCL calls of the check in hand, in a mapped file that outlives a crash.
//!
//! The file has a heading, and then a ring of slots. A slot has a state, a thread, a length and text.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clgl_helpers::calls::{self, Call};
use memmap2::MmapMut;
use serde::{Deserialize, Serialize};

const EXTENSION: &str = "calls";
/// The count of calls, a [`Stage`] in JSON, and from `ANSWER` on an impossible answer.
const HEADING: usize = 1024;
const ANSWER: usize = 512;
const COUNT: usize = size_of::<usize>();
const SLOT: usize = 224;
const SLOTS: usize = 4096;
const TEXT: usize = 3;
const RETURNED: u8 = 1;
const KERNEL: &str = "clEnqueueNDRangeKernel";

/// The calls that a failure shows, and the queries at their end.
const SHOWN: usize = 150;
const SHOWN_QUERIES: usize = 8;

static JOURNAL: Mutex<Option<MmapMut>> = Mutex::new(None);

/// What a process is doing.
#[derive(Serialize, Deserialize)]
pub struct Stage {
    pub check: String,
    /// Whether this is the check itself, and not a search for the cause of its failure.
    pub is_first_attempt: bool,
    /// Whether a check has failed in this process before.
    pub follows_a_failure: bool,
}

/// What a process that ended has left.
pub struct Remains {
    pub stage: Stage,
    pub calls: Vec<String>,
    /// The function that had not returned.
    pub call: Option<String>,
    /// Whether a kernel may have been running.
    pub is_in_kernel: bool,
    pub impossible: Option<[String; 2]>,
}

fn journal() -> MutexGuard<'static, Option<MmapMut>> {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records this process's calls from now on, in a file of its own in `folder`.
pub fn open(folder: &Path) -> io::Result<()> {
    let suffix = format!(".{EXTENSION}");
    let (mut file, _) = tempfile::Builder::new().suffix(&suffix).tempfile_in(folder)?.keep()?;
    // Unlike a hole, written bytes cannot find the disk full later, in the middle of a check.
    file.write_all(&vec![0; HEADING + SLOT * SLOTS])?;
    // SAFETY: the folder is this run's own, and others only read the file.
    *journal() = Some(unsafe { MmapMut::map_mut(&file) }?);
    calls::observe(record);
    Ok(())
}

/// Forgets the calls so far. With no `stage`, no check is in hand.
pub fn begin(stage: Option<&Stage>) {
    if let Some(bytes) = &mut *journal() {
        bytes[..HEADING].fill(0);
        let _ = stage.map(|stage| serde_json::to_writer(&mut bytes[COUNT..ANSWER - 1], stage));
    }
}

/// Forgets the calls so far, and nothing else.
pub fn forget_calls() {
    journal().iter_mut().for_each(|bytes| bytes[..COUNT].fill(0));
}

/// Notes the symptom and the text of an answer that cannot be true. It outranks a crash that follows.
pub fn note_impossible(answer: [&str; 2]) {
    if let Some(bytes) = &mut *journal() {
        bytes[ANSWER..HEADING].fill(0);
        let _ = serde_json::to_writer(&mut bytes[ANSWER..HEADING - 1], &answer);
    }
}

/// Whether the driver has given such an answer since [`begin`]. It may have gone by it itself, and
/// written outside its memory.
pub fn has_impossible() -> bool {
    journal().as_ref().is_some_and(|bytes| bytes[ANSWER] != 0)
}

fn count(bytes: &[u8]) -> usize {
    bytemuck::pod_read_unaligned(&bytes[..COUNT])
}

/// Where the slots start, the newest first.
fn starts(bytes: &[u8]) -> impl Iterator<Item = usize> + use<> {
    (0..count(bytes)).rev().take(SLOTS).map(|index| HEADING + index % SLOTS * SLOT)
}

fn record(call: &Call<'_>) {
    static THREADS: AtomicU8 = AtomicU8::new(0);
    thread_local!(static THREAD: u8 = THREADS.fetch_add(1, Ordering::Relaxed));
    let (thread, Some(bytes)) = (THREAD.with(|thread| *thread), &mut *journal()) else { return };
    let append = |slot: &mut [u8], text: std::fmt::Arguments<'_>| {
        let end = TEXT + usize::from(slot[2]);
        let mut room = &mut slot[end..];
        // What does not fit is cut off.
        let _ = room.write_fmt(text);
        let length = SLOT - TEXT - room.len();
        slot[2] = length as u8;
    };
    let Some(result) = call.result else {
        let index = count(bytes);
        let slot = &mut bytes[HEADING + index % SLOTS * SLOT..][..SLOT];
        slot[..TEXT].copy_from_slice(&[0, thread, 0]);
        append(slot, format_args!("{call}"));
        return bytes[..COUNT].copy_from_slice(&(index + 1).to_ne_bytes());
    };
    if let Some(start) = starts(bytes).find(|&start| bytes[start..start + 2] == [0, thread]) {
        bytes[start] = RETURNED;
        if !result.is_empty() {
            append(&mut bytes[start..][..SLOT], format_args!(" = {result}"));
        }
    }
}

/// Each call and whether it has returned, the newest first.
fn entries(bytes: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    starts(bytes).map(|start| {
        let slot = &bytes[start..][..SLOT];
        (&slot[TEXT..][..usize::from(slot[2]).min(SLOT - TEXT)], slot[0] == RETURNED)
    })
}

/// Queries are left out, but for those that may have shown the failure.
fn lines(bytes: &[u8]) -> Vec<String> {
    let is_query = |text: &[u8]| matches!(text.get(2..5), Some(b"Get" | b"IsE"));
    let last = entries(bytes).take(SHOWN_QUERIES).take_while(|(text, _)| is_query(text)).count();
    let mut shown = entries(bytes)
        .enumerate()
        .filter(|&(age, (text, has_returned))| age < last || !has_returned || !is_query(text));
    let line = |(_, (text, has_returned))| {
        let text = String::from_utf8_lossy(text);
        if has_returned { text.into() } else { format!("{text}    <- did not return") }
    };
    let mut lines: Vec<_> = shown.by_ref().take(SHOWN).map(line).collect();
    if shown.next().is_some() || count(bytes) > SLOTS {
        lines.push("(earlier calls are left out)".into());
    }
    lines.reverse();
    lines
}

/// The calls of the check in hand.
pub fn calls() -> Vec<String> {
    journal().as_deref().map(lines).unwrap_or_default()
}

/// Takes from `folder` the journal of the process that ended in `check`.
pub fn remains(folder: &Path, check: &str) -> Option<Remains> {
    let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    files.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).find_map(|path| {
        let mut heading = [0; HEADING];
        io::Read::read_exact(&mut File::open(&path).ok()?, &mut heading).ok()?;
        let stage = heading[COUNT..].split(|&byte| byte == 0).next()?;
        let stage = serde_json::from_slice::<Stage>(stage).ok().filter(|it| it.check == check)?;
        let bytes = fs::read(&path).ok().filter(|bytes| bytes.len() == HEADING + SLOT * SLOTS)?;
        let _ = fs::remove_file(path);
        let function = |text: &[u8]| {
            String::from_utf8_lossy(text.split(|&byte| byte == b'(').next().unwrap_or(text))
                .into_owned()
        };
        let call =
            entries(&bytes).find(|(_, has_returned)| !has_returned).map(|(text, _)| function(text));
        // These wait for a kernel, if they return.
        let waits = ["clEnqueueReadBuffer", "clFinish", "clWaitForEvents"];
        let mut functions =
            entries(&bytes).map(|(text, has_returned)| (function(text), has_returned));
        let last = functions.find(|(name, has_returned)| {
            name == KERNEL || *has_returned && waits.contains(&&**name)
        });
        let is_in_kernel = last.is_some_and(|(name, _)| name == KERNEL);
        let impossible =
            serde_json::from_slice(heading[ANSWER..].split(|&byte| byte == 0).next()?).ok();
        Some(Remains { stage, calls: lines(&bytes), call, is_in_kernel, impossible })
    })
}
