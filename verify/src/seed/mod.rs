//! Checks that the comments beside the seed's machine code tell the truth.
//!
//! A reader of the seed reads its comments, but the machine runs its bytes. This decodes the bytes with iced-x86,
//! and compares them with what the comments claim, up to the `;` where a comment turns to intent.

mod claim;
mod hex;
mod word;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::fmt::{self, Display};
use std::path::Path;
use walkdir::WalkDir;

/// A line whose comment is false, missing or unreadable.
#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub message: String,
}

/// What was found in one source file.
#[derive(Debug, Default)]
pub struct Checked {
    /// How many lines hold bytes.
    pub lines: usize,
    pub faults: Vec<Fault>,
    /// The program that a hex file spells.
    pub program: Option<Vec<u8>>,
}

impl Checked {
    fn note(&mut self, line: usize, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.faults.push(Fault { line, message: format!("{error:#}") });
        }
    }
}

/// Each file that holds machine code, by its path from the source's folder.
pub struct Findings(pub Vec<(String, Checked)>);

impl Findings {
    pub fn are_clean(&self) -> bool {
        self.0.iter().all(|(_, file)| file.faults.is_empty())
    }
}

/// Checks the folder `seed` of a checkout.
pub fn check(source: &Path) -> Result<Findings> {
    let mut files = Vec::new();
    for entry in WalkDir::new(source.join("seed")).follow_links(true).sort_by_file_name() {
        let path = entry.context("cannot read the seed; run this in Moth's source, or give --source")?.into_path();
        let checked = match path.extension().and_then(|extension| extension.to_str()) {
            Some("hex0") => check_hex(&path, false)?,
            Some("hex1") => check_hex(&path, true)?,
            Some("word") => word::check(&read(&path)?),
            _ => continue,
        };
        if checked.lines > 0 || !checked.faults.is_empty() {
            files.push((path.strip_prefix(source)?.display().to_string(), checked));
        }
    }
    ensure!(!files.is_empty(), "{} holds no machine code", source.join("seed").display());
    Ok(Findings(files))
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn check_hex(path: &Path, has_labels: bool) -> Result<Checked> {
    let text = read(path)?;
    let mut reading = hex::Reading::default();
    if let Some(earlier) = hex::continued(&text) {
        // Its faults are told in its own turn.
        hex::check(&read(&path.with_file_name(earlier))?, has_labels, &mut reading);
    }
    Ok(hex::check(&text, has_labels, &mut reading))
}

impl Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (path, file) in &self.0 {
            for fault in &file.faults {
                writeln!(out, "{path}:{}: {}", fault.line, fault.message)?;
            }
            write!(out, "{path}: {} lines checked", file.lines)?;
            match file.program.as_ref().filter(|_| file.faults.is_empty()) {
                Some(program) => writeln!(out, "; {} bytes, sha256 {:x}", program.len(), Sha256::digest(program))?,
                None => writeln!(out)?,
            }
        }
        match self.are_clean() {
            true => writeln!(out, "Every comment names the instruction or the data that its bytes are."),
            false => writeln!(out, "The comments do not match the bytes."),
        }
    }
}

#[cfg(test)]
mod tests;
