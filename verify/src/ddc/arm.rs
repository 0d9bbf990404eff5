//! One arm of an audit: a trusted compiler, and the chain of compilers that descends from it.

use super::plan::{Plan, Stage};
use super::recipe::{Origin, Placed, Trusted};
use crate::isolate::process::is_executable;
use crate::isolate::workshop::{Job, Workshop};
use crate::report::Artifact;
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

pub struct Compiler {
    pub bytes: Vec<u8>,
    /// An installed compiler runs where it is, since it finds its parts from there.
    pub installed_at: Option<PathBuf>,
}

impl Compiler {
    pub fn built(bytes: Vec<u8>) -> Compiler {
        Compiler { bytes, installed_at: None }
    }

    /// The path by which a job runs it.
    pub fn path(&self, workshop: &Workshop) -> PathBuf {
        self.installed_at.clone().unwrap_or_else(|| workshop.path.join("compiler"))
    }

    /// The job in which this compiler, as `$CC`, builds a stage.
    pub fn job<'a>(&self, label: String, stage: &'a Stage, plan: &'a Plan, workshop: &Workshop) -> Job<'a> {
        let program = self.installed_at.is_none().then(|| ("compiler".to_owned(), self.bytes.clone()));
        Job {
            label,
            source: plan.source_of(stage),
            command: &stage.command,
            programs: program.into_iter().collect(),
            variables: vec![("CC", self.path(workshop).into())],
            sandboxed: false,
        }
    }
}

pub struct Arm {
    pub name: String,
    /// The trusted compiler, and then the product of each stage.
    compilers: Vec<Compiler>,
}

impl Arm {
    /// Builds every arm, side by side.
    pub fn build_all(plan: &Plan, workshop: &Workshop, suspect: Option<&[u8]>) -> Result<Vec<Arm>> {
        // A mistake in the recipe is told before any long build starts.
        for trusted in &plan.trusted {
            if let Origin::Program(program) = &trusted.origin {
                let is_suspect = suspect == Some(&installed(program, workshop)?.bytes);
                ensure!(!is_suspect, "{}: this is the suspect, which cannot vouch for itself", program.place);
            }
        }
        std::thread::scope(|scope| {
            let start = |trusted| scope.spawn(move || Arm::build(trusted, plan, workshop));
            let threads: Vec<_> = plan.trusted.iter().map(start).collect();
            threads.into_iter().map(|thread| thread.join().expect("an arm's thread panicked")).collect()
        })
    }

    pub fn build(trusted: &Trusted, plan: &Plan, workshop: &Workshop) -> Result<Arm> {
        let name = trusted.name.clone();
        let root = match &trusted.origin {
            Origin::Program(program) => installed(program, workshop)?,
            Origin::Build(command) => Compiler::built(workshop.build(&Job {
                label: format!("{name}: build the trusted compiler"),
                source: &plan.inputs[0].source,
                command,
                programs: Vec::new(),
                variables: Vec::new(),
                sandboxed: false,
            })?),
        };
        let mut compilers = vec![root];
        for (index, stage) in plan.stages.iter().enumerate() {
            let job = compilers[index].job(format!("{name}: build {}", stage.name), stage, plan, workshop);
            compilers.push(Compiler::built(workshop.build(&job)?));
        }
        Ok(Arm { name, compilers })
    }

    pub fn root(&self) -> &Compiler {
        &self.compilers[0]
    }

    /// The compiler that built a stage.
    pub fn builder(&self, stage: usize) -> &Compiler {
        &self.compilers[stage]
    }

    pub fn product(&self, stage: usize) -> &[u8] {
        &self.compilers[stage + 1].bytes
    }

    /// The arm as a report draws it.
    pub fn row(&self, plan: &Plan) -> crate::report::Arm {
        let names = std::iter::once(&self.name).chain(plan.stages.iter().map(|stage| &stage.name));
        let steps = names.zip(&self.compilers).map(|(name, compiler)| Artifact::of(name, &compiler.bytes));
        crate::report::Arm { name: self.name.clone(), steps: steps.collect() }
    }
}

fn installed(program: &Placed<PathBuf>, workshop: &Workshop) -> Result<Compiler> {
    let name = program.value.to_string_lossy();
    let path =
        if name.contains('/') { Some(std::path::absolute(&program.value)?) } else { workshop.find_program(&name) };
    let path = path.filter(|path| is_executable(path));
    let path = path.with_context(|| format!("{}: there is no program \"{name}\" to run", program.place))?;
    let bytes = std::fs::read(&path).with_context(|| format!("{}: cannot read {name}", program.place))?;
    Ok(Compiler { bytes, installed_at: Some(path) })
}
