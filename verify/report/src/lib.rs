//! The report that `diff`, `ddc` and `repro` make, and its three forms: text, JSON and HTML.
//!
//! `docs/reports.md` describes the JSON. A report holds no times and no absolute paths, unless it quotes an error.

mod artifact;
pub mod comparison;
mod diagram;
mod html;
mod model;
mod sections;
mod sentences;
pub mod symbols;
#[cfg(test)]
mod tests;
mod text;
pub mod wording;

pub use crate::artifact::{Artifact, Verdict};
use crate::comparison::Comparison;
use anyhow::{Context, Error, Result, ensure};
pub use model::*;

impl Report {
    /// The whole report of the `diff` command.
    pub fn of_diff(comparison: Comparison) -> Report {
        let mut report = Report::new("diff", comparison.verdict, sentences::headline(&comparison));
        report.results = vec![comparison.a.clone(), comparison.b.clone()];
        report.comparisons.push(comparison);
        report
    }

    /// The report of a command that an error kept from its verdict. Further lines of the error, such as the end of a
    /// log, become notes.
    pub fn of_failure(command: &str, error: &Error) -> Report {
        let message = format!("{error:#}");
        let mut lines = message.lines();
        let mut report = Report::new(command, Verdict::Unknown, lines.next().unwrap_or_default());
        report.notes.extend(lines.map(|line| format!("> {line}")));
        report
    }

    pub fn from_json(json: &[u8]) -> Result<Report> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let report: Report = serde_json::from_slice(json).context("not a JSON report")?;
        ensure!(report.format == FORMAT, "not a report of moth-verify: its \"format\" is not \"{FORMAT}\"");
        let version = report.version;
        ensure!(
            (1..=VERSION).contains(&version),
            "the report has version {version}, and this tool reads 1 to {VERSION}"
        );
        Ok(report)
    }

    /// Whether these bytes are a saved report, in either form.
    pub fn is_saved_as(bytes: &[u8]) -> bool {
        bytes.starts_with(html::OPENING.as_bytes()) || Report::from_json(bytes).is_ok()
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// One page that needs no other file.
    pub fn to_html(&self) -> Result<String> {
        html::page(self)
    }
}
