//! The form for a browser: one page that needs no other file, and runs no script.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};

use super::data::{Case, Outcome, Report};
use super::diagnosis::Finding;
use crate::process::command_line;

/// The failures that are shown open. The others open at a click.
const OPEN: usize = 10;
/// The bytes of logs and pictures on a page. Past them a case has only its cause and its command.
const DETAIL_LIMIT: usize = 64 << 20;
/// A browser lays out only the blocks of this many cases that are in view.
const BLOCK: usize = 200;

/// A suite's text, with no colour codes, and safe both in an element and in a quoted attribute.
fn text(raw: &str) -> String {
    let plain = raw.contains('\x1b').then(|| strip_ansi_escapes::strip_str(raw));
    html_escape::encode_quoted_attribute(plain.as_deref().unwrap_or(raw)).replace('\0', "\u{fffd}")
}

/// The number of each test's finding.
type Numbers<'a> = HashMap<&'a str, usize>;

struct Page {
    html: String,
    opened: usize,
    detail: usize,
}

impl Report {
    /// The web page.
    pub fn to_html(&self) -> String {
        let mut page = Page { html: String::new(), opened: 0, detail: 0 };
        page.report(self).expect("writing to memory cannot fail");
        page.html
    }
}

impl Page {
    fn report(&mut self, report: &Report) -> fmt::Result {
        self.heading(report)?;
        if !report.news.is_empty() {
            writeln!(self.html, "<h2>News ({})</h2>", report.news.len())?;
        }
        for news in &report.news {
            let (change, test, detail) = (news.change, text(&news.test), text(&news.detail));
            writeln!(
                self.html,
                "<div class=row><b class=bad>{change}</b>{test} <span class=dim>{detail}</span></div>"
            )?;
        }
        let tests = (1..).zip(&report.findings).flat_map(|(number, finding)| {
            finding.tests.iter().map(move |test| (test.as_str(), number))
        });
        let numbers: Numbers = tests.collect();
        self.findings(report)?;
        self.tables(report, &numbers)?;
        let groups = ["Failures", "Flaky", "Known failures", "Skipped", "Passed"];
        let group = |case: &Case| match case.outcome {
            _ if case.flaky => 1,
            _ if case.known_failure => 2,
            Outcome::Skipped => 3,
            Outcome::Passed => 4,
            _ => 0,
        };
        for (index, colour) in ["bad", "odd", "odd", "dim", "good"].into_iter().enumerate() {
            let mut cases: Vec<_> = report.cases.iter().filter(|c| group(c) == index).collect();
            cases.retain(|case| !numbers.contains_key(case.name.as_str()));
            cases.sort_by_key(|case| (case.missing, &case.name));
            if !cases.is_empty() {
                writeln!(self.html, "<h2>{} ({})</h2>", groups[index], cases.len())?;
            }
            for block in cases.chunks(BLOCK) {
                self.html += if block.len() == BLOCK { "<section>" } else { "<div>" };
                block.iter().try_for_each(|case| self.case(case, colour))?;
                self.html += if block.len() == BLOCK { "</section>" } else { "</div>" };
            }
        }
        if !report.skipped_formats.is_empty() {
            writeln!(self.html, "<h2>Skipped formats ({})</h2>", report.skipped_formats.len())?;
        }
        for skipped in &report.skipped_formats {
            let (test, format) = (text(&skipped.test), text(&skipped.format));
            writeln!(self.html, "<div class=row>{test} <span class=dim>{format}</span></div>")?;
        }
        writeln!(self.html, "</html>")
    }

    fn heading(&mut self, report: &Report) -> fmt::Result {
        let (colour, verdict) =
            if report.exit_status == 0 { ("good", "passed") } else { ("bad", "failed") };
        let (suite, style) = (text(&report.suite), include_str!("page.css"));
        writeln!(
            self.html,
            "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width'>\n\
             <meta http-equiv=Content-Security-Policy \
             content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
             <title>{suite} {verdict}</title>\n<style>\n{style}</style>\n\
             <h1>{suite} <span class={colour}>{verdict}</span></h1>\n<p>{} in {:.1} s</p>",
            report.totals(),
            report.seconds
        )?;
        if let Some(error) = &report.error {
            writeln!(self.html, "<p class=bad>{}</p>", text(error))?;
        }
        for note in report.sharing_summary().iter().chain(&report.notes) {
            writeln!(self.html, "<p class=odd>{}</p>", text(note))?;
        }
        write!(
            self.html,
            "<dl><dt>command<dd><code>{}</code>",
            text(&command_line(&report.command))
        )?;
        for (name, value) in report.properties() {
            write!(self.html, "<dt>{name}<dd>{}", text(&value))?;
        }
        let left_out = report.selection.left_out.len();
        if left_out > 0 {
            write!(self.html, "<dt>left out<dd>{left_out} by name, filter or shard")?;
        }
        writeln!(self.html, "</dl>")
    }

    fn findings(&mut self, report: &Report) -> fmt::Result {
        if report.findings.is_empty() {
            return Ok(());
        }
        writeln!(self.html, "<h2>Findings ({})</h2>", report.findings.len())?;
        let cases: HashMap<_, _> = report.cases.iter().map(|case| (&case.name, case)).collect();
        for (number, (finding, is_known)) in (1..).zip(report.known_findings()) {
            let colour = if is_known || finding.symptom.not_promised { "odd" } else { "bad" };
            write!(
                self.html,
                "<details class=finding><summary><b class={colour}>{number}. {}</b>{}{}\
                 <span class=dim>{}</span></summary><p id=finding-{number}>Rule: {}</p>",
                text(&finding.verdict()),
                text(&finding.symptom.text),
                if is_known { " (in the baseline)" } else { "" },
                text(&finding.extent()),
                text(&finding.symptom.rule),
            )?;
            let tests = finding.tests.iter().filter_map(|test| cases.get(test).copied());
            self.finding(finding, &tests.collect::<Vec<_>>())?;
            writeln!(self.html, "</details>")?;
        }
        Ok(())
    }

    /// The smallest of its `cases` in full, and the others in a line each.
    fn finding(&mut self, finding: &Finding, cases: &[&Case]) -> fmt::Result {
        let Some((smallest, others)) = cases.split_first() else { return Ok(()) };
        write!(self.html, "<h3>Smallest test: {}</h3>", text(&smallest.name))?;
        self.block("cause", &smallest.message)?;
        self.block("command", &smallest.repeat)?;
        self.evidence(smallest)?;
        if !finding.calls.is_empty() {
            self.html += "<h3>Its calls, up to the failure</h3>";
            self.block("calls", &finding.calls.join("\n"))?;
        }
        if others.is_empty() {
            return Ok(());
        }
        write!(self.html, "<details><summary>{} more</summary>", others.len())?;
        for case in others {
            let cause = case.message.lines().next().unwrap_or_default();
            let (name, cause) = (text(&case.name), text(cause));
            writeln!(self.html, "<div class=row>{name} <span class=dim>{cause}</span></div>")?;
            self.pictures(case)?;
        }
        write!(self.html, "</details>")
    }

    fn tables(&mut self, report: &Report, numbers: &Numbers) -> fmt::Result {
        type Row<'a> = BTreeMap<&'a str, Vec<&'a Case>>;
        let mut tables = BTreeMap::<&str, BTreeMap<&str, Row>>::new();
        for case in &report.cases {
            if let Some(cell) = &case.diagnosis.cell {
                let row = tables.entry(&cell.table).or_default().entry(&cell.row).or_default();
                row.entry(&cell.column).or_default().push(case);
            }
        }
        if !tables.is_empty() {
            self.html += "<h2>Formats by targets</h2><p class=dim>\u{2713} passed; \
                \u{2013} skipped; a number is that of a finding.</p>";
        }
        // The fullest table comes first, and is open.
        let mut tables = Vec::from_iter(tables);
        tables
            .sort_by_key(|(_, rows)| std::cmp::Reverse(rows.values().map(Row::len).sum::<usize>()));
        for (index, (title, rows)) in tables.into_iter().enumerate() {
            let mut columns: Vec<_> = rows.values().flat_map(Row::keys).collect();
            columns.sort();
            columns.dedup();
            let open = if index == 0 { " open" } else { "" };
            write!(self.html, "<details{open}><summary>{}</summary><table><tr><td>", text(title))?;
            for column in &columns {
                write!(self.html, "<th>{}", text(column).replace('_', "_<wbr>"))?;
            }
            for (heading, row) in &rows {
                write!(self.html, "\n<tr><th>{}", text(heading))?;
                for &column in &columns {
                    self.cell(row.get(column).map_or(&[], Vec::as_slice), numbers)?;
                }
            }
            writeln!(self.html, "</table></details>")?;
        }
        Ok(())
    }

    /// Shows the worst of its `cases`.
    fn cell(&mut self, cases: &[&Case], numbers: &Numbers) -> fmt::Result {
        let number = |case: &Case| numbers.get(case.name.as_str());
        let badness = |case: &&&Case| {
            (case.outcome.is_failure(), number(case).is_some(), case.outcome == Outcome::Passed)
        };
        let Some(case) = cases.iter().max_by_key(badness) else { return write!(self.html, "<td>") };
        let (colour, mark) = match case.outcome {
            Outcome::Passed => return write!(self.html, "<td class=good>\u{2713}"),
            Outcome::Skipped => ("dim", "\u{2013}"),
            _ => ("bad", "\u{2717}"),
        };
        let cause = text(case.message.lines().next().unwrap_or_default());
        write!(self.html, "<td class={colour} title=\"{cause}\">")?;
        match number(case) {
            Some(number) => write!(self.html, "<a href=#finding-{number}>{number}</a>"),
            None => write!(self.html, "{mark}"),
        }
    }

    fn block(&mut self, class: &str, content: &str) -> fmt::Result {
        match content {
            "" => Ok(()),
            _ => write!(self.html, "<pre class={class}>{}</pre>", text(content)),
        }
    }

    fn case(&mut self, case: &Case, colour: &str) -> fmt::Result {
        let (word, name, seconds) = (case.word(), text(&case.name), case.seconds);
        let (cause, more) = case.message.split_once('\n').unwrap_or((&case.message, ""));
        let line = format!(
            "<time>{seconds:.2} s</time><b class={colour}>{word}</b>{name} <span class=dim>{}</span>",
            text(cause)
        );
        if case.missing || !(case.outcome.is_failure() || case.flaky) {
            return writeln!(self.html, "<div class=row>{line}</div>");
        }
        self.opened += 1;
        let open = if self.opened <= OPEN && !case.known_failure { " open" } else { "" };
        write!(self.html, "<details{open}><summary>{line}</summary>")?;
        self.block("cause", more)?;
        self.block("command", &case.repeat)?;
        self.evidence(case)?;
        writeln!(self.html, "</details>")
    }

    /// Its pictures and its log, while the page has room.
    fn evidence(&mut self, case: &Case) -> fmt::Result {
        self.detail += case.output.len() + case.pictures.iter().map(|p| p.png.len()).sum::<usize>();
        if self.detail > DETAIL_LIMIT {
            return write!(self.html, "<p class=dim>The JSON report has its log.</p>");
        }
        self.html += "<div>";
        self.pictures(case)?;
        if !case.output.is_empty() {
            write!(self.html, "<pre>\n{}</pre>", text(&case.output))?;
        }
        write!(self.html, "</div>")
    }

    fn pictures(&mut self, case: &Case) -> fmt::Result {
        case.pictures.iter().try_for_each(|picture| {
            let (title, png) = (text(&picture.title), text(&picture.png));
            write!(
                self.html,
                "<figure><img alt=\"{title}\" src=\"data:image/png;base64,{png}\">\
                 <figcaption>{title}</figcaption></figure>"
            )
        })
    }
}
