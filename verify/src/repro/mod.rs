//! Tests whether a build is reproducible: builds twice with things varied and, on a difference, names the cause.

mod builder;
mod clock;
mod factor;
mod search;

use crate::diff::compare_paths;
use crate::isolate::process::{Logs, find_program};
use crate::isolate::progress;
use crate::isolate::source::{Source, inner_path};
use crate::report::{Arm, Artifact, Report, Variation, Verdict};
use crate::wording::{in_words, label};
use anyhow::{Context, Result};
use builder::{Build, Builder};
use clap::ValueEnum;
use clock::{find_faketime, sleep_until_next_second};
pub use factor::Factor;
use factor::Machine;
use search::{Diagnosis, Search};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Options {
    pub source: PathBuf,
    /// A file or folder that the command makes inside the source.
    pub artifact: PathBuf,
    pub command: Vec<OsString>,
    pub repeat: u32,
    /// Factors that the user wants held.
    pub held: Vec<Factor>,
    /// Do without libfaketime.
    pub real_clock: bool,
    pub timeout: Duration,
    pub logs: Option<PathBuf>,
}

pub fn test(options: &Options) -> Result<Report> {
    let artifact = artifact_in_source(options)?;
    // An artifact left from an earlier build would pass for a new one.
    let source = Source::read(&options.source, std::slice::from_ref(&artifact))?;
    let logs = Logs::new(options.logs.as_deref())?;
    let test_with = |faketime| test_on(&Machine::examine(faketime)?, &source, &artifact, options, &logs);
    let faketime = find_faketime().filter(|_| !options.real_clock);
    match test_with(faketime.clone()) {
        Err(_) if faketime.is_some() => {
            progress("that failed, perhaps because of libfaketime; starting again with the real clock");
            let mut report = test_with(None)?;
            report.notes.push("The build fails with libfaketime, so the real clock was used.".into());
            Ok(report)
        }
        result => result,
    }
}

fn test_on(machine: &Machine, source: &Source, artifact: &Path, options: &Options, logs: &Logs) -> Result<Report> {
    let mut report = Report::new("repro", Verdict::Same, format!("{} is reproducible.", artifact.display()));
    report.sources.push(source.artifact("source"));
    report.tools.extend(installed_program(&options.command[0]));
    let factors = choose_factors(machine, &options.held, &mut report);
    let builder = Builder::new(machine, source, options, artifact, logs)?;
    let baseline = builder.build(&[]).map_err(|error| match source.from_git {
        true => error.context("in a copy of the files that git tracks"),
        false => error,
    })?;
    // libfaketime does not reach a static program, so the real clock must move too.
    sleep_until_next_second();
    let search = Search { builder: &builder, baseline: &baseline, factors: &factors, repeat: options.repeat };
    let (last_name, last) = look_for_a_difference(&search)?;
    let row = |name: &str, build: &Build| Arm { name: name.to_owned(), steps: vec![build.artifact.clone()] };
    report.chain = vec![row("first build", &baseline), row(last_name, &last)];
    if last.differs_from(&baseline) {
        report.comparisons.push(compare_paths("first build", &baseline.kept_at, last_name, &last.kept_at)?);
        explain(search.diagnose()?, machine, &baseline.artifact.name, &mut report);
    } else {
        let (count, varied) = (2 * u64::from(options.repeat), in_words(factors.iter().map(|factor| factor.name())));
        report.shown.push(format!("{count} builds gave the same bytes, while varying {varied}."));
        report.results.push(baseline.artifact);
    }
    report.trusted = vec![
        "The source and the tools. A reproducible build repeats a back door too; `moth-verify ddc` looks for one."
            .into(),
        "That the build does not depend on what stayed the same: the machine, its kernel, the user's number, and \
         whatever it reads from outside the source."
            .into(),
    ];
    Ok(report)
}

/// The first build that differs from the baseline, or else the last one, with its name.
fn look_for_a_difference(search: &Search) -> Result<(&'static str, Build)> {
    let vary = || search.builder.build(search.factors).context("a variation breaks the build, so name it with --hold");
    let mut varied = vary()?;
    for _ in 1..search.repeat {
        if varied.differs_from(search.baseline) {
            break;
        }
        let held = search.builder.build(&[])?;
        if held.differs_from(search.baseline) {
            return Ok(("repeated build", held));
        }
        varied = vary()?;
    }
    Ok(("varied build", varied))
}

fn artifact_in_source(options: &Options) -> Result<PathBuf> {
    let folders = [std::path::absolute(&options.source), options.source.canonicalize()];
    let relative = folders.iter().flatten().find_map(|folder| options.artifact.strip_prefix(folder).ok());
    inner_path(relative.unwrap_or(&options.artifact)).with_context(|| {
        format!(
            "the artifact {} must lie inside the source, since each build runs in a copy of it",
            options.artifact.display()
        )
    })
}

fn installed_program(word: &OsString) -> Option<Artifact> {
    let name = word.to_str().filter(|name| !name.contains('/') || Path::new(name).is_absolute())?;
    let program = find_program(name, &std::env::var_os("PATH")?)?;
    Some(Artifact::of(&label(&program), &std::fs::read(program).ok()?))
}

fn choose_factors(machine: &Machine, held: &[Factor], report: &mut Report) -> Vec<Factor> {
    let mut factors = Vec::new();
    for &factor in Factor::value_variants() {
        let name = factor.name();
        match if held.contains(&factor) { Err("--hold names it") } else { machine.variation(factor) } {
            Ok(detail) => {
                report.varied.push(Variation { name, detail });
                factors.push(factor);
            }
            Err(reason) => report.not_varied.push(Variation { name, detail: reason.to_owned() }),
        }
    }
    factors
}

fn explain(diagnosis: Diagnosis, machine: &Machine, artifact: &str, report: &mut Report) {
    let names = |factors: &[Factor]| factors.iter().map(|factor| factor.name()).collect::<Vec<_>>();
    let holds_clock = machine.faketime.is_some();
    let (causes, finding) = match &diagnosis {
        Diagnosis::Each(factors) => (names(factors), format!("it depends on {}", in_words(names(factors)))),
        Diagnosis::Together(factors) => {
            (names(factors), format!("it changes when {} vary together", in_words(names(factors))))
        }
        Diagnosis::TimeOrUnstable if !holds_clock => {
            (vec!["time".into(), "unstable".into()], "it depends on time, or is unstable".into())
        }
        _ => (vec!["unstable".into()], "two builds differ with everything held the same".into()),
    };
    let note = match (&diagnosis, holds_clock) {
        (Diagnosis::TimeOrUnstable, false) => Some(
            "Time and chance cannot be told apart: libfaketime was not there to hold the clock, and two builds do \
             not fit in one second.",
        ),
        (Diagnosis::TimeOrUnstable, true) => Some(
            "libfaketime held the clock, but it does not reach static programs or every file's time, so the clock \
             may still be the cause.",
        ),
        (Diagnosis::Unstable, false) => {
            Some("Without libfaketime, a clock that is read finer than seconds looks the same.")
        }
        _ => None,
    };
    report.notes.extend(note.map(str::to_owned));
    report.verdict = Verdict::Different;
    report.headline = format!("{artifact} is not reproducible: {finding}.");
    report.causes = causes;
}
