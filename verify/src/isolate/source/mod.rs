//! A source tree, read once, so that every build gets the very bytes that its digest names.

pub mod binaries;
mod git;
pub mod moth;
mod tarball;

pub use git::redirects_git;

use anyhow::{Context, Result, ensure};
use moth_report::Artifact;
use sha2::{Digest, Sha256};
use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// Left out of a source that git does not describe.
const PRODUCT_FOLDERS: [&str; 2] = ["target", "build"];

#[derive(Clone)]
enum Content {
    File { bytes: Vec<u8>, executable: bool },
    Link(PathBuf),
    Folder,
}

pub struct Source {
    /// The real path of the folder or the tarball.
    pub origin: PathBuf,
    /// Whether git chose the files, so that untracked ones are missing.
    pub from_git: bool,
    /// A sentence for each kind of file that is not as a user might expect: left out, or taken in.
    pub notes: Vec<String>,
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
        let mut notes = Vec::new();
        let tracked = git::tracked_files(&folder, exclude, &mut notes)?;
        let from_git = tracked.is_some();
        let mut paths = tracked.map_or_else(|| all_files(&folder, exclude, &mut notes), Ok)?;
        paths.sort();
        paths.dedup();
        let (mut entries, mut missing) = (Vec::new(), Vec::new());
        for path in paths {
            match read_entry(&folder, &path).with_context(|| format!("cannot read {}", path.display()))? {
                Some(content) => entries.push((path, content)),
                None => missing.push(path),
            }
        }
        notes.extend(note_on("Left out of the source, as deleted or no ordinary file", &missing));
        Ok(Source { origin: folder, from_git, notes, entries })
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

/// A sentence that names the first few of these paths, if there are any.
fn note_on(what: &str, paths: &[PathBuf]) -> Option<String> {
    const NAMED: usize = 5;
    let more = (paths.len() > NAMED).then(|| format!("{} more", paths.len() - NAMED));
    let names = paths.iter().take(NAMED).map(|path| path.display().to_string()).chain(more);
    (!paths.is_empty()).then(|| format!("{what}: {}.", moth_report::wording::in_words(names)))
}

fn all_files(folder: &Path, exclude: &[PathBuf], notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let products = PRODUCT_FOLDERS.iter().map(PathBuf::from).filter(|name| folder.join(name).is_dir());
    let products: Vec<_> = products.collect();
    notes.extend(note_on("Left out of the source, as the usual place for products", &products));
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let path = relative(entry.path());
        !products.contains(&path) && entry.file_name() != ".git" && !is_listed(&path, exclude)
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted);
    entries.map(|entry| Ok(relative(entry?.path()))).collect()
}

/// Nothing for a tracked file that was deleted, and for a socket, FIFO or device.
fn read_entry(folder: &Path, path: &Path) -> Result<Option<Content>> {
    let path = folder.join(path);
    let metadata = match fs::symlink_metadata(&path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    // git may track a file in a folder that has since become a link.
    let parent = path.parent().unwrap_or(folder);
    ensure!(parent.canonicalize()?.starts_with(folder), "a link above it leads out of the source");
    Ok(if metadata.is_symlink() {
        Some(Content::Link(fs::read_link(path)?))
    } else if metadata.is_file() {
        Some(Content::File { bytes: fs::read(path)?, executable: metadata.permissions().mode() & 0o100 != 0 })
    } else {
        metadata.is_dir().then_some(Content::Folder)
    })
}
