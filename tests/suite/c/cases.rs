//! The programs of `tests/cases/c/`, at both levels.

use std::fs;
use std::path::PathBuf;

use moth_tests::cases::judge;
use moth_tests::{Compiler, assert_none, in_parallel, root};

fn assert_pass(compiler: Compiler) {
    let entries = fs::read_dir(root().join("tests/cases/c")).unwrap();
    let cases: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    assert_none(&in_parallel(cases, |case| {
        judge(compiler, &case).err().map(|problem| format!("{}: {problem}", case.display()))
    }));
}

#[test]
fn unoptimised() {
    assert_pass(Compiler::for_c()[0]);
}

#[test]
fn optimised() {
    assert_pass(Compiler::for_c()[1]);
}
