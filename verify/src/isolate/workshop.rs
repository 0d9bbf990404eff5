//! Runs each step of an audit in a fresh copy of the source, always at the same path, in a clean environment.
//!
//! Where the kernel gives private mount namespaces, each step has a temporary folder of its own mounted at that
//! path, and steps run side by side. Elsewhere they take turns in the real folder, under a lock.

use super::process::{Ending, Logs, find_program, supervised, write_program};
use super::progress;
use super::source::{Checkout, Source};
use anyhow::{Context, Result, bail};
use nix::fcntl::{OFlag, open};
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::stat::{Mode, umask};
use nix::unistd::{getegid, geteuid};
use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// Not under `TMPDIR`: a compiler may record where it was built.
const HOME_OF_AUDITS: &str = "/tmp/moth-verify";

/// All that a sandboxed step can see of this machine.
const SYSTEM_FOLDERS: [&str; 9] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix"];

const HIDDEN_PROGRAM: &str =
    "#!/bin/sh\necho \"moth-verify: ${0##*/} is the suspect, which no step may run\" >&2\nexit 126\n";

/// A child forked while another thread writes a program would hold it open, and it could not be run.
static WRITING_OR_FORKING: Mutex<()> = Mutex::new(());

pub struct Workshop {
    /// Where every step finds itself.
    pub path: PathBuf,
    /// The clean environment of every step.
    environment: BTreeMap<String, OsString>,
    /// The recipe's or the user's `PATH`, without the folders that are under suspicion.
    search: OsString,
    /// The names on it that lead to the suspect.
    hidden: Vec<OsString>,
    has_namespaces: bool,
    timeout: Duration,
    logs: Logs,
}

pub struct Job<'a> {
    pub label: String,
    pub source: &'a Source,
    pub command: &'a str,
    /// Programs to put beside the source, by their paths in the workshop. Those in `bin` come first on `PATH`.
    pub programs: Vec<(String, Vec<u8>)>,
    pub variables: Vec<(&'static str, OsString)>,
    pub sandboxed: bool,
}

pub struct Outcome {
    pub ending: Ending,
    /// The file at `$OUT`, unless it is missing or empty.
    pub output: Option<Vec<u8>>,
    /// What the job's programs wrote to the workshop's file `journal`.
    pub journal: String,
}

impl Workshop {
    /// `suspects` are folders whose programs no step may find through `PATH`. Every step also gets the `variables`.
    pub fn new(
        logs: Logs,
        timeout: Duration,
        suspects: &[&Path],
        variables: &[(String, OsString)],
    ) -> Result<Workshop> {
        let path = private_folder()?.join("work");
        fs::create_dir_all(&path)?;
        let mut variables: BTreeMap<_, _> = variables.iter().cloned().collect();
        let search = variables.remove("PATH").or_else(|| std::env::var_os("PATH")).unwrap_or_default();
        let search = std::env::split_paths(&search).filter(|folder| {
            let is_outside = |real: PathBuf| !suspects.iter().any(|suspect| real.starts_with(suspect));
            folder.is_absolute() && folder.canonicalize().is_ok_and(is_outside)
        });
        let search: Vec<PathBuf> = search.collect();
        let environment = [
            ("PATH", std::env::join_paths([&path.join("bin")].into_iter().chain(&search))?),
            ("HOME", path.join("home").into()),
            ("TMPDIR", path.join("tmp").into()),
            ("OUT", path.join("out").into()),
            ("LC_ALL", "C".into()),
            ("TZ", "UTC0".into()),
        ];
        let environment =
            environment.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(variables).collect();
        let mut probe = Command::new("/bin/sh");
        mount_privately(probe.args(["-c", ":"]), &path, &path)?;
        let has_namespaces = std::env::var_os("MOTH_VERIFY_NO_NAMESPACES").is_none()
            && probe.status().is_ok_and(|status| status.success());
        let search = std::env::join_paths(search)?;
        Ok(Workshop { path, environment, search, hidden: Vec::new(), has_namespaces, timeout, logs })
    }

    pub fn find_program(&self, name: &str) -> Option<PathBuf> {
        find_program(name, &self.search)
    }

    /// From now on, a step that calls a program with these bytes through `PATH` gets one that fails.
    pub fn hide_program(&mut self, bytes: &[u8]) {
        let has_bytes = |path: &Path| {
            path.metadata().is_ok_and(|it| it.len() == bytes.len() as u64) && fs::read(path).is_ok_and(|it| it == bytes)
        };
        let installed = std::env::split_paths(&self.search).flat_map(fs::read_dir).flatten().flatten();
        let is_found = |entry: &fs::DirEntry| find_program(entry.file_name(), &self.search) == Some(entry.path());
        let copies = installed.filter(|entry| has_bytes(&entry.path()) && is_found(entry));
        self.hidden = copies.map(|entry| entry.file_name()).collect();
    }

    pub fn has_sandbox(&self) -> bool {
        let Ok(sandbox) = self.sandbox(&self.path) else { return false };
        let mut probe = Command::new(&sandbox[0]);
        probe.args(&sandbox[1..]).args(["/bin/sh", "-c", ":"]).stderr(Stdio::null());
        self.has_namespaces && probe.status().is_ok_and(|status| status.success())
    }

    /// Runs a job that must succeed, and gives the file that it made.
    pub fn build(&self, job: &Job) -> Result<Vec<u8>> {
        match self.run(job)? {
            Outcome { ending: Ending::Failed(how), .. } => bail!("the step \"{}\" failed with {how}", job.label),
            Outcome { output: None, .. } => bail!("the step \"{}\" left no file, or an empty one, at $OUT", job.label),
            Outcome { output: Some(output), .. } => Ok(output),
        }
    }

    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let bench = self.bench()?;
        let started = Instant::now();
        progress(&format!("  {} ..", job.label));
        let running = {
            let _alone = WRITING_OR_FORKING.lock();
            self.lay_out(job, bench.folder()).context("cannot copy the source")?;
            self.logs.start(&job.label, &mut self.command(job, bench.folder())?)?
        };
        let ending = running.finish(self.timeout).with_context(|| format!("the step \"{}\" was stopped", job.label))?;
        progress(&format!("  {}: {:.1} s", job.label, started.elapsed().as_secs_f64()));
        // A link is not followed: out of a sandbox, it could name any file of ours.
        let read = |name: &str| {
            let path = bench.folder().join(name);
            path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()).then(|| fs::read(path)).transpose()
        };
        let output = read("out")?.filter(|bytes| !bytes.is_empty());
        let journal = String::from_utf8_lossy(&read("journal")?.unwrap_or_default()).into_owned();
        Ok(Outcome { ending, output, journal })
    }

    fn lay_out(&self, job: &Job, folder: &Path) -> Result<()> {
        job.source.write(&folder.join("source"), Checkout::default())?;
        for name in ["home", "tmp", "bin"] {
            fs::create_dir(folder.join(name))?;
        }
        for (name, bytes) in &job.programs {
            write_program(&folder.join(name), bytes)?;
        }
        for name in &self.hidden {
            write_program(&folder.join("bin").join(name), HIDDEN_PROGRAM.as_bytes())?;
        }
        Ok(())
    }

    fn command(&self, job: &Job, folder: &Path) -> Result<Command> {
        let mut command = supervised();
        if job.sandboxed {
            command.args(self.sandbox(folder)?);
        } else if self.has_namespaces {
            mount_privately(&mut command, folder, &self.path)?;
        }
        command.args(["/bin/sh", "-c", r#"cd "$1" && unset OLDPWD && exec /bin/sh -c "$2""#, "sh"]);
        command.arg(self.path.join("source")).arg(job.command).current_dir("/");
        command.env_clear().envs(&self.environment).envs(job.variables.iter().cloned());
        // SAFETY: the closure makes one system call.
        unsafe {
            command.pre_exec(|| {
                umask(Mode::from_bits_truncate(Checkout::default().umask));
                Ok(())
            });
        }
        Ok(command)
    }

    /// Bubblewrap's command: no network, no other process, a read-only system, and none of the user's files.
    fn sandbox(&self, folder: &Path) -> Result<Vec<OsString>> {
        let mut words = vec![self.find_program("bwrap").context("bwrap is not installed")?.into()];
        words.extend(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"].map(OsString::from));
        words.extend(SYSTEM_FOLDERS.iter().flat_map(|folder| ["--ro-bind-try", folder, folder]).map(OsString::from));
        words.extend(["--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"].map(OsString::from));
        words.extend(["--tmpfs", "/tmp", "--bind"].map(OsString::from));
        words.extend([folder.into(), self.path.clone().into()]);
        Ok(words)
    }

    fn bench(&self) -> Result<Bench> {
        if self.has_namespaces {
            return Ok(Bench::Own(private_temporary_folder(&std::env::temp_dir())?));
        }
        let lock = File::create(self.path.with_file_name("lock"))?;
        lock.lock()?;
        empty(&self.path).with_context(|| format!("cannot empty {}", self.path.display()))?;
        Ok(Bench::Shared { folder: self.path.clone(), _lock: lock })
    }
}

/// The real folder of one step.
enum Bench {
    Own(tempfile::TempDir),
    Shared { folder: PathBuf, _lock: File },
}

impl Bench {
    fn folder(&self) -> &Path {
        match self {
            Bench::Own(folder) => folder.path(),
            Bench::Shared { folder, .. } => folder,
        }
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        let _ = empty(self.folder());
    }
}

pub fn private_temporary_folder(parent: &Path) -> Result<tempfile::TempDir> {
    let folder =
        tempfile::Builder::new().prefix("moth-verify-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent);
    folder.with_context(|| format!("cannot make a folder in {}", parent.display()))
}

/// Removes all that a folder holds, read-only folders too. The folder stays, as it may be another audit's mount point.
pub fn empty(folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }?;
    }
    Ok(())
}

/// The usual folder or, where another user has that, one with our number. Nobody else may write to it.
fn private_folder() -> Result<PathBuf> {
    let user = geteuid().as_raw();
    let is_ours = |folder: &PathBuf| {
        let _ = DirBuilder::new().mode(0o700).create(folder);
        folder.symlink_metadata().is_ok_and(|it| it.is_dir() && it.uid() == user && it.mode() & 0o777 == 0o700)
    };
    let candidates = [PathBuf::from(HOME_OF_AUDITS), format!("{HOME_OF_AUDITS}-{user}").into()];
    candidates
        .into_iter()
        .find(is_ours)
        .with_context(|| format!("cannot have {HOME_OF_AUDITS} as a folder of mode 700"))
}

/// Makes the command, and nobody else, see `folder` at `path`.
fn mount_privately(command: &mut Command, folder: &Path, path: &Path) -> Result<()> {
    let folder = CString::new(std::path::absolute(folder)?.as_os_str().as_bytes())?;
    let path = CString::new(path.as_os_str().as_bytes())?;
    let same_identity = [
        (c"/proc/self/setgroups", "deny".to_owned()),
        (c"/proc/self/uid_map", format!("{0} {0} 1", geteuid())),
        (c"/proc/self/gid_map", format!("{0} {0} 1", getegid())),
    ];
    let enter = move || {
        if unshare(CloneFlags::CLONE_NEWNS).is_err() {
            unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
            for (file, text) in &same_identity {
                nix::unistd::write(open(*file, OFlag::O_WRONLY, Mode::empty())?, text.as_bytes())?;
            }
        }
        let nothing = None::<&str>;
        mount(nothing, c"/", nothing, MsFlags::MS_REC | MsFlags::MS_PRIVATE, nothing)?;
        Ok(mount(Some(folder.as_c_str()), path.as_c_str(), nothing, MsFlags::MS_BIND, nothing)?)
    };
    // SAFETY: the closure makes system calls on strings made beforehand, and does not allocate.
    unsafe { command.pre_exec(enter) };
    Ok(())
}
