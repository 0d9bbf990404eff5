//! The project's own Moth code: its unit tests pass, it has no warnings, it is formatted, and it keeps to its layers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use moth_tests::{Outcome, assert_none, in_parallel, moth_files, root, run, stages};

/// Each folder may import only from itself and from those before it.
const LAYERS: &[&str] = &[
    "std",
    "stage1/source",
    "stage1/syntax",
    "stage1/link",
    "stage1/ir",
    "stage1/check",
    "stage1/lower",
    "stage1/x86",
    "stage1/emit",
    "stage1/driver",
    "stage1/main.moth",
    "stage2/ssa",
    "stage2/codegen/register_sets.moth",
    "stage2/codegen/target.moth",
    "stage2/codegen",
    "stage2/analysis",
    "stage2/object/records.moth",
    "stage2/object/model.moth",
    "stage2/targets",
    "stage2/optimise",
    "stage2/prove",
    "stage2/safety",
    "stage2/debug",
    "stage2/object",
    "stage2/targets/x86_64/assemble",
    "stage2/link",
    "stage2/tools",
    "stage2/cli",
    "stage2/main.moth",
    "cc/numbers",
    "cc/preprocess",
    "cc/types",
    "cc/check",
    "cc/syntax",
    "cc/lower",
    "cc/driver",
    "cc/main.moth",
];

/// The back end knows the IR and nothing of the language.
const FRONT_END: &[&str] = &["stage1/syntax", "stage1/check", "stage1/lower"];
const BACK_END: &[&str] = &[
    "stage1/link",
    "stage1/ir",
    "stage1/x86",
    "stage1/emit",
    "stage2/ssa",
    "stage2/analysis",
    "stage2/codegen",
    "stage2/object/records.moth",
    "stage2/object/model.moth",
    "stage2/targets",
    "stage2/optimise",
];

fn own_files() -> Vec<PathBuf> {
    ["seed", "std", "stage1", "stage2", "cc", "userland", "examples", "tests/std"]
        .into_iter()
        .flat_map(moth_files)
        .collect()
}

fn text_of(file: &Path) -> String {
    fs::read_to_string(root().join(file)).unwrap()
}

fn files_with_line(start: &str) -> Vec<PathBuf> {
    own_files().into_iter().filter(|file| text_of(file).lines().any(|line| line.starts_with(start))).collect()
}

fn moth(words: &[&str], file: &Path) -> Outcome {
    run(Command::new(stages::moth()).current_dir(root()).args(words).arg(file).args(["--std", "std"]))
}

fn complaint(file: &Path, outcome: &Outcome) -> String {
    format!("{}: status {}\n{}{}", file.display(), outcome.status, outcome.stdout, outcome.stderr)
}

#[test]
fn unit_tests_pass() {
    let files = files_with_line("test \"");
    assert!(!files.is_empty());
    assert_none(&in_parallel(files, |file| {
        let outcome = moth(&["test", "--validate"], &file);
        (outcome.status != 0).then(|| complaint(&file, &outcome))
    }));
}

/// A program's check covers all that it imports. The other files are checked one by one.
#[test]
fn there_are_no_warnings() {
    let imported: Vec<_> = own_files().iter().flat_map(|file| imports(file)).collect();
    let roots = own_files().into_iter().filter(|file| !imported.contains(file) && !file.starts_with("std"));
    let library = moth_files("std").into_iter().filter(|file| file.parent() == Some(Path::new("std")));
    let files: Vec<_> = roots.chain(library.filter(|file| !file.ends_with("prelude.moth"))).collect();
    assert_none(&in_parallel(files, |file| {
        let outcome = moth(&["check"], &file);
        (outcome.status != 0 || !outcome.stderr.is_empty()).then(|| complaint(&file, &outcome))
    }));
}

#[test]
fn it_is_formatted() {
    run(Command::new(stages::moth()).current_dir(root()).args(["fmt", "--check"]).args(own_files())).success();
}

/// The files that a file imports, as paths from the repository's folder.
fn imports(file: &Path) -> Vec<PathBuf> {
    let resolve = |import: &str| {
        let mut path = if import.starts_with("std/") { PathBuf::new() } else { file.parent().unwrap().to_owned() };
        for part in import.split('/').filter(|&part| part != ".") {
            if part == ".." { _ = path.pop() } else { path.push(part) }
        }
        path.with_extension("moth")
    };
    text_of(file).lines().filter_map(|line| line.strip_prefix("import \"")?.split('"').next()).map(resolve).collect()
}

#[test]
fn imports_follow_the_layers() {
    let layer = |file: &Path| {
        let holders = (0..LAYERS.len()).filter(|&index| file.starts_with(LAYERS[index]));
        let found = holders.max_by_key(|&index| LAYERS[index].len());
        found.unwrap_or_else(|| panic!("{} lies in none of the layers that {} lists", file.display(), file!()))
    };
    let mut problems = Vec::new();
    for file in ["std", "stage1", "stage2", "cc"].into_iter().flat_map(moth_files) {
        for import in imports(&file) {
            let (from, to) = (layer(&file), layer(&import));
            if to > from || (BACK_END.contains(&LAYERS[from]) && FRONT_END.contains(&LAYERS[to])) {
                problems.push(format!("{} must not import {}", file.display(), import.display()));
            }
        }
    }
    assert_none(&problems);
}
