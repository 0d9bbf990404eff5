use crate::scratch::{Run, Scratch, has, has_supervisor};
use serde_json::Value;

const SOURCE: &str = include_str!("../toy/toycc.src");
pub const RECIPE: &str = include_str!("../toy/recipe.toml");
pub const BUILD: &str = r#""$CC" toycc.src "$OUT""#;
const FIRST: &str = r##"{ echo '#!/bin/sh'; echo '# built by first'; cat "$1"; } >"$2"; chmod +x "$2""##;

/// The toy's source and recipe, with `suspect` built by itself and `foreign` by the first trusted compiler.
pub fn toy() -> Scratch {
    let toy = Scratch::new();
    toy.write("source/toycc.src", SOURCE);
    toy.write("recipe.toml", RECIPE);
    toy.script("first", FIRST);
    toy.shell("sh first source/toycc.src foreign; ./foreign source/toycc.src suspect");
    toy
}

pub fn audit(toy: &Scratch, arguments: &[&str]) -> Run {
    toy.run(&[&["ddc", "--recipe", "recipe.toml", "--json", "report.json", "--logs", "logs"], arguments].concat())
}

pub fn set_build(toy: &Scratch, build: &str) {
    toy.write("recipe.toml", RECIPE.replace(&format!("'{BUILD}'"), &format!("'''{build} '''")));
}

#[test]
fn an_honest_compiler_is_the_same_with_or_without_namespaces() {
    let mut toy = toy();
    let report = audit(&toy, &["suspect"]).expect(0, "byte for byte").report;
    assert_eq!(report["results"][0]["sha256"], report["chain"][2]["steps"][0]["sha256"]);
    assert_ne!(report["chain"][0]["steps"][1]["sha256"], report["chain"][1]["steps"][1]["sha256"]);
    assert!(!report.to_string().contains("/tmp"));
    toy.variables.push(("MOTH_VERIFY_NO_NAMESPACES", "1".into()));
    let plain = audit(&toy, &["suspect"]).expect(0, "refuses namespaces").report;
    assert_eq!([&plain["chain"], &plain["base"]], [&report["chain"], &report["base"]]);
}

#[test]
fn a_compiler_that_plants_itself_is_caught_and_never_run() {
    let toy = toy();
    toy.script("suspect", &format!("touch \"{}\"; cp \"$0\" \"$2\"", toy.path("ran").display()));
    let report = audit(&toy, &["suspect"]).expect(1, "is not the toycc").report;
    assert_eq!(report["comparisons"][0]["verdict"], "different");
    assert!(!toy.path("ran").exists());
}

#[test]
fn arms_are_compared_with_each_other() {
    let toy = toy();
    audit(&toy, &[]).expect(0, "first and second lead to the same toycc");
    toy.script("first", &format!(r#"{FIRST}; echo 'echo : planted >>"$2"' >>"$2""#));
    audit(&toy, &["suspect"]).expect(1, "disagree");
}

#[test]
fn one_arm_alone_shows_nothing() {
    let toy = toy();
    toy.write("recipe.toml", RECIPE.split("second =").next().unwrap());
    audit(&toy, &[]).expect(2, "nothing to compare");
    audit(&toy, &["suspect"]).expect(0, "byte for byte");
    audit(&toy, &["first"]).expect(2, "cannot vouch for itself");
}

#[test]
fn a_parent_builds_a_compiler_that_does_not_build_itself() {
    let toy = toy();
    toy.write("child/main.src", "# Another compiler.\necho child\n");
    let child = RECIPE.replace("source = \"source\"", "source = \"child\"").replace("toycc.src", "main.src");
    toy.write("recipe.toml", format!("{child}\n[parent]\nsource = \"source\"\nbuild = '{BUILD}'\n"));
    toy.shell("./suspect child/main.src built");
    assert_eq!(audit(&toy, &["built"]).expect(0, "byte for byte").report["sources"].as_array().unwrap().len(), 2);
    audit(&toy, &["suspect"]).expect(1, "is not the toycc");
    audit(&toy, &["built", "--run-suspect"]).expect(2, "needs a compiler that builds itself");
}

#[test]
fn binaries_in_the_source_are_refused_unless_listed() {
    let toy = toy();
    for (bytes, what) in [
        (&b"\x7fELF.."[..], "an ELF file"),
        (b"!<arch>\n", "an archive"),
        (toy.read("suspect").as_bytes(), "a copy of the suspect"),
    ] {
        toy.write("source/old/stale", bytes);
        audit(&toy, &["suspect"]).expect(2, &format!("{what}, old/stale"));
    }
    toy.write("recipe.toml", RECIPE.replace("binary_inputs = []", "binary_inputs = [\"./old/\"]"));
    audit(&toy, &["suspect"]).expect(0, "old, which `binary_inputs` lists");
    toy.shell("ln -s ../suspect source/link");
    audit(&toy, &["suspect"]).expect(2, "a link that leads out");
}

#[test]
fn a_step_inherits_no_product_and_no_variable() {
    let mut toy = toy();
    toy.variables.push(("SECRET", "1".into()));
    toy.shell("cd source; mkdir build target notes; for folder in */; do cp ../suspect $folder; done");
    set_build(&toy, &format!(r#"[ "$(ls -A)$SECRET$FLAVOUR" = toycc.srcplain ] && touch left && {BUILD}"#));
    let digest = audit(&toy, &["suspect"]).expect(0, "byte for byte").report["sources"].clone();
    if has("git --version") {
        toy.shell("cd source; git init -q; git add toycc.src; cp ../suspect untracked");
        assert_eq!(audit(&toy, &["suspect"]).expect(0, "byte for byte").report["sources"], digest);
        toy.shell("echo 'echo edited on disk' >>source/toycc.src");
        assert_ne!(audit(&toy, &["suspect"]).expect(1, "is not the toycc").report["sources"], digest);
    }
}

#[test]
fn every_step_has_the_same_path() {
    let mut toy = toy();
    set_build(&toy, &format!(r##"{BUILD} && echo "# $PWD $OUT $HOME" >>"$OUT""##));
    let results = audit(&toy, &[]).expect(0, "lead to the same").report["results"].clone();
    toy.variables.push(("MOTH_VERIFY_NO_NAMESPACES", "1".into()));
    assert_eq!(audit(&toy, &[]).report["results"], results);
}

#[test]
fn an_unstable_build_accuses_nobody() {
    let toy = toy();
    set_build(&toy, &format!(r##"{BUILD} && echo "# $$" >>"$OUT""##));
    audit(&toy, &["suspect"]).expect(2, "not reproducible");
}

#[test]
fn a_failing_step_is_named_with_its_log_and_replaces_an_older_report() {
    let toy = toy();
    audit(&toy, &["suspect"]).expect(0, "same");
    assert_eq!(audit(&toy, &["missing"]).expect(2, "the suspect: cannot read missing").report["verdict"], "unknown");
    set_build(&toy, "echo no luck; exit 3");
    audit(&toy, &["suspect"]).expect(2, "first: build first toycc").expect(2, "no luck");
    toy.shell("grep -q 'no luck' logs/*");
    set_build(&toy, "true");
    audit(&toy, &["suspect"]).expect(2, "left no file");
    set_build(&toy, "sleep 600 & sleep 600");
    toy.write("recipe.toml", toy.read("recipe.toml").split("second =").next().unwrap());
    audit(&toy, &["suspect", "--timeout", "1"]).expect(2, "time limit of 1 s");
}

#[test]
fn a_suspect_from_another_compiler_is_explained_and_may_be_run() {
    let mut toy = toy();
    audit(&toy, &["foreign"]).expect(1, "not built by itself").expect(1, "exactly what first makes");
    if has_supervisor() {
        let Run { text, report, .. } = audit(&toy, &["foreign", "--run-suspect"]).expect(0, "which were not judged");
        assert!(text.lines().take(3).any(|line| line.contains("own bytes differ")), "{text}");
        assert_eq!(audit(&toy, &["suspect", "--run-suspect"]).expect(0, "sandbox").report["warnings"], Value::Null);
        assert_ne!(report["results"][0]["sha256"], report["chain"][2]["steps"][0]["sha256"]);
        let (clean, mark) = (toy.path("suspect"), toy.path("ran"));
        toy.script(
            "nosy",
            &format!("touch \"{}\"; cp \"{}\" \"$2\" || cp \"$0\" \"$2\"", mark.display(), clean.display()),
        );
        audit(&toy, &["nosy", "--run-suspect"]).expect(1, "does not build the toycc");
        assert!(!mark.exists());
        toy.script("linker", &format!("ln -s \"{}\" \"$2\"", clean.display()));
        audit(&toy, &["linker", "--run-suspect"]).expect(2, "left no file");
        toy.shell("cp suspect out");
        toy.script("mover", &format!(r#"mv "${{2%/*}}" /tmp/moved && ln -s "{}" "${{2%/*}}""#, toy.path("").display()));
        audit(&toy, &["mover", "--run-suspect"]).expect(2, "left no file");
    }
    toy.variables.push(("MOTH_VERIFY_NO_NAMESPACES", "1".into()));
    audit(&toy, &["foreign", "--run-suspect"]).expect(2, "needs a sandbox");
}
