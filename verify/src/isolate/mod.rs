//! Runs builds so that they inherit nothing: a known source, a fresh folder, a time limit.

pub mod process;
pub mod source;
pub mod workshop;

use crate::wording::printable;
use std::ffi::OsString;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// Tells the user what is going on. Standard output is kept for the report.
pub fn progress(message: &str) {
    if !IS_SILENT.load(Ordering::Relaxed) {
        let _ = writeln!(std::io::stderr(), "{}", printable(message));
    }
}

/// For a command that tells its own story.
pub fn silence_progress() {
    IS_SILENT.store(true, Ordering::Relaxed);
}

/// Where Rust's tools are, for a build whose `HOME` is not the user's.
pub fn rust_homes() -> Vec<(&'static str, OsString)> {
    let home = |(name, usual): (&'static str, &str)| {
        let folder = std::env::var_os(name).or_else(|| Some(std::env::home_dir()?.join(usual).into()))?;
        Some((name, folder))
    };
    [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")].into_iter().filter_map(home).collect()
}
