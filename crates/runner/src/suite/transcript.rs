//! What a worker prints, on its way to a suite's own log and to the report.

use crate::console::Console;
use crate::process::Stream;
use crate::tail::Tail;

/// How much is held back for the log while other cases run.
const HELD: usize = 4 << 20;
/// A line that is longer is printed before it ends.
const LONGEST_LINE: usize = 64 << 10;

/// One stretch of output: a set-up's or a case's.
pub struct Transcript {
    opening: String,
    unprinted: Tail,
    pub reported: Tail,
}

impl Transcript {
    /// A transcript that the log shows after `opening`.
    pub fn new(opening: String) -> Self {
        Self { opening, unprinted: Tail::new(HELD), reported: Tail::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.unprinted.push(bytes);
        self.reported.push(bytes);
    }

    /// Prints whole lines only, so that a progress line never splits one.
    pub fn print_lines(&mut self, console: &mut Console) {
        let bytes = &mut self.unprinted.bytes;
        let lines = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let end = if bytes.len() > LONGEST_LINE { bytes.len() } else { lines };
        if (end > 0 || self.opening.ends_with('\n')) && !console.is_full() {
            console.write(Stream::Out, std::mem::take(&mut self.opening));
            console.write(Stream::Out, bytes.drain(..end).as_slice());
        }
    }

    /// Prints what is left, and then `closing`, which may need a line of its own.
    pub fn print_rest(&mut self, console: &mut Console, closing: &str, own_line: bool) {
        let rest = self.unprinted.take();
        let open_line = own_line && rest.last().is_some_and(|&byte| byte != b'\n');
        let gap: &[u8] = if open_line { b"\n" } else { b"" };
        console
            .write(Stream::Out, [self.opening.as_bytes(), &rest, gap, closing.as_bytes()].concat());
    }
}
