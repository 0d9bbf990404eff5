//! Diverse double-compiling, after Wheeler (2005): does a compiler's binary hold only what its source says?
//!
//! Each trusted compiler builds the source, and the result builds it again. That second result depends on the
//! source alone, so all arms and an honest suspect must have the same bytes.
//!
//! ```text
//! recipe, moth   say how a compiler builds itself; a plan holds what they say
//! arm            builds the plan's stages from one trusted compiler
//! workshop       runs each step under the supervisor; conduct reads what that saw
//! control        checks that the result depends on $CC
//! judge          compares the results; resemblance explains a suspect that is merely built another way
//! ```

mod arm;
mod cargo;
mod conduct;
mod control;
mod judge;
mod moth;
pub mod plan;
pub mod recipe;
mod resemblance;
mod suspect;
mod trust;
mod workshop;

use crate::isolate::logs::Logs;
use crate::isolate::supervisor::{DEFAULT_TIMEOUT, Supervisor};
use anyhow::{Result, ensure};
use arm::Arm;
use judge::Judge;
use moth_report::Report;
use plan::Plan;
use std::path::{Path, PathBuf};
use std::time::Duration;
use suspect::Suspect;
use workshop::Workshop;

#[derive(Default)]
pub struct Options {
    /// Judge what the suspect makes of the source, in place of its own bytes.
    pub run_suspect: bool,
    pub timeout: Option<u64>,
    pub logs: Option<PathBuf>,
}

impl Options {
    fn supervisor(&self) -> Result<Supervisor> {
        Supervisor::new(&std::env::temp_dir(), Logs::new(self.logs.as_deref())?)
    }

    fn timeout(&self, plan: &Plan) -> Duration {
        Duration::from_secs(self.timeout.or(plan.timeout).unwrap_or(DEFAULT_TIMEOUT))
    }
}

/// Carries out the plan. Whatever keeps it from a verdict is told in a report that could not tell.
pub fn audit(plan: &Plan, suspect: Option<&Path>, options: &Options) -> Report {
    let failure = |error| Report::of_failure("ddc", &error);
    let mut report = options.supervisor().map_or_else(failure, |supervisor| {
        let mut report = build_and_judge(plan, suspect, options, &supervisor).unwrap_or_else(failure);
        report.warnings.extend(supervisor.abilities.warnings());
        report
    });
    report.recipe = plan.recipe.clone();
    report.sources = plan.sources.clone();
    report.notes.extend(plan.notes.iter().chain(plan.inputs.iter().flat_map(|input| &input.source.notes)).cloned());
    report
}

/// The last stage, as the first trusted compiler leads to it.
pub fn build_from_first_root(plan: &Plan, options: &Options) -> Result<Vec<u8>> {
    let supervisor = options.supervisor()?;
    let arm = Arm::build(&plan.trusted[0], plan, &Workshop::new(&supervisor, plan, None, options.timeout(plan)))?;
    Ok(arm.product(plan.stages.len() - 1).bytes(None))
}

fn build_and_judge(plan: &Plan, suspect: Option<&Path>, options: &Options, supervisor: &Supervisor) -> Result<Report> {
    let suspect = suspect.map(|path| Suspect::read(path, supervisor.store())).transpose()?;
    let suspect = suspect.as_ref();
    for input in &plan.inputs {
        input.source.refuse_binaries(&input.binary_inputs, |bytes| suspect.is_some_and(|it| it.holds(bytes)))?;
    }
    ensure!(
        !options.run_suspect || plan.inputs.len() == 1,
        "--run-suspect needs a compiler that builds itself, and this recipe has a [parent] build it"
    );
    ensure!(
        !options.run_suspect || supervisor.abilities.can_confine(),
        "--run-suspect needs a sandbox, and none is at hand: it takes a kernel that lets users make namespaces"
    );
    plan.fetch_crates();
    let workshop = Workshop::new(supervisor, plan, suspect, options.timeout(plan));
    let arms = Arm::build_all(plan, &workshop, suspect)?;
    if plan.from_recipe {
        control::check(plan, &arms, &workshop)?;
    }
    let mut report = Judge { plan, arms: &arms, workshop: &workshop }.report(suspect, options.run_suspect)?;
    trust::describe(plan, &arms, &workshop, &mut report);
    Ok(report)
}
