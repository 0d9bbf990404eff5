//! Tests whether a build is reproducible: builds it with things varied and, on a difference, names the cause. Or
//! rebuilds it once, and compares that with what was published.

mod builder;
mod factor;
mod published;
mod search;
mod setting;
mod stale;

use crate::isolate::logs::Logs;
use crate::isolate::programs::find_program;
use crate::isolate::source::{Source, inner_path};
use crate::isolate::supervisor::{Clock, Supervisor};
use anyhow::{Context, Result};
use builder::{Build, Builder, Failed};
use clap::ValueEnum;
pub use factor::Factor;
use factor::{Machine, Reach};
use moth_report::wording::{in_words, label};
use moth_report::{Arm, Artifact, Report, Variation, Verdict};
use search::{Diagnosis, Finding, Search};
use setting::{Series, Zone};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone)]
pub struct Options {
    pub source: PathBuf,
    /// A file or folder that the command makes inside the source.
    pub artifact: PathBuf,
    pub command: Vec<OsString>,
    /// What the artifact should be.
    pub published: Option<PathBuf>,
    /// Where the build sees the source, unless the path is being varied.
    pub at: Option<PathBuf>,
    pub repeat: u32,
    /// Factors that the user wants held.
    pub held: Vec<Factor>,
    /// Parts of the source whose compiled code the build may use.
    pub binary_inputs: Vec<PathBuf>,
    pub real_clock: bool,
    pub timeout: Duration,
    pub logs: Option<PathBuf>,
}

pub fn test(options: &Options) -> Result<Report> {
    let artifact = inside_source(&options.artifact, options)?;
    let binary_inputs = options.binary_inputs.iter().map(|path| inside_source(path, options)).collect::<Result<_>>()?;
    let options = &Options { binary_inputs, ..options.clone() };
    // An artifact left from an earlier build would pass for a new one, and so would the published one.
    let published = options.published.as_ref().and_then(|path| inside_source(&path.canonicalize().ok()?, options).ok());
    let source =
        Source::read(&options.source, &[Some(artifact.clone()), published].into_iter().flatten().collect::<Vec<_>>())?;
    let supervisor = Supervisor::new(&factor::folder_for_builds(), Logs::new(options.logs.as_deref())?)?;
    let builder = Builder {
        supervisor: &supervisor,
        machine: &Machine::examine(supervisor.abilities, supervisor.store(), options.real_clock)?,
        options,
        source: &source,
        repository: source.from_git.then(|| source.repository()).transpose()?,
        artifact: &artifact,
        seen: Default::default(),
    };
    let mut report = Report::new("repro", Verdict::Same, format!("{} is reproducible.", artifact.display()));
    match &options.published {
        Some(published) => published::compare(&builder, published, &mut report)?,
        None => compare_builds(&builder, &mut report)?,
    }
    describe(&builder, &mut report);
    Ok(report)
}

fn compare_builds(builder: &Builder, report: &mut Report) -> Result<()> {
    let name = builder.artifact.display().to_string();
    let mut factors = choose_factors(builder.machine, &builder.options.held, report);
    let mut series = plain_series(builder);
    if factors.contains(&Factor::Timezone) {
        series.zones = [Zone::WEST, Zone::EAST];
    }
    let baseline = first_build(builder, series)?;
    let last = look_with_fewer(builder, series, &baseline, &mut factors, report)?;
    if builder.seen.borrow().saw_real_clock {
        retract(Factor::Time, "a program ran whose clock could not be moved, as with 32-bit ones", report);
    }
    let row = |row: &str, build: &Build| Arm { name: row.to_owned(), steps: vec![build.product.artifact(&name)] };
    report.chain = vec![row("first build", &baseline), row(last.name, &last.build)];
    if last.build.differs_from(&baseline) {
        report.comparisons.push(baseline.product.compare("first build", &last.build.product, last.name)?);
        let finding = explain(
            Search { builder, series: last.series, baseline: &baseline, factors: &factors }.diagnose()?,
            report,
        );
        (report.verdict, report.headline) = (Verdict::Different, format!("{name} is not reproducible: {finding}."));
    } else {
        let varied = in_words(report.varied.iter().map(|factor| factor.name.as_str()));
        report.shown.push(format!("{} builds gave the same bytes, while varying {varied}.", last.count));
        let odds = 1u64 << (last.count - 1).min(30);
        report.shown.push(format!("A build that flips a coin would pass that at most once in {odds} tries."));
        report.results.push(baseline.product.artifact(&name));
    }
    Ok(())
}

/// Honest builds may need the true date, for certificates, or to be root. If varying everything breaks the build,
/// the fewest of such factors are given up.
fn look_with_fewer(
    builder: &Builder,
    series: Series,
    baseline: &Build,
    factors: &mut Vec<Factor>,
    report: &mut Report,
) -> Result<Finding> {
    use Factor::{Host, Time, User};
    let look = |factors: &[Factor]| Search { builder, series, baseline, factors }.look_for_a_difference();
    let breakage = match look(factors) {
        Err(error) if error.is::<Failed>() => error,
        other => return other,
    };
    for dropped in [&[Time][..], &[User], &[Host], &[Time, User, Host]] {
        let fewer: Vec<_> = factors.iter().copied().filter(|factor| !dropped.contains(factor)).collect();
        if let Some(Ok(finding)) = (fewer.len() < factors.len()).then(|| look(&fewer)) {
            dropped.iter().for_each(|&factor| retract(factor, "the build fails when it is", report));
            let names = in_words(dropped.iter().map(|factor| factor.name()));
            report.warnings.push(format!("The build failed when everything was varied, so {names} had to be held."));
            *factors = fewer;
            return Ok(finding);
        }
    }
    Err(breakage)
}

fn plain_series(builder: &Builder) -> Series {
    let is_still = builder.options.held.contains(&Factor::Time) && builder.machine.sets_clock;
    let clock = if is_still { Clock::Still { ahead: Duration::ZERO, files: false } } else { Clock::Real };
    Series { clock, zones: [Zone::UTC; 2], timeout: builder.options.timeout }
}

fn first_build(builder: &Builder, series: Series) -> Result<Build> {
    builder.build(series, &[]).map_err(|error| match builder.source.from_git {
        true => error.context("in a copy of the files that git tracks"),
        false => error,
    })
}

fn inside_source(path: &Path, options: &Options) -> Result<PathBuf> {
    let folders = [std::path::absolute(&options.source), options.source.canonicalize()];
    let relative = folders.iter().flatten().find_map(|folder| path.strip_prefix(folder).ok());
    inner_path(relative.unwrap_or(path)).with_context(|| {
        format!("{} must lie inside the source, since each build runs in a copy of it", path.display())
    })
}

fn choose_factors(machine: &Machine, held: &[Factor], report: &mut Report) -> Vec<Factor> {
    let mut factors = Vec::new();
    for &factor in Factor::value_variants() {
        let reach = if held.contains(&factor) { Reach::None("--hold names it") } else { machine.reach(factor) };
        if !matches!(reach, Reach::None(_)) {
            factors.push(factor);
        }
        match reach {
            Reach::Full(detail) => report.varied.push(Variation { name: factor.name(), detail }),
            Reach::Partial(why) | Reach::None(why) => {
                report.not_varied.push(Variation { name: factor.name(), detail: why.to_owned() });
            }
        }
    }
    factors
}

fn retract(factor: Factor, reason: &str, report: &mut Report) {
    if let Some(index) = report.varied.iter().position(|varied| varied.name == factor.name()) {
        report.not_varied.push(Variation { detail: reason.to_owned(), ..report.varied.remove(index) });
    }
}

/// Fills in the causes, and gives the end of the headline.
fn explain(diagnosis: Diagnosis, report: &mut Report) -> String {
    let names = |factors: &[Factor]| factors.iter().map(|factor| factor.name()).collect::<Vec<_>>();
    let (causes, finding) = match &diagnosis {
        Diagnosis::Each(factors) => (names(factors), format!("it depends on {}", in_words(names(factors)))),
        Diagnosis::Together(factors) => {
            (names(factors), format!("it changes when {} vary together", in_words(names(factors))))
        }
        Diagnosis::Unstable => (vec!["unstable".into()], "two builds differ with everything held the same".into()),
        Diagnosis::TimeOrUnstable => {
            report.notes.push("Time and chance cannot be told apart, since the clock could not be held still.".into());
            (vec!["time".into(), "unstable".into()], "it depends on time, or is unstable".into())
        }
    };
    report.causes = causes;
    finding
}

/// All that does not depend on the verdict.
fn describe(builder: &Builder, report: &mut Report) {
    let (options, seen) = (builder.options, builder.seen.borrow());
    report.build_command = options.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    report.sources.push(builder.source.artifact("source"));
    report.tools.extend(installed_program(&options.command[0]));
    report.notes.extend(options.at.iter().map(|folder| format!("The source was built at {}.", folder.display())));
    report.notes.extend(builder.source.notes.iter().cloned());
    report.warnings.extend(builder.supervisor.abilities.warnings());
    if seen.used_network {
        report.warnings.push("The build used the network, so its result may depend on what it got from there.".into());
    }
    seen.base.describe(1, report);
    report.trusted = vec![
        "The source and the tools. A reproducible build repeats a back door too; `moth-verify ddc` looks for one."
            .into(),
        "That the build does not depend on what stayed the same: the kernel, the kind of processor, and the machine's \
         programs, libraries and files that it used."
            .into(),
    ];
    report
        .trusted
        .extend(options.binary_inputs.iter().map(|path| format!("{}, which --binary-input names.", path.display())));
}

fn installed_program(word: &OsString) -> Option<Artifact> {
    let name = word.to_str().filter(|name| !name.contains('/') || Path::new(name).is_absolute())?;
    let program = find_program(name, &std::env::var_os("PATH")?)?;
    Some(Artifact::of(&label(&program), &std::fs::read(program).ok()?))
}
