//! Control runs, which check that `$CC` really compiled the source.
//!
//! A build that quietly uses another compiler gives the same bytes in every arm, and proves nothing. In the first
//! control `$CC` fails on every source file, so the build must fail. That alone misses a build which needs `$CC` to
//! succeed but does not use its work. So in the second `$CC` only pretends to compile, and the third notes which
//! files the usual other compilers are given.

use super::arm::Arm;
use super::plan::Plan;
use crate::isolate::process::{Ending, shell_word};
use crate::isolate::workshop::{Job, Workshop};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

const STAND_IN: &str = include_str!("stand_in.sh");
const USUAL_COMPILERS: [&str; 11] =
    ["cc", "c++", "c89", "c99", "gcc", "g++", "clang", "clang++", "tcc", "x86_64-linux-gnu-gcc", "rustc"];
const PROVES_NOTHING: &str = "$CC did not compile the source, so the builds prove nothing";

/// Fails unless `$CC` does the compiling. Gives a line for each other compiler that does a part of it.
pub fn check(plan: &Plan, arms: &[Arm], workshop: &Workshop) -> Result<Vec<String>> {
    let mut others = Vec::new();
    for (index, stage) in plan.stages.iter().enumerate() {
        let comes_again =
            plan.stages[index + 1..].iter().any(|it| (it.input, &it.command) == (stage.input, &stage.command));
        if !comes_again {
            let control = Control { plan, arm: &arms[0], stage: index, workshop };
            control.with_failing_compiler()?;
            if plan.from_recipe {
                control.with_idle_compiler()?;
                others.extend(control.watching_other_compilers()?);
            }
        }
    }
    refuse_identical_first_builds(arms)?;
    Ok(others)
}

/// gcc and clang never agree on a whole program. This catches a compiler that the build calls by its full path.
fn refuse_identical_first_builds(arms: &[Arm]) -> Result<()> {
    let family = |arm: &Arm| {
        let name = arm.root().installed_at.as_ref()?.file_name()?.to_string_lossy();
        ["gcc", "clang", "tcc"].into_iter().find(|family| name.starts_with(family))
    };
    let known: Vec<_> = arms.iter().filter(|arm| family(arm).is_some()).collect();
    for (a, b) in known.iter().zip(known.iter().skip(1)) {
        ensure!(
            family(a) == family(b) || a.product(0) != b.product(0),
            "{PROVES_NOTHING}: the builds with {} and with {} gave the very same bytes",
            a.name,
            b.name
        );
    }
    Ok(())
}

struct Control<'a> {
    plan: &'a Plan,
    arm: &'a Arm,
    stage: usize,
    workshop: &'a Workshop,
}

impl Control<'_> {
    fn with_failing_compiler(&self) -> Result<()> {
        let outcome = self.workshop.run(&self.job("with a $CC that fails", "refuse"))?;
        let Some(output) = outcome.output else { return Ok(()) };
        if matches!(outcome.ending, Ending::Failed(_)) && output != self.arm.product(self.stage) {
            return Ok(());
        }
        let advice = match outcome.journal.is_empty() {
            true => "It never gives $CC a source file; a configure script may want --cc=\"$CC\" in place of CC=",
            false => "It goes on after $CC has failed; join its commands with && and remove any fallback",
        };
        bail!(
            "{PROVES_NOTHING}: in a control run where $CC fails on every source file, the build still made $OUT. \
             {advice}"
        )
    }

    fn with_idle_compiler(&self) -> Result<()> {
        let output = self.workshop.run(&self.job("with a $CC that does nothing", "pretend"))?.output;
        ensure!(
            output.as_deref() != Some(self.arm.product(self.stage)),
            "{PROVES_NOTHING}: in a control run where $CC does nothing, the build still made the same $OUT"
        );
        Ok(())
    }

    fn watching_other_compilers(&self) -> Result<Option<String>> {
        let mut job = self.job("with other compilers watched", "$CC");
        for name in USUAL_COMPILERS {
            if let Some(path) = self.workshop.find_program(name) {
                job.programs.push((format!("bin/{name}"), self.stand_in(name, &path)));
            }
        }
        let journal = self.workshop.run(&job)?.journal;
        let calls: BTreeSet<_> = journal.lines().filter_map(|line| line.split_once(' ')).collect();
        let (own, others): (Vec<_>, Vec<_>) = calls.into_iter().partition(|(compiler, _)| *compiler == "$CC");
        if others.is_empty() {
            return Ok(None);
        }
        let others: Vec<_> = others.iter().map(|(compiler, file)| format!("{file} to {compiler}")).collect();
        let others = others.join(", ");
        let changed_nothing = self.arm.builder(self.stage).bytes == self.arm.product(self.stage);
        ensure!(
            !own.is_empty() && !changed_nothing,
            "{PROVES_NOTHING}: a control run shows that the build gives {others}"
        );
        Ok(Some(format!("Other compilers than $CC, since in every arm the build gives {others}.")))
    }

    /// The stage's own job, with a stand-in as `$CC`.
    fn job(&self, how: &str, role: &str) -> Job<'_> {
        let stage = &self.plan.stages[self.stage];
        let compiler = self.arm.builder(self.stage);
        let mut job = compiler.job(format!("control: build {} {how}", stage.name), stage, self.plan, self.workshop);
        let sources: Vec<_> = job.source.files().map(|(path, _)| path.as_os_str().as_bytes()).collect();
        job.programs.extend([
            ("sources".to_owned(), sources.join(&b'\n')),
            ("stand_in.sh".to_owned(), STAND_IN.into()),
            ("control".to_owned(), self.stand_in(role, &compiler.path(self.workshop))),
        ]);
        job.variables.push(("CC", self.workshop.path.join("control").into()));
        job
    }

    fn stand_in(&self, role: &str, compiler: &Path) -> Vec<u8> {
        let words = [shell_word(self.workshop.path.join("stand_in.sh")), shell_word(role), shell_word(compiler)];
        format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")).into_bytes()
    }
}
