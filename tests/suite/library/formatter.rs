//! `moth fmt`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use fastrand::Rng;
use moth_tests::Scratch;

use super::{project_file, sources_in};

const UNTIDY: &str = "fn main( ){print_int(1+2) ;}";
const TIDY: &str = "fn main() { print_int(1 + 2); }\n";

fn formatted(text: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("text", text);
    scratch.shell("moth fmt - < text").success()
}

/// Changes the white space of a tidy text, but no line break, string or comment.
fn spoiled(tidy: &str, rng: &mut Rng) -> String {
    let mut text = String::from(["", "\u{feff}", "\n\n"][rng.usize(..3)]);
    let space = |rng: &mut Rng| ["", " ", "   ", "\t"][rng.usize(..4)];
    for line in tidy.lines() {
        let line = line.trim_start();
        let (code, rest) = line.split_at(line.find(['"', '\'', '/']).unwrap_or(line.len()));
        text += space(rng);
        for letter in code.trim_end().chars() {
            let may_be_padded = " ()[]{},;:?@~".contains(letter);
            text += if may_be_padded { space(rng) } else { "" };
            text.push(letter);
            text += if may_be_padded && !rest.starts_with("//") { space(rng) } else { "" };
        }
        text += if code.ends_with(' ') { " " } else { "" };
        text += &format!("{rest}{}{}", space(rng), ["\n", "\r\n"][rng.usize(..2)]);
        text += if line.is_empty() || line.ends_with('{') { "\n \n" } else { "" };
    }
    text.truncate(text.trim_end().len());
    text
}

#[test]
fn white_space_is_restored() {
    let tidy = project_file("tests/format/tidy.moth");
    assert_eq!(formatted(&tidy), tidy);
    let mut rng = Rng::with_seed(6);
    for _ in 0..20 {
        assert_eq!(formatted(&spoiled(&tidy, &mut rng)), tidy);
    }
    assert_eq!(formatted("fn f(){a=-b*-c& &d;}"), "fn f() { a = -b * -c & &d; }\n");
    assert_eq!(formatted("fn f() {\n\n    g();\n\n}\n\n\n"), "fn f() {\n    g();\n}\n");
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn lines_are_broken_and_joined() {
    assert_eq!(formatted(&project_file("tests/format/messy.txt")), project_file("tests/format/mended.moth"));
}

fn without_comment(line: &str) -> &str {
    let is_outside_strings = |&(at, _): &(usize, &str)| line[..at].matches('"').count() & 1 == 0;
    line.match_indices("//").find(is_outside_strings).map_or(line, |(at, _)| &line[..at])
}

/// Joins some lines of a tidy text without comments, and puts some braces and `else`s on lines of their own.
fn rearranged(tidy: &str, rng: &mut Rng) -> String {
    let mut text = String::new();
    for line in tidy.lines().filter(|line| !line.is_empty()) {
        let mut line = line.replacen("} else", if line.trim().starts_with('}') { "}\nelse" } else { "} else" }, 1);
        if line.ends_with('{') && rng.bool() {
            line.insert(line.len() - 1, '\n');
        }
        text += &line;
        text += if line.ends_with(',') || rng.bool() { "\n" } else { " " };
    }
    text
}

#[test]
fn other_layouts_of_a_program_come_out_the_same() {
    let mut rng = Rng::with_seed(8);
    for name in sources_in("bench/programs") {
        let source = project_file(&format!("bench/programs/{name}"));
        let code: Vec<_> = source.lines().map(without_comment).collect();
        let tidy = formatted(&code.join(" "));
        assert!(tidy.lines().count() > source.lines().count() / 3, "{tidy}");
        for _ in 0..3 {
            assert_eq!(formatted(&rearranged(&tidy, &mut rng)), tidy);
        }
    }
}

#[test]
fn comments_that_were_set_apart_keep_their_column() {
    let before = "struct S {\na:int,          // one\n                // more\n\tlonger_name:int,// two\n}";
    let after = "struct S {\n    a: int,     // one\n                // more\n    longer_name: int, // two\n}\n";
    assert_eq!(formatted(before), after);
    assert_eq!(formatted(after), after);
}

#[test]
fn every_case_keeps_all_but_white_space_and_settles_at_once() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(7);
    let mut originals = Vec::new();
    for folder in ["tests/cases/core", "tests/cases/full", "bench/programs"] {
        for name in sources_in(folder) {
            // A break, with or without a comment, may follow any comma or bracket that is outside quotes and comments.
            let mut text = String::new();
            for line in project_file(&format!("{folder}/{name}")).trim_start_matches('\u{feff}').lines() {
                let (code, rest) = line.split_at(line.find(['"', '\'', '/']).unwrap_or(line.len()));
                for piece in code.split_inclusive([',', '(', ')', '[', ']', '{', '}', ' ']) {
                    let extra =
                        ["\n", "\n\n", " // a\n", "\n  // b\n"].get(rng.usize(..24)).filter(|_| piece.len() > 1);
                    text += piece;
                    text += extra.filter(|_| !piece.ends_with(|last: char| last.is_alphanumeric())).unwrap_or(&"");
                }
                text += &format!("{rest}\n");
            }
            scratch.write(format!("{folder}/{name}"), &text);
            originals.push((format!("{folder}/{name}"), text));
        }
    }
    scratch.shell("moth fmt .").success();
    assert_eq!(scratch.shell("moth fmt --check .").stdout, "");
    let ink = |text: &str| text.split_whitespace().collect::<String>();
    for (path, text) in originals {
        assert!(ink(&scratch.read_text(&path)) == ink(&text), "{path}");
    }
}

#[test]
fn folders_are_walked_and_checking_changes_nothing() {
    let scratch = Scratch::new();
    for name in ["src/b/é 1.moth", "src/a.moth", "src/notes.txt", "src/.hidden/c.moth", "outside.moth"] {
        scratch.write(name, UNTIDY);
    }
    scratch.write("src/tidy.moth", TIDY);
    symlink("..", scratch.path("src/up")).unwrap();
    let checked = scratch.shell("moth fmt --check src");
    assert_eq!(checked.stdout, "src/a.moth is not formatted\nsrc/b/é 1.moth is not formatted\n");
    assert_eq!((checked.status, scratch.read_text("src/a.moth")), (1, UNTIDY.into()));

    scratch.shell("moth fmt src").success();
    assert_eq!(["src/a.moth", "src/b/é 1.moth"].map(|name| scratch.read_text(name)), [TIDY; 2]);
    assert_eq!(
        ["src/notes.txt", "src/.hidden/c.moth", "outside.moth"].map(|name| scratch.read_text(name)),
        [UNTIDY; 3]
    );
}

#[test]
fn a_file_keeps_its_permissions_and_links() {
    let scratch = Scratch::new();
    for (name, mode) in [("script", 0o777), ("locked.moth", 0o444)] {
        scratch.write(name, UNTIDY);
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    }
    symlink("script", scratch.path("link.moth")).unwrap();
    scratch.shell("moth fmt link.moth").success();
    assert!(scratch.read_text("script") == TIDY && scratch.path("link.moth").is_symlink());
    assert_eq!(fs::metadata(scratch.path("script")).unwrap().permissions().mode() & 0o777, 0o777);
    assert_eq!((scratch.shell("moth fmt locked.moth").status, scratch.read_text("locked.moth")), (2, UNTIDY.into()));
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_rest_are_formatted() {
    let scratch = Scratch::new();
    let too_deep = format!("fn f() {{ {}", "(".repeat(100_000));
    for broken in [b"fn f( ) { let x=; }", &b"fn f( ) {"[..], b"\xff\xfef\0n\0", b"// \xff\n\n\n", too_deep.as_bytes()]
    {
        scratch.write("a.moth", broken);
        scratch.write("b.moth", UNTIDY);
        let outcome = scratch.shell("moth fmt a.moth b.moth");
        assert!(outcome.status == 1 && outcome.stderr.starts_with("a.moth:1:"), "{}", outcome.stderr);
        assert!(scratch.read("a.moth") == broken && scratch.read_text("b.moth") == TIDY);
    }
    let outcome = scratch.shell("moth fmt missing.moth");
    assert!(outcome.status == 2 && outcome.stderr.contains("missing.moth: No such file or directory"));
}
