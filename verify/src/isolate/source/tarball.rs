//! A source that is a tarball with a known digest. It is read in memory, so no member can lead a write astray.

use super::{Content, Source, inner_path, is_listed};
use anyhow::{Context, Result, bail, ensure};
use moth_diff::{decompress, read};
use moth_report::Artifact;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use tar::{Archive, EntryType};

impl Source {
    /// If all members lie in one folder, as is usual, that folder is the source.
    pub fn unpack(tarball: &Path, sha256: &str, exclude: &[PathBuf]) -> Result<Source> {
        let (bytes, name) = (read(tarball)?, tarball.display());
        let found = Artifact::of("", &bytes).sha256;
        ensure!(found.eq_ignore_ascii_case(sha256), "{name} has the SHA-256 {found}, and not the one that is pinned");
        let members = decompress(&bytes).and_then(|tar| members(&tar));
        let members = members.with_context(|| format!("cannot read {name} as a tarball"))?;
        let first = members.keys().next().and_then(|path| path.iter().next()).map(PathBuf::from);
        let holds_all = |top: &PathBuf| {
            members.keys().all(|path| path.starts_with(top)) && matches!(members.get(top), None | Some(Content::Folder))
        };
        let top = first.filter(holds_all).unwrap_or_default();
        let inner = |(path, content): (PathBuf, _)| Some((inner_path(path.strip_prefix(&top).ok()?)?, content));
        let entries = members.into_iter().filter_map(inner).filter(|(path, _)| !is_listed(path, exclude)).collect();
        let notes = vec![format!(
            "The source is the tarball {}, with the SHA-256 {found}.",
            moth_report::wording::label(tarball)
        )];
        Ok(Source { origin: tarball.canonicalize()?, from_git: false, notes, entries })
    }
}

/// A later member takes the place of an earlier one with its name, as with `tar`.
fn members(tar: &[u8]) -> Result<BTreeMap<PathBuf, Content>> {
    let mut members = BTreeMap::new();
    for member in Archive::new(tar).entries()? {
        let mut member = member?;
        let (name, kind) = (member.path()?.into_owned(), member.header().entry_type());
        if kind == EntryType::XGlobalHeader || name.components().all(|part| part == Component::CurDir) {
            continue;
        }
        let path = inner_path(&name).with_context(|| format!("{} would lie outside the source", name.display()))?;
        let target = member.link_name()?.unwrap_or_default().into_owned();
        let content = match kind {
            EntryType::Regular | EntryType::Continuous => {
                let mut bytes = Vec::new();
                member.read_to_end(&mut bytes)?;
                Content::File { bytes, executable: member.header().mode()? & 0o100 != 0 }
            }
            EntryType::Directory => Content::Folder,
            EntryType::Symlink => Content::Link(target),
            EntryType::Link => inner_path(&target)
                .and_then(|target| members.get(&target).cloned())
                .with_context(|| format!("{} is a link to no earlier member", name.display()))?,
            _ => bail!("{} is no file, folder or link", name.display()),
        };
        members.insert(path, content);
    }
    for path in members.keys() {
        let in_folders =
            path.ancestors().skip(1).all(|above| matches!(members.get(above), None | Some(Content::Folder)));
        ensure!(in_folders, "{} lies inside a link or a file", path.display());
    }
    ensure!(!members.is_empty(), "it is empty");
    Ok(members)
}
