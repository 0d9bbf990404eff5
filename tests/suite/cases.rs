//! Every case of `tests/cases/`, under every compiler that it binds.

use moth_tests::cases::{assert_pass, judge, roots};
use moth_tests::{Compiler, Scratch, assert_none, in_parallel};

macro_rules! cases {
    ($compiler:ident: $($group:ident),+) => {
        mod $compiler {
            $(#[test]
            fn $group() {
                super::assert_pass(super::Compiler::$compiler(), stringify!($group));
            })+
        }
    };
}

cases!(moth0: core);
cases!(moth1: core, full, errors);
cases!(unoptimised: core, full, errors, proofs, safety);
cases!(optimised: core, full, errors, proofs, safety);

/// Where a case is outside Core, `moth0` refuses it for that, so only the status is held against it.
#[test]
fn moth0_refuses_every_wrong_program() {
    assert_none(&in_parallel(roots("errors"), |case| {
        let scratch = Scratch::new();
        let outcome = Compiler::moth0().build(&case, scratch.path("case"));
        let refused = outcome.status == 1 && outcome.stderr.contains(": error: ") && !scratch.path("case").exists();
        (!refused).then(|| format!("{}: status {}, {}", case.display(), outcome.status, outcome.stderr))
    }));
}

#[test]
fn a_case_that_does_not_do_what_it_says_fails() {
    let scratch = Scratch::new();
    for (text, complaint) in [
        ("fn main() { print_int(1); } // out: 2", "output line 1"),
        ("fn main() { print_int(1); print_int(2); } // out: 1", "output line 2"),
        ("fn main() -> int { 3 } // exit: 4", "wanted status 4"),
        ("fn main() { assert(false); } // trap: division by zero", "wanted \"division by zero\""),
        ("fn main() { assert(false); }\n// trap: assertion failed", "at case.moth:2:"),
        ("fn main() {} // error", "wanted an error"),
        ("fn main() { absent(); } // error: other", "naming \"other\""),
        ("fn main() {}", "expects nothing"),
    ] {
        let problem = judge(Compiler::moth0(), &scratch.write("case.moth", text)).expect_err(text).to_string();
        assert!(problem.contains(complaint), "{text}: {problem}");
    }
}
