//! Runs one command with a time limit and a log, and leaves none of its processes behind.

use crate::isolate::progress;
use anyhow::{Context, Result};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// Seconds that one step may take, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: u64 = 1800;

/// Leaves a watcher on standard input, a pipe from us: however we end, it closes and the whole group is killed.
const LIFELINE: &str = r#"exec 3<&0 </dev/null; ( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-"#;

const QUOTED_LOG_LINES: usize = 8;
const QUOTED_LINE_LENGTH: usize = 300;

/// The start of a command for [`Logs::start`]. Its arguments are the program to run and that program's own.
pub fn supervised() -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", LIFELINE, "sh"]).stdin(Stdio::piped()).process_group(0);
    command
}

/// The first executable file of this name in a list of folders such as `PATH`.
pub fn find_program(name: impl AsRef<Path>, folders: &OsStr) -> Option<PathBuf> {
    std::env::split_paths(folders).map(|folder| folder.join(&name)).find(|path| is_executable(path))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

pub fn write_program(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::write(path, bytes)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// The text, quoted so that a shell takes it as one word.
pub fn shell_word(text: impl AsRef<OsStr>) -> String {
    format!("'{}'", text.as_ref().to_string_lossy().replace('\'', r"'\''"))
}

/// A folder with the output of every step. It outlives the run.
pub struct Logs {
    folder: PathBuf,
    count: AtomicUsize,
}

impl Logs {
    pub fn new(folder: Option<&Path>) -> Result<Logs> {
        let folder = match folder {
            Some(folder) => folder.to_owned(),
            None => tempfile::Builder::new().prefix("moth-verify-logs-").tempdir()?.keep(),
        };
        fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        progress(&format!("logs are kept in {}", folder.display()));
        Ok(Logs { folder, count: AtomicUsize::new(0) })
    }

    /// Starts a [`supervised`] command, with its output going to a new log.
    pub fn start(&self, label: &str, command: &mut Command) -> Result<Running> {
        let number = self.count.fetch_add(1, Ordering::Relaxed) + 1;
        let words: Vec<_> = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let log = self.folder.join(format!("{number:02}-{:.80}.log", words.join("-")));
        let file = File::create(&log).with_context(|| format!("cannot write {}", log.display()))?;
        let child = command.stdout(file.try_clone()?).stderr(file).spawn().context("cannot start /bin/sh")?;
        Ok(Running { child, log })
    }
}

pub struct Running {
    child: Child,
    log: PathBuf,
}

pub enum Ending {
    Succeeded,
    /// With how, and the end of the log.
    Failed(String),
}

impl Running {
    /// Waits for the command. Running out of time is an error, since it says nothing about the build.
    pub fn finish(mut self, timeout: Duration) -> Result<Ending> {
        let group = Pid::from_raw(self.child.id() as i32);
        let _lifeline = self.child.stdin.take();
        let (sender, receiver) = mpsc::channel();
        let status = std::thread::scope(|scope| {
            scope.spawn(|| sender.send(self.child.wait()));
            let status = receiver.recv_timeout(timeout);
            let _ = killpg(group, Signal::SIGKILL);
            status
        });
        let status = status.ok().with_context(|| {
            format!("it did not end within the time limit of {} s, which --timeout sets", timeout.as_secs())
        })??;
        Ok(if status.success() { Ending::Succeeded } else { Ending::Failed(format!("{status}{}", self.log_end()?)) })
    }

    fn log_end(&self) -> Result<String> {
        let log = fs::read(&self.log)?;
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().rev().take(QUOTED_LOG_LINES).collect();
        Ok(lines.iter().rev().map(|line| format!("\n{line:.QUOTED_LINE_LENGTH$}")).collect())
    }
}
