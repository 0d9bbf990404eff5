//! Compares two folders: the same names must hold the same bytes, with the same permissions. Links are not followed.

use super::containers::{compare_bytes, compare_namesakes};
use super::{formats::oci, input::read};
use crate::sorting;
use anyhow::{Context, Result};
use moth_report::comparison::{Action, Change, Comparison, Kind};
use moth_report::wording::name_of;
use moth_report::{Artifact, Verdict};
use rustix::fs::{FileType, lgetxattr, major, minor};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::os::unix::{ffi::OsStrExt, fs::MetadataExt};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(PartialEq)]
enum Type {
    File,
    Folder,
    Link(PathBuf),
    /// A device, pipe or socket, which has no bytes of its own and is never opened.
    Special(String),
}

struct Entry {
    kind: Type,
    permissions: String,
}

impl Type {
    fn of(path: &Path, metadata: &Metadata) -> Result<Type> {
        let device = |kind| Type::Special(format!("{kind} {}:{}", major(metadata.rdev()), minor(metadata.rdev())));
        Ok(match FileType::from_raw_mode(metadata.mode()) {
            FileType::RegularFile => Type::File,
            FileType::Directory => Type::Folder,
            FileType::Symlink => Type::Link(path.read_link()?),
            FileType::CharacterDevice => device("character device"),
            FileType::BlockDevice => device("block device"),
            FileType::Fifo => Type::Special("pipe".to_owned()),
            FileType::Socket | FileType::Unknown => Type::Special("socket".to_owned()),
        })
    }

    fn describe(&self) -> String {
        match self {
            Type::File => "a file".to_owned(),
            Type::Folder => "a folder".to_owned(),
            Type::Link(target) => format!("a link to {}", name_of(target.as_os_str().as_bytes())),
            Type::Special(kind) => format!("a special file ({kind})"),
        }
    }
}

/// The mode, and for a file whatever else decides the rights that it runs with.
fn permissions(path: &Path, metadata: &Metadata) -> String {
    let mut words = format!("{:o}", metadata.mode() & 0o7777);
    if metadata.is_file() {
        for (bit, name, owner) in [(0o4000, "setuid", metadata.uid()), (0o2000, "setgid", metadata.gid())] {
            if metadata.mode() & bit != 0 {
                words += &format!(", {name} {owner}");
            }
        }
        let mut capabilities = [0; 64];
        if let Ok(size) = lgetxattr(path, "security.capability", &mut capabilities) {
            words += ", capabilities ";
            words.extend(capabilities[..size].iter().map(|byte| format!("{byte:02x}")));
        }
    }
    words
}

/// One folder, with the digests of the entries that have been visited. `docs/reports.md` defines them.
struct Tree<'a> {
    root: &'a Path,
    entries: BTreeMap<PathBuf, Entry>,
    contents: Sha256,
    permissions: Sha256,
    size: u64,
}

impl Tree<'_> {
    fn list(root: &Path) -> Result<Tree<'_>> {
        let mut entries = BTreeMap::new();
        for found in WalkDir::new(root).min_depth(1) {
            let found = found.with_context(|| format!("cannot read {}", root.display()))?;
            let (path, metadata) = (found.path(), found.metadata()?);
            let entry = Entry { kind: Type::of(path, &metadata)?, permissions: permissions(path, &metadata) };
            entries.insert(path.strip_prefix(root)?.to_owned(), entry);
        }
        Ok(Tree { root, entries, contents: Sha256::new(), permissions: Sha256::new(), size: 0 })
    }

    fn visited(root: &Path) -> Result<Tree<'_>> {
        let mut tree = Tree::list(root)?;
        for path in Vec::from_iter(tree.entries.keys().cloned()) {
            tree.visit(&path)?;
        }
        Ok(tree)
    }

    /// Adds an entry to the digests, and gives its bytes if it is a file.
    fn visit(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.entries.get(path) else { return Ok(None) };
        let bytes = (entry.kind == Type::File).then(|| read(&self.root.join(path))).transpose()?;
        let (letter, content) = match &entry.kind {
            Type::File => (b"f", bytes.as_deref().unwrap_or_default()),
            Type::Link(target) => (b"l", target.as_os_str().as_bytes()),
            Type::Folder => (b"d", &[][..]),
            Type::Special(kind) => {
                self.permissions.update(format!("{kind}, "));
                (b"s", &[][..])
            }
        };
        for part in [letter, path.as_os_str().as_bytes(), b"\0", &Sha256::digest(content)] {
            self.contents.update(part);
        }
        self.permissions.update(format!("{}\n", entry.permissions));
        self.size += bytes.as_ref().map_or(0, Vec::len) as u64;
        Ok(bytes)
    }

    fn into_artifact(self, name: &str) -> Artifact {
        let digest = Sha256::digest([self.contents.finalize(), self.permissions.finalize()].concat());
        Artifact { name: name.to_owned(), sha256: format!("{digest:x}"), size: self.size }
    }
}

/// The digest of a folder, as a comparison gives it.
pub fn artifact(name: &str, root: &Path) -> Result<Artifact> {
    Ok(Tree::visited(root)?.into_artifact(name))
}

/// The digest of a folder without its permissions, which is what reports and attestations of version 1 hold.
pub fn digest_of_contents(root: &Path) -> Result<String> {
    Ok(format!("{:x}", Tree::visited(root)?.contents.finalize()))
}

pub fn compare(a_name: &str, a: &Path, b_name: &str, b: &Path) -> Result<Comparison> {
    let (mut a, mut b) = (Tree::list(a)?, Tree::list(b)?);
    let paths = Vec::from_iter(sorting::union(a.entries.keys(), b.entries.keys()).into_iter().cloned());
    let mut found = Comparison::default();
    let mut unread = false;
    for path in paths {
        let name = name_of(path.as_os_str().as_bytes());
        match (a.visit(&path)?, b.visit(&path)?) {
            (Some(old), Some(new)) if old == new => found.equal_files += 1,
            (Some(old), Some(new)) => found.files.push(compare_namesakes(&name, &old, &new)),
            _ => {}
        }
        let (action, detail) = match (a.entries.get(&path), b.entries.get(&path)) {
            (Some(old), Some(new)) if old.kind != new.kind => {
                (Action::Changed, format!("{} became {}", old.kind.describe(), new.kind.describe()))
            }
            (Some(old), Some(new)) if old.permissions != new.permissions => {
                (Action::Changed, format!("permissions {} became {}", old.permissions, new.permissions))
            }
            (Some(Entry { kind: Type::Special(_), .. }), Some(_)) => {
                found.notes.push(format!("{name} is a special file in both, and was not read"));
                unread = true;
                continue;
            }
            (Some(old), None) => (Action::Removed, format!("{} only in A", old.kind.describe())),
            (None, Some(new)) => (Action::Added, format!("{} only in B", new.kind.describe())),
            _ => continue,
        };
        found.changes.push(Change::new(Kind::File, action, name, detail));
    }
    found.files.extend(compare_image_blobs(&a, &b)?);
    sorting::sort_by_key(&mut found.files, Comparison::rank);
    sorting::sort_by_key(&mut found.changes, |change| change.action);
    found.verdict = match (found.changes.is_empty() && found.files.is_empty(), unread) {
        (false, _) => Verdict::Different,
        (true, true) => Verdict::Unknown,
        (true, false) => Verdict::Same,
    };
    Ok(Comparison { a: a.into_artifact(a_name), b: b.into_artifact(b_name), ..found })
}

/// In a container image a blob that changes gets another name, so those that only one side has are paired by role.
fn compare_image_blobs(a: &Tree, b: &Tree) -> Result<Vec<Comparison>> {
    let own_blobs = |tree: &Tree, other: &Tree| {
        let is_file = |name: &str| tree.entries.get(Path::new(name)).is_some_and(|entry| entry.kind == Type::File);
        let roles = oci::roles(|name| is_file(name).then(|| read(&tree.root.join(name)).ok())?);
        let own = roles.into_iter().filter(|(name, _)| is_file(name) && !other.entries.contains_key(Path::new(name)));
        let mut blobs = BTreeMap::new();
        blobs.extend(own.map(|(name, role)| (role, tree.root.join(name))));
        blobs
    };
    let (old, new) = (own_blobs(a, b), own_blobs(b, a));
    let mut files = Vec::new();
    for (role, old, new) in old.iter().filter_map(|(role, old)| Some((role, old, new.get(role)?))) {
        files.push(compare_bytes(role, &read(old)?, role, &read(new)?));
    }
    files.retain(|file| file.verdict != Verdict::Same);
    Ok(files)
}
