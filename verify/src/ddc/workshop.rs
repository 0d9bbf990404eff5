//! Runs each step of an audit under the supervisor, in a fresh copy of the source and a clean environment, and
//! refuses a step that used what it may not.

use super::conduct::{Conduct, Rules, ordinary_tools};
use super::control::PROVES_NOTHING;
use super::plan::{Input, Plan};
use super::suspect::Suspect;
use crate::isolate::base::Base;
use crate::isolate::folders::copy;
use crate::isolate::product::Product;
use crate::isolate::programs::{find_program, make_executable};
use crate::isolate::progress;
use crate::isolate::source::Checkout;
use crate::isolate::supervisor::{Access, Bench, Record, Step, Supervisor};
use anyhow::{Context, Result, bail, ensure};
use moth_report::wording::in_words;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub struct Workshop<'a> {
    pub supervisor: &'a Supervisor,
    pub base: Mutex<Base>,
    plan: &'a Plan,
    suspect: Option<&'a Suspect>,
    timeout: Duration,
    /// The recipe's or the user's `PATH`, without relative folders and those in the source.
    search: Vec<PathBuf>,
    /// The recipe's `tools` that this machine has: as they were found, and their real paths.
    tools: Vec<PathBuf>,
    real_tools: Vec<PathBuf>,
}

#[derive(Clone)]
pub enum Compiler {
    /// It runs where it is, since it finds its parts from there.
    Installed(PathBuf),
    /// With its path in the product, if that is a folder.
    Built(Product, Option<PathBuf>),
}

pub struct Job<'a> {
    pub label: String,
    pub purpose: Purpose<'a>,
    pub input: &'a Input,
    pub command: &'a str,
    /// What `$CC` is.
    pub compiler: Option<&'a Compiler>,
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Builds the trusted compiler of this arm. Whatever that takes is the arm's own base.
    Root(&'a str),
    /// `$CC` builds the source, in this arm.
    Stage(&'a str),
    /// Changes this result, which it finds at `$OUT`, as the distributor did.
    Finish(&'a Product),
    /// A run whose failure is the good news.
    Control,
    /// The suspect is `$CC`.
    Suspect,
}

pub struct Outcome {
    failure: Option<String>,
    /// What is at `$OUT`, unless it is missing or empty.
    pub output: Option<Product>,
    pub conduct: Conduct,
}

impl<'a> Workshop<'a> {
    pub fn new(supervisor: &'a Supervisor, plan: &'a Plan, suspect: Option<&'a Suspect>, timeout: Duration) -> Self {
        let search = plan.environment.get("PATH").cloned().or_else(|| std::env::var_os("PATH")).unwrap_or_default();
        let is_outside = |real: PathBuf| !plan.inputs.iter().any(|input| real.starts_with(&input.source.origin));
        let is_fit = |folder: &PathBuf| folder.is_absolute() && folder.canonicalize().is_ok_and(is_outside);
        let search = std::env::split_paths(&search).filter(is_fit).collect();
        let (base, tools, real_tools) = Default::default();
        let mut workshop = Workshop { supervisor, base, plan, suspect, timeout, search, tools, real_tools };
        workshop.tools = plan.tools.iter().filter_map(|tool| workshop.find_program(tool)).collect();
        workshop.real_tools = workshop.tools.iter().flat_map(|tool| tool.canonicalize()).collect();
        workshop
    }

    /// A name is looked for on `PATH`. Anything with a slash is a path.
    pub fn find_program(&self, name: &Path) -> Option<PathBuf> {
        let name = if name.components().count() > 1 { std::path::absolute(name).ok()? } else { name.to_owned() };
        find_program(name, &std::env::join_paths(&self.search).ok()?)
    }

    /// Runs a job that must succeed, and gives what it made and who did the work.
    pub fn build(&self, job: &Job) -> Result<(Product, Conduct)> {
        let Outcome { failure, output, conduct } = self.run(job)?;
        let label = &job.label;
        if let Some(how) = failure {
            bail!("the step \"{label}\" failed with {how}");
        }
        let output = output.with_context(|| format!("the step \"{label}\" left no file, or an empty one, at $OUT"))?;
        if matches!(job.purpose, Purpose::Stage(_)) && self.supervisor.abilities.tracing {
            ensure!(
                conduct.ran_compiler,
                "{PROVES_NOTHING}: the step \"{label}\" never ran it. A configure script may want --cc=\"$CC\" in \
                 place of CC="
            );
        }
        Ok((output, conduct))
    }

    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let work = &self.supervisor.work;
        let bench = self.supervisor.bench(&self.place_of(job))?;
        let started = Instant::now();
        progress(&format!("  {} ..", job.label));
        self.lay_out(job, &bench).context("cannot copy the source")?;
        let own = [work.as_path(), &bench.source_as_seen];
        let forbids = |path: &Path| !own.iter().any(|folder| path.starts_with(folder)) && self.is_suspect(path);
        let step = Step {
            label: job.label.clone(),
            command: ["/bin/sh", "-c", job.command].map(OsString::from).into(),
            environment: self.environment(job)?,
            timeout: self.timeout,
            access: if matches!(job.purpose, Purpose::Suspect) { Access::System } else { Access::Files },
            needs: self.needs(job),
            forbids: Some(&forbids),
            ..Step::default()
        };
        let seen =
            self.supervisor.run(&bench, &step).with_context(|| format!("the step \"{}\" was stopped", job.label))?;
        progress(&format!("  {}: {:.1} s", job.label, started.elapsed().as_secs_f64()));
        let conduct = self.examine(job, &seen.record, &own)?;
        Ok(Outcome { failure: seen.failure, output: self.collect(&bench.work.join("out"))?, conduct })
    }

    /// Where the job sees the source.
    fn place_of(&self, job: &Job) -> PathBuf {
        job.input.path.clone().unwrap_or_else(|| self.supervisor.work.join("source"))
    }

    fn is_suspect(&self, file: &Path) -> bool {
        self.suspect.is_some_and(|suspect| suspect.holds_file(file))
    }

    fn lay_out(&self, job: &Job, bench: &Bench) -> Result<()> {
        job.input.source.write(&bench.source, Checkout::default())?;
        if let Some(Compiler::Built(product, _)) = job.compiler {
            copy(&product.path, &bench.work.join("compiler"))?;
            if !product.is_folder() {
                make_executable(&bench.work.join("compiler"))?;
            }
        }
        match job.purpose {
            Purpose::Finish(product) => copy(&product.path, &bench.work.join("out"))?,
            Purpose::Root(_) => {}
            _ if job.input.compiler.is_some() => {
                fs::create_dir(bench.work.join("out"))?;
                make_executable(&bench.work.join("out"))?;
            }
            _ => {}
        }
        if self.narrows_search(job) {
            fs::create_dir(bench.work.join("bin"))?;
            let ordinary = ordinary_tools().filter_map(|name| self.find_program(Path::new(name)));
            for program in self.tools.iter().cloned().chain(ordinary).filter(|program| !self.is_suspect(program)) {
                let _ = symlink(&program, bench.work.join("bin").join(program.file_name().unwrap_or_default()));
            }
        }
        Ok(())
    }

    /// Where we cannot see a stranger run, it can at least not be found by name.
    fn narrows_search(&self, job: &Job) -> bool {
        !self.supervisor.abilities.tracing && !matches!(job.purpose, Purpose::Root(_))
    }

    fn environment(&self, job: &Job) -> Result<BTreeMap<OsString, OsString>> {
        let work = &self.supervisor.work;
        let usual = [
            ("HOME", work.join("home").into()),
            ("TMPDIR", work.join("tmp").into()),
            ("LC_ALL", "C".into()),
            ("TZ", "UTC0".into()),
        ];
        let search =
            if self.narrows_search(job) { work.join("bin").into() } else { std::env::join_paths(&self.search)? };
        let compiler = job.compiler.map(|compiler| match compiler {
            Compiler::Installed(path) => ("CC", path.into()),
            Compiler::Built(_, entry) => {
                ("CC", entry.iter().fold(work.join("compiler"), |top, it| top.join(it)).into())
            }
        });
        let given = self.plan.environment.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let own = [("PATH", search), ("OUT", work.join("out").into())].into_iter().chain(compiler);
        Ok(usual.into_iter().chain(given).chain(own).map(|(name, value)| (name.into(), value)).collect())
    }

    fn needs(&self, job: &Job) -> Vec<PathBuf> {
        let installed = match job.compiler {
            Some(Compiler::Installed(path)) => Some(path),
            _ => None,
        };
        let given = self.plan.environment.values().flat_map(std::env::split_paths);
        self.search.iter().chain(&self.tools).chain(installed).chain(&self.plan.needs).cloned().chain(given).collect()
    }

    fn examine(&self, job: &Job, record: &Record, own: &[&Path]) -> Result<Conduct> {
        let arm = match job.purpose {
            Purpose::Root(arm) | Purpose::Stage(arm) => arm,
            Purpose::Finish(_) => &self.plan.trusted[0].name,
            Purpose::Control => return Ok(Conduct::default()),
            Purpose::Suspect => "",
        };
        let label = &job.label;
        if let Some(file) = record.files_outside(own).find(|file| self.is_suspect(&file.path)) {
            let name = file.path.display();
            bail!("{name} is the suspect, or a part of it, which no step may use; the step \"{label}\" did");
        }
        if let Some(gap) = record.gaps.first() {
            bail!("the step \"{label}\" did what could not be watched: {gap}");
        }
        let compiler = match job.compiler {
            Some(Compiler::Installed(path)) => path.canonicalize()?,
            _ => self.supervisor.work.join("compiler"),
        };
        let conduct = Rules {
            compiler: &compiler,
            own,
            source: &self.place_of(job),
            tools: &self.real_tools,
            search: &self.search,
        }
        .judge(record);
        ensure!(
            conduct.strangers.is_empty() || matches!(job.purpose, Purpose::Root(_)),
            "the step \"{label}\" used {}, which is not $CC, was not built there, and is no ordinary build tool. It \
             would do the same in every arm, so the builds prove nothing. Give its work to \"$CC\" or, to trust it \
             knowingly, list it in the recipe's `tools`",
            in_words(conduct.strangers.iter().map(|path| path.display().to_string()))
        );
        if !matches!(job.purpose, Purpose::Suspect) {
            self.base.lock().expect("an arm's thread panicked").add(Some(arm), record, own);
        }
        Ok(conduct)
    }

    /// No link is followed, at `$OUT` or above it: one could name any file of ours.
    fn collect(&self, out: &Path) -> Result<Option<Product>> {
        let is_there = out.canonicalize().is_ok_and(|real| real == out) && (out.is_file() || out.is_dir());
        let product = is_there.then(|| Product::keep(out, self.supervisor.store())).transpose()?;
        Ok(product.filter(|product| product.size() > 0))
    }
}
