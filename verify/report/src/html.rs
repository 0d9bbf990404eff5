//! The report as one HTML page, which needs no script and no other file.
//!
//! The template engine escapes every value, and `printable` first spells out the characters that could hide or
//! reorder text. This file only works out what the template cannot.

use super::{diagram, model::Report, sections, sentences};
use crate::comparison::{Change, Comparison, FileMap, Hunk};
use crate::wording::printable;
use anyhow::Result;
use minijinja::{Environment, Value, context, escape_formatter};
use serde::Serialize;

/// How every page starts.
pub const OPENING: &str = "<!doctype html>\n<html lang=\"en\">\n<meta name=\"generator\" content=\"moth-verify\">\n";

pub fn page(report: &Report) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => escape_formatter(out, state, &Value::from(printable(text))),
        None => escape_formatter(out, state, value),
    });
    templates.add_filter("hex", |number: u64| format!("{number:x}"));
    templates.add_template("page.html", include_str!("page.html"))?;
    let comparisons: Vec<Value> = report.comparisons.iter().map(with_files).collect();
    let style = Value::from_safe_string(include_str!("page.css").to_owned());
    let values =
        context! { report, style, comparisons, bands => diagram::bands(report), sections => sections::of(report) };
    Ok(OPENING.to_owned() + templates.get_template("page.html")?.render(values)?.trim_start())
}

fn with_files(found: &Comparison) -> Value {
    let files = found.all_files().into_iter().map(|(path, file)| context! { path, ..comparison(file) });
    context! { files => files.collect::<Vec<_>>(), ..comparison(found) }
}

fn comparison(found: &Comparison) -> Value {
    let figures = [("Bytes", &found.maps), ("Unpacked bytes", &found.unpacked_maps)].into_iter();
    let figures = figures.filter(|(_, maps)| !maps.is_empty()).map(|(title, maps)| {
        let largest = maps.iter().map(|file| file.bytes.total()).fold(1, usize::max) as f64;
        context! { title, maps => maps.iter().map(|file| map(file, largest)).collect::<Vec<_>>() }
    });
    context! {
        verdict => found.verdict,
        a => found.a,
        b => found.b,
        headline => sentences::headline(found),
        summary => sentences::summary(found),
        figures => figures.collect::<Vec<_>>(),
        causes => found.causes.iter().map(sentences::cause).collect::<Vec<_>>(),
        changes => found.changes.iter().map(change).collect::<Vec<_>>(),
        changes_omitted => found.changes_omitted,
        tables => found.tables.iter().map(change).collect::<Vec<_>>(),
        sentences => sentences::moved(found).into_iter().chain(sentences::places(found)).collect::<Vec<_>>(),
        notes => found.notes,
    }
}

fn change(change: &Change) -> Value {
    let hunk =
        |hunk: &Hunk| context! { place => sentences::hunk(hunk), rows => hunk.rows, omitted => hunk.rows_omitted };
    context! {
        title => sentences::title(change),
        action => change.action,
        hunks => change.hunks.iter().filter(|hunk| !hunk.rows.is_empty()).map(hunk).collect::<Vec<_>>(),
        omitted => change.hunks_omitted,
    }
}

/// A part of a map, in percent of the larger file.
#[derive(Serialize)]
struct Bar<'a> {
    left: String,
    width: String,
    name: &'a str,
}

fn map(file: &FileMap, largest: f64) -> Value {
    let size = file.bytes.total() as f64;
    let percent = |bytes: f64| format!("{:.3}", 100.0 * bytes / largest);
    let bar = |start: f64, length: f64, name| Bar { left: percent(start), width: percent(length), name };
    let regions = file.regions.iter().map(|region| bar(region.offset as f64, region.size as f64, &region.name));
    let (cell, mut end) = (size / file.cells.len().max(1) as f64, 0);
    let marks = file.cells.as_bytes().chunk_by(|a, b| a == b).filter_map(|run| {
        end += run.len();
        let (_, class) =
            [(b'm', "moved"), (b't', "tables"), (b'c', "changed")].into_iter().find(|kind| kind.0 == run[0])?;
        Some(bar((end - run.len()) as f64 * cell, run.len() as f64 * cell, class))
    });
    context! { regions => regions.collect::<Vec<_>>(), marks => marks.collect::<Vec<_>>(), bytes => file.bytes }
}
