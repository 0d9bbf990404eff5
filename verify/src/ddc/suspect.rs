//! The compiler under suspicion, and how to know it again: a build that uses it proves nothing about it.

use crate::isolate::base::first_bytes;
use crate::isolate::folders::Temporary;
use crate::isolate::product::Product;
use crate::isolate::programs::is_executable;
use crate::isolate::source::binaries::is_compiled;
use anyhow::{Context, Result, ensure};
use moth_report::Artifact;
use moth_report::wording::label;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

pub struct Suspect {
    pub(super) name: String,
    pub(super) product: Product,
    /// The digests of its code, by size: the one file, or a folder's programs and libraries.
    code: BTreeMap<u64, BTreeSet<String>>,
}

impl Suspect {
    /// Takes a copy, so that what is judged cannot change during the audit.
    pub(super) fn read(path: &Path, store: &Temporary) -> Result<Suspect> {
        let product = Product::keep(path, store).context("the suspect")?;
        ensure!(product.size() > 0, "the suspect {} is empty", path.display());
        let mut code: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for entry in WalkDir::new(&product.path) {
            let entry = entry?;
            let is_code = || entry.depth() == 0 || is_compiled(&first_bytes(entry.path()));
            if entry.file_type().is_file() && (is_code() || is_executable(entry.path())) {
                let file = Artifact::of("", &fs::read(entry.path())?);
                code.entry(file.size).or_default().insert(file.sha256);
            }
        }
        Ok(Suspect { name: label(path), product, code })
    }

    pub(super) fn holds(&self, bytes: &[u8]) -> bool {
        self.code.get(&(bytes.len() as u64)).is_some_and(|digests| digests.contains(&Artifact::of("", bytes).sha256))
    }

    pub(super) fn holds_file(&self, path: &Path) -> bool {
        let has_size =
            path.metadata().is_ok_and(|metadata| metadata.is_file() && self.code.contains_key(&metadata.len()));
        has_size && fs::read(path).is_ok_and(|bytes| self.holds(&bytes))
    }
}
