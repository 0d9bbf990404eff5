//! What one build is shown of the world: its variables, its clock, and the files that say whose machine this is.

use super::factor::{Factor, Machine, ZONE_FILES};
use crate::isolate::source::{Checkout, redirects_git};
use crate::isolate::supervisor::{Clock, Guise};
use crate::isolate::{cargo_home, rustup_home};
use anyhow::Result;
use nix::unistd::{getegid, geteuid};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A year, a month and more, so that every field of a date changes.
const TIME_SHIFT: Duration = Duration::new(((398 * 24 + 6) * 60 + 23) * 60 + 17, 123_456_789);

const OTHER_NAME: &str = "somebody-else";
const OTHER_HOST: &str = "another-host";
const OTHER_NUMBERS: [u32; 3] = [4242, 4243, 4244];

/// More than a build's variables add to the user's.
const ROOM_FOR_VARIABLES: usize = 4096;

type Environment = BTreeMap<OsString, OsString>;

/// A zone's name in the time zone database, which Go and Java need, and its rule for a C library that lacks that.
#[derive(Clone, Copy)]
pub struct Zone(&'static str, &'static str);

impl Zone {
    pub const UTC: Zone = Zone("UTC", "UTC0");
    /// These two are 26 hours apart, so no moment has the same date in both. Their signs are those of POSIX.
    pub const WEST: Zone = Zone("Etc/GMT+12", "WEST+12");
    pub const EAST: Zone = Zone("Etc/GMT-14", "EAST-14");
}

/// What a series of builds has in common.
#[derive(Clone, Copy)]
pub struct Series {
    /// Where time is not varied.
    pub clock: Clock,
    /// Where the zone is not varied, and where it is.
    pub zones: [Zone; 2],
    pub timeout: Duration,
}

pub struct Setting<'a> {
    pub machine: &'a Machine,
    pub series: Series,
    pub varied: &'a [Factor],
}

impl Setting<'_> {
    pub fn varies(&self, factor: Factor) -> bool {
        self.varied.contains(&factor)
    }

    fn zone(&self) -> Zone {
        self.series.zones[usize::from(self.varies(Factor::Timezone))]
    }

    pub fn checkout(&self) -> Checkout {
        let shift = if self.varies(Factor::Time) { TIME_SHIFT } else { Duration::ZERO };
        Checkout {
            modified: Checkout::default().modified + shift,
            // A looser one, which a build that sets its own umask does not pass on to its copies of files.
            umask: if self.varies(Factor::Umask) { 0o002 } else { Checkout::default().umask },
            backwards: self.varies(Factor::FileOrder),
        }
    }

    /// The user's own environment is the start, since the build may need it.
    pub fn environment(&self, work: &Path, source: &Path) -> Environment {
        let mut environment: Environment = std::env::vars_os().collect();
        let unwanted = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "GOCACHE", "LANGUAGE", "OLDPWD", "TZDIR"];
        environment.retain(|name, _| !redirects_git(name) && !unwanted.iter().any(|it| name == it));
        let mut set = |name: &str, value: OsString| drop(environment.insert(name.into(), value));
        for (name, folder) in [("CARGO_HOME", cargo_home()), ("RUSTUP_HOME", rustup_home())] {
            folder.into_iter().for_each(|folder| set(name, folder.into()));
        }
        set("PWD", source.into());
        set("TMPDIR", work.join("tmp").into());
        // What comes from a compiler's cache has not been built again.
        set("XDG_CACHE_HOME", work.join("cache").into());
        set("CCACHE_DISABLE", "1".into());
        set("SCCACHE_RECACHE", "1".into());
        set("TZ", if self.machine.has_zones { self.zone().0 } else { self.zone().1 }.into());
        let locale = self.machine.locale.as_deref().filter(|_| self.varies(Factor::Locale)).unwrap_or("C");
        set("LC_ALL", locale.into());
        set("LANG", locale.into());
        if self.varies(Factor::Home) {
            set("HOME", work.join("home").into());
        }
        if self.varies(Factor::Environment) {
            for name in ["USER", "LOGNAME", "HOSTNAME", "MOTH_VERIFY_VARIED"] {
                set(name, OTHER_NAME.into());
            }
        }
        padded(environment)
    }

    /// The files that take the place of the machine's are written in `folder`.
    pub fn guise(&self, work: &Path, folder: &Path) -> Result<Guise> {
        let is_free = |number: &u32| ![geteuid().as_raw(), getegid().as_raw()].contains(number);
        let mut guise = Guise {
            umask: if self.varies(Factor::Umask) { 0o077 } else { 0 },
            clock: match self.series.clock {
                clock if !self.varies(Factor::Time) || !self.machine.sets_clock => clock,
                Clock::Still { files, .. } => Clock::Still { ahead: TIME_SHIFT, files },
                _ => Clock::Ahead(TIME_SHIFT),
            },
            user: OTHER_NUMBERS.into_iter().find(is_free).filter(|_| self.varies(Factor::User)),
            host: self.varies(Factor::Host).then_some(OTHER_HOST),
            processor: self.varies(Factor::Cpus).then(|| self.machine.processors[0]),
            fixed_addresses: self.machine.controls_addresses && !self.varies(Factor::Aslr),
            substitutes: Vec::new(),
        };
        if self.machine.abilities.namespaces {
            let mut files = Substitutes { folder, list: Vec::new() };
            if self.machine.has_zones {
                files.put("/etc/localtime", fs::read(Path::new(ZONE_FILES).join(self.zone().0))?)?;
                files.put("/etc/timezone", format!("{}\n", self.zone().0))?;
            }
            guise.user.map(|number| files.of_user(number, work)).transpose()?;
            guise.host.map(|name| files.of_host(name)).transpose()?;
            guise.processor.map(|number| files.of_one_processor(number)).transpose()?;
            guise.substitutes = files.list;
        }
        Ok(guise)
    }
}

struct Substitutes<'a> {
    folder: &'a Path,
    list: Vec<(PathBuf, PathBuf)>,
}

impl Substitutes<'_> {
    /// Where to make the substitute for a path. What the machine lacks gets none.
    fn place_for(&mut self, path: &str) -> Option<PathBuf> {
        let place = Path::new(path).exists().then(|| self.folder.join(self.list.len().to_string()))?;
        self.list.push((path.into(), place.clone()));
        Some(place)
    }

    fn put(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> std::io::Result<()> {
        self.place_for(path).map_or(Ok(()), |place| fs::write(place, bytes))
    }

    /// The first line that matches is the one that counts.
    fn prepend(&mut self, path: &str, line: String) -> std::io::Result<()> {
        self.put(path, [line.into_bytes(), fs::read(path).unwrap_or_default()].concat())
    }

    fn of_user(&mut self, number: u32, work: &Path) -> std::io::Result<()> {
        let home = work.join("home");
        self.prepend(
            "/etc/passwd",
            format!("{OTHER_NAME}:x:{number}:{number}:Somebody Else:{}:/bin/sh\n", home.display()),
        )?;
        self.prepend("/etc/group", format!("{OTHER_NAME}:x:{number}:\n"))
    }

    fn of_host(&mut self, name: &str) -> std::io::Result<()> {
        self.put("/etc/hostname", format!("{name}\n"))?;
        self.put("/etc/machine-id", format!("{}\n", "0123456789abcdef".repeat(2)))?;
        self.prepend("/etc/hosts", format!("127.0.1.1 {name}\n"))
    }

    /// Besides asking the scheduler, programs count the entries of these three.
    fn of_one_processor(&mut self, number: usize) -> std::io::Result<()> {
        let text = |path| fs::read_to_string(path).unwrap_or_default();
        self.put("/proc/cpuinfo", text("/proc/cpuinfo").split_inclusive("\n\n").next().unwrap_or_default())?;
        let is_kept = |line: &&str| {
            !line.starts_with("cpu") || line.starts_with("cpu ") || line.starts_with(&format!("cpu{number} "))
        };
        self.put("/proc/stat", text("/proc/stat").split_inclusive('\n').filter(is_kept).collect::<String>())?;
        let Some(processors) = self.place_for("/sys/devices/system/cpu") else { return Ok(()) };
        let topology = processors.join(format!("cpu{number}/topology"));
        fs::create_dir_all(&topology)?;
        for name in ["online", "possible", "present", "kernel_max"] {
            fs::write(processors.join(name), format!("{number}\n"))?;
        }
        for name in ["core_id", "core_cpus_list", "core_siblings_list", "thread_siblings_list"] {
            fs::write(topology.join(name), format!("{number}\n"))?;
        }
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
