//! Compares two byte strings, files or folders.

mod model;

use crate::report::{Artifact, Verdict};
use anyhow::{Context, Result};
pub use model::*;
use std::path::Path;

/// Compares two byte strings. The names are only labels for the report.
pub fn compare_bytes(a_name: &str, a: &[u8], b_name: &str, b: &[u8]) -> Comparison {
    let verdict = if a == b { Verdict::Same } else { Verdict::Different };
    Comparison { verdict, a: Artifact::of(a_name, a), b: Artifact::of(b_name, b) }
}

/// Compares two files or two folders. An error means that one of them could not be read.
pub fn compare_paths(a_name: &str, a: &Path, b_name: &str, b: &Path) -> Result<Comparison> {
    let read = |path: &Path| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    Ok(compare_bytes(a_name, &read(a)?, b_name, &read(b)?))
}
