//! What single lines of a suite mean.

use crate::report::Outcome;

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c))
}

/// Whether a line opens a run of the CTS harness, of its GL suites, or of Beignet's runner.
pub fn starts_suite(line: &str) -> bool {
    // A suite that crashed may have left its last line unfinished.
    let anywhere = ["Initializing random seed", "for platform index ", "platform_name \""];
    anywhere.iter().any(|words| line.contains(words))
        || line.starts_with("platform number ")
        || ["Testing OpenGL 2.x", "Testing OpenGL 3.2"].contains(&line)
}

/// The test that a line of the CTS harness starts: `NAME...`.
pub fn cts_start(line: &str) -> Option<&str> {
    let name = line.strip_suffix("...").filter(|name| is_name(name))?;
    // Tests print "Skipping..." and the like themselves.
    let progress = name.starts_with(char::is_uppercase) && name.ends_with("ing");
    (name.starts_with(|c| c != '.') && !progress).then_some(name)
}

/// The verdict, if any, that a line of the CTS harness gives to the running test `name`.
pub fn cts_verdict(line: &str, name: &str) -> Option<Outcome> {
    let (before, after) = line.split_once(&format!("{name} "))?;
    // A row of progress dots may come first, but neither a sentence nor more of a name.
    if before != "Subtest " && before.ends_with(|c: char| c.is_alphanumeric() || " _".contains(c)) {
        return None;
    }
    match after {
        "passed" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        "test not supported" | "test currently not implemented" => Some(Outcome::Skipped),
        _ if after.starts_with("skipped (requires") => Some(Outcome::Skipped),
        _ if after.starts_with("tests is not supported") => Some(Outcome::Skipped),
        _ => None,
    }
}

/// The verdict at the end of a line that a test had left unfinished, or of a sentence of its own.
pub fn cts_verdict_at_end(line: &str, name: &str) -> Option<Outcome> {
    cts_verdict(&line[line.rfind(&format!("{name} "))?..], name)
}

/// Whether the CTS harness's closing count, such as `FAILED 2 of 9 tests.`, has a failure.
pub fn cts_tally(line: &str) -> Option<bool> {
    let (verdict, count) = line.strip_suffix('.')?.split_once(' ')?;
    let noun = count.trim_start_matches(|c: char| c.is_ascii_digit() || " of".contains(c));
    let is_tally = matches!(verdict, "PASSED" | "FAILED")
        && noun.trim_start_matches("sub-").trim_end_matches('s') == "test";
    is_tally.then_some(verdict == "FAILED" && !noun.starts_with("sub-"))
}

/// A line from its `ERROR` on, unless that is part of a name such as `ERROR_CODE`.
pub fn error(line: &str) -> Option<&str> {
    let text = &line[line.find("ERROR")?..];
    (!text["ERROR".len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')).then_some(text)
}

/// The number that comes before `word` in a closing count.
pub fn count_before(counts: &str, word: &str) -> usize {
    let before = counts.split_once(word).map_or("", |(before, _)| before);
    before.rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(0)
}

/// The test that text from Beignet's runner starts, `NAME()`, and the rest of that text.
pub fn utest_start(line: &str) -> Option<(&str, &str)> {
    line.split_once("()").filter(|(name, _)| is_name(name))
}

/// All that a line starts: on several threads, `A()B()` and then a verdict. If other words follow,
/// they and `B()` are the first test's own output.
pub fn utest_starts(mut line: &str) -> Vec<&str> {
    let mut names = Vec::new();
    while let Some((name, rest)) = utest_start(line) {
        names.push(name);
        line = rest;
    }
    if !line.starts_with("    [") {
        names.truncate(1);
    }
    names
}

/// The verdict that ends a line of Beignet's runner.
pub fn utest_verdict(line: &str) -> Option<Outcome> {
    if line.contains("    Interrupt signal (") {
        return Some(Outcome::Crashed);
    }
    match line.rsplit_once(" [")?.1 {
        "SUCCESS]" => Some(Outcome::Passed),
        "FAILED]" => Some(Outcome::Failed),
        "SKIPPED]" => Some(Outcome::Skipped),
        _ => None,
    }
}

/// What our own runner gives as the reason for a failure, where that is no ordinary one.
pub fn abnormal_end(reason: &str) -> Option<Outcome> {
    let reason = reason.trim_start_matches("ERROR: ");
    let ends = [("crashed: ", Outcome::Crashed), ("timed out after ", Outcome::TimedOut)];
    ends.into_iter().find(|(start, _)| reason.starts_with(start)).map(|(_, outcome)| outcome)
}

/// The format that the CTS's GL tests announce: `Testing image read for GL format A : B`.
pub fn format_start(line: &str) -> Option<&str> {
    let format = line.strip_prefix("Testing ")?.split_once(" for ")?.1;
    format.contains(" : ").then(|| format.trim_start_matches("GL format").trim())
}

/// The format in a helper's `Warning: Skipping A : B : 16 : 16 : C : D : because ...`.
pub fn refused_format(line: &str) -> Option<String> {
    let fields = line.strip_prefix("Warning: Skipping ")?.split(" : ");
    let fields = fields.take_while(|field| !field.starts_with("because"));
    Some(fields.filter(|field| field.parse::<i64>().is_err()).collect::<Vec<_>>().join(" : "))
}

/// Whether `test_spir` says that the device cannot run it.
pub fn lacks_spir(line: &str) -> bool {
    ["cl_khr_spir is not supported", "Spir extension version 1.2 is not supported"]
        .iter()
        .any(|start| line.starts_with(start))
}

/// Whether a test says that it leaves out a format, or all of itself. It goes on to print "passed".
pub fn says_skip(line: &str) -> bool {
    const SKIPS: [&str; 7] = [
        "Test not run",
        "Warning: Skipping ",
        "Skipping...",
        "Skipping test",
        "skipping test",
        "skipping fence sync test",
        "Skip!",
    ];
    const ONE_SIZE_ONLY: [&str; 3] = ["too big", "too large", "limit"];
    let any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    (any(&SKIPS) || line.starts_with("skip!")) && !any(&ONE_SIZE_ONLY)
}
