//! Reading the files that people keep, and writing reports whole.

use std::path::Path;
use std::{fs, io};

/// A text file, in UTF-8 or in what its byte order mark says. An error names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes =
        fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The lines of comma-separated `text` that are neither blank nor comments, with their numbers.
/// Fields are trimmed, and empty ones at the end dropped.
pub fn records(text: &str) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut reader = csv_core::Reader::new();
    let lines = (1..).zip(text.split_terminator('\n').flat_map(|line| line.trim_end().split('\r')));
    lines.filter(|(_, line)| !line.trim_start().starts_with('#')).filter_map(
        move |(number, line)| {
            let (mut bytes, mut ends) = (vec![0; line.len()], vec![0; line.len() + 1]);
            reader.reset();
            let (_, _, written, count) =
                reader.read_record(line.trim().as_bytes(), &mut bytes, &mut ends);
            ends.truncate(count);
            ends.push(written);
            let starts = [0].into_iter().chain(ends.iter().copied());
            let field =
                |(start, &end)| String::from_utf8_lossy(&bytes[start..end]).trim().to_owned();
            let mut fields: Vec<String> = starts.zip(&ends).map(field).collect();
            while fields.pop_if(|field| field.is_empty()).is_some() {}
            (!fields.is_empty()).then_some((number, fields))
        },
    )
}

/// Writes a file, making its folder if need be. A reader finds the old text or the new, never part.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), String> {
    let replace = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
            // Such as /dev/stdout, which must stay what it is.
            return fs::write(path, text);
        }
        let partial = path.with_file_name(format!(".clgl-{}.partial", std::process::id()));
        let written = fs::write(&partial, text).and_then(|()| fs::rename(&partial, path));
        written.inspect_err(|_| drop(fs::remove_file(&partial)))
    };
    replace().map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}
