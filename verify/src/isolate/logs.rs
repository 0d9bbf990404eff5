//! A folder with the output of every step. It outlives the run.

use super::progress;
use anyhow::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

const QUOTED_LINES: usize = 8;
const QUOTED_LINE_LENGTH: usize = 300;
const SEARCHED_BYTES: u64 = 1 << 16;

pub struct Logs {
    folder: PathBuf,
    count: AtomicUsize,
}

pub struct Log {
    pub file: File,
    path: PathBuf,
}

impl Logs {
    pub fn new(folder: Option<&Path>) -> Result<Logs> {
        let private = Permissions::from_mode(0o700);
        let folder = match folder {
            Some(folder) => folder.to_owned(),
            None => tempfile::Builder::new().prefix("moth-verify-logs-").permissions(private).tempdir()?.keep(),
        };
        fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        progress(&format!("logs are kept in {}", folder.display()));
        Ok(Logs { folder, count: AtomicUsize::new(0) })
    }

    pub fn create(&self, label: &str) -> Result<Log> {
        let number = self.count.fetch_add(1, Ordering::Relaxed) + 1;
        let words: Vec<_> = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let path = self.folder.join(format!("{number:02}-{:.80}.log", words.join("-")));
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Log { file, path })
    }
}

impl Log {
    /// The last lines, each after a line break, for the end of a message.
    pub fn end(&self) -> Result<String> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SEARCHED_BYTES)))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.lines().rev().take(QUOTED_LINES).collect();
        Ok(lines.iter().rev().map(|line| format!("\n{line:.QUOTED_LINE_LENGTH$}")).collect())
    }
}
