//! `moth0`, the first Moth compiler: Core, straight to a static ELF file.
//!
//! `modules` loads the files, which `syntax` parses. `check` gives them types and reduces them to the small `tree`,
//! from which `emit` writes the executable. There is no optimiser, and the first error ends the run.

mod check;
mod emit;
mod modules;
mod source;
mod syntax;
mod tree;
mod types;

use std::ffi::OsString;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::source::Fault;

const VERSION: &str = concat!("moth0 ", env!("CARGO_PKG_VERSION"));
const USAGE: &str = "usage: moth0 FILE -o OUT [--std DIR]";
const HELP: &str = "Compiles a program in Moth's Core subset to a static x86-64 Linux executable.

  -o OUT       the executable to write
  --std DIR    read the standard library from DIR, not the copy inside moth0
  --help       show this text
  --version    show the version

The status is 0 for success, 1 for an error in the program, and 2 for a wrong call
or a file that cannot be read or written.";

/// Enough for the deepest expression that the checker lets through.
const STACK_BYTES: usize = 256 << 20;

enum Request {
    Show(String),
    Compile { root: PathBuf, output: PathBuf, std: Option<PathBuf> },
}

fn main() -> ExitCode {
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(run).context("cannot reserve a stack");
    let Err(error) = worker.and_then(|worker| worker.join().expect("the compiler has a bug")) else {
        return ExitCode::SUCCESS;
    };
    let (message, status) = match error.downcast_ref::<Fault>() {
        Some(fault) => (fault.to_string(), 1),
        None => (format!("moth0: {error:#}"), 2),
    };
    // With standard error closed, the status is all that is left to report with.
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::from(status)
}

fn run() -> Result<()> {
    match parse_arguments(env::args_os().skip(1))? {
        Request::Show(text) => Ok(writeln!(io::stdout(), "{text}")?),
        Request::Compile { root, output, std } => {
            let modules = modules::load(&root, std)?;
            ensure!(!modules.was_read(&output), "the output {} is one of the program's sources", output.display());
            let executable = emit::executable(&check::program(modules)?, VERSION)?;
            write_whole(&output, &executable).with_context(|| format!("cannot write {}", output.display()))
        }
    }
}

fn parse_arguments(mut arguments: impl Iterator<Item = OsString>) -> Result<Request> {
    let (mut root, mut output, mut std) = (None, None, None);
    while let Some(argument) = arguments.next() {
        let word = argument.to_string_lossy().into_owned();
        let (setting, what, value) = match word.as_str() {
            "--help" | "-h" => return Ok(Request::Show(format!("{USAGE}\n\n{HELP}"))),
            "--version" | "-V" => return Ok(Request::Show(VERSION.into())),
            "-o" => (&mut output, "-o", arguments.next()),
            "--std" => (&mut std, "--std", arguments.next()),
            _ if word.starts_with('-') => bail!("unknown option {word}\n{USAGE}"),
            _ => (&mut root, "FILE", Some(argument)),
        };
        let value = value.with_context(|| format!("{what} needs a value\n{USAGE}"))?;
        ensure!(setting.replace(PathBuf::from(value)).is_none(), "{what} is given twice\n{USAGE}");
    }
    let root = root.with_context(|| format!("no source file is given\n{USAGE}"))?;
    let output = output.with_context(|| format!("no output file is given\n{USAGE}"))?;
    Ok(Request::Compile { root, output, std })
}

/// Replaces a file in one step, so that a failure leaves the old one. A pipe or a device is written to instead.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_file_name(format!(".moth0-{}.tmp", process::id()));
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o777).open(&draft)?;
    file.write_all(bytes).and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}
