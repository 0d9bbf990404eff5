//! Turns each command into calls of the library, and its result into output and an exit status.

pub mod arguments;
mod output;

use anyhow::{Context, Result};
use arguments::{Arguments, Chain, Command, Ddc, Repro};
use clap::CommandFactory;
use moth_verify::attest::{self, Check, keys};
use moth_verify::ddc::{self, plan::Plan, recipe::Recipe};
use moth_verify::diff::{artifact_at, read};
use moth_verify::isolate::silence_progress;
use moth_verify::report::Report;
use moth_verify::wording::{label, labels, printable};
use moth_verify::{chain, demo, diff, repro, seed};
use output::{check_output, print, save};
use std::path::Path;
use std::time::Duration;

pub fn run(command: Command) -> Result<u8> {
    match command {
        Command::Diff { a, b, saved } => saved.publish("diff", &[&a, &b], || {
            let [a_name, b_name] = labels(&a, &b);
            Ok(Report::of_diff(diff::compare_paths(&a_name, &a, &b_name, &b)?))
        }),
        Command::Ddc(arguments) => double_compile(arguments),
        Command::Repro(arguments) => reproduce(arguments),
        Command::Attest { report, key, output } => sign(&report, &key, &output),
        Command::Keygen { output } => {
            let public = keys::generate(&output)?;
            say(0, format!("wrote {} (keep it secret) and {}", output.display(), public.display()))
        }
        Command::Check { attestation, key, artifact } => check(&attestation, &key, &artifact),
        Command::Demo { source } => {
            silence_progress();
            demo::run(&source, &|paragraph| print(format!("{paragraph}\n"))).map(|()| 0)
        }
        Command::Chain(built) => report_chain(built),
        Command::Seed { source } => {
            let findings = seed::check(&source)?;
            print(findings.to_string()).map(|()| u8::from(!findings.are_clean()))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "moth-verify", &mut script);
            print(String::from_utf8(script)?).map(|()| 0)
        }
    }
}

fn double_compile(arguments: Ddc) -> Result<u8> {
    let Ddc { suspect, recipe, source, run_suspect, timeout, logs, saved } = arguments;
    let plan = match &recipe {
        Some(file) => Recipe::read(file).and_then(|recipe| Plan::of_recipe(recipe, source.as_deref())),
        None => Plan::of_moth(source.as_deref().unwrap_or(Path::new("."))),
    };
    let folders = plan.iter().flat_map(|plan| &plan.inputs).map(|input| input.source.folder.clone());
    let inputs: Vec<_> = folders.chain(suspect.clone()).chain(recipe).collect();
    saved.publish("ddc", &inputs, || {
        let suspect = suspect.as_deref().map(ddc::Suspect::read).transpose()?;
        Ok(ddc::audit(&plan?, suspect.as_ref(), &ddc::Options { run_suspect, timeout, logs }))
    })
}

fn reproduce(arguments: Repro) -> Result<u8> {
    let Repro { artifact, source, repeat, hold, real_clock, timeout, logs, saved, command } = arguments;
    let timeout = Duration::from_secs(timeout);
    let options = repro::Options { source, artifact, command, repeat, held: hold, real_clock, timeout, logs };
    saved.publish("repro", &[&options.source], || repro::test(&options))
}

fn report_chain(arguments: Chain) -> Result<u8> {
    let Chain { steps, results, source, expect, saved } = arguments;
    let inputs: Vec<_> = steps.iter().map(|step| &step.path).chain(&expect).chain([&source]).collect();
    saved.publish("chain", &inputs, || chain::report(&steps, &results, &source, expect.as_deref()))
}

fn sign(report: &Path, key: &Path, output: &Path) -> Result<u8> {
    check_output(output, &[report, key])?;
    let name = || report.display().to_string();
    let report = Report::from_json(&read(report)?).with_context(name)?;
    save(output, &attest::attest(&report, &keys::read_private(key)?).with_context(name)?)?;
    say(0, format!("wrote {}, which attests: {}", output.display(), report.headline))
}

fn check(attestation: &Path, key: &Path, artifact: &Path) -> Result<u8> {
    let (public, found) = (keys::read_public(key)?, artifact_at(&label(artifact), artifact)?);
    let outcome =
        attest::check(&read(attestation)?, &public, &found).with_context(|| attestation.display().to_string())?;
    let (attestation, key, artifact) = (attestation.display(), key.display(), artifact.display());
    match outcome {
        Check::Attested { name, finding } => say(0, format!("good: {key} attests {artifact} as {name}. {finding}")),
        Check::NotSigned => say(1, format!("FAILED: {attestation} was changed, or was not signed with {key}")),
        Check::NotListed => say(1, format!("FAILED: {attestation} does not list {artifact} (sha256 {})", found.sha256)),
    }
}

fn say(status: u8, line: String) -> Result<u8> {
    print(printable(&line) + "\n").map(|()| status)
}
