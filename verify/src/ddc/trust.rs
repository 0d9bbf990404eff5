//! Says what an audit's verdict rests on: what every audit assumes, what the recipe admits, and what was measured.

use super::arm::Arm;
use super::plan::Plan;
use super::workshop::Workshop;
use moth_report::Report;
use moth_report::wording::{TRUST_IN_SOURCE, in_words, label, plural, trust_in_diversity};

/// Files beyond these are only counted.
const NAMED_FILES: usize = 8;

pub fn describe(plan: &Plan, arms: &[Arm], workshop: &Workshop, report: &mut Report) {
    let base = workshop.base.lock().expect("an arm's thread panicked");
    base.describe(arms.len(), report);
    let is_watched = workshop.supervisor.abilities.tracing;
    if is_watched {
        report.shown.push(
            "$CC ran in every stage, and beside it only ordinary build tools and those that the recipe lists.".into(),
        );
    }
    if plan.from_recipe {
        report
            .shown
            .push("The result depends on $CC: control runs in which it does nothing, or fails, do not give it.".into());
    }
    let mut trusted = vec![
        TRUST_IN_SOURCE.into(),
        match arms {
            [arm] => format!("That {} does not carry the same back door as the suspect.", arm.name),
            arms => trust_in_diversity(&in_words(arms.iter().map(|arm| arm.name.as_str())), arms.len()),
        },
        "The kernel, the processor, and this moth-verify with the compiler that built it.".into(),
    ];
    let shared = report.base.iter().filter(|used| used.shared || arms.len() == 1);
    let programs = shared.clone().filter(|used| used.is_program).count();
    trusted.push(match is_watched {
        true => format!(
            "What {}, as listed below: {} and {} of this machine.",
            if arms.len() == 1 { "the one arm uses" } else { "all arms share" },
            plural(programs, "program"),
            plural(shared.count() - programs, "library file")
        ),
        false => "Every program and library of this machine that the builds may have used.".into(),
    });
    trusted.extend(plan.tools.iter().map(|tool| format!("{}, which `tools` lists.", label(tool))));
    let binaries = plan.inputs.iter().flat_map(|input| &input.binary_inputs);
    trusted.extend(binaries.map(|path| format!("{}, which `binary_inputs` lists.", path.display())));
    let mut data = base.unusual_data();
    if data.len() > NAMED_FILES {
        let more = data.drain(NAMED_FILES..).count();
        data.push(format!("{more} more in the JSON report"));
    }
    if !data.is_empty() {
        trusted.push(format!("Files from outside the source and the system's folders: {}.", in_words(data)));
    }
    report.trusted.splice(..0, trusted);
}
