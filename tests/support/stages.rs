//! Builds the compilers from the source at hand, each once, and only when a test first asks for it.
//!
//! cargo builds `moth0`, which builds `stage1`, which builds `moth1`, which builds `stage2`, which builds `moth`,
//! which builds `moth-cc`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use crate::{Outcome, Scratch, root, run};

/// A compiler, with the way to call it.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub name: &'a str,
    pub program: &'a Path,
    /// What comes before the source file's name.
    pub words: &'a [&'a str],
}

impl<'a> Compiler<'a> {
    pub fn moth0() -> Self {
        Compiler { name: "moth0", program: moth0(), words: &[] }
    }

    pub fn moth1() -> Self {
        Compiler { name: "moth1", program: moth1(), words: &["build"] }
    }

    pub fn unoptimised() -> Self {
        Compiler { name: "moth -O0", program: moth(), words: &["build", "-O0"] }
    }

    /// With the IR validated after every pass, and each register allocation checked.
    pub fn optimised() -> Self {
        Compiler { name: "moth", program: moth(), words: &["build", "--validate"] }
    }

    /// `moth-cc` at both levels.
    pub fn for_c() -> [Self; 2] {
        [
            Compiler { name: "moth-cc", program: moth_cc(), words: &[] },
            Compiler { name: "moth-cc -O2", program: moth_cc(), words: &["-O2", "--validate"] },
        ]
    }

    /// The call that compiles a file, with the repository's `std/` or the system's C library.
    /// It runs in the repository's folder.
    pub fn command(self, source: &Path, output: &Path) -> Command {
        let mut command = Command::new(self.program);
        command.current_dir(root()).args(self.words).arg(source).arg("-o").arg(output);
        let is_c = source.extension().is_some_and(|extension| extension == "c");
        command.args(if is_c { ["-lm", "-lpthread"] } else { ["--std", "std"] });
        command
    }

    pub fn build(self, source: impl AsRef<Path>, output: impl AsRef<Path>) -> Outcome {
        run(&mut self.command(source.as_ref(), output.as_ref()))
    }

    /// The executable that a file must compile to.
    #[track_caller]
    pub fn bytes_of(self, source: impl AsRef<Path>) -> Vec<u8> {
        let scratch = Scratch::new();
        self.build(source, scratch.path("program")).success();
        fs::read(scratch.path("program")).expect("the compiler wrote its output")
    }

    /// Runs a program that must compile. Its traps name `main.moth`.
    #[track_caller]
    pub fn run_text(self, text: &str) -> Outcome {
        let scratch = Scratch::new();
        self.build(scratch.write("main.moth", text), scratch.path("program")).success();
        run(Command::new(scratch.path("program")).current_dir(scratch.folder()))
    }
}

/// A failure is kept too, so that the next test does not try again.
type Stage = OnceLock<Result<PathBuf, String>>;

fn built(stage: &'static Stage, build: impl FnOnce() -> (PathBuf, Outcome)) -> &'static Path {
    let result = stage.get_or_init(|| match build() {
        (path, Outcome { status: 0, .. }) => Ok(path),
        (path, failure) => {
            Err(format!("cannot build {}: status {}\n{}", path.display(), failure.status, failure.stderr))
        }
    });
    result.as_deref().unwrap_or_else(|problem| panic!("{problem}"))
}

/// Cargo's target folder: the one above the profile's, in which this program lies.
fn target_folder() -> PathBuf {
    let program = env::current_exe().expect("a program knows its path");
    let profile = program.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
    profile.and_then(Path::parent).expect("cargo built this program").into()
}

fn compile(name: &str, source: &str, compiler: Compiler) -> (PathBuf, Outcome) {
    let folder = target_folder().join("stages");
    fs::create_dir_all(&folder).expect("the target folder can be written");
    (folder.join(name), compiler.build(source, folder.join(name)))
}

pub fn moth0() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || {
        // With the whole workspace selected, the dependencies have the features that `cargo test` built them with.
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(root()).args(["build", "--locked", "--workspace", "--bin", "moth0", "--target-dir"]);
        (target_folder().join("debug/moth0"), run(cargo.arg(target_folder())))
    })
}

/// stage1, as `moth0` compiles it.
pub fn stage1() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || compile("stage1", "stage1/main.moth", Compiler::moth0()))
}

pub fn moth1() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || {
        compile("moth1", "stage1/main.moth", Compiler { name: "stage1", program: stage1(), words: &["build"] })
    })
}

/// stage2, as `moth1` compiles it.
pub fn stage2() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || compile("stage2", "stage2/main.moth", Compiler::moth1()))
}

pub fn moth() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || {
        compile("moth", "stage2/main.moth", Compiler { name: "stage2", program: stage2(), words: &["build"] })
    })
}

pub fn moth_cc() -> &'static Path {
    static STAGE: Stage = OnceLock::new();
    built(&STAGE, || compile("moth-cc", "cc/main.moth", Compiler { name: "moth", program: moth(), words: &["build"] }))
}
