//! Judging stored reports again, and joining those of shards and of separate programs.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::data::{ListedProgram, Report};
use crate::environment::Sharing;

/// A report, with the name of its file.
type Part = (String, Report);

impl Report {
    /// A stored report, ready to be [judged](Self::judge) again. It may have tested nothing and yet
    /// be part of a run that did.
    pub fn reopen(mut self) -> Self {
        let is_explained =
            !self.news.is_empty() || self.cases.iter().any(|c| c.outcome.is_failure());
        if self.tested_nothing {
            self.error = None;
        } else if self.exit_status != 0 && !is_explained {
            self.error.get_or_insert(format!("its run ended with status {}", self.exit_status));
        }
        Self { exit_status: 0, tested_nothing: false, ..self }
    }

    /// One report for several, each with the name of its file. It has an error unless all ran on
    /// one driver, and each program has every shard of one plan once. Its exit status is still to
    /// be [judged](Self::judge).
    pub fn merge(mut parts: Vec<(String, Self)>) -> Self {
        let suites: BTreeSet<String> = parts.iter().map(|(_, part)| part.suite.clone()).collect();
        let mut errors = Vec::new();
        for suite in &suites {
            let of_suite: Vec<_> = parts.iter().filter(|(_, part)| part.suite == *suite).collect();
            errors.extend(shard_errors(&of_suite));
        }
        if suites.len() > 1 {
            parts.iter_mut().for_each(|(_, part)| part.qualify());
        }
        // A shard that had nothing to run knows no driver.
        let known = parts.iter().filter(|(_, part)| !part.cases.is_empty());
        let known = known.rev().max_by_key(|(_, part)| part.environment().parts().count());
        let Some((first_file, first)) = known.or(parts.first()).cloned() else {
            return Self::default();
        };
        let mut whole = Self { suite: Vec::from_iter(suites).join(", "), ..Self::default() };
        whole.set_environment(first.environment());
        (whole.command, whole.programs) = (first.command.clone(), first.programs.clone());
        let patterns = |of: &Self| (of.selection.filter.clone(), of.selection.skip.clone());
        // Otherwise the names that were left out still say what has not vanished.
        if parts.iter().all(|(_, part)| patterns(part) == patterns(&first)) {
            (whole.selection.filter, whole.selection.skip) = patterns(&first);
        }
        for (file, part) in parts {
            let mut part = part.reopen();
            errors.extend(part.error.as_ref().map(|error| format!("{file}: {error}")));
            let (refused, shown) = part.differences_from(&first);
            errors.extend(
                refused.iter().map(|how| format!("{file} and {first_file} differ in {how}")),
            );
            whole
                .notes
                .extend(shown.iter().map(|how| format!("{file} and {first_file} differ in {how}")));
            if part.sharing == Some(Sharing::Emulated) {
                whole.sharing = part.sharing;
            }
            whole.seconds = whole.seconds.max(part.seconds);
            whole.as_gpu |= part.as_gpu;
            whole.baseline = whole.baseline.or(part.baseline);
            whole.cases.append(&mut part.cases);
            whole.skipped_formats.append(&mut part.skipped_formats);
            whole.news.append(&mut part.news);
            whole.notes.append(&mut part.notes);
            whole.programs.append(&mut part.programs);
            whole.unlisted.append(&mut part.unlisted);
            whole.selection.left_out.append(&mut part.selection.left_out);
        }
        let mut seen: HashSet<String> = whole.cases.iter().map(|case| case.name.clone()).collect();
        whole.selection.left_out.retain(|name| seen.insert(name.clone()));
        keep_first(&mut whole.news);
        keep_first(&mut whole.notes);
        keep_first(&mut whole.programs);
        keep_first(&mut whole.unlisted);
        whole.error = (!errors.is_empty()).then(|| errors.join("; "));
        whole
    }

    /// Puts the program's name before those of its tests, as a list does.
    fn qualify(&mut self) {
        if !self.programs.is_empty() {
            return;
        }
        let prefix = format!("{}/", self.suite);
        let names = (self.cases.iter_mut().map(|case| &mut case.name))
            .chain(self.skipped_formats.iter_mut().map(|skipped| &mut skipped.test))
            .chain(self.news.iter_mut().map(|news| &mut news.test))
            .chain(&mut self.selection.left_out)
            .chain(&mut self.selection.filter)
            .chain(&mut self.selection.skip);
        names.filter(|name| **name != self.suite).for_each(|name| name.insert_str(0, &prefix));
        self.programs.push(ListedProgram { prefix, command: self.command.clone() });
    }

    /// How its environment differs from another part's: in what makes it another driver, and in
    /// what two machines of one farm may differ in.
    fn differences_from(&self, other: &Self) -> (Vec<String>, Vec<String>) {
        let (ours, theirs) = (self.environment(), other.environment());
        let differences = |parts: [&str; 2]| {
            let describe = |part| {
                let (here, there) = ours.difference(&theirs, part)?;
                Some(format!("{part}: {here} and {there}"))
            };
            Vec::from_iter(parts.into_iter().filter_map(describe))
        };
        let mut refused = differences(["platform", "driver_version"]);
        let extensions =
            [ours.extensions_beyond(&theirs), theirs.extensions_beyond(&ours)].concat();
        if refused.is_empty() && !extensions.is_empty() {
            refused.push(format!("extensions: {}", extensions.join(" ")));
        }
        if ours.is_native() != theirs.is_native() && ours.device.is_some() && !self.cases.is_empty()
        {
            refused.push("sharing: only one had the driver's own".into());
        }
        (refused, differences(["device", "gl_renderer"]))
    }

    /// Whether two shards were cut from the same tests.
    fn has_plan_of(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (&self.selection.plan, &other.selection.plan) {
            return ours == theirs;
        }
        // Without a record, what each knows of the program must agree. Where a shard is made of
        // whole programs, they know different things.
        fn known(of: &Report) -> (BTreeSet<&String>, [&Vec<String>; 2]) {
            let names = of.cases.iter().map(|case| &case.name).chain(&of.selection.left_out);
            (names.collect(), [&of.selection.filter, &of.selection.skip])
        }
        let by_program =
            |of: &Self| !of.programs.is_empty() || of.selection.skip.contains(&"*".into());
        by_program(self) || by_program(other) || known(self) == known(other)
    }
}

fn keep_first<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}

/// What is wrong with the parts of one program's run.
fn shard_errors(parts: &[&Part]) -> Vec<String> {
    let Some((first_file, first)) = parts.first() else { return Vec::new() };
    let count = |report: &Report| report.selection.shard.map(|shard| shard.count);
    let (mut errors, mut seen) = (Vec::new(), HashSet::new());
    for (file, part) in parts {
        if count(part) != count(first) {
            errors.push(format!("{file} and {first_file} are not parts of one run"));
        } else if let Some(shard) = part.selection.shard {
            if !seen.insert(shard.index) {
                errors.push(format!("shard {}/{} is there twice", shard.index, shard.count));
            } else if !part.has_plan_of(first) {
                let why = "the program or the choice of tests differs";
                errors
                    .push(format!("{file} and {first_file} are shards of different plans: {why}"));
            }
        }
    }
    let count = count(first).unwrap_or(0);
    let missing = (1..=count).filter(|index| !seen.contains(index)).take(20);
    errors.extend(missing.map(|index| format!("shard {index}/{count} is missing")));
    errors
}
