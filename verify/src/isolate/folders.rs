//! Temporary folders that are removed however this program ends, and copies of what builds leave in them.

use anyhow::{Context, Result, bail};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use walkdir::WalkDir;

/// Waits on a pipe from us. If that closes with no line, we were killed, and the folder is the janitor's to remove.
/// It tries again, since the step's processes may still be dying.
const JANITOR: &str = r#"trap '' HUP INT TERM; read -r _ && exit
for _ in 1 2 3; do command -p chmod -R u+rwX "$1"; command -p rm -rf "$1" && exit; command -p sleep 1; done"#;

/// A folder that this program made, and that goes when the value does, or when the program is killed.
pub struct Temporary {
    path: PathBuf,
    janitor: Option<Child>,
}

impl Temporary {
    /// A new folder that nobody else may enter.
    pub fn inside(parent: &Path) -> Result<Temporary> {
        Temporary::guard(new_folder(parent)?, None)
    }

    /// A new folder in this one, whose janitor serves both.
    pub fn subfolder(&self) -> Result<Temporary> {
        Ok(Temporary { path: new_folder(&self.path)?, janitor: None })
    }

    /// A new folder at an absolute path where there is none. The `lock` is held until the folder has gone.
    pub fn at(path: &Path, lock: Option<File>) -> Result<Temporary> {
        DirBuilder::new().mode(0o700).create(path).with_context(|| format!("cannot make {}", path.display()))?;
        Temporary::guard(path.to_owned(), lock)
    }

    fn guard(path: PathBuf, lock: Option<File>) -> Result<Temporary> {
        let mut janitor = Command::new("/bin/sh");
        janitor.args(["-c", JANITOR, "sh"]).arg(&path).current_dir("/").env_clear().process_group(0);
        janitor.stdin(Stdio::piped()).stdout(lock.map_or(Stdio::null(), Stdio::from)).stderr(Stdio::null());
        Ok(Temporary { path, janitor: Some(janitor.spawn().context("cannot start /bin/sh")?) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let removed = remove(&self.path);
        let Some(janitor) = &mut self.janitor else { return };
        // What we fail to remove is left to the janitor.
        if let (Ok(()), Some(pipe)) = (removed, &mut janitor.stdin) {
            let _ = pipe.write_all(b"\n");
        }
        let _ = janitor.wait();
    }
}

fn new_folder(parent: &Path) -> Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("moth-verify-").permissions(Permissions::from_mode(0o700));
    let folder = parent.canonicalize().and_then(|parent| builder.tempdir_in(parent));
    Ok(folder.with_context(|| format!("cannot make a folder in {}", parent.display()))?.keep())
}

/// Removes a folder, though a build may have left parts of it read-only.
pub fn remove(folder: &Path) -> std::io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
        }
        fs::remove_dir_all(folder)
    })
}

/// Copies a file or a folder, with its permissions. Links inside a folder are copied, not followed.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut folders = Vec::new();
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target: PathBuf = to.join(entry.path().strip_prefix(from)?).components().collect();
        match entry.file_type() {
            kind if kind.is_file() => fs::copy(entry.path(), target).map(drop)?,
            kind if kind.is_symlink() => symlink(entry.path().read_link()?, target)?,
            kind if kind.is_dir() => {
                fs::create_dir(&target)?;
                folders.push((target, entry.metadata()?.permissions()));
            }
            _ => bail!("{} is no file, folder or link", entry.path().display()),
        }
    }
    // A read-only folder could not have been filled.
    Ok(folders.into_iter().rev().try_for_each(|(folder, permissions)| fs::set_permissions(folder, permissions))?)
}
