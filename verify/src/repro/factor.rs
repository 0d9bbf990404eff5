//! The things that a build should not depend on, and how far this machine can vary each.

use crate::isolate::folders::Temporary;
use crate::isolate::supervisor::Abilities;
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
    User,
    Host,
}

impl Factor {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// A file system in memory is used only when a build is unlikely to fill it.
const ROOM_FOR_A_BUILD: u64 = 4 << 30;

pub const ZONE_FILES: &str = "/usr/share/zoneinfo";

/// How far a factor can be varied, with the words for the report.
pub enum Reach {
    Full(String),
    /// Some programs would see the change and others not. It is made, but not claimed.
    Partial(&'static str),
    None(&'static str),
}

pub struct Machine {
    pub abilities: Abilities,
    /// Whether the supervisor may change the clock.
    pub sets_clock: bool,
    /// A locale that is installed and is not C.
    pub locale: Option<String>,
    pub has_zones: bool,
    pub processors: Vec<usize>,
    /// Whether addresses are random here, and we may fix them.
    pub controls_addresses: bool,
    lists_files_as_created: bool,
}

/// Where to build: if there is one, a file system that lists files in the order of their making.
pub fn folder_for_builds() -> PathBuf {
    let in_memory = [std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from), Some("/dev/shm".into())];
    let in_memory = in_memory.into_iter().flatten().filter(|folder| has_room(folder));
    let is_ordered = |folder: &PathBuf| Temporary::inside(folder).is_ok_and(|it| lists_files_as_created(&it));
    [std::env::temp_dir()].into_iter().chain(in_memory).find(is_ordered).unwrap_or_else(std::env::temp_dir)
}

impl Machine {
    /// Builds will run inside `store`.
    pub fn examine(abilities: Abilities, store: &Temporary, real_clock: bool) -> Result<Machine> {
        let allowed = sched_getaffinity(Pid::this())?;
        Ok(Machine {
            abilities,
            sets_clock: abilities.tracing && !real_clock,
            locale: other_locale(),
            has_zones: Path::new(ZONE_FILES).join("Etc/GMT-14").is_file(),
            processors: (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).collect(),
            controls_addresses: controls_addresses(),
            lists_files_as_created: lists_files_as_created(store),
        })
    }

    pub fn reach(&self, factor: Factor) -> Reach {
        let full = |how: &str| Reach::Full(how.to_owned());
        match factor {
            Factor::Path => full("another folder, with a longer and deeper name"),
            Factor::Time if self.sets_clock => full("the clock and the files' times, by 398 days"),
            Factor::Time => Reach::Partial("the clock was left alone, and only moved on by a second or more"),
            Factor::Timezone if self.has_zones => full("12 hours behind UTC, and 14 hours ahead of it"),
            Factor::Timezone => Reach::Partial("tzdata is not installed, so only C programs saw another zone"),
            Factor::Locale => match &self.locale {
                Some(other) if other.starts_with("C.") => {
                    full(&format!("C and {other}, which differ only in encoding"))
                }
                Some(other) => full(&format!("C and {other}")),
                None => Reach::None("only the C locale is installed"),
            },
            Factor::Umask => full("022 and 077, and the source's files as if checked out under 002"),
            Factor::Home => full("the user's own, and an empty one"),
            Factor::Environment => full("another USER, LOGNAME and HOSTNAME, and a further variable"),
            Factor::FileOrder if self.lists_files_as_created => {
                full("the source's folders list their files in the opposite order")
            }
            Factor::FileOrder => {
                Reach::None("no file system at hand lists files in the order of their making; set TMPDIR to a tmpfs")
            }
            Factor::Aslr if self.controls_addresses => full("fixed addresses, and random ones"),
            Factor::Aslr => Reach::None("this machine does not let address randomisation be switched"),
            Factor::Cpus if self.processors.len() == 1 => Reach::None("there is only one processor"),
            Factor::Cpus if self.abilities.namespaces => full("all processors, and one, in /proc and /sys too"),
            Factor::Cpus => Reach::Partial("one build was kept to one processor, but /proc and /sys showed all"),
            Factor::User if self.abilities.users => full("the user's own name and numbers, and another's"),
            Factor::User => Reach::None("this machine refuses user namespaces"),
            Factor::Host if self.abilities.namespaces => full("the machine's own name, and another"),
            Factor::Host => Reach::None("this machine refuses namespaces"),
        }
    }
}

fn controls_addresses() -> bool {
    let is_on = fs::read_to_string("/proc/sys/kernel/randomize_va_space").is_ok_and(|level| level.trim() != "0")
        && personality::get().is_ok_and(|persona| !persona.contains(Persona::ADDR_NO_RANDOMIZE));
    let fix_addresses = || Ok(personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE).map(drop)?);
    let mut probe = Command::new("/bin/sh");
    // SAFETY: the closure only makes system calls.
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

fn lists_files_as_created(folder: &Temporary) -> bool {
    let listing = |names: [&str; 2]| -> Result<Vec<_>> {
        let probe = folder.subfolder()?;
        names.iter().try_for_each(|name| fs::write(probe.path().join(name), ""))?;
        fs::read_dir(probe.path())?.map(|entry| Ok(entry?.file_name())).collect()
    };
    matches!((listing(["a", "b"]), listing(["b", "a"])), (Ok(forwards), Ok(backwards)) if forwards != backwards)
}
