//! Section 10 of the definition: past a limit comes an error that names it, and long chains have no limit.

use std::fs::File;
use std::process::Command;

use moth_tests::{Compiler, Scratch, assert_none, in_parallel, run, stages};

const LEVELS: usize = 100_000;
const TERMS: usize = 100_000;
const ITEMS: usize = 20_000;

fn main_of(body: String) -> String {
    format!("fn main() {{ {body} }}")
}

fn nested(opening: &str, middle: &str, closing: &str, levels: usize) -> String {
    format!("{}{middle}{}", opening.repeat(levels), closing.repeat(levels))
}

fn each(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn refusal(source: &str) -> String {
    let scratch = Scratch::new();
    let outcome = Compiler::moth1().build(scratch.write("main.moth", source), scratch.path("out"));
    format!("status {}: {}", outcome.status, outcome.stderr.lines().next().unwrap_or_default())
}

#[test]
fn each_limit_is_refused_by_name() {
    let nestings = [
        ("let x = ", "(", "1", ")"),
        ("let x = ", "[", "1", "]"),
        ("let x = ", "~", "1", ""),
        ("let x = ", "abs(", "1", ")"),
        ("let x = ", "fn() { ", "", "}"),
        ("let x: ", "*", "int", ""),
        ("let x: ", "[1]", "int", ""),
        ("let x: ", "List[", "int", "]"),
        ("let x: ", "fn() -> ", "int", ""),
        ("", "{", "", "}"),
        ("", "{", "", ""),
        ("", "return ", "", ""),
        ("", "if ", "true", " { true } else { true }"),
        ("", "match 1 { _ => ", "{}", "}"),
    ];
    let mut cases = Vec::from(nestings.map(|(start, opening, middle, closing)| {
        (main_of(format!("{start}{};", nested(opening, middle, closing, LEVELS))), "the limit is 256")
    }));
    let doubling = each(50, |n, next| format!("struct S{n}[T] {{ a: S{next}[*T], b: S{next}[[]T] }}"));
    cases.extend([
        ("fn f[T](x: T) { f(&x); f([x]); } fn main() { f(1); }".into(), "the limit is 64"),
        ("struct S[T] { a: S[*T], b: S[[]T] } let s: S[int]; fn main() {}".into(), "the limit is 64"),
        (doubling + "struct S50[T] {} let s: S0[int]; fn main() {}", "the limit is 250000"),
        (format!("fn f[{}]() {{}} fn main() {{}}", each(LEVELS, |n, _| format!("T{n},"))), "the limit is 256"),
        (main_of(nested("while true { defer {", "", "} if true { break; } continue; }", 100)), "the limit is 4"),
        ("let huge: [1 << 40][1 << 30]u8; fn main() {}".into(), "2 GiB"),
        ("struct S { a: [1 << 30]u8 } const A = S {}; const B = S {}; fn main() {}".into(), "2 GiB for all"),
        (each(ITEMS, |n, next| format!("const C{n} = C{};", next % ITEMS)) + "fn main() {}", "cycle"),
        (each(ITEMS, |n, next| format!("struct S{n} {{ a: S{} }}", next % ITEMS)) + "fn main() {}", "cycle"),
    ]);
    assert_none(&in_parallel(cases, |(source, limit)| {
        let refusal = refusal(&source);
        let is_named = refusal.starts_with("status 1: ") && refusal.contains(limit);
        (!is_named).then(|| format!("{source:.60}: wanted {limit:?}, got {refusal}"))
    }));
}

#[test]
fn nesting_is_allowed_up_to_its_limit() {
    let parenthesised = |levels| main_of(format!("let y = 1; let x = {};", nested("(y | y + y * ", "1", ")", levels)));
    assert_eq!(refusal(&parenthesised(255)), "status 0: ");
    assert!(refusal(&parenthesised(256)).contains("the limit is 256"));
}

#[test]
fn a_source_file_of_256_mib_is_refused() {
    let scratch = Scratch::new();
    File::create(scratch.path("main.moth")).unwrap().set_len(256 << 20).unwrap();
    let outcome = Compiler::moth1().build(scratch.path("main.moth"), scratch.path("out"));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("the limit is 256 MiB"), "{}", outcome.stderr);
}

/// Says what went wrong, unless `main.moth` prints the number at both levels.
fn fails_to_print(scratch: &Scratch, name: &str, number: usize) -> Option<String> {
    [&["build", "-O0"][..], &["build"]].into_iter().find_map(|words| {
        let compiler = Compiler { name, program: stages::moth(), words };
        let mut outcome = compiler.build(scratch.path("main.moth"), scratch.path("out"));
        if outcome.status == 0 {
            outcome = run(&mut Command::new(scratch.path("out")));
        }
        (outcome.stdout != format!("{number}\n")).then(|| format!("{name}, {words:?}: {outcome:?}"))
    })
}

#[test]
fn long_chains_and_lists_compile() {
    let printing = |setup: &str, value: String| main_of(format!("{setup} print_int({value});"));
    let counter = "struct C { n: int } fn C.up(self: C) -> C { C { n: self.n + 1 } }";
    let branches = each(ITEMS, |n, next| format!("if x == {n} {{ {next} }} else"));
    let locals = each(ITEMS, |n, next| format!("let a{next} = a{n} + 1;"));
    let arms = each(ITEMS, |n, next| format!("{n} => {next},"));
    let defers = each(ITEMS, |_, _| "defer x += 1; if x > 0 { return; }".into());
    let constants = each(ITEMS, |n, next| format!("const C{n} = C{next} + 1;")) + &format!("const C{ITEMS} = 0;");
    let types =
        each(ITEMS, |n, next| format!("struct S{n} {{ a: S{next}, b: u8 }}")) + &format!("struct S{ITEMS} {{}}");
    let cases = vec![
        ("sum", printing("let x = 1;", "0".to_owned() + &" + x".repeat(TERMS)), TERMS),
        ("loose sum", printing("let x = 0;", "1 + ".repeat(TERMS) + "x"), TERMS),
        ("and", printing("let x = true;", format!("(x{}) as int", " and x".repeat(ITEMS))), 1),
        ("else if", printing(&format!("let x = {ITEMS} - 1;"), branches + "{ 0 }"), ITEMS),
        ("locals", printing(&format!("let a0 = 0; {locals}"), format!("a{ITEMS}")), ITEMS),
        ("arms", printing("let x = 776;", format!("match x {{ {arms} _ => 0 }}")), 777),
        ("defers", main_of(format!("let x = 0; defer print_int(x); {defers}")), ITEMS),
        ("calls", printing("", format!("C {{}}{}.n", ".up()".repeat(TERMS))) + counter, TERMS),
        ("casts", printing("let x = 3;", "x".to_owned() + &" as u8 as int".repeat(ITEMS)), 3),
        ("constants", printing("", "C0".into()) + &constants, ITEMS),
        ("types", printing("", "size_of(S0)".into()) + &types, ITEMS),
    ];
    assert_none(&in_parallel(cases, |(name, source, number)| {
        let scratch = Scratch::new();
        scratch.write("main.moth", source);
        fails_to_print(&scratch, name, number)
    }));
}

#[test]
fn two_thousand_modules_compile() {
    let scratch = Scratch::new();
    for n in 0..2000 {
        let next = n + 1;
        scratch.write(format!("m{n}.moth"), format!("import \"m{next}\"; pub fn f() -> int {{ m{next}.f() + 1 }}"));
    }
    scratch.write("m2000.moth", "pub fn f() -> int { 0 }");
    scratch.write("main.moth", "import \"m0\"; fn main() { print_int(m0.f()); }");
    assert_eq!(fails_to_print(&scratch, "modules", 2000), None);
}

#[test]
fn fifty_megabytes_are_embedded() {
    let scratch = Scratch::new();
    scratch.write("ones", vec![1; 50_000_000]);
    scratch
        .write("main.moth", "fn main() { let n = 0; for one in embed(\"ones\") { n += one as int; } print_int(n); }");
    assert_eq!(fails_to_print(&scratch, "embed", 50_000_000), None);
}
