//! Programs that differ in one thing, as real compilers build them.

use super::*;

pub const STATEMENT: &str = "if (x == 12345) printf(\"back door %d\", total);";

fn assert_one_function_changed(found: &Comparison, name: Option<&str>, most_lines: usize) {
    let text = found.to_string();
    let functions: Vec<_> = found.changes.iter().filter(|change| change.kind == Kind::Function).collect();
    assert_eq!(functions.len(), 1, "{text}");
    assert!(name.is_none_or(|name| functions[0].name == name), "{text}");
    assert!(text.contains("0x3039") && text.contains("\"back door %d\""), "{text}");
    assert!(text.lines().count() < most_lines, "{text}");
    assert!(found.moved.references > 0 && found.causes.is_empty(), "{text}");
}

#[test]
fn one_statement_among_600_functions_names_its_function_alone() {
    if is_installed("gcc") {
        let [a, b] = ["", STATEMENT].map(|extra| build("gcc -O2 source.c", &program(600, extra)));
        assert_one_function_changed(&compare(&a, &b), Some("f300"), 100);
        assert_one_function_changed(&compare(&without_sections(&a), &without_sections(&b)), None, 200);
    }
}

#[test]
fn one_statement_is_found_in_every_kind_of_file() {
    for (compiler, flags, name) in [
        ("gcc", "-O2 -s", None),
        ("gcc", "-O2 -fno-pie -no-pie", Some("f10")),
        ("gcc", "-O2 -static -s", None),
        ("gcc", "-O2 -g -ffile-prefix-map=$PWD=. -fPIC -shared", Some("f10")),
        ("gcc", "-O2 -c", Some("f10")),
        ("gcc", "-O2 -s -fno-asynchronous-unwind-tables -fno-optimize-sibling-calls", None),
        ("clang", "-O2", Some("f10")),
        ("clang", "-O2 -c -ffunction-sections", Some("f10")),
        ("tcc", "", None),
    ] {
        if is_installed(compiler) {
            let [a, b] =
                ["", STATEMENT].map(|extra| build(&format!("{compiler} {flags} source.c"), &program(20, extra)));
            assert_one_function_changed(&compare(&a, &b), name, 100);
        }
    }
}

#[test]
fn code_constants_and_unwind_data_are_told_apart_without_sections() {
    for (compiler, flags) in [("gcc", "-O2 -z noseparate-code"), ("gcc", "-O2 -static"), ("tcc", "")] {
        if !is_installed(compiler) {
            continue;
        }
        let [a, b] = ["", STATEMENT].map(|extra| build(&format!("{compiler} {flags} source.c"), &program(20, extra)));
        assert_one_function_changed(&compare(&without_sections(&a), &without_sections(&b)), None, 100);
    }
}

#[test]
fn a_stripped_go_program_still_names_its_function() {
    if is_installed("go") {
        let source =
            "package main\n//go:noinline\nfunc work(n int) int { EXTRA\nreturn n * 3 }\nfunc main() { print(work(4)) }";
        let command = "mv source.c a.go; go build -trimpath -ldflags='-s -w' -o a.out a.go";
        let [a, b] = ["", "if n == 77 { print(n) }"].map(|extra| build(command, &source.replace("EXTRA", extra)));
        for found in [compare(&a, &b), compare(&without_sections(&a), &without_sections(&b))] {
            assert_eq!(names(&found, Kind::Function, Action::Changed), ["main.work"]);
        }
    }
}

/// `check` and `allow` have one shape, and everything after `first` moves.
pub const GUARD: &str = "
    int first(int x) { return x FIRST; }
    int secret = 1, open = 1; int count, limit;
    int check(int x) { return x == secret + count; }
    int allow(int x) { return x == open + limit; }
    int login(int x) { return LOGIN; }
    int (*hook)(int) = HOOK;
    int main(int n, char **v) { return first(n) + login(n) + check(n) + allow(n) + hook(n); }";

fn guard(flags: &str, first: &str, login: &str, hook: &str) -> Vec<u8> {
    let source = GUARD.replace("FIRST", first).replace("LOGIN", login).replace("HOOK", hook);
    build(&format!("gcc {flags} source.c"), &source)
}

#[test]
fn a_redirected_reference_is_a_real_change_even_when_everything_moves() {
    if !is_installed("gcc") {
        return;
    }
    for flags in ["", "-s", "-fno-pie -no-pie", "-c"] {
        for (old, new) in [("check(x)", "allow(x)"), ("secret", "open"), ("count", "limit")] {
            let found = compare(&guard(flags, "", old, "check"), &guard(flags, "* x * x", new, "check"));
            let changed = names(&found, Kind::Function, Action::Changed);
            assert!(changed.len() == 2 && (flags == "-s" || changed == ["first", "login"]), "{flags}: {found}");
        }
        let found = compare(&guard(flags, "", "x", "check"), &guard(flags, "* x * x", "x", "allow"));
        assert_eq!(found.changes.len(), 2, "{flags}: {found}");
        assert!(found.to_string().contains("address of "), "{flags}: {found}");
    }
}

#[test]
fn a_call_whose_bytes_stay_but_whose_target_changes_is_a_real_change() {
    if is_installed("gcc") {
        let (good, evil) = ("int good(void) { return 1; }", "int evil(void) { return 2; }");
        let a = build("gcc source.c", &format!("{good} {evil} int main() {{ return good(); }}"));
        let b = build("gcc source.c", &format!("{evil} {good} int main() {{ return evil(); }}"));
        assert_eq!(names(&compare(&a, &b), Kind::Function, Action::Changed), ["main"]);
    }
}

#[test]
fn functions_are_added_removed_and_renamed() {
    if is_installed("gcc") {
        let a = build("gcc source.c", "int old(int x) { return x * x; } void gone() {} int main() { return old(2); }");
        let b = build(
            "gcc source.c",
            "int new(int x) { return x * x; } int more() { return 7; } int main() { return new(2); }",
        );
        let found = compare(&a, &b);
        let listed =
            [Action::Renamed, Action::Removed, Action::Added].map(|action| names(&found, Kind::Function, action));
        assert_eq!(listed, [["old"], ["gone"], ["more"]]);
        assert_eq!(found.changes.len(), 3);
    }
}

#[test]
fn likely_causes_are_named() {
    if !is_installed("gcc") {
        return;
    }
    let source = "const char *built = __DATE__ \" \" __TIME__; int main() { return 0; }";
    for (a, b, cause) in [
        ("SOURCE_DATE_EPOCH=1700000000 gcc source.c", "SOURCE_DATE_EPOCH=1700000007 gcc source.c", "timestamp"),
        ("SOURCE_DATE_EPOCH=1 gcc -g source.c", "SOURCE_DATE_EPOCH=1 gcc -g source.c", "build-path"),
        (
            "SOURCE_DATE_EPOCH=1 gcc -Wl,--build-id=uuid source.c",
            "SOURCE_DATE_EPOCH=1 gcc -Wl,--build-id=uuid source.c",
            "build-id",
        ),
        ("SOURCE_DATE_EPOCH=1 gcc source.c", "SOURCE_DATE_EPOCH=1 gcc -s source.c", "stripping"),
    ] {
        let found = compare(&build(a, source), &build(b, source));
        assert_eq!(causes(&found), [cause], "{found}");
    }
    let (one, two) = ("int one() { return puts(\"one\"); }", "int two() { return puts(\"two\") + 2; }");
    let [a, b] = [[one, two], [two, one]].map(|[x, y]| {
        build("gcc source.c", &format!("#include <stdio.h>\n{x} {y} int main() {{ return one() + two(); }}"))
    });
    let found = compare(&a, &b);
    assert!(found.changes.is_empty() && causes(&found) == ["reordering"], "{found}");
}

#[test]
fn an_executable_stack_and_a_payload_in_padding_show_beside_other_changes() {
    if is_installed("gcc") {
        let a = build("gcc source.c", &program(4, ""));
        let mut b = build("gcc -z execstack source.c", &program(4, STATEMENT));
        b[0xf00..0xf07].copy_from_slice(b"payload");
        let text = compare(&a, &b).to_string();
        assert!(text.contains("PT_GNU_STACK, flags rwx") && text.contains("payload"), "{text}");
    }
}

#[test]
fn section_headers_that_disagree_with_the_segments_are_not_believed() {
    if is_installed("gcc") {
        let (a, mut b) = (build("gcc source.c", &program(4, "")), build("gcc source.c", &program(4, STATEMENT)));
        let elf = goblin::elf::Elf::parse(&b).unwrap();
        let text = elf.section_headers.iter().position(|header| header.is_executable()).unwrap();
        let offset_field = elf.header.e_shoff as usize + 64 * text + 24;
        b[offset_field] ^= 0x40;
        assert!(compare(&a, &b).notes[0].contains("B: its section headers disagree"));
    }
}

#[test]
fn a_number_that_looks_like_an_address_changes_nothing() {
    if is_installed("gcc") {
        let [a, b] = [1, 17].map(|count| {
            let source = format!(
                ".globl _start; _start: call f; call g; .rept {count}; push %rax; .endr; ret
                f: mov $0x401040, %eax; mov $0x4021a3, %ecx; lea table(%rip), %rdx; ret
                g: .rept 64; push %rbx; .endr; ret
                .section .rodata; .rept {count}; .ascii \"ab\"; .endr; .byte 0
                table: .rept 99; .quad 3; .endr; .string \"the end\"; .string \"of it\"\n"
            );
            build("gcc -s -nostdlib -static -x assembler source.c", &source)
        });
        let found = compare(&a, &b);
        let hunks = Vec::from_iter(found.changes.iter().map(|change| (change.kind, change.hunks.len())));
        assert_eq!(hunks, [(Kind::Function, 1), (Kind::Data, 1)], "{found}");
    }
}
