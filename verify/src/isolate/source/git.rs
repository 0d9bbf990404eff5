//! Asks git which files are the source, and gives a copy enough of a repository for `git describe`.

use super::{Content, Source, inner_path, is_listed, note_on};
use crate::isolate::folders::Temporary;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The mode with which git's index marks a submodule.
const SUBMODULE: &[u8] = b"160000 ";

/// Nothing, if git does not describe the folder. Where it should but cannot, that is an error: all files would be
/// taken in its place, stale ones too.
pub fn tracked_files(folder: &Path, exclude: &[PathBuf], notes: &mut Vec<String>) -> Result<Option<Vec<PathBuf>>> {
    if !folder.ancestors().any(is_repository) {
        return Ok(None);
    }
    let mut listing = Listing::default();
    listing.add(folder, Path::new(""), exclude).context("the source is in a git repository, but git cannot list it")?;
    if !listing.tracks_anything {
        notes.push("git tracks nothing in the source's folder, so all its files were taken.".into());
        return Ok(None);
    }
    notes.extend(note_on("Left out of the source, as git does not track it", &listing.untracked));
    notes.extend(note_on("Left out of the source, as a submodule that is not checked out", &listing.absent));
    Ok(Some(listing.files))
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

#[derive(Default)]
struct Listing {
    tracks_anything: bool,
    files: Vec<PathBuf>,
    /// Those that git was not told to ignore.
    untracked: Vec<PathBuf>,
    absent: Vec<PathBuf>,
}

impl Listing {
    /// git's own recursion passes over a submodule that its settings call inactive, so each is asked in turn.
    fn add(&mut self, top: &Path, inner: &Path, exclude: &[PathBuf]) -> Result<()> {
        let folder = top.join(inner);
        let wanted = |name: &[u8]| {
            Some(inner.join(inner_path(Path::new(OsStr::from_bytes(name)))?)).filter(|path| !is_listed(path, exclude))
        };
        for line in output(git(&folder).args(["ls-files", "-z", "--stage"]))?.split(|&byte| byte == 0) {
            self.tracks_anything |= !line.is_empty();
            let Some(path) = memchr::memchr(b'\t', line).and_then(|tab| wanted(&line[tab + 1..])) else { continue };
            if line.starts_with(SUBMODULE) && is_repository(&top.join(&path)) && !top.join(&path).is_symlink() {
                self.add(top, &path, exclude)?;
            } else if line.starts_with(SUBMODULE) {
                self.absent.push(path.clone());
            }
            self.files.push(path);
        }
        let others = ["ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"];
        self.untracked.extend(output(git(&folder).args(others))?.split(|&byte| byte == 0).filter_map(wanted));
        Ok(())
    }
}

impl Source {
    /// A `.git` folder for copies of this source, with the same commit, tags and index. It borrows the objects of the
    /// real one, whose folder is its `origin`. Its files are no part of the source's digest.
    pub fn repository(&self) -> Result<Source> {
        let ask = |arguments: &[&str]| output(git(&self.origin).args(arguments));
        let place = |name: &str| -> Result<PathBuf> {
            Ok(self.origin.join(OsStr::from_bytes(ask(&["rev-parse", "--git-path", name])?.trim_ascii_end())))
        };
        let objects = place("objects")?.canonicalize()?;
        let head = match ask(&["symbolic-ref", "HEAD"]) {
            Ok(branch) => [b"ref: ", &branch[..]].concat(),
            Err(_) => ask(&["rev-parse", "HEAD"])?,
        };
        let settings = match ask(&["config", "extensions.objectFormat"]) {
            Ok(name) => [&b"[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = "[..], &name].concat(),
            Err(_) => Vec::new(),
        };
        let mut files = vec![
            ("HEAD", head),
            ("config", settings),
            ("index", self.index()?),
            ("objects/info/alternates", [objects.as_os_str().as_bytes(), b"\n"].concat()),
            ("packed-refs", ask(&["for-each-ref", "--format=%(objectname) %(refname)"])?),
        ];
        files.extend(fs::read(place("shallow")?).map(|commits| ("shallow", commits)));
        let files = files.into_iter().map(|(name, bytes)| (name, Content::File { bytes, executable: false }));
        let entries = files.chain([("refs", Content::Folder)]).map(|(name, it)| (Path::new(".git").join(name), it));
        Ok(Source { origin: objects, from_git: false, notes: Vec::new(), entries: entries.collect() })
    }

    /// A new index, since the real one may be in parts, and describes the whole repository where we want one folder.
    fn index(&self) -> Result<Vec<u8>> {
        let folder = Temporary::inside(&std::env::temp_dir())?;
        let mut entries = tempfile::tempfile_in(folder.path())?;
        entries.write_all(&output(git(&self.origin).args(["ls-files", "-z", "--stage"]))?)?;
        entries.rewind()?;
        let mut command = git(&self.origin);
        command.args(["-c", "core.splitIndex=false", "-c", "index.sparse=false", "update-index", "-z", "--index-info"]);
        output(command.env("GIT_INDEX_FILE", folder.path().join("index")).stdin(entries))?;
        Ok(fs::read(folder.path().join("index"))?)
    }
}

/// Whether a variable would point git at another repository, index or work tree than a folder's own.
pub fn redirects_git(name: &OsStr) -> bool {
    let places =
        ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "CEILING_DIRECTORIES", "NAMESPACE"];
    name.to_str().and_then(|name| name.strip_prefix("GIT_")).is_some_and(|name| places.contains(&name))
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    for (name, _) in std::env::vars_os().filter(|(name, _)| redirects_git(name)) {
        command.env_remove(name);
    }
    // A repository's own settings may name a monitor program and hooks, which git would run.
    command.args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    command.env("GIT_DISCOVERY_ACROSS_FILESYSTEM", "1").current_dir(folder);
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}
