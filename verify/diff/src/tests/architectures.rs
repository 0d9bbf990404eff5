//! Programs for AArch64 and RISC-V.

use super::programs::{GUARD, STATEMENT};
use super::*;

pub const COMPILERS: [&str; 2] = ["aarch64-linux-gnu-gcc", "riscv64-linux-gnu-gcc"];

fn compilers() -> impl Iterator<Item = &'static str> {
    COMPILERS.into_iter().filter(|compiler| is_installed(compiler))
}

#[test]
fn one_statement_names_one_function() {
    for compiler in compilers() {
        for flags in ["-O2", "-O2 -s", "-O0 -fno-pie -no-pie", "-O2 -fPIC -shared", "-O2 -c"] {
            let [a, b] =
                ["", STATEMENT].map(|extra| build(&format!("{compiler} {flags} source.c"), &program(20, extra)));
            let bare = (flags == "-O2").then(|| compare(&without_sections(&a), &without_sections(&b)));
            for found in bare.into_iter().chain([compare(&a, &b)]) {
                let functions = Vec::from_iter(found.changes.iter().filter(|change| change.kind <= Kind::Function));
                let text = found.to_string();
                assert!(functions.len() == 1 && text.contains("\"back door %d\""), "{compiler} {flags}: {text}");
                assert!(functions[0].name == "f10" || !text.contains("f10"), "{compiler} {flags}: {text}");
            }
        }
    }
}

#[test]
fn a_redirected_reference_is_a_real_change_even_when_everything_moves() {
    for compiler in compilers() {
        for flags in ["", "-fno-pie -no-pie", "-c"] {
            let guard = |first, login| {
                let source = GUARD.replace("FIRST", first).replace("LOGIN", login).replace("HOOK", "check");
                build(&format!("{compiler} {flags} source.c"), &source)
            };
            for (old, new) in [("check(x)", "allow(x)"), ("secret", "open")] {
                let found = compare(&guard("", old), &guard("* x * x", new));
                assert_eq!(names(&found, Kind::Function, Action::Changed), ["first", "login"], "{flags}: {found}");
            }
        }
    }
}

#[test]
fn an_instruction_in_a_veneer_is_compared_in_its_function() {
    if !is_installed(COMPILERS[0]) {
        return;
    }
    // With 1022 words before it, `adrp` ends a page, and the linker moves the second load, or makes do with `adr`.
    let link = |flags: &str, words: usize, offset: usize| {
        let source = format!(
            ".globl main; .type main, %function; .type first, %function; .type big, %object; .p2align 12
            first: .cfi_startproc; .rept {words} - 1; add x3, x3, 1; .endr; ret; .cfi_endproc; .size first, . - first
            main: .cfi_startproc; adrp x0, big + {offset}; ldr x1, [x2]; ldr x0, [x0, :lo12:big + {offset}]; ret
            .cfi_endproc; .size main, . - main
            .bss; .p2align 3; big: .zero 0x400000; .size big, . - big\n"
        );
        build(&format!("{} {flags} -x assembler source.c", COMPILERS[0]), &source)
    };
    let functions = |found: &Comparison| found.changes.iter().filter(|change| change.kind == Kind::Function).count();
    for (flags, offset) in [("", 0x20_0000), ("-s", 0x20_0000), ("", 8)] {
        let found = compare(&link(flags, 1021, offset), &link(flags, 1022, offset));
        assert_eq!(functions(&found), 1, "{found}");
        assert_eq!(found.to_string().contains("B: the linker moved 1 instruction"), offset != 8, "{found}");
    }
    let found = compare(&link("", 1021, 0x20_0000), &link("", 1022, 0x20_0008));
    assert_eq!(names(&found, Kind::Function, Action::Changed), ["first", "main"], "{found}");
}

#[test]
fn any_word_is_decoded_and_listed() {
    let mut random = fastrand::Rng::with_seed(7);
    for machine in [183, 243] {
        let [a, b] = [(); 2].map(|()| {
            let mut file = tiny_executable(&Vec::from_iter((0..1001).map(|_| random.u8(..))), b"text\0");
            file[18] = machine;
            file
        });
        assert!(compare(&a, &b).changes.iter().any(|change| change.kind == Kind::Function));
    }
}

#[test]
fn many_upper_parts_are_followed_through_many_branches() {
    if is_installed(COMPILERS[0]) {
        let [a, b] = [8, 8200].map(|gap| {
            let source = format!(
                ".globl main; .type main, %function; .type n, %object
                main: adrp x0, n; .set at, 0; .rept 60; str x0, [sp, at]; .set at, at + 8; .endr
                .rept 2000; b.eq . + 4; .endr; ldr x1, [sp, 472]; ldr x0, [x1, :lo12:n]; ret; .size main, . - main
                .bss; .p2align 3; .zero {gap}; n: .zero 8; .size n, 8\n"
            );
            build(&format!("{} -x assembler source.c", COMPILERS[0]), &source)
        });
        let found = compare(&a, &b);
        assert!(found.has_same_functions(), "{found}");
    }
}
