//! The linker and the archiver. The scripts of `tests/linking` run with GNU ld too, so that both are held to one result.

use std::fmt::Write;
use std::path::Path;

use moth_tests::{Scratch, has_tool, root, stages};

fn scratch() -> Scratch {
    stages::moth_cc();
    Scratch::new()
}

fn agrees_with_gnu_ld(script: &str) {
    if !has_tool("gcc") {
        return;
    }
    let scratch = scratch();
    let path = root().join("tests/linking").join(script);
    for linker in ["moth-cc", "gcc"] {
        scratch.shell(&format!("mkdir {linker}.d; cd {linker}.d; LINKER={linker} sh '{}'", path.display())).success();
    }
}

#[test]
fn kinds_of_output() {
    agrees_with_gnu_ld("kinds.sh");
}

#[test]
fn common_symbols() {
    agrees_with_gnu_ld("commons.sh");
}

#[test]
fn special_sections() {
    agrees_with_gnu_ld("sections.sh");
}

#[test]
fn members_of_archives() {
    agrees_with_gnu_ld("archives.sh");
}

#[test]
fn shared_libraries() {
    agrees_with_gnu_ld("libraries.sh");
}

#[test]
fn replaced_definitions() {
    agrees_with_gnu_ld("replacing.sh");
}

#[test]
fn unwinding() {
    agrees_with_gnu_ld("unwinding.sh");
}

/// Builds the two modules of `tests/linking` with these commands, and runs the result.
fn assert_builds_the_program(commands: &str) {
    let scratch = Scratch::with(&["tests/linking/program.c", "tests/linking/library.c", "tests/linking/program.out"]);
    stages::moth_cc();
    scratch.shell(&format!("{commands}\nLD_LIBRARY_PATH=. ./a.out | diff - program.out >&2")).success();
}

#[test]
fn our_objects_link_with_either_linker() {
    let linkers: &[&str] = if has_tool("gcc") { &["moth-cc", "gcc"] } else { &[] };
    for (linker, level) in linkers.iter().flat_map(|linker| [(linker, "-O0"), (linker, "-O2")]) {
        assert_builds_the_program(&format!(
            "moth-cc {level} -fcommon -g -c program.c; moth-cc {level} -fcommon -fPIC -c library.c
            {linker} -Wl,--fatal-warnings -shared library.o -o libour.so; {linker} program.o -L. -lour"
        ));
    }
}

#[test]
fn musl_is_found_in_a_sysroot() {
    if !Path::new("/usr/lib/x86_64-linux-musl").exists() {
        eprintln!("skipped: musl's development files are not installed");
        return;
    }
    for flag in ["-static", "-static-pie", "-pie"] {
        assert_builds_the_program(&format!(
            "mkdir musl; ln -s /usr/lib/x86_64-linux-musl musl/lib; ln -s /usr/include/x86_64-linux-musl musl/include
            moth-cc --sysroot musl -fcommon {flag} program.c library.c"
        ));
    }
}

#[test]
fn what_the_linker_lacks_is_refused_by_name() {
    let scratch = scratch();
    scratch.write("f.c", "int f(void) { return 1; }");
    scratch.write("classes.map", "{\n extern \"C++\" { a*; }; };");
    scratch.write("layout.ld", "SECTIONS { }");
    for (flags, name) in [
        ("-Wl,--emit-relocs", "--emit-relocs"),
        ("-Wl,-z,ibt", "-z ibt"),
        ("-T layout.ld", "-T"),
        ("layout.ld", "SECTIONS"),
        ("-Wl,--version-script=classes.map", "classes.map:2: `extern \"C++\"`"),
        ("-Wl,-soname", "needs a value"),
    ] {
        scratch.shell(&format!("moth-cc -shared -nostdlib f.c {flags}")).refusal(1, &[name]);
    }
    assert!(!scratch.path("a.out").exists());
}

/// More sections than ELF's header can count.
#[test]
fn many_sections_are_written_and_read_again() {
    let scratch = scratch();
    let mut source = String::from("int f0(void) { return 7; }\n");
    for number in 1..=40_000 {
        writeln!(source, "int f{number}(void) {{ return f{}(); }}", number - 1).unwrap();
    }
    scratch.write("chain.c", source);
    scratch.write("start.s", ".globl _start\n_start: call f40000; mov %eax, %edi; mov $231, %eax; syscall\n");
    let script = "moth-cc -ffunction-sections -c chain.c; moth-cc -r chain.o -o again.o
        moth-cc -static -nostdlib -Wl,--gc-sections start.s again.o; ./a.out";
    assert_eq!(scratch.shell(script).status, 7);
}

/// The standard leaves this name to programs, so the optimiser must not take it for `memcmp`.
#[test]
fn a_program_may_have_its_own_bcmp() {
    let scratch = scratch();
    scratch.write("words.c", "int bcmp(long *a, long *b, long count) { return a[count - 1] != b[count - 1]; }");
    let main = "int bcmp(long *, long *, long);
        int main(void) { long a[] = {1, 2}, b[] = {1, 3}; return bcmp(a, b, 2) ? 7 : 8; }";
    scratch.write("main.c", main);
    assert_eq!(scratch.shell("moth-cc -std=c11 -O2 main.c words.c; ./a.out").status, 7);
}

#[test]
fn archives_are_gnu_ars_bytes() {
    if !has_tool("ar") {
        return;
    }
    let scratch = scratch();
    scratch.write("one.c", "int one; static int own; int two(void) { return own; }");
    scratch.write("other/one.o", "odd");
    let script = "moth-cc -c one.c; cp one.o 'a name longer than sixteen.o'
        for ar in ar 'moth-cc ar'; do
            $ar rcsD made.a one.o a*.o other/one.o; $ar qD made.a one.c; $ar -r -D made.a other/one.o; $ar dD made.a one.c
            mv made.a \"$ar.a\"
        done
        cmp ar.a 'moth-cc ar.a'; moth-cc ranlib ar.a; cmp ar.a 'moth-cc ar.a'
        mkdir out; cd out; moth-cc ar x ../ar.a; cmp a*.o ../one.o; moth-cc ar t ../ar.a";
    assert_eq!(scratch.shell(script).success(), "one.o\na name longer than sixteen.o\none.o\n");
    scratch.shell("moth-cc ar rc one.c one.o").refusal(1, &["`one.c` is not an archive"]);
    scratch.write("climbing.a", format!("!<arch>\n{:48}{:<10}`\nhi", "../above/", 2));
    scratch.shell("cd out; moth-cc ar x ../climbing.a").refusal(1, &["no plain file name"]);
    assert!(!scratch.path("above").exists());
}
