//! Failures, grouped by their cause.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use super::data::{Case, Outcome, Report};
use super::diagnosis::{Common, Finding, Symptom};

/// The tests of a finding that keep their pictures, and the bytes of pictures in all.
const PICTURED: usize = 3;
const PICTURE_BYTES: usize = 2 << 20;
/// Failures with one symptom that fall into more sets than this have no pattern to split them by.
const MOST_PARTS: usize = 3;
/// A description has this many traits, and a trait this many values, at most.
const MOST_TRAITS: usize = 3;
const MOST_VALUES: usize = 8;
/// The findings that a summary has room for.
const SUMMARISED: usize = 40;

impl fmt::Display for Common {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.failing.join(", "))?;
        match self.passing.len() {
            1..=4 => write!(f, ", not {}", self.passing.join(", ")),
            _ => Ok(()),
        }
    }
}

impl Finding {
    /// Who is at fault, or that nobody need be.
    pub(super) fn verdict(&self) -> String {
        match &self.symptom {
            Symptom { blame, not_promised: false, .. } => format!("at fault: {blame}"),
            _ => "not promised".into(),
        }
    }

    /// How many tests, and which.
    pub(super) fn extent(&self) -> String {
        let count = self.tests.len();
        let common: Vec<_> = self.common.iter().map(Common::to_string).collect();
        match (count, common.is_empty()) {
            (1, _) => "1 test".into(),
            (_, true) => format!("{count} tests"),
            (_, false) => format!("{count} tests, with {}", common.join("; ")),
        }
    }
}

fn value<'a>(case: &'a Case, name: &str) -> &'a str {
    case.diagnosis.traits.get(name).map_or("none", String::as_str)
}

/// Some failures, and the values that each trait has among them.
#[derive(Clone)]
struct Set<'a> {
    cases: Vec<&'a Case>,
    values: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Set<'a> {
    fn new(names: &BTreeSet<&'a str>) -> Self {
        Self { cases: Vec::new(), values: names.iter().map(|&n| (n, BTreeSet::new())).collect() }
    }

    fn with(mut self, case: &'a Case) -> Self {
        self.values.iter_mut().for_each(|(name, values)| _ = values.insert(value(case, name)));
        self.cases.push(case);
        self
    }

    /// Whether no trait sets `case` apart from these.
    fn spans(&self, case: &Case) -> bool {
        self.values.iter().all(|(name, values)| values.contains(value(case, name)))
    }

    fn symptom(&self) -> &'a Symptom {
        self.cases[0].diagnosis.symptom.as_ref().expect("only such cases are grouped")
    }

    fn peers(&self, passed: &[&'a Case]) -> Vec<&'a Case> {
        let families: HashSet<_> = self.cases.iter().map(|case| &case.diagnosis.family).collect();
        passed.iter().copied().filter(|case| families.contains(&case.diagnosis.family)).collect()
    }

    /// Where tests that pass lie between the failures, those have more than one cause.
    fn split(self, passed: &[&'a Case]) -> Vec<Self> {
        let peers = self.peers(passed);
        let is_clean = |set: &Self| !peers.iter().any(|peer| set.spans(peer));
        if is_clean(&self) {
            return vec![self];
        }
        let mut parts: Vec<Self> = Vec::new();
        for &case in &self.cases {
            let fits = |part: &Self| {
                let bounds = || Self { cases: Vec::new(), values: part.values.clone() };
                part.spans(case) || is_clean(&bounds().with(case))
            };
            match parts.iter().position(fits) {
                Some(index) => {
                    let part = parts.remove(index).with(case);
                    parts.insert(index, part);
                }
                None if parts.len() == MOST_PARTS => return vec![self],
                None => parts.push(Self::new(&self.values.keys().copied().collect()).with(case)),
            }
        }
        parts
    }

    /// The few traits that best set these apart from the tests that pass.
    fn common(&self, passed: &[&'a Case]) -> Vec<Common> {
        let (mut peers, mut common) = (self.peers(passed), Vec::new());
        while common.len() < MOST_TRAITS {
            let merit = |(name, values): (&&'a str, &BTreeSet<&str>)| {
                let apart = peers.iter().filter(|peer| !values.contains(value(peer, name))).count();
                let is_of_use = apart > 0 && values.len() <= MOST_VALUES;
                // A long list says less, and so does a trait that the failures lack.
                let cost = 8 + values.len() + 8 * usize::from(values.contains("none"));
                // A number is more often what it is by chance.
                let cost = cost + usize::from(values.iter().all(|it| it.parse::<u64>().is_ok()));
                is_of_use.then_some((1000 * apart / cost, *name))
            };
            let Some((_, name)) = self.values.iter().filter_map(merit).max() else { break };
            let failing = &self.values[name];
            let others = peers.iter().map(|peer| value(peer, name));
            let passing = others.filter(|&other| !failing.contains(other) && other != "none");
            let (failing_words, passing) = (sorted(failing.clone()), sorted(passing.collect()));
            common.push(Common { name: name.into(), failing: failing_words, passing });
            peers.retain(|peer| failing.contains(value(peer, name)));
        }
        common
    }
}

/// Numbers go by their size.
fn sorted(values: BTreeSet<&str>) -> Vec<String> {
    let mut values: Vec<_> = values.into_iter().map(str::to_owned).collect();
    values.sort_by_key(|value| value.parse::<u64>().unwrap_or(u64::MAX));
    values
}

fn sets<'a>(cases: &'a [Case], passed: &[&'a Case]) -> Vec<Set<'a>> {
    let names = cases.iter().flat_map(|case| case.diagnosis.traits.keys()).map(String::as_str);
    let (names, mut alike) = (names.collect(), BTreeMap::<_, Vec<_>>::new());
    for case in cases {
        if let Some(Symptom { text, rule, blame, not_promised }) = &case.diagnosis.symptom {
            alike.entry((not_promised, blame, text, rule)).or_default().push(case);
        }
    }
    let mut parts = Vec::new();
    for mut cases in alike.into_values() {
        // The order in which tests end must not change the findings.
        cases.sort_by_key(|case| &case.name);
        parts.extend(cases.into_iter().fold(Set::new(&names), Set::with).split(passed));
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.cases.len()));

    // One fault often breaks several rules, each time where its most telling trait is.
    let mut joined: Vec<(Set, Option<Common>)> = Vec::new();
    for part in parts {
        let ours = part.symptom();
        let takes_it = |(set, leading): &(Set, Option<Common>)| {
            let has = |common: &Common| {
                let values = &part.values[common.name.as_str()];
                values.iter().all(|value| common.failing.iter().any(|failing| failing == value))
            };
            let rule = |case: &&Case| case.diagnosis.symptom.as_ref().map(|it| it.rule.clone());
            *set.symptom() == Symptom { rule: set.symptom().rule.clone(), ..ours.clone() }
                && !set.cases.iter().filter_map(rule).any(|rule| rule == ours.rule)
                && leading.as_ref().is_none_or(has)
        };
        match joined.iter().position(takes_it) {
            Some(index) => {
                let (set, leading) = joined.remove(index);
                joined.insert(index, (part.cases.into_iter().fold(set, Set::with), leading));
            }
            None => {
                let leading = part.common(passed).into_iter().next();
                joined.push((part, leading));
            }
        }
    }
    joined.into_iter().map(|(set, _)| set).collect()
}

/// The findings among `cases`: broken promises first, and then the largest. Only a few tests of
/// each keep their calls and pictures.
pub(crate) fn group(cases: &mut [Case]) -> Vec<Finding> {
    let passed: Vec<_> = cases.iter().filter(|case| case.outcome == Outcome::Passed).collect();
    let finding = |mut set: Set| {
        let common = set.common(&passed);
        // Of reports that are merged, only some tests still have their calls.
        set.cases.sort_by_key(|case| {
            (case.diagnosis.calls.is_empty(), case.diagnosis.size, case.name.len(), &case.name)
        });
        let tests: Vec<_> = set.cases.iter().map(|case| case.name.clone()).collect();
        let (smallest, calls) = (tests[0].clone(), set.cases[0].diagnosis.calls.clone());
        Finding { symptom: set.symptom().clone(), common, smallest, calls, tests }
    };
    let mut findings: Vec<_> = sets(cases, &passed).into_iter().map(finding).collect();
    findings.sort_by_key(|it| (it.symptom.not_promised, std::cmp::Reverse(it.tests.len())));

    let places = findings.iter().flat_map(|finding| finding.tests.iter().zip(0_usize..));
    let places: BTreeMap<_, _> = places.collect();
    let mut placed: Vec<_> =
        cases.iter_mut().filter_map(|case| Some((*places.get(&case.name)?, case))).collect();
    placed.sort_by_key(|&(place, _)| place);
    let mut bytes = 0;
    for (place, case) in placed {
        if place > 0 {
            case.diagnosis.calls = Vec::new();
        }
        bytes += case.pictures.iter().map(|picture| picture.png.len()).sum::<usize>();
        if place >= PICTURED || bytes > PICTURE_BYTES {
            case.pictures = Vec::new();
        }
    }
    findings
}

impl Report {
    /// The findings, each with whether the baseline has all its failures.
    pub(super) fn known_findings(&self) -> impl Iterator<Item = (&Finding, bool)> {
        let known = self.cases.iter().filter(|case| case.known_failure);
        let known: HashSet<_> = known.map(|case| &case.name).collect();
        self.findings.iter().map(move |it| (it, it.tests.iter().all(|test| known.contains(test))))
    }

    /// The lines about the findings, near the end of the summary.
    pub(super) fn findings_summary(&self) -> Vec<String> {
        let new = (1..).zip(self.known_findings()).filter(|(_, (_, is_known))| !is_known);
        let new: Vec<_> = new.map(|(number, (finding, _))| (number, finding)).collect();
        let mut lines = Vec::from_iter(match (self.findings.len(), new.len()) {
            (0, _) => None,
            (all, new) if all == new => Some(format!("findings: {all}")),
            (all, new) => Some(format!("findings: {all}, of which the baseline has {}", all - new)),
        });
        for (number, finding) in new.iter().take(SUMMARISED) {
            let (text, verdict, smallest) =
                (&finding.symptom.text, finding.verdict(), &finding.smallest);
            lines.push(format!("{number:3}. {text} ({verdict})"));
            lines.push(format!("     {smallest}: {}", finding.extent()));
        }
        let more = new.len().saturating_sub(SUMMARISED);
        lines.extend((more > 0).then(|| format!("     and {more} more, which the reports have")));
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Picture;
    use crate::report::diagnosis::Diagnosis;

    /// A test of `rule` for each target and height, which has the symptom that `fault` gives it.
    fn grid(rule: &str, fault: impl Fn(&str, u64) -> Option<&'static str>) -> Vec<Case> {
        let mut cases = Vec::new();
        for target in ["2d", "3d", "cube", "rectangle"] {
            for height in [16, 5, 7, 8] {
                let symptom = fault(target, height).map(|text| Symptom {
                    text: text.into(),
                    rule: rule.into(),
                    blame: "sharing".into(),
                    not_promised: false,
                });
                let outcome = if symptom.is_some() { Outcome::Failed } else { Outcome::Passed };
                let mut case = Case::new(format!("{rule}/{target}/{height}"), outcome);
                case.pictures = vec![Picture::new("sheet", b"png")];
                let traits = [("target", target.to_owned()), ("height", height.to_string())];
                case.diagnosis = Diagnosis {
                    symptom,
                    family: rule.into(),
                    traits: traits.map(|(name, value)| (name.to_owned(), value)).into(),
                    size: height,
                    calls: vec![format!("call({height})")],
                    ..Diagnosis::default()
                };
                cases.push(case);
            }
        }
        cases
    }

    fn layers(target: &str, height: u64) -> Option<&'static str> {
        (["3d", "cube"].contains(&target) && !height.is_multiple_of(4)).then_some("wrong data")
    }

    fn extents(mut cases: Vec<Case>) -> Vec<String> {
        group(&mut cases).iter().map(Finding::extent).collect()
    }

    #[test]
    fn a_finding_says_what_sets_its_tests_apart() {
        let expected = "4 tests, with target 3d, cube, not 2d, rectangle; height 5, 7, not 8, 16";
        assert_eq!(extents(grid("format", layers)), [expected]);
    }

    #[test]
    fn one_symptom_in_two_patterns_is_two_findings() {
        let fault = |target: &str, height| {
            layers(target, height).or((target == "2d" && height == 16).then_some("wrong data"))
        };
        let findings = group(&mut grid("format", fault));
        assert_eq!(findings.iter().map(|it| it.tests.len()).collect::<Vec<_>>(), [4, 1]);
    }

    #[test]
    fn rules_are_joined_only_where_the_pattern_is_the_same() {
        let flat = |target: &str, _| (target == "2d").then_some("wrong data");
        let mut cases =
            [grid("format", layers), grid("level", layers), grid("size", flat)].concat();
        let findings = group(&mut cases);
        assert_eq!(findings.iter().map(|it| it.tests.len()).collect::<Vec<_>>(), [8, 4]);
    }

    #[test]
    fn the_order_of_the_tests_changes_nothing() {
        let mut cases = [grid("format", layers), grid("level", layers)].concat();
        let mut reversed: Vec<_> = cases.iter().rev().cloned().collect();
        assert_eq!(group(&mut cases), group(&mut reversed));
    }

    #[test]
    fn only_the_smallest_tests_keep_calls_and_pictures_and_still_group_alike() {
        let mut cases = grid("format", |_, _| Some("a crash"));
        let findings = group(&mut cases);
        assert_eq!(findings[0].smallest, "format/2d/5");
        assert_eq!(findings[0].calls, ["call(5)"]);
        assert_eq!(cases.iter().filter(|case| !case.diagnosis.calls.is_empty()).count(), 1);
        assert_eq!(cases.iter().filter(|case| !case.pictures.is_empty()).count(), PICTURED);
        assert_eq!(group(&mut cases), findings);
    }
}
