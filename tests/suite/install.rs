//! What `docs/install.md` offers: the release archive, the crate, the completions and the colouring.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use moth_tests::{Scratch, has_tool, root, run, stages};

use crate::checkout::{Checkout, moth_verify};

fn read(file: &str) -> String {
    fs::read_to_string(root().join(file)).unwrap()
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '-').filter(|word| !word.is_empty()).collect()
}

/// Copies the source to a new git repository under this umask, and gives the archive that is made of it.
///
/// To be quick, stage1 stands in for stage2, an empty program for moth-cc, and a script that calls moth-verify is
/// packed in its place. `.ci/audits` audits a real release.
fn release(umask: &str, time_zone: &str) -> (Checkout, PathBuf) {
    let checkout = Checkout::new();
    let verifier = checkout.script("verifier", &format!(r#"exec "{}" "$@""#, moth_verify().display()));
    checkout.add_rust(stages::moth0(), &verifier, "");
    checkout.add_tools(&["git", "gzip", "mktemp", "sh", "tar"]);
    let script = r#"umask "$1"; cp -R "$0" copy; rm -r copy/stage2; cp -R copy/stage1 copy/stage2
        echo 'fn main() {}' >copy/cc/main.moth
        git init -q copy; git -C copy add .; copy/packaging/release.sh out"#;
    let mut shell = checkout.program("sh");
    let path = run(shell.args(["-ec", script]).arg(&checkout.source).arg(umask).env("TZ", time_zone)).success();
    (checkout, path.trim_end().into())
}

#[test]
fn a_release_is_the_same_twice_and_passes_its_own_audit() {
    if !["git", "gzip", "tar"].into_iter().all(has_tool) {
        return;
    }
    let other = thread::spawn(|| release("077", "Pacific/Chatham"));
    let (checkout, archive) = release("022", "UTC");
    let (_kept, other) = other.join().unwrap();
    assert!(fs::read(&archive).unwrap() == fs::read(other).unwrap());

    fs::remove_file(checkout.scratch.path("bin/cargo")).unwrap();
    fs::remove_dir_all(&checkout.source).unwrap();
    let script = r#"tar -xzf "$0"; rm -rf copy; cd moth-*-linux; sha256sum -c SHA256SUMS
        ./moth-verify ddc moth --source source --json ../audit.json --logs ../logs"#;
    let output = run(checkout.program("sh").args(["-ec", script]).arg(&archive)).success();
    assert!(output.starts_with("moth1: OK\nmoth: OK\nmoth-cc: OK\n"), "{output}");

    let digest = |report: &Path| {
        let report: serde_json::Value =
            serde_json::from_slice(&checkout.scratch.read(report.to_str().unwrap())).unwrap();
        report["sources"][0]["sha256"].as_str().unwrap().to_owned()
    };
    let unpacked = Path::new(concat!("moth-", env!("CARGO_PKG_VERSION"), "-x86_64-linux"));
    assert_eq!(digest(Path::new("audit.json")), digest(&unpacked.join("report.json")));
}

#[test]
fn each_crate_holds_all_that_its_source_includes() {
    for (package, folder) in [("moth-verify", "verify"), ("moth-diff", "verify/diff"), ("moth-report", "verify/report")]
    {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["package", "--package", package, "--list", "--allow-dirty", "--locked", "--offline"]);
        let listing = run(cargo.current_dir(root())).success();
        let files: BTreeSet<_> = listing.lines().map(Path::new).collect();
        assert!(["LICENSE", "Cargo.lock", "src/lib.rs"].iter().all(|file| files.contains(Path::new(file))));
        for file in files.iter().filter(|file| file.starts_with("src") && file.extension().is_some_and(|it| it == "rs"))
        {
            let text = fs::read_to_string(root().join(folder).join(file)).unwrap();
            for included in ["include_str!(\"", "include_bytes!(\""].iter().flat_map(|start| text.split(start).skip(1))
            {
                let included = file.with_file_name(included.split('"').next().unwrap());
                assert!(files.contains(included.as_path()), "{} lies outside {package}", included.display());
            }
        }
    }
}

#[test]
fn completions_offer_the_commands_and_flags_that_moth_takes() {
    let scratch = Scratch::new();
    let help = scratch.shell("moth --help").success();
    let commands: BTreeSet<_> =
        help.lines().filter_map(|line| line.strip_prefix("  moth ")?.split(' ').next()).collect();
    let mut flags = words(&help);
    flags.retain(|word| word.starts_with('-') && !["-", "--", "--help", "--version"].contains(word));
    assert!(commands.contains("build") && flags.contains("-O0"));

    let fish =
        read("packaging/completions/moth.fish").replace(" -l ", " --").replace(" -o ", " -").replace(" -s ", " -");
    for script in [read("packaging/completions/_moth"), read("packaging/completions/moth.bash"), fish] {
        let known = words(&script);
        assert_eq!(commands.union(&flags).find(|word| !known.contains(*word)), None, "{script}");
    }
    if !has_tool("bash") {
        return;
    }
    for command in commands {
        let ask = r#". packaging/completions/moth.bash; COMP_WORDS=(moth "$0" -) COMP_CWORD=2
            _moth; echo "${COMPREPLY[@]}""#;
        let offered = run(Command::new("bash").args(["-c", ask, command]).current_dir(root())).success();
        let mut taken = flags.clone();
        taken.retain(|flag| !scratch.shell(&format!("moth {command} {flag}")).stderr.contains("has no flag"));
        assert_eq!(words(&offered), taken, "moth {command}");
    }
}

#[test]
fn editors_colour_every_keyword() {
    let definition = read("docs/language.md");
    let keywords = words(definition.split("- Keywords: `").nth(1).unwrap().split('`').next().unwrap());
    let vim = read("packaging/vim/syntax/moth.vim");
    let vim: Vec<_> = vim.lines().filter(|line| line.starts_with("syntax keyword")).flat_map(words).collect();
    let grammar: serde_json::Value = serde_json::from_str(&read("packaging/vscode/moth.tmLanguage.json")).unwrap();
    let rules = grammar["patterns"].as_array().unwrap().iter();
    let code: Vec<_> = rules.filter_map(|rule| rule["match"].as_str()).flat_map(words).collect();
    assert!(keywords.contains("while"));
    for keyword in keywords {
        assert!(vim.contains(&keyword) && code.contains(&keyword), "{keyword}");
    }
}
