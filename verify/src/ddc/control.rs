//! The control run, which checks that the result depends on what `$CC` made.
//!
//! The supervisor shows that `$CC` ran and that no stranger did. It cannot show where the bytes went: a build may
//! run `$CC`, and then copy a generated file from the source, or let one of its `tools` do the work. So the build is
//! run once more with a `$CC` that claims success and writes nothing, and must not give the same result.

use super::arm::Arm;
use super::plan::Plan;
use super::workshop::{Compiler, Job, Purpose, Workshop};
use crate::isolate::product::Product;
use anyhow::{Result, ensure};

const IDLE_COMPILER: &str = "#!/bin/sh\n";

pub fn check(plan: &Plan, arm: &Arm, workshop: &Workshop) -> Result<()> {
    let store = workshop.supervisor.store();
    std::fs::write(store.path().join("idle"), IDLE_COMPILER)?;
    let idle = Compiler::Built(Product::keep(&store.path().join("idle"), store)?, None);
    // A compiler that builds itself has one command for both stages.
    for index in (0..plan.stages.len()).filter(|&index| plan.stages[index].is_result || plan.inputs.len() > 1) {
        let label = format!("control: build {} with a $CC that does nothing", plan.stages[index].name);
        let job = Job { label, purpose: Purpose::Control, compiler: Some(&idle), ..arm.job(index, "", plan) };
        ensure!(
            workshop.run(&job)?.output.as_ref() != Some(arm.product(index)),
            "$CC did not compile the source, so the builds prove nothing: in a control run where $CC does nothing, \
             the build still made the same $OUT"
        );
    }
    Ok(())
}
