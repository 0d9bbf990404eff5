//! Notices a build that uses compiled code which was already in the source.
//!
//! After a build by hand, `make` in a copy only links the old objects again. Every copy then gives the same result,
//! and that says nothing about the compiler's part.

use crate::isolate::base::first_bytes;
use crate::isolate::programs::{is_executable, is_in_system};
use crate::isolate::source::Source;
use crate::isolate::source::binaries::is_compiled;
use crate::isolate::supervisor::{FileId, Opened, Record};
use anyhow::{Result, bail};
use moth_report::wording::in_words;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const NAMED_FILES: usize = 5;

/// The compiled files of one copy of the source, with their paths in it.
pub struct Leftovers<'a> {
    files: BTreeMap<FileId, &'a Path>,
    source: &'a Source,
    allowed: &'a [PathBuf],
}

impl<'a> Leftovers<'a> {
    pub fn find(source: &'a Source, allowed: &'a [PathBuf], copy: &Path) -> Result<Leftovers<'a>> {
        let identify = |path| Ok((FileId::of(&copy.join(path).metadata()?), path));
        let files = source.compiled_files(allowed).into_iter().map(identify).collect::<Result<_>>()?;
        Ok(Leftovers { files, source, allowed })
    }

    /// With no record, any of them may have been used.
    pub fn refuse_use(&self, record: Option<&Record>, artifact: &Path) -> Result<()> {
        let (used, verb) = match record {
            Some(record) => (self.used(record, artifact), "used"),
            None => (self.files.values().map(|path| path.to_path_buf()).collect(), "may have used"),
        };
        if used.is_empty() {
            return Ok(());
        }
        let more = (used.len() > NAMED_FILES).then(|| format!("{} more", used.len() - NAMED_FILES));
        bail!(
            "it {verb} {}, compiled code that was already in the source, so equal results would show nothing; clean \
             the source or, to trust a file knowingly, name it with --binary-input",
            in_words(used.iter().take(NAMED_FILES).map(|path| path.display().to_string()).chain(more))
        )
    }

    fn used(&self, record: &Record, artifact: &Path) -> BTreeSet<PathBuf> {
        // git reads every file to see whether it has changed.
        let is_git = |&reader: &usize| record.runs[reader].path.ends_with("git");
        let is_used = |file: &Opened| file.readers.is_empty() || !file.readers.iter().all(is_git);
        let read = record.files.iter().filter(|(_, file)| is_used(file));
        // A file can become the artifact by a new name alone.
        let delivered = WalkDir::new(artifact).into_iter().flatten().flat_map(|entry| entry.metadata());
        let delivered = delivered.map(|metadata| FileId::of(&metadata)).filter(|id| !record.made.contains(id));
        let in_copy = read.clone().map(|(id, _)| *id).chain(delivered).filter_map(|id| self.files.get(&id).copied());
        // A configured build tree may name its objects by their absolute paths, or keep them behind a link.
        let links = self.source.outer_links().filter(|(_, end)| !is_in_system(end));
        let places: Vec<_> = links.chain([(Path::new(""), self.source.origin.clone())]).collect();
        let elsewhere = read.filter_map(|(_, file)| {
            let (name, rest) = places.iter().find_map(|(name, end)| Some((name, file.path.strip_prefix(end).ok()?)))?;
            let inner: PathBuf = name.iter().chain(rest).collect();
            let is_allowed = self.allowed.iter().any(|listed| inner.starts_with(listed));
            (!is_allowed && is_compiled(&first_bytes(&file.path)) && !is_executable(&file.path)).then_some(inner)
        });
        in_copy.map(Path::to_owned).chain(elsewhere).collect()
    }
}
