//! Objects, whose code is not all in their instructions: a linker has yet to finish it.

use super::*;

#[test]
fn a_relocation_is_part_of_its_instruction() {
    for (compiler, source, words, note) in [
        ("gcc", "movq x@X(%rip), %rax", ["GOTTPOFF", "TLSGD"], "relocation X86_64_GOTTPOFF -4 became X86_64_TLSGD -4"),
        ("gcc", "addq $x@X, %rax", ["TPOFF", "DTPOFF"], "X86_64_DTPOFF32"),
        ("gcc", "lea x(%rip), %rax; lea y(%rip), %rax; lea X(%rip), %rax", ["y", "x+256"], "PC32 +252"),
        ("gcc -m32", "call x; call y; call X", ["x", "y"], "relocation 386_PC32 x became 386_PC32 y"),
        ("aarch64-linux-gnu-gcc", "adrp x0, X", ["x", ":got:x"], "became AARCH64_ADR_GOT_PAGE"),
        ("riscv64-linux-gnu-gcc", "auipc a0, %X(x)", ["pcrel_hi", "got_pcrel_hi"], "GOT_HI20"),
    ] {
        if is_installed(compiler.split(' ').next().unwrap()) {
            let [a, b] = words.map(|word| {
                let source = format!(".type f, %function; f: {}; ret; .size f, . - f\n", source.replace('X', word));
                build(&format!("{compiler} -c -x assembler source.c"), &source)
            });
            let found = compare(&a, &b);
            assert_eq!(names(&found, Kind::Function, Action::Changed), ["f"], "{found}");
            assert!(found.to_string().contains(note), "{found}");
        }
    }
}

#[test]
fn zeros_that_a_linker_fills_in_are_no_padding() {
    if is_installed("gcc") {
        for flags in ["", "-m32"] {
            let [a, b] = ["x", "y"].map(|last| {
                build(&format!("gcc {flags} -c -x assembler source.c"), &format!(".data; .dc.a x, y, {last}\n"))
            });
            let found = compare(&a, &b);
            assert_eq!(names(&found, Kind::Data, Action::Changed), [".data"], "{found}");
        }
    }
}

#[test]
fn code_that_is_not_yet_compiled_and_common_symbols_count() {
    if is_installed("gcc") {
        for (flags, source) in [
            ("-flto -frandom-seed=1", "int f(void) { return X; }"),
            ("-fcommon -g", "int x[X];"),
            ("-fcommon -m32", "int x[X];"),
        ] {
            let [a, b] = ["1", "2"].map(|x| build(&format!("gcc -O2 {flags} -c source.c"), &source.replace('X', x)));
            let found = compare(&a, &b);
            assert!(!found.has_same_code(), "{flags}: {found}");
        }
    }
}

#[test]
fn a_function_in_another_group_may_be_dropped_for_another() {
    if is_installed("gcc") {
        let source = ".section .text.f, \"axG\", @progbits, X, comdat; .globl f; f: ret\n";
        let [a, b] = ["one", "two"].map(|x| build("gcc -c -x assembler source.c", &source.replace('X', x)));
        let found = compare(&a, &b);
        assert_eq!(names(&found, Kind::Symbol, Action::Changed), ["f"], "{found}");
    }
}

#[test]
fn stripping_changes_no_relocation() {
    if is_installed("gcc") {
        let source = "static int n; void g(int *); static void h(void) { g(&n); } void (*p)(void) = h;";
        let command = "gcc -m32 -fno-pie -g -c source.c";
        let found = compare(&build(command, source), &build(&format!("{command}; strip -g source.o"), source));
        assert!(found.changes.iter().all(|change| change.name == "ELF header"), "{found}");
    }
}

#[test]
fn an_alignment_and_an_indirect_function_are_real_changes() {
    if is_installed("gcc") {
        let indirect = ".type h, %gnu_indirect_function; h: ret; .type g, %X; g: ret; .data; .quad g\n";
        for (source, words) in
            [(".data; .balign X; .long 1\n", ["4", "4096"]), (indirect, ["function", "gnu_indirect_function"])]
        {
            let [a, b] = words.map(|word| build("gcc -c -x assembler source.c", &source.replace('X', word)));
            let found = compare(&a, &b);
            assert!(found.has_changes(), "{found}");
        }
    }
}

#[test]
fn a_linker_may_delete_no_ops_and_nothing_else() {
    let riscv = "riscv64-linux-gnu-gcc";
    for (compiler, words, matters) in [
        (riscv, ["", ".balign 16"], false),
        (riscv, ["", ".reloc ., R_RISCV_ALIGN, 2"], true),
        (riscv, ["nop", ".reloc ., R_RISCV_ALIGN, 6; nop"], true),
        ("gcc", ["nop; nop; nop; nop", ".reloc ., R_X86_64_32, 0; nop; nop; nop; nop"], true),
    ] {
        if is_installed(compiler) {
            let [a, b] = words.map(|word| {
                let source = format!(".type f, %function; f: ret; {word}; ret; ret; .size f, . - f\n");
                build(&format!("{compiler} -c -x assembler source.c"), &source)
            });
            let found = compare(&a, &b);
            assert_eq!(found.has_same_functions(), !matters, "{words:?}: {found}");
        }
    }
}

#[test]
fn a_section_with_other_flags_is_not_the_same_code() {
    if is_installed("gcc") {
        for (source, words, section) in [
            (".section keys, \"X\"; .long 1", ["a", "aw"], "keys"),
            (".section keys, \"aw\", @X; .quad 1", ["progbits", "init_array"], "keys"),
            (".section .note.GNU-stack, \"X\"", ["", "x"], ".note.GNU-stack"),
            (".section X", [".note.GNU-stack", ".note.other"], ".note.GNU-stack"),
        ] {
            let [a, b] = [0, 1].map(|side| {
                let source = format!(".data; .long {side}; {}\n", source.replace('X', words[side]));
                build("gcc -c -x assembler source.c", &source)
            });
            let found = compare(&a, &b);
            assert!(!found.has_same_code() && found.to_string().contains(&format!("flags of {section}")), "{found}");
        }
    }
}

#[test]
fn a_stripped_object_has_the_same_code() {
    if is_installed("gcc") {
        let (command, source) = ("gcc -fPIC -g -c source.c", "extern int n; int f(void) { return n; }");
        let stripped = build(&format!("{command}; strip --strip-unneeded source.o"), source);
        let found = compare(&build(command, source), &stripped);
        assert!(found.has_same_code() && causes(&found) == ["stripping"], "{found}");
    }
}
