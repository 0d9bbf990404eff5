//! Changes of behaviour that look like a move or like padding.

use super::*;
use goblin::elf::{Elf, dynamic::*, program_header::*};

const AARCH64: &str = "aarch64-linux-gnu-gcc";
const RISCV: &str = "riscv64-linux-gnu-gcc";

/// A copy with one word replaced, and with another build id, as a real rebuild would have.
fn edited(file: &[u8], offset: usize, edit: impl Fn(u64) -> u64) -> Vec<u8> {
    let mut copy = file.to_vec();
    copy[offset..offset + 8].copy_from_slice(&edit(crate::bytes::number(file, offset, 8)).to_le_bytes());
    copy[memchr::memmem::find(file, b"\x03\0\0\0GNU\0").unwrap() + 8] ^= 1;
    copy
}

#[test]
fn the_bounds_of_a_segment_may_not_leave_a_section() {
    if !is_installed("gcc") {
        return;
    }
    let a = build("gcc source.c", "__thread int t[9]; int n = 1, z[99]; int main() { return n + *z + *t; }");
    let elf = Elf::parse(&a).unwrap();
    let segment = |kind| elf.program_headers.iter().rposition(|header| header.p_type == kind).unwrap();
    let field = |kind, offset| elf.header.e_phoff as usize + 56 * segment(kind) + offset;
    let size_of_relocations = elf.dynamic.as_ref().unwrap().dyns.iter().position(|it| it.d_tag == DT_RELASZ).unwrap();
    let dynamic = elf.program_headers[segment(PT_DYNAMIC)].p_offset as usize;
    for (offset, by, words) in [
        (field(PT_GNU_RELRO, 40), -64, "partly in PT_GNU_RELRO"),
        (field(PT_INTERP, 8), 1, "partly in PT_INTERP"),
        (field(PT_LOAD, 32), -4, "mapping of .data"),
        (field(PT_LOAD, 32), 64, "mapping of .bss"),
        (field(PT_LOAD, 40), -64, "mapping of .bss"),
        (field(PT_TLS, 40), -4, "PT_TLS"),
        (field(PT_GNU_STACK, 40), 4096, "PT_GNU_STACK"),
        (dynamic + 16 * size_of_relocations + 8, -24, "partly in DT_RELA"),
    ] {
        let found = compare(&a, &edited(&a, offset, |value| value.wrapping_add_signed(by)));
        assert!(!found.has_same_code() && found.to_string().contains(words), "{words}: {found}");
    }
}

#[test]
fn a_move_is_no_excuse_for_another_relocation() {
    if is_installed("gcc") {
        let (f, g) = ("int f(void) { return t; }", "int g(void) { return 1; }");
        let [a, b] = [[f, g], [g, f]].map(|[x, y]| {
            build("gcc -shared -fPIC -ftls-model=initial-exec source.c", &format!("__thread int t, u; {x} {y}"))
        });
        assert!(!compare(&a, &b).has_changes());
        let elf = Elf::parse(&b).unwrap();
        let index = elf.dynrelas.iter().position(|it| it.r_type == goblin::elf::reloc::R_X86_64_TPOFF64).unwrap();
        let addend = elf.dynamic.unwrap().info.rela + 24 * index + 16;
        let found = compare(&a, &edited(&b, addend, |_| 4));
        assert_eq!(names(&found, Kind::Header, Action::Changed), [".rela.dyn"], "{found}");
    }
}

#[test]
fn the_addresses_of_newer_tables_merely_move() {
    if is_installed("gcc") {
        let flags = "-shared -fPIC -mtls-dialect=gnu2 -Wl,-z,pack-relative-relocs";
        let [a, b] = ["", "int more(void); n += more() * n;"].map(|extra| {
            build(
                &format!("gcc {flags} source.c"),
                &format!("__thread int t; int f(int n) {{ {extra} return t + n; }}"),
            )
        });
        let found = compare(&a, &b);
        assert!(!found.to_string().contains("tag "), "{found}");
    }
}

#[test]
fn within_a_function_only_a_no_op_is_padding() {
    for (compiler, body, words) in [
        ("gcc", "inc %eax; X; ret", ["xchg %ax, %ax", "int3; int3"]),
        ("gcc", "X; ret", [".nops 5", ".zero 5"]),
        ("gcc", "jz 1f; ret; 1: X; ret", ["nop", "int3"]),
        (AARCH64, "X; ret", ["nop", "udf 0"]),
        (AARCH64, "ldr x0, 1f; ret; 1: .inst X; ret", ["5, 0", "0, 5"]),
        (RISCV, "X; ret", ["nop", ".2byte 0"]),
        (RISCV, ".option norelax; jump 1f, X; 1: ret", ["t1", "a0"]),
    ] {
        if is_installed(compiler) {
            let [a, b] = words.map(|word| {
                let body = body.replace('X', word);
                let source = format!(".globl main; .type main, %function; main: {body}; .size main, . - main\n");
                build(&format!("{compiler} -z noexecstack -x assembler source.c"), &source)
            });
            let found = compare(&a, &b);
            assert_eq!(names(&found, Kind::Function, Action::Changed), ["main"], "{words:?}: {found}");
        }
    }
}

#[test]
fn an_order_that_the_program_can_tell_is_a_real_change() {
    let strings = "int puts(const char *); int main() { puts(\"@1\"); puts(\"@2\"); }";
    let arrays = "int @1[2] = {1, sizeof \"@1\"}, @2[2] = {1, sizeof \"@2\"}, *p = @1 + 1; int main() { return *p; }";
    let constructors = "int n; void yes(void) { n = 1; } void nope(void) { n = 2; } int main() { return n; }
        __attribute__((section(\".init_array\"))) void (*p@1)(void) = @1, (*p@2)(void) = @2;";
    for (source, words) in [(strings, ["allow", "block"]), (arrays, ["yes", "nope"]), (constructors, ["yes", "nope"])] {
        if is_installed("gcc") {
            let [a, b] = [[words[0], words[1]], [words[1], words[0]]]
                .map(|[x, y]| build("gcc -fno-pie -no-pie source.c", &source.replace("@1", x).replace("@2", y)));
            let found = compare(&a, &b);
            assert!(found.has_changes(), "{source}: {found}");
        }
    }
}

#[test]
fn strings_that_begin_alike_are_not_one_constant() {
    if is_installed("gcc") {
        let [a, b] = [("", "1f"), ("nop", "3f")].map(|(shift, label)| {
            let source = format!(
                ".globl main; .type main, %function; .type first, %function; first: {shift}; ret; .size first, . - first
                main: lea {label}(%rip), %rdi; lea 1f(%rip), %rax; lea 2f(%rip), %rax; lea 3f(%rip), %rax
                lea 4f(%rip), %rax; ret; .size main, . - main; .section .rodata
                1: .ascii \"/etc/\"; 2: .string \"issue\"; 3: .ascii \"/etc/\"; 4: .string \"shadow\"\n"
            );
            build("gcc -z noexecstack -x assembler source.c", &source)
        });
        assert_eq!(names(&compare(&a, &b), Kind::Function, Action::Changed), ["main"]);
    }
}

#[test]
fn static_namesakes_may_be_linked_in_another_order() {
    if is_installed("gcc") {
        let source = "static int count; static int next(void) { return ++count; } int F(void) { return next() + N; }";
        let [a, b] = ["1.o 2.o", "2.o 1.o"].map(|order| {
            let compile = "for n in 1 2; do gcc -fPIC -DF=f$n -DN=$n -c source.c -o $n.o; done";
            build(&format!("{compile}; gcc -shared {order}"), source)
        });
        let found = compare(&a, &b);
        assert!(!found.has_changes() && causes(&found) == ["reordering"], "{found}");
    }
}

#[test]
fn an_unwind_entry_that_loses_its_handlers_has_changed() {
    if is_installed("g++") {
        let a = build("g++ -shared -fPIC source.c", "void g(); void f() { try { g(); } catch (...) {} }");
        let [plain, with_handlers] =
            [&b"\x01zR\0"[..], b"\x01zPLR\0"].map(|it| memchr::memmem::find(&a, it).unwrap() - 8);
        // The entry for `f` follows its common entry.
        let field = with_handlers + crate::bytes::number(&a, with_handlers, 4) as usize + 8;
        let found = compare(&a, &edited(&a, field, |value| value + (with_handlers - plain) as u64));
        assert_eq!(names(&found, Kind::Header, Action::Changed), [".eh_frame"], "{found}");
    }
}

#[test]
fn a_move_is_no_excuse_for_other_unwind_rules() {
    for compiler in ["gcc", AARCH64, RISCV].into_iter().filter(|compiler| is_installed(compiler)) {
        let link = |shift: usize, version: &str, rule: &str, pad: usize| {
            let source = format!(
                ".rept {shift}; nop; .endr; .globl main; .type main, %function
                main: .cfi_startproc; .cfi_lsda 0x1b, sites; nop; {rule}; ret; .cfi_endproc; .size main, . - main
                .section .gcc_except_table, \"a\"; sites: .byte 0xff, 0xff, 1, 4, 0, 1, {pad}, 0
                .data; .string \"{version}\"\n"
            );
            build(&format!("{compiler} -z noexecstack -x assembler source.c"), &source)
        };
        let a = link(0, "1.0", ".cfi_def_cfa_offset 16", 1);
        for version in ["1.0", "1.0.1"] {
            let found = compare(&a, &link(16, version, ".cfi_def_cfa_offset 16", 1));
            assert!(found.has_same_code(), "{found}");
            for (rule, pad, table) in [
                (".cfi_def_cfa_offset 32", 1, ".eh_frame"),
                (".cfi_def_cfa_offset 16; .cfi_personality 0x1b, sites", 1, ".eh_frame"),
                (".cfi_def_cfa_offset 16", 0, ".gcc_except_table"),
            ] {
                let found = compare(&a, &link(16, version, rule, pad));
                assert!(names(&found, Kind::Header, Action::Changed).contains(&table), "{rule}: {found}");
            }
        }
    }
}

#[test]
fn handlers_may_be_linked_in_another_order() {
    let source = "void g(); void F() { try { g(); } catch (int) { for (int i = 0; i < N; i++) g(); } }
        #if N == 2\nvoid g() { throw 1; } int main() {}\n#endif";
    for flags in ["", "-s", "-fno-pie -no-pie"].into_iter().filter(|_| is_installed("g++")) {
        let [a, b] = ["2.o 3.o", "3.o 2.o"].map(|order| {
            let compile = format!("for n in 2 3; do g++ {flags} -DF=f$n -DN=$n -c source.c -o $n.o; done");
            build(&format!("{compile}; g++ {flags} {order}"), source)
        });
        let found = compare(&a, &b);
        assert!(found.has_same_code(), "{flags}: {found}");
    }
}
