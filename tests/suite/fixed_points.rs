//! Each compiler rebuilds itself to the same bytes, and its output does not depend on what built it.

use std::fs;
use std::path::PathBuf;

use moth_tests::{Compiler, assert_none, cases, in_parallel, stages};

#[test]
fn moth1_rebuilds_itself() {
    let again = Compiler::moth1().bytes_of("stage1/main.moth");
    assert!(again == fs::read(stages::moth1()).unwrap(), "moth1 differs from what it makes of its own source");
}

/// This is also the validator's largest input, and shows that validating changes no byte.
#[test]
fn moth_rebuilds_itself() {
    let again = Compiler::optimised().bytes_of("stage2/main.moth");
    assert!(again == fs::read(stages::moth()).unwrap(), "moth differs from what it makes of its own source");
}

#[test]
fn moth_without_optimising_gives_the_bytes_of_moth1() {
    let compilers = ["stage1/main.moth", "stage2/main.moth"].map(PathBuf::from);
    let sources = [compilers.to_vec(), cases::roots("core"), cases::roots("full")].concat();
    assert_none(&in_parallel(sources, |source| {
        let differs = Compiler::unoptimised().bytes_of(&source) != Compiler::moth1().bytes_of(&source);
        differs.then(|| format!("{} differs", source.display()))
    }));
}
