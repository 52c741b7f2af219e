//! Output in bounded memory.

/// The end of a stream of bytes.
#[derive(Clone, Debug)]
pub struct Tail {
    pub(crate) bytes: Vec<u8>,
    limit: usize,
    dropped: usize,
}

impl Default for Tail {
    /// As much of a case's output as a report keeps.
    fn default() -> Self {
        Self::new(64 << 10)
    }
}

impl Tail {
    /// One that keeps the last `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), limit, dropped: 0 }
    }

    /// Appends bytes.
    pub fn push(&mut self, more: &[u8]) {
        self.bytes.extend_from_slice(more);
        if self.bytes.len() > 2 * self.limit {
            self.trim();
        }
    }

    fn trim(&mut self) {
        self.dropped += self.bytes.drain(..self.bytes.len().saturating_sub(self.limit)).len();
    }

    pub(crate) fn take(&mut self) -> Vec<u8> {
        self.trim();
        let Self { bytes, dropped, .. } = std::mem::replace(self, Self::new(self.limit));
        match dropped {
            0 => bytes,
            _ => [format!("[{dropped} earlier bytes left out]\n").into_bytes(), bytes].concat(),
        }
    }

    /// Empties it, and gives its text, after a line that says how much was left out.
    pub fn take_text(&mut self) -> String {
        String::from_utf8_lossy(&self.take()).replace("\r\n", "\n")
    }
}
