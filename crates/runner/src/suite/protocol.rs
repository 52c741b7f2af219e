//! What a supervisor and its workers say to each other.
//!
//! Tasks go to a worker's standard input. Its messages come back amid its output, so that each
//! byte that it prints belongs to the right case. They are cut into frames that a pipe keeps whole,
//! and that begin with a word which no test knows.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::interface::{Setup, Verdict};

/// Names a file that holds an [`Appointment`]. The process that removes the file is the worker, so
/// a program that a case starts is none, and the environment need not change.
pub const WORKER_VARIABLE: &str = "CLGL_RUNNER_TASK";

const FRAME_START: u8 = 0x1e;
const FRAME_END: u8 = 0x1f;
/// With the word, this stays below the 512 bytes that every pipe writes at once.
const FRAME_SIZE: usize = 440;

#[derive(Serialize, Deserialize)]
pub struct Appointment {
    /// Which of the program's calls to the runner is meant.
    pub call: usize,
    pub word: String,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    pub index: usize,
    /// What the supervisor has at that index, and will report the verdict under.
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Set-up is over.
    Ready(Setup),
    /// The verdict of the case or, before `Ready`, of set-up.
    Done(Verdict),
    /// A process that the case forked has failed.
    CopyFailed(String),
}

pub fn send(mut output: impl Write, word: &str, message: &Message) -> io::Result<()> {
    // JSON escapes every control character.
    let line = serde_json::to_string(message)? + "\n";
    line.as_bytes().chunks(FRAME_SIZE).try_for_each(|piece| {
        output.write_all(&[&[FRAME_START], word.as_bytes(), piece, &[FRAME_END]].concat())
    })
}

pub enum Received {
    Output(Vec<u8>),
    Message(Message),
}

/// Takes a worker's stream apart.
pub struct Receiver {
    start: Vec<u8>,
    undecided: Vec<u8>,
    line: Vec<u8>,
}

impl Receiver {
    pub fn new(word: &str) -> Self {
        let start = [&[FRAME_START], word.as_bytes()].concat();
        Self { start, undecided: Vec::new(), line: Vec::new() }
    }

    pub fn feed(&mut self, bytes: &[u8], found: &mut Vec<Received>) {
        let all = [&std::mem::take(&mut self.undecided), bytes].concat();
        let mut rest = &all[..];
        while !rest.is_empty() {
            let frame = rest.strip_prefix(&self.start[..]);
            if let Some((frame, end)) =
                frame.zip(frame.and_then(|f| f.iter().position(|&b| b == FRAME_END)))
            {
                self.line.extend_from_slice(&frame[..end]);
                rest = &frame[end + 1..];
            } else if frame.is_some() || self.start.starts_with(rest) {
                self.undecided = rest.to_vec();
                return;
            } else {
                let next = rest[1..].iter().position(|&byte| byte == FRAME_START);
                let (output, later) = rest.split_at(next.map_or(rest.len(), |at| at + 1));
                found.push(Received::Output(output.to_vec()));
                rest = later;
            }
            if self.line.ends_with(b"\n") {
                // Only a copy that writes at the same time can garble a message.
                let message = serde_json::from_slice(&std::mem::take(&mut self.line));
                let garbled = |_| Message::CopyFailed("its verdict was garbled".into());
                found.push(Received::Message(message.unwrap_or_else(garbled)));
            }
        }
    }
}
