//! Turns each command into calls of the library, and its result into output and an exit status.

pub mod arguments;
mod output;

use anyhow::{Context, Result};
use arguments::{Arguments, Chain, Check, Command, Ddc, Repro};
use clap::CommandFactory;
use moth_diff::{artifact_at, digest_of_contents, read};
use moth_report::Report;
use moth_report::wording::{labels, printable};
use moth_verify::attest::check::{Candidate, Policy, Signer};
use moth_verify::attest::{self, keys};
use moth_verify::ddc::{self, plan::Plan, recipe::Recipe};
use moth_verify::isolate::silence_progress;
use moth_verify::{chain, demo, repro, seed};
use output::{check_output, print, save};
use std::path::Path;
use std::time::Duration;

pub fn run(command: Command) -> Result<u8> {
    match command {
        Command::Diff { a, b, saved } => saved.publish("diff", &[&a, &b], || {
            let [a_name, b_name] = labels(&a, &b);
            Ok(Report::of_diff(moth_diff::compare_paths(&a_name, &a, &b_name, &b)?))
        }),
        Command::Ddc(arguments) => double_compile(arguments),
        Command::Repro(arguments) => reproduce(arguments),
        Command::Attest { report, key, output } => sign(&report, &key, &output),
        Command::Keygen { output } => {
            let public = keys::generate(&output)?;
            say(0, format!("wrote {} (keep it secret) and {}", output.display(), public.display()))
        }
        Command::Check(arguments) => check(arguments),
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
    let folders = plan.iter().flat_map(|plan| &plan.inputs).map(|input| input.source.origin.clone());
    let inputs: Vec<_> = folders.chain(suspect.clone()).chain(recipe).collect();
    let options = ddc::Options { run_suspect, timeout, logs };
    saved.publish("ddc", &inputs, || Ok(ddc::audit(&plan?, suspect.as_deref(), &options)))
}

fn reproduce(arguments: Repro) -> Result<u8> {
    let options = repro::Options {
        source: arguments.source,
        artifact: arguments.artifact,
        command: arguments.command,
        published: arguments.expect,
        at: arguments.at,
        repeat: arguments.repeat,
        held: arguments.hold,
        binary_inputs: arguments.binary_input,
        real_clock: arguments.real_clock,
        timeout: Duration::from_secs(arguments.timeout),
        logs: arguments.logs,
    };
    let inputs: Vec<_> = options.published.iter().chain([&options.source]).collect();
    arguments.saved.publish("repro", &inputs, || repro::test(&options))
}

fn report_chain(arguments: Chain) -> Result<u8> {
    let Chain { steps, results, source, trusted, expect, saved } = arguments;
    let inputs: Vec<_> = steps.iter().map(|step| &step.path).chain(&expect).chain([&source]).collect();
    saved.publish("chain", &inputs, || {
        let mut report = chain::report(&steps, &results, &source, expect.as_deref())?;
        report.trusted.extend(trusted);
        Ok(report)
    })
}

fn sign(report: &Path, key: &Path, output: &Path) -> Result<u8> {
    check_output(output, &[report, key])?;
    let name = || report.display().to_string();
    let report = Report::from_json(&read(report)?).with_context(name)?;
    save(output, &attest::attest(&report, &keys::read_private(key)?).with_context(name)?)?;
    say(0, format!("wrote {}, which attests: {}", output.display(), report.headline))
}

fn check(arguments: Check) -> Result<u8> {
    let Check { attestation, keys: mut key_files, threshold, require, artifact } = arguments;
    // `--key` takes all the words after it, so those at the end may be the artifact and the attestation.
    let mut last_word = || (key_files.len() > 1).then(|| key_files.pop()).flatten();
    let (artifact, attestation) = (artifact.or_else(&mut last_word), attestation.or_else(last_word));
    let (attestation, artifact) = attestation.zip(artifact).context("usage: check FILE --key KEY.pub.. ARTIFACT")?;

    let name = |path: &Path| path.display().to_string();
    let signers = key_files.iter().map(|path| Ok(Signer { name: name(path), key: keys::read_public(path)? }));
    let policy = Policy {
        signers: signers.collect::<Result<_>>()?,
        threshold: threshold.map(|n| n as usize),
        required: require,
    };
    let candidate = Candidate {
        name: name(&artifact),
        sha256: artifact_at("", &artifact)?.sha256,
        sha256_of_contents: artifact.is_dir().then(|| digest_of_contents(&artifact)).transpose()?,
    };
    let outcome = attest::check::check(&name(&attestation), &read(&attestation)?, &policy, &candidate)
        .with_context(|| name(&attestation))?;
    print(outcome.lines.iter().map(|line| printable(line) + "\n").collect::<String>())
        .map(|()| u8::from(!outcome.is_good))
}

fn say(status: u8, line: String) -> Result<u8> {
    print(printable(&line) + "\n").map(|()| status)
}
