//! Copies of the source to run `bootstrap.sh` in, for the tests of the bootstrap and of installation.
//!
//! A release build takes minutes, so here a script stands in for cargo and hands over the binaries that `cargo test`
//! built. `.ci/run` runs the bootstrap with the real one.

use std::ffi::OsStr;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use moth_tests::{Outcome, Scratch, root, run, stages};

/// All that the seed root may ask of the PATH.
const SMALL_TOOLS: [&str; 13] =
    ["cat", "chmod", "cmp", "cp", "mv", "rm", "mkdir", "dirname", "basename", "date", "wc", "sha256sum", "uname"];

fn installed(name: &str) -> PathBuf {
    let folders = env::var_os("PATH").unwrap();
    env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file()).expect(name)
}

pub fn moth_verify() -> &'static Path {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    PROGRAM.get_or_init(|| {
        let profile = stages::moth0().parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(root()).args(["build", "--locked", "--workspace", "--bin", "moth-verify", "--target-dir"]);
        run(cargo.arg(profile.parent().unwrap())).success();
        profile.join("moth-verify")
    })
}

/// A copy of the source with no Rust in it, and a PATH of its own with only the small tools.
pub struct Checkout {
    pub scratch: Scratch,
    pub source: PathBuf,
}

impl Checkout {
    pub fn new() -> Checkout {
        let scratch = Scratch::new();
        let source = scratch.path("a folder's name");
        fs::create_dir(&source).unwrap();
        let parts = ["LICENSE", "bootstrap.sh", "packaging", "seed", "std", "stage1", "stage2", "cc", "userland"];
        run(Command::new("cp").arg("-R").args(parts).arg(&source).current_dir(root())).success();
        fs::create_dir(scratch.path("bin")).unwrap();
        let checkout = Checkout { scratch, source };
        checkout.add_tools(&SMALL_TOOLS);
        checkout
    }

    pub fn add_tools(&self, tools: &[&str]) {
        for tool in tools {
            symlink(installed(tool), self.scratch.path("bin").join(tool)).unwrap();
        }
    }

    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let _ = fs::remove_file(self.scratch.path(name));
        let path = self.scratch.write(name, format!("#!/bin/sh\nset -e\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Adds a cargo that runs `also`, and then "builds" these two programs.
    pub fn add_rust(&self, moth0: &Path, verifier: &Path, also: &str) {
        for member in ["stage0", "verify", "tests"] {
            self.scratch.write(self.source.join(member).join("Cargo.toml"), "");
        }
        symlink(moth0, self.scratch.path("moth0")).unwrap();
        symlink(verifier, self.scratch.path("moth-verify")).unwrap();
        let handover = r#"for target; do :; done; mkdir -p "$target/release"; cp ../moth0 ../moth-verify "$target/release"
            for name in moth0 moth-verify; do echo "{\"executable\":\"$target/release/$name\",\"fresh\":false}"; done"#;
        self.script("bin/cargo", &format!("{also}\n{handover}"));
    }

    /// It runs in the folder above the source, and has no environment but this PATH.
    pub fn program(&self, path: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(path);
        command.current_dir(self.scratch.folder()).env_clear().env("PATH", self.scratch.path("bin"));
        command
    }

    /// `bootstrap.sh`, under a shell and its own options.
    pub fn command(&self, shell: &[&str], options: &[&str]) -> Command {
        let mut command = self.program(installed(shell[0]));
        command.args(&shell[1..]).arg(self.source.join("bootstrap.sh")).args(options);
        command
    }

    pub fn bootstrap(&self, options: &[&str]) -> Outcome {
        run(&mut self.command(&["sh"], options))
    }

    pub fn built(&self, name: &str) -> PathBuf {
        self.source.join("build").join(name)
    }

    #[track_caller]
    pub fn assert_fails(&self, options: &[&str], status: i32, message: &str) {
        let outcome = self.bootstrap(options);
        assert!(outcome.status == status && outcome.stderr.contains(message), "{outcome:#?}");
        assert!(!outcome.stdout.contains("Shown"));
        for result in ["moth", "moth1", "moth-cc", "moth0", "SHA256SUMS"] {
            assert!(!self.built(result).exists(), "{result} was left");
        }
    }
}
