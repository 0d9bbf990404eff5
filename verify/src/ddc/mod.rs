//! Diverse double-compiling, after Wheeler (2005): does a compiler's binary hold only what its source says?
//!
//! Each trusted compiler builds the source, and the result builds it again. That second result depends on the
//! source alone, so all arms and an honest suspect must have the same bytes.

mod arm;
mod control;
mod judge;
mod lineage;
pub mod plan;
pub mod recipe;

use crate::isolate::process::{DEFAULT_TIMEOUT, Logs};
use crate::isolate::workshop::Workshop;
use crate::report::Report;
use crate::wording::label;
use anyhow::{Context, Result, ensure};
use arm::Arm;
use plan::Plan;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Default)]
pub struct Options {
    /// Judge what the suspect makes of the source, in place of its own bytes.
    pub run_suspect: bool,
    pub timeout: Option<u64>,
    pub logs: Option<PathBuf>,
}

pub struct Suspect {
    name: String,
    bytes: Vec<u8>,
}

impl Suspect {
    pub fn read(path: &Path) -> Result<Suspect> {
        let bytes = crate::diff::read(path).context("the suspect")?;
        ensure!(!bytes.is_empty(), "the suspect {} is empty", path.display());
        Ok(Suspect { name: label(path), bytes })
    }
}

/// Carries out the plan. Whatever keeps it from a verdict is told in a report that could not tell.
pub fn audit(plan: &Plan, suspect: Option<&Suspect>, options: &Options) -> Report {
    let mut report = build_and_judge(plan, suspect, options).unwrap_or_else(|error| Report::of_failure("ddc", &error));
    report.sources =
        plan.inputs.iter().map(|input| input.source.artifact(&format!("source of {}", input.name))).collect();
    report.notes.extend(plan.notes.iter().cloned());
    report
}

/// The last stage, as the first trusted compiler leads to it.
pub fn build_from_first_root(plan: &Plan, options: &Options) -> Result<Vec<u8>> {
    let arm = Arm::build(&plan.trusted[0], plan, &workshop_for(plan, options)?)?;
    Ok(arm.product(plan.stages.len() - 1).to_vec())
}

fn workshop_for(plan: &Plan, options: &Options) -> Result<Workshop> {
    let timeout = Duration::from_secs(options.timeout.or(plan.timeout).unwrap_or(DEFAULT_TIMEOUT));
    let folders: Vec<_> = plan.inputs.iter().map(|input| input.source.folder.as_path()).collect();
    Workshop::new(Logs::new(options.logs.as_deref())?, timeout, &folders, &plan.environment)
}

fn build_and_judge(plan: &Plan, suspect: Option<&Suspect>, options: &Options) -> Result<Report> {
    let suspect_bytes = suspect.map(|suspect| suspect.bytes.as_slice());
    for input in &plan.inputs {
        input.source.refuse_binaries(&input.binary_inputs, suspect_bytes)?;
    }
    ensure!(
        !options.run_suspect || plan.inputs.len() == 1,
        "--run-suspect needs a compiler that builds itself, and this recipe has a [parent] build it"
    );
    let mut workshop = workshop_for(plan, options)?;
    if let Some(bytes) = suspect_bytes {
        workshop.hide_program(bytes);
    }
    ensure!(
        !options.run_suspect || workshop.has_sandbox(),
        "--run-suspect needs a sandbox, and none is at hand: it takes bubblewrap (bwrap) and a kernel that lets \
         users make namespaces"
    );
    let arms = Arm::build_all(plan, &workshop, suspect_bytes)?;
    let other_compilers = control::check(plan, &arms, &workshop)?;
    let mut report = judge::Judge { plan, arms: &arms, workshop: &workshop }.report(suspect, options.run_suspect)?;
    report.trusted.extend(other_compilers);
    Ok(report)
}
