//! `moth-fuzz`: runs generated programs under several compilers, and keeps a small copy of each that they differ on.

use std::fs;
use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use moth_tests::generator::{self, Dialect};
use moth_tests::{Compiler, differential, in_parallel};

/// Runs generated programs under the compilers that are given, and compares output, trap message and status.
///
/// With no compiler given, it builds moth0 and moth from the source at hand.
#[derive(Parser)]
#[command(name = "moth-fuzz")]
struct Arguments {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many seeds to run
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Use floats, closures, `defer` and `by` too, and leave moth0 out
    #[arg(long)]
    full: bool,
    /// A moth0, or any compiler that is called like it
    #[arg(long, value_name = "FILE")]
    moth0: Option<PathBuf>,
    /// A moth1
    #[arg(long, value_name = "FILE")]
    moth1: Option<PathBuf>,
    /// A moth, which is run with -O0 and with --validate
    #[arg(long, value_name = "FILE")]
    moth: Option<PathBuf>,
    /// Where to write each failing program, as it was generated and shrunk
    #[arg(long, value_name = "DIR", default_value = "target/fuzz")]
    keep: PathBuf,
    /// Stop after this many failures
    #[arg(long, value_name = "COUNT", default_value_t = 5)]
    failures: usize,
    /// Only print the program of this seed
    #[arg(long, value_name = "SEED")]
    show: Option<u64>,
}

impl Arguments {
    fn dialect(&self) -> Dialect {
        if self.full { Dialect::Full } else { Dialect::Core }
    }

    fn compilers(&self) -> Vec<Compiler<'_>> {
        let ways: [(&str, &Option<PathBuf>, &[&str]); 4] = [
            ("moth0", &self.moth0, &[]),
            ("moth1", &self.moth1, &["build"]),
            ("moth -O0", &self.moth, &["build", "-O0"]),
            ("moth", &self.moth, &["build", "--validate"]),
        ];
        let given =
            ways.into_iter().filter_map(|(name, path, words)| Some(Compiler { name, program: path.as_ref()?, words }));
        let mut compilers: Vec<_> = given.collect();
        if compilers.is_empty() {
            compilers = vec![Compiler::moth0(), Compiler::unoptimised(), Compiler::optimised()];
        }
        compilers.retain(|compiler| !self.full || compiler.name != "moth0");
        compilers
    }
}

fn main() -> Result<ExitCode> {
    let mut arguments = Arguments::parse();
    if let Some(seed) = arguments.show {
        print!("{}", generator::program(seed, arguments.dialect()));
        return Ok(ExitCode::SUCCESS);
    }
    for path in [&mut arguments.moth0, &mut arguments.moth1, &mut arguments.moth].into_iter().flatten() {
        ensure!(path.is_file(), "{} is not a file", path.display());
        *path = path::absolute(&path)?;
    }
    let compilers = arguments.compilers();
    ensure!(!compilers.is_empty(), "--full needs --moth1 or --moth");

    let [agreed, trapped, failed] = [0; 3].map(AtomicUsize::new);
    let seeds = arguments.from..arguments.from.saturating_add(arguments.count);
    let troubles = in_parallel(seeds.take_while(|_| failed.load(Relaxed) < arguments.failures), |seed| {
        let program = generator::program(seed, arguments.dialect());
        match differential::compare(&program, &compilers) {
            Ok(outcome) => {
                agreed.fetch_add(1, Relaxed);
                trapped.fetch_add(usize::from(!outcome.stderr.is_empty()), Relaxed);
                None
            }
            Err(finding) => {
                failed.fetch_add(1, Relaxed);
                println!("seed {seed}: {}", finding.account.trim_end());
                let save = |ending, text: &str| keep(&arguments, &format!("{seed}{ending}.moth"), text);
                save("", &program)
                    .and_then(|()| save("-small", &differential::smallest(&program, &compilers, finding)))
                    .err()
            }
        }
    });
    let names: Vec<_> = compilers.iter().map(|compiler| compiler.name).collect();
    println!("{}: {agreed:?} programs agree ({trapped:?} of them trap), {failed:?} fail", names.join(", "));
    troubles.into_iter().try_for_each(Err)?;
    Ok(if failed.into_inner() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn keep(arguments: &Arguments, name: &str, text: &str) -> Result<()> {
    let path = arguments.keep.join(if arguments.full { format!("full-{name}") } else { name.into() });
    let written = fs::create_dir_all(&arguments.keep).and_then(|()| fs::write(&path, text));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    println!("kept {}", path.display());
    Ok(())
}
