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
fn in_an_object_of_gos_only_the_build_id_is_no_real_change() {
    let [old, new, long] = ["a".repeat(41), "b".repeat(41), "b".repeat(42)];
    let a = go_object(&old, "code");
    let found = compare(&a, &go_object(&new, "code"));
    assert!(found.has_same_code() && causes(&found) == ["build-id"], "{found}");
    for other in [go_object(&new, "coda"), go_object(&long, "code"), go_object(&new.replacen('b', "\n", 1), "code")] {
        assert!(!compare(&a, &other).has_same_code());
    }
}

#[test]
fn a_build_path_is_found_though_it_stands_elsewhere() {
    let found = compare(b"/build/first\0main.c\0stdio.h\0", b"main.c\0stdio.h\0/home/ann/second\0");
    assert!(found.to_string().contains(r#"build path: "/build/first" became "/home/ann/second""#), "{found}");
}

#[test]
fn a_changed_header_names_its_field() {
    let a = tiny_program(b"", ["one", "two"]);
    let mut b = a.clone();
    b[24] += 11;
    assert_eq!(compare(&a, &b).edits[0].name, "ELF header: entry point");
}

#[test]
fn code_that_cannot_be_decoded_is_not_taken_for_data() {
    let [a, b] = [&b"\x31\xc0"[..], b"\x31\xdb"].map(|extra| {
        let mut file = tiny_program(extra, ["a", "b"]);
        file[18] = goblin::elf::header::EM_PPC64 as u8;
        file
    });
    assert!(!compare(&a, &b).has_same_code());
}

#[test]
fn vector_instructions_are_decoded() {
    let (avx, avx512) = (b"\xc5\xfd\xef\xc0", b"\x62\xf1\xfd\x48\xef\xc0");
    let text = compare(&tiny_program(avx, ["a", "b"]), &tiny_program(avx512, ["a", "b"])).to_string();
    assert!(text.contains("vpxor ymm0, ymm0, ymm0") && text.contains("vpxorq zmm0, zmm0, zmm0"), "{text}");
}

#[test]
fn among_many_changed_registers_a_new_constant_comes_first() {
    let noise = |moves: [u8; 3]| Vec::from_iter((0..40).flat_map(|n| [moves, [0x83, 0xc1, n]]).flatten());
    let (rax_from_rbx, rax_from_rdx, compare_with_12345) =
        ([0x48, 0x89, 0xd8], [0x48, 0x89, 0xd0], b"\x3d\x39\x30\0\0");
    let b = [&noise(rax_from_rdx)[..], compare_with_12345].concat();
    let found = compare(&tiny_program(&noise(rax_from_rbx), ["a", "b"]), &tiny_program(&b, ["a", "b"]));
    assert_eq!(found.changes[0].hunks.len(), 41);
    assert!(found.to_string().lines().take(10).any(|line| line.ends_with("cmp eax, 0x3039")), "{found}");
}
