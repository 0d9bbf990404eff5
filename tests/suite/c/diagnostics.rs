//! What `moth-cc` says about wrong programs, and about what it does not implement.

use std::process::Command;

use insta::assert_snapshot;
use moth_tests::{Outcome, Scratch, assert_none, in_parallel, run, stages};

fn compile(source: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("main.c", source);
    let outcome = run(Command::new(stages::moth_cc()).current_dir(scratch.folder()).args(["-c", "main.c"]));
    assert_eq!(scratch.path("main.o").exists(), outcome.status == 0, "{source}");
    outcome
}

/// Each source must be refused with these words.
pub fn assert_refused(cases: &[(&str, &str)]) {
    assert_none(&in_parallel(cases.to_vec(), |(source, words)| {
        let Outcome { status, stderr, .. } = compile(source);
        let first = stderr.lines().next().unwrap_or("");
        let start = &source[..source.len().min(100)];
        (status != 1 || !first.contains(words)).then(|| format!("{start}: status {status}, {first:?}"))
    }));
}

#[test]
fn checking_goes_on_after_each_statement() {
    assert_snapshot!(
        compile(
            "#define TWICE(x) ((x) + (x))
struct point { int x, y; };
int area(struct point p, int scale);
int area(struct point *p);
int main(void) {
    struct point p = {1, 2};
    int length = 3;
    area(p, lenght);
    p->x = 1;
    TWICE(p);
    point q;
    q.x = area(p);
    switch (length) { case 1: case 2 - 1: break; }
    return 0
}
"
        )
        .stderr
    );
}

#[test]
fn a_broken_constraint_is_an_error() {
    assert_refused(&[
        ("int x = 1; int x = 2;", "defined twice"),
        ("int f(void); static int f(void);", "`static` here"),
        ("long char c;", "make no type"),
        ("int n; int a[n];", "constant length"),
        ("int a[-1];", "negative"),
        ("int f(void); int x = f();", "must be a constant"),
        ("struct s { int a; int a; };", "already a member"),
        ("struct s { int a[]; int b; };", "only the last"),
        ("struct s { char c : 9; };", "from 1 to 8"),
        ("struct s x;", "incomplete type"),
        ("struct s; union s *p;", "belongs to `struct s`"),
        ("int a[2] = {[2] = 1};", "outside the array"),
        ("int x = 08;", "no digit"),
        ("int x = 18446744073709551616;", "does not fit"),
        ("void f(const int k) { k++; }", "`const`"),
        ("void f(int x) { (int)x = 1; }", "a value, not an object"),
        ("void f(double d) { d % 2; }", "`%` cannot take"),
        ("void f(double d) { (char *)d; }", "cannot cast"),
        ("void f(void) { register int r; &r; }", "`register`"),
        ("void f(void) { int x = f(); }", "found `void`"),
        ("void f(void) { continue; }", "not inside a loop"),
        ("void f(void) { goto out; }", "no label `out`"),
        ("void f(int n) { goto in; int a[n]; in:; }", "jumps into"),
        ("int f(void) { goto in; return 0 && ({ in: 1; }); }", "jumps into a statement expression"),
        ("int x = _Generic(1.0, int: 1);", "no association"),
        ("_Static_assert(0, \"why\");", "failed: why"),
    ]);
}

#[test]
fn what_is_not_implemented_is_refused_by_name() {
    assert_refused(&[
        ("void f(void) { void g(void) {} }", "nested functions"),
        (
            "char *f(void); char *g(void) { return f(); }
            __attribute__((always_inline)) char *f(void) { return __builtin_alloca(1); }",
            "must be defined before it is called",
        ),
        ("typedef int V __attribute__((vector_size(16))); V a; void f(void) { a + a; }", "vector type"),
        ("__float128 q; double f(void) { return q; }", "`__float128`"),
        ("struct __attribute__((scalar_storage_order(\"big-endian\"))) s { int a; };", "`scalar_storage_order`"),
        ("int f(int) __attribute__((ms_abi));", "`ms_abi`"),
        ("#pragma scalar_storage_order big-endian\n", "scalar_storage_order"),
        ("void f(void) { __builtin_apply_args(); }", "`__builtin_apply_args`"),
        ("void f(int n) { struct { int a[n]; } s; }", "length is not constant"),
        ("register long r __asm__(\"rbx\");", "global register"),
        ("_Decimal32 d;", "`_Decimal32`"),
    ]);
}

/// 2,000 declarations, each of which builds on the one before.
fn chain(first: &str, next: impl Fn(usize) -> String) -> String {
    first.to_owned() + &(0..2000).map(next).collect::<String>()
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let many = |text: &str| text.repeat(100_000);
    assert_refused(&[
        (&format!("int x = {}1;", many("(")), "nest at most"),
        (&format!("int x = {}1;", many("!")), "nest at most"),
        (&format!("void f(void) {}", many("{")), "nest at most"),
        (&format!("int x = {};", many("{")), "nest at most"),
        (&format!("int {}x;", many("*")), "nest at most"),
        (&many("struct {"), "nest at most"),
        (&format!("int f(int x) {{ return x{}; }}", many(" + x")), "chain at most"),
        (&chain("typedef int t0;", |n| format!("typedef void (*t{})(t{n}, t{n});", n + 1)), "65536 parts"),
        (&chain("union u0 { int x; };", |n| format!("union u{} {{ union u{n} a, b; }};", n + 1)), "65536 parts"),
        (&chain("int a0;", |n| format!("extern int a{} __attribute__((alias(\"a{n}\")));", n + 1)), "chain of more"),
        (&format!("void f(int n) {{ {} }}", chain("", |n| format!("int a{n}[n];"))), "1024 cleanups"),
        ("struct { char c; } a[] = {[0 ... 100000000] = {1}};", "repeat at most"),
        ("char *a[] = {[0 ... 2000000000] = 0};", "1 GiB"),
        ("char a[2000000000] = {1};", "1 GiB"),
        ("char huge[1L << 31];", "2 GiB"),
        ("void f(void) { char huge[1L << 30]; huge[0] = 1; }", "1 GiB"),
        ("struct B { char a[900 << 20]; } b; void g(); void f(void) { g(b, b, b); }", "2 GiB"),
    ]);
}

#[test]
fn long_lists_have_no_limit() {
    let arms: String = (0..20_000).map(|n| format!("if (x == {n}) return {n}; else ")).collect();
    let cases: String = (0..20_000).map(|n| format!("case {n}: ")).collect();
    compile(&format!("int f(int x) {{ {arms} switch (x) {{ {cases} x++; }} return x; }}")).success();
    compile(&chain("struct s0;", |n| format!("struct s{} {{ struct s{n} *next; }};", n + 1))).success();
}
