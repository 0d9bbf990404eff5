//! Compares two folders: the same names must hold the same bytes. Links are compared, not followed.

use super::{file::compare_bytes, input::read};
use crate::artifact::{Artifact, Verdict};
use crate::comparison::{Action, Change, Comparison, Kind};
use crate::wording::plural;
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(PartialEq)]
enum Entry {
    File,
    Folder,
    Link(PathBuf),
    /// A device, pipe or socket, which has no bytes of its own and is never opened.
    Special,
}

impl Entry {
    fn describe(&self) -> String {
        match self {
            Entry::File => "a file".to_owned(),
            Entry::Folder => "a folder".to_owned(),
            Entry::Link(target) => format!("a link to {}", target.display()),
            Entry::Special => "a special file".to_owned(),
        }
    }
}

/// One folder, with the digest of the entries that have been visited.
struct Tree<'a> {
    root: &'a Path,
    entries: BTreeMap<PathBuf, (Entry, u32)>,
    digest: Sha256,
    size: u64,
}

impl Tree<'_> {
    fn list(root: &Path) -> Result<Tree<'_>> {
        let mut entries = BTreeMap::new();
        for found in WalkDir::new(root).min_depth(1) {
            let found = found.with_context(|| format!("cannot read {}", root.display()))?;
            let entry = match found.file_type() {
                kind if kind.is_file() => Entry::File,
                kind if kind.is_dir() => Entry::Folder,
                kind if kind.is_symlink() => Entry::Link(found.path().read_link()?),
                _ => Entry::Special,
            };
            let mode = found.metadata()?.permissions().mode() & 0o7777;
            entries.insert(found.path().strip_prefix(root)?.to_owned(), (entry, mode));
        }
        Ok(Tree { root, entries, digest: Sha256::new(), size: 0 })
    }

    /// Adds an entry to the digest, and gives its bytes if it is a file.
    fn visit(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some((entry, _)) = self.entries.get(path) else { return Ok(None) };
        let bytes = (*entry == Entry::File).then(|| read(&self.root.join(path))).transpose()?;
        let (letter, content) = match entry {
            Entry::File => (b"f", bytes.as_deref().unwrap_or_default()),
            Entry::Link(target) => (b"l", target.as_os_str().as_bytes()),
            Entry::Folder => (b"d", &[][..]),
            Entry::Special => (b"s", &[][..]),
        };
        for part in [letter, path.as_os_str().as_bytes(), b"\0", &Sha256::digest(content)] {
            self.digest.update(part);
        }
        self.size += bytes.as_ref().map_or(0, Vec::len) as u64;
        Ok(bytes)
    }

    fn into_artifact(self, name: &str) -> Artifact {
        Artifact { name: name.to_owned(), sha256: format!("{:x}", self.digest.finalize()), size: self.size }
    }
}

/// The digest of a folder, as a comparison gives it.
pub fn artifact(name: &str, root: &Path) -> Result<Artifact> {
    let mut tree = Tree::list(root)?;
    for path in Vec::from_iter(tree.entries.keys().cloned()) {
        tree.visit(&path)?;
    }
    Ok(tree.into_artifact(name))
}

pub fn compare(a_name: &str, a: &Path, b_name: &str, b: &Path) -> Result<Comparison> {
    let (mut a, mut b) = (Tree::list(a)?, Tree::list(b)?);
    let paths: BTreeSet<PathBuf> = a.entries.keys().chain(b.entries.keys()).cloned().collect();
    let mut found = Comparison::default();
    let (mut unread, mut other_modes) = (false, Vec::new());
    for path in paths {
        let name = path.to_string_lossy().into_owned();
        match (a.visit(&path)?, b.visit(&path)?) {
            (Some(old), Some(new)) if old == new => found.equal_files += 1,
            (Some(old), Some(new)) => found.files.push(compare_bytes(&name, &old, &name, &new)),
            _ => {}
        }
        let (action, detail) = match (a.entries.get(&path), b.entries.get(&path)) {
            (Some((Entry::Special, _)), Some((Entry::Special, _))) => {
                found.notes.push(format!("{name} is a special file in both, and was not read"));
                unread = true;
                continue;
            }
            (Some((old, old_mode)), Some((new, new_mode))) if old == new => {
                other_modes.extend((old_mode != new_mode).then(|| format!("{name} ({old_mode:o}, {new_mode:o})")));
                continue;
            }
            (Some((old, _)), Some((new, _))) => {
                (Action::Changed, format!("{} became {}", old.describe(), new.describe()))
            }
            (Some((old, _)), None) => (Action::Removed, format!("{} only in A", old.describe())),
            (None, Some((new, _))) => (Action::Added, format!("{} only in B", new.describe())),
            (None, None) => continue,
        };
        found.changes.push(Change::new(Kind::File, action, name, detail));
    }
    if let Some(first) = other_modes.first() {
        let count = plural(other_modes.len(), "name");
        found.notes.push(format!("permissions, which the verdict ignores, differ for {count}, first {first}"));
    }
    found.verdict = match (found.changes.is_empty() && found.files.is_empty(), unread) {
        (false, _) => Verdict::Different,
        (true, true) => Verdict::Unknown,
        (true, false) => Verdict::Same,
    };
    Ok(Comparison { a: a.into_artifact(a_name), b: b.into_artifact(b_name), ..found })
}
