//! Filters and shards.

use std::collections::HashSet;
use std::hash::Hasher;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

/// One of several parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which, from 1.
    pub index: usize,
    /// Of how many.
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = (text.split_once('/'))
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        (shard.filter(|shard| (1..=shard.count).contains(&shard.index)))
            .ok_or("it takes K/N, with K from 1 to N")
    }
}

/// What a run left out on purpose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    /// The patterns of `--filter`.
    pub filter: Vec<String>,
    /// The patterns of `--skip`.
    pub skip: Vec<String>,
    /// The part that ran.
    pub shard: Option<Shard>,
    /// The tests that the program has, and that were not to run.
    pub left_out: Vec<String>,
    /// For a shard, a digest of the tests that all shards were cut from, in their order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
}

/// A pattern, which ignores letter case. A name with a wildcard in it matches itself too.
fn compile(pattern: &str) -> WildMatch {
    WildMatch::new_case_insensitive(pattern.trim())
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a name passes the patterns.
    pub(crate) fn patterns(&self) -> impl Fn(&str) -> bool + use<> {
        let [filter, skip]: [Vec<_>; 2] =
            [&self.filter, &self.skip].map(|list| list.iter().map(|text| compile(text)).collect());
        move |name| {
            let any = |patterns: &[WildMatch]| patterns.iter().any(|pattern| pattern.matches(name));
            (filter.is_empty() || any(&filter)) && !any(&skip)
        }
    }

    /// Whether the test of a name was to run, if it exists.
    pub(crate) fn covers(&self) -> impl Fn(&str) -> bool + use<> {
        let left_out: HashSet<_> = self.left_out.iter().map(|name| name.to_lowercase()).collect();
        let passes = self.patterns();
        move |name| passes(name) && !left_out.contains(&name.to_lowercase())
    }

    /// Narrows the `chosen` indices of `names`, and notes the rest as left out.
    pub(crate) fn apply(&mut self, names: &[&str], mut chosen: Vec<usize>) -> Vec<usize> {
        chosen.sort_unstable();
        chosen.dedup();
        let passes = self.patterns();
        chosen.retain(|&index| passes(names[index]));
        if let Some(Shard { index, count }) = self.shard {
            let bytes = chosen.iter().flat_map(|&index| names[index].bytes().chain([0]));
            let digest = bytes.fold(fnv::FnvHasher::default(), |mut digest, byte| {
                digest.write_u8(byte);
                digest
            });
            self.plan = Some(format!("{}:{:016x}", chosen.len(), digest.finish()));
            chosen = chosen.into_iter().skip(index - 1).step_by(count).collect();
        }
        let others = (0..names.len()).filter(|index| chosen.binary_search(index).is_err());
        self.left_out = others.map(|index| names[index].to_owned()).collect();
        chosen
    }
}

/// The `patterns` that match none of the `names`.
pub(crate) fn unmatched<'a>(patterns: &'a [String], names: &[&str]) -> Vec<&'a str> {
    let is_unmatched = |text: &&str| {
        let pattern = compile(text);
        !names.iter().any(|name| pattern.matches(name))
    };
    patterns.iter().map(String::as_str).filter(is_unmatched).collect()
}

/// The cases that the `patterns` name, each in full or up to a trailing `*`, as suites read the
/// names on their command lines.
pub fn matching(names: &[&str], patterns: &[String]) -> Result<Vec<usize>, String> {
    let mut found = Vec::new();
    for pattern in patterns {
        found.extend(find(names, pattern, |name| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name == pattern,
        })?);
    }
    Ok(found)
}

pub(crate) fn find(
    names: &[&str],
    asked: &str,
    fits: impl Fn(&str) -> bool,
) -> Result<Vec<usize>, String> {
    let found: Vec<usize> = (0..names.len()).filter(|&index| fits(names[index])).collect();
    if found.is_empty() {
        return Err(format!("no test is named '{asked}' (--list shows the names)"));
    }
    Ok(found)
}
