//! Our standard output and error. A thread writes them, so a reader that stalls stops no clock.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::os;
use crate::process::Stream;

/// With this many bytes waiting, whoever makes more should pause.
const FULL: usize = 1 << 20;
/// How long output is still offered once the run has been stopped.
const LAST_CHANCE: Duration = Duration::from_secs(2);
/// The columns that the status line takes.
const STATUS_WIDTH: usize = 79;

type Piece = (Stream, Vec<u8>);

#[derive(Default)]
struct State {
    waiting: AtomicUsize,
    closed: [AtomicBool; 2],
}

/// Writing to it never waits or fails. A silent one drops everything.
#[derive(Default)]
pub struct Console {
    writer: Option<(Sender<Piece>, JoinHandle<()>)>,
    state: Arc<State>,
    pub is_terminal: bool,
    shows_status: bool,
}

impl Console {
    pub fn open() -> io::Result<Self> {
        let (sender, receiver) = channel::<Piece>();
        let files = [Stream::Out, Stream::Err].map(|stream| os::standard(stream).ok());
        let state = Arc::new(State::default());
        let shared = state.clone();
        let thread = thread::Builder::new().spawn(move || {
            for (stream, bytes) in receiver {
                if !files[stream as usize].as_ref().is_some_and(|file| write_all(file, &bytes)) {
                    shared.closed[stream as usize].store(true, SeqCst);
                }
                shared.waiting.fetch_sub(bytes.len(), SeqCst);
            }
        })?;
        let is_terminal = io::stderr().is_terminal();
        Ok(Self { writer: Some((sender, thread)), state, is_terminal, shows_status: false })
    }

    pub fn write(&mut self, stream: Stream, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        if !bytes.is_empty() && std::mem::take(&mut self.shows_status) {
            self.write(Stream::Err, format!("{:STATUS_WIDTH$}\r", ""));
        }
        if let Some((sender, _)) = self.writer.as_ref().filter(|_| !bytes.is_empty()) {
            self.state.waiting.fetch_add(bytes.len(), SeqCst);
            sender.send((stream, bytes.to_vec())).expect("the thread outlives the sender");
        }
    }

    /// Shows a line on the terminal until something else is written.
    pub fn show_status(&mut self, line: &str) {
        self.shows_status = false;
        let line = line.replace(char::is_control, " ");
        self.write(Stream::Err, format!("{line:STATUS_WIDTH$.STATUS_WIDTH$}\r"));
        self.shows_status = true;
    }

    pub fn is_full(&self) -> bool {
        self.state.waiting.load(SeqCst) > FULL
    }

    /// Whether the reader of a stream has gone.
    pub fn is_closed(&self, stream: Stream) -> bool {
        self.state.closed[stream as usize].load(SeqCst)
    }

    /// Waits until all is written, but not for long after `stopped` holds. Says whether it was.
    pub fn flush(&mut self, stopped: impl Fn() -> bool) -> bool {
        if self.shows_status {
            self.show_status("");
            self.shows_status = false;
        }
        let (mut since, mut pause) = (None, Duration::from_micros(50));
        while self.state.waiting.load(SeqCst) > 0 {
            if stopped() && since.get_or_insert_with(Instant::now).elapsed() > LAST_CHANCE {
                return false;
            }
            thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(20));
        }
        true
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        if let (Some((sender, thread)), 0) = (self.writer.take(), self.state.waiting.load(SeqCst)) {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn write_all(mut file: &File, mut bytes: &[u8]) -> bool {
    while !bytes.is_empty() {
        match file.write(bytes).map_err(|cause| cause.kind()) {
            Ok(count @ 1..) => bytes = &bytes[count..],
            // Some CI systems hand over a pipe that does not block.
            Err(io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                thread::sleep(Duration::from_millis(2));
            }
            _ => return false,
        }
    }
    true
}
