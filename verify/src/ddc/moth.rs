//! The plan for Moth's own chain, as `bootstrap.sh` builds it.

use super::cargo;
use super::plan::{Input, Library, Plan, Stage};
use super::recipe::{Origin, Trusted};
use crate::isolate::programs::find_program;
use crate::isolate::source::{Source, moth::LANDMARK};
use anyhow::{Result, ensure};
use std::path::Path;

const BUILD_SEED: &str = r#"sh seed/build.sh "$TMPDIR/seed" && cp "$TMPDIR/seed/seedc" "$OUT""#;
const RUST_ROOT: &str = "rust";

/// Each stage's name, what its compiler is told to build, and whether users get it.
const STAGES: [(&str, &str, bool); 5] = [
    ("stage1", "stage1/main.moth", false),
    ("moth1", "build stage1/main.moth", true),
    ("stage2", "build stage2/main.moth", false),
    ("moth", "build stage2/main.moth", true),
    ("moth-cc", "build cc/main.moth", true),
];

impl Plan {
    /// From every root that this source and this machine have.
    pub fn of_moth(folder: &Path) -> Result<Plan> {
        let source = Source::read(folder, &[])?;
        ensure!(
            source.contains(LANDMARK),
            "{} is not Moth's source, as it has no {LANDMARK}; name that folder with --source, or another \
             compiler's recipe with --recipe",
            folder.display()
        );
        let has_cargo = find_program("cargo", &std::env::var_os("PATH").unwrap_or_default()).is_some();
        let (mut trusted, mut notes) = (Vec::new(), Vec::new());
        if source.contains("seed/build.sh") {
            trusted.push(Trusted { name: "seed".into(), origin: Origin::Build(BUILD_SEED.into()) });
        } else {
            notes.push("The seed root was not used, because seed/ is missing.".to_owned());
        }
        if source.contains("stage0/Cargo.toml") && has_cargo {
            trusted.push(Trusted { name: RUST_ROOT.into(), origin: Origin::Build(cargo::build_stage0()?) });
        } else {
            notes.push("The rust root was not used, because stage0/ or cargo is missing.".to_owned());
        }
        ensure!(!trusted.is_empty(), "no root can be built. {}", notes.join(" "));
        let has_c = source.contains("cc/main.moth");
        let stages = STAGES.into_iter().filter(|(name, ..)| has_c || *name != "moth-cc").map(stage).collect();
        Ok(Plan {
            name: "moth".to_owned(),
            recipe: "Moth's own".to_owned(),
            trusted,
            sources: source.artifacts_of_moth(),
            inputs: vec![Input { source, binary_inputs: Vec::new(), compiler: None, path: None }],
            stages,
            finish: None,
            tools: Vec::new(),
            environment: cargo::toolchain(),
            needs: crate::isolate::cargo_home().into_iter().collect(),
            timeout: None,
            from_recipe: false,
            notes,
        })
    }

    /// No step has the network, so the Rust root's crates must be at hand before.
    pub(super) fn fetch_crates(&self) {
        if !self.from_recipe && self.trusted.iter().any(|root| root.name == RUST_ROOT) {
            cargo::fetch(&self.inputs[0].source.origin);
        }
    }
}

fn stage((name, words, is_result): (&str, &str, bool)) -> Stage {
    let command = format!(r#""$CC" {words} -o "$OUT""#);
    Stage {
        name: name.to_owned(),
        input: 0,
        command: format!("{command} --std std"),
        is_result,
        builds_itself: name != "moth-cc",
        own_library: Some(Library { folder: "std", command }),
    }
}
