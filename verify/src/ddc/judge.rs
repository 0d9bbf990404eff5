//! Compares the arms with each other and with the suspect, and says what that shows.

use super::arm::{Arm, as_compiler};
use super::plan::{Library, Plan};
use super::resemblance;
use super::suspect::Suspect;
use super::workshop::{Job, Purpose, Workshop};
use crate::isolate::product::Product;
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use moth_diff::Comparison;
use moth_report::wording::in_words;
use moth_report::{Report, Verdict};

pub struct Judge<'a> {
    pub plan: &'a Plan,
    pub arms: &'a [Arm],
    pub workshop: &'a Workshop<'a>,
}

impl Judge<'_> {
    pub fn report(&self, suspect: Option<&Suspect>, run_suspect: bool) -> Result<Report> {
        let mut report = Report::new("ddc", Verdict::Unknown, "");
        report.chain = self.arms.iter().map(|arm| arm.row(self.plan)).collect();
        report.tools = report.chain.iter().map(|row| row.steps[0].clone()).collect();
        if let Some(suspect) = suspect {
            let steps = vec![suspect.product.artifact(&suspect.name)];
            report.chain.push(moth_report::Arm { name: "suspect".to_owned(), steps });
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

    fn arms_agree(&self, report: &mut Report) -> Result<bool> {
        for stage in self.plan.results() {
            let (name, first) = (&self.plan.stages[stage].name, self.result(stage));
            let dissenters: Vec<_> = self.arms.iter().filter(|arm| arm.product(stage) != first).collect();
            if !dissenters.is_empty() {
                if self.is_stable(stage, report)? {
                    conclude(report, Verdict::Different, format!("The trusted compilers disagree about {name}."));
                    report.notes.push(
                        "One of them is faulty or subverted, or the source relies on something that its language \
                         leaves open, such as the order in which arguments are evaluated."
                            .into(),
                    );
                    for arm in dissenters {
                        report.comparisons.push(self.compare(stage, &self.label(arm, stage), arm.product(stage))?);
                    }
                }
                return Ok(false);
            }
            report.results.push(first.artifact(name));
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
        let stage = self.nearest_result(suspect, false);
        let (name, result) = (&suspect.name, &self.plan.stages[stage].name);
        let expected = self.as_distributed(stage, suspect, report)?;
        if suspect.product == expected {
            conclude(report, Verdict::Same, format!("The suspect, {name}, is the {result} that its source describes."));
            report.shown.push(format!("The suspect, which was not run, is {result} byte for byte."));
            return Ok(());
        }
        let shape = |product: &Product| if product.is_folder() { "a folder" } else { "a file" };
        let (found, made) = (shape(&suspect.product), shape(&expected));
        ensure!(found == made, "the suspect {name} is {found}, but the recipe makes {made}");
        if !self.is_stable(stage, report)? {
            return Ok(());
        }
        let comparison = expected.compare(&self.label(&self.arms[0], stage), &suspect.product, "the suspect")?;
        if suspect.product.is_folder() {
            let (equal, all) = (comparison.equal_files, comparison.equal_files + comparison.files.len());
            report.shown.push(format!("Of the files that both have, {equal} of {all} are the same, byte for byte."));
        }
        let headline = if comparison.has_same_code() {
            report.notes.extend(resemblance::remedies(&comparison, suspect.product.is_folder()));
            report.notes.push("That neither accuses nor clears it: only equal bytes clear a compiler.".into());
            format!("The suspect, {name}, has the same code as the {result} of this source, but other bytes differ.")
        } else if let Some(evidence) = self.foreign_builder(suspect, stage) {
            report.notes.extend([
                evidence,
                "That neither accuses nor clears it. With --run-suspect it builds the source once, in a sandbox, and \
                 that result is judged."
                    .into(),
            ]);
            format!("The suspect, {name}, was not built by itself, it seems, so its bytes cannot match.")
        } else {
            report.notes.push(
                "It was built from another source, in another way, or by a compiler that added something. The \
                 differences show which."
                    .into(),
            );
            format!("The suspect, {name}, is not the {result} that this source describes.")
        };
        conclude(report, Verdict::Different, headline);
        report.comparisons.push(comparison);
        Ok(())
    }

    /// The result after the recipe's `finish`, unless the suspect already equals it without.
    fn as_distributed(&self, stage: usize, suspect: &Suspect, report: &mut Report) -> Result<Product> {
        let (result, name) = (self.result(stage), &self.plan.stages[stage].name);
        let Some(command) = self.plan.finish.as_ref().filter(|_| suspect.product != *result) else {
            return Ok(result.clone());
        };
        let (label, purpose) = (format!("finish {name}"), Purpose::Finish(result));
        let job = Job { label, purpose, command, ..self.arms[0].job(stage, "", self.plan) };
        let finished = self.workshop.build(&job)?.0;
        let artifact = finished.artifact(&format!("finished {name}"));
        report.chain[0].steps.push(artifact.clone());
        report.results.push(artifact);
        report
            .trusted
            .push(format!("What the recipe's `finish` did to {name}:\n> {}", command.trim().replace('\n', "\n> ")));
        Ok(finished)
    }

    fn suspect_at_work(&self, suspect: &Suspect, report: &mut Report) -> Result<()> {
        let index = self.nearest_result(suspect, true);
        let (stage, name) = (&self.plan.stages[index], &suspect.name);
        let (result, expected) = (&stage.name, self.result(index));
        let is_result = self.plan.results().any(|other| suspect.product == *self.result(other));
        if !is_result {
            report.warnings.push(format!(
                "The suspect's own bytes differ from that {result}, and are not cleared: only what it built was judged."
            ));
        }
        let product = self.work_of(suspect, index, &stage.command, "")?;
        if let Some(row) = report.chain.last_mut() {
            row.steps.push(product.artifact(result));
        }
        if product != *expected {
            if self.is_stable(index, report)? {
                let headline = format!("The suspect, {name}, does not build the {result} that this source describes.");
                conclude(report, Verdict::Different, headline);
                report.comparisons.push(self.compare(index, &format!("{result} built by the suspect"), &product)?);
            }
            return Ok(());
        }
        if let Some(library) = &stage.own_library
            && !self.holds_true_library(suspect, index, library, report)?
        {
            let headline = format!("The suspect, {name}, holds another library than the one in this source.");
            conclude(report, Verdict::Different, headline);
            return Ok(());
        }
        conclude(report, Verdict::Same, format!("The suspect, {name}, builds the {result} that its source describes."));
        report.shown.push(format!("Run in a sandbox, the suspect built that {result} byte for byte."));
        if !is_result {
            report.trusted.push(
                "The suspect's own bytes, which were not judged: it may misbehave on other input. Use what it built."
                    .into(),
            );
        }
        Ok(())
    }

    /// A back door in the library that a compiler holds would not show in a build that names the source's library.
    fn holds_true_library(
        &self,
        suspect: &Suspect,
        stage: usize,
        library: &Library,
        report: &mut Report,
    ) -> Result<bool> {
        let product = self.work_of(suspect, stage, &library.command, " with its own library")?;
        if product != *self.result(stage) {
            report.comparisons.push(self.compare(stage, "built with the suspect's library", &product)?);
            return Ok(false);
        }
        // That build used only some of it. The honest compiler holds each file's text, and so must the suspect.
        let (honest, held) = (self.result(stage).bytes(None), suspect.product.bytes(None));
        let is_altered = |text: &[u8]| memmem::find(&honest, text).is_some() && memmem::find(&held, text).is_none();
        let files = self.plan.inputs[0].source.files().filter(|(path, _)| path.starts_with(library.folder));
        let altered: Vec<_> =
            files.filter(|file| is_altered(file.1)).map(|file| file.0.display().to_string()).collect();
        if altered.is_empty() {
            report.shown.push("It built the same with the library inside it, which has the source's text.".into());
        } else {
            report.notes.push(format!("It does not hold the text of {}.", in_words(&altered)));
            report.comparisons.push(self.compare(stage, "the suspect", &suspect.product)?);
        }
        Ok(altered.is_empty())
    }

    fn work_of(&self, suspect: &Suspect, stage: usize, command: &str, remark: &str) -> Result<Product> {
        let job = self.arms[0].job(stage, "", self.plan);
        let compiler = as_compiler(&suspect.product, job.input).context("the suspect")?;
        let label = format!("suspect, in a sandbox: build {}{remark}", self.plan.stages[stage].name);
        let job = Job { label, purpose: Purpose::Suspect, command, compiler: Some(&compiler), ..job };
        Ok(self.workshop.build(&job)?.0)
    }

    /// A difference means nothing if the build differs from itself, so that is tried before anyone is accused.
    fn is_stable(&self, stage: usize, report: &mut Report) -> Result<bool> {
        let again = self.workshop.build(&self.arms[0].job(stage, " again", self.plan))?.0;
        let is_stable = again == *self.result(stage);
        if !is_stable {
            let name = &self.plan.stages[stage].name;
            let headline = format!("The build of {name} is not reproducible: one compiler gave two results.");
            conclude(report, Verdict::Unknown, headline);
            report.notes.push("`moth-verify repro` finds the cause.".into());
            report.comparisons.push(self.compare(stage, "the same build again", &again)?);
        }
        Ok(is_stable)
    }

    /// The sign, if there is one, that another compiler built the suspect.
    fn foreign_builder(&self, suspect: &Suspect, result: usize) -> Option<String> {
        let mut builds = self.arms.iter().flat_map(|arm| (0..self.plan.stages.len()).map(move |stage| (arm, stage)));
        if let Some((arm, stage)) = builds.find(|(arm, stage)| *arm.product(*stage) == suspect.product) {
            let builder = if stage == 0 { &arm.name } else { &self.plan.stages[stage - 1].name };
            return Some(format!("It is exactly what {builder} makes of the source."));
        }
        let program = |product: &Product| product.bytes(self.plan.inputs[0].compiler.as_deref());
        let (suspect, own) = (program(&suspect.product), program(self.result(result)));
        let alike = self.arms.iter().filter(|arm| resemblance::resembles(&suspect, &program(arm.product(0)), &own));
        let alike: Vec<_> = alike.map(|arm| arm.name.as_str()).collect();
        let sign = format!("Its segments and sections are those of a program built by {}.", alike.join(" or "));
        (!alike.is_empty()).then_some(sign)
    }

    /// The result that the suspect claims to be: one that it equals, the one of its name, or the closest in size.
    fn nearest_result(&self, suspect: &Suspect, must_build_itself: bool) -> usize {
        let distance = |&stage: &usize| {
            let (product, stage) = (self.result(stage), &self.plan.stages[stage]);
            let has_other_name = suspect.name.rsplit('/').next() != Some(&stage.name);
            let is_unfit = must_build_itself && !stage.builds_itself;
            (is_unfit, *product != suspect.product, has_other_name, product.size().abs_diff(suspect.product.size()))
        };
        self.plan.results().min_by_key(distance).expect("every plan has a result")
    }

    /// A stage as the first arm built it.
    fn result(&self, stage: usize) -> &Product {
        self.arms[0].product(stage)
    }

    fn compare(&self, stage: usize, name: &str, other: &Product) -> Result<Comparison> {
        self.result(stage).compare(&self.label(&self.arms[0], stage), other, name)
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
