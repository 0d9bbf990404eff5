use crate::scratch::{Run, Scratch, has, has_supervisor};
use serde_json::json;

pub fn project() -> Scratch {
    let project = Scratch::new();
    project.write("source/a.txt", "a");
    project.write("source/b.txt", "b");
    project
}

pub fn repro(project: &Scratch, flags: &[&str], build: &str) -> Run {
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
    let build = r#"if [ "$(umask)$(date +%z)" = 0077+1400 ]; then echo rare; else echo usual; fi >out"#;
    assert_causes(&project(), build, &["timezone", "umask"]);
}

#[test]
fn the_user_the_host_and_the_processors_change_however_they_are_asked() {
    let questions = [
        ("user", "id -u; whoami; id -gn; stat -c %U a.txt"),
        ("host", "uname -n; cat /proc/sys/kernel/hostname"),
        (
            "cpus",
            "nproc; nproc --all; getconf _NPROCESSORS_ONLN; grep -c ^processor /proc/cpuinfo; grep -c ^cpu /proc/stat",
        ),
        ("timezone", "date -d @0 +%z; env -u TZ date -d @0 +%z"),
        ("time", "date -u +%Y; touch new; date -u -r new +%Y"),
    ];
    let project = project();
    let build: String = questions.iter().flat_map(|it| it.1.split("; ")).map(|it| format!("{it} >>out; ")).collect();
    if !has_supervisor() {
        return;
    }
    let run = repro(&project, &[], &build).expect(1, "not reproducible");
    if run.report["not_varied"].to_string().contains("one processor") || !has("test -e /etc/localtime") {
        return eprintln!("skipped: this test needs two processors and tzdata");
    }
    assert_eq!(run.report["causes"], json!(["time", "timezone", "cpus", "user", "host"]));
    // Each answer is a line, and each must have changed.
    let rows = run.report["comparisons"][0]["changes"][0]["hunks"][0]["rows"].as_array().unwrap();
    assert!(rows.iter().all(|row| row["changed"] == true), "{}", run.text);
}

#[test]
fn a_static_program_sees_the_moved_clock_and_its_waits_still_end() {
    let project = project();
    project.write("clock.c", include_str!("../toy/clock.c"));
    if has_supervisor()
        && has(&format!("cd \"{}\" && gcc -static -pthread clock.c -o source/clock", project.path("").display()))
    {
        let run = repro(&project, &["--binary-input", "clock", "--timeout", "60"], "./clock >out");
        assert_eq!((run.status, &run.report["causes"]), (1, &json!(["time"])), "{}", run.text);
        assert_eq!(
            run.text.lines().filter(|line| line.contains(" + ") && line.contains("year")).count(),
            3,
            "{}",
            run.text
        );
    }
}

#[test]
fn a_fine_timestamp_is_told_from_chance_and_found_beside_another_cause() {
    if has_supervisor() {
        assert_causes(&project(), "touch new; { date +%s%N; stat -c %.9Y new; umask; } >out", &["time", "umask"]);
        assert_causes(&project(), "head -c 16 /dev/urandom >out", &["unstable"]);
        assert_causes(&project(), "echo $$ >out", &["unstable"]);
        repro(&project(), &["--hold", "time"], "date -u +%s%N >out").expect(0, "is reproducible");
    }
}

#[test]
fn a_clock_that_is_left_alone_is_not_claimed_as_varied() {
    let run = repro(&project(), &["--real-clock"], "date +%s >out").expect(1, "cannot be told apart");
    assert_eq!(run.report["causes"], json!(["time", "unstable"]));
    assert_eq!(run.report["not_varied"][0]["name"], "time");
}

#[test]
fn a_cheap_build_is_repeated_until_luck_is_unlikely() {
    let project = project();
    repro(&project, &[], "echo >out").expect(0, "11 builds").expect(0, "once in 1024");
    repro(&project, &["--repeat", "7"], "echo >out").expect(0, "14 builds");
    // Three values, so that this test itself fails by chance once in 59,000 runs.
    let run = repro(&project, &[], "echo $(($(od -An -N1 -tu1 /dev/urandom) % 3)) >out").expect(1, "unstable");
    assert!(run.report["causes"].to_string().contains("unstable"));
}

#[test]
fn permissions_count_in_a_folder_but_not_for_a_lone_file() {
    assert_causes(&project(), "mkdir out; echo data >out/file", &["umask"]);
    repro(&project(), &[], "echo data >out").expect(0, "is reproducible");
}

#[test]
fn make_sees_which_file_is_newer() {
    let project = project();
    project.write("source/version", "old");
    project.write(
        "source/Makefile",
        "out: version\n\tcp version out\nversion: stamp\n\tcp stamp version\nstamp:\n\tumask >stamp\n",
    );
    if has("make --version") {
        assert_causes(&project, "make", &["umask"]);
    }
}

#[test]
fn objects_that_were_in_the_source_give_no_verdict() {
    let project = project();
    project.write("source/old/p.o", b"\x7fELF stale");
    for build in ["cat old/p.o >out", "mv old/p.o q.o; touch q.o; cat q.o >out", "ln old/p.o out"] {
        repro(&project, &[], build).expect(2, "old/p.o, compiled code that was already in the source");
    }
    repro(&project, &["--binary-input", "old"], "cat old/p.o >out").expect(0, "old, which --binary-input names");
    if has_supervisor() {
        let original = format!("cat \"{}\" >out", project.path("source/old/p.o").display());
        repro(&project, &[], &original).expect(2, "used old/p.o");
        project.shell(r#"cp -R source/old objects; ln -s "$PWD/objects" source/linked"#);
        let linked = format!("cat linked/p.o >out # {}", project.path("").display());
        repro(&project, &[], &linked).expect(2, "used linked/p.o");
        repro(&project, &[], "rm old/p.o; echo new >old/p.o; cat old/p.o >out").expect(0, "is reproducible");
    }
}

#[test]
fn a_published_artifact_is_rebuilt_where_it_was_built() {
    let project = project();
    let place = project.path("build/pkg-1.0");
    project.write("published", format!("{}\n", place.display()));
    let flags = ["--expect", "published", "--at", place.to_str().unwrap()];
    let report = repro(&project, &flags, "pwd >out").expect(0, "out rebuilds to the published").report;
    assert_eq!(report["varied"], json!([]));
    assert!(!project.path("build").exists());
    project.run(&["keygen", "-o", "key"]).expect(0, "wrote");
    project.run(&["attest", "report.json", "--key", "key", "-o", "signed"]).expect(0, "attests");
    project.run(&["check", "signed", "--key", "key.pub", "published"]).expect(0, "good");

    let run = repro(&project, &flags[..2], "pwd >out").expect(1, "does not rebuild").expect(1, "with --at");
    assert_eq!(run.report["causes"], json!(["path"]));
    repro(&project, &["--at", "/tmp/moth-verify/work/../x"], "pwd >out").expect(2, "cannot run at");
    repro(&project, &flags, "echo other >out").expect(1, "came from another source");
    if has_supervisor() {
        let copy = format!("cp \"{}\" out", project.path("published").display());
        repro(&project, &flags, &copy).expect(2, "has rebuilt nothing");
    }
}

#[test]
fn a_build_may_run_the_published_artifact_but_not_read_it_or_its_copy() {
    if !has_supervisor() {
        return;
    }
    let project = project();
    project.shell("cp /bin/true program; mkdir folder; echo one >folder/a; echo two >folder/b; cp -a folder mirror");
    let [program, mirror] = ["program", "mirror"].map(|name| format!("\"{}\"", project.path(name).display()));
    repro(&project, &["--expect", "program"], &format!("{program} && cp {program} out")).expect(2, "rebuilt nothing");
    repro(&project, &["--expect", "program"], &format!("{program} && echo >out")).expect(1, "does not rebuild");
    repro(&project, &["--expect", "folder"], &format!("cp -a {mirror} out")).expect(2, "rebuilt nothing");
    let honest = format!("mkdir out; cp {mirror}/a out; echo two >out/b; chmod --reference {mirror}/a out/*");
    repro(&project, &["--expect", "folder"], &honest).expect(0, "rebuilds to");
}

#[test]
fn the_published_artifact_may_come_through_a_pipe() {
    let verify = env!("CARGO_BIN_EXE_moth-verify");
    let flags = "--source source --logs logs --artifact out --expect /dev/stdin";
    project().shell(&format!("echo one | \"{verify}\" repro {flags} -- sh -c 'echo one >out' >log 2>&1"));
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

#[test]
fn a_build_that_must_be_its_own_user_still_gets_a_verdict() {
    if has_supervisor() {
        let run =
            repro(&project(), &[], r#"[ "$(whoami)" != somebody-else ] && echo >out"#).expect(0, "user had to be held");
        assert!(!run.report["varied"].to_string().contains("\"user\""));
    }
    repro(&project(), &[], r#"[ "$(umask)" = 0022 ] && echo >out"#).expect(2, "name it with --hold");
}
