//! Reports as text for a terminal. Every line goes through `printable`, so nothing from a file can steer it.

use super::{model::Report, sections, sentences};
use crate::artifact::{Artifact, Verdict};
use crate::comparison::{Change, Comparison, Hunk, Kind, Line};
use crate::wording::{plural, printable};
use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

// The text shows this much, and the JSON and HTML reports more.
const LINES_OF_CHANGE: usize = 60;
const LINES_OF_DETAIL: usize = 300;
const MOST_CHANGES: usize = 100;

const MOST_DETAILED_FILES: usize = 10;
const MOST_CHANGES_IN_BRIEF: usize = 3;
const MOST_NAMED_ALIKE: usize = 3;
const LONGEST_LINE: usize = 300;

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut lines = vec![self.headline.clone()];
        lines.extend(self.warnings.iter().cloned());
        if let ("diff", [comparison]) = (self.command.as_str(), &self.comparisons[..]) {
            lines.extend(comparison_lines(comparison));
            return write_lines(out, &lines);
        }
        let chain = self.chain.iter().flat_map(|arm| {
            std::iter::once(arm.name.clone()).chain(arm.steps.iter().map(|step| format!("  {}", artifact(step))))
        });
        list(&mut lines, "Chain", chain);
        list(&mut lines, "Causes", self.causes.iter().cloned());
        for comparison in self.comparisons.iter().filter(|comparison| comparison.verdict != Verdict::Same) {
            lines.extend([String::new(), sentences::headline(comparison)]);
            lines.extend(comparison_lines(comparison));
        }
        list(&mut lines, "Source", self.sources.iter().map(artifact));
        for section in sections::of(self) {
            list(&mut lines, section.title, section.lines.into_iter());
        }
        write_lines(out, &lines)
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write_lines(out, &[sentences::headline(self)])?;
        write_lines(out, &comparison_lines(self))
    }
}

fn write_lines(out: &mut Formatter, lines: &[String]) -> fmt::Result {
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

fn list(lines: &mut Vec<String>, title: &str, entries: impl Iterator<Item = String>) {
    let mut entries = entries.map(|entry| format!("  {entry}")).peekable();
    if entries.peek().is_some() {
        lines.extend([String::new(), format!("{title}:")]);
        lines.extend(entries);
    }
}

fn artifact(artifact: &Artifact) -> String {
    format!("{}  {:>9} bytes  {}", artifact.sha256, artifact.size, artifact.name)
}

fn comparison_lines(comparison: &Comparison) -> Vec<String> {
    let mut lines = vec![format!("  A  {}", artifact(&comparison.a)), format!("  B  {}", artifact(&comparison.b))];
    lines.extend(findings(comparison));
    let mut detailed = 0;
    for Entry { path, file, alike } in entries(comparison) {
        let is_archive = !file.files.is_empty();
        if lines.last().is_some_and(|line| !line.starts_with("File ")) {
            lines.push(String::new());
        }
        lines.push(format!("File {path}: {}", sentences::summary(file)));
        let detail = match is_archive || detailed < MOST_DETAILED_FILES {
            true => findings(file),
            false => {
                let code = file.changes.iter().filter(|change| change.kind <= Kind::Function);
                code.take(MOST_CHANGES_IN_BRIEF).map(sentences::title).collect()
            }
        };
        detailed += usize::from(!is_archive);
        lines.extend(detail.into_iter().filter(|line| !line.is_empty()).map(|line| format!("  {line}")));
        if !alike.is_empty() {
            let more = if alike.len() > MOST_NAMED_ALIKE { ", .." } else { "" };
            let names = alike[..alike.len().min(MOST_NAMED_ALIKE)].join(", ");
            lines.push(format!("  Likewise in {}: {names}{more}", plural(alike.len(), "more file")));
        }
    }
    lines
}

/// A file that differs, and the paths of later ones that differ in the same slight way.
struct Entry<'a> {
    path: String,
    file: &'a Comparison,
    alike: Vec<String>,
}

/// Every file with a real change has an entry. Of those in which the same tables changed, only the first does.
fn entries(comparison: &Comparison) -> Vec<Entry<'_>> {
    let (mut entries, mut firsts) = (Vec::<Entry>::new(), HashMap::new());
    for (path, file) in comparison.all_files() {
        if !file.has_changes() && !file.files.is_empty() && findings(file).is_empty() {
            continue;
        }
        if !file.has_changes() && !file.tables.is_empty() {
            let tables = Vec::from_iter(file.tables.iter().map(|table| &table.name));
            let causes = Vec::from_iter(file.causes.iter().map(|cause| &cause.name));
            let first = *firsts.entry((tables, causes, &file.notes)).or_insert(entries.len());
            if let Some(entry) = entries.get_mut(first) {
                entry.alike.push(path);
                continue;
            }
        }
        entries.push(Entry { path, file, alike: Vec::new() });
    }
    entries
}

/// The real changes first, then what follows from them.
fn findings(comparison: &Comparison) -> Vec<String> {
    let mut lines = Vec::new();
    for change in comparison.changes.iter().take(MOST_CHANGES) {
        let room = LINES_OF_DETAIL.saturating_sub(lines.len()).min(LINES_OF_CHANGE);
        let detail = detail(
            change,
            if change.kind == Kind::SourcePositions {
                room.min(3)
            } else if change.kind == Kind::Function {
                room
            } else {
                room.min(LINES_OF_CHANGE / 2)
            },
        );
        if lines.last().is_none_or(|line: &String| line.starts_with(' ')) || !detail.is_empty() {
            lines.push(String::new());
        }
        lines.push(sentences::title(change));
        lines.extend(detail);
    }
    let unlisted = comparison.changes.len().saturating_sub(MOST_CHANGES).saturating_add(comparison.changes_omitted);
    if unlisted > 0 {
        lines.push(format!("and {}", plural(unlisted, "more change")));
    }

    if comparison.changes.is_empty() {
        let room = if comparison.tables.len() <= 3 { 9 } else { 0 };
        let tables = comparison.tables.iter().take(MOST_CHANGES).flat_map(|table| {
            let first =
                table.hunks.first().map(|hunk| format!(", from {}", sentences::offsets(hunk))).unwrap_or_default();
            std::iter::once(sentences::title(table) + &first).chain(detail(table, room))
        });
        list(&mut lines, "Tables that describe the code", tables);
    }
    list(&mut lines, "Likely causes", comparison.causes.iter().map(sentences::cause));
    let closing: Vec<String> = sentences::tables(comparison)
        .into_iter()
        .chain(sentences::moved(comparison))
        .chain(sentences::places(comparison))
        .collect();
    if !closing.is_empty() {
        lines.push(String::new());
        lines.extend(closing);
    }
    list(&mut lines, "Notes", comparison.notes.iter().cloned());
    lines
}

/// At most `room` lines of a change's hunks, and one that says that there is more.
fn detail(change: &Change, room: usize) -> Vec<String> {
    if room == 0 || change.hunks.iter().all(|hunk| hunk.rows.is_empty()) {
        return Vec::new();
    }
    let mut lines: Vec<String> = change.hunks.iter().flat_map(hunk_lines).take(room + 1).collect();
    if lines.len() > room || change.hunks_omitted > 0 {
        lines.truncate(room);
        let places = plural(change.hunks.len().saturating_add(change.hunks_omitted), "place");
        lines.push(format!("  .. {places} in all; --html and --json show more"));
    }
    lines
}

fn hunk_lines(hunk: &Hunk) -> Vec<String> {
    let line = |mark: char, line: &Line| {
        let cut = if line.text.chars().count() > LONGEST_LINE { ".." } else { "" };
        format!("  {mark} {:6x}  {:.LONGEST_LINE$}{cut}", line.offset, line.text)
    };
    let mut lines = vec![format!("  at {}", sentences::hunk(hunk))];
    for rows in hunk.rows.chunk_by(|row, next| row.changed == next.changed) {
        if rows[0].changed {
            // A long removal must not push what replaced it out of sight.
            let old: Vec<&Line> = rows.iter().filter_map(|row| row.a.as_ref()).collect();
            let shown = if rows[0].b.is_some() { LINES_OF_CHANGE / 3 } else { old.len() };
            lines.extend(old.iter().take(shown).map(|old| line('-', old)));
            lines.extend((old.len() > shown).then(|| format!("  - {} more", old.len() - shown)));
            lines.extend(rows.iter().filter_map(|row| row.b.as_ref()).map(|new| line('+', new)));
        } else {
            lines.extend(rows.iter().filter_map(|row| row.b.as_ref()).map(|same| line(' ', same)));
        }
    }
    lines.extend((hunk.rows_omitted > 0).then(|| format!("  .. {}", plural(hunk.rows_omitted, "more row"))));
    lines
}
