//! Comparisons of folders.

use super::*;
use crate::{artifact_at, compare_paths};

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
        ("touch \"$(printf '../a/\\377')\" \"$(printf '\\376')\"", "added \\xfe: a file only in B\nremoved \\xff"),
        ("touch \"$(printf '../a/\\377')\" '\\xff'", "added \\x5cxff: a file only in B\nremoved \\xff"),
        ("chmod 644 ../a/sub/file && chmod 600 sub/file", "changed sub/file: permissions 644 became 600"),
        ("chmod 755 ../a/sub/file && chmod 4755 sub/file", "permissions 755 became 4755, setuid "),
        ("chmod 755 ../a/sub && chmod 777 sub", "changed sub: permissions 755 became 777"),
    ] {
        let found = compare_after(script);
        assert_eq!(found.verdict, Verdict::Different);
        assert!(found.to_string().contains(line), "{found}");
    }
}

#[test]
fn times_do_not_count_and_pipes_get_no_verdict() {
    let found = compare_after("touch -t 200101010000 sub/file && chmod 700 .");
    assert_eq!((found.verdict, found.equal_files), (Verdict::Same, 2));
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

#[test]
fn files_that_differ_in_the_same_slight_way_are_told_once_and_hide_no_other() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for (folder, letter) in folders.iter().zip(["a", "b"]) {
        for number in 10..30 {
            std::fs::write(folder.path().join(number.to_string()), go_object(&letter.repeat(41), "code")).unwrap();
        }
    }
    let text = || crate::compare_paths("a", folders[0].path(), "b", folders[1].path()).unwrap().to_string();
    assert!(text().contains("20 of 20 files changed, but no code or data\n"), "{}", text());
    assert!(text().contains("Likewise in 19 more files: 11, 12, 13, ..\n"), "{}", text());
    std::fs::write(folders[1].path().join("29"), go_object(&"b".repeat(41), "planted")).unwrap();
    assert!(text().contains("20 of 20 files changed\n") && text().contains("planted"), "{}", text());
}

#[test]
fn changed_functions_come_first_and_files_with_no_real_change_last() {
    let [a, b] = [("a", &b""[..]), ("b", b"\x31\xc0")].map(|(letter, extra)| {
        let folder = tempfile::tempdir().unwrap();
        let object = go_object(&letter.repeat(41), "code");
        for (name, bytes) in [("id", object), ("notes", letter.into()), ("program", tiny_program(extra, ["x", "y"]))] {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        folder
    });
    let found = crate::compare_paths("a", a.path(), "b", b.path()).unwrap();
    assert_eq!(Vec::from_iter(found.files.iter().map(|file| &file.a.name)), ["program", "notes", "id"]);
}
