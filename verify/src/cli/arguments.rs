//! The commands and flags that users type. The comments here are the text of `--help`.

use clap::{Args, Parser, Subcommand, value_parser};
use moth_verify::chain::Step;
use moth_verify::isolate::supervisor::DEFAULT_TIMEOUT;
use moth_verify::repro::Factor;
use std::ffi::OsString;
use std::path::PathBuf;

/// Checks compilers instead of trusting them
#[derive(Parser)]
#[command(
    name = "moth-verify",
    version,
    after_help = "Status, as with cmp: 0 the same, 1 different, 2 could not tell."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare two files or two folders, and explain every differing byte
    Diff {
        a: PathBuf,
        b: PathBuf,
        #[command(flatten)]
        saved: Saved,
    },
    /// Rebuild a compiler through trusted ones, and compare the results with each other and with a suspect
    Ddc(Ddc),
    /// Run a build twice with things varied, and name the cause of any difference
    Repro(Repro),
    /// Sign a report whose verdict is "same", as SLSA provenance in a DSSE envelope
    Attest {
        #[arg(value_name = "REPORT.json")]
        report: PathBuf,
        /// The private key
        #[arg(long)]
        key: PathBuf,
        /// Where to write the attestation
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Make an Ed25519 key for attest
    Keygen {
        /// Where to write the private key; the public one goes to KEY.pub
        #[arg(short, long, value_name = "KEY")]
        output: PathBuf,
    },
    /// Check that enough keys attest an artifact
    #[command(override_usage = "moth-verify check <FILE> --key <KEY.pub>... [OPTIONS] <ARTIFACT>")]
    Check(Check),
    /// Plant Thompson's back door in a temporary copy of Moth's compiler, and catch it
    Demo {
        /// Moth's source
        #[arg(long, value_name = "DIR", default_value = ".")]
        source: PathBuf,
    },
    /// Report on a chain of files that is already built, as bootstrap.sh does
    Chain(Chain),
    /// Check that the comments beside the seed's machine code tell the truth
    Seed {
        /// Moth's source
        #[arg(long, value_name = "DIR", default_value = ".")]
        source: PathBuf,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Ddc {
    /// The compiler to judge: a file or, if the recipe makes one, a folder
    pub suspect: Option<PathBuf>,
    /// How the compiler builds itself [default: Moth's own recipe]
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// The compiler's source [default: the recipe's, or this folder]
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
    /// Have the suspect build the source once, in a sandbox, and judge the result
    #[arg(long, requires = "suspect")]
    pub run_suspect: bool,
    /// The time limit for each step [default: the recipe's, or 1800]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..))]
    pub timeout: Option<u64>,
    /// Where to keep each step's output [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    #[command(flatten)]
    pub saved: Saved,
}

#[derive(Args)]
pub struct Repro {
    /// The file or folder that the build makes, relative to the source
    #[arg(long, value_name = "PATH")]
    pub artifact: PathBuf,
    /// The folder that is copied for each build
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub source: PathBuf,
    /// Build once, and compare with this published file or folder
    #[arg(long, value_name = "PUBLISHED")]
    pub expect: Option<PathBuf>,
    /// The folder in which the build sees the source, such as the distributor's
    #[arg(long, value_name = "FOLDER")]
    pub at: Option<PathBuf>,
    /// A file or folder in the source whose compiled code is knowingly trusted
    #[arg(long, value_name = "PATH")]
    pub binary_input: Vec<PathBuf>,
    /// Run each build at least N times, to catch a rare difference
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// Do not vary these
    #[arg(long, value_name = "FACTOR", value_delimiter = ',')]
    pub hold: Vec<Factor>,
    /// Leave the clock alone, for a build that checks certificates or licences
    #[arg(long)]
    pub real_clock: bool,
    /// The time limit for each build
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT, value_parser = value_parser!(u64).range(1..))]
    pub timeout: u64,
    /// Where to keep each build's output [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    #[command(flatten)]
    pub saved: Saved,
    /// The build: a program and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct Chain {
    /// A file, in the order of building; steps with one NAME must be the same bytes
    #[arg(long = "step", value_name = "ARM:NAME=PATH", required = true)]
    pub steps: Vec<Step>,
    /// A step that users get
    #[arg(long = "result", value_name = "NAME", required = true)]
    pub results: Vec<String>,
    /// The source that the files were built from
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub source: PathBuf,
    /// A sentence to add to what the report still trusts
    #[arg(long, value_name = "TEXT")]
    pub trusted: Vec<String>,
    /// The results' published hashes
    #[arg(long, value_name = "SHA256SUMS")]
    pub expect: Option<PathBuf>,
    #[command(flatten)]
    pub saved: Saved,
}

#[derive(Args)]
pub struct Check {
    /// An attestation, or a bundle with one on each line
    #[arg(value_name = "FILE")]
    pub attestation: Option<PathBuf>,
    /// The signers' public keys, in PEM or OpenSSH form
    #[arg(long = "key", value_name = "KEY.pub", required = true, num_args = 1..)]
    pub keys: Vec<PathBuf>,
    /// How many different keys must attest the artifact [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub threshold: Option<u32>,
    /// Count only this kind of check
    #[arg(long, value_name = "KIND", value_parser = ["ddc", "repro", "chain"])]
    pub require: Option<String>,
    /// The file or folder to check
    pub artifact: Option<PathBuf>,
}

#[derive(Args)]
pub struct Saved {
    /// Also save the report as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also save the report as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}
