//! The auditor's tool: compares binaries, double-compiles compilers, finds why a build varies, and attests results.

pub mod attest;
pub mod chain;
pub mod ddc;
pub mod demo;
pub mod diff;
pub mod isolate;
pub mod report;
pub mod repro;
pub mod seed;
pub mod wording;

use anyhow::{Context, Error, Result};
use report::{Artifact, Report, Verdict};
use std::path::Path;

/// The report of a command that an error kept from its verdict. Further lines of the error, such as the end of a
/// log, become notes.
pub fn failure(command: &str, error: &Error) -> Report {
    let message = format!("{error:#}");
    let mut lines = message.lines();
    let mut report = Report::new(command, Verdict::Unknown, lines.next().unwrap_or_default());
    report.notes.extend(lines.map(|line| format!("> {line}")));
    report
}

/// The digest of a file or a folder, as comparisons give it.
pub fn artifact_at(name: &str, path: &Path) -> Result<Artifact> {
    if path.is_dir() {
        return diff::folder_artifact(name, path);
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Artifact::of(name, &bytes))
}
