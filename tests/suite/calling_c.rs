//! The language's side of working with C: callbacks, variables, variadic calls, strings, arguments and threads.

use moth_tests::{Scratch, has_tool};

#[test]
fn moth_lives_under_a_c_main() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::with(&["tests/programs/hosted.moth", "tests/programs/hosted.c"]);
    for level in ["-O0", "--validate"] {
        let build = format!("moth build {level} --object hosted.moth; gcc -O2 -pthread hosted.c hosted.o -o 'a) b'");
        let said = scratch.shell(&format!("{build}; moth fmt --check .; GREETING=hello './a) b' first")).success();
        assert_eq!(said, "5 -9 1.5 0.5 text 1257\nfirst hello\nheld until the end\n");
    }
}

#[test]
fn c_streams_are_flushed_at_an_exit_and_at_a_trap() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::new();
    for (ending, status) in [("exit(3)", 3), ("assert(false)", 101)] {
        scratch
            .write("a.moth", format!("@extern fn puts(text: *u8) -> i32; fn main() {{ puts(\"kept\"); {ending}; }}"));
        let outcome = scratch.shell("moth run a.moth -lc");
        assert_eq!((outcome.stdout.as_str(), outcome.status), ("kept\n", status));
    }
}

#[test]
fn what_c_cannot_take_is_refused() {
    let scratch = Scratch::new();
    let declarations = "@extern fn call(back: fn(int)); @extern fn printf(format: *u8, ..); fn plain() {}";
    for (rest, complaint) in [
        ("fn main() { let k = 1; call(fn(n: int) { print_int(n + k); }); }", "only a function's name"),
        ("fn main() { let text = \"a\"; printf(\"%s\", text); }", "`str` cannot pass"),
        ("fn main() { printf(); }", "takes 1 argument"),
        ("fn main() { let _ = printf; }", "variadic"),
        ("fn main() { let _ = plain as *u8; }", "@export"),
        ("@extern fn odd(back: fn(str));", "`str` cannot pass"),
        ("@extern fn odd(.., last: int);", "`)` after `..`"),
        ("@extern let errors: int = 1;", "takes no value"),
    ] {
        scratch.write("a.moth", format!("{declarations}\n{rest}"));
        scratch.shell("moth check a.moth").refusal(1, &[complaint]);
    }
}
