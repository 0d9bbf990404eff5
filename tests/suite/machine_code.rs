//! The shape and size of the code that the optimising back end makes, and the programs that strain its allocator.

use std::fmt::Write;
use std::process::Command;

use moth_tests::{Compiler, Scratch, root, run, stages};

/// The instructions of the function `subject`, which `main` calls with arguments that the compiler cannot know.
fn listing(subject: &str, call: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let main = format!("fn main() {{ let n = syscall(39); for _ in 0..n {{ println(\"{{}}\", {call}); }} }}");
    let source = scratch.write("main.moth", format!("{subject}\n{main}\n"));
    let mut command = Command::new(stages::moth());
    command.current_dir(root()).arg("build").arg(source);
    let text = run(command.args(["--std", "std", "--disable", "inline", "--validate", "--emit", "asm"])).success();
    let lines = text.lines().skip_while(|line| *line != "subject:").skip(1).take_while(|line| !line.is_empty());
    let instructions = lines.filter(|line| !line.trim_start().starts_with(';')).map(|line| {
        let columns: Vec<&str> = line.split("  ").map(str::trim).filter(|column| !column.is_empty()).collect();
        columns[2].to_string()
    });
    instructions.collect()
}

fn mnemonics(instructions: &[String]) -> Vec<&str> {
    instructions.iter().map(|instruction| instruction.split(' ').next().unwrap()).collect()
}

fn count(instructions: &[String], mnemonic: &str) -> usize {
    mnemonics(instructions).into_iter().filter(|name| *name == mnemonic).count()
}

#[test]
fn a_sum_of_two_multiples_is_two_instructions() {
    let code = listing("fn subject(x: int) -> int { x * 8 + x * 2 }", "subject(n)");
    assert_eq!(code.len(), 3, "{code:#?}");
    assert_eq!(code[2], "ret");
    assert_eq!(count(&code, "imul"), 0);
}

#[test]
fn a_leaf_has_no_frame() {
    let subject = "fn subject(n: int) -> int { let sum = 1; for i in 0..n { sum = sum * 7 ^ i; } sum }";
    let code = listing(subject, "subject(n)");
    assert!(code.iter().all(|line| !line.contains("rsp") && !line.starts_with("push")), "{code:#?}");
}

#[test]
fn an_early_exit_comes_before_the_frame() {
    let subject = "fn subject(n: int) -> int { if n < 2 { return n; } subject(n - 1) - subject(n / 2) }";
    let code = listing(subject, "subject(n)");
    assert_eq!(mnemonics(&code)[0], "cmp", "{code:#?}");
    let returns: Vec<usize> = (1..code.len()).filter(|index| code[*index] == "ret").collect();
    assert!(returns.iter().any(|index| !code[index - 1].starts_with("add rsp")), "{code:#?}");
}

#[test]
fn memory_is_updated_in_place() {
    let subject = "let totals: [16]int;\nfn subject(i: int) -> int { totals[i & 15] += i; 0 }";
    let code = listing(subject, "subject(n) + totals[3]");
    assert!(code.iter().any(|line| line.starts_with("add qword [") && line.contains("*8")), "{code:#?}");
}

#[test]
fn a_quotient_and_its_remainder_share_one_division() {
    let code = listing("fn subject(a: int, b: int) -> int { a / b ^ a % b }", "subject(n, n >> 3)");
    assert_eq!(count(&code, "idiv"), 1, "{code:#?}");
}

#[test]
fn a_dense_match_jumps_through_a_table() {
    let arms: String =
        (0..8).map(|case| format!("{case} => m * {} ^ m >> {case},", case + 11)).collect::<Vec<_>>().concat();
    let code =
        listing(&format!("fn subject(n: int, m: int) -> int {{ match n {{ {arms} _ => 0 }} }}"), "subject(n, n >> 3)");
    assert!(code.iter().any(|line| line.starts_with("jmp r")), "{code:#?}");
    assert_eq!(count(&code, "cmp"), 1, "{code:#?}");
}

#[test]
fn values_stay_in_registers_that_a_callee_leaves_alone() {
    let subject = "fn mix(a: int) -> int { a * a ^ a >> 7 }
        fn subject(a: int, b: int) -> int { let sum = 0; for i in 0..b { sum += mix(i ^ sum) * a; } sum }";
    let code = listing(subject, "subject(n, n >> 2)");
    assert!(count(&code, "call") > 0, "{code:#?}");
    assert!(code.iter().all(|line| !line.contains("rsp") && !line.starts_with("push")), "{code:#?}");
}

fn stripped_size(text: &str) -> u64 {
    let scratch = Scratch::new();
    let output = scratch.path("out");
    run(Compiler::optimised().command(&scratch.write("main.moth", text), &output).arg("--strip")).success();
    output.metadata().unwrap().len()
}

#[test]
fn small_programs_make_small_files() {
    let constant = stripped_size("fn main() { println(\"{}\", 42); }");
    assert!(constant < 512, "{constant} bytes");
    let fibonacci = stripped_size(&std::fs::read_to_string(root().join("bench/programs/fib.moth")).unwrap());
    assert!(fibonacci < 720, "{fibonacci} bytes");
}

/// So many variables live through so many blocks that the allocator stops tracking most of them.
#[test]
fn thousands_of_live_variables_keep_their_values() {
    const COUNT: usize = 1500;
    let mut text = String::from(
        "fn deep(n: int) -> int { if n < 2 { n } else { deep(n - 1) * 3 - deep(n - 2) } }
        fn main() { let seed = (syscall(39) > 0) as int;\n",
    );
    for index in 0..COUNT {
        writeln!(text, "let v{index} = seed * {index} ^ seed << {};", index % 60).unwrap();
    }
    text += "for turn in 0..seed + 3 {\n";
    for index in 0..COUNT {
        writeln!(text, "if v{index} & 1 == 0 {{ v{index} += deep(turn) + v{}; }}", index * 7 % COUNT).unwrap();
    }
    text += "}\nlet sum = 0;\n";
    for index in 0..COUNT {
        writeln!(text, "sum = sum * 31 + v{index};").unwrap();
    }
    text += "println(\"{}\", sum); }\n";
    assert_eq!(Compiler::optimised().run_text(&text).success(), Compiler::unoptimised().run_text(&text).success());
}
