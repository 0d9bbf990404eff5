//! `moth-cc` as a build calls it.

use moth_tests::{Outcome, Scratch, has_tool, stages};

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";

/// Runs a script in which `moth-cc` is on the PATH, and `hello.c` exists.
fn shell(scratch: &Scratch, script: &str) -> Outcome {
    stages::moth_cc();
    scratch.write("hello.c", HELLO);
    scratch.shell(script)
}

#[track_caller]
fn output_of(script: &str) -> String {
    shell(&Scratch::new(), script).success()
}

#[test]
fn every_way_to_a_program_gives_it() {
    let script = "moth-cc hello.c && ./a.out
        moth-cc -c hello.c && moth-cc hello.o -o from-object && ./from-object
        moth-cc -O2 -S hello.c && moth-cc hello.s -o from-text && ./from-text
        moth-cc -E hello.c >hello.i && moth-cc -no-pie hello.i -o preprocessed && ./preprocessed
        moth-cc -x c - -o piped <hello.c && ./piped
        cp hello.c 'odd name.c' && printf '\\357\\273\\277\"odd name.c\" -o listed\\r\\n' >words
        moth-cc @words && ./listed";
    assert_eq!(output_of(script), "hello\n".repeat(6));
}

#[test]
fn macros_follow_the_flags() {
    let script = "echo 'A B C __STDC_VERSION__ __OPTIMIZE__ __STDC_HOSTED__' >names.c
        moth-cc -E -P -DA -D B=two -DC=3 -UC names.c
        moth-cc -E -P -std=c99 -O2 -ffreestanding -Wp,-DA=x names.c";
    let words: Vec<_> = output_of(script).split_whitespace().map(str::to_owned).collect();
    assert_eq!(words.join(" "), "1 two C 201710L __OPTIMIZE__ 1 x B C 199901L 1 0");
}

#[test]
fn the_dialect_follows_the_flags() {
    let script = "echo 'enum e { A }; int main(void) { return ((char)-1 > 0) + 2 * sizeof(enum e); }' >d.c
        for flags in -pipe -funsigned-char -fshort-enums; do moth-cc $flags d.c; ./a.out || echo $?; done
        echo 'int shared; const int one = 1;' >a.c
        echo 'int shared; const int one; int main(void) { return shared + one - 1; }' >b.c
        moth-cc -O2 -fcommon a.c b.c && ./a.out; moth-cc a.c b.c 2>/dev/null || echo twice
        echo 'int asm, typeof, inline, restrict;' | moth-cc -ansi -fsyntax-only -";
    assert_eq!(output_of(script), "8\n9\n2\ntwice\n");
}

#[test]
fn the_preprocessor_follows_the_dialect() {
    let script = r"printf '%s\n' '#define F(...) [a, ## __VA_ARGS__]' 'F()' '#if C > 0' unsigned '#endif' >p.c
        for flags in -pipe -std=c99 -funsigned-char; do moth-cc -E -P $flags -DC=\'\\377\' p.c | xargs; done";
    assert_eq!(output_of(script), "[a]\n[a,]\n[a] unsigned\n");
}

#[test]
fn freestanding_headers_need_no_c_library() {
    let script = "mkdir empty; for name in float iso646 limits stdalign stdarg stdatomic stdbool stddef stdint; do
            echo \"#include <$name.h>\"
        done >free.c
        echo '_Static_assert(INT64_MAX == LONG_MAX && UINT8_MAX == UCHAR_MAX && sizeof(uint16_t) == 2, \"\");' >>free.c
        moth-cc -ffreestanding --sysroot empty -c free.c && echo done";
    assert_eq!(output_of(script), "done\n");
}

#[test]
fn rules_for_make_name_the_headers() {
    let script = "mkdir out; echo '#include \"a b.h\"' >main.c; echo '#include <stdio.h>' >'a b.h'
        moth-cc -MM main.c; moth-cc -MMD -MP -c main.c -o out/x.o; cat out/x.d
        moth-cc -M -MT goal main.c | grep -c '^goal:\\|/stdio.h'";
    assert_eq!(output_of(script), "main.o: main.c \\\n a\\ b.h\nout/x.o: main.c \\\n a\\ b.h\na\\ b.h:\n2\n");
}

#[test]
fn a_flag_that_would_change_the_meaning_is_refused() {
    let scratch = Scratch::new();
    for flag in ["-m32", "-ftrapv", "-fsanitize=address", "-fopenmp", "-fshort-wchar", "-std=c2x", "-fmade-up"] {
        shell(&scratch, &format!("moth-cc {flag} hello.c")).refusal(1, &[flag, "not supported"]);
    }
    assert!(!scratch.path("a.out").exists());
    let tuning = "-Wall -Wmade-up -pedantic -march=native -fno-strict-aliasing -fomit-frame-pointer --param a=1";
    assert_eq!(shell(&scratch, &format!("moth-cc {tuning} hello.c && ./a.out")).success(), "hello\n");
}

#[test]
fn warnings_are_errors_only_on_request() {
    let scratch = Scratch::new();
    scratch.write("w.c", "int f(void) { return g(); }\n");
    shell(&scratch, "moth-cc -c w.c").refusal(0, &["w.c:1:22: warning: implicit declaration of function `g`"]);
    for flags in ["-w -Werror", "-Werror -Wno-implicit-function-declaration"] {
        let outcome = shell(&scratch, &format!("moth-cc -c {flags} w.c"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    }
    for flags in ["-Werror", "-Werror=implicit-function-declaration"] {
        shell(&scratch, &format!("moth-cc -c {flags} w.c")).refusal(1, &["error: implicit declaration"]);
    }
}

#[test]
fn no_input_is_written_over() {
    let scratch = Scratch::new();
    for flags in ["", "-c", "-E", "-S"] {
        shell(&scratch, &format!("moth-cc {flags} hello.c -o ./hello.c")).refusal(1, &["is the input"]);
        assert_eq!(scratch.read_text("hello.c"), HELLO);
    }
    shell(&scratch, "moth-cc absent.c").refusal(1, &["absent.c"]);
    shell(&scratch, "moth-cc").refusal(1, &["no input"]);
}

#[test]
fn output_holds_no_path_or_time() {
    let script = "echo 'const char *when = __DATE__ __TIME__, *where = __FILE__;' >>hello.c
        mkdir a b; for name in a b; do cp hello.c $name; (cd $name; moth-cc -g -O2 hello.c); done
        cmp a/a.out b/a.out; grep -c \"$PWD\" a/a.out || true
        moth-cc -g -ffile-prefix-map=\"$PWD\"=. \"$PWD/hello.c\"; grep -c \"$PWD\" a.out || true
        echo __DATE__ | SOURCE_DATE_EPOCH=1000000000 moth-cc -E -P -";
    assert_eq!(output_of(script).trim_end(), "0\n0\n\"Sep  9 2001\"");
}

#[test]
fn gdb_shows_frames_and_variables() {
    if !has_tool("gdb") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write(
        "shapes.c",
        "typedef struct { unsigned sides : 3; enum { RED, BLUE } colour; const char *name; } Shape;
        static double scale = 1.5;
        int area(Shape *shape, int size) {
            int grid[2] = {size, 2 * size};
            return grid[1] * shape->sides * scale;
        }
        int main(void) { Shape square = {4, BLUE, 0}; return area(&square, 7) != 84; }",
    );
    let commands = "-ex 'break 5' -ex run -ex bt -ex 'p *shape' -ex 'p grid' -ex 'p scale' -ex 'whatis shape'";
    let said = shell(&scratch, &format!("moth-cc -g shapes.c && gdb -nx -batch {commands} a.out")).success();
    for wanted in ["size=7", "shapes.c:7", "{sides = 4, colour = BLUE, name = 0x0}", "{7, 14}", "= 1.5", "Shape *"] {
        assert!(said.contains(wanted), "{wanted} is not in {said}");
    }
}

#[test]
fn line_markers_call_our_own_headers_built_in() {
    assert!(output_of("echo '#include <stddef.h>' | moth-cc -E -").contains("\"<built-in>/stddef.h\""));
}
