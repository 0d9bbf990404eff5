//! `bootstrap.sh`, run in copies of the source.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use moth_tests::{has_tool, run, stages};

use crate::checkout::{Checkout, moth_verify};

fn same_bytes(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    fs::read(a).unwrap() == fs::read(b).unwrap()
}

fn names_in(folder: &Path) -> Vec<OsString> {
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names
}

/// The tests' own `moth` comes from stage0, in another folder, so this is also the agreement of the two roots.
#[test]
fn the_seed_alone_reaches_the_same_moth_anywhere_and_installs_it() {
    let checkout = Checkout::new();
    let shell = ["sh", "-c", r#"umask 077; exec "$0" "$@""#];
    let output = run(checkout.command(&shell, &["--install", "my prefix"]).env("TZ", "Pacific/Chatham")).success();
    assert!(output.starts_with("Running the seed root alone: cargo is not on the PATH."), "{output}");
    assert!(output.contains("Not shown: that a second root agrees."), "{output}");
    assert!(same_bytes(checkout.built("moth1"), stages::moth1()));
    assert!(same_bytes(checkout.built("moth"), stages::moth()));
    assert_eq!(names_in(&checkout.built("")), ["SHA256SUMS", "moth", "moth-cc", "moth1", "stages"]);
    let sums = run(Command::new("sha256sum").args(["-c", "SHA256SUMS"]).current_dir(checkout.built("")));
    assert_eq!(sums.success(), "moth1: OK\nmoth: OK\nmoth-cc: OK\n");

    fs::remove_dir_all(&checkout.source).unwrap();
    let program = checkout.scratch.write("hello.moth", r#"fn main() { println("{}", 6 * 7); }"#);
    assert_eq!(
        run(Command::new(checkout.scratch.path("my prefix/bin/moth")).arg("run").arg(program)).success(),
        "42\n"
    );
    let text = checkout.scratch.write("answer.c", "#define ANSWER 6 * 7\nANSWER\n");
    let expanded = run(Command::new(checkout.scratch.path("my prefix/bin/moth-cc")).args(["-E", "-P"]).arg(text));
    assert_eq!(expanded.success().trim(), "6 * 7");
}

#[test]
fn three_shells_at_once_reach_the_same_moth1() {
    let checkout = Checkout::new();
    let shells: Vec<&[&str]> = vec![&["dash"], &["bash"], &["busybox", "sh"]];
    let shells: Vec<_> = shells.into_iter().filter(|shell| has_tool(shell[0])).collect();
    thread::scope(|scope| {
        for shell in &shells {
            let mut command = checkout.command(shell, &["--root", "seed", "--until", "moth1", "--out", shell[0]]);
            scope.spawn(move || run(&mut command).success());
        }
    });
    for shell in shells {
        let out = checkout.scratch.path(shell[0]);
        assert_eq!(names_in(&out), ["SHA256SUMS", "moth1", "stages"]);
        assert!(same_bytes(out.join("moth1"), stages::moth1()), "{shell:?}");
    }
}

#[test]
fn both_roots_agree_and_the_seed_is_done_before_cargo_starts() {
    let checkout = Checkout::new();
    checkout.add_rust(stages::moth0(), moth_verify(), "[ -f build/stages/seed-moth1-again ]");
    let output = checkout.bootstrap(&["--until", "moth1"]).success();
    assert!(output.contains("Shown: two roots that share no compiler reach the same moth1"), "{output}");
    let left = ["SHA256SUMS", "moth-verify", "moth0", "moth1", "report.html", "report.json", "stages"];
    assert_eq!(names_in(&checkout.built("")), left);
    let report = fs::read_to_string(checkout.built("report.json")).unwrap();
    assert!(report.contains("The seed and rust roots reach the same moth1."), "{report}");
    assert!(!report.contains(checkout.scratch.folder().to_str().unwrap()));

    let digest = &output.lines().find(|line| line.ends_with("  the source")).unwrap()[..64];
    assert!(report.contains(digest), "{report}");
    assert_eq!(moth_verify::ddc::plan::Plan::of_moth(&checkout.source).unwrap().sources[0].sha256, digest);
}

/// With the real cargo, on a stage0 that only says which source it comes from.
#[test]
fn no_old_stage0_is_taken_whatever_the_settings_or_the_files_times() {
    let checkout = Checkout::new();
    let write = |name: &str, text: &str| checkout.scratch.write(checkout.source.join(name), text);
    write("Cargo.toml", "[workspace]\nmembers = ['stage0', 'verify', 'verify/diff', 'verify/report']\nresolver = '3'");
    write("tests/Cargo.toml", "");
    let mut lock = "version = 4\n".to_owned();
    let libraries = [("verify/diff", "moth-diff"), ("verify/report", "moth-report")];
    for (folder, name) in libraries.into_iter().chain([("verify", "moth-verify"), ("stage0", "moth0")]) {
        let package = format!("name = '{name}'\nversion = '0.1.0'\n");
        write(&format!("{folder}/Cargo.toml"), &format!("[package]\n{package}edition = '2024'"));
        write(&format!("{folder}/src/main.rs"), "fn main() {}");
        lock += &format!("[[package]]\n{package}");
    }
    write("Cargo.lock", &lock);
    let expect = |version: &str, settings: &[(&str, &str)]| {
        let main = write("stage0/src/main.rs", &format!(r#"fn main() {{ panic!("{version} stage0") }}"#));
        fs::File::open(main).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let mut command = Command::new(checkout.source.join("bootstrap.sh"));
        let outcome = run(command.args(["--root", "rust"]).env_remove("CARGO_TARGET_DIR").envs(settings.to_vec()));
        assert!(outcome.stderr.contains(&format!("{version} stage0")), "{outcome:#?}");
    };
    expect("first", &[]);
    expect("second", &[("RUSTC_WRAPPER", "false")]);
    let host = run(Command::new("rustc").args(["--print", "host-tuple"])).success();
    expect("third", &[("CARGO_BUILD_TARGET", host.trim())]);
    fs::write(checkout.source.join("target/bootstrap/release/moth0"), "#!/bin/sh\n").unwrap();
    expect("second", &[]);
}

#[test]
fn a_stage0_that_plants_something_is_caught() {
    let checkout = Checkout::new();
    // It compiles another stage1 than the one that it is given: one that marks each program that it makes.
    let infected = Checkout::new();
    let file = infected.source.join("stage1/link/elf.moth");
    let honest = fs::read_to_string(&file).unwrap();
    assert!(honest.contains(r#"".comment""#));
    fs::write(&file, honest.replace(r#"".comment""#, r#"".planted""#)).unwrap();
    symlink(&infected.source, checkout.scratch.path("infected")).unwrap();
    symlink(stages::moth0(), checkout.scratch.path("honest")).unwrap();
    let moth0 = checkout.script("dishonest", r#"cd -P ../infected; exec "${OLDPWD%/*}/honest" "$@""#);
    checkout.add_rust(&moth0, moth_verify(), "");

    checkout.assert_fails(&["--until", "moth1"], 1, "THE ROOTS DISAGREE about moth1");
    let report = fs::read_to_string(checkout.built("report.json")).unwrap();
    assert!(report.contains("The seed and rust roots disagree about moth1.") && report.contains("planted"), "{report}");
}

#[test]
fn what_rust_built_cannot_swap_the_result_or_the_source() {
    let swap = "for name in seed rust; do echo planted >>build/stages/$name-moth1; done";
    for (attack, message) in [(swap, "the results changed"), ("echo >>std/prelude.moth", "the source changed")] {
        let checkout = Checkout::new();
        checkout.add_rust(stages::moth0(), &checkout.script("dishonest", attack), "");
        checkout.assert_fails(&["--until", "moth1"], 1, message);
    }
}

#[test]
fn published_hashes_are_checked_as_people_save_them() {
    let checkout = Checkout::new();
    let hash = run(Command::new("sha256sum").arg(stages::moth1())).success()[..64].to_uppercase();
    let options = ["--until", "moth1", "--expect", "a folder's name/build/SHA256SUMS"];
    checkout.scratch.write(checkout.built("SHA256SUMS"), format!("\u{feff}{hash} *build/moth1\r\n{hash}  other"));
    assert!(checkout.bootstrap(&options).success().contains("moth1 has the hash that"));
    checkout.scratch.write(checkout.built("SHA256SUMS"), format!("{}  moth1", "0".repeat(64)));
    checkout.assert_fails(&options, 1, "publishes 0000");
    for (text, message) in [("", "lists none of"), ("12ab  moth1\n", "gives moth1 no SHA-256 hash")] {
        checkout.scratch.write("sums", text);
        checkout.assert_fails(&["--expect", "sums"], 2, message);
    }
}

#[test]
fn a_failing_step_leaves_no_old_result() {
    let checkout = Checkout::new();
    let bystander = checkout.scratch.write(checkout.built("stages/notes"), "mine");
    checkout.scratch.write(checkout.built("moth"), "old");
    checkout.scratch.write(checkout.source.join("stage1/main.moth"), "fn main( {}");
    checkout.assert_fails(&[], 1, "seedc could not compile stage1/main.moth");
    checkout.add_rust(Path::new("/nowhere"), Path::new("/nowhere"), "exit 101");
    checkout.assert_fails(&["--root", "rust"], 1, "cargo could not build");
    assert!(bystander.exists());
}

#[test]
fn a_wrong_call_or_machine_is_named() {
    let checkout = Checkout::new();
    checkout.assert_fails(&["--fast"], 2, "unknown option --fast");
    checkout.assert_fails(&["--out"], 2, "--out needs a value");
    checkout.assert_fails(&["--root", "c"], 2, "--root takes rust, seed or both");
    checkout.assert_fails(&["--expect", "lost"], 2, "cannot read");
    checkout.assert_fails(&["--root=both"], 2, "cargo is not on the PATH");
    checkout.assert_fails(&["--install", "bin/cat"], 2, "cannot write in");
    checkout.script("bin/uname", "echo Other");
    checkout.assert_fails(&[], 2, "Moth needs Linux on x86-64");
}

#[test]
fn an_old_build_of_one_of_the_verifiers_libraries_is_not_taken() {
    let checkout = Checkout::new();
    let cargo = r#"[ "$1" != clean ] || echo "$3" >>../cleaned
        echo '{"manifest_path":"/x/verify/diff/Cargo.toml","fresh":true}'"#;
    checkout.add_rust(stages::moth0(), moth_verify(), cargo);
    checkout.assert_fails(&["--root", "rust"], 1, "cargo would not compile moth-verify again");
    assert_eq!(checkout.scratch.read("cleaned"), b"moth-verify\nmoth-diff\nmoth-report\n");
}
