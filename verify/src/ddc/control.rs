//! The control runs, which check that the result depends on what `$CC` made.
//!
//! The supervisor shows that `$CC` ran and that no stranger did. It cannot show where the bytes went: a build may
//! run `$CC`, and then copy a generated file from the source, or let one of its `tools` do the work. So the build is
//! run with a `$CC` that writes nothing, and must not give the same result. Such runs end early, and cost little.

use super::arm::Arm;
use super::plan::Plan;
use super::workshop::{Compiler, Job, Purpose, Workshop};
use crate::isolate::product::Product;
use anyhow::{Result, ensure};

/// What each stand-in does, and its text. The second catches a build that falls back on something else.
const STAND_INS: [(&str, &str); 2] = [("does nothing", "#!/bin/sh\n"), ("fails", "#!/bin/sh\nexit 1\n")];

pub const PROVES_NOTHING: &str = "$CC did not compile the source, so the builds prove nothing";

pub fn check(plan: &Plan, arms: &[Arm], workshop: &Workshop) -> Result<()> {
    let (arm, store) = (&arms[0], workshop.supervisor.store());
    for (deed, text) in STAND_INS {
        let file = store.path().join("stand-in");
        std::fs::write(&file, text)?;
        let stand_in = Compiler::Built(Product::keep(&file, store)?, None);
        // A compiler that builds itself has one command for both stages.
        for index in (0..plan.stages.len()).filter(|&index| plan.stages[index].is_result || plan.inputs.len() > 1) {
            let label = format!("control: build {} with a $CC that {deed}", plan.stages[index].name);
            let job = Job { label, purpose: Purpose::Control, compiler: Some(&stand_in), ..arm.job(index, "", plan) };
            ensure!(
                workshop.run(&job)?.output.as_ref() != Some(arm.product(index)),
                "{PROVES_NOTHING}: in a control run where $CC {deed}, the build still made the same $OUT"
            );
        }
    }
    // A build passes those if only its configure script needs $CC. But then no compiler makes a difference.
    let mut products = arms.iter().flat_map(|arm| (0..plan.stages.len()).map(|stage| arm.product(stage)));
    ensure!(
        !arm.leans_on_tools || products.any(|product| product != arm.product(0)),
        "{PROVES_NOTHING}: the recipe's `tools` read more of it than $CC did, and every $CC gave the same bytes"
    );
    Ok(())
}
