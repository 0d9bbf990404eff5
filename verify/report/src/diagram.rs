//! Lays out the chain for the page: a column for each arm, read downwards, joined wherever arms reach the same bytes.
//!
//! ```text
//!     seed              rust
//! hex0 > .. > seedc     moth0          a band in which each arm goes its own way
//!       |                 |
//! [ moth1 > moth > moth-cc     ]       a band that they share
//! ```
//!
//! The steps of a cell wrap like words, so a chain of any length fits any width.

use super::model::{Arm, Report};
use crate::artifact::{Artifact, Verdict};
use crate::wording::in_words;
use serde::Serialize;

#[derive(Serialize)]
pub struct Band {
    /// For each arm, the line that leads into the band: `builds`, `waits` or `ended`.
    lines: Vec<&'static str>,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    /// The first of the columns that it covers, from 1, and how many.
    column: usize,
    span: usize,
    is_agreed: bool,
    caption: String,
    steps: Vec<Step>,
}

#[derive(Clone, Serialize)]
struct Step {
    /// All that the same bytes are called.
    names: Vec<String>,
    sha256: String,
    size: u64,
    rebuilds_itself: bool,
    /// A comparison in the report found it to differ.
    differs: bool,
}

/// What each arm has at one height of the diagram.
type Row = Vec<Option<Step>>;

pub fn bands(report: &Report) -> Vec<Band> {
    let mut rows: Vec<Row> = Vec::new();
    for (arm, steps) in report.chain.iter().map(|arm| steps(report, arm)).enumerate() {
        place(&mut rows, arm, steps, report.chain.len());
    }
    let groups: Vec<&[Row]> =
        rows.chunk_by(|a, b| agreement(a) == agreement(b) && is_private(a) == is_private(b)).collect();
    let has_steps = |groups: &[&[Row]], arm: usize| groups.iter().copied().flatten().any(|row| row[arm].is_some());
    let band = |index: usize| {
        let line = |arm| match [&groups[..index], &groups[index..=index], &groups[index..]].map(|it| has_steps(it, arm))
        {
            [true, true, _] => "builds",
            [_, _, true] => "waits",
            _ => "ended",
        };
        let mut cells = cells(groups[index], &report.chain);
        // What one arm alone goes on to build has the whole width.
        if let ([tail], true) =
            (&mut cells[..], index > 0 && index + 1 == groups.len() && is_private(&groups[index][0]))
        {
            tail.caption = format!("only from {}", report.chain[tail.column - 1].name);
            (tail.column, tail.span) = (1, report.chain.len());
        }
        Band { lines: (0..report.chain.len()).map(line).collect(), cells }
    };
    (0..groups.len()).map(band).collect()
}

/// A compiler and its rebuild with the same bytes are one step.
fn steps(report: &Report, arm: &Arm) -> Vec<Step> {
    let differing =
        || report.comparisons.iter().filter(|it| it.verdict == Verdict::Different).flat_map(|it| [&it.a, &it.b]);
    let step = |run: &[Artifact]| Step {
        names: distinct(run.iter().map(|step| &step.name)),
        sha256: run[0].sha256.clone(),
        size: run[0].size,
        rebuilds_itself: run.len() > 1,
        differs: differing().any(|artifact| artifact.sha256 == run[0].sha256),
    };
    arm.steps.chunk_by(|a, b| a.sha256 == b.sha256).map(step).collect()
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut kept = Vec::new();
    names.for_each(|name| kept.extend((!kept.contains(name)).then(|| name.clone())));
    kept
}

/// Puts each step beside its equal in an earlier arm, or else beside what it should have equalled, or in a new row.
fn place(rows: &mut Vec<Row>, arm: usize, steps: Vec<Step>, width: usize) {
    let (mut next, mut unplaced) = (0, Vec::new());
    let alone = |step: Step| Row::from_iter((0..width).map(|column| (column == arm).then(|| step.clone())));
    for step in steps {
        let find = |test: &dyn Fn(&Step) -> bool| (next..rows.len()).find(|&at| rows[at].iter().flatten().any(test));
        let partner = find(&|other| other.sha256 == step.sha256)
            .or_else(|| find(&|other| other.names.last() == step.names.last()))
            .or_else(|| find(&|other| other.differs && step.differs));
        let Some(at) = partner else {
            unplaced.push(alone(step));
            continue;
        };
        rows[at][arm] = Some(step);
        next = at + unplaced.len() + 1;
        rows.splice(at..at, unplaced.drain(..));
    }
    rows.extend(unplaced);
}

fn is_private(row: &Row) -> bool {
    row.iter().flatten().count() == 1
}

/// For each arm with a step in a shared row, the first arm that has the same bytes there.
fn agreement(row: &Row) -> Vec<Option<usize>> {
    let first = |step: &Step| row.iter().position(|other| other.as_ref().is_some_and(|it| it.sha256 == step.sha256));
    row.iter().map(|step| step.as_ref().filter(|_| !is_private(row)).and_then(first)).collect()
}

fn cells(rows: &[Row], arms: &[Arm]) -> Vec<Cell> {
    let agreement = agreement(&rows[0]);
    let columns = Vec::from_iter(0..arms.len());
    let cell = |columns: &[usize]| {
        let joined = |row: &Row| {
            let same = Vec::from_iter(columns.iter().filter_map(|&column| row[column].as_ref()));
            let names = distinct(same.iter().flat_map(|step| &step.names));
            Some(Step {
                names,
                rebuilds_itself: same.iter().any(|step| step.rebuilds_itself),
                ..(*same.first()?).clone()
            })
        };
        let allies =
            arms.iter().zip(&agreement).filter(|(_, first)| first.is_some() && **first == agreement[columns[0]]);
        let allies = Vec::from_iter(allies.map(|(arm, _)| arm.name.as_str()));
        let is_agreed = allies.len() > 1;
        let caption = if is_agreed { format!("{} agree, byte for byte", in_words(allies)) } else { String::new() };
        Cell {
            column: columns[0] + 1,
            span: columns.len(),
            is_agreed,
            caption,
            steps: rows.iter().filter_map(joined).collect(),
        }
    };
    let runs = columns.chunk_by(|&a, &b| agreement[a].is_some() && agreement[a] == agreement[b]);
    runs.map(cell).filter(|cell| !cell.steps.is_empty()).collect()
}
