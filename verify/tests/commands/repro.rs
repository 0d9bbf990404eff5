use crate::scratch::{Run, Scratch, has};
use serde_json::json;

fn project() -> Scratch {
    let project = Scratch::new();
    project.write("source/a.txt", "a");
    project.write("source/b.txt", "b");
    project
}

fn repro(project: &Scratch, flags: &[&str], build: &str) -> Run {
    let usual = ["repro", "--artifact", "out", "--source", "source", "--json", "report.json", "--logs", "logs"];
    project.run(&[&usual, flags, &["--", "sh", "-c", build]].concat())
}

#[track_caller]
fn assert_causes(project: &Scratch, build: &str, causes: &[&str]) {
    let run = repro(project, &[], build);
    let not_varied = run.report["not_varied"].as_array().unwrap();
    if let Some(lack) = not_varied.iter().find(|it| causes.contains(&it["name"].as_str().unwrap())) {
        return eprintln!("skipped: this machine cannot vary {lack}");
    }
    assert_eq!((run.status, &run.report["causes"]), (1, &json!(causes)), "{}", run.text);
}

#[test]
fn a_steady_build_is_reproducible_and_leaves_the_source_alone() {
    let project = project();
    let report = repro(&project, &["--hold", "path,home"], "umask 022; mkdir out; cat *.txt >out/all; pwd >out/here")
        .expect(0, "is reproducible")
        .report;
    assert_eq!(report["causes"], json!([]));
    assert_eq!(report["not_varied"][0]["name"], "path");
    assert!(!project.path("source/out").exists());
}

#[test]
fn each_factor_that_matters_is_named() {
    let build = r#"{ pwd; date +%z; umask; echo "$HOME $USER"; } >out"#;
    assert_causes(&project(), build, &["path", "timezone", "umask", "home", "environment"]);
}

#[test]
fn factors_that_need_the_machine_are_named() {
    let build = r#"{ locale charmap; find . -name '*.txt'
        grep -F '[stack]' /proc/self/maps | cut -d' ' -f1 | cut -d- -f2; nproc; } >out"#;
    assert_causes(&project(), build, &["locale", "file-order", "aslr", "cpus"]);
}

#[test]
fn the_size_of_the_environment_is_not_blamed_for_an_address() {
    // The 28th field is where the stack starts.
    assert_causes(&project(), "cut -d' ' -f28 /proc/self/stat >out", &["aslr"]);
}

#[test]
fn factors_that_matter_only_together_are_found() {
    let build = r#"if [ "$(umask)$TZ" = 0077LINT-14 ]; then echo rare; else echo usual; fi >out"#;
    assert_causes(&project(), build, &["timezone", "umask"]);
}

#[test]
fn a_held_clock_shows_a_date() {
    if has("faketime --version") {
        assert_causes(&project(), "date -u '+%Y %s' >out", &["time"]);
    }
}

#[test]
fn the_real_clock_is_found_beside_another_cause() {
    let run = repro(&project(), &["--real-clock"], "{ date +%s; umask; } >out").expect(1, "not reproducible");
    // On a machine too busy for two builds in a second, the tool rightly says less.
    let too_busy = run.report["notes"].to_string().contains("do not fit in one second");
    assert_eq!(run.report["causes"], json!(["time", if too_busy { "unstable" } else { "umask" }]));
}

#[test]
fn a_slow_build_without_faketime_may_be_either() {
    let run = repro(&project(), &["--real-clock"], "sleep 0.55; date +%s >out").expect(1, "do not fit in one second");
    assert_eq!(run.report["causes"], json!(["time", "unstable"]));
}

#[test]
fn builds_that_libfaketime_would_upset_still_get_a_verdict() {
    let build = "rustc -V >out; env | grep FAKETIME_SHARED >>out; true";
    repro(&project(), &["--timeout", "60"], build).expect(0, "is reproducible");
    repro(&project(), &[], r#"[ -z "$FAKETIME" ] && echo done >out"#).expect(0, "is reproducible");
}

#[test]
fn chance_is_unstable() {
    assert_causes(&project(), "head -c 16 /dev/urandom >out", &["unstable"]);
}

#[test]
fn repeating_catches_a_rare_difference() {
    let project = project();
    let count = project.path("count");
    let build = format!(r#"echo >>"{0}"; [ "$(wc -l <"{0}")" = 6 ]; echo $? >out"#, count.display());
    repro(&project, &[], &build).expect(0, "is reproducible");
    assert_eq!(
        repro(&project, &["--repeat", "3"], &build).expect(1, "not reproducible").report["causes"],
        json!(["unstable"])
    );
}

#[test]
fn an_old_artifact_or_a_failing_build_gives_no_verdict() {
    let project = project();
    project.write("source/out", "stale");
    repro(&project, &[], "true").expect(2, "did not make out");
    repro(&project, &[], "touch out; echo broken; exit 1").expect(2, "broken");
    repro(&project, &[], "mkdir out").expect(2, "is empty");
    repro(&project, &[], &format!("ln -s \"{}\" out", project.path("source/out").display())).expect(2, "leads out");
    project.run(&["repro", "--artifact", "../out", "--", "true"]).expect(2, "must lie inside the source");
}
