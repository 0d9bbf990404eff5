//! The preprocessor: macros, includes, line markers, files as they are saved, and its limits.

use insta::assert_snapshot;
use moth_tests::{Outcome, Scratch, stages};

use super::diagnostics::assert_refused;

fn shell(files: &[(&str, &[u8])], script: &str) -> Outcome {
    stages::moth_cc();
    let scratch = Scratch::new();
    for (name, contents) in files {
        scratch.write(name, contents);
    }
    scratch.shell(script)
}

#[test]
fn macros_give_what_their_comments_say() {
    let source = include_str!("../../preprocessor/macros.c");
    let wanted: Vec<&str> = source.lines().filter_map(|line| Some(line.split_once("// gives: ")?.1)).collect();
    let text = shell(&[("main.c", source.as_bytes())], "moth-cc -E -P main.c").success();
    assert_eq!(text.lines().map(str::trim).collect::<Vec<_>>(), wanted);
}

const HEADERS: &[(&str, &[u8])] = &[
    ("main.c", b"/* One,\n two */\n#include <same.h>\n#define NAME \"once.h\"\n#include NAME\n#include \"first/../once.h\"\nint line = __LINE__;\n"),
    ("first/same.h", b"#ifndef SAME\n#define SAME\nint first;\n#include_next <same.h>\n#include <same.h>\n#endif\n"),
    ("second/same.h", b"\n\nint second = __INCLUDE_LEVEL__ MISTAKE;\n"),
    ("once.h", b"#pragma once\nint once = 1;\n"),
];

#[test]
fn line_markers_follow_the_includes() {
    let script = "moth-cc -E -Ifirst -isystem second -DMISTAKE= main.c | tee main.i | sed -n '/same.h/,$p'
        moth-cc -c main.i";
    assert_snapshot!(shell(HEADERS, script).success());
}

#[test]
fn an_error_shows_the_macros_and_includes_that_led_to_it() {
    let script = "printf '#define INNER(x) x / ;\\n#define MISTAKE INNER(+ 1)\\n' >macros.h
        moth-cc -c -Ifirst -Isecond -include macros.h main.c";
    assert_snapshot!(shell(HEADERS, script).stderr);
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let clean = b"#define TWO \\\n 2 // caf\xE9 \\\n more\nchar *s = \"caf\xE9\\\n!\"; int n = TWO, line = __LINE__;\n#if 1\n#endif\n";
    let crlf = clean.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let marked = [b"\xEF\xBB\xBF", &crlf[..crlf.len() - 2]].concat();
    let files: &[(&str, &[u8])] = &[("clean.c", clean), ("crlf.c", &crlf), ("marked.c", &marked)];
    let text = shell(files, "for name in clean crlf marked; do moth-cc -E -P $name.c | tr '\\351' E; done").success();
    assert_eq!(text, "char *s = \"cafE!\"; int n = 2, line = 5;\n".repeat(3));
    shell(&[("wide.c", b"\xFF\xFEi\0n\0t\0")], "moth-cc -c wide.c").refusal(1, &["UTF-16"]);
}

#[test]
fn a_wrong_directive_is_an_error() {
    assert_refused(&[
        ("#incude <stdio.h>", "no directive `#incude`"),
        ("#include <absent.h>", "cannot find the header `absent.h`"),
        ("#if 1\n", "has no `#endif`"),
        ("#if 1\n#else\n#elif 1\n#endif", "comes after `#else`"),
        ("#if 1 % 0\n#endif", "division by zero"),
        ("#if F(1)\n#endif", "`F` is not defined"),
        ("#define F(a, a)", "two parameters"),
        ("#define F(a) #b", "needs a parameter"),
        ("#define F(a) a ##", "needs a token after it"),
        ("#define F(a, b) a ## b\nF(+, -)", "make no token"),
        ("#define F(a)\nF(1, 2)", "takes 1 argument, but is given 2"),
        ("#define F(a)\nF(1", "no closing `)`"),
        ("int x; /* open", "never closed"),
        ("#error no  \"way\"", "#error no \"way\""),
    ]);
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let nested = |depth: usize| format!("{}a{}", "F(".repeat(depth), ")".repeat(depth));
    assert_refused(&[
        ("#include __FILE__\n#include __FILE__", "the limit is 200"),
        (&format!("#if {}1\n#endif", "(".repeat(1000)), "the limit is 256"),
        (&format!("#define F(x) x\n{}", nested(1100)), "the limit is 1024"),
        (&format!("#define F(x) x x\n{}", nested(60)), "grow too large"),
        (&format!("#define JOIN(x) x ## x\n#define F(x) JOIN(x)\n{}", nested(60)), "grow too large"),
    ]);
}
