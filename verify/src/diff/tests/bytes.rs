//! Comparisons that need no compiler.

use super::*;

#[test]
fn only_equal_bytes_are_the_same() {
    let file = tiny_program(b"", ["one", "two"]);
    for bytes in [&file[..], b"", b"\x7fELF"] {
        assert_eq!(compare_bytes("a", bytes, "b", bytes).verdict, Verdict::Same);
        assert_eq!(compare(bytes, &[bytes, b"\0"].concat()).first_difference.unwrap().offset, bytes.len());
    }
}

#[test]
fn functions_are_found_by_their_calls() {
    let (a, b) = (tiny_program(b"", ["one", "two"]), tiny_program(b"\x31\xc0", ["one more", "two"]));
    insta::assert_snapshot!(compare(&a, &b));
}

#[test]
fn shifted_source_positions_are_one_change() {
    let a = tiny_program(b"", ["main.moth:9:5", "main.moth:12:7"]);
    let found = compare(&a, &tiny_program(b"", ["main.moth:10:5", "main.moth:13:7"]));
    assert_eq!(Vec::from_iter(found.changes.iter().map(|change| change.kind)), [Kind::SourcePositions]);
    assert_eq!(found.changes[0].hunks.len(), 2);
}

#[test]
fn code_that_is_patched_out_shows_its_no_ops() {
    let found = compare(&tiny_program(b"\x31\xc0", ["a", "b"]), &tiny_program(b"\x90\x90", ["a", "b"]));
    assert!(found.to_string().contains("xor eax, eax") && found.to_string().contains("nop"), "{found}");
}

#[test]
fn a_reference_that_slides_into_its_string_is_a_real_change() {
    let a = tiny_program(b"", ["not allowed", "two"]);
    for extra in [&b""[..], b"\x31\xc0"] {
        let mut b = tiny_program(extra, ["not allowed", "two"]);
        b[0x100e + extra.len()] += 4;
        assert!(compare(&a, &b).to_string().contains("-   100b  lea rdi, [\"not allowed\"]"));
    }
}

#[test]
fn text_is_compared_by_lines() {
    let found = compare(
        b"name=moth\nbuilt=2024-03-01 in /home/ann/src\nend\n",
        b"name=moth\nbuilt=2025-11-30 in /tmp/b/src\nend\n",
    );
    assert_eq!(causes(&found), ["timestamp", "build-path"]);
    insta::assert_snapshot!(found);
}

#[test]
fn a_file_that_does_not_parse_gets_a_view_of_its_bytes() {
    let a = tiny_program(b"", ["one", "two"]);
    insta::assert_snapshot!(compare(&a[..70], &[&a[..20], b"\xff\xfe", &a[22..70]].concat()));
}

#[test]
fn a_changed_header_names_its_field() {
    let a = tiny_program(b"", ["one", "two"]);
    let mut b = a.clone();
    b[24] += 11;
    assert_eq!(compare(&a, &b).edits[0].name, "ELF header: entry point");
}
