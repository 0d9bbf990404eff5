//! Where reports go: never over an input, whole or not at all, and into pipes.

use crate::ddc::{audit, toy};
use crate::scratch::Scratch;
use std::os::unix::fs::FileTypeExt;

fn pair() -> Scratch {
    let pair = Scratch::new();
    pair.write("a/file", "one\n");
    pair.write("b/file", "two\n");
    pair
}

/// Runs a script in which `$verify` is the tool.
fn script(scratch: &Scratch, text: &str) {
    scratch.shell(&format!("verify='{}'; {text}", env!("CARGO_BIN_EXE_moth-verify")));
}

#[test]
fn a_report_never_replaces_an_input() {
    let toy = toy();
    let before = [toy.read("suspect"), toy.read("source/toycc.src")];
    toy.shell("ln -s suspect link");
    audit(&toy, &["suspect", "--html", "link"]).expect(2, "it is an input");
    audit(&toy, &["suspect", "--html", "source/toycc.src"]).expect(2, "a file of an input folder");
    audit(&toy, &["suspect", "--html", "source/../report.json"]).expect(2, "name the same file");
    assert_eq!([toy.read("suspect"), toy.read("source/toycc.src")], before);
}

#[test]
fn in_an_input_folder_only_an_earlier_report_is_replaced() {
    let pair = pair();
    pair.run(&["diff", "a", "b", "--json", "b/file"]).expect(2, "a file of an input folder");
    for _ in 0..2 {
        pair.run(&["diff", "a", "b", "--json", "a/report.json", "--html", "a/report.html"]).expect(1, "differ");
    }
}

#[test]
fn a_report_that_does_not_fit_leaves_the_old_file() {
    let pair = pair();
    pair.write("page", "old");
    script(
        &pair,
        r#"trap '' XFSZ; ulimit -f 1; status=0
        "$verify" diff a b --html page >/dev/null 2>&1 || status=$?; [ $status = 2 ]"#,
    );
    assert_eq!(pair.read("page"), "old");
    assert_eq!(pair.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_fifo_is_written_to_and_stays() {
    let pair = pair();
    script(&pair, r#"mkfifo pipe; cat pipe >report.json & "$verify" diff a a --json pipe >/dev/null; wait"#);
    assert!(pair.read("report.json").contains(r#""verdict": "same""#));
    assert!(pair.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn a_closed_pipe_changes_nothing_else() {
    let pair = pair();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_moth-verify"));
    command.args(["diff", "a", "b", "--json", "report.json"]).current_dir(pair.path("")).stdout(writer);
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
    assert!(pair.read("report.json").contains(r#""verdict": "different""#));
}
