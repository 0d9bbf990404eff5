//! The machine-independent passes: what they leave of small programs, any flow graph, and very long functions.

use std::process::Command;

use moth_tests::{Compiler, Scratch, assert_none, in_parallel, root, run, stages};

/// The final SSA of the function `subject`. Unless the source has a `main`, nothing is known of its arguments.
fn optimised(source: &str) -> String {
    let scratch = Scratch::new();
    let main = "fn main() { let kept = box(subject); syscall(39, kept as int); }";
    let main = if source.contains("fn main") { "" } else { main };
    let file = scratch.write("main.moth", format!("{source}\n{main}\n"));
    let mut command = Command::new(stages::moth());
    command.current_dir(root()).arg("build").arg(file).args(["--std", "std", "--validate", "--emit", "opt"]);
    let text = run(&mut command).success();
    let lines = text.lines().skip_while(|line| !line.starts_with("fn @subject")).take_while(|line| *line != "}");
    let body = lines.collect::<Vec<_>>().join("\n");
    assert!(!body.is_empty(), "{text}");
    body
}

#[track_caller]
fn assert_counts(source: &str, expected: &[(&str, usize)]) {
    let body = optimised(source);
    for (word, count) in expected {
        assert_eq!(body.matches(word).count(), *count, "`{word}` in\n{body}");
    }
}

#[test]
fn structs_live_in_registers() {
    let source = "struct Big { a: int, b: u8, c: f64, d: i32, e: int }
        fn bump(big: Big) -> Big { big.a += big.e; big }
        fn subject(x: int) -> int { let big = Big { a: x, e: 3 }; for _ in 0..x { big = bump(big); } big.a }";
    assert_counts(source, &[("slot", 0), ("Call", 0), ("Load", 0)]);
}

#[test]
fn a_closure_is_inlined_into_the_loop_that_calls_it() {
    let source = "fn total(n: int, f: fn(int) -> int) -> int { let sum = 0; for i in 0..n { sum += f(i); } sum }
        fn subject(k: int) -> int { total(k, fn(i: int) -> int { i ^ k }) }";
    assert_counts(source, &[("CallIndirect", 0), ("Load", 0)]);
}

#[test]
fn a_closure_is_inlined_into_the_recursion_that_always_gets_it() {
    let source = "fn subject(n: int, f: fn(int) -> int) -> int {
            if n < 2 { f(n) } else { subject(n - 1, f) - subject(n / 2, f) } }
        fn main() { let k = syscall(39); print_int(subject(k, fn(i: int) -> int { i ^ k })); }";
    assert_counts(source, &[("CallIndirect", 0), ("closure", 0)]);
}

#[test]
fn a_choice_between_two_fields_takes_no_branch() {
    let source = "struct Node { key: int, left: *Node, right: *Node }
        fn subject(node: *Node, key: int) -> *Node { if key < node.key { node.left } else { node.right } }";
    assert_counts(source, &[("Select", 1), ("Branch", 0)]);
}

#[test]
fn a_division_starts_before_the_work_that_does_not_need_it() {
    let source = "fn subject(a: f64, b: f64, n: int) -> f64 {
        for _ in 0..n { let sum = b + 1.5; b = sum - b / a; } b }";
    let body = optimised(source);
    assert!(body.find("Divide.F64").unwrap() < body.find("Add.F64").unwrap(), "{body}");
}

#[test]
fn a_store_of_another_class_keeps_what_is_known() {
    let source = "struct Log { bytes: []u8, count: int }
        fn subject(log: *Log, i: int) -> int { log.count += 1; log.bytes[i] = 1; log.bytes[i] = 2; log.bytes.len }";
    assert_counts(source, &[("Load", 3), ("Store.I8", 1), ("fail_index", 1), ("fail_nil", 1)]);
}

#[test]
fn an_inlined_option_leaves_no_tag() {
    let source = "fn half(n: int) -> Option[int] { if n & 1 == 0 { .Some(n >> 1) } else { .None } }
        fn subject(n: int) { if let .Some(h) = half(n) { syscall(h); } }";
    assert_counts(source, &[("Branch", 1), ("Phi", 0)]);
}

#[test]
fn a_global_that_is_never_written_is_a_constant() {
    assert_counts("let scale: u64 = 10;\nfn subject(n: u64) -> u64 { n / scale }", &[("Load", 0), ("Divide", 0)]);
}

#[test]
fn recursion_with_a_product_becomes_a_loop() {
    assert_counts("fn subject(n: int) -> int { if n < 2 { 1 } else { n * subject(n - 1) } }", &[("Call", 0)]);
}

#[test]
fn a_local_list_needs_no_slot() {
    let source = "fn subject(n: int) -> []int { let list: List[int]; for i in 0..n { list.push(i); } list.items }";
    assert_counts(source, &[("slot", 0), ("Load", 0)]);
}

#[test]
fn bytes_put_together_are_one_load() {
    let source = "fn subject(b: *[4]u8) -> u32 {
        (*b)[0] as u32 << 24 | (*b)[1] as u32 << 16 | (*b)[2] as u32 << 8 | (*b)[3] as u32 }";
    assert_counts(source, &[("Load", 1), ("SwapBytes", 1)]);
}

#[test]
fn simple_loops_use_vectors_but_float_sums_do_not() {
    let sum = |kind| format!("fn subject(xs: []{kind}) -> {kind} {{ let s: {kind}; for x in xs {{ s += x; }} s }}");
    assert!(optimised(&sum("i32")).contains("Add.I32x4"));
    let narrow = "fn subject(xs: []i32, n: u32) { for i in 0..n { xs[i] += 1; } }";
    assert!(optimised(narrow).contains("Add.I32x4"));
    assert_counts(&sum("f32"), &[("F32x4", 0)]);
}

#[test]
fn loops_of_mixed_widths_use_vectors() {
    let products = "fn subject(a: []i16, b: []i16) -> i32 {
        let s: i32; for i in 0..a.len { s += a[i] as i32 * b[i] as i32; } s }";
    assert!(optimised(products).contains("SumProducts"));
    let clamps = "fn subject(a: []i16, k: i32) { for x in &a { *x = min(*x as i32 * k, 32767) as i16; } }";
    assert!(optimised(clamps).contains("Minimum.I32x4"));
}

#[test]
fn loops_that_branch_convert_count_or_stride_use_vectors() {
    for (to, from, body, expected) in [
        ("f32", "u8", "a[i] = b[i] as f32;", "IntegerToFloat.F32x4"),
        ("u8", "f32", "a[i] = b[i] as u8;", "FloatToInteger.I32x4"),
        ("f32", "f64", "a[i] = b[i] as f32;", "FloatToFloat.F32x4"),
        ("i32", "i32", "a[i] = (i * 3) as i32;", "Store.I32x4"),
        ("f32", "f32", "let x = b[i]; a[i] = if x < 0.0 { x * 0.1 } else { x };", "Less.F32x4"),
        ("i32", "i32", "a[i] = min(max(b[i], -9), 9);", "Maximum.I32x4"),
        ("i16", "i16", "a[i] = abs(b[i]);", "Absolute.I16x8"),
        ("u8", "u8", "s += abs(a[i] as i32 - b[i] as i32);", "SumDistances"),
        ("i32", "i32", "a[i] = b[n - i];", "Permute"),
        ("f32", "f32", "a[i] = b[2 * i] + b[2 * i + 1];", "OddLanes"),
    ] {
        for order in ["", "reversed"].into_iter().take(if expected == "OddLanes" { 1 } else { 2 }) {
            let head = format!("fn subject(a: []{to}, b: []{from}, n: int) -> i32");
            let code = optimised(&format!("{head} {{ let s: i32; for i in 0..n {order} {{ {body} }} s }}"));
            assert!(code.contains(expected), "`{expected}` in\n{code}");
        }
    }
}

#[test]
fn integers_take_the_narrowest_lanes_that_their_ranges_allow() {
    for (kind, result, expected) in [
        ("u8", "if x >= 65 and x <= 90 { x + 32 } else { x }", "Add.I8x16"),
        ("u8", "x << 2 | y >> 5", "Or.I8x16"),
        ("u8", "(x + y + 1) >> 1", "Average.I8x16"),
        ("u8", "min(x + y, 255)", "Minimum.I16x8"),
        ("u8", "x * y / 255", "MultiplyHigh.I16x8"),
        ("i16", "x * y >> 15", "MultiplyHighSigned.I16x8"),
        ("i32", "(b[i] / 3) as int", "MultiplyEvenSigned"),
        ("u32", "(b[i] % 1000) as int", "MultiplyEven.I64x2"),
        ("u32", "x << k", "ShiftLeft.I32x4"),
        ("u32", "(b[i] << 7 | b[i] >> 25) as int", "ShiftRightUnsigned.I32x4"),
        ("i64", "x as i32 as int * y as i32 as int", "MultiplyEvenSigned"),
        ("u8", "b[4 * i] as int + b[4 * i + 2] as int", "InterleaveHigh.I32x4"),
    ] {
        let body = format!("let x = a[i] as int; let y = b[i] as int; a[i] = ({result}) as {kind};");
        let head = format!("fn subject(a: []{kind}, b: []{kind}, n: int, k: int)");
        let code = optimised(&format!("{head} {{ for i in 0..n {{ {body} }} }}"));
        assert!(code.contains(expected), "`{expected}` in\n{code}");
    }
}

#[test]
fn a_loop_that_reads_what_it_has_just_written_is_unrolled_instead() {
    let source = "fn subject(a: *[999]u32) { for i in 2..999 { (*a)[i] = (*a)[i - 2] << 3; } }";
    assert!(optimised(source).matches("Store.I32.").count() > 1);
}

#[test]
fn a_loop_of_known_length_leaves_no_loop_for_its_last_turns() {
    let source = "fn subject(xs: *[67]i32) { for i in 0..67 { (*xs)[i] += 1; } }";
    assert_counts(source, &[("Phi", 1), ("Store.I32.", 3)]);
}

#[test]
fn a_short_loop_gets_vectors_if_it_can_and_is_written_out_if_not() {
    let source = |body| format!("fn subject(a: *[8]u16, b: *[8]u16) {{ for i in 0..8 {{ {body} }} }}");
    assert!(optimised(&source("(*a)[i] ^= (*b)[i];")).contains("Xor.I16x8"));
    assert_counts(&source("(*a)[i] ^= (*b)[i * 3 & 7];"), &[("Phi", 0)]);
}

#[test]
fn a_search_is_unrolled_but_a_comparison_is_not() {
    let search = "fn subject(xs: []u8) -> int { let i = 0; while xs[i] != 0 { i += 1; } i }";
    assert_counts(search, &[("Load", 6), ("Check", 2)]);
    let comparison = "fn subject(xs: []u8) -> int { let i = 0; while xs[i] == 0 { i += 1; } i }";
    assert_counts(comparison, &[("Load", 2)]);
}

#[test]
fn a_scan_checks_only_its_first_index() {
    let source = "fn subject(xs: []u8, i: int) -> int { while i < xs.len and xs[i] > 9 { i += 1; } i }";
    let body = optimised(source);
    assert!(body.rfind("Check").unwrap() < body.find("Phi").unwrap(), "{body}");
}

#[test]
fn a_window_around_a_variable_leaves_no_loop() {
    let source = "fn subject(xs: []int, n: int) -> int {
        let sum = 0;
        for i in 0..n { for k in 0..n { for j in k - 1..k + 2 { sum ^= xs[j & i]; } } }
        sum
    }";
    assert_counts(source, &[("Load", 3)]);
}

#[test]
fn a_loop_that_follows_a_branch_uses_vectors() {
    let source = "fn subject(xs: *[256]i32, n: int) {
        (*xs)[0] = 1;
        if n > 0 { syscall(39); }
        for i in 0..256 { (*xs)[i] += 1; }
    }";
    assert!(optimised(source).contains("I32x4"));
}

#[test]
fn only_a_loop_that_may_be_long_has_its_spans_tested() {
    let mirrors = |count| {
        let body = format!("for i in 0..n & {count} {{ a[i] = b[n - i]; }}");
        optimised(&format!("fn subject(a: []i32, b: []i32, n: int) {{ {body} }}")).contains("Permute")
    };
    assert!(mirrors(255) && !mirrors(15));
}

#[test]
fn a_colour_is_worked_out_at_once() {
    let source = "fn subject(c: *[4]f32, k: f32) { *c = [(*c)[0] * k, (*c)[1] * k, k * (*c)[2], (*c)[3] * k]; }";
    assert_counts(source, &[("Multiply.F32x4", 1), ("Multiply", 1), ("Store", 1)]);
}

#[test]
fn a_short_loop_is_left_as_it_is() {
    let source = "fn subject(xs: []u8, n: int) { for i in 0..n & 7 { xs[i] += 1; } }";
    assert_counts(source, &[("I8x16", 0), ("Store", 2)]);
}

#[test]
fn a_product_of_complex_numbers_is_worked_out_in_pairs() {
    let source = "struct Z { re: f64, im: f64 }
        fn subject(a: *Z, b: *Z) { *a = Z { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re }; }";
    assert_counts(source, &[("SubtractAdd", 1), ("Multiply.F64x2", 2), ("Store", 1)]);
}

#[test]
fn a_narrow_index_and_a_field_that_stores_may_meet_still_get_vectors() {
    let source = "struct Image { width: i32, shade: u8, pixels: []u8 }
        fn subject(image: *Image, y: i32) {
            for x in 0..image.width { image.pixels[y * image.width + x] += image.shade; } }";
    assert!(optimised(source).contains("Add.I8x16"));
}

#[test]
fn a_jump_of_an_interpreter_stays_a_branch_but_its_other_choices_do_not() {
    let source = "fn subject(code: []u8, x: int) -> int { let at = 0; while true {
        let op = code[at]; at += 1;
        match op { 0 => return x, 1 => x *= 3, 2 => x = max(x, 77), 3 => if x > 9 { at = 0; }, _ => x -= 5 } } }";
    assert_counts(source, &[("Switch", 1), ("Select", 1)]);
}

#[test]
fn a_product_that_follows_a_counter_leaves_its_loop() {
    let body = optimised("fn subject(n: int, k: int) -> int { let t = 0; for i in 1..n { t ^= (i - n) * k; } t }");
    assert!(body.rfind("Multiply").unwrap() < body.find("Phi").unwrap(), "{body}");
}

#[test]
fn a_carried_value_enters_a_chain_of_least_values_last() {
    let source = "fn subject(xs: []int, ys: []int) -> int {
        let t = 0; for i in 0..xs.len { t = min(min(t + 1, xs[i]), ys[i]); } t }";
    let body = optimised(source);
    let defines = |name: &str, op: &str| body.contains(&format!("{name} = {op}"));
    let mut choices = body.lines().filter_map(|line| line.split_once("Select.I64 "));
    assert!(choices.any(|(_, list)| list.split(", ").skip(1).all(|name| defines(name, "Load"))), "{body}");
}

#[test]
fn a_load_stays_behind_its_test_unless_its_bytes_are_known_to_be_there() {
    let first_load_of_b = |touch: &str| {
        let body = optimised(&format!(
            "struct S {{ a: int, b: int, c: int }}
            fn subject(s: *S, n: int) -> int {{ let t = {touch}; for i in 0..n {{ if t & i == 5 {{ t /= s.b | 1; }} }} t }}"
        ));
        body.find(", #8").unwrap() < body.find("Phi").unwrap()
    };
    assert!(first_load_of_b("s.a + s.c"));
    assert!(!first_load_of_b("s.a"));
}

#[test]
fn a_test_for_a_multiple_needs_no_quotient() {
    assert_counts("fn subject(n: int) -> bool { n % 12 == 0 }", &[("Multiply", 1), ("RotateLeft", 1)]);
}

#[test]
fn any_flow_graph_runs_as_it_does_unoptimised() {
    let scratch = Scratch::new();
    let generator = scratch.path("generator");
    Compiler::moth1().build("tests/optimiser/flow_graphs.moth", &generator).success();
    assert_none(&in_parallel((1..=40).collect::<Vec<u32>>(), |seed| {
        let programs = ["direct", "optimised"].map(|name| scratch.path(format!("{name}-{seed}")));
        run(Command::new(&generator).arg(seed.to_string()).args(&programs)).success();
        let [direct, optimised] = programs.map(|program| Command::new(program).output().unwrap());
        assert!(direct.status.success() && !direct.stdout.is_empty());
        (direct != optimised).then(|| format!("seed {seed} differs"))
    }));
}

/// What a program in the text form of SSA writes.
fn output_from_text(name: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    let (tool, program) = (scratch.path("from_text"), scratch.path("program"));
    Compiler::moth1().build("tests/optimiser/from_text.moth", &tool).success();
    run(Command::new(tool).arg(root().join("tests/optimiser").join(name)).arg(&program)).success();
    Command::new(program).output().unwrap().stdout
}

#[test]
fn floats_are_chosen_by_a_test_of_other_values() {
    assert_eq!(output_from_text("float_choice.ssa"), [0, 1, 4, 3, 4, 5]);
}

#[test]
fn an_irreducible_loop_from_text_runs_from_both_entries() {
    let tangle = |n: u64| {
        let multiplies = |left| (n & 2 == 0) == ((n - left) & 1 == 0);
        (0..=n).rev().fold(1, |value, left| if multiplies(left) { value * 3 + n } else { value ^ left }) as u8
    };
    assert_eq!(output_from_text("irreducible.ssa"), Vec::from_iter((0..20).map(tangle)));
}

/// Work that grew with the square of the length would pass the harness's time limit, or recursion the stack's.
#[test]
fn very_long_functions_compile() {
    const LENGTH: usize = 20_000;
    let each = |text: &dyn Fn(usize) -> String, joint| (0..LENGTH).map(text).collect::<Vec<_>>().join(joint);
    let locals = each(&|i| format!("let a{i} = x + {i};\n"), "");
    let arms = each(&|i| format!("if x == {i} {{ a{i} = 0; }}"), "\nelse ");
    let sum = each(&|i| format!("a{i}"), " + ");
    let source = format!(
        "fn f(x: int) -> int {{ {locals}{arms}\n{sum} }}\nfn main() {{ for x in 5..7 {{ print_int(f(x)); }} }}"
    );
    let expected = [5, 6].map(|x| format!("{}\n", LENGTH * x + LENGTH * (LENGTH - 1) / 2 - 2 * x)).concat();
    assert_eq!(Compiler::optimised().run_text(&source).success(), expected);
}

/// Branches and phis make no code of their own, but each level that took in the one below twice doubled in size.
#[test]
fn functions_that_only_branch_do_not_double_at_each_level() {
    const LEVELS: usize = 24;
    let each = |text: &dyn Fn(usize) -> String, joint| (0..LEVELS).map(text).collect::<Vec<_>>().join(joint);
    let flags = each(&|i| format!("b{i}"), ", ");
    let head = each(&|i| format!("b{i}: bool, "), "") + "p: int, q: int";
    let level = |i| {
        let next = format!("c{}", i + 1);
        format!("fn c{i}({head}) -> int {{ if b{i} {{ {next}({flags}, p, q) }} else {{ {next}({flags}, q, p) }} }}")
    };
    let tests = each(&|i| format!("x > {i}"), ", ");
    let source = format!(
        "{}\nfn c{LEVELS}({head}) -> int {{ p }}
        fn main() {{ let total = 0; for x in 0..{LEVELS} {{ total += c0({tests}, 0, 1); }} print_int(total); }}",
        each(&level, "\n")
    );
    assert_eq!(Compiler::optimised().run_text(&source).success(), "12\n");
}

/// Jump threading looks up a case of the second `match` for each arm of the first.
#[test]
fn one_large_match_may_feed_another() {
    const COUNT: usize = 200_000;
    let first: String = (0..COUNT).map(|i| format!("{i} => {}, ", i * 3)).collect();
    let group = |group| {
        let cases: Vec<_> = (group..COUNT).step_by(20).map(|i| (i * 3).to_string()).collect();
        format!("{} => (syscall(39) < 0) as int + {group}, ", cases.join(" | "))
    };
    let second: String = (0..20).map(group).collect();
    let source = format!(
        "fn step(x: int) -> int {{ let k = match x {{ {first}_ => -1 }}; match k {{ {second}_ => 0 }} }}
        fn main() {{ let total = 0; for x in 0..100 {{ total += step(x); }} print_int(total); }}"
    );
    assert_eq!(Compiler::optimised().run_text(&source).success(), "950\n");
}
