//! Comparisons of folders.

use super::*;
use crate::diff::{artifact_at, compare_paths};

/// Compares two folders that are alike until `script` runs in the second.
fn compare_after(script: &str) -> Comparison {
    let root = tempfile::tempdir().unwrap();
    let setup =
        "mkdir -p a/sub && echo one > a/sub/file && echo two > a/.hidden && ln -s . a/link && cp -a a b && cd b";
    assert!(
        Command::new("sh").args(["-c", &format!("{setup} && {script}")]).current_dir(&root).status().unwrap().success()
    );
    let found = compare_paths("a", &root.path().join("a"), "b", &root.path().join("b")).unwrap();
    assert_eq!(artifact_at("b", &root.path().join("b")).unwrap(), found.b);
    assert_eq!(found.a.sha256 != found.b.sha256, found.verdict == Verdict::Different);
    found
}

#[test]
fn every_kind_of_difference_is_named() {
    for (script, line) in [
        ("echo uno > sub/file", "File sub/file: bytes changed"),
        ("rm .hidden", "removed .hidden: a file only in A"),
        ("mkdir empty", "added empty: a folder only in B"),
        ("ln -sfn sub link", "changed link: a link to . became a link to sub"),
        ("rm .hidden && mkfifo .hidden", "changed .hidden: a file became a special file"),
        ("touch \"$(printf '../a/\\377')\" \"$(printf '\\376')\"", "a file only in B"),
    ] {
        let found = compare_after(script);
        assert_eq!(found.verdict, Verdict::Different);
        assert!(found.to_string().contains(line), "{found}");
    }
}

#[test]
fn permissions_get_a_note_and_pipes_no_verdict() {
    let found = compare_after("chmod 700 sub/file");
    assert_eq!((found.verdict, found.equal_files, found.notes.len()), (Verdict::Same, 2, 1));
    assert_eq!(compare_after("mkfifo pipe ../a/pipe").verdict, Verdict::Unknown);
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let root = tempfile::tempdir().unwrap();
    let (huge, missing) = (root.path().join("huge"), root.path().join("missing"));
    std::fs::File::create(&huge).unwrap().set_len(3 << 30).unwrap();
    for (other, message) in [(root.path(), "is a folder"), (&missing, "missing"), (&huge, "limit of 2 GiB")] {
        let error = compare_paths("a", &huge, "b", other).unwrap_err();
        assert!(format!("{error:#}").contains(message), "{error:#}");
    }
}
