//! What the processes of one run tell each other, as files in a temporary folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use tempfile::TempDir;

/// Names the folder to the processes that the first one starts.
const VARIABLE: &str = "CLGL_CHECK_NOTES";

pub struct Notes {
    folder: PathBuf,
    _own: Option<TempDir>,
}

impl Notes {
    pub fn new() -> io::Result<Self> {
        let own = tempfile::Builder::new().prefix("clgl-check-").tempdir()?;
        Ok(Self { folder: own.path().into(), _own: Some(own) })
    }

    /// Those of the process that started this one.
    pub fn inherited() -> io::Result<Self> {
        let folder =
            env::var_os(VARIABLE).ok_or(io::Error::other("no run started this process"))?;
        Ok(Self { folder: folder.into(), _own: None })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn variable(&self) -> (&'static str, std::ffi::OsString) {
        (VARIABLE, self.folder.clone().into())
    }

    fn file(&self, key: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    pub fn get(&self, key: impl Hash) -> Option<String> {
        fs::read_to_string(self.file(key)).ok()
    }

    /// A note that is lost only makes another process find it out again.
    pub fn set(&self, key: impl Hash, value: &str) {
        let _ = fs::write(self.file(key), value);
    }
}
