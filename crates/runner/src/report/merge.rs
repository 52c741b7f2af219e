//! Judging stored reports again, and joining those of shards.

use std::collections::HashSet;

use super::Report;

impl Report {
    /// A stored report, ready to be [judged](Self::judge) again. It may have tested nothing and yet
    /// be part of a run that did.
    pub fn reopen(mut self) -> Self {
        let is_explained =
            !self.news.is_empty() || self.cases.iter().any(|c| c.outcome.is_failure());
        if self.is_empty_run() {
            self.error = None;
        } else if self.exit_status != 0 && !is_explained {
            self.error.get_or_insert(format!("its run ended with status {}", self.exit_status));
        }
        Self { exit_status: 0, ..self }
    }

    /// One report for several, each with the name of its file. It fails the run unless every shard
    /// is there once. Its exit status is still to be [judged](Self::judge).
    pub fn merge(parts: Vec<(String, Self)>) -> Self {
        let mut errors = shard_errors(&parts);
        let mut whole = parts.first().map(|(_, first)| first.clone()).unwrap_or_default();
        (whole.cases, whole.skipped_formats, whole.news) = Default::default();
        (whole.exit_status, whole.selection.shard) = (0, None);
        whole.selection.left_out.clear();
        let alike = parts.iter().all(|(_, part)| {
            let (ours, theirs) = (&whole.selection, &part.selection);
            (&ours.filter, &ours.skip) == (&theirs.filter, &theirs.skip)
        });
        if !alike {
            // The names that were left out still say what has not vanished.
            (whole.selection.filter, whole.selection.skip) = Default::default();
        }
        for (file, part) in parts {
            let mut part = part.reopen();
            errors.extend(part.error.as_ref().map(|error| format!("{file}: {error}")));
            if part.device.is_some()
                && (&part.device, part.sharing) != (&whole.device, whole.sharing)
            {
                match (&whole.device, part.sharing_summary().or(part.device.clone())) {
                    (Some(_), Some(other)) => whole.notes.push(format!("in {file}: {other}")),
                    _ => (whole.device, whole.sharing) = (part.device, part.sharing),
                }
            }
            whole.seconds = whole.seconds.max(part.seconds);
            whole.as_gpu |= part.as_gpu;
            whole.baseline = whole.baseline.or(part.baseline);
            whole.cases.append(&mut part.cases);
            whole.skipped_formats.append(&mut part.skipped_formats);
            whole.news.append(&mut part.news);
            whole.notes.append(&mut part.notes);
            whole.selection.left_out.append(&mut part.selection.left_out);
        }
        let mut seen: HashSet<String> = whole.cases.iter().map(|case| case.name.clone()).collect();
        whole.selection.left_out.retain(|name| seen.insert(name.clone()));
        keep_first(&mut whole.news);
        keep_first(&mut whole.notes);
        whole.error = (!errors.is_empty()).then(|| errors.join("; "));
        whole
    }
}

fn keep_first<T: Clone + Eq + std::hash::Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}

fn shard_errors(parts: &[(String, Report)]) -> Vec<String> {
    let Some((first_file, first)) = parts.first() else { return Vec::new() };
    let count = |report: &Report| report.selection.shard.map(|shard| shard.count);
    let (mut errors, mut seen) = (Vec::new(), HashSet::new());
    for (file, part) in parts {
        if part.suite != first.suite || count(part) != count(first) {
            errors.push(format!("{file} and {first_file} are not parts of one run"));
        } else if let Some(shard) = part.selection.shard.filter(|shard| !seen.insert(shard.index)) {
            errors.push(format!("shard {}/{} is there twice", shard.index, shard.count));
        }
    }
    let count = count(first).unwrap_or(0);
    let missing = (1..=count).filter(|index| !seen.contains(index)).take(20);
    errors.extend(missing.map(|index| format!("shard {index}/{count} is missing")));
    errors
}
