//! Runs one step of a build: apart from the machine and from other steps, under a time limit, and watched.
//!
//! ```text
//! abilities  which of the parts below this kernel allows
//! launch     the processes that enter the namespaces, start the command, and end all that it leaves
//! view       the file system as the step sees it: the machine's files, with every change thrown away
//! filter     the seccomp program that picks the few system calls worth a stop
//! tracer     follows every process with ptrace, and fills the record
//! clock      the calendar time that the step sees
//! record     which programs ran, and which files they read
//! ```

mod abilities;
mod clock;
mod filter;
mod launch;
mod record;
mod tracee;
mod tracer;
mod view;

pub use abilities::Abilities;
pub use clock::Clock;
pub use record::{FileId, Opened, Record, Run, RunId};

use super::folders::{Temporary, remove};
use super::logs::Logs;
use anyhow::{Context, Result, bail, ensure};
use launch::Launch;
use nix::unistd::geteuid;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Seconds that one step may take, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: u64 = 1800;

/// Where every step finds its work folder. It is not under `TMPDIR`: a compiler may record where it was built.
const WORK: &str = "/tmp/moth-verify/work";

pub struct Supervisor {
    pub abilities: Abilities,
    /// The work folder, as steps see it.
    pub work: PathBuf,
    /// When the audit began. A file that is newer was made by it.
    pub began: SystemTime,
    folder: Temporary,
    logs: Logs,
}

/// The folders of one step. They are filled before it runs, and go with this value.
pub struct Bench {
    /// The real work folder.
    pub work: PathBuf,
    /// The real folder for the copy of the source, which is not made yet, and the path by which the step knows it.
    pub source: PathBuf,
    pub source_as_seen: PathBuf,
    /// Holds the step's `/tmp` and the mount point of its view.
    folder: Temporary,
    /// With no namespaces: the folders that had to be made at the very paths that the step sees.
    _in_place: Vec<Temporary>,
}

#[derive(Default)]
pub struct Step<'a> {
    pub label: String,
    /// A program and its arguments. It starts in the copy of the source.
    pub command: Vec<OsString>,
    pub environment: BTreeMap<OsString, OsString>,
    pub timeout: Duration,
    pub access: Access,
    /// Paths that the user named. They stay readable even if they lie in `/tmp`.
    pub needs: Vec<PathBuf>,
    pub guise: Guise,
    /// A program whose real path passes this test is killed before its first instruction.
    pub forbids: Option<&'a (dyn Fn(&Path) -> bool + Sync)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Access {
    /// The machine's files, and the network.
    Network,
    #[default]
    Files,
    /// For a program that may be hostile: the system's folders alone, and no privilege.
    System,
}

/// What the step is told about the machine, where that is not the truth.
#[derive(Clone, Default)]
pub struct Guise {
    /// Beyond 022.
    pub umask: u32,
    pub clock: Clock,
    /// The number of both the user and the group.
    pub user: Option<u32>,
    pub host: Option<&'static str>,
    /// The one processor to run on.
    pub processor: Option<usize>,
    pub fixed_addresses: bool,
    /// Paths of the machine, each with the real file or folder to show there.
    pub substitutes: Vec<(PathBuf, PathBuf)>,
}

pub struct Outcome {
    /// How the command failed, with the end of its log.
    pub failure: Option<String>,
    pub record: Record,
}

impl Supervisor {
    /// Steps really run in a new folder inside `parent`.
    pub fn new(parent: &Path, logs: Logs) -> Result<Supervisor> {
        let folder = Temporary::inside(parent)?;
        let (abilities, work) = (Abilities::default(), WORK.into());
        // The folder's time comes from the clock that stamps files, which lags behind the precise one.
        let began = folder.path().metadata()?.modified()?;
        let mut supervisor = Supervisor { abilities, work, began, folder, logs };
        supervisor.abilities = Abilities::find(&supervisor)?;
        if !supervisor.abilities.namespaces {
            supervisor.work = folder_of_user()?.canonicalize()?.join("work");
        }
        Ok(supervisor)
    }

    /// A place for what must outlive a step. No step can see it.
    pub fn store(&self) -> &Temporary {
        &self.folder
    }

    /// Makes the folders of a step that sees the source at the absolute path `source`.
    ///
    /// With no namespaces there is one work folder for all audits, so this waits for its turn.
    pub fn bench(&self, source: &Path) -> Result<Bench> {
        let mut bench = self.private_bench(source)?;
        if !self.abilities.namespaces {
            let lock = File::create(self.work.with_file_name("lock"))?;
            lock.lock()?;
            if self.work.exists() {
                remove(&self.work).with_context(|| format!("cannot remove {}", self.work.display()))?;
            }
            let work = Temporary::at(&self.work, Some(lock))?;
            if !source.starts_with(&self.work) {
                let new = source.ancestors().take_while(|folder| folder.symlink_metadata().is_err()).last();
                let problem = || format!("{} exists, and with no namespaces it cannot be covered", source.display());
                bench._in_place.push(Temporary::at(new.with_context(problem)?, None)?);
            }
            bench._in_place.push(work);
            (bench.work, bench.source) = (self.work.clone(), source.to_owned());
        }
        for name in ["home", "tmp"] {
            fs::create_dir(bench.work.join(name))?;
        }
        Ok(bench)
    }

    fn private_bench(&self, source: &Path) -> Result<Bench> {
        let is_plain = source.components().all(|part| part != Component::ParentDir);
        ensure!(is_plain && !self.work.starts_with(source), "a build cannot run at {}", source.display());
        let folder = self.folder.subfolder()?;
        let work = folder.path().join(WORK.trim_start_matches('/'));
        fs::create_dir_all(&work)?;
        fs::set_permissions(folder.path().join("tmp"), Permissions::from_mode(0o1777))?;
        let real = source.strip_prefix(WORK).map_or(folder.path().join("source"), |inner| work.join(inner));
        Ok(Bench { work, source: real, source_as_seen: source.to_owned(), folder, _in_place: Vec::new() })
    }

    /// Running out of time is an error, since it says nothing about the build.
    pub fn run(&self, bench: &Bench, step: &Step) -> Result<Outcome> {
        let log = self.logs.create(&step.label)?;
        let launch = Launch { supervisor: self, abilities: self.abilities, bench, step, log: &log.file };
        let (status, record) = launch.run()?;
        let failure = if status == 0 { None } else { Some(format!("exit status: {status}{}", log.end()?)) };
        if !self.abilities.namespaces {
            self.refuse_inheritance(&record, bench, step)?;
        }
        Ok(Outcome { failure, record })
    }

    /// With no view of its own, a step can read what a view would have hidden. That cannot be prevented, only seen.
    fn refuse_inheritance(&self, record: &Record, bench: &Bench, step: &Step) -> Result<()> {
        let named = view::named_in_tmp(&step.needs);
        let downloads = super::cargo_home();
        for file in record.files_outside(&[&self.work, &bench.source]) {
            let path = &file.path;
            if path.starts_with("/tmp") && !named.iter().any(|entry| path.starts_with(entry)) {
                bail!("it read {}, which lies above its work folder, where anyone can leave a file", path.display());
            }
            if file.changed >= self.began && !downloads.as_ref().is_some_and(|home| path.starts_with(home)) {
                bail!("it read {}, which was written during this audit, perhaps by an earlier step", path.display());
            }
        }
        Ok(())
    }
}

/// The usual parent of the work folder or, where another user has that, one with our number.
fn folder_of_user() -> Result<PathBuf> {
    let (usual, user) = (WORK.trim_end_matches("/work"), geteuid().as_raw());
    let is_ours = |folder: &PathBuf| {
        let _ = DirBuilder::new().mode(0o700).create(folder);
        folder.symlink_metadata().is_ok_and(|it| it.is_dir() && it.uid() == user && it.mode() & 0o777 == 0o700)
    };
    let candidates = [PathBuf::from(usual), format!("{usual}-{user}").into()];
    candidates.into_iter().find(is_ours).with_context(|| format!("cannot have {usual} as a folder of mode 700"))
}
