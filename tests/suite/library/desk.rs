//! A temporary folder in which to build programs, and run them with bytes for their input and output.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use moth_tests::stages::moth;
use moth_tests::{Scratch, moth_files, root, run};

pub struct Desk(Scratch);

impl Deref for Desk {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

pub struct Ran {
    pub status: i32,
    pub output: Vec<u8>,
    pub errors: String,
}

impl Ran {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.output).unwrap()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.errors);
        self
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(Scratch::new())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        self.write(".input", input);
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"exec "$0" "$@" <.input >.output"#]).arg(program.as_ref()).args(arguments);
        let outcome = run(shell.current_dir(self.folder()).env("LC_ALL", "C.UTF-8"));
        Ran { status: outcome.status, output: fs::read(self.path(".output")).unwrap(), errors: outcome.stderr }
    }

    pub fn moth(&self, arguments: &[&str]) -> Ran {
        self.run(moth(), arguments, "")
    }

    /// Builds a file of the project, with the library that the compiler carries.
    pub fn build(&self, source: &str, flags: &[&str]) -> PathBuf {
        let source = root().join(source);
        let name = format!("{}{}", source.file_stem().unwrap().display(), flags.concat());
        self.moth(&[&["build", source.to_str().unwrap(), "-o", &name], flags].concat()).succeeded();
        self.path(&name)
    }
}

/// The Moth files below a folder of the project, by their paths within it, sorted.
pub fn sources_in(folder: &str) -> Vec<String> {
    let mut found: Vec<_> =
        moth_files(folder).iter().map(|path| path.strip_prefix(folder).unwrap().display().to_string()).collect();
    found.sort();
    found
}

pub fn project_file(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}
