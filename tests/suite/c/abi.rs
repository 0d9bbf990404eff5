//! `moth-cc` and gcc call each other with generated signatures, in both directions and at both levels.

use std::process::Command;

use moth_tests::{Compiler, Scratch, assert_none, has_tool, in_parallel, run, signatures};

const SEEDS: u64 = 4;
const FUNCTIONS: usize = 20;

fn disagreements(seed: u64) -> Vec<String> {
    let scratch = Scratch::new();
    let succeed = |command: &mut Command| run(command.current_dir(scratch.folder())).success();
    let program = signatures::generate(seed, FUNCTIONS);
    scratch.write("caller.c", program.caller);
    scratch.write("callee.c", program.callee);
    succeed(Command::new("gcc").args(["-w", "-c", &format!("-O{}", seed % 2), "caller.c", "callee.c"]));
    let mut found = Vec::new();
    for Compiler { name, program, words } in Compiler::for_c() {
        for (ours, theirs) in [("caller.c", "callee.o"), ("callee.c", "caller.o")] {
            succeed(Command::new(program).args(words).args(["-w", ours, theirs, "-o", "program"]));
            let outcome = run(&mut Command::new(scratch.path("program")));
            if outcome.status != 0 || !outcome.stdout.is_empty() {
                found.push(format!("seed {seed}, {ours} by {name}: status {}\n{}", outcome.status, outcome.stdout));
            }
        }
    }
    found
}

#[test]
fn generated_signatures_agree_with_gcc() {
    if has_tool("gcc") {
        assert_none(&in_parallel(1..=SEEDS, |seed| Some(disagreements(seed))).concat());
    }
}
