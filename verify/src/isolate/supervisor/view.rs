//! Builds the file system that a step sees, in its own mount namespace.
//!
//! Each of the machine's folders is shown through an overlay, whose changes go to memory and end with the step.
//! `/tmp`, `/dev` and `/proc` are the step's own. An overlay does not show the mounts beneath it, and a user namespace
//! may not look under them, so a folder that holds a mount point is rebuilt entry by entry:
//!
//! ```text
//! /           holds mount points    an empty folder, and each entry in turn
//! /usr        holds none            an overlay
//! /etc/hosts  a file, in Docker     mounted read-only
//! ```

use super::Access;
use super::launch::Launch;
use crate::isolate::programs::system_folders;
use anyhow::{Context, Result};
use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sys::stat::{Mode, umask};
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::{chdir, pivot_root};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const OWN_FOLDERS: [&str; 4] = ["/dev", "/proc", "/sys", "/tmp"];
const DEVICES: [&str; 6] = ["null", "zero", "full", "random", "urandom", "tty"];
const DEVICE_LINKS: [(&str, &str); 5] = [
    ("fd", "/proc/self/fd"),
    ("stdin", "/proc/self/fd/0"),
    ("stdout", "/proc/self/fd/1"),
    ("stderr", "/proc/self/fd/2"),
    ("ptmx", "pts/ptmx"),
];

/// The parts of `/proc` through which root changes the whole machine.
const KERNEL_SETTINGS: [&str; 6] = ["sys", "sysrq-trigger", "irq", "bus", "fs", "acpi"];

const NOTHING: Option<&str> = None;

struct View {
    /// Where the view is put together.
    root: PathBuf,
    mount_points: Vec<PathBuf>,
    /// Folders that a step may well write in. See [`View::overlay`].
    written: Vec<PathBuf>,
    overlay_options: &'static str,
    overlays: usize,
}

/// Makes the view, and makes it the root of this process.
pub fn enter(launch: &Launch) -> Result<()> {
    let Launch { supervisor, abilities, bench, step, .. } = launch;
    mount(NOTHING, "/", NOTHING, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NOTHING)?;
    umask(Mode::from_bits_truncate(0o022));
    let stage = bench.folder.path().join("view");
    let written = [std::env::home_dir(), Some("/var/tmp".into()), Some(bench.source_as_seen.clone())];
    let mut view = View {
        root: stage.join("root"),
        mount_points: mount_points()?,
        written: written.into_iter().flatten().collect(),
        overlay_options: if abilities.unprivileged { ",userxattr" } else { "" },
        overlays: 0,
    };
    mount_new("tmpfs", &stage, "mode=700")?;
    chdir(&stage)?;
    mount_new("tmpfs", &view.root, "mode=755")?;
    bind(&bench.folder.path().join("tmp"), &view.place("/tmp"))?;
    view.add_devices()?;
    view.add_processes(abilities.own_processes, step.access)?;
    if step.access == Access::System {
        system_folders().try_for_each(|folder| view.show(folder))?;
    } else {
        view.show_machine(&step.needs)?;
    }
    // The other steps' folders lie there.
    if view.place(supervisor.store().path()).exists() {
        mount_new("tmpfs", &view.place(supervisor.store().path()), "")?;
    }

    // From here on, links lead to the view's own files. What is still to be mounted is held by a descriptor.
    let mut additions = Vec::new();
    for (path, substitute) in &step.guise.substitutes {
        additions.push((path, File::open(substitute)?));
    }
    let source = File::open(&bench.source)?;
    chdir(&view.root)?;
    pivot_root(".", ".")?;
    for (path, substitute) in additions {
        if path.is_symlink() {
            fs::remove_file(path)?;
        }
        bind(&by_descriptor(&substitute), path)?;
    }
    if !bench.source_as_seen.starts_with(&supervisor.work) {
        bind(&by_descriptor(&source), &bench.source_as_seen)?;
    }
    Ok(umount2(".", MntFlags::MNT_DETACH)?)
}

/// The entries of the machine's `/tmp` that hold one of these paths, or what one leads to.
pub fn named_in_tmp(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let paths = paths.iter().flat_map(|path| [Some(path.clone()), path.canonicalize().ok()]).flatten();
    let names = paths.filter_map(|path| Some(path.strip_prefix("/tmp").ok()?.iter().next()?.to_owned()));
    names.filter(|name| name != "moth-verify" && name != "..").map(|name| Path::new("/tmp").join(name)).collect()
}

impl View {
    /// Where a path of the view lies while that is being made.
    fn place(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
    }

    fn show_machine(&mut self, needs: &[PathBuf]) -> Result<()> {
        // The root is a parent of the work folder too, and tools look for settings in every parent.
        for entry in fs::read_dir("/")?.flatten() {
            let (path, is_hidden) = (entry.path(), entry.file_name().as_bytes().starts_with(b"."));
            let is_setting = (is_hidden || path.is_file()) && !needs.iter().any(|need| need.starts_with(&path));
            if !is_setting && !OWN_FOLDERS.iter().any(|own| path == Path::new(own)) {
                self.show(&path)?;
            }
        }
        if Path::new("/sys").is_dir() {
            self.show_read_only(Path::new("/sys"))?;
        }
        named_in_tmp(needs).iter().try_for_each(|path| self.show(path))
    }

    /// What we cannot read, the step could not either. Sockets and FIFOs are left out: they lead to other processes.
    fn show(&mut self, path: &Path) -> Result<()> {
        let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
        if metadata.is_symlink() {
            symlink(path.read_link()?, self.place(path))?;
        } else if metadata.is_file() {
            self.show_read_only(path)?;
        } else if metadata.is_dir() {
            fs::create_dir_all(self.place(path))?;
            if self.mount_points.iter().any(|point| point != path && point.starts_with(path)) {
                fs::read_dir(path).into_iter().flatten().flatten().try_for_each(|entry| self.show(&entry.path()))?;
            } else if self.overlay(path).is_err() {
                self.show_read_only(path)?;
            }
        }
        Ok(())
    }

    fn overlay(&mut self, folder: &Path) -> Result<()> {
        self.overlays += 1;
        let (upper, work) = (format!("upper{}", self.overlays), format!("work{}", self.overlays));
        fs::create_dir(&upper)?;
        fs::create_dir(&work)?;
        // A write first copies the folders above it to the upper layer, which a user namespace cannot do for those of
        // another owner, such as /var/tmp. So the likely ones are made there beforehand.
        for inner in self.written.iter().filter_map(|path| path.strip_prefix(folder).ok()) {
            let is_folder = |inner: &&Path| folder.join(inner).canonicalize().is_ok_and(|it| it == folder.join(inner));
            fs::create_dir_all(Path::new(&upper).join(inner.ancestors().find(is_folder).unwrap_or(Path::new(""))))?;
        }
        // Relative names and a descriptor, since the options have no way to spell every path.
        let lower = File::open(folder)?;
        let (lower, more) = (by_descriptor(&lower), self.overlay_options);
        let options = format!("lowerdir={},upperdir={upper},workdir={work}{more}", lower.display());
        mount_new("overlay", &self.place(folder), &options)
    }

    fn show_read_only(&self, path: &Path) -> Result<()> {
        bind(path, &self.place(path))?;
        make_read_only(&self.place(path))?;
        // One that a later mount covers cannot be reached, by us or by the step.
        let beneath = self.mount_points.iter().filter(|point| point.starts_with(path));
        beneath.for_each(|point| drop(make_read_only(&self.place(point))));
        Ok(())
    }

    fn add_devices(&self) -> Result<()> {
        let devices = self.place("/dev");
        fs::create_dir_all(devices.join("shm"))?;
        for name in DEVICES.into_iter().filter(|name| Path::new("/dev").join(name).exists()) {
            bind(&Path::new("/dev").join(name), &devices.join(name))?;
            // The device can still be written to, but its mode and owner cannot be changed.
            make_read_only(&devices.join(name))?;
        }
        DEVICE_LINKS.iter().try_for_each(|(name, target)| symlink(target, devices.join(name)))?;
        // Few builds need a terminal.
        let _ = mount_new("devpts", &devices.join("pts"), "newinstance,ptmxmode=666");
        Ok(())
    }

    fn add_processes(&self, are_own: bool, access: Access) -> Result<()> {
        let place = self.place("/proc");
        if are_own { mount_new("proc", &place, "") } else { bind(Path::new("/proc"), &place) }?;
        // A hostile program may change nothing there but its own processes, of which there is one so far.
        let is_setting = |path: &PathBuf| match access {
            Access::System => !path.is_symlink() && !path.as_os_str().as_bytes().ends_with(b"/1"),
            _ => KERNEL_SETTINGS.iter().any(|name| path.ends_with(name)),
        };
        let entries: Vec<_> = fs::read_dir(&place)?.flatten().map(|entry| entry.path()).filter(is_setting).collect();
        for setting in entries {
            bind(&setting, &setting)?;
            make_read_only(&setting)?;
        }
        Ok(())
    }
}

fn mount_new(kind: &str, place: &Path, options: &str) -> Result<()> {
    fs::create_dir_all(place)?;
    let mounted = mount(Some(kind), place, Some(kind), MsFlags::MS_NOSUID, Some(options));
    mounted.with_context(|| format!("cannot mount a new {kind}"))
}

fn bind(from: &Path, place: &Path) -> Result<()> {
    let bind = || -> Result<()> {
        if from.is_dir() {
            fs::create_dir_all(place)?;
        } else if !place.exists() {
            File::create(place)?;
        }
        Ok(mount(Some(from), place, NOTHING, MsFlags::MS_BIND | MsFlags::MS_REC, NOTHING)?)
    };
    bind().with_context(|| format!("cannot mount on {}", place.display()))
}

/// A user namespace may not drop a mount's restrictions, so they are named again.
fn make_read_only(place: &Path) -> Result<()> {
    let restrictions = statvfs(place)?.flags() & (FsFlags::ST_NOSUID | FsFlags::ST_NODEV | FsFlags::ST_NOEXEC);
    let flags = MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY;
    Ok(mount(NOTHING, place, NOTHING, flags | MsFlags::from_bits_truncate(restrictions.bits()), NOTHING)?)
}

fn by_descriptor(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// The fifth field of each line of `mountinfo`, where a blank or a backslash is `\` and three octal digits.
fn mount_points() -> Result<Vec<PathBuf>> {
    let unescape = |field: &[u8]| {
        let mut parts = field.split(|&byte| byte == b'\\');
        let mut path = parts.next().unwrap_or_default().to_vec();
        for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
            path.push(digits.iter().fold(0, |code, digit| code << 3 | digit & 7));
            path.extend(rest);
        }
        PathBuf::from(OsString::from_vec(path))
    };
    let table = fs::read("/proc/self/mountinfo")?;
    Ok(table
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.split(|&byte| byte == b' ').nth(4))
        .map(unescape)
        .collect())
}
