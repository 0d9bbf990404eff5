//! The prover and the facts that it shares with the optimiser: refusals, soundness, bounded time, and domains.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use insta::assert_snapshot;
use moth_tests::{Compiler, Outcome, Scratch, assert_none, in_parallel, root, run, stages};

fn moth(words: &[&str], source: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("main.moth", source);
    run(Command::new(stages::moth()).current_dir(scratch.folder()).args(words).arg("main.moth"))
}

#[track_caller]
fn refusals(source: &str) -> String {
    let outcome = moth(&["check"], source);
    assert_eq!(outcome.status, 1, "{}", outcome.stderr);
    outcome.stderr
}

/// Counted from 0. Any error but the prover's is a fault of the test.
fn refused_lines(messages: &str) -> impl Iterator<Item = usize> {
    messages.lines().filter_map(|line| line.split_once(": error: ")).map(move |(place, message)| {
        assert!(message.starts_with("cannot prove") || message.contains("claims to end"), "{messages}");
        place.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1
    })
}

#[test]
fn a_refused_call_shows_the_measure_and_what_was_known() {
    assert_snapshot!(refusals(
        "@decreasing(n)
fn factorial(n: int) -> int { if n == 0 { 1 } else { n * factorial(n - 1) } }

@decreasing(high - low)
fn split(low: int in 0..=100, high: int in 0..=100) {
    if low < high { split((low + high) / 2, high); }
}

@decreasing(m, n)
fn seesaw(m: u8, n: u8) { if n > 0 { seesaw(m + 1, n - 1); } }

@decreasing(text.len)
fn skip(text: str, count: int) { if text != \"\" { skip(text[count..], count); } }

@decreasing(n)
fn down[T](n: T) { if n != 0 { down(n - 1); } }

@decreasing(width * height)
fn area(width: u8, height: u8) { if width > 0 and height > 0 { area(width - 1, height); } }

fn main() { down(1 as u8); down(1 as i8); }
"
    ));
}

#[test]
fn a_refused_loop_shows_the_measure_and_what_was_known() {
    assert_snapshot!(refusals(
        "struct Reader { text: str, at: int }

fn count(limit: u8) {
    let i: u8 = 0;
    @decreasing(limit - i)
    while i <= limit { i += 1; }
}

fn steps(n: int) {
    @decreasing(n)
    while n != 0 { n -= 1; }
}

fn skip(reader: *Reader, visit: fn(*Reader)) {
    @decreasing(reader.text.len - reader.at)
    while reader.at < reader.text.len {
        reader.at += 1;
        visit(reader);
    }
}

fn spin() {
    @decreasing()
    while true {}
}
"
    ));
}

#[test]
fn a_refusal_leads_to_what_may_not_end() {
    assert_snapshot!(refusals(
        "@extern fn elsewhere();
fn wait(n: int) { while n != 0 {} }
fn relay() { wait(1); }
fn back(n: int) { there(n); }

@decreasing()
fn start(action: fn()) {
    relay();
    elsewhere();
    action();
    while false {}
    start(action);
}

@decreasing(n)
fn there(n: int) { back(n); }

@decreasing(n)
fn one(n: u8) { two(n); }

@decreasing(n, 0)
fn two(n: u8) { one(n); }
"
    ));
}

#[test]
fn each_false_claim_is_refused() {
    let source = include_str!("../facts/false_claims.moth");
    let messages = refusals(source);
    let refused: Vec<_> = refused_lines(&messages).collect();
    for (index, line) in source.lines().enumerate() {
        assert_eq!(line.contains("@decreasing"), refused.contains(&index), "{line}\n{messages}");
    }
}

#[test]
fn every_command_refuses_a_false_claim_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("main.moth", "@decreasing(n) fn spin(n: u8) { spin(n); }\nfn main() {}\ntest \"none\" {}\n");
    for words in ["build", "build -O0", "build --object", "run", "run -O0", "test", "explain -o page.html"] {
        let mut command = Command::new(stages::moth());
        run(command.current_dir(scratch.folder()).args(words.split(' ')).arg("main.moth")).refusal(1, &["falls"]);
        assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 1, "{words}");
    }
}

#[test]
fn a_source_that_can_be_read_only_once_is_proven() {
    let scratch = Scratch::new();
    let script = "mkfifo main.moth; echo '@decreasing(n) fn f(n: u8) { f(n); }' > main.moth & moth check main.moth";
    scratch.shell(script).refusal(1, &["falls"]);
}

/// A copy of the library in which one line is changed must be refused, so the proofs of the real one say something.
#[test]
fn the_library_s_binary_search_and_integer_formatting_are_proven() {
    let program = "import \"std/sort\";
        @decreasing() fn main() { let items = [1, 3]; sort.binary_search(items[..], 3); print_int(7); }";
    moth(&["check"], program).success();
    for (file, right, wrong) in
        [("sort.moth", "count = half;", "count = half + 1;"), ("runtime/format.moth", "value /= 10;", "value /= 1;")]
    {
        let scratch = Scratch::new();
        run(Command::new("cp").arg("-r").arg(root().join("std")).arg(scratch.folder())).success();
        let file = Path::new("std").join(file);
        scratch.write(&file, fs::read_to_string(root().join(&file)).unwrap().replace(right, wrong));
        scratch.write("main.moth", program);
        scratch.shell("moth check --std std main.moth").refusal(1, &[file.to_str().unwrap(), "falls"]);
    }
}

#[test]
fn too_many_cases_are_refused_in_bounded_time() {
    let halvings: String = (1..30).map(|bit| format!("if n > {bit} and c >> {bit} & 1 == 0 {{ n /= 2; }}\n")).collect();
    let loops = "{ let i = 0; @decreasing(n - i) while i != n { i += 1; } }\n".repeat(2000);
    for function in [
        format!("fn f(n: int, c: int) {{ @decreasing(n) while n > 0 {{ n -= 1; {halvings} }} }}"),
        format!("fn f(n: int in 0..100) {{ {loops} }}"),
    ] {
        assert!(refusals(&function).contains("the prover gave up"));
    }
}

#[test]
fn many_ways_that_each_add_a_constant_are_one_case() {
    let skips: String = (0..1000).map(|byte| format!("if text[0] == {} {{ i += 1; }}\n", byte % 256)).collect();
    let head = "let i = 0; @decreasing(text.len - i) while i < text.len";
    moth(&["check"], &format!("fn f(text: str) {{ {head} {{ {skips} i += 1; }} }}")).success();
    assert!(refusals(&format!("fn f(text: str) {{ {head} {{ {skips} }} }}")).contains("falls"));
}

/// The optimised program's checks, by their traps. `look_up` is recursive, so that it stays a routine of its own.
fn checks_left(domain: &str, caller: &str) -> [usize; 2] {
    let source = format!(
        "let table: [100]int;
        fn look_up(i: int {domain}, turns: int) -> int {{
            table[i] += 1;
            if turns <= 0 {{ table[99 - i] }} else {{ look_up(i / 2, turns - 1) ^ look_up(i, turns - 2) * 3 }}
        }}
        fn main() -> int {{ let n = syscall(39); let total = 0; {caller} total }}"
    );
    let text = moth(&["build", "--validate", "--emit", "opt"], &source).success();
    assert!(text.contains("Call @look_up"), "{text}");
    ["fail_index", "fail_domain"].map(|trap| text.lines().filter(|l| l.contains("Check") && l.contains(trap)).count())
}

#[test]
fn a_domain_removes_checks_and_a_caller_inside_it_pays_nothing() {
    let domain = "in 0..100";
    let unknown = "total += look_up(n, n);";
    assert!(checks_left("", unknown)[0] > 0);
    assert!(matches!(checks_left(domain, unknown), [0, 1 | 2]));
    for inside in [
        "for i in 0..100 { total += look_up(i, n); }",
        "if n >= 0 and n < 100 { total += look_up(n, n); }",
        "total += look_up(n & 63, n);",
        "for i in 0..min(n, 50) { total += look_up(i + 50, n); }",
    ] {
        assert_eq!(checks_left(domain, inside), [0, 0], "{inside}");
    }
}

fn built(scratch: &Scratch, name: &str) -> PathBuf {
    Compiler::optimised().build(format!("tests/facts/{name}.moth"), scratch.path(name)).success();
    scratch.path(name)
}

#[test]
fn the_laws_of_arithmetic_hold() {
    let scratch = Scratch::new();
    let applied = run(&mut Command::new(built(&scratch, "check_laws"))).success();
    assert!(applied.trim().parse::<u64>().unwrap() > 1_000_000);
}

const HELPERS: &str = include_str!("../facts/helpers.moth");
const ORACLE: &str = include_str!("../facts/oracle.moth");
const CLAIMS_FOR_SEED: usize = 100;

/// Blanks the lines that the prover refuses, until it accepts the rest.
fn keep_accepted(functions: &mut [&str]) {
    loop {
        let outcome = moth(&["check"], &format!("{}\n{HELPERS}", functions.join("\n")));
        if outcome.status == 0 {
            return;
        }
        assert_eq!(outcome.status, 1, "{}", outcome.stderr);
        refused_lines(&outcome.stderr).for_each(|index| functions[index] = "");
    }
}

/// Runs the twins of the chosen functions on all their inputs.
fn run_twins(lines: &[&str], is_chosen: impl Fn(usize) -> bool) -> Outcome {
    let chosen = || (0..CLAIMS_FOR_SEED).filter(|&index| is_chosen(index));
    let twins: String = chosen().map(|index| lines[2 * index + 1]).collect();
    let runs: String = chosen().map(|index| format!("run_all({index}, &g{index}, f{index});")).collect();
    Compiler::optimised().run_text(&format!("{twins}\n{HELPERS}{ORACLE}fn main() {{ {runs} }}"))
}

fn assert_accepted_claims_hold(seeds: Range<usize>) {
    let scratch = Scratch::new();
    let writer = built(&scratch, "write_claims");
    assert_none(&in_parallel(seeds, |seed| {
        let text = run(Command::new(&writer).args([seed.to_string(), CLAIMS_FOR_SEED.to_string()])).success();
        let lines: Vec<_> = text.lines().collect();
        let mut accepted: Vec<_> = lines.iter().copied().step_by(2).collect();
        keep_accepted(&mut accepted);
        assert!(accepted.iter().filter(|line| !line.is_empty()).count() >= 10, "seed {seed} proves too little");
        if seed == 0 {
            run_twins(&lines, |index| accepted[index].is_empty()).refusal(101, &["panic: function "]);
        }
        let outcome = run_twins(&lines, |index| !accepted[index].is_empty());
        (outcome.status != 0).then(|| format!("`write_claims {seed} {CLAIMS_FOR_SEED}`: {}", outcome.stderr))
    }));
}

#[test]
fn accepted_claims_hold_on_all_inputs() {
    assert_accepted_claims_hold(0..8);
}

fn assert_loops_trap_alike(seeds: Range<usize>) {
    let scratch = Scratch::new();
    let writer = built(&scratch, "write_loops");
    assert_none(&in_parallel(seeds, |seed| {
        let program = run(Command::new(&writer).arg(seed.to_string())).success();
        let [plain, optimised] = [Compiler::unoptimised(), Compiler::optimised()].map(|moth| moth.run_text(&program));
        assert!(plain.status == 0 && !plain.stdout.is_empty() && plain.stderr.contains("out of bounds"));
        let is_alike =
            (plain.status, plain.stdout, plain.stderr) == (optimised.status, optimised.stdout, optimised.stderr);
        (!is_alike).then(|| format!("`write_loops {seed}` runs differently at the two levels"))
    }));
}

#[test]
fn no_check_is_removed_that_could_fail() {
    assert_loops_trap_alike(0..4);
}

#[test]
#[ignore = "takes some minutes"]
fn many_more_generated_programs() {
    assert_accepted_claims_hold(8..508);
    assert_loops_trap_alike(4..504);
}
