//! The trusted base as it was measured: the machine's files that the steps of an audit really ran or read.

use super::programs::is_in_system;
use super::source::binaries::is_compiled;
use super::supervisor::Record;
use moth_report::wording::label;
use moth_report::{Artifact, Report, Used};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Base {
    files: BTreeMap<PathBuf, Use>,
    gaps: BTreeSet<String>,
}

#[derive(Default)]
struct Use {
    was_run: bool,
    was_read: bool,
    arms: BTreeSet<String>,
}

impl Base {
    /// `own` are the step's folders, and `arm` the part of the audit that it belongs to, if there are several.
    pub fn add(&mut self, arm: Option<&str>, record: &Record, own: &[&Path]) {
        let programs = record.programs();
        for (id, file) in record.files.iter().filter(|(_, file)| file.is_outside(own)) {
            let usage = self.files.entry(file.path.clone()).or_default();
            usage.was_run |= programs.contains(id);
            usage.was_read |= !file.readers.is_empty();
            usage.arms.extend(arm.map(str::to_owned));
        }
        self.gaps.extend(record.gaps.iter().cloned());
    }

    /// Lists programs and libraries with their digests, and other files by name. `arms` says how many there were.
    pub fn describe(&self, arms: usize, report: &mut Report) {
        for (path, usage) in &self.files {
            let is_code = usage.was_run || is_compiled(&first_bytes(path));
            match is_code.then(|| digest(path)).flatten() {
                Some(file) => report.base.push(Used {
                    file,
                    is_program: usage.was_run,
                    arms: usage.arms.iter().cloned().collect(),
                    shared: arms > 1 && usage.arms.len() == arms,
                }),
                None => report.files_read.push(name_of(path)),
            }
        }
        report.warnings.extend(self.gaps.iter().map(|gap| format!("Not watched: {gap}.")));
    }

    /// All but the programs that were only run.
    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|(_, usage)| usage.was_read || !usage.was_run).map(|(path, _)| path.as_path())
    }

    /// The files that were read, are no code, and come from no package: the likeliest to be there by mistake.
    pub fn unusual_data(&self) -> Vec<String> {
        let is_unusual = |path: &Path| !is_in_system(path) && !is_compiled(&first_bytes(path));
        self.files
            .iter()
            .filter(|(path, usage)| !usage.was_run && is_unusual(path))
            .map(|(path, _)| name_of(path))
            .collect()
    }
}

/// Enough to tell a file's format. Nothing, if it cannot be read.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(8).read_to_end(&mut bytes));
    bytes
}

fn digest(path: &Path) -> Option<Artifact> {
    let mut digest = Sha256::new();
    let size = std::io::copy(&mut File::open(path).ok()?, &mut digest).ok()?;
    Some(Artifact { name: name_of(path), sha256: format!("{:x}", digest.finalize()), size })
}

/// Reports are published, so they name no folder of the user's.
fn name_of(path: &Path) -> String {
    let in_home = std::env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    if is_in_system(path) { path.display().to_string() } else { label(in_home.as_deref().unwrap_or(path)) }
}
