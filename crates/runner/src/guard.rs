//! A second process that outlives the command for a moment, however that ends, to stop what it has
//! started and to remove its temporary files.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::error::{Error, ErrorKind};
use crate::{files, os};

/// While it lives, every temporary file of this process is in one private folder, and a watcher
/// knows of every child. A process has at most one, and a library none.
pub struct Guard {
    _folder: TempDir,
    _watcher: os::Watcher,
}

impl Guard {
    /// Starts `watcher` with one more argument, which it is to hand to [`Guard::watch`].
    pub fn start(mut watcher: Command) -> Result<Self, Error> {
        let failed = |message| Error::new(ErrorKind::Unavailable, message);
        let folder = files::private_folder().map_err(|cause| failed(cause.to_string()))?;
        watcher.arg(folder.path());
        let _watcher = os::Watcher::start(watcher, folder.path())
            .map_err(|cause| failed(format!("cannot start a process: {cause}")))?;
        // It fails only if there is a guard already, whose folder serves as well.
        let _ = tempfile::env::override_temp_dir(folder.path());
        Ok(Self { _folder: folder, _watcher })
    }

    /// The watcher's work: waits for the end of the process that started it, and cleans up.
    pub fn watch(folder: &Path) {
        os::Watcher::watch(folder);
    }
}
