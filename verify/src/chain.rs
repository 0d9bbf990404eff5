//! Reports on a chain that another program built, as `bootstrap.sh` does. It compares files and runs nothing.

use crate::isolate::source::{Source, moth};
use crate::isolate::supervisor::FileId;
use anyhow::{Context, Result, ensure};
use moth_diff::{compare_bytes, read};
use moth_report::wording::{TRUST_IN_SOURCE, in_words, trust_in_diversity};
use moth_report::{Arm, Artifact, Report, Verdict};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// One file of the chain. Steps of the same name must be the same bytes.
#[derive(Clone)]
pub struct Step {
    arm: String,
    name: String,
    pub path: PathBuf,
}

impl FromStr for Step {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Step, Self::Err> {
        let parts = text.split_once('=').and_then(|(label, path)| Some((label.split_once(':')?, path)));
        let ((arm, name), path) = parts.ok_or("expected ARM:NAME=PATH")?;
        Ok(Step { arm: arm.to_owned(), name: name.to_owned(), path: path.into() })
    }
}

/// `results` names the steps that users get, and `expected` a file of their published hashes.
pub fn report(steps: &[Step], results: &[String], source: &Path, expected: Option<&Path>) -> Result<Report> {
    let files = steps.iter().map(|step| read(&step.path)).collect::<Result<Vec<_>>>()?;
    let mut report = Report::new("chain", Verdict::Same, "");
    if source.join(moth::LANDMARK).is_file() {
        report.sources = moth::artifacts_on_disk(source)?;
    } else {
        let source = Source::read(source, &[])?;
        report.sources.push(source.artifact("source"));
        report.notes = source.notes;
    }
    for (step, bytes) in steps.iter().zip(&files) {
        let artifact = Artifact::of(&step.name, bytes);
        if !results.contains(&step.name) {
            report.tools.push(artifact.clone());
        }
        match report.chain.iter_mut().find(|arm| arm.name == step.arm) {
            Some(arm) => arm.steps.push(artifact),
            None => report.chain.push(Arm { name: step.arm.clone(), steps: vec![artifact] }),
        }
    }
    report.tools.sort_by(|a, b| a.name.cmp(&b.name));
    report.tools.dedup();
    let compared = list_results(steps, &files, results, &mut report)?;
    compare_namesakes(steps, &files, &mut report);
    if let Some(file) = expected {
        compare_with_published(file, &mut report)?;
    }
    explain(&compared, &mut report);
    Ok(report)
}

/// Gives the names of the results that there are two of. Any other was built once, after those.
fn list_results<'a>(
    steps: &[Step],
    files: &[Vec<u8>],
    results: &'a [String],
    report: &mut Report,
) -> Result<Vec<&'a str>> {
    let mut compared = Vec::new();
    for name in results {
        let copies: Vec<_> = steps.iter().zip(files).filter(|(step, _)| step.name == *name).collect();
        ensure!(!copies.is_empty(), "the result {name} is no step");
        let distinct = copies.iter().map(|(step, _)| step.path.metadata().map(|metadata| FileId::of(&metadata)));
        let distinct: BTreeSet<_> = distinct.collect::<Result<_, _>>()?;
        ensure!(distinct.len() == copies.len(), "two steps of {name} are one file, so comparing them shows nothing");
        report.results.push(Artifact::of(name, copies[0].1));
        match copies.len() {
            1 => report.notes.push(format!("{name} was built once, so no second build was compared with it.")),
            _ => compared.push(name.as_str()),
        }
    }
    ensure!(!compared.is_empty(), "some result needs two steps of its name to compare");
    Ok(compared)
}

/// Only the first difference is explained, since the later ones descend from it.
fn compare_namesakes(steps: &[Step], files: &[Vec<u8>], report: &mut Report) {
    for (index, step) in steps.iter().enumerate() {
        let Some(earlier) = steps[..index].iter().rposition(|it| it.name == step.name) else { continue };
        let (name, arm, earlier_arm) = (&step.name, &step.arm, &steps[earlier].arm);
        if files[earlier] == files[index] {
            report.shown.push(match arm == earlier_arm {
                true => format!("From the {arm} root, {name} rebuilds itself to the same bytes."),
                false => format!("The {earlier_arm} and {arm} roots reach the same {name}."),
            });
            continue;
        }
        let (headline, label) = match arm == earlier_arm {
            true => (format!("From the {arm} root, {name} does not rebuild itself."), format!("{name} rebuilt")),
            false => {
                (format!("The {earlier_arm} and {arm} roots disagree about {name}."), format!("{name} from {arm}"))
            }
        };
        (report.verdict, report.headline) = (Verdict::Different, headline);
        let earlier_label = format!("{name} from {earlier_arm}");
        report.comparisons.push(compare_bytes(&earlier_label, &files[earlier], &label, &files[index]));
        return;
    }
}

fn compare_with_published(file: &Path, report: &mut Report) -> Result<()> {
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines =
        text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    let mut compared = 0;
    for (hash, path) in lines {
        let path = Path::new(path.trim_start().trim_start_matches('*'));
        let Some(result) = report.results.iter().find(|result| path.ends_with(&result.name)) else { continue };
        compared += 1;
        if hash.eq_ignore_ascii_case(&result.sha256) {
            report.shown.push(format!("{} has its published hash.", result.name));
            continue;
        }
        report.notes.push(format!("{} was published as {hash}, and is {}.", result.name, result.sha256));
        if report.verdict == Verdict::Same {
            (report.verdict, report.headline) = (Verdict::Different, format!("{} is not as published.", result.name));
        }
    }
    ensure!(compared > 0, "{} lists none of the results", file.display());
    Ok(())
}

/// A root counts only if it has reached every result that was compared.
fn explain(compared: &[&str], report: &mut Report) {
    let has_all = |arm: &&Arm| compared.iter().all(|name| arm.steps.iter().any(|step| step.name == *name));
    let roots: Vec<_> = report.chain.iter().filter(has_all).map(|arm| arm.name.clone()).collect();
    let (count, roots, results) = (roots.len(), in_words(roots), in_words(compared.iter().copied()));
    let (agreement, assumption) = match count {
        0 => (format!("The steps that make {results} agree."), "Each root, as none reaches every result.".to_owned()),
        1 => (
            format!("From the {roots} root alone, the chain is stable at {results}."),
            format!(
                "The {roots} root. A compiler that rebuilds itself proves that it is stable, not that it is honest."
            ),
        ),
        count => (
            format!("The {roots} roots reach the same {results}."),
            trust_in_diversity(&format!("the {roots} roots"), count),
        ),
    };
    if report.verdict == Verdict::Same {
        report.headline = agreement;
    }
    report.trusted = vec![
        TRUST_IN_SOURCE.into(),
        assumption,
        "The kernel, the processor, sh and the small tools that it runs.".into(),
        "The script that built these files from this source. This report only compares them; `moth-verify ddc` \
         builds its own."
            .into(),
    ];
}
