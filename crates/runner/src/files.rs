//! Reading the files that people keep, and writing files whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::Error;
use crate::os;

/// The largest file that is read.
const LARGEST: u64 = 1 << 30;

/// A text file, in UTF-8 or in what its byte order mark says. An error names the file.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > LARGEST
            || file.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST
        {
            return Err(io::Error::other("it is larger than 1 GiB"));
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    read().map_err(|cause| Error::file(format!("cannot read {}: {cause}", path.display())))
}

/// The lines of a text with their numbers, whichever system has ended them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// The rows of a text whose fields are separated by commas, semicolons or tabs.
pub(crate) struct Table<T> {
    pub delimiter: u8,
    /// Each with the number of its line.
    pub rows: Vec<(usize, T)>,
}

/// The number of a line, and what is wrong with it.
pub(crate) type BadLine = (usize, String);

impl<T> Table<T> {
    /// Takes the first delimiter with which `parse` accepts every line that is neither blank nor a
    /// comment. Its fields are trimmed, and the empty ones at the end dropped.
    pub fn read(text: &str, parse: impl Fn(&[&str]) -> Result<T, String>) -> Result<Self, BadLine> {
        let is_row = |line: &str| !line.is_empty() && !line.starts_with('#');
        let (numbers, lines): (Vec<usize>, Vec<&str>) =
            lines(text).map(|(number, line)| (number, line.trim())).filter(|l| is_row(l.1)).unzip();
        let text = lines.join("\n") + "\n";
        let with = |delimiter: u8| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            let mut rows = Vec::new();
            for (&number, record) in
                numbers.iter().zip(reader.from_reader(text.as_bytes()).records())
            {
                let record = record.map_err(|cause| (number, cause.to_string()))?;
                if record.as_slice().contains('\n') {
                    return Err((number, "a double quote is not closed".to_owned()));
                }
                let mut fields: Vec<&str> = record.iter().map(str::trim).collect();
                while fields.pop_if(|field| field.is_empty()).is_some() {}
                // A spreadsheet puts quotes around a comment that has a delimiter in it.
                let is_comment = fields.first().is_none_or(|field| field.starts_with('#'));
                match (fields.len() > 1 || !is_comment).then(|| parse(&fields)) {
                    Some(Ok(row)) => rows.push((number, row)),
                    Some(Err(why)) if !is_comment => return Err((number, why)),
                    _ => {}
                }
            }
            Ok(Self { delimiter, rows })
        };
        // The delimiter that reads the most lines is the one that was meant.
        [b';', b'\t'].into_iter().fold(with(b','), |read, delimiter| {
            read.or_else(|first: BadLine| {
                with(delimiter).map_err(|other| if other.0 > first.0 { other } else { first })
            })
        })
    }
}

/// Whether a path is something like `/dev/stdout` or a pipe, which holds nothing to keep.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_standard = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    is_standard.iter().any(|start| path.starts_with(start))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The one name of a file that may not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let by_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(identity(path.parent()?).join(path.file_name()?))
    };
    fs::canonicalize(path).ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}

/// Writes a file, making its folder if need be. A reader finds the old text or the new, never part.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    let replace = || -> io::Result<()> {
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(text.as_bytes());
        }
        // A symbolic link stays one.
        let path = identity(path);
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Unlike a temporary file, this one is as readable as any that the user makes.
        let create = |path: &Path| File::create_new(path);
        let mut file =
            tempfile::Builder::new().prefix(".clgl-").rand_bytes(12).make_in(folder, create)?;
        if let Ok(old) = fs::metadata(&path) {
            // Not every file system has permissions.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|cause| Error::file(format!("cannot write {}: {cause}", path.display())))
}

/// A temporary folder that only this user can enter.
pub(crate) fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    os::make_private(builder.prefix("clgl-").rand_bytes(12));
    builder.tempdir().map_err(|cause| {
        let (place, kind) = (tempfile::env::temp_dir(), cause.kind());
        io::Error::other(format!("cannot make a temporary folder in {}: {kind}", place.display()))
    })
}
