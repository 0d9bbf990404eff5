//! A temporary folder to run `moth-verify` in.

use moth_verify::isolate::{logs::Logs, supervisor::Supervisor};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

pub struct Scratch {
    folder: tempfile::TempDir,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Run {
    pub status: i32,
    pub text: String,
    pub report: Value,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch { folder: tempfile::Builder::new().prefix("it's a test ").tempdir().unwrap(), variables: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn shell(&self, command: &str) {
        assert!(Command::new("sh").args(["-ec", command]).current_dir(self.path("")).status().unwrap().success());
    }

    /// Puts the scratch folder `bin` first on the `PATH` of later runs.
    pub fn search_bin(&mut self) {
        self.variables.push(("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())));
    }

    /// `report` is what the run left in `report.json`.
    pub fn run(&self, arguments: &[&str]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moth-verify"));
        let output = command.args(arguments).envs(self.variables.clone()).current_dir(self.path("")).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains("moth-verify-logs-"), "pass --logs, or its folder is left behind: {text}");
        let report =
            fs::read(self.path("report.json")).map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap());
        Run { status: output.status.code().unwrap(), text, report }
    }
}

impl Run {
    /// Checks the status, and that the output or the report holds the words.
    #[track_caller]
    pub fn expect(self, status: i32, words: &str) -> Run {
        assert_eq!(self.status, status, "{}", self.text);
        let all = format!("{}\n{}", self.text, self.report);
        assert!(all.contains(words), "no {words:?} in {all}");
        self
    }
}

/// Whether the kernel allows all of the supervisor. If not, the test says that it skips.
pub fn has_supervisor() -> bool {
    static IS_WHOLE: OnceLock<bool> = OnceLock::new();
    let is_whole = *IS_WHOLE.get_or_init(|| {
        let logs = tempfile::tempdir().unwrap();
        let supervisor = Supervisor::new(&std::env::temp_dir(), Logs::new(Some(logs.path())).unwrap()).unwrap();
        supervisor.abilities.tracing && supervisor.abilities.can_confine()
    });
    if !is_whole {
        eprintln!("skipped: this test needs namespaces and ptrace");
    }
    is_whole
}

/// Whether a command that a test needs works here. If not, the test says that it skips.
pub fn has(command: &str) -> bool {
    let works = Command::new("sh").args(["-c", command]).output().is_ok_and(|output| output.status.success());
    if !works {
        eprintln!("skipped: this test needs `{command}` to work");
    }
    works
}
