//! Runs the user's build in a fresh copy of the source, with some factors varied and all others held.

use super::Options;
use super::factor::{Factor, Machine};
use super::setting::{Series, Setting};
use super::stale::Leftovers;
use crate::isolate::base::Base;
use crate::isolate::product::Product;
use crate::isolate::progress;
use crate::isolate::source::Source;
use crate::isolate::supervisor::{Access, Step, Supervisor};
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use moth_report::wording::in_words;
use std::cell::RefCell;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Builder<'a> {
    pub supervisor: &'a Supervisor,
    pub machine: &'a Machine,
    pub options: &'a Options,
    pub source: &'a Source,
    /// The `.git` folder of each copy.
    pub repository: Option<Source>,
    /// Relative to the source.
    pub artifact: &'a Path,
    pub seen: RefCell<Seen>,
}

/// What the supervisor saw in all builds so far.
#[derive(Default)]
pub struct Seen {
    pub base: Base,
    pub used_network: bool,
    pub saw_real_clock: bool,
}

/// The command itself failed, in this way.
#[derive(Debug)]
pub struct Failed(String);

impl std::fmt::Display for Failed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "it failed with {}", self.0)
    }
}

impl std::error::Error for Failed {}

pub struct Build {
    pub product: Product,
    pub took: Duration,
}

impl Build {
    pub fn differs_from(&self, other: &Build) -> bool {
        self.product != other.product
    }
}

impl Builder<'_> {
    pub fn build(&self, series: Series, varied: &[Factor]) -> Result<Build> {
        let names = in_words(varied.iter().map(|factor| factor.name()));
        let label = if varied.is_empty() { "with everything held".to_owned() } else { format!("varying {names}") };
        progress(&format!("  build {label}"));
        let setting = Setting { machine: self.machine, series, varied };
        self.run(&setting, &label).with_context(|| format!("the build {label} gave no result"))
    }

    fn run(&self, setting: &Setting, label: &str) -> Result<Build> {
        let (work, store) = (&self.supervisor.work, self.supervisor.store());
        let place = match &self.options.at {
            _ if setting.varies(Factor::Path) => work.join("another/place/for-the-copy"),
            Some(folder) => std::path::absolute(folder)?.components().collect(),
            None => work.join("source"),
        };
        let bench = self.supervisor.bench(&place)?;
        self.lay_out(setting, &bench.source).context("cannot copy the source")?;
        let leftovers = Leftovers::find(self.source, &self.options.binary_inputs, &bench.source)?;
        let (environment, substitutes) = (setting.environment(work, &place), store.subfolder()?);
        let step = Step {
            label: label.to_owned(),
            command: self.options.command.clone(),
            needs: self.needs(self.options.command.iter().chain(environment.values())),
            environment,
            timeout: setting.series.timeout,
            access: Access::Network,
            guise: setting.guise(work, substitutes.path())?,
            forbids: None,
        };
        let started = Instant::now();
        let outcome = self.supervisor.run(&bench, &step)?;
        let took = started.elapsed();
        if let Some(how) = outcome.failure {
            return Err(Failed(how).into());
        }
        let made = self.find_artifact(&bench.source)?;
        leftovers.refuse_use(self.machine.abilities.tracing.then_some(&outcome.record), &made)?;
        let mut seen = self.seen.borrow_mut();
        seen.base.add(None, &outcome.record, &[work, &place]);
        seen.used_network |= outcome.record.used_network;
        seen.saw_real_clock |= outcome.record.saw_real_clock;
        Ok(Build { product: Product::keep(&made, store)?, took })
    }

    fn lay_out(&self, setting: &Setting, copy: &Path) -> Result<()> {
        // The artifact is left out of the copy, but the build may count on the folder that held it.
        let parent = self.artifact.parent().filter(|parent| self.source.origin.join(parent).is_dir());
        self.repository.iter().chain([self.source]).try_for_each(|files| files.write(copy, setting.checkout()))?;
        if let Some(parent) = parent.map(|parent| copy.join(parent)).filter(|parent| !parent.exists()) {
            let existing = parent.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
            ensure!(existing.starts_with(copy), "a link above the artifact leads out of the source");
            fs::create_dir_all(parent)?;
        }
        Ok(())
    }

    /// The entries of `/tmp` that the command or a variable names, and the objects that the copy's git borrows.
    fn needs<'w>(&self, words: impl Iterator<Item = &'w OsString>) -> Vec<PathBuf> {
        let from_tmp = |word: &'w [u8]| memmem::find_iter(word, b"/tmp/").map(move |start| &word[start..]);
        let mentions: Vec<&[u8]> = words.flat_map(|word| from_tmp(word.as_bytes())).collect();
        // A name may hold any character, so the entries are tried, and the words are not parsed.
        let goes_on = |rest: &[u8]| rest.first().is_some_and(|it| it.is_ascii_alphanumeric() || b"-_.".contains(it));
        let is_named = |path: &PathBuf| {
            mentions.iter().filter_map(|text| text.strip_prefix(path.as_os_str().as_bytes())).any(|rest| !goes_on(rest))
        };
        let entries = fs::read_dir("/tmp").into_iter().flatten().flatten().map(|entry| entry.path());
        entries.filter(is_named).chain(self.repository.iter().map(|objects| objects.origin.clone())).collect()
    }

    fn find_artifact(&self, copy: &Path) -> Result<PathBuf> {
        let name = self.artifact.display();
        let made = copy.join(self.artifact);
        ensure!(made.symlink_metadata().is_ok(), "it did not make {name}");
        let made = made.canonicalize().ok().filter(|real| real.starts_with(copy));
        let made = made.with_context(|| format!("{name} is a link that leads out of the build's folder"))?;
        ensure!(made.is_file() || made.is_dir(), "{name} is no file or folder");
        ensure!(!fs::read_dir(&made).is_ok_and(|mut files| files.next().is_none()), "the folder {name} is empty");
        Ok(made)
    }
}
