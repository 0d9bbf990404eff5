//! Objects, archives, bases and the map.

use std::path::Path;

use moth_tests::{LEVELS, Scratch, has_tool};

const NOT_DYNAMIC: &str = "There is no dynamic section in this file.";
const FREESTANDING: &str = "-O2 -ffreestanding -fno-stack-protector -c";

fn library_example() -> Scratch {
    let scratch = Scratch::with(&["examples/library/main.moth", "examples/library/routines.moth"]);
    scratch.shell("moth build routines.moth --object").success();
    scratch
}

/// The lines of one routine in a map or a listing.
fn paragraph<'a>(text: &'a str, heading: &str) -> &'a str {
    let has_heading = |part: &&str| part.lines().next().is_some_and(|line| line.contains(heading));
    text.split("\n\n").find(has_heading).unwrap_or_else(|| panic!("no {heading} in\n{text}"))
}

#[test]
fn a_library_works_at_any_base() {
    let scratch = library_example();
    for level in LEVELS {
        for base in ["0x10000", "4194304", "0x500000000", "0x7e0000000000"] {
            let script = format!("moth build {level} main.moth routines.o --base {base}; ./main");
            assert_eq!(scratch.shell(&script).success(), "16\n48\n");
        }
    }
}

#[test]
fn addresses_move_with_the_base_and_literals_do_not() {
    let scratch = library_example();
    let show = |phase, base| scratch.shell(&format!("moth build main.moth routines.o --base {base} --emit {phase}"));
    for (base, start) in [("0x400000", "400"), ("0x500000000", "500000")] {
        let map = show("map", base).success();
        let combine = paragraph(&map, " combine ");
        assert!(combine.starts_with(&format!("0x{start}")), "{combine}");
        assert!(combine.contains("needed by main\n    no relocations"), "{combine}");
        let address = combine.split(' ').next().unwrap();
        assert!(paragraph(&map, " main ").contains(&format!(" to {address} combine")), "{map}");
        assert!(paragraph(&show("asm", base).success(), "combine:").contains("+ 4]"));
    }
}

#[test]
fn a_program_with_objects_can_be_explained() {
    let page = library_example().shell("moth explain main.moth routines.o -o page.html; cat page.html").success();
    assert!(page.contains("&lt;combine&gt;"));
}

#[test]
fn a_wrong_base_is_refused() {
    let scratch = library_example();
    for (base, cause) in [("0x400001", "aligned"), ("0", "not from"), ("0xffff00000000", "not from"), ("x", "number")] {
        scratch.shell(&format!("moth build main.moth routines.o --base {base}")).refusal(2, &[cause]);
    }
}

#[test]
fn link_errors_name_the_routine_and_both_sides() {
    let scratch = library_example();
    scratch.shell("moth build main.moth").refusal(1, &["main.moth:4:", "defines `combine`"]);
    let twice = "cp routines.o again.o; moth build main.moth routines.o again.o";
    scratch.shell(twice).refusal(1, &["`combine` is defined twice", "routines.o", "again.o"]);
    for (parameters, arguments) in [("x: int", "1"), ("x: int, y: i32", "1, 2")] {
        let text = format!("@extern fn combine({parameters}) -> int;\nfn main() {{ combine({arguments}); }}");
        scratch.write("wrong.moth", text);
        let words = ["`combine` has two signatures", "wrong.moth:1:", "routines.o", "fn(int, int) -> int"];
        scratch.shell("moth build wrong.moth routines.o").refusal(1, &words);
    }
    scratch.write("needy.moth", "@extern fn absent();\n@export fn scale(t: int, by: int) -> int { absent(); t * by }");
    scratch.write("half.moth", "@export fn combine(x: int, y: int) -> int { x + y }");
    let needy = "moth build needy.moth --object; moth build half.moth --object; moth build main.moth needy.o half.o";
    scratch.shell(needy).refusal(1, &["`absent`", "needy.o"]);
    scratch.shell("echo text > notes.o; moth build main.moth notes.o").refusal(1, &["notes.o", "neither"]);
    scratch.shell("moth build main.moth missing.o").refusal(2, &["missing.o"]);
    assert!(!scratch.path("main").exists() && !scratch.path("wrong").exists());
}

#[test]
fn only_needed_members_and_routines_are_taken() {
    if !has_tool("ar") {
        return;
    }
    let scratch = Scratch::with(&["examples/library/main.moth"]);
    let first = "@extern fn four() -> int;\n@export fn combine(x: int, y: int) -> int { x + y + four() }
        @export fn scale(t: int, factor: int) -> int { t * factor }\n@export fn spare() {}";
    scratch.write("a_member_with_a_long_name.moth", first);
    scratch.write("four.moth", "@export fn four() -> int { 4 }");
    scratch.write("clash.moth", "@export fn scale(t: int) {}\n@export fn unneeded() {}");
    let script = "for file in a_*.moth four.moth clash.moth; do moth build $file --object; done
        ar rc early.a four.o; ar rc late.a a_*.o clash.o main.moth
        moth run main.moth early.a late.a; moth build main.moth early.a late.a --emit map";
    let output = scratch.shell(script).success();
    assert!(output.starts_with("16\n48\n") && !output.contains("spare") && !output.contains("unneeded"), "{output}");
    scratch.shell("moth build main.moth late.a").refusal(1, &["`four`", "late.a(a_member_with_a_long_name.o)"]);
}

fn calls_go_both_ways(compiler: &str) {
    if !has_tool(compiler) {
        return;
    }
    let scratch = Scratch::with(&["tests/programs/border.moth", "tests/programs/border.c"]);
    for flags in ["-fPIC", "-fPIE -fcommon -g", "-fno-pic", "-fPIC -fno-plt -ffunction-sections -O0"] {
        scratch.shell(&format!("{compiler} {FREESTANDING} {flags} border.c")).success();
        for level in LEVELS {
            assert_eq!(scratch.shell(&format!("moth run {level} border.moth border.o")).success(), "0 0\n", "{flags}");
        }
        let high = scratch.shell("moth run border.moth border.o --base 0x200000000");
        match flags {
            "-fno-pic" => high.refusal(1, &["-fPIC"]),
            _ => assert_eq!(high.success(), "0 0\n"),
        }
    }
    for level in LEVELS {
        for flags in ["-pie -fPIE", "-no-pie"] {
            let script = format!(
                "moth build {level} -g --object border.moth -o moth.o
                {compiler} -O2 {flags} -Wl,--fatal-warnings -DHOSTED border.c moth.o -o hosted; ./hosted"
            );
            assert_eq!(scratch.shell(&script).success(), "0 0\n");
        }
    }
}

#[test]
fn moth_and_gcc_call_each_other() {
    calls_go_both_ways("gcc");
}

#[test]
fn moth_and_clang_call_each_other() {
    calls_go_both_ways("clang");
}

#[test]
fn the_routines_that_c_compilers_count_on_are_supplied() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::new();
    let calls = r#"#include <string.h>
        int edit(char *text) {
            int wrong = memset(text, '-', 12) != text;
            wrong += memcpy(text + 1, "abcdef", 6) != text + 1;
            wrong += memmove(text + 3, text + 1, 6) != text + 3;
            wrong += memmove(text, text + 1, 4) != text;
            wrong += memcmp("a", "b", 0) != 0 || memcmp("abc", "abd", 2) != 0;
            return wrong + (memcmp("abc", "abd", 3) >= 0) + (memcmp("\377", "a", 1) <= 0);
        }"#;
    scratch.write("calls.c", calls);
    scratch.write(
        "main.moth",
        "@extern fn edit(text: *u8) -> i32;
        fn main() { let text = make([]u8, 12); println(\"{} {}\", edit(text.ptr), text as str); }",
    );
    let script = format!("gcc {FREESTANDING} calls.c; moth run main.moth calls.o");
    assert_eq!(scratch.shell(&script).success(), "0 ababbcdef---\n");
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = library_example();
    for (flags, source, name) in [
        ("-flto", "int counter = 1;", "-flto"),
        ("", r#"__asm__(".section .init, \"ax\"; .reloc ., R_X86_64_COPY, combine; .quad 0");"#, "R_X86_64_COPY"),
        ("", r#"__asm__(".section .init, \"ax\"; .word combine");"#, "R_X86_64_16"),
    ] {
        scratch.write("odd.c", source);
        let script = format!("gcc {FREESTANDING} {flags} odd.c; moth build main.moth routines.o odd.o");
        scratch.shell(&script).refusal(1, &["odd.o", name]);
    }
}

#[test]
fn signatures_are_versioned_text() {
    let scratch = library_example();
    let object = scratch.read("routines.o");
    let section = b"moth signatures 1\ncombine fn(int, int) -> int\nscale fn(int, int) -> int\n";
    let start = object.windows(section.len()).position(|window| window == section).expect("version 1 is written");
    let mut newer = object;
    newer[start + "moth signatures ".len()] = b'2';
    scratch.write("newer.o", newer);
    scratch.shell("moth build main.moth newer.o").refusal(1, &["version 2"]);
}

#[test]
fn a_program_with_no_c_library_starts_its_objects_itself() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::with(&["tests/programs/startup.c"]);
    scratch.write("main.moth", "@extern fn check() -> i32; fn main() { println(\"{}\", check()); }");
    for (flags, library) in [("-fPIC", ""), ("-fno-pic", ""), ("-fPIC", "-lc")] {
        let script =
            format!("gcc -O1 -fstack-protector-all {flags} -c startup.c; moth run main.moth startup.o {library}");
        assert_eq!(scratch.shell(&script).success(), "123456\nend\n");
    }
    assert_eq!(scratch.shell("moth build main.moth startup.o; readelf -d main").success().trim(), NOT_DYNAMIC);
    scratch.write("hosted.c", "int puts(const char *); int check(void) { return puts(\"\"); }");
    scratch.shell("gcc -c hosted.c; moth run main.moth hosted.o").refusal(1, &["`puts`", "hosted.o", "add -lc"]);
}

#[test]
fn the_example_calls_sqlite_and_zlib() {
    if !Path::new("/usr/include/sqlite3.h").exists() || !Path::new("/usr/include/zlib.h").exists() {
        eprintln!("skipped: the development files of SQLite and zlib are not installed");
        return;
    }
    let scratch = Scratch::with(&["examples/c_libraries/main.moth"]);
    for script in [
        "moth run main.moth -lz -lsqlite3 -- a \"it's\" a",
        "moth build -O0 -g main.moth -l:libz.a -l sqlite3; ./main a \"it's\" a",
    ] {
        assert_eq!(scratch.shell(script).success(), "2 e8b7be43 a\n1 275b35fa it's\n2 different words\n");
    }
}

#[test]
fn run_and_test_find_a_library_where_it_was_named() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("own/five.c", "int five(void) { return 5; }");
    let source =
        "@extern fn five() -> i32; fn main() { print_int(five() as int); } test \"five\" { assert(five() == 5); }";
    scratch.write("main.moth", source);
    let script = "gcc -shared -fPIC own/five.c -o own/libfive.so
        moth run main.moth -Lown -lfive; moth run main.moth own/libfive.so; moth test main.moth -L own -l five
        moth build main.moth -Lown -lfive; LD_LIBRARY_PATH=own ./main";
    assert_eq!(scratch.shell(script).success(), "5\n5\nok     main.moth: five\n1 passed, 0 failed\n5\n");
    scratch.shell("moth build main.moth -lfive").refusal(1, &["cannot find -lfive", "libfive.so"]);
    scratch.shell("moth build main.moth -Lown -lfive -o own/libfive.so").refusal(2, &["is the input"]);
}

#[test]
fn backtrace_sees_through_moth_frames() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::new();
    let source = "@extern fn backtrace(frames: *int, room: i32) -> i32;
        let frames: [64]int;
        let down: fn(int) -> int = descend;
        fn descend(depth: int) -> int {
            let count = if depth == 0 { backtrace(&frames[0], 64) as int } else { down(depth - 1) };
            frames[depth] = count;
            count
        }
        @export fn frames_more(depth: int) -> int { down = if depth < 0 { nil } else { descend }; down(depth) - down(0) }
        fn main() { print_int(frames_more(7)); }";
    scratch.write("main.moth", source);
    scratch.write("host.c", "long frames_more(long); int main(void) { return frames_more(7) != 7; }");
    for level in LEVELS {
        let script = format!(
            "moth run {level} main.moth -lc; moth build {level} --object main.moth; gcc host.c main.o; ./a.out"
        );
        assert_eq!(scratch.shell(&script).success(), "7\n");
    }
}
