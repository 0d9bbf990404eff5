//! The sentences that the text and the HTML report share.

use crate::artifact::Verdict;
use crate::comparison::{Action, Cause, Change, Comparison, Hunk, Kind, Moved, Place};
use crate::wording::plural;

pub fn headline(comparison: &Comparison) -> String {
    let (a, b) = (&comparison.a.name, &comparison.b.name);
    match comparison.verdict {
        Verdict::Same => format!("{a} and {b} are the same, byte for byte"),
        Verdict::Different => format!("{a} and {b} differ: {}", summary(comparison)),
        Verdict::Unknown => format!("could not tell whether {a} and {b} are the same"),
    }
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Changed => "changed",
        Action::Added => "added",
        Action::Removed => "removed",
        Action::Renamed => "renamed",
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Function => "function",
        Kind::Object => "object",
        Kind::Data => "data",
        Kind::Header => "header",
        Kind::Import => "import",
        Kind::Export => "export",
        Kind::Symbol => "symbol",
        Kind::Bytes => "bytes",
        Kind::File => "name",
        Kind::SourcePositions => "source positions",
        Kind::Table => "table",
    }
}

/// What differs, in a few words.
pub fn summary(comparison: &Comparison) -> String {
    let groups = comparison.changes.chunk_by(|a, b| (a.kind, a.action) == (b.kind, b.action));
    let mut parts: Vec<String> = groups
        .map(|group| match (group[0].kind, verb(group[0].action)) {
            (kind @ (Kind::Data | Kind::Bytes | Kind::SourcePositions), verb) => format!("{} {verb}", noun(kind)),
            (kind, verb) => format!("{} {verb}", plural(group.len(), noun(kind))),
        })
        .collect();
    if !comparison.files.is_empty() {
        let Totals { changed, equal, functions } = totals(comparison);
        let functions = if functions > 0 { format!(" ({})", plural(functions, "function")) } else { String::new() };
        parts.insert(0, format!("{changed} of {} changed{functions}", plural(changed.saturating_add(equal), "file")));
        parts.extend((!comparison.has_changes()).then(|| "but no code or data".to_owned()));
    }
    if comparison.changes_omitted > 0 {
        parts.push(format!("{} more", comparison.changes_omitted));
    }
    match (parts.is_empty(), comparison.tables.is_empty()) {
        (false, _) => parts.join(", "),
        _ if comparison.is_only_repacked() => "the same contents, packed differently".to_owned(),
        (true, false) => "tables changed, but no code or data".to_owned(),
        (true, true) => "only the layout changed".to_owned(),
    }
}

struct Totals {
    changed: usize,
    equal: usize,
    functions: usize,
}

/// Counts the files and functions at any depth. An archive counts as the files in it.
fn totals(comparison: &Comparison) -> Totals {
    let functions = comparison.changes.iter().filter(|change| change.kind == Kind::Function).count();
    let mut sum =
        Totals { changed: usize::from(comparison.files.is_empty()), equal: comparison.equal_files, functions };
    for inner in comparison.files.iter().map(totals) {
        sum.changed += inner.changed;
        sum.equal = sum.equal.saturating_add(inner.equal);
        sum.functions += inner.functions;
    }
    sum
}

pub fn title(change: &Change) -> String {
    let subject = match change.kind {
        Kind::Function | Kind::Object | Kind::Import | Kind::Export | Kind::Symbol => {
            format!("{} {}", noun(change.kind), change.name)
        }
        Kind::Data => format!("data in {}", change.name),
        Kind::SourcePositions => noun(change.kind).to_owned(),
        Kind::Header | Kind::Bytes | Kind::File | Kind::Table => change.name.clone(),
    };
    let separator = if change.detail.is_empty() { "" } else { ": " };
    format!("{} {subject}{separator}{}", verb(change.action), change.detail)
}

pub fn offsets(hunk: &Hunk) -> String {
    match (hunk.a, hunk.b) {
        (Some(a), Some(b)) if a.offset == b.offset => format!("offset {:#x}", a.offset),
        (Some(a), Some(b)) => format!("offset {:#x} of A, {:#x} of B", a.offset, b.offset),
        (Some(a), None) => format!("offset {:#x} of A", a.offset),
        (None, b) => format!("offset {:#x} of B", b.unwrap_or_default().offset),
    }
}

pub fn hunk(hunk: &Hunk) -> String {
    if hunk.note.is_empty() { offsets(hunk) } else { format!("{}, {}", offsets(hunk), hunk.note) }
}

pub fn cause(cause: &Cause) -> String {
    format!("{}: {}", cause.name.replace('-', " "), cause.evidence)
}

/// One sentence for the tables, where real changes account for them.
pub fn tables(comparison: &Comparison) -> Option<String> {
    const MOST_NAMED: usize = 16;
    let mut names: Vec<String> = comparison.tables.iter().take(MOST_NAMED).map(|table| table.name.clone()).collect();
    names.extend(
        (comparison.tables.len() > MOST_NAMED).then(|| format!("{} more", comparison.tables.len() - MOST_NAMED)),
    );
    let is_needed = !names.is_empty() && !comparison.changes.is_empty();
    is_needed.then(|| format!("Tables that describe the code differ too: {}.", names.join(", ")))
}

/// One sentence for all that was set aside.
pub fn moved(comparison: &Comparison) -> Option<String> {
    let Moved { functions, objects, references, layout_entries } = comparison.moved;
    let parts = [
        (functions, plural(functions, "function")),
        (objects, plural(objects, "object")),
        (references, plural(references, "reference") + " (each checked to reach the same thing)"),
        (layout_entries, format!("offsets or sizes in {}", plural(layout_entries, "table row"))),
    ];
    let parts: Vec<String> = parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1).collect();
    (!parts.is_empty()).then(|| format!("Merely moved: {}.", parts.join(", ")))
}

/// Where the bytes themselves differ: every place after a small edit, and otherwise the first.
pub fn places(comparison: &Comparison) -> Vec<String> {
    let at = |place: &Place| {
        let name = if place.name.is_empty() { String::new() } else { format!(", in {}", place.name) };
        format!("offset {:#x} ({}){name}", place.offset, place.offset)
    };
    let edit = |place: &Place| {
        format!("{} differ{} at {}.", plural(place.size, "byte"), if place.size == 1 { "s" } else { "" }, at(place))
    };
    if !comparison.container.is_empty() {
        // Where packed bytes first differ tells a reader nothing.
        Vec::new()
    } else if comparison.edits.is_empty() || comparison.moved.references > 0 {
        comparison.first_difference.iter().map(|place| format!("First difference at {}.", at(place))).collect()
    } else {
        comparison.edits.iter().map(edit).collect()
    }
}
