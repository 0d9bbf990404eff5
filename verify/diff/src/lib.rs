//! Compares two byte strings, files or folders. The verdict comes from the bytes; all the rest only explains it.
//!
//! Each layer uses only those above it:
//!
//! ```text
//! bytes, text, sorting    numbers, strings and order
//! sequence                the matching of two sequences
//! arch                    all that differs between x86-64, AArch64 and RISC-V
//! image                   a file as pieces (functions, objects, tables), which hold every byte once
//! items                   cuts a piece into instructions, strings or entries, and lifts the addresses out of them
//! unwind                  what the unwind table says of each function
//! elf, go_object          read a file into an image
//! matching                pairs the pieces, aligns their items, and so maps addresses from one file to the other
//! explain                 checks every reference against that map, and reports what is left
//! file                    compares two programs, or two runs of bytes
//! formats                 reads archives and compressed streams
//! containers              pairs their members, and goes down to the files in them
//! folder                  compares two folders
//! ```

mod arch;
mod both;
mod bytes;
mod containers;
mod elf;
mod explain;
mod file;
mod folder;
mod formats;
mod go_object;
mod image;
mod input;
mod items;
mod matching;
mod sequence;
mod sorting;
#[cfg(test)]
mod tests;
mod text;
mod unwind;

use anyhow::{Context, Result, bail};
pub use containers::compare_bytes;
pub use folder::digest_of_contents;
pub use formats::stream::decompress;
pub use input::read;
use moth_report::Artifact;
pub use moth_report::comparison::*;
use std::{os::unix::fs::MetadataExt, path::Path};

/// Compares two files or two folders. An error means that one of them could not be read.
pub fn compare_paths(a_name: &str, a: &Path, b_name: &str, b: &Path) -> Result<Comparison> {
    let metadata = |path: &Path| path.metadata().with_context(|| format!("cannot read {}", path.display()));
    let (left, right) = (metadata(a)?, metadata(b)?);
    let with_itself = (left.dev(), left.ino()) == (right.dev(), right.ino());
    let mut found = match (left.is_dir(), right.is_dir()) {
        (false, false) => compare_bytes(a_name, &read(a)?, b_name, &read(b)?),
        (true, true) => folder::compare(a_name, a, b_name, b)?,
        (true, false) => bail!("{} is a folder, but {} is a file", a.display(), b.display()),
        (false, true) => bail!("{} is a file, but {} is a folder", a.display(), b.display()),
    };
    found.notes.extend(with_itself.then(|| "A and B are one and the same file, so this shows nothing".to_owned()));
    Ok(Comparison { with_itself, ..found })
}

/// The digest of a file or a folder, as comparisons give it.
pub fn artifact_at(name: &str, path: &Path) -> Result<Artifact> {
    if path.is_dir() { folder::artifact(name, path) } else { Ok(Artifact::of(name, &read(path)?)) }
}
