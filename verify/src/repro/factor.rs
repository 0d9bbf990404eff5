//! The things that a build should not depend on, and which of them this machine can vary.

use crate::isolate::workshop::private_temporary_folder;
use anyhow::Result;
use clap::ValueEnum;
use nix::sched::{CpuSet, sched_getaffinity};
use nix::sys::personality::{self, Persona};
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::Pid;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Factor {
    Path,
    Time,
    Timezone,
    Locale,
    Umask,
    Home,
    Environment,
    FileOrder,
    Aslr,
    Cpus,
}

impl Factor {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// A file system in memory is used only when a build is unlikely to fill it.
const ROOM_FOR_A_BUILD: u64 = 4 << 30;

pub struct Machine {
    pub faketime: Option<PathBuf>,
    /// A locale that is installed and is not C.
    pub locale: Option<String>,
    /// Where to build.
    pub folder: PathBuf,
    pub cpus: Vec<usize>,
    /// Whether addresses are random here, and we may fix them.
    pub controls_addresses: bool,
    lists_files_as_created: bool,
}

impl Machine {
    pub fn examine(faketime: Option<PathBuf>) -> Result<Machine> {
        let in_memory = [std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from), Some("/dev/shm".into())];
        let in_memory = in_memory.into_iter().flatten().filter(|folder| has_room(folder));
        let mut folders = [std::env::temp_dir()].into_iter().chain(in_memory);
        let ordered = folders.find(|folder| lists_files_as_created(folder).unwrap_or(false));
        let allowed = sched_getaffinity(Pid::this())?;
        Ok(Machine {
            faketime,
            locale: other_locale(),
            lists_files_as_created: ordered.is_some(),
            folder: std::path::absolute(ordered.unwrap_or_else(std::env::temp_dir))?,
            cpus: (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).collect(),
            controls_addresses: controls_addresses(),
        })
    }

    /// How the factor is varied, or else why it cannot be.
    pub fn variation(&self, factor: Factor) -> Result<String, &'static str> {
        let provided = |is_possible: bool, how: &str, lack| if is_possible { Ok(how.to_owned()) } else { Err(lack) };
        match factor {
            Factor::Path => Ok("another folder, with a longer and deeper name".into()),
            Factor::Time if self.faketime.is_some() => Ok(
                "the files' times and the clock by over a year, but a static program's clock only by a second or more"
                    .into(),
            ),
            Factor::Time => Ok("the files' times by over a year, but the clock only by a second or more: with \
                                libfaketime, the date would change too"
                .into()),
            Factor::Timezone => Ok("UTC, and 14 hours ahead of it".into()),
            Factor::Locale => match &self.locale {
                Some(other) if other.starts_with("C.") => Ok(format!("C and {other}, which differ only in encoding")),
                Some(other) => Ok(format!("C and {other}")),
                None => Err("only the C locale is installed"),
            },
            Factor::Umask => Ok("022 and 077, for the source's files too".into()),
            Factor::Home => Ok("the user's own, and an empty one".into()),
            Factor::Environment => Ok("another user name, and further variables".into()),
            Factor::FileOrder => provided(
                self.lists_files_as_created,
                "the source's folders list their files in the opposite order",
                "no file system at hand lists files in the order of their making; set TMPDIR to a tmpfs",
            ),
            Factor::Aslr => provided(
                self.controls_addresses,
                "fixed addresses, and random ones",
                "this machine does not let address randomisation be switched",
            ),
            Factor::Cpus => {
                provided(self.cpus.len() > 1, "all processors to run on, and one", "there is only one processor")
            }
        }
    }
}

pub fn fix_addresses() -> std::io::Result<()> {
    personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE)?;
    Ok(())
}

fn controls_addresses() -> bool {
    let is_on = fs::read_to_string("/proc/sys/kernel/randomize_va_space").is_ok_and(|level| level.trim() != "0")
        && personality::get().is_ok_and(|persona| !persona.contains(Persona::ADDR_NO_RANDOMIZE));
    let mut probe = Command::new("/bin/sh");
    // SAFETY: the function only makes system calls.
    unsafe { probe.args(["-c", ":"]).pre_exec(fix_addresses) };
    is_on && probe.status().is_ok()
}

/// The installed locale that is furthest from C: another language if there is one, and C.UTF-8 at the least.
fn other_locale() -> Option<String> {
    let listing = Command::new("locale").arg("-a").output().ok()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let others = listing.lines().filter(|name| !["C", "POSIX"].contains(name));
    others.min_by_key(|name| (name.starts_with("C."), name.starts_with("en"), !name.contains('.'))).map(str::to_owned)
}

fn has_room(folder: &Path) -> bool {
    statvfs(folder).is_ok_and(|system| {
        system.blocks_available() * system.fragment_size() >= ROOM_FOR_A_BUILD
            && !system.flags().contains(FsFlags::ST_NOEXEC)
    })
}

fn lists_files_as_created(folder: &Path) -> Result<bool> {
    let listing = |names: [&str; 2]| -> Result<Vec<_>> {
        let probe = private_temporary_folder(folder)?;
        names.iter().try_for_each(|name| fs::write(probe.path().join(name), ""))?;
        fs::read_dir(probe.path())?.map(|entry| Ok(entry?.file_name())).collect()
    };
    Ok(listing(["a", "b"])? != listing(["b", "a"])?)
}
