//! Writes results: to the terminal, and to files that appear whole or not at all.

use super::arguments::Saved;
use anyhow::{Context, Result, ensure};
use moth_verify::report::Report;
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// A reader that has gone, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    match std::io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to standard output"),
        _ => Ok(()),
    }
}

/// Tells a mistake in an output's name before any long work, and before an input is lost.
pub fn check_output(output: &Path, inputs: &[&Path]) -> Result<()> {
    let identity = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    let is_input = identity(output).is_some() && inputs.iter().any(|input| identity(input) == identity(output));
    ensure!(!is_input, "cannot write {}: it is an input", output.display());
    ensure!(!output.is_dir(), "cannot write {}: it is a folder", output.display());
    ensure!(output.with_file_name(".").is_dir(), "cannot write {}: its folder does not exist", output.display());
    Ok(())
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // A device or a FIFO is written to, and a link keeps pointing at the new file.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, text);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let readable = Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(path.with_file_name("."))?;
        file.write_all(text.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

impl Saved {
    /// Makes a report, prints it, saves it, and gives its exit status.
    ///
    /// A failure is saved too, as a report that could not tell, so that an older "same" is not taken for this run's.
    pub fn publish(&self, command: &str, inputs: &[&Path], make: impl FnOnce() -> Result<Report>) -> Result<u8> {
        self.json.iter().chain(&self.html).try_for_each(|output| check_output(output, inputs))?;
        ensure!(self.json.is_none() || self.json != self.html, "--json and --html name the same file");
        match make() {
            Ok(report) => {
                print(&report)?;
                self.save(&report)?;
                Ok(report.verdict.status())
            }
            Err(error) => {
                self.save(&moth_verify::failure(command, &error))?;
                Err(error)
            }
        }
    }

    fn save(&self, report: &Report) -> Result<()> {
        if let Some(path) = &self.json {
            save(path, &report.to_json()?)?;
        }
        if let Some(path) = &self.html {
            save(path, &report.to_html()?)?;
        }
        Ok(())
    }
}
