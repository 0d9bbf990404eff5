//! `moth-verify`: the command line of the auditor's tool.

mod cli;

use clap::Parser;
use moth_report::Verdict;
use moth_report::wording::printable;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let status = cli::run(cli::arguments::Arguments::parse().command).unwrap_or_else(|error| {
        for line in format!("moth-verify: {error:#}").lines() {
            let _ = writeln!(std::io::stderr(), "{}", printable(line));
        }
        Verdict::Unknown.status()
    });
    ExitCode::from(status)
}
