//! Reports on a chain that another program built, as `bootstrap.sh` does. It compares files and runs nothing.

use crate::diff::{compare_bytes, read};
use crate::isolate::source::{Source, moth};
use crate::report::{Arm, Artifact, Report, Verdict};
use crate::wording::{TRUST_IN_SOURCE, in_words, trust_in_diversity};
use anyhow::{Context, Result, ensure};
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
    for name in results {
        let copies: Vec<_> = steps.iter().zip(&files).filter(|(step, _)| step.name == *name).collect();
        ensure!(copies.len() > 1, "the result {name} needs two steps of that name to compare");
        report.results.push(Artifact::of(name, copies[0].1));
    }
    compare_namesakes(steps, &files, &mut report);
    if let Some(file) = expected {
        compare_with_published(file, &mut report)?;
    }
    explain(&mut report);
    Ok(report)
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

fn explain(report: &mut Report) {
    let roots = in_words(report.chain.iter().map(|arm| arm.name.as_str()));
    let results = in_words(report.results.iter().map(|result| result.name.as_str()));
    let (agreement, assumption) = match report.chain.len() {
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
