//! Rebuilds once, and compares the result with what was published.

use super::{Builder, Factor, compare_builds, first_build, plain_series};
use crate::isolate::{base::Base, product::Product};
use anyhow::{Context, Result, ensure};
use moth_report::wording::label;
use moth_report::{Arm, Report, Verdict};
use std::{collections::BTreeSet, path::Path};
use walkdir::WalkDir;

/// Nothing is varied unless the two differ: a rebuilder repeats the distributor's circumstances on purpose.
pub fn compare(builder: &Builder, path: &Path, report: &mut Report) -> Result<()> {
    let (name, published_name) = (builder.artifact.display().to_string(), label(path));
    let published = Product::keep(path, builder.supervisor.store()).context("the published artifact")?;
    let build = first_build(builder, plain_series(builder))?;
    refuse_use(builder, &published, &published_name)?;
    let comparison = published.compare("the published one", &build.product, "the rebuilt one")?;
    let chain = [("published", published.artifact(&published_name)), ("rebuilt", build.product.artifact(&name))];
    if comparison.verdict == Verdict::Same {
        report.headline = format!("{name} rebuilds to the published {published_name}.");
        report.shown.push(format!("One build, with nothing varied, gave the bytes of {published_name}."));
        report.results.push(build.product.artifact(&name));
    } else {
        // What the build is sensitive to is where the distributor's circumstances may have been others.
        let mut own = Report::new("repro", Verdict::Same, "");
        let note = match compare_builds(builder, &mut own) {
            Ok(()) if own.verdict == Verdict::Same => {
                "The build is reproducible here, so the published one came from another source, command or tool.".into()
            }
            Ok(()) => own.headline,
            Err(error) => format!("Whether the build is reproducible could not be told: {error:#}"),
        };
        report.notes.push(note);
        if own.causes.contains(&Factor::Path.name()) {
            report.notes.push("Name the folder in which the published one was built with --at.".into());
        }
        (report.causes, report.varied, report.not_varied) = (own.causes, own.varied, own.not_varied);
        report.verdict = Verdict::Different;
        report.headline = format!("{name} does not rebuild to the published {published_name}.");
    }
    report.chain = chain.map(|(name, step)| Arm { name: name.to_owned(), steps: vec![step] }).into();
    report.comparisons.push(comparison);
    Ok(())
}

/// A build that copies the published artifact, or an older result with the same bytes, has rebuilt nothing.
fn refuse_use(builder: &Builder, published: &Product, name: &str) -> Result<()> {
    let base = &builder.seen.borrow().base;
    // One that came through a pipe has no path.
    let original = builder.options.published.as_ref().and_then(|path| path.canonicalize().ok());
    let reads_original = original.is_some_and(|original| base.files_read().any(|path| path.starts_with(&original)));
    ensure!(
        !reads_original && !reads_copy(base, published),
        "the build read the published {name}, or a copy of it, so it has rebuilt nothing"
    );
    Ok(())
}

/// Whether the bytes of each of its files were read, under whatever name.
fn reads_copy(base: &Base, published: &Product) -> bool {
    let size = |path: &Path| path.symlink_metadata().ok().filter(|it| it.is_file()).map_or(0, |it| it.len());
    let by_size = BTreeSet::from_iter(base.files_read().map(|path| (size(path), path)));
    let has_copy = |file: &Path| {
        let (size, bytes) = (size(file), std::fs::read(file).ok());
        let mut candidates = by_size.range((size, Path::new(""))..).take_while(|other| other.0 == size);
        candidates.any(|other| std::fs::read(other.1).ok() == bytes)
    };
    let mut files = WalkDir::new(&published.path).into_iter().flatten().filter(|file| size(file.path()) > 0);
    published.size() > 0 && files.all(|file| has_copy(file.path()))
}
