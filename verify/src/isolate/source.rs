//! A source tree, read once, so that every build gets the very bytes that its digest names.

use crate::report::Artifact;
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// Left out of a source that git does not describe.
const PRODUCT_FOLDERS: [&str; 2] = ["target", "build"];

/// Files that hold compiled code or could hide some: offset, signature, description.
const OPAQUE_FORMATS: [(usize, &[u8], &str); 10] = [
    (0, b"\x7fELF", "an ELF file"),
    (0, b"!<arch>\n", "an archive"),
    (0, b"!<thin>\n", "an archive"),
    (0, b"BC\xc0\xde", "LLVM bitcode"),
    (0, b"\x1f\x8b", "a gzip archive"),
    (4, b"1AY&SY", "a bzip2 archive"),
    (0, b"\xfd7zXZ\0", "an xz archive"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (0, b"PK\x03\x04", "a zip archive"),
    (256, b"\0ustar", "a tar archive"),
];

enum Content {
    File { bytes: Vec<u8>, executable: bool },
    Link(PathBuf),
    Folder,
}

pub struct Source {
    pub folder: PathBuf,
    /// Whether git chose the files, so that untracked ones are missing.
    pub from_git: bool,
    /// In order of their paths, which are relative to the folder.
    entries: Vec<(PathBuf, Content)>,
}

/// What a checkout decides, beyond the files' names and bytes.
#[derive(Clone, Copy)]
pub struct Checkout {
    pub modified: SystemTime,
    pub umask: u32,
    pub backwards: bool,
}

impl Default for Checkout {
    fn default() -> Checkout {
        let year_2000 = SystemTime::UNIX_EPOCH + Duration::from_secs(946_684_800);
        Checkout { modified: year_2000, umask: 0o022, backwards: false }
    }
}

impl Source {
    /// Reads git's tracked files as they are on disk or, outside git, all but the usual folders of products.
    pub fn read(folder: &Path, exclude: &[PathBuf]) -> Result<Source> {
        let folder = folder.canonicalize().with_context(|| format!("cannot read the source {}", folder.display()))?;
        ensure!(folder.is_dir(), "the source {} is not a folder", folder.display());
        let tracked = tracked_files(&folder);
        let from_git = !tracked.is_empty();
        let mut paths = if from_git { tracked } else { all_files(&folder, exclude)? };
        paths.retain(|path| !is_listed(path, exclude));
        paths.sort();
        paths.dedup();
        let mut entries = Vec::new();
        for path in paths {
            let content = read_entry(&folder.join(&path)).with_context(|| format!("cannot read {}", path.display()))?;
            entries.extend(content.map(|content| (path, content)));
        }
        Ok(Source { folder, from_git, entries })
    }

    /// The path and bytes of each regular file.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.entries.iter().filter_map(|(path, content)| match content {
            Content::File { bytes, .. } => Some((path.as_path(), bytes.as_slice())),
            _ => None,
        })
    }

    pub fn contains(&self, file: &str) -> bool {
        self.files().any(|(path, _)| path == Path::new(file))
    }

    /// One digest for the whole tree, as `docs/auditing.md` defines it.
    pub fn artifact(&self, name: &str) -> Artifact {
        let mut digest = Sha256::new();
        let mut size = 0;
        for (path, content) in &self.entries {
            let (kind, bytes) = match content {
                Content::File { bytes, executable: false } => ("file", bytes.as_slice()),
                Content::File { bytes, executable: true } => ("program", bytes.as_slice()),
                Content::Link(target) => ("link", target.as_os_str().as_bytes()),
                Content::Folder => continue,
            };
            digest.update(format!("{kind} {:x} ", Sha256::digest(bytes)));
            digest.update(path.as_os_str().as_bytes());
            digest.update([0]);
            size += bytes.len() as u64;
        }
        Artifact { name: name.to_owned(), sha256: format!("{:x}", digest.finalize()), size }
    }

    /// Refuses whatever a build could use in place of source: it would make every arm agree with the suspect.
    pub fn refuse_binaries(&self, allowed: &[PathBuf], suspect: Option<&[u8]>) -> Result<()> {
        for (path, content) in self.entries.iter().filter(|(path, _)| !is_listed(path, allowed)) {
            let what = match content {
                Content::File { bytes, .. } if suspect == Some(bytes) => Some("a copy of the suspect"),
                Content::File { bytes, .. } => opaque_format(bytes),
                Content::Link(target) if self.leads_outside(path, target) => Some("a link that leads out of it"),
                _ => None,
            };
            if let Some(what) = what {
                bail!(
                    "the source holds {what}, {}, which a build could use in place of source; remove it, or list \
                     it in the recipe's `exclude` or, to trust it knowingly, `binary_inputs`",
                    path.display()
                );
            }
        }
        Ok(())
    }

    fn leads_outside(&self, link: &Path, target: &Path) -> bool {
        let mut depth = link.components().count() as isize - 1;
        let climbs_out = target.components().any(|component| {
            depth += match component {
                Component::ParentDir => -1,
                Component::Normal(_) => 1,
                _ => 0,
            };
            depth < 0
        });
        let resolved = self.folder.join(link).canonicalize();
        target.is_absolute() || climbs_out || resolved.is_ok_and(|real| !real.starts_with(&self.folder))
    }

    /// Makes a fresh copy at `destination`.
    pub fn write(&self, destination: &Path, checkout: Checkout) -> Result<()> {
        let permissions = |mode: u32| Permissions::from_mode(mode & !checkout.umask);
        let mut entries: Vec<_> = self.entries.iter().collect();
        if checkout.backwards {
            entries.reverse();
        }
        // Links come last, so that nothing is written through one.
        entries.sort_by_key(|(_, content)| matches!(content, Content::Link(_)));
        fs::create_dir_all(destination)?;
        for (path, content) in entries {
            let path = destination.join(path);
            fs::create_dir_all(path.parent().unwrap_or(destination))?;
            match content {
                Content::File { bytes, executable } => {
                    let mut file = File::create_new(&path)?;
                    file.write_all(bytes)?;
                    file.set_permissions(permissions(if *executable { 0o777 } else { 0o666 }))?;
                    file.set_modified(checkout.modified)?;
                }
                Content::Link(target) => symlink(target, &path)?,
                Content::Folder => fs::create_dir_all(&path)?,
            }
        }
        for folder in WalkDir::new(destination).into_iter().filter_entry(|entry| entry.file_type().is_dir()) {
            let folder = File::open(folder?.path())?;
            folder.set_permissions(permissions(0o777))?;
            folder.set_modified(checkout.modified)?;
        }
        Ok(())
    }
}

/// The path without `.` parts, if it names something strictly inside the folder that it is relative to.
pub fn inner_path(path: &Path) -> Option<PathBuf> {
    let inner: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let is_plain = inner.components().all(|part| matches!(part, Component::Normal(_)));
    (is_plain && !inner.as_os_str().is_empty()).then_some(inner)
}

fn is_listed(path: &Path, list: &[PathBuf]) -> bool {
    list.iter().any(|listed| path.starts_with(listed))
}

fn opaque_format(bytes: &[u8]) -> Option<&'static str> {
    let has = |offset: usize, signature: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    OPAQUE_FORMATS.iter().find(|(offset, signature, _)| has(*offset, signature)).map(|format| format.2)
}

/// Empty where git is missing or tracks nothing in this folder.
fn tracked_files(folder: &Path) -> Vec<PathBuf> {
    // A repository's own settings may name a monitor program, which git would run.
    let arguments = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"];
    let Ok(listing) = Command::new("git").args(arguments).current_dir(folder).output() else { return Vec::new() };
    listing.stdout.split(|&byte| byte == 0).filter_map(|name| inner_path(Path::new(OsStr::from_bytes(name)))).collect()
}

fn all_files(folder: &Path, exclude: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let path = relative(entry.path());
        let holds_products = entry.path().is_dir() && PRODUCT_FOLDERS.iter().any(|name| path == Path::new(name));
        !holds_products && entry.file_name() != ".git" && !is_listed(&path, exclude)
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted);
    entries.map(|entry| Ok(relative(entry?.path()))).collect()
}

/// Nothing for a tracked file that was deleted, and for a socket, FIFO or device.
fn read_entry(path: &Path) -> std::io::Result<Option<Content>> {
    let metadata = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    Ok(if metadata.is_symlink() {
        Some(Content::Link(fs::read_link(path)?))
    } else if metadata.is_file() {
        Some(Content::File { bytes: fs::read(path)?, executable: metadata.permissions().mode() & 0o100 != 0 })
    } else {
        metadata.is_dir().then_some(Content::Folder)
    })
}
