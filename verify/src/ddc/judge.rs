//! Compares the arms with each other and with the suspect, and says what that shows and what it does not.

use super::arm::{Arm, Compiler};
use super::plan::Plan;
use super::{Suspect, lineage};
use crate::diff::compare_bytes;
use crate::isolate::workshop::{Job, Workshop};
use crate::report::{self, Artifact, Report, Verdict};
use crate::wording::{TRUST_IN_SOURCE, in_words, trust_in_diversity};
use anyhow::Result;

pub struct Judge<'a> {
    pub plan: &'a Plan,
    pub arms: &'a [Arm],
    pub workshop: &'a Workshop,
}

impl Judge<'_> {
    pub fn report(&self, suspect: Option<&Suspect>, run_suspect: bool) -> Result<Report> {
        let mut report = self.describe();
        if let Some(suspect) = suspect {
            let steps = vec![Artifact::of(&suspect.name, &suspect.bytes)];
            report.chain.push(report::Arm { name: "suspect".to_owned(), steps });
        }
        if self.arms_agree(&mut report)? {
            match suspect {
                None => self.without_suspect(&mut report),
                Some(suspect) if run_suspect => self.suspect_at_work(suspect, &mut report)?,
                Some(suspect) => self.suspect_at_rest(suspect, &mut report)?,
            }
        }
        Ok(report)
    }

    /// All that does not depend on the verdict.
    fn describe(&self) -> Report {
        let mut report = Report::new("ddc", Verdict::Unknown, "");
        report.chain = self.arms.iter().map(|arm| arm.row(self.plan)).collect();
        report.tools = report.chain.iter().map(|row| row.steps[0].clone()).collect();
        report.shown.push(
            "$CC compiled the source: in a control run where it refuses every source file, the build fails.".into(),
        );
        report.trusted.extend([
            TRUST_IN_SOURCE.into(),
            match self.arms {
                [arm] => format!("That {} does not carry the same back door as the suspect.", arm.name),
                arms => trust_in_diversity(&self.arm_names(), arms.len()),
            },
            "The kernel, the processor, and this moth-verify with the compiler that built it.".into(),
        ]);
        report.trusted.extend(self.plan.also_trusted.iter().cloned());
        let binaries = self.plan.inputs.iter().flat_map(|input| &input.binary_inputs);
        report.trusted.extend(binaries.map(|path| format!("{}, which `binary_inputs` lists.", path.display())));
        for (index, arm) in self.arms.iter().enumerate() {
            if let Some(twin) = self.arms[..index].iter().find(|twin| twin.root().bytes == arm.root().bytes) {
                report
                    .notes
                    .push(format!("{} and {} are the same file, so they may be one witness.", twin.name, arm.name));
            }
        }
        report
    }

    fn arms_agree(&self, report: &mut Report) -> Result<bool> {
        let first = &self.arms[0];
        for stage in self.plan.results() {
            let name = &self.plan.stages[stage].name;
            let dissenters: Vec<_> =
                self.arms.iter().filter(|arm| arm.product(stage) != first.product(stage)).collect();
            if !dissenters.is_empty() {
                if self.is_stable(stage, report)? {
                    let headline = format!("The trusted compilers disagree about {name}.");
                    conclude(report, Verdict::Different, headline);
                    report.notes.push(
                        "One of them is faulty or subverted, or the source relies on something that its language \
                         leaves open, such as the order in which arguments are evaluated."
                            .into(),
                    );
                    let compare = |arm| self.compare(stage, &self.label(arm, stage), arm.product(stage));
                    report.comparisons.extend(dissenters.into_iter().map(compare));
                }
                return Ok(false);
            }
            report.results.push(Artifact::of(name, first.product(stage)));
            if self.arms.len() > 1 {
                report.shown.push(format!("Starting from {}, the source gives the same {name}.", self.arm_names()));
            }
        }
        Ok(true)
    }

    fn without_suspect(&self, report: &mut Report) {
        let names = self.arm_names();
        if self.arms.len() == 1 {
            let headline = format!("There is nothing to compare with the build from {names}.");
            conclude(report, Verdict::Unknown, headline);
            report.notes.push("Name a suspect, or a second trusted compiler.".into());
        } else {
            conclude(report, Verdict::Same, format!("{names} lead to the same {}.", self.plan.name));
            report.notes.push("No suspect was named, so no existing binary was judged.".into());
        }
    }

    fn suspect_at_rest(&self, suspect: &Suspect, report: &mut Report) -> Result<()> {
        let stage = self.nearest_result(&suspect.bytes);
        let (name, result) = (&suspect.name, &self.plan.stages[stage].name);
        if suspect.bytes == self.arms[0].product(stage) {
            conclude(report, Verdict::Same, format!("The suspect, {name}, is the {result} that its source describes."));
            report.shown.push(format!("The suspect, which was not run, is {result} byte for byte."));
            return Ok(());
        }
        if !self.is_stable(stage, report)? {
            return Ok(());
        }
        if let Some(evidence) = self.foreign_builder(suspect, stage) {
            let headline =
                format!("The suspect, {name}, was not built by itself, it seems, so its bytes cannot match.");
            conclude(report, Verdict::Different, headline);
            report.notes.extend([
                evidence,
                "That neither accuses nor clears it. With --run-suspect it builds the source once, in a sandbox, and \
                 that result is judged."
                    .into(),
            ]);
        } else {
            conclude(
                report,
                Verdict::Different,
                format!("The suspect, {name}, is not the {result} that this source describes."),
            );
            report.notes.push(
                "It was built from another source, in another way, or by a compiler that added something. The \
                 differences show which."
                    .into(),
            );
        }
        report.comparisons.push(self.compare(stage, "the suspect", &suspect.bytes));
        Ok(())
    }

    fn suspect_at_work(&self, suspect: &Suspect, report: &mut Report) -> Result<()> {
        let index = self.nearest_result(&suspect.bytes);
        let stage = &self.plan.stages[index];
        let label = format!("suspect, in a sandbox: build {}", stage.name);
        let job = Compiler::built(suspect.bytes.clone()).job(label, stage, self.plan, self.workshop);
        let product = self.workshop.build(&Job { sandboxed: true, ..job })?;
        if let Some(row) = report.chain.last_mut() {
            row.steps.push(Artifact::of(&stage.name, &product));
        }
        let (name, result) = (&suspect.name, &stage.name);
        if product == self.arms[0].product(index) {
            conclude(
                report,
                Verdict::Same,
                format!("The suspect, {name}, builds the {result} that its source describes."),
            );
            report.shown.push(format!("Run once in a sandbox, the suspect built that {result} byte for byte."));
            report.trusted.push(
                "The suspect's own bytes, which were not judged: it may misbehave on other input. Use what it built."
                    .into(),
            );
        } else if self.is_stable(index, report)? {
            conclude(
                report,
                Verdict::Different,
                format!("The suspect, {name}, does not build the {result} that this source describes."),
            );
            report.comparisons.push(self.compare(index, &format!("{result} built by the suspect"), &product));
        }
        Ok(())
    }

    /// A difference means nothing if the build differs from itself, so that is tried before anyone is accused.
    fn is_stable(&self, index: usize, report: &mut Report) -> Result<bool> {
        let (arm, stage) = (&self.arms[0], &self.plan.stages[index]);
        let label = format!("{}: build {} again", arm.name, stage.name);
        let again = self.workshop.build(&arm.builder(index).job(label, stage, self.plan, self.workshop))?;
        let is_stable = again == arm.product(index);
        if !is_stable {
            let headline = format!("The build of {} is not reproducible: one compiler gave two results.", stage.name);
            conclude(report, Verdict::Unknown, headline);
            report.notes.push("`moth-verify repro` finds the cause.".into());
            report.comparisons.push(self.compare(index, "the same build again", &again));
        }
        Ok(is_stable)
    }

    /// The sign, if there is one, that another compiler built the suspect.
    fn foreign_builder(&self, suspect: &Suspect, result: usize) -> Option<String> {
        let builds = || self.arms.iter().flat_map(|arm| (0..self.plan.stages.len()).map(move |stage| (arm, stage)));
        let builder = |arm: &Arm, stage: usize| match stage {
            0 => arm.name.clone(),
            _ => self.plan.stages[stage - 1].name.clone(),
        };
        if let Some((arm, stage)) = builds().find(|(arm, stage)| arm.product(*stage) == suspect.bytes) {
            return Some(format!("It is exactly what {} makes of the source.", builder(arm, stage)));
        }
        let own = self.arms[0].product(result);
        let alike = self.arms.iter().filter(|arm| lineage::resembles(&suspect.bytes, arm.product(0), own));
        let alike: Vec<_> = alike.map(|arm| arm.name.as_str()).collect();
        let sign = format!("Its segments and sections are those of a program built by {}.", alike.join(" or "));
        (!alike.is_empty()).then_some(sign)
    }

    /// The result that the suspect claims to be: one that it equals, or else the closest in size.
    fn nearest_result(&self, suspect: &[u8]) -> usize {
        let distance = |stage: &usize| {
            let product = self.arms[0].product(*stage);
            (product != suspect, product.len().abs_diff(suspect.len()))
        };
        self.plan.results().min_by_key(distance).expect("every plan has a result")
    }

    fn compare(&self, stage: usize, name: &str, bytes: &[u8]) -> crate::diff::Comparison {
        compare_bytes(&self.label(&self.arms[0], stage), self.arms[0].product(stage), name, bytes)
    }

    fn label(&self, arm: &Arm, stage: usize) -> String {
        format!("{} from {}", self.plan.stages[stage].name, arm.name)
    }

    fn arm_names(&self) -> String {
        in_words(self.arms.iter().map(|arm| arm.name.as_str()))
    }
}

fn conclude(report: &mut Report, verdict: Verdict, headline: String) {
    report.verdict = verdict;
    report.headline = headline;
}
