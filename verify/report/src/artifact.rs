//! What every command deals in: files known by their digests, and a verdict on them.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Different,
    #[default]
    Unknown,
}

impl Verdict {
    /// The exit status, as with `cmp`.
    pub fn status(self) -> u8 {
        match self {
            Verdict::Same => 0,
            Verdict::Different => 1,
            Verdict::Unknown => 2,
        }
    }
}

/// A file or a folder, known by its digest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub name: String,
    pub sha256: String,
    pub size: u64,
}

impl Artifact {
    pub fn of(name: &str, bytes: &[u8]) -> Artifact {
        Artifact { name: name.to_owned(), sha256: format!("{:x}", Sha256::digest(bytes)), size: bytes.len() as u64 }
    }
}
