//! Runs the user's build in a fresh copy of the source, with some factors varied and all others held.

use super::Options;
use super::clock::{HeldClock, earliest_second, latest_second};
use super::factor::{Factor, Machine, fix_addresses};
use crate::diff::artifact_at;
use crate::isolate::process::{Ending, Logs, supervised};
use crate::isolate::source::{Checkout, Source};
use crate::isolate::workshop::{empty, private_temporary_folder};
use crate::isolate::{progress, rust_homes};
use crate::report::Artifact;
use crate::wording::in_words;
use anyhow::{Context, Result, bail, ensure};
use nix::sched::{CpuSet, sched_setaffinity};
use nix::sys::stat::{Mode, umask};
use nix::unistd::Pid;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// A year, a month and more, so that every field of a date changes.
const TIME_SHIFT: Duration = Duration::from_secs(((398 * 24 + 6) * 60 + 23) * 60 + 17);

/// More than a build's variables add to the user's.
const ROOM_FOR_VARIABLES: usize = 4096;

type Environment = BTreeMap<OsString, OsString>;

pub struct Builder<'a> {
    machine: &'a Machine,
    source: &'a Source,
    options: &'a Options,
    artifact: &'a Path,
    logs: &'a Logs,
    /// Holds `work`, which every build starts afresh, and each distinct artifact under its digest.
    folder: tempfile::TempDir,
    clock: Option<HeldClock>,
}

pub struct Build {
    pub artifact: Artifact,
    pub kept_at: PathBuf,
    /// The seconds of the real clock in which it began and ended.
    pub seconds: (u64, u64),
}

impl Build {
    pub fn differs_from(&self, other: &Build) -> bool {
        self.artifact.sha256 != other.artifact.sha256
    }
}

impl<'a> Builder<'a> {
    pub fn new(
        machine: &'a Machine,
        source: &'a Source,
        options: &'a Options,
        artifact: &'a Path,
        logs: &'a Logs,
    ) -> Result<Self> {
        let folder = private_temporary_folder(&machine.folder)?;
        fs::create_dir(folder.path().join("work"))?;
        let hold = |library| HeldClock::new(library, &folder.path().join("tools"));
        let clock = machine.faketime.as_deref().map(hold).transpose()?;
        Ok(Builder { machine, source, options, artifact, logs, folder, clock })
    }

    pub fn build(&self, varied: &[Factor]) -> Result<Build> {
        let names = in_words(varied.iter().map(|factor| factor.name()));
        let label = if varied.is_empty() { "with everything held".to_owned() } else { format!("varying {names}") };
        progress(&format!("  build {label}"));
        self.run(varied, &label).with_context(|| format!("the build {label} gave no result"))
    }

    fn run(&self, varied: &[Factor], label: &str) -> Result<Build> {
        let work = self.folder.path().join("work");
        empty(&work)?;
        let copy = work.join(if varied.contains(&Factor::Path) { "another/place/for-the-copy" } else { "source" });
        let shift = if varied.contains(&Factor::Time) { TIME_SHIFT } else { Duration::ZERO };
        let checkout = Checkout {
            modified: Checkout::default().modified + shift,
            umask: if varied.contains(&Factor::Umask) { 0o077 } else { Checkout::default().umask },
            backwards: varied.contains(&Factor::FileOrder),
        };
        self.source.write(&copy, checkout).context("cannot copy the source")?;
        // The artifact is left out of the copy, but the build may count on the folder that held it.
        if let Some(parent) = self.artifact.parent().filter(|parent| self.source.folder.join(parent).is_dir()) {
            fs::create_dir_all(copy.join(parent))?;
        }
        let mut command = supervised();
        let environment = self.environment(varied, &work, &copy, shift)?;
        command.args(&self.options.command).current_dir(&copy).env_clear().envs(environment);
        self.set_process(&mut command, varied, checkout.umask)?;
        let began = earliest_second();
        if let Ending::Failed(how) = self.logs.start(label, &mut command)?.finish(self.options.timeout)? {
            bail!("it failed with {how}");
        }
        self.keep(&copy, (began, latest_second()))
    }

    fn keep(&self, copy: &Path, seconds: (u64, u64)) -> Result<Build> {
        let name = self.artifact.display().to_string();
        let made = copy.join(self.artifact).canonicalize().ok().with_context(|| format!("it did not make {name}"))?;
        ensure!(made.starts_with(copy.canonicalize()?), "{name} is a link that leads out of the build's folder");
        ensure!(!fs::read_dir(&made).is_ok_and(|mut files| files.next().is_none()), "the folder {name} is empty");
        let artifact = artifact_at(&name, &made)?;
        let kept_at = self.folder.path().join(&artifact.sha256);
        if !kept_at.exists() {
            fs::rename(made, &kept_at)?;
        }
        Ok(Build { artifact, kept_at, seconds })
    }

    /// The user's own environment is the start, since the build may need it.
    fn environment(&self, varied: &[Factor], work: &Path, copy: &Path, shift: Duration) -> Result<Environment> {
        let mut environment: Environment = std::env::vars_os().collect();
        environment
            .retain(|name, _| !["CARGO_TARGET_DIR", "LANGUAGE", "OLDPWD"].iter().any(|unwanted| name == unwanted));
        let mut set = |name: &str, value: OsString| environment.insert(name.into(), value);
        for (name, value) in rust_homes().into_iter().chain(self.clock.iter().flat_map(|clock| clock.variables(shift)))
        {
            set(name, value);
        }
        set("PWD", copy.into());
        set("TZ", if varied.contains(&Factor::Timezone) { "LINT-14" } else { "UTC0" }.into());
        let locale = self.machine.locale.as_deref().filter(|_| varied.contains(&Factor::Locale)).unwrap_or("C");
        set("LC_ALL", locale.into());
        set("LANG", locale.into());
        if varied.contains(&Factor::Home) {
            fs::create_dir(work.join("another-home"))?;
            set("HOME", work.join("another-home").into());
        }
        if varied.contains(&Factor::Environment) {
            for name in ["USER", "LOGNAME", "HOSTNAME", "MOTH_VERIFY_VARIED"] {
                set(name, "somebody-else".into());
            }
        }
        Ok(padded(environment))
    }

    fn set_process(&self, command: &mut Command, varied: &[Factor], mask: u32) -> Result<()> {
        let mut cpus = CpuSet::new();
        let count = if varied.contains(&Factor::Cpus) { 1 } else { usize::MAX };
        self.machine.cpus.iter().take(count).try_for_each(|&cpu| cpus.set(cpu))?;
        let holds_addresses = self.machine.controls_addresses && !varied.contains(&Factor::Aslr);
        let prepare = move || {
            umask(Mode::from_bits_truncate(mask));
            sched_setaffinity(Pid::from_raw(0), &cpus)?;
            if holds_addresses { fix_addresses() } else { Ok(()) }
        };
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(prepare) };
        Ok(())
    }
}

/// The environment lies at the top of the stack, so its size moves every local variable. With one size for all
/// builds, only `aslr` is blamed for an address.
fn padded(mut environment: Environment) -> Environment {
    let size = |environment: &Environment| -> usize {
        environment.iter().map(|(name, value)| name.len() + value.len() + "=\0".len() + size_of::<usize>()).sum()
    };
    // The kernel aligns the strings and the pointers to them separately, each to two words.
    if environment.len().is_multiple_of(2) {
        environment.insert("MOTH_VERIFY_ALIGNMENT".into(), OsString::new());
    }
    let padding = (size(&std::env::vars_os().collect()) + ROOM_FOR_VARIABLES).saturating_sub(size(&environment));
    environment.insert("MOTH_VERIFY_PADDING".into(), ".".repeat(padding).into());
    environment
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        let _ = empty(self.folder.path());
    }
}
