//! The CTS's lists of programs, which `run_conformance.py` runs.

use std::ffi::OsString;
use std::path::{Path, absolute};

use super::kind;
use super::plan::Program;
use crate::error::Error;
use crate::files::{Table, read_text};

const DEVICE_TYPES: [&str; 5] = ["DEFAULT", "CPU", "GPU", "ACCELERATOR", "ALL"];
/// The marks that the oneAPI Construction Kit puts after a command, and whether such a line runs.
const MARKS: [(&str, bool); 6] = [
    ("", true),
    ("Xfail", true),
    ("Mayfail", true),
    ("Ignore", false),
    ("Disabled", false),
    ("Unimplemented", false),
];

/// `CL_DEVICE_TYPE_GPU` for that word in any letter case.
pub fn device_type(word: &str) -> Option<String> {
    let word = word.trim().to_uppercase();
    DEVICE_TYPES.contains(&word.strip_prefix("CL_DEVICE_TYPE_")?).then_some(word)
}

/// One line: `[DEVICE_TYPE,]NAME,COMMAND[,MARK[,POOL]]`.
pub struct Entry {
    only_on: Option<String>,
    name: String,
    command: Vec<String>,
    runs: bool,
}

pub fn entry(fields: &[&str]) -> Result<Entry, String> {
    let only_on = device_type(fields[0]);
    let mark =
        |word: &str| MARKS.iter().find(|mark| mark.0.eq_ignore_ascii_case(word)).map(|mark| mark.1);
    let malformed =
        || format!("'{}' is not [CL_DEVICE_TYPE_...,]NAME,COMMAND[,Ignore]", fields.join(","));
    let (name, command, runs) = match &fields[usize::from(only_on.is_some())..] {
        [name, command] => (name, command.to_string(), true),
        [name, command, word] | [name, command, word, _] if mark(word).is_some() => {
            (name, command.to_string(), mark(word) == Some(true))
        }
        [name, command @ ..] if only_on.is_some() => (name, command.join(","), true),
        _ => return Err(malformed()),
    };
    // A backslash is part of a path that was typed on Windows.
    let command = shlex::split(&command.replace('\\', "/").replace(char::is_whitespace, " "));
    let command =
        command.filter(|words| !words.is_empty() && !name.is_empty()).ok_or_else(malformed)?;
    Ok(Entry { only_on, name: name.to_string(), command, runs })
}

/// The programs of a list.
#[derive(Default)]
pub struct List {
    pub chosen: Vec<Program>,
    /// The names that only the others have.
    pub left_out: Vec<String>,
}

/// Reads a list. The `words` are device types, and parts of the names or commands to run.
pub fn read(file: &Path, words: &[OsString]) -> Result<List, Error> {
    let words = words.iter().map(|word| word.to_string_lossy().to_lowercase());
    let (types, parts): (Vec<_>, Vec<_>) = words.partition(|word| device_type(word).is_some());
    let mut types: Vec<String> = types.iter().filter_map(|word| device_type(word)).collect();
    if types.is_empty() {
        let asked = std::env::var("CL_DEVICE_TYPE").unwrap_or_default().trim().to_uppercase();
        let asked = asked.trim_start_matches("CL_DEVICE_TYPE_");
        types.push(format!("CL_DEVICE_TYPE_{}", if asked.is_empty() { "DEFAULT" } else { asked }));
    }
    let table = Table::read(&read_text(file)?, entry)
        .map_err(|(line, why)| Error::at_line(file, line, &why))?;
    let (mut list, mut unused) = (List::default(), Vec::from_iter(&parts));
    for (_, Entry { only_on, name, command, runs }) in table.rows {
        let text = format!("{name}\n{}", command.join(" ")).to_lowercase();
        unused.retain(|part| !text.contains(*part));
        for kind in types.iter().filter(|&kind| only_on.as_ref().is_none_or(|only| only == kind)) {
            let name = if types.len() > 1 { format!("{kind}/{name}") } else { name.clone() };
            if runs && (parts.is_empty() || parts.iter().any(|part| text.contains(part))) {
                list.chosen.push(program(file, name, &command, kind));
            } else {
                list.left_out.push(name);
            }
        }
    }
    list.left_out.retain(|name| list.chosen.iter().all(|program| program.name != *name));
    match unused.first() {
        Some(part) => {
            Err(Error::file(format!("no name or command in {} has '{part}' in it", file.display())))
        }
        None => Ok(list),
    }
}

/// A program is found from the working folder, or else from the list's, and runs in its own.
fn program(list: &Path, name: String, command: &[String], device_type: &str) -> Program {
    let places = [Path::new("."), list.parent().unwrap_or(list)];
    let found = places
        .iter()
        .find_map(|place| kind::file(Path::new(".").join(place).join(&command[0]).as_os_str()));
    let path = absolute(found.as_deref().unwrap_or(Path::new(&command[0]))).unwrap_or_default();
    let words = [path.clone().into()].into_iter().chain(command[1..].iter().map(OsString::from));
    let mut program = Program::new(words.collect(), path.parent().map(Path::to_owned));
    (program.name, program.variables) = (name, vec![("CL_DEVICE_TYPE", device_type.into())]);
    program
}
