//! Generated programs do the same under every compiler. `moth-fuzz` runs more of them.

use std::path::Path;

use moth_tests::differential::{compare, smallest};
use moth_tests::generator::{Dialect, program};
use moth_tests::{Compiler, Scratch, assert_none, in_parallel, stages};

fn assert_agree(count: u64, dialect: Dialect, compilers: &[Compiler]) {
    assert_none(&in_parallel(0..count, |seed| {
        compare(&program(seed, dialect), compilers).err().map(|finding| format!("seed {seed}: {}", finding.account))
    }));
}

#[test]
fn core_programs_agree() {
    assert_agree(200, Dialect::Core, &[Compiler::moth0(), Compiler::unoptimised(), Compiler::optimised()]);
}

#[test]
fn full_programs_agree() {
    assert_agree(150, Dialect::Full, &[Compiler::unoptimised(), Compiler::optimised()]);
}

#[test]
fn a_seed_decides_its_program() {
    assert_eq!(program(7, Dialect::Core), program(7, Dialect::Core));
    assert_ne!(program(7, Dialect::Core), program(8, Dialect::Core));
}

#[test]
fn a_wrong_compiler_is_caught_and_its_program_shrunk() {
    let scratch = Scratch::new();
    let script = scratch.write("wrong.sh", r#"sed 's/ \* / + /' "$2" > "$2.wrong" && exec "$1" "$2.wrong" -o "$4""#);
    let words = [script.to_str().unwrap(), stages::moth0().to_str().unwrap()];
    let compilers = [Compiler::moth0(), Compiler { name: "wrong", program: Path::new("sh"), words: &words }];
    let text = "fn main() {\n    let v1 = 4;\n    if (v1 > 2) {\n        print_int(((v1 * 3) - (v1 / 2)));\n    }\n}\n";

    let finding = compare(text, &compilers).expect_err("the compilers differ");
    assert!(finding.account.contains(r#"output line 1 is "10" and "5""#), "{}", finding.account);
    let small = smallest(text, &compilers, finding);
    assert!(
        small.starts_with("fn main() {\n    let v1 = 4;\n    print_int((v1 * 3));\n}\n// moth0 and wrong"),
        "{small}"
    );
}
