//! The digest of Moth's own source, as `bootstrap.sh` prints it: that of what `sha256sum` says of each file.

use super::Source;
use anyhow::Result;
use moth_report::Artifact;
use sha2::{Digest, Sha256};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// All that the seed root reads, in the order in which `bootstrap.sh` takes it.
const THE_SOURCE: [&str; 7] = ["seed", "std", "stage1", "stage2", "cc", "userland", "bootstrap.sh"];

/// What only the Rust root reads.
const RUST_ROOT: [&str; 3] = ["Cargo.lock", "Cargo.toml", "stage0"];

pub const LANDMARK: &str = "stage1/main.moth";

impl Source {
    /// The digests of "the source" and, if it is there, of the Rust root's.
    pub fn artifacts_of_moth(&self) -> Vec<Artifact> {
        artifacts(&self.files().collect::<Vec<_>>())
    }
}

/// The same, of the files as `bootstrap.sh` finds them: on the disk, whatever git tracks.
pub fn artifacts_on_disk(folder: &Path) -> Result<Vec<Artifact>> {
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for part in THE_SOURCE.iter().chain(&RUST_ROOT).map(|part| folder.join(part)).filter(|part| part.exists()) {
        let entries = WalkDir::new(part).follow_links(true).into_iter().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            files.push((entry.path().strip_prefix(folder)?.to_owned(), moth_diff::read(entry.path())?));
        }
    }
    Ok(artifacts(&files.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())).collect::<Vec<_>>()))
}

fn artifacts(files: &[(&Path, &[u8])]) -> Vec<Artifact> {
    let has_rust = files.iter().any(|(path, _)| path.starts_with("stage0"));
    let rust = has_rust.then(|| artifact("the Rust root's source", &RUST_ROOT, files));
    [artifact("the source", &THE_SOURCE, files)].into_iter().chain(rust).collect()
}

fn artifact(name: &str, parts: &[&str], files: &[(&Path, &[u8])]) -> Artifact {
    let is_hidden = |path: &Path| path.iter().any(|name| name.as_bytes().starts_with(b"."));
    let (mut digest, mut size) = (Sha256::new(), 0);
    for part in parts {
        let mut inside: Vec<_> = files.iter().filter(|(path, _)| path.starts_with(part) && !is_hidden(path)).collect();
        inside.sort_by_cached_key(|(path, _)| subfolders_first(path));
        for (path, bytes) in inside {
            digest.update(format!("{:x}  ", Sha256::digest(bytes)));
            digest.update([path.as_os_str().as_bytes(), b"\n"].concat());
            size += bytes.len() as u64;
        }
    }
    Artifact { name: name.to_owned(), sha256: format!("{:x}", digest.finalize()), size }
}

/// A key to sort by: each name on the path, after whether it is the file's own.
fn subfolders_first(path: &Path) -> Vec<(bool, &std::ffi::OsStr)> {
    let depth = path.iter().count();
    path.iter().enumerate().map(|(index, name)| (index + 1 == depth, name)).collect()
}
