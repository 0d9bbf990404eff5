//! `ddc` sees who did the work of a build.

use crate::ddc::{BUILD, RECIPE, audit, set_build, toy};
use crate::scratch::{Scratch, has, has_supervisor};
use serde_json::json;

/// The toy, with another compiler of its language installed as `othercc`.
fn toy_and_stranger() -> Scratch {
    let mut toy = toy();
    toy.write("source/probe.src", "echo probe\n");
    toy.shell("mkdir bin; cp suspect bin/othercc; echo >>bin/othercc");
    toy.search_bin();
    toy
}

fn add_tools(toy: &Scratch, tools: &str) {
    toy.write("recipe.toml", format!("tools = {tools}\n{}", toy.read("recipe.toml")));
}

#[test]
fn an_installed_compiler_is_named_however_it_is_reached() {
    let toy = toy_and_stranger();
    let path = format!("\"{}\"", toy.path("bin/othercc").display());
    let ways = [
        "othercc".to_owned(),
        path.clone(),
        format!("env -i {path}"),
        format!("echo | xargs {path}"),
        format!("sh -e {path}"),
        format!("cp {path} mine && ./mine"),
        format!("ln -s {path} cat && ./cat"),
        format!("set -- probe.src probe; . {path}; :"),
    ];
    for way in ways.iter().take(if has_supervisor() { ways.len() } else { 0 }) {
        set_build(&toy, &format!("{way} probe.src probe && {BUILD}"));
        audit(&toy, &["suspect"]).expect(2, "bin/othercc, which is not $CC");
    }
    set_build(&toy, &format!("othercc probe.src probe && {BUILD}"));
    add_tools(&toy, "['othercc']");
    audit(&toy, &["suspect"]).expect(0, "othercc, which `tools` lists");
}

#[test]
fn with_no_ptrace_a_stranger_cannot_be_found_by_name() {
    let mut toy = toy_and_stranger();
    toy.variables.push(("MOTH_VERIFY_NO_PTRACE", "1".into()));
    let text = audit(&toy, &["suspect"]).expect(0, "byte for byte").text;
    assert!(text.lines().take(3).any(|line| line.contains("Not watched: which programs ran")), "{text}");
    set_build(&toy, &format!("othercc probe.src probe && {BUILD}"));
    audit(&toy, &["suspect"]).expect(2, "othercc");
}

#[test]
fn a_tool_does_not_vouch_for_the_commands_that_it_runs() {
    let toy = toy_and_stranger();
    toy.script("bin/generate", "othercc probe.src probe");
    set_build(&toy, &format!("generate && {BUILD}"));
    add_tools(&toy, "['generate']");
    audit(&toy, &["suspect"]).expect(2, "othercc");
}

#[test]
fn what_the_source_holds_or_the_step_builds_may_run() {
    let toy = toy();
    toy.script("source/configure", "echo 'echo probe' >probe.src");
    set_build(&toy, &format!(r#"./configure && "$CC" probe.src probe && sh probe && {BUILD}"#));
    audit(&toy, &[]).expect(0, "lead to the same");
}

#[test]
fn a_build_that_ignores_what_cc_makes_proves_nothing() {
    let toy = toy_and_stranger();
    for build in [
        r#"othercc toycc.src "$OUT""#,
        r#""$CC" --version version; othercc toycc.src "$OUT""#,
        r#""$CC" toycc.src unused && othercc toycc.src "$OUT""#,
        r#"othercc toycc.src "$OUT" && "$CC" probe.src probe"#,
        r#""$CC" probe.src missing/probe || othercc toycc.src "$OUT""#,
        r#""$CC" probe.src probe && sh probe && othercc toycc.src "$OUT""#,
    ] {
        set_build(&toy, build);
        add_tools(&toy, "['othercc']");
        audit(&toy, &["suspect"]).expect(2, "$CC did not compile the source");
    }
}

#[test]
fn no_step_runs_or_reads_the_suspect() {
    let mut toy = toy();
    toy.search_bin();
    toy.script("suspect", "echo the suspect ran");
    toy.shell("mkdir bin; cp suspect bin/toycc");
    let copy = format!("cat \"{}\" >\"$OUT\"", toy.path("suspect").display());
    for build in ["toycc".to_owned(), copy].iter().filter(|_| has_supervisor()) {
        set_build(&toy, &format!("{BUILD}; {build}"));
        add_tools(&toy, "['toycc']");
        audit(&toy, &["suspect"]).expect(2, "is the suspect, or a part of it");
        toy.shell("! grep -q 'the suspect ran' logs/*");
    }
}

#[test]
fn two_names_for_one_compiler_are_one_witness() {
    let toy = toy();
    let two = |second: &str| format!("{}second = {second}", RECIPE.split("second =").next().unwrap());
    toy.shell("cp first twin");
    toy.write("recipe.toml", two("{ program = './twin' }"));
    audit(&toy, &["suspect"]).expect(2, "first and second are the same file");
    if has_supervisor() {
        toy.script("twin", r#"exec "${0%/*}/first" "$@""#);
        audit(&toy, &["suspect"]).expect(2, "first and second both run");
    }
}

#[test]
fn the_report_lists_what_ran_and_what_the_arms_share() {
    if !has_supervisor() {
        return;
    }
    let toy = toy();
    toy.write("settings", "read by the build");
    set_build(&toy, &format!("cat \"{}\" && {BUILD}", toy.path("settings").display()));
    toy.write(
        "recipe.toml",
        toy.read("recipe.toml").replace("FLAVOUR = \"plain\"", &format!("HERE = \"{}\"", toy.path("").display())),
    );
    let report = audit(&toy, &["suspect"]).expect(0, "the system's folders: settings").report;
    let used = |name: &str| {
        let base = report["base"].as_array().unwrap();
        base.iter().find(|used| used["name"].as_str().unwrap().contains(name)).expect(name).clone()
    };
    assert_eq!(used("first")["sha256"], report["tools"][0]["sha256"]);
    assert_eq!([&used("first")["arms"], &used("first")["shared"]], [&json!(["first"]), &json!(false)]);
    assert_eq!([&used("/grep")["is_program"], &used("/grep")["shared"]], [true, true]);
    assert_eq!([&used("/ld-")["is_program"], &used("/ld-")["shared"]], [false, true]);
}

#[test]
fn a_program_that_is_given_to_the_dynamic_loader_is_named() {
    let (toy, loader) = (toy_and_stranger(), "/lib64/ld-linux-x86-64.so.2");
    if has_supervisor() && has(&format!("{loader} /bin/true")) {
        toy.shell("cp /bin/true bin/nativecc");
        set_build(&toy, &format!("{loader} \"{}\" && {BUILD}", toy.path("bin/nativecc").display()));
        audit(&toy, &["suspect"]).expect(2, "bin/nativecc, which is not $CC");
    }
}
