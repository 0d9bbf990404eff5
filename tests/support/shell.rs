//! Runs commands as a user types them: in a temporary folder, with the built compilers on the PATH.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::{Outcome, Scratch, root, run, stages};

/// The flags of both levels.
pub const LEVELS: [&str; 2] = ["-O0", "--validate"];

impl Scratch {
    /// A folder with copies of some of the repository's files.
    pub fn with(files: &[&str]) -> Scratch {
        let scratch = Scratch::new();
        for file in files {
            let name = Path::new(file).file_name().expect("it names a file");
            scratch.write(name, fs::read(root().join(file)).expect("the repository has the file"));
        }
        scratch
    }

    pub fn shell(&self, script: &str) -> Outcome {
        let compilers = stages::moth().parent().expect("it lies in a folder").to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([compilers].into_iter().chain(env::split_paths(&inherited)));
        let mut shell = Command::new("sh");
        run(shell.args(["-ec", script]).current_dir(self.folder()).env("PATH", path.expect("no folder has a colon")))
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|problem| panic!("cannot read {name}: {problem}"))
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap_or_else(|problem| panic!("{name} is no text: {problem}"))
    }
}

impl Outcome {
    /// Fails unless the run gave this status and a message that has all of these words.
    #[track_caller]
    pub fn refusal(self, status: i32, words: &[&str]) {
        let has_words = words.iter().all(|word| self.stderr.contains(word));
        assert!(self.status == status && has_words, "wanted status {status} and {words:?}, but got {self:?}");
    }
}
