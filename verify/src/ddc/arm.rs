//! One arm of an audit: a trusted compiler, and the chain of compilers that descends from it.

use super::plan::{Input, Plan};
use super::recipe::{Origin, Placed, Trusted};
use super::suspect::Suspect;
use super::workshop::{Compiler, Job, Purpose, Workshop};
use crate::isolate::product::Product;
use anyhow::{Context, Result, bail, ensure};
use moth_diff::artifact_at;
use moth_report::Artifact;
use std::collections::BTreeMap;
use std::path::PathBuf;

const ONE_WITNESS: &str = "so they are one witness and not two; remove one of them";

pub struct Arm {
    pub name: String,
    /// Whether, in some stage, `tools` read more of the source than `$CC` did.
    pub leans_on_tools: bool,
    root: Artifact,
    /// The machine's programs that did the trusted compiler's work, by their digests.
    root_parts: BTreeMap<String, PathBuf>,
    /// The trusted compiler, and then the product of each stage.
    compilers: Vec<Compiler>,
    products: Vec<Product>,
}

impl Arm {
    /// Builds every arm, side by side.
    pub fn build_all(plan: &Plan, workshop: &Workshop, suspect: Option<&Suspect>) -> Result<Vec<Arm>> {
        // A mistake in the recipe is told before any long build starts.
        let mut roots: Vec<(&str, String)> = Vec::new();
        for trusted in &plan.trusted {
            let Origin::Program(program) = &trusted.origin else { continue };
            let (path, place) = (installed(program, workshop)?, &program.place);
            let is_suspect = suspect.is_some_and(|suspect| suspect.holds_file(&path));
            ensure!(!is_suspect, "{place}: this is the suspect, which cannot vouch for itself");
            let digest = artifact_at("", &path)?.sha256;
            if let Some((twin, _)) = roots.iter().find(|(_, other)| *other == digest) {
                bail!("{place}: {twin} and {} are the same file, {ONE_WITNESS}", trusted.name);
            }
            roots.push((&trusted.name, digest));
        }
        let arms: Vec<Arm> = std::thread::scope(|scope| {
            let start = |trusted| scope.spawn(move || Arm::build(trusted, plan, workshop));
            let threads: Vec<_> = plan.trusted.iter().map(start).collect();
            threads.into_iter().map(|thread| thread.join().expect("an arm's thread panicked")).collect::<Result<_>>()
        })?;
        for (index, arm) in arms.iter().enumerate() {
            let is_suspect = suspect.is_some_and(|suspect| suspect.product.artifact(&arm.name) == arm.root);
            ensure!(!is_suspect, "the trusted compiler {} is the suspect, which cannot vouch for itself", arm.name);
            arms[..index].iter().try_for_each(|other| other.require_independent(arm))?;
        }
        Ok(arms)
    }

    pub fn build(trusted: &Trusted, plan: &Plan, workshop: &Workshop) -> Result<Arm> {
        let name = trusted.name.as_str();
        let (root, compiler) = match &trusted.origin {
            Origin::Program(program) => {
                let path = installed(program, workshop)?;
                (artifact_at(name, &path)?, Compiler::Installed(path))
            }
            Origin::Build(command) => {
                let (label, input) = (format!("{name}: build the trusted compiler"), &plan.inputs[0]);
                let job = Job { label, purpose: Purpose::Root(name), input, command, compiler: None };
                let product = workshop.build(&job)?.0;
                let entry = input.compiler.clone().filter(|_| product.is_folder());
                (product.artifact(name), Compiler::Built(product, entry))
            }
        };
        let (root_parts, products) = Default::default();
        let mut arm =
            Arm { name: name.to_owned(), leans_on_tools: false, root, root_parts, compilers: vec![compiler], products };
        for (index, stage) in plan.stages.iter().enumerate() {
            let (product, conduct) = workshop.build(&arm.job(index, "", plan))?;
            arm.leans_on_tools |= conduct.tools_read_more;
            if index == 0 {
                let digest = |part: &PathBuf| Ok((artifact_at("", part)?.sha256, part.clone()));
                arm.root_parts = conduct.compiler_parts.iter().map(digest).collect::<Result<_>>()?;
            }
            let compiler = as_compiler(&product, &plan.inputs[stage.input]);
            arm.compilers.push(compiler.with_context(|| format!("what {name} built of {}", stage.name))?);
            arm.products.push(product);
        }
        Ok(arm)
    }

    /// The job that builds a stage in this arm. The `remark` ends its label.
    pub fn job<'a>(&'a self, index: usize, remark: &str, plan: &'a Plan) -> Job<'a> {
        let stage = &plan.stages[index];
        Job {
            label: format!("{}: build {}{remark}", self.name, stage.name),
            purpose: Purpose::Stage(&self.name),
            input: &plan.inputs[stage.input],
            command: &stage.command,
            compiler: Some(&self.compilers[index]),
        }
    }

    pub fn product(&self, stage: usize) -> &Product {
        &self.products[stage]
    }

    /// The arm as a report draws it.
    pub fn row(&self, plan: &Plan) -> moth_report::Arm {
        let built = plan.stages.iter().zip(&self.products).map(|(stage, product)| product.artifact(&stage.name));
        moth_report::Arm { name: self.name.clone(), steps: [self.root.clone()].into_iter().chain(built).collect() }
    }

    /// Two names or two wrappers may lead to one compiler. A program that both run is shared knowingly if `tools`
    /// lists it.
    fn require_independent(&self, other: &Arm) -> Result<()> {
        let (a, b) = (&self.name, &other.name);
        ensure!(self.root.sha256 != other.root.sha256, "{a} and {b} are the same file, {ONE_WITNESS}");
        if let Some((_, part)) = self.root_parts.iter().find(|(digest, _)| other.root_parts.contains_key(*digest)) {
            bail!("{a} and {b} both run {}, {ONE_WITNESS}, or list it in `tools` if it is no compiler", part.display());
        }
        Ok(())
    }
}

/// A product as `$CC`, if it has the shape that the recipe says.
pub fn as_compiler(product: &Product, input: &Input) -> Result<Compiler> {
    match &input.compiler {
        None => ensure!(!product.is_folder(), "it is a folder, and no `compiler` in the recipe names a file in it"),
        Some(entry) => {
            let is_inside = |real: PathBuf| real.is_file() && real.starts_with(&product.path);
            let has_entry = product.path.join(entry).canonicalize().is_ok_and(is_inside);
            ensure!(has_entry, "it is no folder that holds {}, as the recipe's `compiler` says", entry.display());
        }
    }
    Ok(Compiler::Built(product.clone(), input.compiler.clone()))
}

fn installed(program: &Placed<PathBuf>, workshop: &Workshop) -> Result<PathBuf> {
    let name = program.value.display();
    workshop
        .find_program(&program.value)
        .with_context(|| format!("{}: there is no program \"{name}\" to run", program.place))
}
