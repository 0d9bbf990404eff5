//! What a build made: a file or a folder, kept where no step can change it, and known by its digest.

use super::folders::{Temporary, copy};
use anyhow::Result;
use moth_diff::{Comparison, artifact_at, compare_paths, read};
use moth_report::Artifact;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Product {
    pub path: PathBuf,
    digest: Artifact,
    _folder: Arc<Temporary>,
}

impl PartialEq for Product {
    fn eq(&self, other: &Product) -> bool {
        self.digest.sha256 == other.digest.sha256 && self.is_folder() == other.is_folder()
    }
}

impl Product {
    /// Copies a file or a folder to a new place inside `store`.
    pub fn keep(original: &Path, store: &Temporary) -> Result<Product> {
        let folder = store.subfolder()?;
        let path = folder.path().join("product");
        // A suspect may come through a pipe.
        if original.is_dir() {
            copy(&original.canonicalize()?, &path)?
        } else {
            std::fs::write(&path, read(original)?)?
        }
        Ok(Product { digest: artifact_at("", &path)?, path, _folder: Arc::new(folder) })
    }

    pub fn is_folder(&self) -> bool {
        self.path.is_dir()
    }

    pub fn size(&self) -> u64 {
        self.digest.size
    }

    pub fn artifact(&self, name: &str) -> Artifact {
        Artifact { name: name.to_owned(), ..self.digest.clone() }
    }

    /// The bytes of the file or, in a folder, of the one at `entry`.
    pub fn bytes(&self, entry: Option<&Path>) -> Vec<u8> {
        read(&entry.filter(|_| self.is_folder()).map_or(self.path.clone(), |it| self.path.join(it))).unwrap_or_default()
    }

    pub fn compare(&self, name: &str, other: &Product, other_name: &str) -> Result<Comparison> {
        compare_paths(name, &self.path, other_name, &other.path)
    }
}
