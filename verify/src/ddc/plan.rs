//! What an audit will build. It comes from a recipe, or from Moth's own chain.

use super::recipe::{Location, Recipe, Tree, Trusted};
use crate::isolate::source::Source;
use anyhow::{Context, Result};
use moth_report::Artifact;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Plan {
    pub name: String,
    /// The recipe's text, for the record.
    pub recipe: String,
    pub trusted: Vec<Trusted>,
    /// The compiler's own source comes first.
    pub inputs: Vec<Input>,
    pub sources: Vec<Artifact>,
    /// A trusted compiler builds the first, and each builds the next.
    pub stages: Vec<Stage>,
    /// What the distributor did to the result.
    pub finish: Option<String>,
    /// Programs that are knowingly trusted: names on `PATH`, or paths.
    pub tools: Vec<PathBuf>,
    pub environment: BTreeMap<String, OsString>,
    /// Folders of the machine that the commands name.
    pub needs: Vec<PathBuf>,
    pub timeout: Option<u64>,
    /// Whether a user wrote the commands, so that they may ignore what `$CC` makes.
    pub from_recipe: bool,
    pub notes: Vec<String>,
}

pub struct Input {
    pub source: Source,
    pub binary_inputs: Vec<PathBuf>,
    /// Where the compiler lies in what this source builds, if that is a folder.
    pub compiler: Option<PathBuf>,
    /// Where to build it, if not in the usual folder.
    pub path: Option<PathBuf>,
}

pub struct Stage {
    pub name: String,
    pub input: usize,
    pub command: String,
    /// Whether its bytes depend on the source alone, so that all arms, and perhaps the suspect, must have them.
    pub is_result: bool,
    /// Whether it can be its own `$CC`.
    pub builds_itself: bool,
    /// For a compiler that holds its library: how it builds the stage with that copy.
    pub own_library: Option<Library>,
}

pub struct Library {
    /// Its folder in the source.
    pub folder: &'static str,
    pub command: String,
}

impl Plan {
    /// `source` takes the place of the recipe's own.
    pub fn of_recipe(recipe: Recipe, source: Option<&Path>) -> Result<Plan> {
        let Recipe { text, name, compiler, parent, trusted, finish, tools, timeout, environment } = recipe;
        let stage = |name: String, input, tree: &Tree, is_result| Stage {
            name,
            input,
            command: tree.build.clone(),
            is_result,
            builds_itself: parent.is_none(),
            own_library: None,
        };
        let mut inputs = vec![Input::read(&compiler, source)?];
        let mut sources = vec![inputs[0].source.artifact(&format!("source of {name}"))];
        let first = match &parent {
            Some(parent) => {
                inputs.push(Input::read(parent, None)?);
                sources.push(inputs[1].source.artifact(&format!("source of {name}'s parent")));
                stage(format!("{name}'s parent"), 1, parent, false)
            }
            None => stage(format!("first {name}"), 0, &compiler, false),
        };
        Ok(Plan {
            stages: vec![first, stage(name.clone(), 0, &compiler, true)],
            name,
            recipe: text,
            trusted,
            inputs,
            sources,
            finish,
            tools,
            environment: environment.into_iter().map(|(name, value)| (name, value.into())).collect(),
            needs: Vec::new(),
            timeout,
            from_recipe: true,
            notes: Vec::new(),
        })
    }

    /// The indexes of the stages that are results.
    pub fn results(&self) -> impl Iterator<Item = usize> {
        (0..self.stages.len()).filter(|&index| self.stages[index].is_result)
    }
}

impl Input {
    fn read(tree: &Tree, elsewhere: Option<&Path>) -> Result<Input> {
        let Location { path, sha256 } = &tree.source.value;
        let read = |path: &Path| match sha256 {
            Some(sha256) if !path.is_dir() || elsewhere.is_none() => Source::unpack(path, sha256, &tree.exclude),
            _ => Source::read(path, &tree.exclude),
        };
        let source = elsewhere.map_or_else(|| read(path).with_context(|| tree.source.place.clone()), read)?;
        let (binary_inputs, compiler, path) = (tree.binary_inputs.clone(), tree.compiler.clone(), tree.path.clone());
        Ok(Input { source, binary_inputs, compiler, path })
    }
}
