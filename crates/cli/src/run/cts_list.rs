//! The CTS's lists of programs, which `run_conformance.py` runs.

use std::ffi::OsString;
use std::path::{Path, absolute};

use clgl_runner::files::read_text;

use super::program::{self, Program};

const DEVICE_TYPES: [&str; 5] = ["DEFAULT", "CPU", "GPU", "ACCELERATOR", "ALL"];

/// `CL_DEVICE_TYPE_GPU` for that word in any letter case.
fn device_type(word: &str) -> Option<String> {
    let word = word.trim().to_uppercase();
    DEVICE_TYPES.contains(&word.strip_prefix("CL_DEVICE_TYPE_")?).then_some(word)
}

/// The programs of a list.
pub struct List {
    pub chosen: Vec<Program>,
    /// The names of the others.
    pub left_out: Vec<String>,
}

/// Reads lines of `[DEVICE_TYPE,]NAME,COMMAND`. The `words` are device types, and parts of the names
/// or commands to run.
pub fn read(file: &Path, words: &[OsString]) -> Result<List, String> {
    let words = words.iter().map(|word| word.to_string_lossy().to_lowercase());
    let (types, parts): (Vec<_>, Vec<_>) = words.partition(|word| device_type(word).is_some());
    let mut types: Vec<String> = types.iter().filter_map(|word| device_type(word)).collect();
    if types.is_empty() {
        let asked = clgl_core::settings::text("CL_DEVICE_TYPE").unwrap_or("default".into());
        types.push(
            device_type(&asked).unwrap_or(format!("CL_DEVICE_TYPE_{}", asked.to_uppercase())),
        );
    }
    let mut list = List { chosen: Vec::new(), left_out: Vec::new() };
    let mut unused: Vec<&String> = parts.iter().collect();
    for (line, fields) in clgl_runner::files::records(&read_text(file)?) {
        let only_on = device_type(&fields[0]);
        let malformed = || {
            let (file, text) = (file.display(), fields.join(","));
            format!("{file}, line {line}: '{text}' is not [CL_DEVICE_TYPE_...,]NAME,COMMAND")
        };
        let (name, command) = match &fields[usize::from(only_on.is_some())..] {
            [name, command] if !name.is_empty() => (name, command.clone()),
            [name, command @ ..] if only_on.is_some() => (name, command.join(",")),
            _ => return Err(malformed()),
        };
        // A backslash is part of a path that was typed on Windows.
        let split = shlex::split(&command.replace('\\', "/").replace(char::is_whitespace, " "))
            .filter(|words| !words.is_empty());
        let split = split.ok_or_else(malformed)?;
        let text = format!("{name}\n{command}").to_lowercase();
        unused.retain(|part| !text.contains(*part));
        for kind in types.iter().filter(|&kind| only_on.as_ref().is_none_or(|only| only == kind)) {
            let name = if types.len() > 1 { format!("{kind}/{name}") } else { name.clone() };
            if parts.is_empty() || parts.iter().any(|part| text.contains(part)) {
                list.chosen.push(entry(file, name, &split, kind));
            } else {
                list.left_out.push(name);
            }
        }
    }
    match unused.first() {
        Some(part) => Err(format!("no name or command in {} has '{part}' in it", file.display())),
        None => Ok(list),
    }
}

/// A program is found from the working folder, or else from the list's, and runs in its own.
fn entry(list: &Path, name: String, command: &[String], device_type: &str) -> Program {
    let places = [Path::new("."), list.parent().unwrap_or(list)];
    let found = places
        .iter()
        .find_map(|place| program::file(Path::new(".").join(place).join(&command[0]).as_os_str()));
    let path = absolute(found.as_deref().unwrap_or(Path::new(&command[0]))).unwrap_or_default();
    let words = [path.clone().into()].into_iter().chain(command[1..].iter().map(OsString::from));
    let mut program = Program::new(words.collect(), path.parent().map(Path::to_owned));
    program.name = name;
    program.environment.push(("CL_DEVICE_TYPE", device_type.into()));
    program
}
