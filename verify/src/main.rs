//! `moth-verify`: the command line of the auditor's tool.

mod cli;

use clap::Parser;
use moth_verify::isolate::progress;
use moth_verify::report::Verdict;
use std::process::ExitCode;

fn main() -> ExitCode {
    let status = cli::run(cli::arguments::Arguments::parse().command).unwrap_or_else(|error| {
        format!("moth-verify: {error:#}").lines().for_each(progress);
        Verdict::Unknown.status()
    });
    ExitCode::from(status)
}
