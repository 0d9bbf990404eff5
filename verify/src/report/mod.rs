//! The report that `diff`, `ddc` and `repro` make, and its three forms: text, JSON and HTML.
//!
//! `docs/reports.md` describes the JSON. A report holds no times and no absolute paths, unless it quotes an error.

mod html;
#[cfg(test)]
mod tests;
mod text;
mod words;

use crate::diff::Comparison;
use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

const FORMAT: &str = "moth-verify-report";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Different,
    #[default]
    Unknown,
}

impl Verdict {
    /// The exit status, as with `cmp`.
    pub fn status(self) -> u8 {
        match self {
            Verdict::Same => 0,
            Verdict::Different => 1,
            Verdict::Unknown => 2,
        }
    }
}

/// A file or a folder, known by its digest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub name: String,
    pub sha256: String,
    pub size: u64,
}

impl Artifact {
    pub fn of(name: &str, bytes: &[u8]) -> Artifact {
        Artifact { name: name.to_owned(), sha256: format!("{:x}", Sha256::digest(bytes)), size: bytes.len() as u64 }
    }
}

/// One row of the chain: each step was built by the one before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arm {
    pub name: String,
    pub steps: Vec<Artifact>,
}

/// Something that `repro` varied and how, or could not vary and why.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variation {
    pub name: String,
    pub detail: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: String,
    pub version: u32,
    pub command: String,
    pub verdict: Verdict,
    pub headline: String,
    pub shown: Vec<String>,
    pub trusted: Vec<String>,
    pub notes: Vec<String>,
    pub sources: Vec<Artifact>,
    pub tools: Vec<Artifact>,
    pub results: Vec<Artifact>,
    pub chain: Vec<Arm>,
    pub causes: Vec<String>,
    pub varied: Vec<Variation>,
    pub not_varied: Vec<Variation>,
    pub comparisons: Vec<Comparison>,
}

impl Report {
    pub fn new(command: &str, verdict: Verdict, headline: impl Into<String>) -> Report {
        Report {
            format: FORMAT.to_owned(),
            version: VERSION,
            command: command.to_owned(),
            verdict,
            headline: headline.into(),
            ..Report::default()
        }
    }

    /// The whole report of the `diff` command.
    pub fn of_diff(comparison: Comparison) -> Report {
        let mut report = Report::new("diff", comparison.verdict, words::headline(&comparison));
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
        ensure!(report.version == VERSION, "the report has version {}, and this tool reads {VERSION}", report.version);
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
