//! Assembly files, `asm` and `-S`. The table of instructions is tested in `../assembler.rs`.

use moth_tests::{Scratch, assert_none, has_tool, in_parallel, stages};

use super::diagnostics::assert_refused;

fn scratch() -> Scratch {
    stages::moth_cc();
    Scratch::with(&["tests/assembler/directives.s", "tests/cases/c/inline_assembly.c", "tests/cases/c/linkage.c"])
}

#[test]
fn directives_do_what_they_do_in_gnu_as() {
    let scratch = scratch();
    scratch.shell("moth-cc -nostdlib -static directives.s -o ours && ./ours").success();
    scratch.shell("tr '\\n' '\\r' <directives.s >old.s && moth-cc -nostdlib -static old.s -o old && ./old").success();
    if has_tool("as") {
        scratch.shell("as directives.s -o gnu.o && moth-cc -nostdlib -static gnu.o -o gnu && ./gnu").success();
    }
}

#[test]
fn the_text_of_a_program_gives_its_code_again() {
    if !has_tool("as") || !has_tool("objcopy") {
        return;
    }
    let script = "for source in inline_assembly.c linkage.c; do for flags in -O0 '-O2 -g -fPIC'; do
            moth-cc $flags -c $source -o direct.o; moth-cc $flags -S $source -o text.s
            moth-cc -c text.s -o ours.o; as --fatal-warnings text.s -o gnu.o
            for name in direct ours gnu; do
                moth-cc -static $name.o -o $name; ./$name
                objcopy -O binary -j .text $name $name.code; cmp direct.code $name.code
            done
        done; done";
    scratch().shell(script).success();
}

#[test]
fn the_output_of_gcc_assembles_to_a_program_that_gdb_can_follow() {
    if !has_tool("gcc") || !has_tool("gdb") {
        return;
    }
    let scratch = scratch();
    let source = "__attribute__((noinline)) int leaf(int n) {\n    return 100 / n;\n}\nint main(int n, char **_) {\n    return leaf(n - 1) + 1;\n}\n";
    scratch.write("main.c", source);
    let trace =
        scratch.shell("gcc -O2 -g -S main.c && moth-cc main.s -o main && gdb -batch -ex run -ex bt main").success();
    assert!(trace.contains("in leaf (") && trace.contains("main.c:2") && trace.contains("main.c:5"), "{trace}");
}

#[test]
fn an_error_in_preprocessed_assembly_names_its_own_line() {
    let scratch = scratch();
    scratch.write("names.h", "#define COUNT 3\n#define ENTRY(name) .globl name; name:\n");
    scratch
        .write("main.S", "#include \"names.h\"\r\n# It's a comment.\r\nENTRY(f) mov $COUNT, %eax\r\n  mvo %eax, %ecx");
    scratch.shell("moth-cc -c main.S").refusal(1, &["main.S:4:3: error: the instruction `mvo`", "did you mean `mov`?"]);
}

#[test]
fn wrong_assembly_is_refused() {
    let cases = [
        ("movl %rax, %ebx", "no form of `movl`"),
        ("addq $0x80000000, %rax", "no form of `addq`"),
        ("mov %ah, %sil", "REX"),
        ("mov (%rax,%rsp), %eax", "cannot be an index"),
        ("vpxor %xmm0, %xmm0, %xmm0", "AVX"),
        (".intel_syntax noprefix", "not supported"),
        (".byte 256", "does not fit"),
        ("loop 1f; .skip 128; 1:", "distance is 128"),
        ("jmp 1f", "no label for `1f`"),
        ("a: a:", "already defined"),
        (".long a * 2", "known only to the linker"),
        (".bss; .byte 1", "only zeros"),
        (".if 1", "no `.endif`"),
        (".set a, b; .set b, a; .long a", "depends on itself"),
        (".macro m; m; .endm; m", "the limit is 100"),
        (".rept 1 << 40; nop; .endr", "64 MiB"),
        (".space 1 << 31", "1 GiB"),
    ];
    stages::moth_cc();
    assert_none(&in_parallel(cases, |(text, words)| {
        let scratch = Scratch::new();
        scratch.write("main.s", text);
        let outcome = scratch.shell("moth-cc -c main.s");
        (outcome.status != 1 || !outcome.stderr.contains(words)).then(|| format!("{text}: {}", outcome.stderr))
    }));
}

#[test]
fn an_asm_that_cannot_be_honoured_is_refused() {
    let cases = [
        (r#"asm("mov %eax, %0" : "=r"(x))"#, "`%%rax`"),
        (r#"asm("inc %1" : "+r"(x))"#, "no operand `%1`"),
        (r#"asm("" : "r"(x))"#, "starts with `=` or `+`"),
        (r#"asm("int %0" : : "i"(x))"#, "does not suit"),
        (r#"asm("" : : "a"(x) : "rax")"#, "no register is left"),
        (r#"asm("nop" : : : "rbp")"#, "`rbp`"),
        (r#"asm("1: .pushsection .data; .quad 1b; .popsection")"#, "only by its own jumps"),
        (r#"asm(".globl inner; inner: nop")"#, "cannot be global"),
        (r#"asm("jmp end"); asm("end:")"#, "the label `end` cannot be used outside"),
        (r#"asm(".data"); asm(".long 1"); asm(".text")"#, "must end in the section"),
        (r#"asm("lock"); asm("incl %0" : "+m"(x))"#, "the same `asm` as its instruction"),
        (r#"asm("nop; rep; fs\n"); asm("movsb")"#, "the same `asm` as its instruction"),
        (r#"asm(".balign 8192")"#, "4096 at most"),
        (r#"asm("fld%z0 %0" : : "m"(1.0f))"#, "cannot be written as `%z0`"),
        (r#"asm("nop; frobnicate")"#, "in `nop; frobnicate`"),
        (r#"asm goto("" : : : : out); out:"#, "`asm goto`"),
    ];
    let sources = cases.map(|(statement, words)| (format!("void f(int x) {{ {statement}; }}"), words));
    assert_refused(&sources.each_ref().map(|(source, words)| (source.as_str(), *words)));
}
