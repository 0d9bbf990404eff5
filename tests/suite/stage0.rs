//! `moth0` as a command: its arguments, its output file, and what it says about bad input.

use std::fs;
use std::process::Command;

use moth_tests::{Compiler, Outcome, Scratch, cases, in_parallel, run, stages};

const HELLO: &str = "fn main() { print_str(\"hello\"); }";

fn moth0(scratch: &Scratch, arguments: &[&str]) -> Outcome {
    run(Command::new(stages::moth0()).current_dir(scratch.folder()).args(arguments))
}

fn refusal(source: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new();
    scratch.write("main.moth", source);
    let old = scratch.write("out", "old");
    let outcome = moth0(&scratch, &["main.moth", "-o", "out"]);
    assert_eq!(outcome.status, 1, "{}", outcome.stderr);
    assert_eq!(fs::read_to_string(old).unwrap(), "old");
    outcome.stderr
}

#[test]
fn it_carries_the_standard_library() {
    let scratch = Scratch::new();
    let source = scratch.write("a folder/no extension", HELLO);
    moth0(&scratch, &["-o", "out", "a folder/no extension"]).success();
    assert_eq!(run(&mut Command::new(scratch.path("out"))).success(), "hello\n");
    assert!(fs::read(scratch.path("out")).unwrap() == Compiler::moth0().bytes_of(source));
}

#[test]
fn it_has_help_and_a_version() {
    let scratch = Scratch::new();
    assert!(moth0(&scratch, &["--help"]).success().starts_with("usage: moth0 FILE -o OUT"));
    assert_eq!(moth0(&scratch, &["--version"]).success(), format!("moth0 {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_wrong_call_names_its_cause() {
    let scratch = Scratch::new();
    let source = scratch.write("main.moth", HELLO);
    for (call, cause) in [
        ("", "no source file"),
        ("main.moth", "no output file"),
        ("main.moth -o", "-o needs a value"),
        ("main.moth -o out --fast", "unknown option --fast"),
        ("main.moth other.moth -o out", "FILE is given twice"),
        ("absent.moth -o out", "cannot read absent.moth"),
        (". -o out", "cannot read ."),
        ("main.moth -o out --std absent", "cannot read absent/prelude.moth"),
        ("main.moth -o absent/out", "cannot write absent/out"),
        ("main.moth -o .", "cannot write ."),
        ("main.moth -o ./main.moth", "one of the program's sources"),
    ] {
        let outcome = moth0(&scratch, &call.split_whitespace().collect::<Vec<_>>());
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{call}: {outcome:?}");
    }
    assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(source).unwrap(), HELLO);
}

#[test]
fn an_error_marks_its_place() {
    let shown =
        "main.moth:2:22: error: expected `u8`, found `str`\n\tlet a: [2]u8 = [1 , \"é\"];\n\t                    ^\n";
    assert_eq!(refusal("\u{feff}fn main() {\r\n\tlet a: [2]u8 = [1 , \"é\"];\r\n}"), shown);
}

#[test]
fn an_error_in_a_generic_names_its_use() {
    let message = refusal("fn double[T](x: T) -> T { x + x }\nfn main() { double(true); }");
    assert!(message.starts_with("main.moth:1:29: error: expected an integer, found `bool`"), "{message}");
    assert!(message.ends_with("main.moth:2:13: note: `double[bool]` is used here\n"), "{message}");
    assert!(refusal("fn main() {\n    min(true, false);\n}").starts_with("main.moth:2:5: error: "));
}

#[test]
fn a_file_that_is_no_program_names_the_cause() {
    assert!(refusal("").contains("no `fn main()`"));
    assert!(refusal(b"\xFF\xFEf\0n\0").contains("UTF-16"));
    assert!(refusal(b"// caf\xE9\n").starts_with("main.moth:1:7: error: this byte is not UTF-8"));
    assert!(refusal("fn main() {}\0").contains("a binary file"));
    assert!(refusal("fn main() {} // hidden\rfn other() {}").contains("U+000D"));
}

#[test]
fn it_refuses_what_is_outside_core() {
    for body in ["let x = 1.5;", "let x: f64;", "defer exit(1);", "let f = fn() {};", "for i in 0..4 by 2 {}", "f()?;"]
    {
        assert!(refusal(format!("fn main() {{ {body} }}")).contains("outside Core"), "{body}");
    }
    assert!(refusal("fn f(n: int in 0..3) {}").contains("outside Core"));
    assert!(refusal("@extern fn f();").contains("outside Core"));
    assert!(refusal("fn main() { println(\"{:8}\", 1); }").contains("in Core"));
}

#[test]
fn depth_meets_a_limit_and_not_the_end_of_the_stack() {
    let mut programs = Vec::new();
    for piece in ["(", "[", "{", "-", "not ", "if ", "return ", "f("] {
        programs.push(format!("fn main() {{ let x = {}", piece.repeat(1000)));
    }
    for piece in ["*", "[]", "fn() -> ", "List["] {
        programs.push(format!("let x: {}", piece.repeat(1000)));
    }
    for link in [" + x", " as int", ".hash()"] {
        programs.push(format!("fn main() {{ let x = 1; let y = x{}; }}", link.repeat(20_000)));
    }
    programs.push((0..20_000).map(|n| format!("const C{n} = C{};\n", n + 1)).collect());
    programs.push((0..20_000).map(|n| format!("struct S{n} {{ next: S{} }}\n", n + 1)).collect());
    programs.push("fn f[T](x: T) { f(&x); f([x]); }\nfn main() { f(1); }".into());
    programs.push("fn f[T](x: T) { let g: fn(T, T, T); f(g); }\nfn main() { f(1); }".into());
    programs.push("struct S[T] { next: *S[*T] }\nfn main() { let s: S[int]; }".into());
    programs.push("fn main() { let a: [1 << 30]u8; let b: [1 << 30]u8; }".into());
    programs.push("let a: [1 << 30]u8;\nlet b: [1 << 30]u8;\nfn main() { a[0] = b[0]; }".into());
    for program in programs {
        assert!(refusal(&program).contains("the limit is"), "{program:.60}");
    }
}

#[test]
fn a_long_chain_below_the_limit_compiles() {
    let program = format!("fn main() {{ let x = 1; print_int(x{}); }}", " + x".repeat(4900));
    assert_eq!(Compiler::moth0().run_text(&program).success(), "4901\n");
}

#[test]
fn a_damaged_program_never_crashes_it() {
    let crashes = in_parallel((0..).zip(cases::roots("core")), |(seed, case)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = fs::read_to_string(moth_tests::root().join(case)).unwrap();
        let code: Vec<_> = text.lines().map(|line| line.split("//").next().unwrap()).collect();
        let mut words: Vec<_> =
            code.iter().flat_map(|line| line.split_inclusive(|c: char| !c.is_alphanumeric())).collect();
        let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
        words[to] = words[from];
        let scratch = Scratch::new();
        let outcome = Compiler::moth0().build(scratch.write("main.moth", words.concat()), scratch.path("out"));
        (!matches!(outcome.status, 0 | 1)).then(|| format!("{}\n{}", words.concat(), outcome.stderr))
    });
    moth_tests::assert_none(&crashes);
}
