//! Each parser behind one call, for the fuzz targets. None may panic, whatever it is given.

use std::path::Path;

use super::adapters::{self, Answer, words};
use super::evidence::{Evidence, Recorded};
use super::judge::{Planned, Rules, judge};
use super::kind::{self, Identity, Kind};
use super::log::Reader;
use super::{cts_list, xml};
use crate::baseline::{self, Baseline};
use crate::files::Table;
use crate::process::{End, Stream};
use crate::report::{Case, Outcome, Report};
use crate::suite::protocol::Receiver;

/// A program's output, and the judge's use of it. A failure in it must stay one.
pub fn log(bytes: &[u8]) {
    let (mut reader, end) = (Reader::default(), End::Exited(0));
    for (index, piece) in bytes.split(|&byte| byte == 0).enumerate() {
        reader.feed([Stream::Out, Stream::Err][index % 2], piece);
    }
    let evidence = Evidence { end, recorded: Recorded::default(), logged: reader.finish(end) };
    let has_failure = |cases: &[Case]| cases.iter().any(|case| case.outcome.is_failure());
    for planned in [Planned::Unlisted, Planned::One("a", &[]), Planned::Several(&["a", "b"])] {
        let judgement = judge("program", planned, Rules::default(), evidence.clone());
        assert!(has_failure(&judgement.cases) || !has_failure(&evidence.logged.cases));
    }
}

/// A program's list of its tests, a CTS list of programs, and a script.
pub fn lists(text: &str) {
    for kind in [Kind::Cts, Kind::Gtest, Kind::Rust, Kind::Ctest, Kind::Clgl] {
        let adapter = adapters::of(&Identity { kind, ..Identity::default() });
        let mut ask = |_| Answer { end: End::Exited(0), text: text.into(), listed: None };
        let listing = adapter.list(&words(&["a*", "b", "all"]), &mut ask);
        listing.chosen.iter().take(4).for_each(|&test| drop(adapter.only(&listing, &[test])));
    }
    let _ = (Table::read(text, cts_list::entry), kind::is_compound(text));
}

/// The result files of GoogleTest, CTest and the CTS.
pub fn results(text: &str) {
    let _ = (xml::read(text), Report::from_cts(text));
}

/// Each kind of baseline. A list that can be read can still be read once it is updated.
pub fn baseline(text: &str) {
    let cases = vec![Case::new("a", Outcome::Failed), Case::new("b c", Outcome::Passed)];
    let mut run = Report { command: vec!["test".into()], cases, ..Report::default() };
    let Ok(known) = Baseline::parse(text, Path::new("known"), &run) else { return };
    run.judge(Some(&known), false);
    if let (false, Ok(updated)) =
        (text.trim_start().starts_with('{'), baseline::updated(text, &run, Some(&known)))
    {
        Baseline::parse(&updated, Path::new("known"), &run).expect("it was written here");
    }
}

/// A worker's output, with its messages.
pub fn protocol(bytes: &[u8]) {
    let (mut receiver, mut received) = (Receiver::new("w"), Vec::new());
    bytes.split_inclusive(|&byte| byte == 0).for_each(|piece| receiver.feed(piece, &mut received));
}
