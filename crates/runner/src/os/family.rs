//! Unix: the processes that descend from a child, in whatever group they are.

use std::collections::HashSet;
use std::fs;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpgrp, getpid};

#[derive(Clone, Copy)]
struct Process {
    id: Pid,
    parent: Pid,
    group: Pid,
    /// Tells it from a later process with the same number.
    start: u64,
}

impl Process {
    fn all() -> Vec<Self> {
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(Self::read).collect()
    }

    fn read(entry: fs::DirEntry) -> Option<Self> {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        let status = fs::read(entry.path().join("stat")).ok()?;
        let after_name = status.rsplit(|&byte| byte == b')').next()?;
        let fields = Vec::from_iter(str::from_utf8(after_name).ok()?.split_whitespace());
        let process = |field: usize| fields.get(field)?.parse().ok().map(Pid::from_raw);
        let start = fields.get(19)?.parse().ok()?;
        Some(Self { id, parent: process(1)?, group: process(2)?, start })
    }

    /// Its group, unless that is ours too, or one that this PID namespace cannot name.
    fn own_group(&self) -> Option<Pid> {
        Some(self.group).filter(|&group| group != getpgrp() && group.as_raw() > 1)
    }
}

/// A process and its descendants, which stay members when their parents end. A daemon that has
/// left both its parent and its group before it is seen is none: it may serve others, as adb's does.
pub struct Family(Vec<Process>);

impl Family {
    /// None if `/proc` does not show that child of ours.
    pub fn of(child: u32) -> Option<Self> {
        let is_it = |it: &Process| it.id.as_raw() == child as i32 && it.parent == getpid();
        Process::all().into_iter().find(is_it).map(|root| Self(vec![root]))
    }

    /// Finds the members again: they may have started others since they were last seen.
    fn update(&mut self) {
        let mut others = Process::all();
        let is_known =
            |it: &mut Process| self.0.iter().any(|old| (old.id, old.start) == (it.id, it.start));
        let mut members = Vec::from_iter(others.extract_if(.., is_known));
        let mut groups = HashSet::<Pid>::from_iter(self.0.iter().filter_map(Process::own_group));
        loop {
            groups.extend(members.iter().filter_map(Process::own_group));
            let joins = |it: &mut Process| {
                groups.contains(&it.group) || members.iter().any(|member| member.id == it.parent)
            };
            let joined = Vec::from_iter(others.extract_if(.., joins));
            if joined.is_empty() {
                break;
            }
            members.extend(joined);
        }
        self.0 = members;
    }

    /// Sends `signal` once to each member: to whole groups where it can, since no fork escapes that.
    pub fn signal(&mut self, signal: Signal) {
        self.update();
        let mut signalled = HashSet::new();
        for member in &self.0 {
            // Any of them may have ended by now.
            let _ = match member.own_group() {
                Some(group) if signalled.insert(group) => killpg(group, signal),
                Some(_) => Ok(()),
                None => kill(member.id, signal),
            };
        }
    }
}
