//! Has cargo build stage0 with no settings but where to find crates.
//!
//! cargo's settings can name a wrapper around rustc, other flags, or a folder of old results. It looks for them in its
//! home and in every folder above the one that it starts in. So it gets a new home, and starts in `/`.

use crate::isolate::programs::shell_word;
use crate::isolate::{cargo_home, progress, rustup_home};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// The keys of a `[source]` table whose values are folders.
const FOLDER_KEYS: [&str; 2] = ["directory", "local-registry"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    source: BTreeMap<String, BTreeMap<String, String>>,
    registries: BTreeMap<String, Registry>,
}

#[derive(Deserialize)]
struct Registry {
    index: Option<String>,
}

/// What rustup needs to find the user's toolchain.
pub fn toolchain() -> BTreeMap<String, OsString> {
    let chosen = std::env::var_os("RUSTUP_TOOLCHAIN").map(|name| ("RUSTUP_TOOLCHAIN".to_owned(), name));
    rustup_home().map(|home| ("RUSTUP_HOME".to_owned(), home.into())).into_iter().chain(chosen).collect()
}

/// Downloads the locked crates that are missing, and builds nothing. If it fails, the build will say what it lacks.
pub fn fetch(source: &Path) {
    // Unlike `cargo fetch`, this leaves out the crates that only the rest of the workspace needs.
    let mut command = Command::new("cargo");
    command.args(["tree", "--locked", "--package", "moth0", "--edges", "no-dev", "--manifest-path"]);
    command.arg(source.join("Cargo.toml")).current_dir("/").stdin(Stdio::null());
    command.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "").env("CARGO_BUILD_RUSTC", "rustc");
    if let Some(output) = command.output().ok().filter(|output| !output.status.success()) {
        progress("cargo could not fetch stage0's crates:");
        String::from_utf8_lossy(&output.stderr).lines().for_each(progress);
    }
}

/// The command of the step. The new home borrows the user's downloads, but unpacks them afresh.
pub fn build_stage0() -> Result<String> {
    let home = cargo_home().context("cargo has no home, since neither CARGO_HOME nor HOME is set")?;
    let (downloads, settings) = (shell_word(home.join("registry")), shell_word(where_to_find_crates(&home)?));
    Ok(format!(
        r#"set -e
export CARGO_HOME="$HOME/cargo"
mkdir -p "$CARGO_HOME/registry"
for part in index cache; do [ ! -d {downloads}/$part ] || ln -s {downloads}/$part "$CARGO_HOME/registry"; done
printf %s {settings} >"$CARGO_HOME/config.toml"
manifest=$PWD/Cargo.toml
cd /
cargo build --frozen --package moth0 --manifest-path "$manifest" --target-dir "$TMPDIR/target"
cp "$TMPDIR/target/debug/moth0" "$OUT""#
    ))
}

/// Those of the user's settings that name mirrors and vendored crates, as TOML.
fn where_to_find_crates(home: &Path) -> Result<String> {
    let Some(file) = ["config", "config.toml"].iter().map(|name| home.join(name)).find(|file| file.is_file()) else {
        return Ok(String::new());
    };
    let read = || -> Result<Settings> { Ok(toml::from_str(&std::fs::read_to_string(&file)?)?) };
    let settings = read().with_context(|| format!("cannot read {}", file.display()))?;
    // JSON's strings are TOML's too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let mut text = String::new();
    for (name, table) in &settings.source {
        for (key, value) in table {
            // cargo takes a folder from the one that holds its home.
            let folder = FOLDER_KEYS.contains(&key.as_str()).then(|| home.with_file_name(".").join(value));
            let value = folder.map_or(value.clone(), |folder| folder.display().to_string());
            text += &format!("source.{}.{} = {}\n", quoted(name), quoted(key), quoted(&value));
        }
    }
    for (name, index) in settings.registries.iter().filter_map(|(name, it)| Some((name, it.index.as_ref()?))) {
        text += &format!("registries.{}.index = {}\n", quoted(name), quoted(index));
    }
    Ok(text)
}
