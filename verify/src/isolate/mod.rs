//! Runs builds so that they inherit nothing, and sees what they do: a known source, a fresh folder, a supervisor.

pub mod base;
pub mod folders;
pub mod logs;
pub mod product;
pub mod programs;
pub mod source;
pub mod supervisor;

use moth_report::wording::printable;
use std::io::Write;
use std::path::PathBuf;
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

/// Where cargo keeps its settings and crates, for a build whose `HOME` is not the user's.
pub fn cargo_home() -> Option<PathBuf> {
    home_of_tool("CARGO_HOME", ".cargo")
}

pub fn rustup_home() -> Option<PathBuf> {
    home_of_tool("RUSTUP_HOME", ".rustup")
}

fn home_of_tool(variable: &str, usual: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(variable).map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(usual)))?;
    std::path::absolute(folder).ok()
}
