//! What a step did: the programs that it ran, who started each, and the files that they read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// These say how the machine is, and hold no stored bytes.
const KERNEL_FOLDERS: [&str; 2] = ["/proc", "/sys"];

/// An index into [`Record::runs`].
pub type RunId = usize;

/// A file's device and inode, which stay the same when it is renamed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(u64, u64);

impl FileId {
    pub fn of(metadata: &Metadata) -> FileId {
        FileId(metadata.dev(), metadata.ino())
    }
}

#[derive(Default)]
pub struct Record {
    /// Every program that was started, in order.
    pub runs: Vec<Run>,
    /// The files that were read or run, and were there before the step. Those that it wrote afresh are not here.
    pub files: BTreeMap<FileId, Opened>,
    /// The files that the step created or emptied.
    pub made: BTreeSet<FileId>,
    pub used_network: bool,
    /// A program ran that the supervisor's clock does not reach.
    pub saw_real_clock: bool,
    /// What could not be seen, as the end of a sentence.
    pub gaps: BTreeSet<String>,
}

pub struct Run {
    /// The program that started this one, or that it replaced.
    pub parent: Option<RunId>,
    /// The absolute path by which it was called, with no link followed.
    pub called: PathBuf,
    /// The machine code, unless the step made it. For a script, that is its interpreter.
    pub program: Option<FileId>,
    /// The script that it runs, unless the step made it.
    pub script: Option<FileId>,
    /// The real path of what was called, whoever made it: the script if it is one, or else the program.
    pub path: PathBuf,
}

pub struct Opened {
    /// As the step sees it, with all links followed.
    pub path: PathBuf,
    pub size: u64,
    /// When its bytes, name or permissions last changed.
    pub changed: SystemTime,
    /// The programs that opened it. One that was only run has none.
    pub readers: BTreeSet<RunId>,
}

impl Opened {
    pub(super) fn new(path: PathBuf, metadata: &Metadata) -> Opened {
        let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Opened { path, size: metadata.len(), changed: SystemTime::UNIX_EPOCH + changed, readers: BTreeSet::new() }
    }

    /// Whether it is a stored file of the machine, and not in one of the step's `own` folders.
    pub fn is_outside(&self, own: &[&Path]) -> bool {
        let mut folders = own.iter().copied().chain(KERNEL_FOLDERS.iter().map(Path::new));
        !folders.any(|folder| self.path.starts_with(folder))
    }
}

impl Record {
    pub fn files_outside<'a>(&'a self, own: &'a [&Path]) -> impl Iterator<Item = &'a Opened> {
        self.files.values().filter(|file| file.is_outside(own))
    }

    /// The files that were run, as programs or as scripts.
    pub fn programs(&self) -> BTreeSet<FileId> {
        self.runs.iter().flat_map(|run| [run.program, run.script]).flatten().collect()
    }
}
