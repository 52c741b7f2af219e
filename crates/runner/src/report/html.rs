//! The form for a browser: one page that needs no other file, and runs no script.

use std::fmt::{self, Write};

use super::{Case, Outcome, Report};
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
        for (class, content) in [("cause", more), ("command", &case.repeat)] {
            if !content.is_empty() {
                write!(self.html, "<pre class={class}>{}</pre>", text(content))?;
            }
        }
        self.detail += case.output.len() + case.pictures.iter().map(|p| p.png.len()).sum::<usize>();
        if self.detail > DETAIL_LIMIT {
            return writeln!(self.html, "<p class=dim>The JSON report has its log.</p></details>");
        }
        self.html += "<div>";
        for picture in &case.pictures {
            let (title, png) = (text(&picture.title), text(&picture.png));
            write!(
                self.html,
                "<figure><img alt=\"{title}\" src=\"data:image/png;base64,{png}\">\
                 <figcaption>{title}</figcaption></figure>"
            )?;
        }
        if !case.output.is_empty() {
            write!(self.html, "<pre>\n{}</pre>", text(&case.output))?;
        }
        writeln!(self.html, "</div></details>")
    }
}
