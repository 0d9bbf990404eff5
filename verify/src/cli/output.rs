//! Writes results: to the terminal, and to files that appear whole or not at all.

use super::arguments::Saved;
use anyhow::{Context, Result, ensure};
use moth_diff::read;
use moth_report::Report;
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// A reader that has gone, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    match std::io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to standard output"),
        _ => Ok(()),
    }
}

/// Tells a mistake in an output's name before any long work, and before an input is lost.
pub fn check_output(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let name = output.display();
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    ensure!(output.with_file_name(".").is_dir(), "cannot write {name}: its folder does not exist");
    if !output.is_file() {
        return Ok(());
    }
    let real = real_path(output);
    for input in inputs.iter().filter_map(|input| input.as_ref().canonicalize().ok()) {
        ensure!(real != input, "cannot write {name}: it is an input");
        ensure!(
            !real.starts_with(&input) || is_expendable(&real),
            "cannot write {name}: it is a file of an input folder, and not an earlier report"
        );
    }
    Ok(())
}

fn is_expendable(file: &Path) -> bool {
    read(file).is_ok_and(|bytes| bytes.is_empty() || Report::is_saved_as(&bytes))
}

/// Where a file will lie, whatever links and `..` lead there.
fn real_path(path: &Path) -> PathBuf {
    let beside = || Some(path.with_file_name(".").canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.to_owned())
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // A device or a FIFO is written to, and a link keeps pointing at the new file.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, text);
        }
        let path = real_path(path);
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
    pub fn publish(
        &self,
        command: &str,
        inputs: &[impl AsRef<Path>],
        make: impl FnOnce() -> Result<Report>,
    ) -> Result<u8> {
        self.json.iter().chain(&self.html).try_for_each(|output| check_output(output, inputs))?;
        if let (Some(json), Some(html)) = (&self.json, &self.html) {
            ensure!(real_path(json) != real_path(html), "--json and --html name the same file");
        }
        match make() {
            Ok(report) => {
                // Neither form is lost because the other cannot be written.
                self.save(&report).and(print(&report))?;
                Ok(report.verdict.status())
            }
            Err(error) => {
                self.save(&Report::of_failure(command, &error))?;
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
