//! The pictures that a failed test's log names.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::report::{Case, Picture};

/// The most pictures of one case, and the most bytes of one picture and of all.
const PER_CASE: usize = 6;
const LARGEST: u64 = 4 << 20;
const TOTAL: usize = 64 << 20;

/// Where tests write pictures. No file from anywhere else goes into a report.
pub struct PictureFolder {
    path: PathBuf,
    temporary: Option<TempDir>,
}

impl PictureFolder {
    /// The user's folder, or else a temporary one.
    pub fn new() -> Option<Self> {
        let named = ["CLGL_DUMP_DIR", "CLGL_MISMATCH_DIR"]
            .map(|name| std::env::var(name).unwrap_or_default());
        if let Some(path) = named.iter().map(|path| path.trim()).find(|path| !path.is_empty()) {
            return Some(Self { path: path.into(), temporary: None });
        }
        let folder = tempfile::Builder::new().prefix("clgl-").tempdir().ok()?;
        Some(Self { path: folder.path().into(), temporary: Some(folder) })
    }

    /// The variable that tells a test of it.
    pub fn variable(&self) -> Option<(&'static str, OsString)> {
        self.temporary.as_ref().map(|_| ("CLGL_MISMATCH_DIR", self.path.clone().into()))
    }

    /// Gives each failure that has no pictures those of its `see FILE` lines.
    pub fn attach(&self, cases: &mut [Case]) {
        let mut total = 0;
        let read = |line: &str| {
            let name = Path::new(line.trim().strip_prefix("see ")?).file_name()?.to_str()?;
            let (title, file) = (name.strip_suffix(".png")?, self.path.join(name));
            fs::symlink_metadata(&file)
                .ok()
                .filter(|found| found.is_file() && found.len() <= LARGEST)?;
            Some(Picture::new(title, &fs::read(file).ok()?))
        };
        for case in cases.iter_mut().filter(|case| case.outcome.is_failure() || case.flaky) {
            if case.pictures.is_empty() && total < TOTAL {
                // A sheet has the other three pictures of its comparison in it.
                let has_sheets = case.output.contains("-sheet.png");
                let lines =
                    case.output.lines().filter(|line| !has_sheets || line.ends_with("-sheet.png"));
                case.pictures = lines.filter_map(read).take(PER_CASE).collect();
                total += case.pictures.iter().map(|picture| picture.png.len()).sum::<usize>();
            }
        }
    }
}
