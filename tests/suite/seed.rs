//! The seed's four rungs, each through its own language. `verify/src/seed` tests the comments in the hex.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use moth_tests::differential::compare;
use moth_tests::generator::{Dialect, program};
use moth_tests::{Compiler, Outcome, Scratch, assert_none, cases, in_parallel, root, run};

fn rung(name: &str) -> PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("seed");
        run(Command::new("sh").arg(root().join("seed/build.sh")).arg(&folder)).success();
        folder
    });
    folder.join(name)
}

fn seedc() -> Compiler<'static> {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    Compiler { name: "seedc", program: PROGRAM.get_or_init(|| rung("seedc")), words: &[] }
}

/// What a hex rung makes of a text, and the bytes that it writes.
fn translate(name: &str, text: &str) -> (Outcome, Vec<u8>) {
    let scratch = Scratch::new();
    scratch.write("in", text);
    let outcome =
        run(Command::new("sh").args(["-c", r#""$0" <in >out"#]).arg(rung(name)).current_dir(scratch.folder()));
    (outcome, fs::read(scratch.path("out")).unwrap())
}

/// Compiles a Word program and, if that works, runs it.
fn run_word(text: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("main.word", text);
    let script = r#""$0" main.word >program && chmod +x program && exec ./program one two"#;
    run(Command::new("sh").args(["-c", script]).arg(rung("wordc")).current_dir(scratch.folder()))
}

#[test]
fn the_ladder_is_small() {
    assert!(fs::metadata(rung("hex0")).unwrap().len() <= 200);
    let count = run(Command::new("sh").args(["-c", "cat seed/*.* seed/seedc/* | wc -l"]).current_dir(root()));
    assert!(count.success().trim().parse::<u32>().unwrap() <= 7000);
}

#[test]
fn the_manual_gives_each_rung_its_size() {
    let manual = fs::read_to_string(root().join("docs/bootstrap.md")).unwrap().replace(',', "");
    for name in ["hex0", "hex1", "wordc", "seedc"] {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
        let count = format!("cat seed/{} | wc -l", row.split('`').nth(3).unwrap());
        let lines = run(Command::new("sh").args(["-c", &count]).current_dir(root())).success();
        let sizes = format!("| {} | {} |", lines.trim(), fs::metadata(rung(name)).unwrap().len());
        assert!(row.contains(&sizes), "{row} should have {sizes}");
    }
}

#[test]
fn no_segment_is_writable_and_executable() {
    for name in ["hex0", "hex1", "wordc", "seedc"] {
        let file = fs::read(rung(name)).unwrap();
        let permissions: Vec<_> = (0..usize::from(file[56])).map(|index| file[64 + 56 * index + 4]).collect();
        assert!(permissions == [5] || permissions == [5, 6], "{name}: {permissions:?}");
    }
}

#[test]
fn both_hex_rungs_read_hex_and_refuse_the_rest() {
    for name in ["hex0", "hex1"] {
        let (outcome, bytes) = translate(name, "00 9F\tA0 # 11 zz\r\n\r\nFF # no last newline");
        assert_eq!((outcome.status, bytes), (0, vec![0x00, 0x9F, 0xA0, 0xFF]), "{name}");
        for wrong in ["0G", "ff", "1/", "@0"] {
            assert_ne!(translate(name, wrong).0.status, 0, "{name}: {wrong}");
        }
    }
}

#[test]
fn hex1_resolves_labels_in_both_directions() {
    let (outcome, bytes) = translate("hex1", ":a %ab \"#x\" :ab &ab %a");
    assert_eq!(outcome.status, 0);
    assert_eq!(bytes, [2, 0, 0, 0, b'#', b'x', 6, 0, 0x40, 0, 0xF2, 0xFF, 0xFF, 0xFF]);
}

#[test]
fn hex1_shows_what_it_refuses() {
    for (text, shown) in [("90 %lost # why\n90\n", "%lost # why\n"), (":a 90\n:a\n", ":a\n"), ("\"open\n", "\"open\n")]
    {
        let (outcome, bytes) = translate("hex1", text);
        assert_eq!((outcome.status, outcome.stderr.as_str(), bytes.len()), (1, shown, 0));
    }
}

#[test]
fn wordc_compiles_each_construct() {
    let program = r#"
        fn main(stack) {
            let pair = buffer + Pair;
            pair.right = SECOND * LIMIT + 7 % 4;
            while total < 3 { total += 1; }
            if buffer[3] != 35 or total != 3 or stack[0] != 3 { return 1; }
            if not (-7 / 2 == -3 and 1 << 40 >> 38 == 4 and 6 & 3 | 8 ^ 1 == 11) { return 2; }
            if (0 or 5) != 5 or 0 and crash() or '\n' != 10 or '=' != 61 { return 3; }
            syscall(1, 1, "a \"b\"\n", 6);
            if 0 { return 4; } else if apply(subtract) == 7 { return 42; } else { return 5; }
        }
        fn crash() { return 0[0]; }
        fn apply(function) { return function(10, 3); }
        fn subtract(a, b) { return a - b; }
        const LIMIT = 0x10;
        enum { FIRST, SECOND }
        record Pair { left, right }
        let total;
        let buffer[32];
    "#;
    assert_eq!(run_word(program), Outcome { status: 42, stdout: "a \"b\"\n".into(), stderr: String::new() });
}

#[test]
fn wordc_says_where_it_stops() {
    let many_locals: String = (0..17).map(|index| format!("let a{index} = 0; ")).collect();
    for (body, message) in [
        ("return lost;", "undeclared name, at `lost`"),
        ("return stack.lost;", "undeclared name, at `lost`"),
        ("main(1, 2);", "wrong call, at `;`"),
        ("let stack = 1;", "declared twice, at `;`"),
        ("1 = 2;", "unexpected text, at `=`"),
        ("return 4294967296;", "past a limit, at `4294967296`"),
        (&many_locals, "past a limit, at `;`"),
    ] {
        let outcome = run_word(&format!("fn main(stack) {{\n{body}\n}}"));
        assert_eq!((outcome.status, outcome.stderr), (1, format!("main.word:2: error: {message}\n")));
    }
}

#[test]
fn seedc_passes_the_core_cases() {
    cases::assert_pass(seedc(), "core");
}

#[test]
fn seedc_agrees_with_moth1_on_generated_programs() {
    assert_none(&in_parallel(0..100, |seed| {
        let finding = compare(&program(seed, Dialect::Core), &[Compiler::moth1(), seedc()]).err()?;
        Some(format!("seed {seed}: {}", finding.account))
    }));
}

#[test]
fn both_roots_place_a_trap_where_moth1_does() {
    for statement in ["(s.f)();", "s.all[1]();", "(*&s.f)();", "for x in s.p {}", "for x in (s.p) as *[]u8 {}"] {
        let text = format!("struct S {{ f: fn(), all: [2]fn(), p: *[2]int }}\nfn main() {{ let s: S; {statement} }}");
        let outcome = compare(&text, &[Compiler::moth1(), Compiler::moth0(), seedc()]);
        let outcome = outcome.unwrap_or_else(|finding| panic!("{statement} {}", finding.account));
        assert!(outcome.stderr.contains("nil dereference"), "{statement}");
    }
}

#[test]
fn seedc_knows_a_file_by_every_way_to_it() {
    let scratch = Scratch::new();
    scratch.write("here/count.moth", "pub let total: int;");
    let text = r#"import "count"; import "../here/count" as same; fn main() -> int { count.total = 7; same.total }"#;
    let source = scratch.write("here/main.moth", text);
    let build = |output| {
        let mut command = Command::new(seedc().program);
        command.args(["main.moth", "-o", output, "--std"]).arg(root().join("std"));
        run(command.current_dir(scratch.path("here")))
    };
    build("out").success();
    assert_eq!(run(&mut Command::new(scratch.path("here/out"))).status, 7);
    assert_eq!(build("../here/main.moth").status, 2);
    assert_eq!(fs::read_to_string(source).unwrap(), text);
}

#[test]
fn seedc_stops_at_what_it_does_not_understand() {
    let deep = format!("let x = {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    let long = format!("let x = 1{};", " + 1".repeat(100_000));
    for (body, message) in [
        ("let x = 1.5;", "expected a name"),
        ("defer exit(1);", "expected an expression"),
        (r#"println("{:8}", 1);"#, "Core has no such placeholder"),
        ("// shown\rexit(1);", "this character has no meaning here"),
        ("let x: u8 = 256;", "this number does not fit its type"),
        ("let x: int = true;", "this value has the wrong type"),
        ("lost();", "unknown name lost"),
        ("const K = 1 / 0; exit(K);", "this constant would trap"),
        ("const K = format(\"\"); free(K);", "this is not a constant"),
        ("let x: [1 << 30]int;", "this type is too large"),
        (&deep, "this nests too deeply for seedc"),
        (&long, "this nests too deeply for seedc"),
    ] {
        let scratch = Scratch::new();
        let outcome =
            seedc().build(scratch.write("main.moth", format!("fn main() {{\n{body}\n}}")), scratch.path("out"));
        assert_eq!(outcome.status, 1, "{message}");
        assert!(outcome.stderr.contains("main.moth:2:"), "{}", outcome.stderr);
        assert!(outcome.stderr.ends_with(&format!(": error: {message}\n")), "{}", outcome.stderr);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn seedc_stops_at_a_full_table() {
    for (program, message) in [
        ("let a = [B, B, B]; const B = Big {}; struct Big { x: [1 << 20]int } fn main() { a[0].x[0] = 1; }", "large"),
        ("struct Big { x: [1 << 27]int } const B = Big {}; fn main() { exit(B.x[0]); }", "memory is full"),
        ("fn f[T](x: T) { f(&x); } fn main() { f(1); }", "too many instances"),
    ] {
        let scratch = Scratch::new();
        let outcome = seedc().build(scratch.write("main.moth", program), scratch.path("out"));
        assert_eq!(outcome.status, 1, "{message}");
        assert!(outcome.stderr.contains("main.moth:1:") && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
