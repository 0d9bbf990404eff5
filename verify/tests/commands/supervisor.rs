//! What a step can reach, and what is left of it, with each part of the supervisor and without.

use crate::ddc::{BUILD, audit, set_build, toy};
use crate::repro::{project, repro};
use crate::scratch::{Scratch, has, has_supervisor};
use std::fs;
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const NO_NAMESPACES: &str = "MOTH_VERIFY_NO_NAMESPACES";
const NO_PTRACE: &str = "MOTH_VERIFY_NO_PTRACE";
const MODES: [&[&str]; 4] = [&[], &[NO_NAMESPACES], &[NO_PTRACE], &[NO_NAMESPACES, NO_PTRACE]];

fn without(parts: &[&'static str], mut folder: Scratch) -> Scratch {
    folder.variables.extend(parts.iter().map(|part| (*part, "1".to_owned())));
    folder
}

fn is_running(word: &str) -> bool {
    let lines = fs::read_dir("/proc").unwrap().flatten().flat_map(|process| fs::read(process.path().join("cmdline")));
    lines.into_iter().any(|line| line == format!("sleep\0{word}\0").as_bytes())
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn no_process_outlives_its_step_or_the_time_limit() {
    std::thread::scope(|scope| {
        for (index, mode) in MODES.iter().enumerate() {
            scope.spawn(move || {
                let (project, seconds) = (without(mode, project()), format!("600.{index}{}", std::process::id()));
                let daemon = format!("(setsid sleep {seconds} &); sleep 0.1");
                repro(&project, &[], &format!("{daemon}; exit 3")).expect(2, "exit status: 3");
                assert!(!is_running(&seconds), "{mode:?}");
                repro(&project, &["--timeout", "1"], &format!("{daemon}; sleep {seconds}"))
                    .expect(2, "time limit of 1 s");
                assert!(!is_running(&seconds), "{mode:?}");
            });
        }
    });
}

#[test]
fn a_killed_audit_leaves_no_process_and_no_copy() {
    for (index, mode) in MODES.iter().enumerate() {
        let (toy, seconds) = (toy(), format!("601.{index}{}", std::process::id()));
        set_build(&toy, &format!("(setsid sleep {seconds} &); sleep {seconds}"));
        fs::create_dir(toy.path("tmp")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_moth-verify"));
        command.args(["ddc", "--recipe", "recipe.toml", "--logs", "logs"]).current_dir(toy.path(""));
        command.env("TMPDIR", toy.path("tmp")).envs(mode.iter().map(|part| (part, "1"))).stderr(Stdio::null());
        let mut audit = command.spawn().unwrap();
        wait_until(|| is_running(&seconds));
        audit.kill().unwrap();
        audit.wait().unwrap();
        wait_until(|| !is_running(&seconds) && fs::read_dir(toy.path("tmp")).unwrap().next().is_none());
    }
}

#[test]
fn what_a_build_writes_elsewhere_reaches_no_other_build() {
    if !has_supervisor() {
        return;
    }
    let cached = |project: &Scratch| {
        let cache = project.path("cache");
        format!(r#"[ -e "{0}" ] || head -c 8 /dev/urandom >"{0}"; cp "{0}" out"#, cache.display())
    };
    let whole = project();
    repro(&whole, &[], &cached(&whole)).expect(1, "unstable");
    assert!(!whole.path("cache").exists());
    let plain = without(&[NO_NAMESPACES], project());
    repro(&plain, &[], &cached(&plain)).expect(2, "written during this audit");
}

#[test]
fn what_lies_above_the_work_folder_is_not_inherited() {
    if !has_supervisor() {
        return;
    }
    let left = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    fs::write(&left, ": planted\n").unwrap();
    let toy = toy();
    set_build(&toy, &format!(r#"{BUILD} && {{ cat {} >>"$OUT" || true; }}"#, left.path().display()));
    audit(&toy, &["suspect"]).expect(0, "byte for byte");
    audit(&without(&[NO_NAMESPACES], toy), &["suspect"]).expect(2, "lies above its work folder");
}

#[test]
fn ddc_has_no_network_and_repro_tells_of_its_use() {
    if !has_supervisor() || !has("bash --version") {
        return;
    }
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("bash -c ': </dev/tcp/127.0.0.1/{}'", server.local_addr().unwrap().port());
    for mode in &MODES[..3] {
        let toy = without(mode, toy());
        set_build(&toy, &format!("! {connect} && {BUILD}"));
        audit(&toy, &["suspect"]).expect(0, "byte for byte");
    }
    repro(&project(), &[], &format!("{connect} && echo >out")).expect(0, "used the network");
    assert!(!repro(&project(), &[], "echo >out").text.contains("network"));
}

#[test]
fn without_namespaces_repro_claims_only_what_it_varied() {
    let report = repro(&without(&[NO_NAMESPACES], project()), &[], "echo >out").expect(0, "Not watched").report;
    for factor in ["cpus", "user", "host"] {
        assert!(report["not_varied"].as_array().unwrap().iter().any(|it| it["name"] == factor), "{report}");
        assert!(!report["shown"].to_string().contains(factor), "{report}");
    }
}

#[test]
fn signals_and_job_control_work_under_the_tracer() {
    let build = "sleep 600 & kill -STOP $!; kill -CONT $!; kill -35 $!; wait $!; [ $? = 163 ] && yes | head -n 1 >out";
    repro(&project(), &["--timeout", "60"], build).expect(0, "is reproducible");
}

#[test]
fn a_32_bit_program_is_watched_too() {
    let project = project();
    project.write("open.s", include_str!("../toy/open32.s"));
    project.write("source/old.o", b"\x7fELF stale");
    let assemble = "as --32 open.s -o open.o && ld -m elf_i386 open.o -o source/open && source/open";
    if has_supervisor() && has(&format!("cd \"{}\" && {assemble}", project.path("").display())) {
        repro(&project, &["--binary-input", "open"], "./open && echo >out").expect(2, "used old.o");
        let report =
            repro(&project, &["--binary-input", "open"], "rm old.o; ./open && echo >out").expect(0, "32-bit").report;
        assert!(!report["varied"].to_string().contains("\"time\""));
    }
}

#[test]
fn a_step_cannot_reach_the_users_terminal() {
    if has("script --version") {
        let (project, program) = (project(), env!("CARGO_BIN_EXE_moth-verify"));
        project.write("source/build.sh", "! (: </dev/tty) && echo >out");
        project.script(
            "run",
            &format!(r#": </dev/tty && "{program}" repro --source source --artifact out --logs logs -- sh build.sh"#),
        );
        project.shell("script -qec ./run typescript </dev/null >output");
    }
}

#[test]
fn a_step_of_ddc_reaches_its_own_server_but_not_the_machines() {
    if !has_supervisor() || !has("/usr/bin/perl -MIO::Socket::UNIX -e 1") {
        return;
    }
    for mode in &MODES[..2] {
        let toy = without(mode, toy());
        let _server = std::os::unix::net::UnixListener::bind(toy.path("socket")).unwrap();
        toy.write("source/talk.pl", include_str!("../toy/talk.pl"));
        set_build(&toy, &format!("/usr/bin/perl talk.pl \"{}\" && {BUILD}", toy.path("socket").display()));
        toy.write("recipe.toml", format!("tools = ['/usr/bin/perl']\n{}", toy.read("recipe.toml")));
        audit(&toy, &["suspect"]).expect(0, "byte for byte");
    }
}
