//! Reads a file whole, up to the limit.

use anyhow::{Context, Result, ensure};
use std::{fs::File, io::Read, path::Path};

const LARGEST_FILE: u64 = 2 << 30;

/// A file's bytes, unless there are too many to compare.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE {
            bytes.try_reserve_exact(size as usize)?;
            file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        }
        ensure!(size.max(bytes.len() as u64) <= LARGEST_FILE, "it is larger than the limit of 2 GiB");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
