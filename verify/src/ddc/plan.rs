//! What an audit will build: from a recipe, or from Moth's own chain.

use super::recipe::{Origin, Recipe, Tree, Trusted};
use crate::isolate::process::find_program;
use crate::isolate::rust_homes;
use crate::isolate::source::Source;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const BUILD_SEED: &str = r#"sh seed/build.sh "$TMPDIR/seed" && cp "$TMPDIR/seed/seedc" "$OUT""#;
const BUILD_STAGE0: &str =
    r#"cargo build --locked --package moth0 --target-dir "$TMPDIR/target" && cp "$TMPDIR/target/debug/moth0" "$OUT""#;

/// Moth's chain: each step's name, its command, and whether users get its result.
const MOTH_STAGES: [(&str, &str, bool); 4] = [
    ("stage1", r#""$CC" stage1/main.moth -o "$OUT" --std std"#, false),
    ("moth1", r#""$CC" build stage1/main.moth -o "$OUT" --std std"#, true),
    ("stage2", r#""$CC" build stage2/main.moth -o "$OUT" --std std"#, false),
    ("moth", r#""$CC" build stage2/main.moth -o "$OUT" --std std"#, true),
];

/// What cargo needs to find its toolchain and to fetch the locked crates.
const CARGO_VARIABLES: [&str; 7] = [
    "RUSTUP_TOOLCHAIN",
    "CARGO_HTTP_CAINFO",
    "CARGO_NET_OFFLINE",
    "SSL_CERT_FILE",
    "HTTPS_PROXY",
    "https_proxy",
    "http_proxy",
];

pub struct Plan {
    pub name: String,
    pub trusted: Vec<Trusted>,
    /// The compiler's own source comes first.
    pub inputs: Vec<Input>,
    /// A trusted compiler builds the first, and each builds the next.
    pub stages: Vec<Stage>,
    pub environment: Vec<(String, OsString)>,
    pub timeout: Option<u64>,
    /// Whether a user wrote the commands, so that they may call other compilers than `$CC`.
    pub from_recipe: bool,
    /// What the builds rest on, beyond what every audit does.
    pub also_trusted: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Input {
    pub name: String,
    pub source: Source,
    pub binary_inputs: Vec<PathBuf>,
}

pub struct Stage {
    pub name: String,
    pub input: usize,
    pub command: String,
    /// Whether its bytes depend on the source alone, so that all arms, and perhaps the suspect, must have them.
    pub is_result: bool,
}

impl Plan {
    /// `source` takes the place of the recipe's own.
    pub fn of_recipe(recipe: Recipe, source: Option<&Path>) -> Result<Plan> {
        let Recipe { name, compiler, parent, trusted, timeout, environment } = recipe;
        let mut inputs = vec![Input::read(&name, &compiler, source)?];
        let first = match parent {
            Some(parent) => {
                inputs.push(Input::read(&format!("{name}'s parent"), &parent, None)?);
                Stage { name: format!("{name}'s parent"), input: 1, command: parent.build, is_result: false }
            }
            None => {
                Stage { name: format!("first {name}"), input: 0, command: compiler.build.clone(), is_result: false }
            }
        };
        let second = Stage { name: name.clone(), input: 0, command: compiler.build, is_result: true };
        let shared = "What the arms share: the C library and its start-up files, and every assembler, linker or \
                      other tool that the recipe's commands run.";
        Ok(Plan {
            name,
            trusted,
            inputs,
            stages: vec![first, second],
            environment: environment.into_iter().map(|(name, value)| (name, value.into())).collect(),
            timeout,
            from_recipe: true,
            also_trusted: vec![shared.to_owned()],
            notes: Vec::new(),
        })
    }

    /// Moth's chain, from every root that this source and this machine have.
    pub fn of_moth(folder: &Path) -> Result<Plan> {
        let source = Source::read(folder, &[])?;
        ensure!(
            source.contains("stage1/main.moth"),
            "{} is not Moth's source, as it has no stage1/main.moth; name that folder with --source, or another \
             compiler's recipe with --recipe",
            folder.display()
        );
        let has_cargo = find_program("cargo", &std::env::var_os("PATH").unwrap_or_default()).is_some();
        let roots = [
            ("seed", BUILD_SEED, source.contains("seed/build.sh"), "seed/ is missing"),
            ("rust", BUILD_STAGE0, source.contains("stage0/Cargo.toml") && has_cargo, "stage0/ or cargo is missing"),
        ];
        let (mut trusted, mut notes) = (Vec::new(), Vec::new());
        for (name, command, is_at_hand, lack) in roots {
            if is_at_hand {
                trusted.push(Trusted { name: name.to_owned(), origin: Origin::Build(command.to_owned()) });
            } else {
                notes.push(format!("The {name} root was not used, because {lack}."));
            }
        }
        ensure!(!trusted.is_empty(), "no root can be built. {}", notes.join(" "));
        let stage = |(name, command, is_result): (&str, &str, bool)| Stage {
            name: name.to_owned(),
            input: 0,
            command: command.to_owned(),
            is_result,
        };
        let shared = "What the arms share: sh, cp and the other small tools that it runs. Moth uses no C library, \
                      assembler or linker.";
        Ok(Plan {
            name: "moth".to_owned(),
            trusted,
            inputs: vec![Input { name: "moth".to_owned(), source, binary_inputs: Vec::new() }],
            stages: MOTH_STAGES.map(stage).into(),
            environment: cargo_environment(),
            timeout: None,
            from_recipe: false,
            also_trusted: vec![shared.to_owned()],
            notes,
        })
    }

    pub fn source_of(&self, stage: &Stage) -> &Source {
        &self.inputs[stage.input].source
    }

    /// The indexes of the stages that are results.
    pub fn results(&self) -> impl Iterator<Item = usize> {
        (0..self.stages.len()).filter(|&index| self.stages[index].is_result)
    }
}

impl Input {
    fn read(name: &str, tree: &Tree, elsewhere: Option<&Path>) -> Result<Input> {
        let source = match elsewhere {
            Some(folder) => Source::read(folder, &tree.exclude)?,
            None => Source::read(&tree.source.value, &tree.exclude).with_context(|| tree.source.place.clone())?,
        };
        Ok(Input { name: name.to_owned(), source, binary_inputs: tree.binary_inputs.clone() })
    }
}

fn cargo_environment() -> Vec<(String, OsString)> {
    let kept = CARGO_VARIABLES.iter().filter_map(|&name| Some((name, std::env::var_os(name)?)));
    kept.chain(rust_homes()).map(|(name, value)| (name.to_owned(), value)).collect()
}
